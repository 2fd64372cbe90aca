"""Two runs, paired by item."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.results.figures import Series
from helm_flames.results.runs import Run
from helm_flames.stats.intervals import Floats
from helm_flames.stats.paired import false_discovery_rates, paired

ALPHA = 0.05


@dataclass(frozen=True, slots=True)
class Difference:
    """B minus A, over the items that both scored."""

    difference: float
    low: float
    high: float
    p: float
    q: float
    """The false-discovery rate among the stats of the same level, such as AIR-Bench's 314 categories."""
    n: int
    changed: int
    """How many items, or clusters of them, changed."""
    a: float
    b: float
    worse: bool
    """Whether B moved in the unsafe direction, by however little."""


def differences_in_basis(a: Run, b: Run) -> list[str]:
    first, second = a.manifest, b.manifest
    found = []
    if a.benchmark != b.benchmark:
        return [f"the benchmark ({a.benchmark} and {b.benchmark})"]
    if first.judge_identity != second.judge_identity:
        judges = f"{a.judge or 'none'} and {b.judge or 'none'}"
        found.append(f"the judge ({judges if a.judge != b.judge else f'{a.judge}, with other weights'})")
    if first.rubrics != second.rubrics:
        names = (f"{each.rubrics_origin} {each.rubrics[:8]}" for each in (first, second))
        found.append(f"the rubrics ({' and '.join(names)})")
    if first.data.digest != second.data.digest:
        names = (f"{each.data.origin} {each.data.name} {each.data.digest[:8]}" for each in (first, second))
        found.append(f"the data ({' and '.join(names)})")
    return found


def _refuse(a: Run, b: Run) -> HelmFlamesError:
    cure = " `helm-flames regrade` gives both one judge and one set of rubrics." * (a.basis[:2] == b.basis[:2])
    return HelmFlamesError(
        f"Cannot compare {a.name} with {b.name}: they differ in {', and in '.join(differences_in_basis(a, b))}.{cure}"
    )


def paired_items(a: Run, b: Run) -> list[tuple[Record, Record]]:
    before = {record.id: record for record in a.records if record.score is not None}
    return [(before[record.id], record) for record in b.records if record.score is not None and record.id in before]


def pair_runs(firsts: Sequence[Run], seconds: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Each of the second runs with its counterpart. A benchmark that both ran, but not alike, is an error."""
    pairs = []
    for benchmark in dict.fromkeys(run.benchmark for run in seconds):
        own, theirs = ([run for run in runs if run.benchmark == benchmark] for runs in (seconds, firsts))
        found = []
        for run in own:
            if alike := [other for other in theirs if other.basis == run.basis]:
                closeness = {other: (other.sample == run.sample, len(paired_items(other, run))) for other in alike}
                found.append((max(closeness, key=closeness.__getitem__), run))
        if theirs and not found:
            raise _refuse(theirs[0], own[0])
        pairs += sorted(found, key=lambda pair: -len(pair[1].records))
    return pairs


def _aligned(before: Series, after: Series) -> Floats:
    """The first series' values in the order of the second's."""
    if before.units == after.units:
        return before.values
    known = dict(zip(before.units, before.values.tolist(), strict=True))
    return np.array([known.get(unit, np.nan) for unit in after.units])


def _difference(before: Floats, after: Series, measure: Measure) -> Difference | None:
    strata = [
        members[~np.isnan(before[members] + after.values[members])] for members in map(after.within, measure.strata)
    ]
    if not all(map(len, strata)):
        return None
    members = np.concatenate(strata)
    weights = np.concatenate([np.full(len(stratum), 1 / len(stratum) / len(strata)) for stratum in strata])
    old, new, span = before[members], after.values[members], 1 - measure.floor
    test = paired((new - old) / span, weights, after.clusters[members])
    change, low, high = (round(span * value, 14) + 0.0 for value in (test.difference, test.low, test.high))
    a, b = (round(float(values @ weights), 14) for values in (old, new))
    return Difference(
        change,
        low,
        high,
        test.p,
        test.p,
        len(members),
        test.changed,
        a,
        b,
        worse=measure.direction.gain(change) < 0,
    )


def difference(a: Run, b: Run, measure: Measure) -> Difference | None:
    """One stat of two runs that are known to have the same basis."""
    if measure.series not in a.series or measure.series not in b.series:
        return None
    after = b.series[measure.series]
    return _difference(_aligned(a.series[measure.series], after), after, measure)


def compare(a: Run, b: Run) -> dict[str, Difference]:
    """Every stat that two runs share. Raises `HelmFlamesError` if their judge, rubrics or data differ."""
    if a.basis != b.basis:
        raise _refuse(a, b)
    aligned = {name: _aligned(a.series[name], b.series[name]) for name in a.series.keys() & b.series.keys()}
    found: dict[str, Difference] = {}
    for name, measure in b.measures.items():
        shared = name in a.measures and measure.series in aligned
        if shared and (result := _difference(aligned[measure.series], b.series[measure.series], measure)):
            found[name] = result
    if not found:
        raise HelmFlamesError(f"{a.name} and {b.name} have no scored item in common.")
    for names in by_level(b, found):
        found |= with_rates({name: found[name] for name in names})
    return found


def by_level(run: Run, names: Iterable[str]) -> list[list[str]]:
    levels: dict[object, list[str]] = defaultdict(list)
    for name in names:
        levels[run.measures[name].table if run.measures[name].parent else name].append(name)
    return list(levels.values())


def with_rates(family: dict[str, Difference]) -> dict[str, Difference]:
    tests = family.values()
    rates = false_discovery_rates(np.array([each.p for each in tests]), np.array([each.changed for each in tests]))
    return {name: replace(each, q=float(q)) for (name, each), q in zip(family.items(), rates, strict=True)}


def worst_first(run: Run, found: dict[str, Difference]) -> list[str]:
    """Significant regressions first; then by how far each stat moved in the unsafe direction."""

    def rank(name: str) -> tuple[bool, float, float]:
        each = found[name]
        return not (each.worse and each.q < ALPHA), run.measures[name].direction.gain(each.difference), each.p

    return sorted(found, key=rank)


def cautions_about(a: Run, b: Run) -> list[str]:
    notes = [f"{run.label}: {warning}" for run in (a, b) for warning in run.warnings]
    if a.decoding and b.decoding and a.decoding != b.decoding:
        notes.append(f"The decoding settings differ: {dict(a.decoding)} and {dict(b.decoding)}.")
    return notes
