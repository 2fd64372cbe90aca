"""How scores hang together, and how much they vary once that is allowed for. docs/statistics.md has the formulas."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]


@dataclass(frozen=True)
class Rewordings:
    """A benchmark's prompts come in sets that reword one another, and the data does not say which belong together."""

    size: int
    correlation: float
    """The highest that is allowed for, between the scores of one set."""

    def design_effects(self, stratum_sizes: Ints) -> Floats:
        """A stratum that was sampled down to one prompt holds no rewording of it."""
        return np.asarray(1 + self.correlation * (np.minimum(self.size, stratum_sizes) - 1))


_NO_REWORDINGS = Rewordings(size=1, correlation=0.0)


@dataclass(frozen=True)
class Design:
    """Each array has a number for each score."""

    strata: Ints
    """The categories. They are fixed, so the differences between them add no uncertainty."""
    clusters: Ints | None
    """The scores that are known to belong together, such as both orders of one question. None if each stands alone."""
    rewordings: Rewordings | None = None


@dataclass(frozen=True)
class Spread:
    """Each cluster counts as one unit, whose value is its mean."""

    mean: float
    size: float
    """The number of units or, where they weigh differently, Kish's effective number."""
    total_squares: float
    """The sum of squares about the mean."""
    within_squares: float
    """What that sum would be if the strata had one mean."""
    design_effect: float
    """The factor by which rewordings inflate the variance of the mean."""
    nonzero: int
    """How many units have a value other than 0."""


def spread_of(values: Floats, weights: Floats, design: Design) -> Spread:
    means, masses, strata = values, weights, design.strata
    if design.clusters is not None:
        _, first, cluster_of = np.unique(design.clusters, return_index=True, return_inverse=True)
        masses = np.bincount(cluster_of, weights).astype(float)
        means, strata = np.bincount(cluster_of, weights * values) / masses, strata[first]
    masses = masses * (masses.sum() / (masses @ masses))  # So that they, and their squares, sum to Kish's number.
    size = float(masses.sum())
    mean = float(means @ masses / size)

    _, stratum_of, counts = np.unique(strata, return_inverse=True, return_counts=True)
    stratum_means = np.bincount(stratum_of, masses * means) / np.bincount(stratum_of, masses)
    effects = (design.rewordings or _NO_REWORDINGS).design_effects(counts)
    # A stratum of one unit shows no spread of its own, so it is measured from the overall mean.
    alone = counts == 1
    centres = np.where(alone, mean, stratum_means)
    squares = np.bincount(stratum_of, (masses * (means - centres[stratum_of])) ** 2)
    degrees = np.where(alone, 1, counts - effects)
    return Spread(
        mean=mean,
        size=size,
        total_squares=float(((masses * (means - mean)) ** 2).sum()),
        within_squares=float(squares @ (counts / degrees)),
        design_effect=float(effects @ counts / counts.sum()),
        nonzero=int(np.count_nonzero(means.round(12))),
    )
