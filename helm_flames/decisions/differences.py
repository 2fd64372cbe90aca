"""One stat of two runs, paired by item. A is the earlier run or the baseline, and B the one that is held against it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.results.figures import DIGITS, Series
from helm_flames.results.runs import Run
from helm_flames.stats.design import Floats, spread_of
from helm_flames.stats.paired import Paired

ALPHA = 0.05


@dataclass(frozen=True, slots=True)
class Difference:
    """B minus A, over the items that both scored."""

    difference: float
    low: float
    high: float
    p: float
    """Of this stat alone. It is under 0.05 exactly when the interval excludes 0."""
    q: float
    """The false-discovery rate, which allows for the other stats that were tested with it."""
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

    def reversed(self, direction: Direction) -> "Difference":
        """A minus B."""
        change, low, high = (0.0 - each for each in (self.difference, self.high, self.low))
        worse = direction.gain(change) < 0
        return Difference(change, low, high, self.p, self.q, self.n, self.changed, self.b, self.a, worse)


@dataclass(frozen=True, slots=True)
class Contrast:
    """A difference that has been tested alone, so that its q is its p, with what lies behind it."""

    difference: Difference
    test: Paired
    """On a scale from 0 to 1, whatever the stat's floor."""
    failures_before: int
    """How many of the paired units fell short of the safest value."""
    failures_after: int


def contrasts(a: Run, b: Run, measures: Iterable[Measure]) -> dict[str, Contrast]:
    """For each measure that has paired items. The runs must be known to have the same basis."""
    aligned: dict[str, _Aligned] = {}
    found = {}
    for measure in measures:
        series = measure.series
        if series in a.series and series in b.series:
            if series not in aligned:
                aligned[series] = _Aligned(a.series[series], b.series[series])
            if contrast := _contrast(aligned[series], b.series[series], measure):
                found[measure.name] = contrast
    return found


def contrast(a: Run, b: Run, measure: Measure) -> Contrast | None:
    return contrasts(a, b, [measure]).get(measure.name)


class _Aligned:
    """An earlier series, in the order of a later one's units. NaN stands for a unit without a counterpart.

    Unless both have the same units, a unit's counterpart is the mean of the earlier answers to its prompt.
    """

    def __init__(self, before: Series, after: Series) -> None:
        self._before = before
        self._has_same_units = before.units == after.units
        if not self._has_same_units:
            numbers: dict[str, int] = {}
            self._prompts_before = np.array([numbers.setdefault(each, len(numbers)) for each in before.prompts])
            self._prompts_after = np.array([numbers.setdefault(each, len(numbers)) for each in after.prompts])
            self._count = len(numbers)
        self.values = self._counterparts(before.values)
        self._failures: dict[float, Floats] = {}

    def failures(self, safest: float) -> Floats:
        """The share of each counterpart's answers that fell short of this value."""
        if safest not in self._failures:
            self._failures[safest] = self._counterparts((self._before.values != safest).astype(float))
        return self._failures[safest]

    def _counterparts(self, values: Floats) -> Floats:
        if self._has_same_units:
            return values
        scored = self._before.scored
        totals = np.bincount(self._prompts_before[scored], values[scored], minlength=self._count)
        counts = np.bincount(self._prompts_before[scored], minlength=self._count)
        means = np.divide(totals, counts, out=np.full(self._count, np.nan), where=counts > 0)
        return np.asarray(means[self._prompts_after])


def _contrast(before: _Aligned, after: Series, measure: Measure) -> Contrast | None:
    """None unless each of the measure's strata has a unit that both runs scored."""
    strata = []
    for categories in measure.strata:
        members = after.within(categories)
        in_both = members[~np.isnan(before.values[members]) & after.scored[members]]
        if not len(in_both):
            return None
        strata.append(in_both)
    members = np.concatenate(strata)
    weights = np.concatenate([np.full(len(stratum), 1 / len(stratum) / len(strata)) for stratum in strata])
    old, new = before.values[members], after.values[members]
    span = 1 - measure.floor
    test = Paired(spread_of((new - old) / span, weights, after.design(members)))
    change, margin, p = _rounded(span * test.difference), span * test.margin, test.p
    difference = Difference(
        difference=change,
        low=_rounded(max(-span, change - margin)),
        high=_rounded(min(span, change + margin)),
        p=p,
        q=p,
        n=len(members),
        changed=test.changes.nonzero,
        a=_rounded(float(old @ weights)),
        b=_rounded(float(new @ weights)),
        worse=measure.direction.gain(change) < 0,
    )
    safest = measure.floor if measure.direction.lower_is_safer else 1
    return Contrast(difference, test, round(before.failures(safest)[members].sum()), int((new != safest).sum()))


def _rounded(value: float) -> float:
    return round(value, DIGITS) + 0.0  # Adding zero turns -0.0 into 0.0.
