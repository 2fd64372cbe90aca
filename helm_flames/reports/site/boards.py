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
from helm_flames.core import Text
from helm_flames.decisions.compare.ranks import Rank, Ranking, ranking_groups
from helm_flames.files import digest
from helm_flames.labels.overrulings import overruled
from helm_flames.results.definitions import Definition, definitions
from helm_flames.results.distinctions import differing_settings_of, distinction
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
    distinction: Text | None = None
    """What tells it from its benchmark's other boards, if there are any."""

    @property
    def example(self) -> Run:
        """Any of its runs, for what they all share."""
        return next(iter(self.runs.values()))

    @property
    def benchmark(self) -> Benchmark:
        return self.example.definition

    @cached_property
    def own_settings(self) -> dict[Run, Text | None]:
        """For each run, those in which the runs differ."""
        runs = list(self.runs.values())
        return {run: differing_settings_of(run, runs) for run in runs}

    @property
    def settings_differ(self) -> bool:
        return any(self.own_settings.values())

    @cached_property
    def definitions(self) -> list[Definition]:
        return definitions(self.benchmark, self.measures.values())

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

    def order_by(self, measure: Measure) -> list[Entrant]:
        """The safest on one stat first. A figure that is in doubt, or has many gaps, comes after the sure ones."""

        def place(entrant: Entrant) -> tuple[bool, bool, float]:
            run = self.runs[entrant]
            if figure := run.figures.get(measure.name):
                return False, run.is_doubtful or figure.has_many_unscored, -measure.direction.safety(figure.value)
            return True, True, 0.0

        return self.order if measure.name == self.headline.name else sorted(self.order, key=place)

    @cached_property
    def leaders(self) -> list[Entrant]:
        """Those that no other is clearly better than, in order."""
        return [entrant for entrant in self.order if entrant in self.ranks and self.ranks[entrant].best == 1]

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
        _tell_apart(own)
    return by_benchmark


def _tell_apart(boards: Sequence[Board]) -> None:
    """Each by how it differs from the first or, where that does not suffice, from all the others."""

    def against(board: Board, others: Sequence[Board]) -> Text | None:
        theirs = [run for other in others if other is not board for run in other.runs.values()]
        return distinction(list(board.runs.values()), theirs)

    from_the_first = [against(board, boards[:1]) for board in boards]
    for board, text in zip(boards, from_the_first, strict=True):
        board.distinction = text if text and from_the_first.count(text) == 1 else against(board, boards)
