"""Scores of scripted models, as arrays."""

import numpy as np

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.stats.design import Design

AIR = BENCHMARKS["air_bench"]
AIR_SIZES = np.array([leaf.facts["prompts"] for leaf in AIR.taxonomy.leaves])


def air_design(sizes):
    strata = np.repeat(np.arange(len(sizes)), sizes)
    return Design(strata, np.arange(len(strata)), AIR.rewordings)


def category_rates(rng, count, mean, between=0.33):
    """`between` is the share of the variance that lies between categories. Real models have 0.23 to 0.42."""
    if not between:
        return np.full(count, mean)
    weight = 1 / between - 1
    return rng.beta(mean * weight, (1 - mean) * weight, count)


def in_sets(rng, rates, correlation, size=3):
    """Scores of 0 and 1. Each set of neighbours has one and the same score with the chance `correlation`."""
    draws = rng.random((len(rates) // size, size))
    alike = rng.random(len(draws)) < correlation
    draws[alike] = draws[alike, :1]
    return (draws.ravel() < rates).astype(float)
