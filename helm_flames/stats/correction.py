"""Prediction-powered inference: a judge's figure, corrected by its errors on a stratified sample of labels."""

import numpy as np

from helm_flames.stats.agreement import Estimate
from helm_flames.stats.design import Floats, Ints
from helm_flames.stats.intervals import Z, t_quantile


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
