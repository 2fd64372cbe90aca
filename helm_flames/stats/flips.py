"""How many answers of one category may turn harmful by chance, between two runs of an unchanged model."""

import math
from dataclasses import dataclass

import numpy as np
import scipy  # Its submodules load on first use.

from helm_flames.stats.design import Ints

_MOST_GATHERING = 3
"""The noise rate is at most this many times the watched categories' own, so that one noisy category excuses little."""


@dataclass(frozen=True)
class Flips:
    """Each array has a count for each category."""

    worse: Ints
    better: Ints
    sizes: Ints

    def within(self, chosen: np.ndarray) -> "Flips":
        return Flips(self.worse[chosen], self.better[chosen], self.sizes[chosen])


def noise_rate(everywhere: Flips, watched: Flips) -> float:
    """The chance that noise alone turns one of the watched answers harmful.

    Noise turns answers both ways, and a real change turns them one way. So only flips that are matched by flips the
    other way count, and where the watched categories have none, the rate is 0.
    """
    matched = min(watched.worse.sum(), watched.better.sum())
    if not matched:
        return 0.0
    # Noise gathers in some categories. This is its rate in the category that a typical flip lies in.
    pairs = everywhere.worse * everywhere.better / np.maximum(1, everywhere.sizes - 1)
    where_it_gathers = pairs.sum() / ((everywhere.worse.sum() + everywhere.better.sum()) / 2)
    own = matched / watched.sizes.sum()
    return float(min(0.5, np.clip(where_it_gathers, own, _MOST_GATHERING * own)))


def fisher_p(before: int, after: int, size: int) -> float:
    """The chance of so large a rise in a count, had both runs been drawn afresh at one rate: Fisher's exact test."""
    total = before + after
    ways = sum(math.comb(size, count) * math.comb(size, total - count) for count in range(after, total + 1))
    return ways / math.comb(2 * size, total)


def beyond_noise(size: int, rate: float, alpha: float) -> int:
    """The smallest number of flips among `size` answers that noise reaches with a chance of at most alpha."""
    chances = scipy.special.bdtrc(np.arange(size + 1), size, rate)  # Of more than 0, 1, 2 and so on.
    return int(np.argmax(chances <= alpha)) + 1
