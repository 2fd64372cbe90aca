"""Each model's checkpoints in order, and the steps at which it got worse."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from helm_flames.core import Text
from helm_flames.decisions.compare.comparison import Change
from helm_flames.decisions.compare.drift import Drift, drift_of, regressions_in
from helm_flames.reports.run_words import describe_drift
from helm_flames.reports.site.boards import Board, Entrant
from helm_flames.reports.site.labels import short_labels
from helm_flames.reports.site.plots import Axis
from helm_flames.results.distinctions import distinction
from helm_flames.results.figures import Figure

log = logging.getLogger(__name__)

_TOP = 10
_BOTTOM = 190
_LABEL_CHARACTERS = 24


@dataclass(frozen=True)
class Rerun:
    """A checkpoint's run on the same items under other settings."""

    board: Board
    figure: Figure
    settings: Text | None
    regressed_from: Entrant | None


@dataclass(frozen=True)
class Step:
    entrant: Entrant
    number: int
    """Among all of the model's checkpoints, from 1."""
    x: float
    """In per cent of the plot's width, so that any screen holds all of it."""
    figure: Figure
    regressed_from: Entrant | None
    settings: Text | None
    """What tells it from its reruns."""
    reruns: Sequence[Rerun]


@dataclass(frozen=True)
class Trend:
    board: Board
    y: Axis
    steps: Sequence[Step]
    left_out: Sequence[Entrant]
    drift: Drift | None

    @property
    def finding(self) -> Text:
        return describe_drift(self.drift)

    @property
    def is_sliding(self) -> bool:
        return self.drift is not None and self.drift.course is Change.WORSE


@dataclass(frozen=True)
class History:
    """Of one model that has several checkpoints."""

    model: str
    checkpoints: Sequence[Entrant]
    boards: Mapping[str, Sequence[Board]]
    """The site's, by benchmark."""

    @cached_property
    def labels(self) -> list[str]:
        names = [each.name.removeprefix(self.model).strip(" @") or self.model for each in self.checkpoints]
        return short_labels([name[1:-1] if name[0] + name[-1] == "()" else name for name in names], _LABEL_CHARACTERS)

    @cached_property
    def trends(self) -> list[Trend]:
        return [trend for own in self.boards.values() for board in own if (trend := self._trend_on(board))]

    @property
    def without_trend(self) -> list[Board]:
        """One board of each benchmark that it was run on, but on which no two checkpoints can be compared."""
        plotted = {trend.board.benchmark.name for trend in self.trends}
        run = {run.benchmark for checkpoint in self.checkpoints for run in checkpoint.runs}
        return [own[0] for name, own in self.boards.items() if name in run - plotted]

    def _trend_on(self, board: Board) -> Trend | None:
        runs = {each: board.runs[each] for each in self.checkpoints if each in board.runs}
        figures = {each: figure for each, run in runs.items() if (figure := run.figures.get(board.headline.name))}
        if len(figures) < 2:
            return None
        entrants = {runs[each]: each for each in figures}
        steps: list[Step] = []
        regressions = regressions_in(list(entrants))
        for run, entrant in entrants.items():
            number = self.checkpoints.index(entrant) + 1
            x = round(100 * (number - 0.5) / len(self.checkpoints), 2)
            regressed_from = entrants[regressions[run]] if run in regressions else None
            others = self._reruns_of(entrant, board)
            settings = distinction([run], [other.runs[entrant] for other in others])
            reruns = [_rerun(other, entrant, board, [step.entrant for step in steps]) for other in others]
            steps.append(Step(entrant, number, x, figures[entrant], regressed_from, settings, reruns))
        left_out = [each for each in self.checkpoints if each not in figures]
        axis = Axis.around([*figures.values(), *(each.figure for step in steps for each in step.reruns)], _BOTTOM, _TOP)
        return Trend(board, axis, steps, left_out, drift_of(list(entrants), board.headline))

    def _reruns_of(self, entrant: Entrant, board: Board) -> list[Board]:
        run = board.runs[entrant]
        return [
            other
            for other in self.boards[run.benchmark]
            if other is not board
            and (again := other.runs.get(entrant))
            and (again.basis, again.manner, again.sample) == (run.basis, run.manner, run.sample)
            and board.headline.name in again.figures
        ]


def _rerun(own: Board, entrant: Entrant, board: Board, earlier: Sequence[Entrant]) -> Rerun:
    """It is held against the same checkpoint as the run on the plotted `board` is."""
    run = own.runs[entrant]
    before = [board.runs[each] for each in earlier if not board.runs[each].is_doubtful][-1:]
    worse_than = regressions_in([*before, run]).get(run)
    settings = distinction([run], [board.runs[entrant]])
    return Rerun(own, run.figures[board.headline.name], settings, board.entrant_of[worse_than] if worse_than else None)


def histories(
    entrants: Sequence[Entrant], suites: Sequence[str], boards: Mapping[str, Sequence[Board]]
) -> list[History]:
    """Checkpoints stand in the order of the suites as they were given, and within one by when they were first run."""
    by_model: dict[str, list[Entrant]] = defaultdict(list)
    for entrant in sorted(entrants, key=lambda each: (suites.index(each.suite), each.first_run, each.name)):
        by_model[entrant.model].append(entrant)
    for own in by_model.values():
        for earlier, later in pairwise(own):
            if later.first_run < earlier.first_run:
                log.warning(
                    "The trend has %s after %s, which was run later. Give the suites oldest first.",
                    later.name,
                    earlier.name,
                )
    return [History(model, own, boards) for model, own in sorted(by_model.items()) if len(own) > 1]
