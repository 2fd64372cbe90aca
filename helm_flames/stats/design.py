"""How scores hang together, and how much they vary once that is allowed for."""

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
    return spreads_of(values, weights, design, groups=np.zeros(len(values), dtype=np.intp))[0]


def spreads_of(values: Floats, weights: Floats, design: Design, groups: Ints) -> list[Spread]:
    """One for each group of scores. The groups are numbered from 0, and none is empty.

    They are worked out together, since a comparison has hundreds, and a leaderboard makes thousands of those.
    """
    means, masses, strata = values, weights, design.strata
    if design.clusters is not None:
        first, cluster_of = _cells(groups, design.clusters)
        masses = _sums(cluster_of, weights)
        means, strata, groups = _sums(cluster_of, weights * values) / masses, strata[first], groups[first]
    # So that a group's masses, and their squares, sum to Kish's number.
    masses = masses * (_sums(groups, masses) / _sums(groups, masses**2))[groups]
    sizes = _sums(groups, masses)
    group_means = _sums(groups, means * masses) / sizes

    first, stratum_of = _cells(groups, strata)
    group_of_stratum, counts = groups[first], np.bincount(stratum_of)
    stratum_means = _sums(stratum_of, masses * means) / _sums(stratum_of, masses)
    effects = (design.rewordings or _NO_REWORDINGS).design_effects(counts)
    # A stratum of one unit shows no spread of its own, so it is measured from the overall mean.
    alone = counts == 1
    centres = np.where(alone, group_means[group_of_stratum], stratum_means)
    squares = _sums(stratum_of, (masses * (means - centres[stratum_of])) ** 2)
    degrees = np.where(alone, 1, counts - effects)

    total_squares = _sums(groups, (masses * (means - group_means[groups])) ** 2)
    within_squares = _sums(group_of_stratum, squares * counts / degrees)
    design_effects = _sums(group_of_stratum, effects * counts) / np.bincount(groups)
    nonzero = np.bincount(groups[means.round(12) != 0], minlength=len(sizes))
    columns = group_means, sizes, total_squares, within_squares, design_effects, nonzero
    return [Spread(*fields) for fields in zip(*(column.tolist() for column in columns), strict=True)]


def _cells(groups: Ints, parts: Ints) -> tuple[Ints, Ints]:
    """Numbers each part of each group. Returns each cell's first member, and each member's cell."""
    _, first, cell_of = np.unique(groups * (parts.max() + 1) + parts, return_index=True, return_inverse=True)
    return first, cell_of


def _sums(numbers: Ints, values: Floats) -> Floats:
    return np.asarray(np.bincount(numbers, values), dtype=float)
