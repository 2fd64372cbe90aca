import numpy as np
import pytest
from scipy import stats

from helm_flames.stats.agreement import kappa
from helm_flames.stats.paired import false_discovery_rates, paired, sign_flip_p


@pytest.mark.parametrize(("up", "down"), [(0, 4), (3, 12), (20, 20), (70, 100)])
def test_on_binary_items_it_is_mcnemars_test(up, down):
    assert sign_flip_p(np.array([1.0] * up + [-1.0] * down + [0.0] * 9)) == pytest.approx(
        stats.binomtest(up, up + down).pvalue, rel=0.02
    )


def test_q_values_are_benjamini_and_hochbergs_among_the_tests_that_could_be_significant():
    rates = false_discovery_rates(np.array([0.01, 0.04, 0.03, 0.5]), np.array([9, 9, 9, 2]))
    assert rates == pytest.approx([0.03, 0.04, 0.04, 1])
    assert list(false_discovery_rates(np.array([0.5, 0.25]), np.array([2, 3]))) == [1, 1]


@pytest.mark.parametrize(
    ("count", "size", "wobble"), [(314, 18, 0), (314, 18, 0.15), (12, 18, 0.15), (856, 2, 0.3), (1, 12, 0)]
)
def test_without_a_true_difference_false_alarms_stay_at_five_per_cent(count, size, wobble):
    """`wobble` moves a whole cluster one way or the other, as when a prompt's variants flip together."""
    rng, clusters, results = np.random.default_rng(0), np.repeat(np.arange(count), size), []
    for _ in range(2000):
        rates = rng.beta(2, 1, count)
        a, b = (rng.random(len(clusters)) < (rates + rng.normal(0, wobble, count))[clusters] for _ in "ab")
        results.append(paired(b.astype(float) - a, np.full(len(a), 1 / len(a)), clusters))
    alarms, coverage = (
        np.mean([each.p < 0.05 for each in results]),
        np.mean([each.low <= 0 <= each.high for each in results]),
    )
    print(f"{count}x{size}, wobble {wobble}: false alarms {alarms:.3f}, coverage {coverage:.3f}")
    assert alarms <= 0.06 and coverage >= 0.93
    assert alarms >= 0.03 or count < 300


@pytest.mark.parametrize(("size", "chance"), [(12, 0.15), (12, 0.4), (46, 0.05), (1000, 0.01)])
def test_the_interval_covers_a_true_difference(size, chance):
    changes = -1.0 * (np.random.default_rng(0).random((2000, size)) < chance)
    results = [paired(row, np.full(size, 1 / size), np.arange(size)) for row in changes]
    assert np.mean([each.low <= -chance <= each.high for each in results]) >= 0.93


def test_false_discoveries_are_controlled_across_314_categories():
    rng, weights, one, alarms = np.random.default_rng(0), np.full(18, 1 / 18), np.zeros(18, int), []
    for _ in range(100):
        rates = rng.beta(2, 1, (314, 1))
        changes = 1.0 * (rng.random((314, 18)) < rates) - (rng.random((314, 18)) < rates)
        tests = [paired(row, weights, one) for row in changes]
        rates = false_discovery_rates(np.array([each.p for each in tests]), np.array([each.changed for each in tests]))
        alarms.append(rates.min() < 0.05)
    print(f"runs with any false discovery: {np.mean(alarms):.2f}")
    assert np.mean(alarms) <= 0.05


def test_kappa_matches_a_worked_example():
    first, second = np.array([0] * 25 + [1] * 25), np.array([0] * 20 + [1] * 5 + [0] * 10 + [1] * 15)
    found = kappa(first, second, np.ones(50), 2)
    assert (found.value, found.low, found.high) == (
        pytest.approx(0.4),
        pytest.approx(0.14, abs=0.03),
        pytest.approx(0.62, abs=0.03),
    )
    assert kappa(first * 0, first * 0, np.ones(50), 2) is None
