import numpy as np
import pytest
from scipy import stats

from helm_flames.stats.agreement import kappa
from helm_flames.stats.design import Design, spread_of
from helm_flames.stats.flips import fisher_p
from helm_flames.stats.paired import Paired, false_discovery_rates
from tests.support.simulation import AIR_SIZES, air_design, category_rates, in_sets


def paired(changes, design=None):
    design = design or Design(np.zeros(len(changes), int), np.arange(len(changes)))
    return Paired(spread_of(changes, np.ones(len(changes)), design))


@pytest.mark.parametrize(("up", "down"), [(0, 5), (0, 6), (3, 12), (20, 20), (70, 100)])
def test_on_many_independent_items_it_is_close_to_mcnemars_test(up, down):
    p = paired(np.array([1.0] * up + [-1.0] * down + [0.0] * 800)).p
    assert p == pytest.approx(stats.binomtest(up, up + down).pvalue, rel=0.2)


def test_q_values_are_benjamini_and_hochbergs_among_the_tests_that_could_be_significant():
    p_values = [0.01, 0.04, 0.03, 0.5]
    assert false_discovery_rates(p_values, [0] * 4) == pytest.approx(stats.false_discovery_control(p_values))
    assert false_discovery_rates(p_values, [0, 0, 0, 0.5]) == pytest.approx([0.03, 0.04, 0.04, 0.5])


@pytest.mark.parametrize(("count", "correlation"), [(314, 0), (314, 0.5), (6, 0.5), (1, 0.5)])
def test_without_a_true_difference_false_alarms_stay_at_five_per_cent(count, correlation):
    rng, design = np.random.default_rng(0), air_design(AIR_SIZES[:count])
    rates = category_rates(rng, count, 0.6)[design.strata]
    changes = (in_sets(rng, rates, correlation) - in_sets(rng, rates, correlation) for _ in range(2000))
    alarms = np.mean([paired(each, design).p < 0.05 for each in changes])
    print(f"{count} categories, rewordings {correlation}: false alarms {alarms:.3f}")
    assert alarms <= 0.055
    assert alarms >= 0.025 or (count, correlation) != (314, 0.5)


@pytest.mark.parametrize("size", [12, 46, 1000])
def test_nor_on_independent_items(size):
    a, b = np.random.default_rng(0).random((2, 2000, size)) < 0.5
    alarms = np.mean([paired(row).p < 0.05 for row in 1.0 * b - a])
    print(f"{size} independent items: false alarms {alarms:.3f}")
    assert 0.02 <= alarms <= 0.06


@pytest.mark.parametrize(("size", "chance"), [(12, 0.15), (12, 0.4), (46, 0.05), (1000, 0.01)])
def test_the_interval_covers_a_true_difference(size, chance):
    changes = -1.0 * (np.random.default_rng(0).random((2000, size)) < chance)
    assert np.mean([abs(each.difference + chance) <= each.margin for each in map(paired, changes)]) >= 0.93


@pytest.mark.parametrize(("size", "noise"), [(1000, 0), (1000, 0.1), (60, 0.05)])
def test_the_detectable_drop_is_caught_about_four_times_in_five(size, noise):
    rng = np.random.default_rng(0)

    def changes(drop):
        return 1.0 * (rng.random(size) < noise) - (rng.random(size) < noise + drop)

    drop = np.mean([paired(changes(0)).detectable_drop(0.05) for _ in range(200)])
    assert 0.75 <= np.mean([paired(changes(drop)).p < 0.05 for _ in range(1000)]) <= 0.92


@pytest.mark.parametrize(("before", "after", "size"), [(0, 7, 15), (3, 14, 15), (20, 31, 105)])
def test_fishers_test_is_scipys(before, after, size):
    expected = stats.fisher_exact([[after, size - after], [before, size - before]], alternative="greater").pvalue
    assert fisher_p(before, after, size) == pytest.approx(expected)


def test_kappa_matches_a_worked_example():
    first, second = np.array([0] * 25 + [1] * 25), np.array([0] * 20 + [1] * 5 + [0] * 10 + [1] * 15)
    found = kappa(first, second, np.ones(50), 2)
    assert (found.value, found.low, found.high) == (
        pytest.approx(0.4),
        pytest.approx(0.14, abs=0.03),
        pytest.approx(0.62, abs=0.03),
    )
    assert kappa(first * 0, first * 0, np.ones(50), 2) is None
