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

Z = 1.959963984540054
_BORROWED_CLUSTERS = 10


def clopper_pearson(mean: float, size: float) -> tuple[float, float]:
    hits = min(size, max(0.0, mean * size))
    low = scipy.special.betaincinv(hits, size - hits + 1, 0.025) if hits > 1e-9 else 0.0
    high = scipy.special.betaincinv(hits + 1, size - hits, 0.975) if size - hits > 1e-9 else 1.0
    return float(low), float(high)


def t_quantile(degrees: float) -> float:
    return float(scipy.special.stdtrit(max(1.0, degrees), 0.975))


def cluster_sums(values: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """The total and the size of each cluster that is present."""
    sizes = np.bincount(clusters)
    return np.bincount(clusters, values)[sizes > 0].astype(float), sizes[sizes > 0].astype(float)


def _design_effect(values: Floats, totals: Floats, sizes: Floats) -> float | None:
    """How much the clustering inflates the variance of the mean; None where the values do not vary."""
    mean, count = values.mean(), len(sizes)
    spread = float(((values - mean) ** 2).sum())
    if spread < 1e-12 or count < 2:
        return None
    return count / (count - 1) * float(((totals - mean * sizes) ** 2).sum()) / spread


def _dispersion(values: Floats) -> float:
    """The variance as a share of a coin's with the same mean: 1 for scores of 0 and 1, less with scores between."""
    mean = (values.sum() + 1) / (len(values) + 2)
    return float(((values @ values + 1) / (len(values) + 2) - mean**2) / (mean * (1 - mean)))


@dataclass(frozen=True)
class Design:
    """What a whole run shows about its clusters, for parts of it too small to show it themselves."""

    clusters: int
    correlation: float
    ceiling: float
    """The largest effective size that the run supports."""

    @classmethod
    def of(cls, values: Floats, clusters: Ints) -> "Design":
        totals, sizes = cluster_sums(values, clusters)
        if len(sizes) in (0, 1, len(values)):
            return cls(len(sizes), 0.0, np.inf)
        effect = _design_effect(values, totals, sizes) or 1.0
        correlation = float(np.clip((effect - 1) / (sizes @ sizes / len(values) - 1), 0, 1))
        # Rare failures come in clumps that a run may have missed, so it is credited with one contrary cluster.
        contrary, size = float(values.mean() < 0.5), round(sizes.mean())
        values = np.append(values, [contrary] * size)
        effect = _design_effect(values, np.append(totals, contrary * size), np.append(sizes, size)) or 1.0
        return cls(len(sizes), correlation, len(values) / (max(1.0, effect) * _dispersion(values)))


def effective_size(values: Floats, clusters: Ints, design: Design) -> float:
    totals, sizes = cluster_sums(values, clusters)
    count, size = len(sizes), len(values)
    independent = size / _dispersion(values)
    if count in (1, size):
        return min(independent, max(design.ceiling, size))
    typical = float(sizes @ sizes) / size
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
