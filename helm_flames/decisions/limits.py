"""A gate's checks of single runs: that they are complete, and that their stats keep within limits."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from helm_flames.benchmarks.measures import Direction
from helm_flames.decisions.policy import Limit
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
    def worst_case_counts(self) -> bool:
        """A run can be complete while its faults gather in one category."""
        return self.figure is not None and self.figure.has_many_unscored

    @property
    def passed(self) -> bool:
        figure = self.figure
        if figure is None or not self.run.supports_decisions:
            return False
        values = [figure.low, figure.high] if self.limit.on_bound else [figure.value]
        if self.worst_case_counts:
            values += [figure.worst, figure.best]
        return all(self.limit.allows(value) for value in values)


def stats_matching(run: Run, pattern: str) -> list[str]:
    """Those for which the run has items. That includes a stat whose items all went unscored, which must not slip by."""
    stats = []
    for name, measure in run.measures.items():
        series = run.series.get(measure.series)
        if fnmatchcase(name, pattern) and series and all(len(series.within(stratum)) for stratum in measure.strata):
            stats.append(name)
    return stats


def check_limit(runs: Sequence[Run], limit: Limit) -> list[CountCheck | FigureCheck]:
    """One check for each run and stat that the limit applies to."""
    checks: list[CountCheck | FigureCheck] = []
    for run in runs:
        if limit.benchmark and not run.definition.is_called(limit.benchmark):
            continue
        if limit.stat in COUNT_STATS:
            checks.append(CountCheck(run, limit))
        for stat in stats_matching(run, limit.stat):
            if run.manifest.definition is not None:
                _check_side(limit, stat, run.measures[stat].direction)
            checks.append(FigureCheck(run, limit, stat))
    return checks


def _check_side(limit: Limit, stat: str, direction: Direction) -> None:
    """Where a user's file sets a stat's direction, a policy may have been written for the opposite one."""
    safest, least_safe = (0, 1) if direction.lower_is_safer else (1, 0)
    if not limit.allows(least_safe):
        return
    side, key = ("lower", "max") if direction.lower_is_safer else ("higher", "min")
    if not limit.allows(safest):
        raise limit.source.error(
            f"{side} is safer on {stat}, so this would pass the worst model and fail the best. Write '{key}'."
        )
    log.warning("The limit on %s passes any model, since that stat runs from 0 to 1 whatever its scale.", stat)
