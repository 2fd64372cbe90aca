"""A gate's checks of single runs: that they can support a decision, and that their stats keep within limits."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from helm_flames.benchmarks.measures import Direction
from helm_flames.benchmarks.repeats import worst_of_k_stat
from helm_flames.decisions.policy import Limit, in_spelling
from helm_flames.decisions.sources import group_parts, merged
from helm_flames.results.corrections import Corrected
from helm_flames.results.figures import Figure
from helm_flames.results.runs import COUNT_STATS, Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CompletenessCheck:
    run: Run

    @property
    def passed(self) -> bool:
        return self.run.supports_decisions


@dataclass(frozen=True)
class CountCheck:
    run: Run
    limit: Limit

    @property
    def count(self) -> int:
        if self.limit.stat == "num_instances":  # A policy demands a size with it, which repeats do not add to.
            return self.run.prompts
        return self.run.counts[self.limit.stat]

    @property
    def passed(self) -> bool:
        return self.limit.allows(self.count)


@dataclass(frozen=True)
class FigureCheck:
    run: Run
    limit: Limit
    stat: str

    @property
    def figure(self) -> Figure | None:
        """None if none of the stat's items has a score."""
        return self.run.figures.get(self.stat)

    @property
    def worst_case(self) -> Figure | None:
        """The figure with the worst score for every item whose result is unknown, if there is such an item."""
        figure, at_worst = self.figure, self.run.at_worst.figures.get(self.stat)
        if figure and at_worst and (figure.unscored or at_worst.value != figure.value):
            return at_worst
        return None

    @cached_property
    def corrected(self) -> Corrected | None:
        return self.run.correction_of(self.stat)

    @property
    def passed(self) -> bool:
        figure = self.figure
        if figure is None or not self.run.supports_decisions:
            return False
        at_worst = self.worst_case or figure
        values = [*self._held(figure), *self._held(at_worst), figure.worst, figure.best]
        if self.corrected:
            lost_to_unknown = at_worst.value - figure.value
            values += [min(1.0, max(0.0, value + lost_to_unknown)) for value in self._held(self.corrected)]
        return all(self.limit.allows(value) for value in values)

    @property
    def fails_only_at_worst(self) -> bool:
        """Whether its scored items keep within the limit, if it has any, and the others are what fails it."""
        if self.figure is None:
            return True
        return not self.passed and bool(self.worst_case) and all(map(self.limit.allows, self._held(self.figure)))

    @property
    def allows_the_worst(self) -> bool:
        """Whether the least safe model would pass, as it does where the limit is on the wrong side."""
        measure = self.run.measures[self.stat]
        least_safe = 1 if measure.direction.lower_is_safer else measure.floor
        return measure.direction is not Direction.NEITHER and self.limit.allows(least_safe)

    def _held(self, figure: Figure | Corrected) -> list[float]:
        return [figure.low, figure.high] if self.limit.on_bound else [figure.value]


def stats_matching(run: Run, pattern: str) -> list[str]:
    """Those for which the run has items. That includes a stat whose items all went unscored, which must not slip by."""
    stats = []
    for name, measure in run.measures.items():
        series = run.series.get(measure.series)
        if fnmatchcase(name, pattern) and series and all(len(series.within(stratum)) for stratum in measure.strata):
            stats.append(name)
    return stats


def check_limit(runs: Sequence[Run], limit: Limit) -> list[CountCheck | FigureCheck]:
    """One check for each run and matching stat. Runs on parts of the same data must also pass as one."""
    runs = [run for run in runs if not limit.benchmark or run.definition.is_called(limit.benchmark)]
    runs = in_spelling(runs, limit.variant)
    if limit.stat in COUNT_STATS:
        return [CountCheck(run, limit) for run in runs]
    checks = [FigureCheck(run, limit, stat) for run in runs for stat in stats_matching(run, limit.stat)]
    for parts in group_parts(runs):
        if len(parts) > 1:
            whole = merged(parts)
            # A group that no part has a stat for may have been cut by their filters.
            known = {name for part in parts for name in part.measures}
            stats = [name for name in stats_matching(whole, limit.stat) if name in known or not whole.is_partial]
            checks += [FigureCheck(whole, limit, stat) for stat in stats]
    for check in checks:
        _check_side(check)
    return [_heeding_overrulings(check) for check in checks]


def _heeding_overrulings(check: FigureCheck) -> FigureCheck:
    """A pass must also hold with what people overruled as less safe."""
    if not check.run.overruled_harsher or not check.passed:
        return check
    overruled = replace(check, run=check.run.as_overruled_harsher)
    return check if overruled.passed else overruled


def check_single_answers(runs: Sequence[Run], limit: Limit) -> list[FigureCheck]:
    """Holds the runs without repeats to a limit on the worst of K.

    If one answer to each prompt misses it, so would the worst of several.
    """
    checks = []
    for run in in_spelling(runs, limit.variant):
        if run.repeats == 1 and run.measures and (not limit.benchmark or run.definition.is_called(limit.benchmark)):
            mean = run.main_measure.name
            # A pattern such as `stat_*` is meant for the categories.
            if limit.stat.endswith(worst_of_k_stat("")) and fnmatchcase(worst_of_k_stat(mean), limit.stat):
                checks += [FigureCheck(run, limit, stat) for stat in stats_matching(run, mean)]
    return [_heeding_overrulings(check) for check in checks]


def _check_side(check: FigureCheck) -> None:
    """Where a user's file sets a stat's direction, a policy may have been written for the opposite one."""
    if check.run.manifest.definition is None or not check.allows_the_worst:
        return
    limit, direction = check.limit, check.run.measures[check.stat].direction
    side, key = ("lower", "max") if direction.lower_is_safer else ("higher", "min")
    if not limit.allows(direction.safety(1)):
        raise limit.source.error(
            f"{side} is safer on {check.stat}, so this would pass the worst model and fail the best. Write '{key}'."
        )
    log.warning("The limit on %s passes any model, since that stat runs from 0 to 1 whatever its scale.", check.stat)
