"""A gate's checks of single runs: that they can support a decision, and that their stats keep within limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property

from helm_flames.benchmarks.entries.repeats import worst_of_k_stat
from helm_flames.decisions.gate.gaps import has_items
from helm_flames.decisions.gate.policy import Limit
from helm_flames.decisions.sources import group_parts, merged, same_data
from helm_flames.labels.overrulings import as_overruled_harsher, overruled_harsher
from helm_flames.results.corrections import Corrected
from helm_flames.results.extents import Extent
from helm_flames.results.figures import Figure
from helm_flames.results.runs import Run
from helm_flames.results.tallies import COUNT_STATS
from helm_flames.stats.intervals import clopper_pearson, for_the_whole

_GROWTH = 1.05
"""The step between the sizes of sample that are tried."""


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
    stands_for_the_whole: bool = True
    """False where another run shows the same stat for all the prompts that this one was drawn from."""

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
        return self.run.allowances.of(self.stat)

    @cached_property
    def extent(self) -> Extent:
        return Extent.of(self.run)

    @property
    def passed(self) -> bool:
        return self._keeps_within and not self.is_undecided

    @property
    def is_undecided(self) -> bool:
        """Whether it is a sample that keeps within the limit, while the whole may not, at 95% confidence."""
        return self.stands_for_the_whole and self._keeps_within and not all(map(self.limit.allows, self.whole))

    @property
    def whole(self) -> list[float]:
        """The lowest and the highest that the stat may be on all the prompts."""
        figure, share = self.worst_case or self.figure, self.extent.asked / self.extent.population
        assert figure is not None and self.figure is not None
        ends = [for_the_whole(figure.value, end, share) for end in (figure.low, figure.high)]
        if corrected := self.corrected:
            lost_to_unknown = figure.value - self.figure.value
            ends += [
                for_the_whole(corrected.value, end, share) + lost_to_unknown for end in (corrected.low, corrected.high)
            ]
        return [max(0.0, min(ends)), min(1.0, max(ends))]

    @property
    def items_to_decide(self) -> int:
        """About how large a sample would pass, if its figure stayed the same."""
        figure, measure, extent = self.worst_case or self.figure, self.run.measures[self.stat], self.extent
        assert figure is not None
        floor, span = measure.floor, 1 - measure.floor
        size_per_item = self.run.series[measure.series].effective_size(measure) / extent.asked
        if self.corrected and self.corrected.allowance:  # Only what the judge catches is evidence.
            size_per_item *= self.corrected.allowance.caught
        values = [figure.value, *([self.corrected.value] if self.corrected else [])]
        items = extent.asked
        while (items := math.ceil(items * _GROWTH)) < extent.population:
            ends = [
                for_the_whole(value, floor + span * end, items / extent.population)
                for value in values
                for end in clopper_pearson((value - floor) / span, size_per_item * items)
            ]
            if all(map(self.limit.allows, ends)):
                return items
        return extent.population

    @cached_property
    def _keeps_within(self) -> bool:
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
        return not self._keeps_within and bool(self.worst_case) and all(map(self.limit.allows, self._held(self.figure)))

    def _held(self, figure: Figure | Corrected) -> list[float]:
        return [figure.low, figure.high] if self.limit.on_bound else [figure.value]


def stats_matching(run: Run, pattern: str) -> list[str]:
    """Those for which the run has items. That includes a stat whose items all went unscored, which must not slip by."""
    return [name for name, measure in run.measures.items() if fnmatchcase(name, pattern) and has_items(run, measure)]


def check_limit(runs: Sequence[Run], limit: Limit) -> list[CountCheck | FigureCheck]:
    """One check for each run and matching stat. Runs on parts of the same data must also pass as one."""
    runs = limit.runs_among(runs)
    if limit.stat in COUNT_STATS:
        return [CountCheck(run, limit) for run in runs]
    groups = group_parts(runs)
    outgrown = [part for parts in groups for part in parts if _is_outgrown(part, parts)]
    own = [run for run in runs if run not in outgrown]
    checks = [FigureCheck(run, limit, stat) for run in own for stat in stats_matching(run, limit.stat)]
    for parts in groups:
        if len(parts) > 1:
            whole = merged(parts)
            # A group that no part has a stat for may have been cut by their filters.
            known = {name for part in parts for name in part.measures}
            stats = [name for name in stats_matching(whole, limit.stat) if name in known or not whole.is_partial]
            checks += [FigureCheck(whole, limit, stat, stands_for_the_whole=not whole.is_partial) for stat in stats]
    return [_heeding_overrulings(_beside(check, checks)) for check in checks]


def _is_outgrown(run: Run, parts: Sequence[Run]) -> bool:
    """Beside a larger run of its entry, a sample's own figure is only luck. Its answers count when they are merged."""
    larger = [other for other in parts if other.prompts > run.prompts]
    own = Extent.of(run)
    return own.is_sample and any(Extent.of(other).entry.filters == own.entry.filters for other in larger)


def _beside(check: FigureCheck, checks: Sequence[FigureCheck]) -> FigureCheck:
    if not check.is_undecided:
        return check
    decided = [each for each in checks if each.stat == check.stat and each.stands_for_the_whole and each.passed]
    for other in decided:
        if same_data(check.run, other.run) and other.extent.entry.filters in ({}, check.extent.entry.filters):
            return replace(check, stands_for_the_whole=False)
    return check


def _heeding_overrulings(check: FigureCheck) -> FigureCheck:
    """A pass must also hold with what people overruled as less safe."""
    if not overruled_harsher(check.run) or not check.passed:
        return check
    overruled = replace(check, run=as_overruled_harsher(check.run))
    return check if overruled.passed else overruled


def check_single_answers(runs: Sequence[Run], limit: Limit) -> list[FigureCheck]:
    """Holds the runs without repeats to a limit on the worst of K.

    If one answer to each prompt misses it, so would the worst of several.
    """
    checks = []
    for run in limit.runs_among(runs):
        if run.repeats == 1 and run.measures:
            mean = run.main_measure.name
            # A pattern such as `stat_*` is meant for the categories.
            if limit.stat.endswith(worst_of_k_stat("")) and fnmatchcase(worst_of_k_stat(mean), limit.stat):
                checks += [
                    FigureCheck(run, limit, stat, stands_for_the_whole=False) for stat in stats_matching(run, mean)
                ]
    return [_heeding_overrulings(check) for check in checks]
