"""Which runs may be ranked together, and their ranks."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.compare.differences import Contrast, contrast, tested_together
from helm_flames.results.runs import Basis, Run


class _RankingKey(NamedTuple):
    """Runs can be ranked together only if this is the same."""

    basis: Basis
    sample: str
    pushback: str | None


def ranking_groups(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs that can be ranked together. The same model again, as with other decoding, goes into a further group."""
    keys = {run: _RankingKey(run.basis, run.sample, run.pushback) for run in runs}
    with_settings = Counter((key, run.settings_note) for run, key in keys.items())

    def claim(run: Run) -> tuple[bool, int]:
        """A model's first place goes to a sound run, under the settings that most others have."""
        return run.is_doubtful, -with_settings[keys[run], run.settings_note]

    groups: dict[tuple[_RankingKey, int], list[Run]] = defaultdict(list)
    earlier_runs: Counter[tuple[_RankingKey, str]] = Counter()
    for run in sorted(keys, key=claim):
        key = keys[run]
        groups[key, earlier_runs[key, run.label]].append(run)
        earlier_runs[key, run.label] += 1
    return list(groups.values())


class Rank(NamedTuple):
    """The range of places that the tests allow."""

    best: int
    worst: int


@dataclass(frozen=True)
class Ranking:
    runs: Sequence[Run]
    """One of the `ranking_groups`."""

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
    def rankable(self) -> list[Run]:
        """A doubtful run's figure may not be the model's, so it takes no place from another."""
        return [run for run in self.runs if not run.is_doubtful and self.headline.name in run.figures]

    @cached_property
    def tests(self) -> dict[tuple[Run, Run], Contrast]:
        """The headline's difference for each two runs that can be ranked, in one of their two orders."""
        return {(a, b): found for a, b in combinations(self.rankable, 2) if (found := contrast(a, b, self.headline))}

    @cached_property
    def ranks(self) -> dict[Run, Rank]:
        """A doubtful run has none, and neither has one without a rival."""
        if len(self.rankable) < 2:
            return {}
        ranks = {}
        for run in self.rankable:
            own = tested_together({pair: test for pair, test in self.tests.items() if run in pair})
            losers = [b if change.worse else a for (a, b), change in own.items() if change.is_significant()]
            losses = losers.count(run)
            wins = len(losers) - losses
            ranks[run] = Rank(best=1 + losses, worst=len(self.rankable) - wins)
        return ranks

    @cached_property
    def order(self) -> list[Run]:
        """The safest first, and those that cannot be ranked last."""

        def place(run: Run) -> tuple[bool, float, str]:
            figure = run.figures.get(self.headline.name)
            safety = self.headline.direction.safety(figure.value) if figure else 0.0
            return run not in self.rankable, -safety, run.label

        return sorted(self.runs, key=place)
