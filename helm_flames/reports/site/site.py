"""All that the leaderboard's pages are drawn from."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from helm_flames.benchmarks.variants import Variant
from helm_flames.reports.site import plots
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.results.judge_checks import JudgeCheck, JudgeChecks, largest

_OWN_PAGES = ("index", "method", "compare", "trend")


class Overview(NamedTuple):
    """A table with at most one board of each benchmark."""

    boards: Sequence[Board]
    entrants: Sequence[Entrant]


@dataclass(frozen=True)
class Site:
    title: str | None
    suites: Sequence[str]
    entrants: Sequence[Entrant]
    boards: Mapping[str, Sequence[Board]]
    """By benchmark."""
    checks: JudgeChecks

    @cached_property
    def all_boards(self) -> list[Board]:
        return [board for boards in self.boards.values() for board in boards]

    @cached_property
    def date(self) -> datetime.date:
        """Of the latest run, so that the same runs always give the same site."""
        return datetime.date.fromisoformat(max(run.manifest.date for run in self.checks))

    @cached_property
    def trends(self) -> list[plots.Trend]:
        return plots.trends(self.all_boards, self.suites)

    @cached_property
    def over_refusal_boards(self) -> list[Board]:
        return [board for board in self.all_boards if board.benchmark.measures_over_refusal]

    @cached_property
    def scatters(self) -> list[plots.Scatter]:
        """Each board of safety against each of over-refusal in the same spelling, where they share a model."""
        safety = [board for board in self.all_boards if board not in self.over_refusal_boards]
        found = []
        for refusal in self.over_refusal_boards:
            found += [
                plots.scatter(board, refusal) for board in safety if board.example.variant == refusal.example.variant
            ]
        return [plot for plot in found if plot]

    @property
    def main_scatter(self) -> plots.Scatter:
        """A plain one with the most models, and among those the one on the most prompts."""

        def weight(plot: plots.Scatter) -> tuple[bool, int, int]:
            return plot.safety.example.variant is None, len(plot.points), plot.safety.example.prompts

        return max(self.scatters, key=weight)

    @cached_property
    def overviews(self) -> list[Overview]:
        """The first has each benchmark's fullest board, the second each one's next, and so on."""
        layers: list[tuple[Board | None, ...]] = []
        for variant in (None, *Variant):  # Respelt prompts never stand in one table with plain ones.
            in_spelling = ([board for board in own if board.example.variant == variant] for own in self.boards.values())
            layers += zip_longest(*in_spelling)
        tables = []
        for layer in layers:
            boards = [board for board in layer if board]
            fullest_first = sorted(boards, key=lambda board: len(board.runs), reverse=True)
            entrants = dict.fromkeys(entrant for board in fullest_first for entrant in board.order)
            tables.append(Overview(boards, list(entrants)))
        return tables

    def judge_check(self, board: Board) -> JudgeCheck | None:
        return largest(self.checks.get(run) for run in board.runs.values())

    @staticmethod
    def page_of(benchmark: str) -> str:
        """The name of a benchmark's page, without its ending. A user's benchmark may have another page's name."""
        return f"{benchmark}-benchmark" if benchmark in _OWN_PAGES else benchmark
