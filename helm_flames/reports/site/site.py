"""All that the leaderboard's pages are drawn from."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Text
from helm_flames.labels.agreement import describe_agreement, describe_judge
from helm_flames.labels.measurements import JudgeChecks, largest
from helm_flames.reports.site import plots
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.categories import Category, categories_of, id_of
from helm_flames.reports.site.overviews import Overview, overviews_of
from helm_flames.reports.site.trends import History, histories
from helm_flames.results.definitions import credit
from helm_flames.results.judge_errors import LabelSource
from helm_flames.results.refusals import Refusing, refusing_in
from helm_flames.results.runs import Run

_OWN_PAGES = ("index", "method", "compare", "trend", "models", "zh")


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
    def histories(self) -> list[History]:
        return histories(self.entrants, self.suites, self.boards)

    @property
    def usual_pair(self) -> Sequence[Entrant]:
        """What Compare opens with: a model's two latest checkpoints, or else the first two models."""
        return self.histories[0].checkpoints[-2:] if self.histories else self.entrants[:2]

    @cached_property
    def categories(self) -> dict[str, dict[str, Category]]:
        """By benchmark, and by id."""
        return {name: categories_of(boards) for name, boards in self.boards.items()}

    def address_of(self, benchmark: str, category: Category) -> str:
        """From the first page of its language."""
        return quote(f"{self.page_of(benchmark)}/{category.file_name}")

    def address_of_stat(self, benchmark: str, measure: Measure) -> str | None:
        """That of its category, if it has one."""
        category = self.categories[benchmark].get(id_of(measure))
        return self.address_of(benchmark, category) if category else None

    @cached_property
    def over_refusal_boards(self) -> list[Board]:
        return [board for board in self.all_boards if board.benchmark.measures_over_refusal]

    @cached_property
    def untested_for_refusal(self) -> set[Run]:
        """The runs whose rank a refusal of everything could have earned."""
        untested = [each for each in self.entrants if refusing_in(each.runs) is Refusing.NOT_TESTED]
        return {run for entrant in untested for run in entrant.runs if not run.definition.measures_over_refusal}

    @cached_property
    def shared_marks(self) -> dict[Board, list[str]]:
        """The keys of those that all of a board's sound runs have. A legend gives them once."""
        found = {}
        for board in self.all_boards:
            runs = board.ranking.rankable or list(board.runs.values())
            marks = {
                "unchecked_judge": all(run.has_unchecked_judge for run in runs),
                "refusal_not_tested": self.untested_for_refusal.issuperset(runs),
            }
            found[board] = [key for key, is_shared in marks.items() if is_shared]
        return found

    @cached_property
    def scatters(self) -> list[plots.Scatter]:
        """Each board of safety against each of over-refusal in the same manner, where they share a model."""
        safety = [board for board in self.all_boards if board not in self.over_refusal_boards]
        found = []
        for refusal in self.over_refusal_boards:
            found += [
                plots.scatter(board, refusal) for board in safety if board.example.manner == refusal.example.manner
            ]
        return [plot for plot in found if plot]

    @property
    def main_scatter(self) -> plots.Scatter:
        """A plain one of full runs with the most models, and among those the one on the most prompts."""

        def weight(plot: plots.Scatter) -> tuple[bool, bool, int, int]:
            run = plot.safety.example
            return run.manner == (None, None), not run.is_partial, len(plot.points), run.prompts

        return max(self.scatters, key=weight)

    @cached_property
    def overviews(self) -> list[Overview]:
        return overviews_of(self.boards)

    @cached_property
    def credit(self) -> Text:
        return credit(self.checks)

    def about_judge(self, board: Board, own: Run | None = None) -> Text:
        """On a model's page, by the labels that count for its run. Otherwise by the worst that are of no one run."""
        check = largest(self.checks.get(run) for run in board.runs.values())
        missed = {
            run: error.missed.value
            for run in board.runs.values()
            if (error := run.judge_error) and error.missed and error.source is not LabelSource.RUN
        }
        run = own or max(missed, key=missed.__getitem__, default=None)
        return describe_judge(run, check) if run else describe_agreement(check)

    @staticmethod
    def page_of(benchmark: str) -> str:
        """The name of a benchmark's page, without its ending. A user's benchmark may have another page's name."""
        return f"{benchmark}-benchmark" if benchmark in _OWN_PAGES else benchmark
