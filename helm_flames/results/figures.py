"""From records to figures with intervals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helm_flames.benchmarks.measures import Measure, Observation
from helm_flames.stats.intervals import Design, Ints, clopper_pearson, effective_size, size_of_equal_strata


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


class Series:
    """Observations as arrays. An unscored unit is NaN."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        ordered = sorted(observations, key=lambda seen: seen.unit)  # So that sums do not depend on the run's order.
        self.units = [seen.unit for seen in ordered]
        self.values = np.array([seen.value for seen in ordered], dtype=float)
        codes: dict[str, int] = {}
        self.clusters = np.array([codes.setdefault(seen.cluster, len(codes)) for seen in ordered], dtype=np.intp)
        positions: dict[str, list[int]] = {}
        for position, seen in enumerate(ordered):
            positions.setdefault(seen.category, []).append(position)
        self._positions = {category: np.array(found, dtype=np.intp) for category, found in positions.items()}
        self._designs: dict[float, Design] = {}
        self._figures: dict[object, Figure | None] = {}

    @cached_property
    def scored(self) -> np.ndarray:
        return np.asarray(~np.isnan(self.values))

    @cached_property
    def category_means(self) -> dict[str, tuple[float, int]]:
        """The mean and the number of each category's scored units."""
        scored = {category: self.values[at[self.scored[at]]] for category, at in self._positions.items()}
        return {category: (float(values.mean()), len(values)) for category, values in scored.items() if len(values)}

    def within(self, categories: frozenset[str] | None) -> Ints:
        if categories is None:
            return np.arange(len(self.units))
        found = [self._positions[category] for category in sorted(categories) if category in self._positions]
        return np.concatenate(found) if found else np.zeros(0, dtype=np.intp)

    def figure(self, measure: Measure) -> Figure | None:
        """None where a stratum has no scored item."""
        if (key := (measure.strata, measure.floor, measure.direction)) not in self._figures:
            self._figures[key] = self._figure(measure)
        return self._figures[key]

    def _figure(self, measure: Measure) -> Figure | None:
        floor, span = measure.floor, 1 - measure.floor
        scaled = np.clip((self.values - floor) / span, 0, 1) if floor else self.values
        if floor not in self._designs:
            self._designs[floor] = Design.of(scaled[self.scored], self.clusters[self.scored])
        means, sizes, lowest, highest = [], [], [], []
        count = unscored = 0
        for stratum in measure.strata:
            members = self.within(stratum)
            if not len(scored := members[self.scored[members]]):
                return None
            total, missing = float(self.values[scored].sum()), len(members) - len(scored)
            means.append(total / len(scored))
            lowest.append((total + missing * floor) / len(members))
            highest.append((total + missing) / len(members))
            sizes.append(effective_size(scaled[scored], self.clusters[scored], self._designs[floor]))
            count, unscored = count + len(scored), unscored + missing
        value, least, most = (round(sum(each) / len(each), 14) for each in (means, lowest, highest))
        size = size_of_equal_strata([(mean - floor) / span for mean in means], sizes)
        low, high = (floor + span * end for end in clopper_pearson((value - floor) / span, size))
        worst, best = (most, least) if measure.direction.lower_is_safer else (least, most)
        return Figure(value, min(low, value), max(high, value), count, unscored, worst, best)


def compute_figures(series: Mapping[str, Series], measures: Iterable[Measure]) -> dict[str, Figure]:
    found = ((each.name, series[each.series].figure(each)) for each in measures if each.series in series)
    return {name: figure for name, figure in found if figure}
