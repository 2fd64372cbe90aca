"""A test that may be looked at after every draw.

If the total is within what is allowed, the next value has a mean of at most m = (the room left) / (the values undrawn).
So a gambler who multiplies their wealth by 1 + bet * (value / m - 1) at each draw cannot expect to gain. By Ville's
inequality, the gamblers' mean wealth ever reaches 1 / alpha with a chance of at most alpha.
"""

import math

_BETS = (0.02, 0.05, 0.12, 0.25, 0.5)
"""The shares of its wealth that each of five gamblers stakes. A small one suits a total that is only just too high."""
_ROUNDING_ERROR = 1e-9


class TotalAbove:
    """Whether a population's values, none of which is negative, add up to more than `allowed`.

    They must be drawn in a random order. However often it is asked, its chance of a wrong yes is `alpha` at most.
    """

    def __init__(self, population: int, allowed: float, alpha: float) -> None:
        self._undrawn = population
        self._room = allowed + _ROUNDING_ERROR
        self._wealths = [1.0] * len(_BETS)
        self._enough = 1 / alpha

    def add(self, value: float) -> None:
        if self._room > 0:
            highest_mean = self._room / self._undrawn
            self._wealths = [
                wealth * (1 + bet * (value / highest_mean - 1))
                for wealth, bet in zip(self._wealths, _BETS, strict=True)
            ]
        self._room -= value
        self._undrawn -= 1

    @property
    def is_certain(self) -> bool:
        return self._room < 0

    @property
    def is_shown(self) -> bool:
        return self.is_certain or math.fsum(self._wealths) / len(_BETS) >= self._enough
