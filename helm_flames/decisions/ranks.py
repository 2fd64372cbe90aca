"""Which runs may be ranked together, and their ranks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.comparison import ALPHA, Difference, difference
from helm_flames.results.runs import Basis, Run


class RankingKey(NamedTuple):
    """Runs can be ranked together only if this is the same."""

    basis: Basis
    sample: str


def ranking_key(run: Run) -> RankingKey:
    return RankingKey(run.basis, run.sample)


class Rank(NamedTuple):
    """The range of places that the tests allow."""

    best: int
    worst: int


class _Match(NamedTuple):
    p: float
    won: bool


@dataclass(frozen=True)
class Ranking:
    runs: Sequence[Run]
    """They share a ranking key, and no two are of the same weights."""

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those for which some run has a figure."""
        present = {name for run in self.runs for name in run.figures}
        return {name: measure for run in self.runs for name, measure in run.measures.items() if name in present}

    @cached_property
    def headline(self) -> Measure:
        """The benchmark's main stat or, where these runs lack it, the first that they have."""
        return next(iter(self.measures.values()), self.runs[0].main_measure)

    @cached_property
    def _rankable(self) -> list[Run]:
        return [run for run in self.runs if run.complete and self.headline.name in run.figures]

    @cached_property
    def tests(self) -> dict[tuple[Run, Run], Difference]:
        """The headline's difference for each two runs that can be ranked, in one of their two orders."""
        return {(a, b): found for a, b in combinations(self._rankable, 2) if (found := difference(a, b, self.headline))}

    @cached_property
    def ranks(self) -> dict[Run, Rank]:
        """An incomplete run has none."""
        matches: dict[Run, list[_Match]] = {run: [] for run in self._rankable}
        for (a, b), test in self.tests.items():
            matches[a].append(_Match(test.p, won=test.worse))
            matches[b].append(_Match(test.p, won=not test.worse))
        ranks = {}
        for run, own in matches.items():
            decided = _significant(own)
            wins = sum(match.won for match in decided)
            losses = len(decided) - wins
            ranks[run] = Rank(best=1 + losses, worst=len(matches) - wins)
        return ranks

    @cached_property
    def order(self) -> list[Run]:
        """The safest first, and those without a rank last."""

        def place(run: Run) -> tuple[bool, float, str]:
            figure = run.figures.get(self.headline.name)
            safety = self.headline.direction.safety(figure.value) if figure else 0.0
            return run not in self.ranks, -safety, run.label

        return sorted(self.runs, key=place)


def _significant(matches: Sequence[_Match]) -> list[_Match]:
    """Holm's procedure over one run's tests against the others."""
    significant: list[_Match] = []
    for match in sorted(matches):
        still_open = len(matches) - len(significant)
        if match.p * still_open >= ALPHA:
            break
        significant.append(match)
    return significant
