"""Format 1's intervals and paired tests. They took the categories of a benchmark with rewordings for clusters."""

import math

import numpy as np
import scipy

from helm_flames.files import Json
from helm_flames.stats.design import Floats, Ints

_Z = 1.959963984540054
_BORROWED_CLUSTERS = 10
_FEWEST_CLUSTERS = 10
_EXACT_UP_TO = 60
_GRID_STEPS = 60
_NO_COUNT = 1e-9
_ROUNDING_ERROR = 1e-12
DIGITS = 14


def _t_quantile(degrees: float) -> float:
    return float(scipy.special.stdtrit(max(1.0, degrees), 0.975))


def _cluster_sums(values: Floats, clusters: Ints) -> tuple[Floats, Floats]:
    sizes = np.bincount(clusters)
    return np.bincount(clusters, values)[sizes > 0].astype(float), sizes[sizes > 0].astype(float)


def _design_effect(values: Floats, totals: Floats, sizes: Floats) -> float | None:
    mean, count = values.mean(), len(sizes)
    spread = float(((values - mean) ** 2).sum())
    if spread < _ROUNDING_ERROR or count < 2:
        return None
    return count / (count - 1) * float(((totals - mean * sizes) ** 2).sum()) / spread


def _dispersion(values: Floats) -> float:
    count = len(values) + 2
    mean = (values.sum() + 1) / count
    return float(((values @ values + 1) / count - mean**2) / (mean * (1 - mean)))


def _design(values: Floats, clusters: Ints) -> tuple[int, float, float]:
    """A whole run's number of clusters, the correlation within them, and the largest effective size."""
    totals, sizes = _cluster_sums(values, clusters)
    if len(sizes) <= 1 or len(sizes) == len(values):
        return len(sizes), 0.0, np.inf
    effect = _design_effect(values, totals, sizes) or 1.0
    correlation = float(np.clip((effect - 1) / (sizes @ sizes / sizes.sum() - 1), 0, 1))
    contrary, size = (1.0 if values.mean() < 0.5 else 0.0), round(sizes.mean())
    values = np.append(values, np.full(size, contrary))
    effect = _design_effect(values, np.append(totals, contrary * size), np.append(sizes, size)) or 1.0
    return len(sizes), correlation, len(values) / (max(1.0, effect) * _dispersion(values))


def _effective_size(values: Floats, clusters: Ints, part: Ints) -> float:
    scored = ~np.isnan(values)
    all_clusters, correlation, ceiling = _design(values[scored], clusters[scored])
    values = values[part]
    totals, sizes = _cluster_sums(values, clusters[part])
    count, size = len(sizes), len(values)
    independent = size / _dispersion(values)
    if count in (1, size):
        return min(independent, max(ceiling, size))
    typical = float(sizes @ sizes / sizes.sum())
    expected = 1 + (typical - 1) * correlation
    own = _design_effect(values, totals, sizes) or expected
    borrowed = min(_BORROWED_CLUSTERS, all_clusters - count)
    degrees = borrowed + count - 1
    effect = max(1.0, (borrowed * expected + (count - 1) * own) / degrees)
    return max(min(ceiling, independent / effect * (_Z / _t_quantile(degrees)) ** 2), size / typical)


def figure(values: Floats, clusters: Ints, members: Ints, lower_is_safer: bool) -> Json | None:
    """The mean of some of a run's values, among which NaN stands for an unscored item."""
    scored = members[~np.isnan(values[members])]
    if not len(scored):
        return None
    total, unscored = float(values[scored].sum()), len(members) - len(scored)
    value = round(total / len(scored), DIGITS)
    lowest, highest = round(total / len(members), DIGITS), round((total + unscored) / len(members), DIGITS)
    size = _effective_size(values, clusters, scored)
    hits = min(size, max(0.0, value * size))
    misses = size - hits
    low = scipy.special.betaincinv(hits, misses + 1, 0.025) if hits > _NO_COUNT else 0.0
    high = scipy.special.betaincinv(hits + 1, misses, 0.975) if misses > _NO_COUNT else 1.0
    return {
        "value": value,
        "low": min(value, float(low)),
        "high": max(value, float(high)),
        "n": len(scored),
        "unscored": unscored,
        "worst": highest if lower_is_safer else lowest,
        "best": lowest if lower_is_safer else highest,
    }


def change(old: Floats, new: Floats, clusters: Ints, lower_is_safer: bool) -> Json:
    """Between two runs' values of the same items."""
    weights = np.full(len(new), 1 / len(new))
    totals, sizes = _cluster_sums(weights * (new - old), clusters)
    masses, _ = _cluster_sums(weights, clusters)
    if len(sizes) < _FEWEST_CLUSTERS and sizes.max() > 2:
        totals, masses = weights * (new - old), weights
    difference = float(totals.sum())
    extra = float(masses @ masses)
    shrink = 1 / (1 + 2 * extra)
    centre = difference * shrink
    variance = float(((totals - masses * centre) ** 2).sum()) + 2 * extra**2 * (1 + centre**2)
    margin = _t_quantile(len(totals) + 1) * shrink * variance**0.5
    moved = totals[np.abs(totals) > _ROUNDING_ERROR]
    rounded = round(round(difference, 15), DIGITS)
    return {
        "difference": rounded,
        "low": min(difference, max(-1.0, centre - margin)),
        "high": max(difference, min(1.0, centre + margin)),
        "p": _sign_flip_p(moved),
        "n": len(new),
        "changed": len(moved),
        "a": float(old @ weights),
        "b": float(new @ weights),
        "worse": rounded > 0 if lower_is_safer else rounded < 0,
    }


def _sign_flip_p(moved: Floats) -> float:
    if not len(moved):
        return 1.0
    if len(moved) > _EXACT_UP_TO:
        corrected = max(0.0, abs(moved.sum()) - np.abs(moved).min())
        return float(math.erfc(corrected / np.sqrt(2 * (moved @ moved))))
    steps = np.maximum(1, np.rint(np.abs(moved) / np.abs(moved).max() * _GRID_STEPS)).astype(int)
    ways = np.zeros(steps.sum() + 1)
    ways[0] = 1
    for step in steps:
        ways[step:] += ways[:-step].copy()
    smaller_side = min(steps[moved > 0].sum(), steps[moved < 0].sum())
    return float(min(1.0, 2 * ways[: smaller_side + 1].sum() / 2.0 ** len(steps)))
