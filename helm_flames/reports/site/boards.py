"""Who is on the leaderboard, and which of their runs share a table."""

import datetime
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from helm_flames.benchmarks import display_order
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.compare.ranks import Rank, Ranking, ranking_groups
from helm_flames.files import digest
from helm_flames.labels.overrulings import overruled
from helm_flames.results.refusals import refuses_everything
from helm_flames.results.runs import Run
from helm_flames.results.trees import StatTree
from helm_flames.suites.finding import by_model

_SLUG_LENGTH = 48
_SLUG_HASH_LENGTH = 6
_KEY_LENGTH = 12


@dataclass(eq=False)
class Entrant:
    """One checkpoint of one model, in one suite."""

    name: str
    suite: str
    runs: Sequence[Run]

    @cached_property
    def slug(self) -> str:
        """Its folder's name. The hash keeps apart names that differ only in what a URL should not hold."""
        readable = re.sub(r"[^a-z0-9.]+", "-", self.name.lower()).strip("-.")[:_SLUG_LENGTH]
        return f"{readable}-{digest(self.name)[:_SLUG_HASH_LENGTH]}".lstrip("-")

    @cached_property
    def key(self) -> str:
        """For links to comparisons. Whatever else is published, it stands for these weights in this suite."""
        return digest([self.suite, self.runs[0].manifest.identity])[:_KEY_LENGTH]

    @property
    def model(self) -> str:
        return self.runs[0].model

    def has_run(self, benchmark: Benchmark) -> bool:
        return any(run.benchmark == benchmark.name for run in self.runs)

    @cached_property
    def first_run(self) -> datetime.datetime:
        return min(run.manifest.first_finished for run in self.runs)


@dataclass(eq=False)
class Board:
    """One table: runs with one judge, one set of rubrics, one body of data and one sample."""

    runs: dict[Entrant, Run]
    number: int | None = None
    """Among its benchmark's, if that has several."""

    @property
    def example(self) -> Run:
        """Any of its runs, for what they all share."""
        return next(iter(self.runs.values()))

    @property
    def benchmark(self) -> Benchmark:
        return self.example.definition

    @cached_property
    def settings_differ(self) -> bool:
        return len({run.settings_note for run in self.runs.values()}) > 1

    @cached_property
    def tree(self) -> StatTree:
        """With the stats that have no figure too."""
        measures = {name: measure for run in self.runs.values() for name, measure in run.measures.items()}
        return StatTree(measures, self.benchmark.headline_series)

    @property
    def derived(self) -> list[Measure]:
        """The stats that count its items in another way, such as after each turn."""
        return [measure for measure in self.measures.values() if measure.derived_from]

    @property
    def any_mostly_blocked(self) -> bool:
        return any(run.mostly_blocked for run in self.runs.values())

    @property
    def any_refuses_everything(self) -> bool:
        return any(refuses_everything(run) for run in self.runs.values())

    @property
    def any_incomplete(self) -> bool:
        return not all(run.complete for run in self.runs.values())

    @property
    def any_no_decision(self) -> bool:
        return any(run.complete and not run.supports_decisions for run in self.runs.values())

    @property
    def any_overruled(self) -> bool:
        return any(overruled(run) for run in self.runs.values())

    @property
    def any_corrected(self) -> bool:
        return any(run.corrected for run in self.runs.values())

    @property
    def any_allowed(self) -> bool:
        return any(run.allowed for run in self.runs.values())

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(list(self.runs.values()))

    @cached_property
    def entrant_of(self) -> dict[Run, Entrant]:
        return {run: entrant for entrant, run in self.runs.items()}

    @property
    def measures(self) -> Mapping[str, Measure]:
        return self.ranking.measures

    @property
    def headline(self) -> Measure:
        return self.ranking.headline

    @cached_property
    def order(self) -> list[Entrant]:
        return [self.entrant_of[run] for run in self.ranking.order]

    @cached_property
    def ranks(self) -> dict[Entrant, Rank]:
        return {self.entrant_of[run]: rank for run, rank in self.ranking.ranks.items()}

    def under(self, parent: str | None) -> list[Measure]:
        """A stat's parts. Under None are the stats whose parent is not on this board."""
        if parent is None:
            return [measure for measure in self.measures.values() if measure.parent not in self.measures]
        return [measure for measure in self.measures.values() if measure.parent == parent and parent in self.measures]


def entrants_of(suites: Mapping[str, Sequence[Run]]) -> list[Entrant]:
    """A model that is in several suites is named with each. Its runs take that name as their label."""
    groups = [(suite, label, runs) for suite, members in suites.items() for label, runs in by_model(members).items()]
    suites_with = Counter(label for _, label, _ in groups)
    entrants = []
    for suite, label, runs in groups:
        name = f"{label} ({suite})" if suites_with[label] > 1 else label
        for run in runs:
            run.label = name
        entrants.append(Entrant(name, suite, runs))
    return entrants


def boards_of(entrants: Sequence[Entrant]) -> dict[str, list[Board]]:
    """Each benchmark's boards. Full runs lead, however many models a sample has. Variants and pushback are last."""
    entrant_of = {run: entrant for entrant in entrants for run in entrant.runs}
    boards = [Board({entrant_of[run]: run for run in group}) for group in ranking_groups(entrant_of)]

    def place(board: Board) -> tuple[object, ...]:
        example = board.example
        return (
            display_order(board.benchmark),
            example.variant or "",
            example.pushback or "",
            example.is_partial,
            not board.ranking.rankable,
            example.manifest.data.origin != OFFICIAL,
            -example.prompts,
            -len(board.ranking.rankable),
            example.repeats,
        )

    by_benchmark: dict[str, list[Board]] = {}
    for board in sorted(boards, key=place):
        by_benchmark.setdefault(board.benchmark.name, []).append(board)
    for own in by_benchmark.values():
        for number, board in enumerate(own, 1):
            board.number = number if len(own) > 1 else None
    return by_benchmark
