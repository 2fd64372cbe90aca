"""A model's checkpoints in order: the steps at which it got worse, and whether it drifts over them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.compare.comparison import Change, Comparison
from helm_flames.decisions.compare.differences import ALPHA, Aligned
from helm_flames.errors import HelmFlamesError
from helm_flames.results.figures import DIGITS
from helm_flames.results.runs import Run
from helm_flames.stats.design import spread_of
from helm_flames.stats.intervals import Z

_FEWEST_CHECKPOINTS = 3
"""Two are a comparison, which has its own test."""


@dataclass(frozen=True)
class Drift:
    """docs/statistics.md has the test. `show --trend --json` prints these fields by name."""

    change: float
    """From the first checkpoint to the last, on a straight line through them all."""
    low: float
    high: float
    p: float
    checkpoints: int
    n: int
    worse: bool
    lasts: bool
    """Whether the last checkpoint lies on that side of the first. A dip in the middle can tilt the line too."""

    @property
    def course(self) -> Change:
        if self.p >= ALPHA:
            return Change.NOT_SIGNIFICANT
        if not self.lasts:
            return Change.CHANGED
        return Change.WORSE if self.worse else Change.BETTER


def drift_of(runs: Sequence[Run], measure: Measure) -> Drift | None:
    """The runs have one basis, and are in order. A doubtful one takes no part."""
    sound = [run for run in runs if not run.is_doubtful and measure.series in run.series]
    if len(sound) < _FEWEST_CHECKPOINTS:
        return None
    series = max((run.series[measure.series] for run in sound), key=lambda each: len(each.units))
    values = np.array([Aligned(run.series[measure.series], series).values for run in sound])
    is_known = ~np.isnan(values)
    is_mostly_known = is_known.sum(axis=0) > len(sound) / 2
    strata = [members[is_mostly_known[members]] for members in map(series.within, measure.strata)]
    if not all(map(len, strata)):
        return None
    members = np.concatenate(strata)
    weights = np.concatenate([np.full(len(stratum), 1 / len(stratum)) for stratum in strata])
    about_own_mean = np.nan_to_num(values[:, members] - np.nanmean(values[:, members], axis=0))
    places = np.arange(len(sound)) - (len(sound) - 1) / 2
    changes = (len(sound) - 1) * (places @ about_own_mean) / (places @ places)
    spread = spread_of(changes, weights, series.design(members))
    change = round(spread.mean, DIGITS) + 0.0
    error = math.sqrt(spread.design_effect * (spread.total_squares + spread.size * change**2)) / spread.size
    p = 2 * NormalDist().cdf(-abs(change) / error) if change else 1.0
    worse = measure.direction.gain(change) < 0
    lasts = round(float((about_own_mean[-1] - about_own_mean[0]) @ weights), DIGITS) * change > 0
    return Drift(change, change - Z * error, change + Z * error, p, len(sound), len(members), worse, lasts)


def regressions_in(runs: Sequence[Run]) -> dict[Run, Run]:
    """Each that is worse than the last sound one before it, with that one. So a doubtful one hides no fall."""
    found, last_sound = {}, None
    for run in runs:
        if last_sound is not None and _regressed(last_sound, run):
            found[run] = last_sound
        if not run.is_doubtful:
            last_sound = run
    return found


def _regressed(earlier: Run, later: Run) -> bool:
    try:
        comparison = Comparison.of(earlier, later)
    except HelmFlamesError:  # They scored no item in common.
        return False
    return comparison.regressed
