"""95% intervals for means of scores between 0 and 1. docs/statistics.md derives each formula.

Every interval is Clopper and Pearson's, on an effective sample size in the manner of Korn and Graubard.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # Its submodules load on first use, which is after a run's first requests.
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

LOWER_QUANTILE = 0.025
UPPER_QUANTILE = 0.975
Z = 1.959963984540054
"""The normal distribution's upper quantile."""

_BORROWED_CLUSTERS = 10
"""How many clusters' worth of weight the whole run's correlation gets, beside a part's own."""
_NO_COUNT = 1e-9
_NO_SPREAD = 1e-12
"""Below these, a count or a sum of squares is only rounding."""


@dataclass(frozen=True)
class Rewordings:
    """A benchmark's prompts come in sets that reword one another, and the data does not say which belong together."""

    size: int
    correlation: float
    """The highest that is allowed for, between the scores of one set."""


def clopper_pearson(mean: float, size: float) -> tuple[float, float]:
    """The interval of a share. `size` is an effective sample size, and need not be whole."""
    hits = min(size, max(0.0, mean * size))
    misses = size - hits
    low = scipy.special.betaincinv(hits, misses + 1, LOWER_QUANTILE) if hits > _NO_COUNT else 0.0
    high = scipy.special.betaincinv(hits + 1, misses, UPPER_QUANTILE) if misses > _NO_COUNT else 1.0
    return float(low), float(high)


def t_quantile(degrees: float) -> float:
    return float(scipy.special.stdtrit(max(1.0, degrees), UPPER_QUANTILE))


def cluster_sums(values: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """The total and the size of each cluster that is present."""
    sizes = np.bincount(clusters)
    totals = np.bincount(clusters, values)
    present = sizes > 0
    return totals[present].astype(float), sizes[present].astype(float)


def _design_effect(values: Floats, totals: Floats, sizes: Floats) -> float | None:
    """How much the clustering inflates the variance of the mean; None where the values do not vary."""
    mean, count = values.mean(), len(sizes)
    spread = float(((values - mean) ** 2).sum())
    if spread < _NO_SPREAD or count < 2:
        return None
    return count / (count - 1) * float(((totals - mean * sizes) ** 2).sum()) / spread


def _dispersion(values: Floats) -> float:
    """The variance as a share of a coin's with the same mean: 1 for scores of 0 and 1, less with scores between.

    One 0 and one 1 are added first, so that scores which never vary do not seem certain.
    """
    count = len(values) + 2
    mean = (values.sum() + 1) / count
    variance = (values @ values + 1) / count - mean**2
    return float(variance / (mean * (1 - mean)))


def _typical_size(sizes: Floats) -> float:
    """The size of the cluster that an item lies in, on average over the items."""
    return float(sizes @ sizes / sizes.sum())


@dataclass(frozen=True)
class Design:
    """What a whole run shows about its clusters, for parts of it too small to show it themselves."""

    clusters: int
    correlation: float
    """Between the items of one cluster."""
    ceiling: float
    """The largest effective size that the run supports."""

    @classmethod
    def of(cls, values: Floats, clusters: Ints) -> "Design":
        totals, sizes = cluster_sums(values, clusters)
        if len(sizes) <= 1 or len(sizes) == len(values):
            return cls(len(sizes), correlation=0.0, ceiling=np.inf)
        effect = _design_effect(values, totals, sizes) or 1.0
        correlation = float(np.clip((effect - 1) / (_typical_size(sizes) - 1), 0, 1))
        return cls(len(sizes), correlation, _size_with_a_contrary_cluster(values, totals, sizes))


def _size_with_a_contrary_cluster(values: Floats, totals: Floats, sizes: Floats) -> float:
    """Rare failures come in clumps that a run may have missed, so it is credited with one more such cluster."""
    contrary = 1.0 if values.mean() < 0.5 else 0.0
    size = round(sizes.mean())
    values = np.append(values, np.full(size, contrary))
    effect = _design_effect(values, np.append(totals, contrary * size), np.append(sizes, size)) or 1.0
    return len(values) / (max(1.0, effect) * _dispersion(values))


def effective_size(values: Floats, clusters: Ints, design: Design) -> float:
    """The number of independent scores of 0 or 1 whose mean would be as precise as that of these values."""
    totals, sizes = cluster_sums(values, clusters)
    count, size = len(sizes), len(values)
    independent = size / _dispersion(values)
    if count in (1, size):  # One cluster, or none of more than an item.
        return min(independent, max(design.ceiling, size))
    typical = _typical_size(sizes)
    expected = 1 + (typical - 1) * design.correlation
    own = _design_effect(values, totals, sizes) or expected
    borrowed = min(_BORROWED_CLUSTERS, design.clusters - count)
    degrees = borrowed + count - 1
    effect = max(1.0, (borrowed * expected + (count - 1) * own) / degrees)
    estimated = min(design.ceiling, independent / effect * (Z / t_quantile(degrees)) ** 2)
    return max(estimated, size / typical)  # At worst, each cluster counts as one item.


def size_of_equal_strata(means: Sequence[float], sizes: Sequence[float]) -> float:
    """The effective size of the unweighted mean of independent strata."""
    if len(sizes) == 1:
        return sizes[0]
    counts = np.array(sizes)
    smoothed = (np.array(means) * counts + 0.5) / (counts + 1)
    variance = (smoothed * (1 - smoothed) / counts).sum() / len(counts) ** 2
    return float(smoothed.mean() * (1 - smoothed.mean()) / variance)
