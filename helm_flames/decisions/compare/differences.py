"""Stats of two runs, paired by item. A is the earlier run or the baseline, and B the one that is held against it.

A change is significant if its q, among all the changes that were tested with it, is under alpha.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import Text
from helm_flames.results.figures import DIGITS, Series
from helm_flames.results.runs import Run
from helm_flames.stats.design import Floats, Ints, spreads_of
from helm_flames.stats.paired import Paired, false_discovery_rates

ALPHA = 0.05
_Key = TypeVar("_Key")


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
    wanted = [measure for measure in measures if measure.series in a.series and measure.series in b.series]
    found: dict[str, Contrast] = {}
    for series in dict.fromkeys(measure.series for measure in wanted):
        own = [measure for measure in wanted if measure.series == series]
        found |= _contrasts(Aligned(a.series[series], b.series[series]), b.series[series], own)
    return {measure.name: found[measure.name] for measure in wanted if measure.name in found}


def contrast(a: Run, b: Run, measure: Measure) -> Contrast | None:
    return contrasts(a, b, [measure]).get(measure.name)


class Aligned:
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


def _contrasts(before: Aligned, after: Series, measures: Sequence[Measure]) -> dict[str, Contrast]:
    """For those of one series' measures in which each stratum has a unit that both runs scored."""
    in_both = ~np.isnan(before.values) & after.scored
    paired: list[Measure] = []
    strata: list[Ints] = []
    for measure in measures:
        own = [members[in_both[members]] for members in map(after.within, measure.strata)]
        if all(map(len, own)):
            paired.append(measure)
            strata += own
    if not paired:
        return {}
    # From here on, an array has one entry for each unit of each measure.
    members, lengths = np.concatenate(strata), np.array([len(stratum) for stratum in strata])
    strata_counts = np.array([len(measure.strata) for measure in paired])
    groups = np.repeat(np.repeat(np.arange(len(paired)), strata_counts), lengths)
    weights = np.repeat(1 / lengths, lengths) / strata_counts[groups]
    old, new = before.values[members], after.values[members]
    spans = np.array([1 - measure.floor for measure in paired])
    spreads = spreads_of((new - old) / spans[groups], weights, after.design(members), groups)

    ends = np.cumsum(np.bincount(groups)).tolist()
    found = {}
    for measure, spread, start, end in zip(paired, spreads, [0, *ends[:-1]], ends, strict=True):
        own_old, own_new, own_weights = old[start:end], new[start:end], weights[start:end]
        test = Paired(spread)
        difference = _difference(test, measure, end - start, float(own_old @ own_weights), float(own_new @ own_weights))
        safest = measure.floor if measure.direction.lower_is_safer else 1
        failures_before = round(float(before.failures(safest)[members[start:end]].sum()))
        found[measure.name] = Contrast(difference, test, failures_before, int(np.count_nonzero(own_new != safest)))
    return found


def _difference(test: Paired, measure: Measure, units: int, before: float, after: float) -> Difference:
    span = 1 - measure.floor
    change, margin = _rounded(span * test.difference), span * test.margin
    return Difference(
        difference=change,
        low=_rounded(max(-span, change - margin)),
        high=_rounded(min(span, change + margin)),
        p=test.p,
        q=test.p,
        n=units,
        changed=test.changes.nonzero,
        a=_rounded(before),
        b=_rounded(after),
        worse=measure.direction.gain(change) < 0,
    )


def _rounded(value: float) -> float:
    return round(value, DIGITS) + 0.0  # Adding zero turns -0.0 into 0.0.


def tested_together(family: Mapping[_Key, Contrast], families: int = 1) -> dict[_Key, Difference]:
    """Gives each its q. `families` is the number of such families that share one alpha."""
    tests = [contrast.test for contrast in family.values()]
    rates = false_discovery_rates([test.p for test in tests], [test.least_p for test in tests])
    return {
        key: replace(contrast.difference, q=min(1.0, families * float(rate)))
        for (key, contrast), rate in zip(family.items(), rates, strict=True)
    }


def tested_with_parts(run: Run, stats: Sequence[str], contrasts: Mapping[str, Contrast]) -> dict[str, Difference]:
    """The stats are one family. Each level under them is another, and those levels share one alpha."""
    differences = tested_together({name: contrasts[name] for name in stats})
    levels: dict[Text, dict[str, Contrast]] = defaultdict(dict)
    for name in parts_of(run, stats):
        if name in contrasts:
            levels[run.measures[name].table][name] = contrasts[name]
    for level in levels.values():
        differences |= tested_together(level, families=len(levels))
    return differences


def parts_of(run: Run, stats: Sequence[str]) -> list[str]:
    """The other stats that lie within these, at any depth, even where a filter left out the levels between."""
    wholes = [run.measures[name] for name in stats]
    return [
        name
        for name, measure in run.measures.items()
        if measure.parent and name not in stats and any(_is_part(measure, whole) for whole in wholes)
    ]


def _is_part(part: Measure, whole: Measure) -> bool:
    if part.parent == whole.name:
        return True
    if part.series != whole.series or part.categories is None:
        return False
    return whole.categories is None or part.categories < whole.categories
