"""How far two raters agree on a sample that may be stratified, and a judge's figure corrected by its errors there."""

from dataclasses import dataclass

import numpy as np
import scipy

from helm_flames.stats.design import Floats, Ints
from helm_flames.stats.intervals import LOWER_QUANTILE, UPPER_QUANTILE, Z, clopper_pearson, t_quantile

_DRAWS = 2000
_SEED = 0
_PSEUDO_ITEMS = 2
_ALL_BUT_ROUNDING = 1 - 1e-12


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int


@dataclass(frozen=True)
class Mass:
    """Some weighted items."""

    count: int = 0
    weight: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, weights: Floats) -> "Mass":
        return cls(len(weights), float(weights.sum()), float(weights @ weights))

    def __add__(self, other: "Mass") -> "Mass":
        return Mass(self.count + other.count, self.weight + other.weight, self.squares + other.squares)

    @property
    def typical_weight(self) -> float:
        """That of the item which a random one of all that they stand for belongs to."""
        return self.squares / self.weight


def weighted_share(hits: Floats, weights: Floats) -> Estimate | None:
    """Clopper and Pearson's interval on Kish's effective size."""
    if not len(hits):
        return None
    share = 1.0 if hits.all() else float(hits @ weights / weights.sum())
    effective_size = float(weights.sum() ** 2 / (weights @ weights))
    low, high = clopper_pearson(share, effective_size)
    return Estimate(share, low, high, len(hits))


def share_of_hits(hits: Mass, misses: Mass, like_hits: Mass, like_misses: Mass) -> Estimate | None:
    """Where hits and misses are found among items that were drawn with other chances: `like_hits` and `like_misses`.

    Each end allows for one more item on its side, as Fay and Feuer's interval does. With equal weights it is Clopper
    and Pearson's.
    """
    if not hits.weight + misses.weight:
        return None
    if not like_hits.weight or not like_misses.weight:
        like_hits = like_misses = like_hits + like_misses
    value = hits.weight / (hits.weight + misses.weight)
    low = _lowest_share(hits, misses, like_misses.typical_weight)
    high = 1 - _lowest_share(misses, hits, like_hits.typical_weight)
    return Estimate(value, min(value, low), max(value, high), hits.count + misses.count)


def _lowest_share(hits: Mass, misses: Mass, unseen: float) -> float:
    """Each of the two sums is taken for a gamma variable."""
    if not hits.weight:
        return 0.0
    misses += Mass(1, unseen, unseen**2)
    shapes = [each.weight / each.typical_weight for each in (hits, misses)]
    quantile = float(scipy.special.betaincinv(*shapes, LOWER_QUANTILE))
    hit = quantile * hits.typical_weight
    return hit / (hit + (1 - quantile) * misses.typical_weight)


def missed_and_false_alarms(
    caught: Mass, missed: Mass, alarms: Mass, cleared: Mass
) -> tuple[Estimate | None, Estimate | None]:
    """A sample is drawn by the rater's verdict, so a miss that it did not draw would weigh as a cleared item does."""
    flagged, passed = caught + alarms, missed + cleared
    return share_of_hits(missed, caught, passed, flagged), share_of_hits(alarms, cleared, flagged, passed)


def confusion(rows: Ints, columns: Ints, weights: Floats, classes: int) -> Floats:
    """The weight of the items in each cell, where one rater's class is the row and the other's the column."""
    return np.bincount(rows * classes + columns, weights, classes**2).reshape(classes, classes).astype(float)


def _kappa(tables: Floats) -> Floats:
    """Of one confusion table, or of each in a stack of them."""
    shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
    observed = np.trace(shares, axis1=-2, axis2=-1)
    chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    return np.asarray((observed - chance) / (1 - chance))


def kappa(first: Ints, second: Ints, weights: Floats, classes: int) -> Estimate | None:
    """Cohen's kappa, or None where both raters only ever gave the same one class.

    The interval is a seeded Bayesian bootstrap with two pseudo-items spread over the cells, so it is never empty.
    """
    table = confusion(first, second, weights, classes)
    if table.diagonal().max() >= table.sum() * _ALL_BUT_ROUNDING:
        return None
    squares = confusion(first, second, weights**2, classes)
    prior = _PSEUDO_ITEMS / classes**2
    typical_weight = weights.mean()
    # Each cell is drawn from the gamma distribution that has this mean and variance.
    mean = table + prior * typical_weight
    variance = squares + prior * typical_weight**2
    tables = np.random.default_rng(_SEED).gamma(mean**2 / variance, variance / mean, (_DRAWS, *table.shape))
    value = float(_kappa(table))
    low, high = np.quantile(_kappa(tables), [LOWER_QUANTILE, UPPER_QUANTILE])
    return Estimate(value, min(value, float(low)), max(value, float(high)), len(first))


def corrected(
    judged: Estimate, errors: Floats, shares: Floats, weights: Floats, strata: Ints, room: Floats
) -> Estimate:
    """All scores lie between 0 and 1, and each array has one entry for each labelled item.

    `errors` are label minus verdict. `shares` are the items' weights in the figure: 1/n in a plain mean, and 0 for an
    item outside it. `weights` are the inverse chances of being drawn. `room` is the verdict itself, which says how far
    the label could have differed in each direction.
    """
    terms = errors * shares * weights
    value = judged.value + float(terms.sum())
    variance = 0.0
    for stratum in np.unique(strata):
        inside = terms[strata == stratum]
        if len(inside) > 1:
            variance += len(inside) * float(inside.var(ddof=1))
        else:  # One label shows no spread, so all of its error is taken for chance.
            variance += float(inside[0]) ** 2
    unseen_down = _unseen(shares * weights * room)
    unseen_up = _unseen(shares * weights * (1 - room))
    factor = t_quantile(len(errors) - len(np.unique(strata))) / Z
    below = np.hypot(judged.value - judged.low, Z * factor * np.sqrt(variance + unseen_down))
    above = np.hypot(judged.high - judged.value, Z * factor * np.sqrt(variance + unseen_up))
    value, low, high = np.clip([value, value - below, value + above], 0, 1).tolist()
    return Estimate(value, low, high, int((shares > 0).sum()))


def _unseen(effects: Floats) -> float:
    """The variance of one more error, which the sample happened to miss. It is likelier where items weigh more."""
    return float((effects**3).sum() / effects.sum()) if effects.any() else 0.0
