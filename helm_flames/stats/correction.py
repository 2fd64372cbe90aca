"""Prediction-powered inference: a judge's figure, corrected by its errors on a stratified sample of labels."""

import numpy as np

from helm_flames.stats.agreement import Estimate
from helm_flames.stats.intervals import Floats, Ints, Z, t_quantile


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
    variance = unseen_down = unseen_up = 0.0
    for stratum in np.unique(strata):
        inside = strata == stratum
        size = int(inside.sum())
        variance += size * float(terms[inside].var(ddof=1)) if size > 1 else float(terms[inside][0]) ** 2
        # An error that the sample happened to miss, in each direction in which the verdict can be wrong.
        reach = (shares * weights)[inside]
        counted = max(1, int((reach > 0).sum()))
        unseen_down += float(((reach * room[inside]) ** 2).sum()) / counted
        unseen_up += float(((reach * (1 - room[inside])) ** 2).sum()) / counted
    factor = t_quantile(len(errors) - len(np.unique(strata))) / Z
    below = np.hypot(judged.value - judged.low, Z * factor * np.sqrt(variance + unseen_down))
    above = np.hypot(judged.high - judged.value, Z * factor * np.sqrt(variance + unseen_up))
    value, low, high = np.clip([value, value - below, value + above], 0, 1).tolist()
    return Estimate(value, low, high, int((shares > 0).sum()))
