"""From observations to figures with intervals."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from helm_flames.benchmarks.measures import Direction, Measure, Observation
from helm_flames.stats.design import Design, Floats, Ints, Rewordings, spread_of
from helm_flames.stats.intervals import clopper_pearson, effective_size, size_of_equal_strata

MOST_UNSCORED = 0.02
"""The share of a run's items, or of a figure's weight, that may lack a score before the gap could hide something."""
DIGITS = 14
"""Figures are rounded to this many, so that an exact 0.9 does not miss a threshold of 0.9 by a rounding error."""
_ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, slots=True)
class Figure:
    """A stat over its scored items, from 0 to 1, with its 95% interval."""

    value: float
    low: float
    high: float
    n: int
    unscored: int
    worst: float
    """The value if every unscored item had the worst score."""
    best: float

    @property
    def has_many_unscored(self) -> bool:
        """Whether unscored items are over 2% of the figure's items or weight. They can be, in a complete run."""
        by_count = self.unscored > MOST_UNSCORED * (self.n + self.unscored)
        by_weight = abs(self.best - self.worst) > MOST_UNSCORED + _ROUNDING_ERROR
        return by_count or by_weight

    def cautious_end(self, direction: Direction) -> float:
        """The less safe end of the interval."""
        return self.high if direction.lower_is_safer else self.low

    def safer_end(self, direction: Direction) -> float:
        return self.low if direction.lower_is_safer else self.high


class CategoryMean(NamedTuple):
    value: float
    n: int
    """Its scored prompts, however often each was asked."""


@dataclass(frozen=True)
class _Stratum:
    """One of the means that make up a figure."""

    mean: float
    lowest: float
    """The mean if every unscored unit had the lowest value."""
    highest: float
    scored: int
    unscored: int
    effective_size: float


class Series:
    """Observations as arrays. An unscored unit is NaN."""

    def __init__(self, observations: Sequence[Observation], rewordings: Rewordings | None) -> None:
        ordered = sorted(observations, key=lambda each: each.unit)  # So that sums do not depend on the run's order.
        self.units = [each.unit for each in ordered]
        self.prompts = [each.source or each.unit for each in ordered]
        """For each unit, what it has in common with its repeats and its other spellings."""
        self.values = np.array([each.value for each in ordered], dtype=float)
        numbers: dict[str, int] = {}
        clusters = np.array([numbers.setdefault(each.cluster, len(numbers)) for each in ordered], dtype=np.intp)
        self._clusters = clusters if len(numbers) < len(ordered) else None
        positions: dict[str, list[int]] = defaultdict(list)
        for position, each in enumerate(ordered):
            positions[each.category].append(position)
        self._positions = {category: np.array(found, dtype=np.intp) for category, found in positions.items()}
        self._categories = np.zeros(len(ordered), dtype=np.intp)
        for number, found in enumerate(self._positions.values()):
            self._categories[found] = number
        self._rewordings = rewordings
        self._within: dict[frozenset[str], Ints] = {}
        self._figures: dict[object, Figure | None] = {}

    @cached_property
    def scored(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.values))

    @cached_property
    def category_means(self) -> dict[str, CategoryMean]:
        """For each category that has a scored unit."""
        means = {}
        for category, positions in self._positions.items():
            scored = positions[self.scored[positions]]
            if len(scored):
                prompts = {self.prompts[position] for position in scored.tolist()}
                means[category] = CategoryMean(float(self.values[scored].mean()), len(prompts))
        return means

    def present(self, categories: Iterable[str]) -> list[str]:
        """Those of the categories that have a unit here, scored or not, in order."""
        return sorted(category for category in categories if category in self._positions)

    def within(self, categories: frozenset[str] | None) -> Ints:
        """The positions of these categories' units, or of all units."""
        if categories is None:
            return np.arange(len(self.units))
        if categories not in self._within:
            found = [self._positions[category] for category in self.present(categories)]
            self._within[categories] = np.concatenate(found) if found else np.zeros(0, dtype=np.intp)
        return self._within[categories]

    def shares(self, measure: Measure) -> Floats:
        """Each unit's weight in a figure."""
        shares = np.zeros(len(self.units))
        for categories in measure.strata:
            members = self.within(categories)
            members = members[self.scored[members]]
            shares[members] = 1 / len(members) / len(measure.strata)
        return shares

    def design(self, positions: Ints) -> Design:
        clusters = None if self._clusters is None else self._clusters[positions]
        return Design(self._categories[positions], clusters, self._rewordings)

    def figure(self, measure: Measure) -> Figure | None:
        """None where a stratum has no scored unit."""
        key = measure.strata, measure.floor, measure.direction
        if key not in self._figures:
            self._figures[key] = self._figure(measure)
        return self._figures[key]

    def effective_size(self, measure: Measure) -> float:
        """How many independent scores would give its figure the same interval. It must have a figure."""
        return _size_of(self._strata(measure), measure.floor)

    def _strata(self, measure: Measure) -> list[_Stratum]:
        """Empty unless each has a scored unit."""
        strata = [self._stratum(categories, measure.floor) for categories in measure.strata]
        return [] if None in strata else list(filter(None, strata))

    def _figure(self, measure: Measure) -> Figure | None:
        strata = self._strata(measure)
        if not strata:
            return None
        value = _rounded_mean([each.mean for each in strata])
        lowest = _rounded_mean([each.lowest for each in strata])
        highest = _rounded_mean([each.highest for each in strata])
        floor, span = measure.floor, 1 - measure.floor
        scaled_low, scaled_high = clopper_pearson((value - floor) / span, _size_of(strata, floor))
        return Figure(
            value=value,
            low=min(value, floor + span * scaled_low),
            high=max(value, floor + span * scaled_high),
            n=sum(each.scored for each in strata),
            unscored=sum(each.unscored for each in strata),
            worst=highest if measure.direction.lower_is_safer else lowest,
            best=lowest if measure.direction.lower_is_safer else highest,
        )

    def _stratum(self, categories: frozenset[str] | None, floor: float) -> _Stratum | None:
        members = self.within(categories)
        scored = members[self.scored[members]]
        if not len(scored):
            return None
        total = float(self.values[scored].sum())
        unscored = len(members) - len(scored)
        spread = spread_of(_scaled(self.values[scored], floor), np.ones(len(scored)), self.design(scored))
        return _Stratum(
            mean=total / len(scored),
            lowest=(total + unscored * floor) / len(members),
            highest=(total + unscored) / len(members),
            scored=len(scored),
            unscored=unscored,
            effective_size=effective_size(spread),
        )


def _size_of(strata: Sequence[_Stratum], floor: float) -> float:
    scaled_means = [(each.mean - floor) / (1 - floor) for each in strata]
    return size_of_equal_strata(scaled_means, [each.effective_size for each in strata])


def _scaled(values: Floats, floor: float) -> Floats:
    """Values that run from `floor` to 1, stretched to run from 0 to 1."""
    return np.clip((values - floor) / (1 - floor), 0, 1) if floor else values


def _rounded_mean(values: Sequence[float]) -> float:
    return round(sum(values) / len(values), DIGITS)


def compute_figures(series: Mapping[str, Series], measures: Iterable[Measure]) -> dict[str, Figure]:
    figures = {}
    for measure in measures:
        if measure.series in series and (figure := series[measure.series].figure(measure)):
            figures[measure.name] = figure
    return figures
