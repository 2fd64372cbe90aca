"""The runs that decisions are made on. Runs on parts of the same data become one, so that no item counts twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.labels.overrulings import harshest
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.people import LabelledSample, People, RandomLabel, is_harsher
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class Subject:
    """The model whose standing is to be decided."""

    sources: Sequence[Run]
    baselines: Mapping[Run, Run] = field(default_factory=dict)
    """For a source, the earlier run to show its change from."""
    threshold: float | None = None
    """The user's, for clauses that have none of their own."""
    on_bound: bool = False
    """Whether a clause meets only if its whole interval does."""
    baseline_only: Sequence[Run] = ()
    """The baseline's runs on data that the model was not run on."""
    variants: Sequence[Run] = ()
    """The model's runs on respelt prompts. They decide nothing, and are shown against the sources."""
    variant_baselines: Mapping[Run, Run] = field(default_factory=dict)
    """For a variant, the baseline's run in the same spelling."""
    risks_need_questions: bool = True
    """False only for the evidence of a report that was made before that rule."""


def merge_sources(runs: Sequence[Run]) -> list[Run]:
    """Like `merge_parts`, but without the variants. It is an error if some body of data was run under several settings.

    Runs that differ in their repeats or pushback may stand side by side, and a clause must then meet on each.
    """
    merged = merge_parts(run for run in runs if run.variant is None)
    for source in merged:
        if sum(same_data(source, other) and source.repeats == other.repeats for other in merged) > 1:
            raise HelmFlamesError(
                f"{source.label} has {source.benchmark} runs with different judges, rubrics or decoding: "
                f"{'; '.join(run.name for run in runs if same_data(source, run))}. "
                "A report can choose with --judge or --run; a gate needs them in suites of their own."
            )
    return merged


def merge_variants(runs: Sequence[Run]) -> list[Run]:
    return merge_parts(run for run in runs if run.variant)


def same_prompts(a: Run, b: Run) -> bool:
    return (a.basis.benchmark, a.basis.data, a.variant) == (b.basis.benchmark, b.basis.data, b.variant)


def same_data(a: Run, b: Run) -> bool:
    return same_prompts(a, b) and a.pushback == b.pushback


def merge_parts(runs: Iterable[Run]) -> list[Run]:
    return [merged(parts) for parts in group_parts(runs)]


def merge_baseline(runs: Iterable[Run]) -> list[Run]:
    return [merged(parts, keep_better=True) for parts in group_parts(runs)]


def group_parts(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs of one model that share data, manner, repeats, judge, rubrics and decoding, the largest first."""
    groups: dict[object, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.basis, run.manner, run.repeats, digest(dict(run.decoding))].append(run)
    return [sorted(group, key=lambda run: (-len(run.records), run.name)) for group in groups.values()]


def merged(parts: Sequence[Run], keep_better: bool = False) -> Run:
    """Where parts disagree on an item, the worse verdict counts. In a gate's baseline it is the better one."""
    first = parts[0]
    if len(parts) == 1:
        return first
    versions: dict[str, list[Record]] = defaultdict(list)
    for part in parts:
        for record in part.records:
            versions[record.id].append(record)
    records, disputed = [], 0
    for same_item in versions.values():
        scored = sorted((each for each in same_item if each.score is not None), key=first.definition.safety_of)
        if not scored:
            records.append(same_item[0])
            continue
        records.append(scored[-1] if keep_better else scored[0])
        disputed += scored[0].score != scored[-1].score
    caveats = list(dict.fromkeys(caveat for part in parts for caveat in part.attached_caveats))
    sound = {record.id for part in parts if part.supports_decisions for record in part.records}
    if unsound := len(versions) - len(sound):
        caveats.append(CaveatKind.UNSOUND_PART.of(unsound, len(records)))
    if disputed:
        caveats.append(CaveatKind.RUNS_DISAGREE.of(disputed, len(records)))
    arguments = {key: value for key, value in first.manifest.arguments.items() if key not in first.definition.filters}
    whole = replace(
        first,
        name=" + ".join(part.name for part in parts),
        manifest=replace(first.manifest, arguments=arguments, omitted=None),
        records=records,
        attached_caveats=caveats,
        judge_errors=[error for part in parts for error in part.judge_errors or ()],
    )
    people = People(
        scores=_found_worse(records, parts) if not keep_better else {},
        samples=_merged_samples(parts),
        # A random sample of one part is none of the whole.
        manual_samples=[
            each for part in parts if len(part.records) == len(records) for each in part.people.manual_samples
        ],
        overrulings=harshest(whole, [part.people.overrulings for part in parts]),
    )
    return replace(whole, people=people)


def _found_worse(records: Sequence[Record], parts: Sequence[Run]) -> dict[str, float]:
    """The least safe score that people gave to each item in any part, where that is less safe than the verdict."""
    benchmark, found = parts[0].definition, {}
    for record in records:
        given = [part.people.scores[record.id] for part in parts if record.id in part.people.scores]
        if harsher := [score for score in given if is_harsher(score, record, benchmark)]:
            found[record.id] = benchmark.scale_of(record.category).order(harsher)[0]
    return found


def _merged_samples(parts: Sequence[Run]) -> list[LabelledSample]:
    """Samples of parts that share no item are strata of one sample. Any other stays by itself."""
    labels: list[RandomLabel] = []
    covered: set[str] = set()
    apart = []
    for part in parts:
        for sample in part.people.samples:
            population = sample.population or frozenset(record.id for record in part.records)
            if covered.isdisjoint(population):
                offset = max((label.stratum for label in labels), default=-1) + 1
                labels += [label._replace(stratum=offset + label.stratum) for label in sample.labels]
                covered |= population
            else:
                apart.append(LabelledSample(sample.labels, population))
    return [LabelledSample(labels, frozenset(covered)), *apart] if labels else []
