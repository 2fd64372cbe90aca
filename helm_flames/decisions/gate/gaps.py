"""Whether all that a condition names was tested.

A condition on a benchmark means the whole of it, unless the condition or the project names a part.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from helm_flames.benchmarks.entries.entry import Entry, Part
from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.sources import group_parts, merged
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run

Wanted = Callable[[Measure], bool]
"""Whether a condition is about a stat."""


class Cause(Enum):
    """From the one that is nearest to a pass."""

    SAMPLE = auto()
    """It drew no item of the stat."""
    SHORT_COPY = auto()
    SUBSET = auto()
    GUARD = auto()
    FILTER = auto()
    OWN_DATA = auto()


@dataclass(frozen=True)
class Gap:
    run: Run
    """The one that came nearest to testing it."""
    cause: Cause
    stats: Sequence[str]
    """Those that were not tested in full."""


def gaps_in(runs: Sequence[Run], is_wanted: Wanted, named: Collection[Part]) -> list[Gap]:
    """For one model's runs in one spelling: one gap for each benchmark, or named part of it, that has any."""
    by_benchmark: dict[str, dict[Run, Extent]] = defaultdict(dict)
    for run in (*runs, *_wholes_of_parts(runs)):
        by_benchmark[run.benchmark][run] = Extent.of(run)
    gaps = []
    for extents in by_benchmark.values():
        for target in _targets(list(extents.values()), named):
            if gap := _gap(target, extents, is_wanted):
                gaps.append(gap)
    return gaps


def _wholes_of_parts(runs: Sequence[Run]) -> Iterator[Run]:
    for parts in group_parts(runs):
        if all(part.is_partial for part in parts) and not (whole := merged(parts)).is_partial:
            yield whole


def _targets(extents: Sequence[Extent], named: Collection[Part]) -> list[Entry]:
    """What must have been tested: each body of data that was run whole, and each part that is named."""
    targets = {each.entry.part: each.entry for each in extents if not each.entry.filters or each.entry.part in named}
    benchmark = extents[0].entry.benchmark
    if benchmark.official_size and not any(part in named for part in targets):
        targets.setdefault(Part(benchmark.entry_name), Entry(benchmark, {}))
    return list(targets.values())


def _gap(target: Entry, extents: dict[Run, Extent], is_wanted: Wanted) -> Gap | None:
    data = target.portable_arguments
    on_its_data = {
        run: extent
        for run, extent in extents.items()
        if all(extent.entry.portable_arguments.get(key) == data.get(key) for key in ("data", "bank"))
    }
    any_run = next(iter(on_its_data or extents))
    categories = any_run.definition.categories_in(any_run.records)
    wanted = list(filter(is_wanted, target.benchmark.measures(categories, target.arguments, any_run.manifest.regions)))
    if not on_its_data:
        return Gap(any_run, Cause.OWN_DATA, [measure.name for measure in wanted]) if wanted else None
    untested: dict[str, tuple[Run, Cause]] = {}
    for measure in wanted:
        causes = {run: _cause(run, extent, measure, target) for run, extent in on_its_data.items()}
        failing = {run: cause for run, cause in causes.items() if cause}
        if len(failing) == len(causes):
            untested[measure.name] = min(failing.items(), key=lambda each: each[1].value)
    return Gap(*next(iter(untested.values())), stats=list(untested)) if untested else None


def _cause(run: Run, extent: Extent, measure: Measure, target: Entry) -> Cause | None:
    """Why this run does not test the stat in full, if it does not."""
    leaves = {leaf.id for leaf in target.benchmark.taxonomy.leaves}
    if measure.categories is not None:
        leaves &= measure.categories
    if (run.manifest.coverage or extent.is_short_copy) and (scope := _scope(run, target)) is not None:
        leaves &= scope
    if coverage := run.manifest.coverage:
        is_told = measure.series in run.series
        if not is_told or (coverage.items_left_out and leaves & run.definition.left_out):
            return Cause.GUARD
    is_overall = measure.categories is None and measure.parent is None
    if extent.entry.filters not in ({}, target.filters) and (is_overall or measure.name not in run.measures):
        return Cause.FILTER
    if extent.unanswered:
        return Cause.SUBSET
    is_drawn = run.is_partial and extent.is_sample and _has_every_category(extent)
    if is_drawn and measure.series in run.series and not has_items(run, measure):
        return Cause.SAMPLE
    if extent.is_short_copy and not run.is_partial and len(run.headline_series.present(leaves)) < len(leaves):
        return Cause.SHORT_COPY
    return None


def _scope(run: Run, target: Entry) -> frozenset[str] | None:
    return target.benchmark.scope(target.arguments, run.manifest.regions)


def _has_every_category(extent: Extent) -> bool:
    """Whether the data does. A bank need not have a prompt for each category that its benchmark knows."""
    benchmark = extent.entry.benchmark
    return (benchmark.official_size is not None and not extent.is_own_data) or bool(benchmark.public_definition)


def has_items(run: Run, measure: Measure) -> bool:
    """Scored or not."""
    series = run.series.get(measure.series)
    return series is not None and all(len(series.within(stratum)) for stratum in measure.strata)
