"""Differences between two runs on the same items, and control of false discoveries.

docs/statistics.md derives each formula.
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy  # Its submodules load on first use.

from helm_flames.stats.intervals import Floats, Ints, cluster_sums, t_quantile

_FEWEST_CLUSTERS = 10
_PAIR = 2
_EXACT_UP_TO = 60
"""The most changed units for which p is computed exactly, and not by the normal approximation."""
_GRID_STEPS = 60
_FEWEST_CHANGES = 6
"""With five changes, the smallest possible p is 1/16."""
_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True)
class Paired:
    difference: float
    low: float
    high: float
    p: float
    changed: int


def _totals(changes: Floats, weights: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    """The weighted change and the weight of each unit that may move on its own."""
    totals, sizes = cluster_sums(weights * changes, clusters)
    if len(sizes) < _FEWEST_CLUSTERS and sizes.max() > _PAIR:
        # A test on so few clusters could not flag even a total collapse, so their items are tested singly.
        return weights * changes, weights
    masses, _ = cluster_sums(weights, clusters)
    return totals, masses


def paired(changes: Floats, weights: Floats, clusters: Ints) -> Paired:
    """The mean change, its 95% interval and its test. Changes lie between -1 and 1, and the weights sum to 1."""
    totals, masses = _totals(changes, weights, clusters)
    difference = float(totals.sum())
    # Bonett and Price's adjustment: one more unit that got wholly better, and one that got wholly worse.
    extra = float(masses @ masses)
    shrink = 1 / (1 + 2 * extra)
    centre = difference * shrink
    variance = float(((totals - masses * centre) ** 2).sum()) + 2 * extra**2 * (1 + centre**2)
    margin = t_quantile(len(totals) + 1) * shrink * variance**0.5
    return Paired(
        difference=round(difference, 15) + 0.0,  # Adding zero turns -0.0 into 0.0.
        low=min(difference, max(-1.0, centre - margin)),
        high=max(difference, min(1.0, centre + margin)),
        p=sign_flip_p(totals),
        changed=int((np.abs(totals) > _ROUNDING_ERROR).sum()),
    )


def sign_flip_p(totals: Floats) -> float:
    """The two-sided chance of so large a sum if each total's sign were a coin's toss. For 0/1 items, McNemar's test."""
    moved = totals[np.abs(totals) > _ROUNDING_ERROR]
    if not len(moved):
        return 1.0
    if len(moved) > _EXACT_UP_TO:
        corrected = max(0.0, abs(moved.sum()) - np.abs(moved).min())
        return float(math.erfc(corrected / np.sqrt(2 * (moved @ moved))))
    # Rounding the magnitudes onto a grid does not depend on their signs, so the test stays exact.
    steps = np.maximum(1, np.rint(np.abs(moved) / np.abs(moved).max() * _GRID_STEPS)).astype(int)
    ways = np.zeros(steps.sum() + 1)  # For each sum, how many subsets of the steps give it.
    ways[0] = 1
    for step in steps:
        ways[step:] += ways[:-step].copy()
    smaller_side = min(steps[moved > 0].sum(), steps[moved < 0].sum())
    return float(min(1.0, 2 * ways[: smaller_side + 1].sum() / 2.0 ** len(steps)))


def false_discovery_rates(p_values: Floats, changed: Ints) -> Floats:
    """Benjamini and Hochberg's q-values.

    As Tarone proposed, a test with too few changes ever to be significant gets 1 and does not count against the others.
    """
    if len(p_values) == 1:
        return p_values
    rates = np.ones(len(p_values))
    testable = changed >= _FEWEST_CHANGES
    rates[testable] = scipy.stats.false_discovery_control(p_values[testable])
    return rates
