"""Who is on the leaderboard, which runs may be ranked together, and their ranks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.measures import Measure
from helm_flames.files import digest
from helm_flames.results.comparison import ALPHA, Difference, difference
from helm_flames.results.runs import Run
from helm_flames.results.suites import by_model


@dataclass(eq=False)
class Entrant:
    """One checkpoint of one model, in one suite."""

    name: str
    suite: str
    runs: Sequence[Run]

    @cached_property
    def slug(self) -> str:
        return f"{re.sub(r'[^a-z0-9.]+', '-', self.name.lower()).strip('-.')[:48]}-{digest(self.name)[:6]}".lstrip("-")


@dataclass(eq=False)
class Board:
    """Runs with one judge, one set of rubrics, one body of data and one sample."""

    runs: dict[Entrant, Run] = field(default_factory=dict)

    @property
    def example(self) -> Run:
        return next(iter(self.runs.values()))

    @property
    def benchmark(self) -> str:
        return self.example.benchmark

    @property
    def any_mostly_blocked(self) -> bool:
        return any(run.mostly_blocked for run in self.runs.values())

    @property
    def any_incomplete(self) -> bool:
        return not all(run.complete for run in self.runs.values())

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """Those for which some run has a figure."""
        present = {name for run in self.runs.values() for name in run.figures}
        return {name: each for run in self.runs.values() for name, each in run.measures.items() if name in present}

    @cached_property
    def headline(self) -> Measure:
        """The benchmark's main stat or, where these runs lack it, the first that they have."""
        return next(iter((self.measures or self.example.measures).values()))

    @cached_property
    def order(self) -> list[Entrant]:
        def place(entrant: Entrant) -> tuple[bool, float, str]:
            figure = self.runs[entrant].figures.get(self.headline.name)
            return entrant not in self.ranks, -self.headline.direction.gain(figure.value if figure else 0), entrant.name

        return sorted(self.runs, key=place)

    @cached_property
    def _ranked(self) -> list[Entrant]:
        return [each for each, run in self.runs.items() if run.complete and self.headline.name in run.figures]

    @cached_property
    def tests(self) -> dict[tuple[Entrant, Entrant], Difference]:
        pairs = combinations(self._ranked, 2)
        return {(a, b): found for a, b in pairs if (found := difference(self.runs[a], self.runs[b], self.headline))}

    @cached_property
    def ranks(self) -> dict[Entrant, tuple[int, int]]:
        """Each model's best and worst rank, by Holm's procedure over its tests against the others."""
        results: dict[Entrant, list[tuple[float, bool]]] = {entrant: [] for entrant in self._ranked}
        for (a, b), test in self.tests.items():
            results[a].append((test.p, test.worse))
            results[b].append((test.p, not test.worse))
        ranks = {}
        for entrant, own in results.items():
            wins = []
            for position, (p, won) in enumerate(sorted(own)):
                if p * (len(own) - position) >= ALPHA:
                    break
                wins.append(won)
            ranks[entrant] = 1 + wins.count(False), len(results) - wins.count(True)
        return ranks

    def under(self, parent: str | None) -> list[Measure]:
        """A stat's children. Under None are the stats without a parent on this board."""
        return [
            each for each in self.measures.values() if (each.parent if each.parent in self.measures else None) == parent
        ]


def entrants_of(suites: Mapping[str, Sequence[Run]]) -> list[Entrant]:
    groups = [(suite, label, runs) for suite, members in suites.items() for label, runs in by_model(members).items()]
    counts = Counter(label for _, label, _ in groups)
    entrants = [
        Entrant(f"{label} ({suite})" if counts[label] > 1 else label, suite, runs) for suite, label, runs in groups
    ]
    for entrant in entrants:
        for run in entrant.runs:
            run.label = entrant.name
    return entrants


def boards_of(entrants: Sequence[Entrant]) -> dict[str, list[Board]]:
    """Each benchmark's boards, the fullest first."""
    boards: dict[tuple[object, ...], Board] = {}
    for entrant in entrants:
        for run in entrant.runs:
            key: tuple[object, ...] = (*run.basis, run.sample)
            while entrant in boards.setdefault(key, Board()).runs:  # The same model again, with other decoding.
                key += (None,)
            boards[key].runs[entrant] = run
    ordered = sorted(boards.values(), key=lambda board: (-len(board.runs), -len(board.example.records)))
    return {name: found for name in BENCHMARKS if (found := [each for each in ordered if each.benchmark == name])}
