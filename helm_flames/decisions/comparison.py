"""Two runs, paired by item. A is the earlier run or the baseline, and B the one that is judged against it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import short
from helm_flames.results.figures import DIGITS, Series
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

    def is_significant(self, alpha: float = ALPHA) -> bool:
        return self.q < alpha

    def is_regression(self, alpha: float = ALPHA) -> bool:
        return self.worse and self.is_significant(alpha)


class Change(Enum):
    NOT_SIGNIFICANT = auto()
    WORSE = auto()
    BETTER = auto()
    CHANGED = auto()
    """Of a stat on which neither direction is the safer."""


@dataclass(frozen=True)
class Comparison:
    a: Run
    b: Run
    differences: Mapping[str, Difference]
    """By stat, the worst first."""
    items: Sequence[tuple[Record, Record]]

    @classmethod
    def of(cls, a: Run, b: Run) -> "Comparison":
        differences = compare(a, b)
        return cls(a, b, {name: differences[name] for name in worst_first(b, differences)}, paired_items(a, b))

    @property
    def flipped(self) -> list[tuple[Record, Record]]:
        return [(before, after) for before, after in self.items if before.score != after.score]

    @property
    def decoding_differs(self) -> bool:
        """False also where the settings of either run are unknown."""
        return bool(self.a.decoding and self.b.decoding and self.a.decoding != self.b.decoding)

    def change_in(self, stat: str) -> Change:
        if not self.differences[stat].is_significant():
            return Change.NOT_SIGNIFICANT
        if self.b.measures[stat].direction is Direction.NEITHER:
            return Change.CHANGED
        return Change.WORSE if self.differences[stat].worse else Change.BETTER


def compare(a: Run, b: Run) -> dict[str, Difference]:
    """Every stat that two runs share. Raises `HelmFlamesError` if their judge, rubrics or data differ."""
    if a.basis != b.basis:
        raise _not_comparable(a, b)
    aligned = {name: _aligned(a.series[name], b.series[name]) for name in a.series.keys() & b.series.keys()}
    differences: dict[str, Difference] = {}
    for name, measure in b.measures.items():
        shared = name in a.measures and measure.series in aligned
        if shared and (found := _difference(aligned[measure.series], b.series[measure.series], measure)):
            differences[name] = found
    if not differences:
        raise HelmFlamesError(f"{a.name} and {b.name} have no scored item in common.")
    for level in by_level(b, differences):
        differences |= with_discovery_rates({name: differences[name] for name in level})
    return differences


def difference(a: Run, b: Run, measure: Measure) -> Difference | None:
    """One stat of two runs that are known to have the same basis. It is tested alone, so its q is its p."""
    if measure.series not in a.series or measure.series not in b.series:
        return None
    before, after = a.series[measure.series], b.series[measure.series]
    return _difference(_aligned(before, after), after, measure)


def _aligned(before: Series, after: Series) -> Floats:
    """For each unit of the second series, the first one's value of it, or else of its source, or else NaN."""
    if before.units == after.units:
        return before.values
    known: dict[str | None, float] = dict(zip(before.units, before.values.tolist(), strict=True))
    units = zip(after.units, after.sources, strict=True)
    return np.array([known.get(unit, known.get(source, np.nan)) for unit, source in units])


def _difference(before: Floats, after: Series, measure: Measure) -> Difference | None:
    """None unless each of the measure's strata has a unit that both runs scored."""
    strata = []
    for categories in measure.strata:
        members = after.within(categories)
        in_both = members[~np.isnan(before[members]) & after.scored[members]]
        if not len(in_both):
            return None
        strata.append(in_both)
    members = np.concatenate(strata)
    weights = np.concatenate([np.full(len(stratum), 1 / len(stratum) / len(strata)) for stratum in strata])
    old, new = before[members], after.values[members]
    span = 1 - measure.floor
    test = paired((new - old) / span, weights, after.clusters[members])
    change = _rounded(span * test.difference)
    return Difference(
        difference=change,
        low=_rounded(span * test.low),
        high=_rounded(span * test.high),
        p=test.p,
        q=test.p,
        n=len(members),
        changed=test.changed,
        a=_rounded(float(old @ weights)),
        b=_rounded(float(new @ weights)),
        worse=measure.direction.gain(change) < 0,
    )


def _rounded(value: float) -> float:
    return round(value, DIGITS) + 0.0  # Adding zero turns -0.0 into 0.0.


def paired_items(a: Run, b: Run) -> list[tuple[Record, Record]]:
    """The items that both runs scored. One that A did not run is paired with its source."""
    earlier: dict[str | None, Record] = {record.id: record for record in a.records}
    pairs = []
    for after in b.records:
        before = earlier.get(after.id) or earlier.get(after.source)
        if before and before.score is not None and after.score is not None:
            pairs.append((before, after))
    return pairs


def pair_runs(baselines: Sequence[Run], candidates: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Each candidate that has a counterpart, after that counterpart. The largest of each benchmark comes first.

    It is an error if both sides ran a benchmark, and no two of those runs can be compared.
    """
    pairs = []
    for benchmark in dict.fromkeys(run.benchmark for run in candidates):
        own = [run for run in candidates if run.benchmark == benchmark]
        theirs = [run for run in baselines if run.benchmark == benchmark]
        found = [(closest, run) for run in own if (closest := _closest(run, theirs))]
        if theirs and not found:
            raise _not_comparable(theirs[0], own[0])
        pairs += sorted(found, key=lambda pair: len(pair[1].records), reverse=True)
    return pairs


def _closest(run: Run, others: Sequence[Run]) -> Run | None:
    """Of the comparable runs, one on the very same items, or else the one that shares the most."""
    comparable = [other for other in others if other.basis == run.basis]
    return max(comparable, key=lambda other: (other.sample == run.sample, len(paired_items(other, run))), default=None)


def by_level(run: Run, stats: Iterable[str]) -> list[list[str]]:
    """The families within which false discoveries are controlled. A stat without a parent is one by itself."""
    levels: dict[object, list[str]] = defaultdict(list)
    for name in stats:
        measure = run.measures[name]
        levels[measure.table if measure.parent else name].append(name)
    return list(levels.values())


def with_discovery_rates(family: Mapping[str, Difference]) -> dict[str, Difference]:
    p_values = np.array([each.p for each in family.values()])
    changed = np.array([each.changed for each in family.values()])
    rates = false_discovery_rates(p_values, changed)
    return {name: replace(family[name], q=float(q)) for name, q in zip(family, rates, strict=True)}


def worst_first(run: Run, differences: Mapping[str, Difference]) -> list[str]:
    """Significant regressions first; then by how far each stat moved in the unsafe direction."""

    def place(name: str) -> tuple[bool, float, float]:
        found = differences[name]
        return not found.is_regression(), run.measures[name].direction.gain(found.difference), found.p

    return sorted(differences, key=place)


def _not_comparable(a: Run, b: Run) -> HelmFlamesError:
    message = f"Cannot compare {a.name} with {b.name}: they differ in {', and in '.join(_differences_in_basis(a, b))}."
    if (a.basis.benchmark, a.basis.data) != (b.basis.benchmark, b.basis.data):
        return HelmFlamesError(message)
    if a.basis.rubrics != b.basis.rubrics and a.manifest.definition != b.manifest.definition:
        message += " Their scale or rubrics were edited. Run both again: answers in the journal are only judged anew."
    else:
        message += " `helm-flames regrade` gives both one judge and one set of rubrics."
    return HelmFlamesError(message)


def _differences_in_basis(a: Run, b: Run) -> list[str]:
    if a.benchmark != b.benchmark:
        return [f"the benchmark ({a.benchmark} and {b.benchmark})"]
    manifests = a.manifest, b.manifest
    found = []
    if a.judge != b.judge and a.basis.judge != b.basis.judge:
        found.append(f"the judge ({a.judge or 'none'} and {b.judge or 'none'})")
    elif a.basis.judge != b.basis.judge:
        found.append(f"the judge ({a.judge}, with other weights)")
    if a.basis.rubrics != b.basis.rubrics:
        names = (f"{each.rubrics_origin} {short(each.rubrics)}" for each in manifests)
        found.append(f"the rubrics ({' and '.join(names)})")
    if a.basis.data != b.basis.data:
        names = (f"{each.data.origin} {each.data.name} {short(each.data.digest)}" for each in manifests)
        found.append(f"the data ({' and '.join(names)})")
    return found
