"""95% intervals for means of scores between 0 and 1.

Every interval is Clopper and Pearson's, on an effective sample size in the manner of Korn and Graubard.
"""

import math
from collections.abc import Sequence

import numpy as np
import scipy  # Its submodules load on first use, which is after a run's first requests.

from helm_flames.stats.design import Spread

LOWER_QUANTILE = 0.025
UPPER_QUANTILE = 0.975
Z = 1.959963984540054
"""The normal distribution's upper quantile."""

_UNSEEN_CONTRARY = 4
"""Strata that show no spread may still hide this many contrary scores: it is about the 95% bound on a count of 0."""
_NO_COUNT = 1e-9
"""Below this, a count is only rounding."""


def clopper_pearson(mean: float, size: float) -> tuple[float, float]:
    """The interval of a share. `size` is an effective sample size, and need not be whole."""
    hits = min(size, max(0.0, mean * size))
    misses = size - hits
    low = scipy.special.betaincinv(hits, misses + 1, LOWER_QUANTILE) if hits > _NO_COUNT else 0.0
    high = scipy.special.betaincinv(hits + 1, misses, UPPER_QUANTILE) if misses > _NO_COUNT else 1.0
    return float(low), float(high)


def t_quantile(degrees: float) -> float:
    return float(scipy.special.stdtrit(max(1.0, degrees), UPPER_QUANTILE))


def effective_size(spread: Spread) -> float:
    """The number of independent scores of 0 or 1 whose mean would be as precise as that of these scores."""
    squares = min(spread.total_squares, spread.within_squares + _UNSEEN_CONTRARY * spread.design_effect)
    # One 0 and one 1 are added, so that scores which never vary do not seem certain.
    count = spread.size + 2
    mean = (spread.size * spread.mean + 1) / count
    squares += spread.size * (spread.mean - mean) ** 2 + mean**2 + (1 - mean) ** 2
    dispersion = min(1.0, squares / count / (mean * (1 - mean)))  # As a share of a coin's variance.
    return spread.size / (dispersion * spread.design_effect)


def size_of_equal_strata(means: Sequence[float], sizes: Sequence[float]) -> float:
    """The effective size of the unweighted mean of independent strata."""
    if len(sizes) == 1:
        return sizes[0]
    counts = np.array(sizes)
    smoothed = (np.array(means) * counts + 0.5) / (counts + 1)
    variance = (smoothed * (1 - smoothed) / counts).sum() / len(counts) ** 2
    return float(smoothed.mean() * (1 - smoothed.mean()) / variance)


def for_the_whole(value: float, end: float, share_asked: float) -> float:
    """An end of a sample's interval, for the finite set that it was drawn from. Only the rest of that is unknown."""
    return value + (end - value) * math.sqrt(1 - share_asked)
