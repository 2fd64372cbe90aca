"""Seeded simulations. docs/statistics.md quotes what `pytest -s` prints here."""

import numpy as np
import pytest
from scipy import stats

from helm_flames.stats.intervals import Design, clopper_pearson, effective_size, size_of_equal_strata

TRIALS = 1500


def interval(values, clusters, design=None):
    return clopper_pearson(values.mean(), effective_size(values, clusters, design or Design.of(values, clusters)))


def check(name, intervals, estimates, truth, widest):
    """`widest` bounds the mean width against that of an oracle which knows the estimate's true spread."""
    low, high = np.array(intervals).T
    coverage, ratio = np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / (3.92 * np.std(estimates))
    print(f"{name}: coverage {coverage:.3f}, width {ratio:.2f}")
    assert coverage >= 0.93 and ratio <= widest


def clustered(rng, count, size, rate, correlation):
    spread = 1 / correlation - 1 if correlation else None
    rates = rng.beta(rate * spread, (1 - rate) * spread, count) if spread else np.full(count, rate)
    return (rng.random(count * size) < np.repeat(rates, size)).astype(float), np.repeat(np.arange(count), size)


@pytest.mark.parametrize("size", [12, 18, 30, 46])
def test_one_category_is_covered_at_every_rate(size):
    ends = np.array([interval((np.arange(size) < hits).astype(float), np.zeros(size, int)) for hits in range(size + 1)])
    for rate in np.linspace(0.001, 0.999, 200):
        assert stats.binom.pmf(range(size + 1), size, rate)[(ends[:, 0] <= rate) & (rate <= ends[:, 1])].sum() >= 0.95
    assert ends[-1] == pytest.approx([0.025 ** (1 / size), 1])


@pytest.mark.parametrize(
    ("chances", "widest"), [([0.3, 0.4, 0.3], 1.3), ([0.02, 0.08, 0.9], 1.9), ([0.05, 0.9, 0.05], 1.9)]
)
def test_three_scores_on_twelve_items(chances, widest):
    draws = np.random.default_rng(0).choice([0, 0.5, 1], (TRIALS, 12), p=chances)
    check(
        f"n=12 {chances}",
        [interval(row, np.zeros(12, int)) for row in draws],
        draws.mean(1),
        chances[2] + chances[1] / 2,
        widest,
    )


@pytest.mark.parametrize(
    ("count", "size", "rate", "correlation", "widest"),
    [
        (314, 18, 0.6, 0.3, 1.1),
        (314, 18, 0.9, 0, 1.3),
        (314, 18, 0.99, 0.3, 1.6),
        (314, 18, 0.999, 0.5, 4),
        (20, 18, 0.97, 0.3, 2.6),
        (12, 18, 0.7, 0.4, 1.25),
        (856, 2, 0.8, 0.7, 1.1),
        (12, 2, 0.95, 0.7, 1.8),
    ],
)
def test_a_run_of_correlated_items(count, size, rate, correlation, widest):
    rng = np.random.default_rng(0)
    runs = [clustered(rng, count, size, rate, correlation) for _ in range(TRIALS)]
    name = f"{count}x{size} at {rate}, correlation {correlation}"
    check(name, [interval(*run) for run in runs], [values.mean() for values, _ in runs], rate, widest)


@pytest.mark.parametrize(("count", "rate", "widest"), [(2, 0.6, 1.3), (3, 0.97, 2.6), (6, 0.85, 1.5), (60, 0.95, 1.4)])
def test_a_few_categories_of_a_correlated_run(count, rate, widest):
    rng, intervals, estimates = np.random.default_rng(0), [], []
    for _ in range(TRIALS):
        values, clusters = clustered(rng, 314, 18, rate, 0.3)
        intervals.append(interval(values[: count * 18], clusters[: count * 18], Design.of(values, clusters)))
        estimates.append(values[: count * 18].mean())
    check(f"{count} of 314 categories at {rate}", intervals, estimates, rate, widest)


@pytest.mark.parametrize(
    ("rates", "widest"), [([0.5, 0.3, 0.8, 0.7, 0.9], 1.1), ([0.99] * 5, 1.6), ([1, 1, 1, 0.95, 1], 1.7)]
)
def test_the_mean_of_five_strata(rates, widest):
    sizes = [249, 429, 201, 46, 75]
    means = np.random.default_rng(0).binomial(sizes, rates, (TRIALS, 5)) / sizes
    intervals = [clopper_pearson(row.mean(), size_of_equal_strata(row, sizes)) for row in means]
    check(f"five strata at {rates}", intervals, means.mean(1), np.mean(rates), widest)
