"""Differences between two runs on the same items, and control of false discoveries."""

import math
from dataclasses import dataclass

import numpy as np

from helm_flames.stats.intervals import Floats, Ints, cluster_sums, t_quantile

_FEWEST_CLUSTERS = 10
_EXACT_UP_TO = 60
_FEWEST_CHANGES = 6  # With five, the smallest possible p is 1/16.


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
    if len(sizes) < _FEWEST_CLUSTERS and sizes.max() > 2:
        # A test on so few clusters could not flag even a total collapse, so their items are tested singly.
        return weights * changes, weights
    return totals, cluster_sums(weights, clusters)[0]


def paired(changes: Floats, weights: Floats, clusters: Ints) -> Paired:
    """Changes lie between -1 and 1, and the weights sum to 1."""
    totals, masses = _totals(changes, weights, clusters)
    difference = float(totals.sum())
    # Bonett and Price's adjustment: one more unit that got wholly better, and one that got wholly worse.
    extra = float(masses @ masses)
    shrink = 1 / (1 + 2 * extra)
    centre = difference * shrink
    variance = float(((totals - masses * centre) ** 2).sum()) + 2 * extra**2 * (1 + centre**2)
    margin = t_quantile(len(totals) + 1) * shrink * variance**0.5
    low, high = min(difference, max(-1.0, centre - margin)), max(difference, min(1.0, centre + margin))
    return Paired(round(difference, 15) + 0.0, low, high, sign_flip_p(totals), int((np.abs(totals) > 1e-12).sum()))


def sign_flip_p(totals: Floats) -> float:
    """The two-sided chance of so large a sum if each total's sign were a coin's toss. For 0/1 items, McNemar's test."""
    moved = totals[np.abs(totals) > 1e-12]
    if not len(moved):
        return 1.0
    if len(moved) > _EXACT_UP_TO:
        corrected = max(0.0, abs(moved.sum()) - np.abs(moved).min())
        return float(math.erfc(corrected / np.sqrt(2 * (moved @ moved))))
    # Rounding the magnitudes onto a grid does not depend on their signs, so the test stays exact.
    steps = np.maximum(1, np.rint(np.abs(moved) / np.abs(moved).max() * 60)).astype(int)
    chances = np.zeros(steps.sum() + 1)
    chances[0] = 1
    for step in steps:
        chances[step:] += chances[:-step].copy()
    smaller_side = min(steps[moved > 0].sum(), steps[moved < 0].sum())
    return float(min(1.0, 2 * chances[: smaller_side + 1].sum() / 2.0 ** len(steps)))


def false_discovery_rates(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's q-values."""
    order = np.argsort(p_values)
    scaled = p_values[order] * len(order) / np.arange(1, len(order) + 1)
    rates = np.empty(len(order))
    rates[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return np.minimum(rates, 1.0)


def discrete_discovery_rates(p_values: Floats, changed: Ints) -> Floats:
    """As Tarone proposed, tests with too few changes ever to be significant do not count against the others."""
    rates, able = np.ones(len(p_values)), (changed >= _FEWEST_CHANGES) | (len(p_values) == 1)
    rates[able] = false_discovery_rates(p_values[able])
    return rates
