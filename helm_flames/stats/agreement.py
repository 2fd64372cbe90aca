"""How far two raters agree, from a sample that may be stratified."""

from dataclasses import dataclass

import numpy as np

from helm_flames.stats.intervals import Floats, Ints, clopper_pearson

_DRAWS = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int


def weighted_share(hits: Floats, weights: Floats) -> Estimate | None:
    """Clopper and Pearson's interval on Kish's effective size."""
    if not len(hits):
        return None
    share = min(1.0, float(hits @ weights / weights.sum()))
    return Estimate(share, *clopper_pearson(share, float(weights.sum() ** 2 / (weights @ weights))), len(hits))


def confusion(rows: Ints, columns: Ints, weights: Floats, classes: int) -> Floats:
    return np.bincount(rows * classes + columns, weights, classes**2).reshape(classes, classes).astype(float)


def _kappa(tables: Floats) -> Floats:
    shares = tables / tables.sum((-2, -1), keepdims=True)
    chance = (shares.sum(-1) * shares.sum(-2)).sum(-1)
    return np.asarray((np.trace(shares, axis1=-2, axis2=-1) - chance) / (1 - chance))


def kappa(first: Ints, second: Ints, weights: Floats, classes: int) -> Estimate | None:
    """Cohen's kappa, or None where both raters only ever gave the same one class.

    The interval is a seeded Bayesian bootstrap with two pseudo-items spread over the cells, so it is never empty.
    """
    table = confusion(first, second, weights, classes)
    if table.diagonal().max() >= table.sum() * (1 - 1e-12):
        return None
    squares = confusion(first, second, weights**2, classes)
    prior, typical = 2 / classes**2, weights.mean()
    mass, spread = table + prior * typical, squares + prior * typical**2
    draws = _kappa(np.random.default_rng(0).gamma(mass**2 / spread, spread / mass, (_DRAWS, *table.shape)))
    value = float(_kappa(table))
    low, high = np.quantile(draws, [0.025, 0.975])
    return Estimate(value, min(value, float(low)), max(value, float(high)), len(first))
