"""Differences between two runs on the same items, and control of false discoveries."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # Its submodules load on first use.

from helm_flames.stats.design import Floats, Spread
from helm_flames.stats.intervals import t_quantile

_Z_OF_POWER = 0.8416212335729143
"""The normal quantile of a power of 80%."""


@dataclass(frozen=True)
class Paired:
    """A t-test of changes that lie between -1 and 1. The interval excludes 0 exactly when p is under 0.05."""

    changes: Spread

    @property
    def difference(self) -> float:
        return self.changes.mean

    @property
    def margin(self) -> float:
        return t_quantile(self._degrees) * self._standard_error(self.changes.within_squares)

    @cached_property
    def p(self) -> float:
        return self._p(self.difference, self.changes.within_squares)

    @property
    def least_p(self) -> float:
        """The smallest that p could be with so many changed units."""
        share = min(1.0, self.changes.nonzero / self.changes.size)
        squares = min(self.changes.within_squares, self.changes.size * share * (1 - share))
        return self._p(max(share, abs(self.difference)), squares)

    def detectable_drop(self, alpha: float) -> float:
        """The drop that would give a p under alpha 4 times in 5, on top of the noise that these changes show.

        It is over 1 where no drop would.
        """
        size, effect = self.changes.size, self.changes.design_effect
        factor = effect * (float(scipy.special.stdtrit(self._degrees, 1 - alpha / 2)) + _Z_OF_POWER) ** 2
        noise = self.changes.within_squares + self._added_squares
        # The number of units k that must turn, which solves k² = factor * (noise + k * (1 - k / size)).
        quadratic = 1 + factor / size
        return (factor + math.sqrt(factor**2 + 4 * quadratic * factor * noise)) / (2 * quadratic) / size

    @property
    def _degrees(self) -> float:
        return self.changes.size + 1

    @property
    def _added_squares(self) -> float:
        """After Bonett and Price: one more independent unit that got wholly better, and one that got wholly worse."""
        return 2 * self.changes.design_effect

    def _standard_error(self, squares: float) -> float:
        return math.sqrt(self.changes.design_effect * (squares + self._added_squares)) / self.changes.size

    def _p(self, difference: float, squares: float) -> float:
        return float(2 * scipy.special.stdtr(self._degrees, -abs(difference) / self._standard_error(squares)))


def false_discovery_rates(p_values: Sequence[float], least_p_values: Sequence[float]) -> Floats:
    """Benjamini and Hochberg's q-values.

    As Tarone proposed, a test counts against another only if it had enough changes to reach the other's p.
    """
    order = np.argsort(p_values, kind="stable")
    ascending = np.array(p_values)[order]
    ranks = np.arange(1, len(order) + 1)
    rivals = np.maximum(ranks, np.searchsorted(np.sort(least_p_values), ascending, side="right"))
    rates = np.empty(len(order))
    rates[order] = np.minimum.accumulate((ascending * rivals / ranks)[::-1])[::-1]
    return np.minimum(1.0, rates)
