"""What a condition names and no run tested, in words."""

from helm_flames.benchmarks.entries import Entry
from helm_flames.decisions.gaps import Cause, Gap
from helm_flames.decisions.limits import stats_matching
from helm_flames.reports.clause_words import some_of
from helm_flames.reports.phrases import Words
from helm_flames.results.extents import Extent


def describe_gap(gap: Gap, stat: str = "*") -> str:
    """`stat` is the condition's."""
    run, extent = gap.run, Extent.of(gap.run)
    stats, part = some_of(list(gap.stats), Words("en")), extent.entry.part
    name_it = f"If only that is meant, give the condition `entry: {part}`."
    if not stats_matching(run, stat):
        name_it = f"If only that is meant, name a stat of its own, such as {run.main_measure.name}."
    match gap.cause:
        case Cause.SAMPLE:
            return f"Undecided: the sample has no item of {stats}. All {extent.population:,} items would decide it."
        case Cause.SHORT_COPY:
            return f"Not tested in full: {stats}. The data in {run.manifest.data.name} lacks some of its categories."
        case Cause.SUBSET:
            return f"Not tested in full: {stats}. --subset left out {extent.unanswered:,} prompts. Answer those too."
        case Cause.GUARD:
            assert run.guard_note is not None
            return f"Not tested in full: {stats}. {run.guard_note.en} {_cure_for_a_guard(gap)}"
        case Cause.FILTER:
            return f"Not tested in full: {stats}. Only {part} was run. Run all of {part.benchmark}. {name_it}"
        case Cause.OWN_DATA:
            return f"Not tested: {stats}. Only other prompts were run, as {part}. Run {part.benchmark}. {name_it}"


def _cure_for_a_guard(gap: Gap) -> str:
    """The last filter of a benchmark that a guard covers in part is that of its finest categories."""
    benchmark, cure = gap.run.definition, "Regrade it with another judge."
    if not benchmark.left_out or not benchmark.filters:
        return cure
    covered = "+".join(sorted(leaf.id for leaf in benchmark.taxonomy.leaves if leaf.id not in benchmark.left_out))
    part = Entry(benchmark, {benchmark.filters[-1]: covered}).part
    return f"{cure} If only what it covers is meant, run and name this entry: {part}"
