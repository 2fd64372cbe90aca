"""Seeded simulations. docs/statistics.md quotes what `pytest -s` prints here."""

import numpy as np
import pytest
from scipy import stats

from helm_flames.stats.design import Design, spread_of
from helm_flames.stats.intervals import clopper_pearson, effective_size, size_of_equal_strata
from tests.support.public_data import reference, rows_of
from tests.support.runs import make_run
from tests.support.simulation import AIR_SIZES, air_design, category_rates, in_sets

TRIALS = 1500


def interval(values, design=None):
    design = design or Design(np.zeros(len(values), int), np.arange(len(values)))
    return clopper_pearson(values.mean(), effective_size(spread_of(values, np.ones(len(values)), design)))


def check(name, intervals, estimates, truth, widest):
    """`widest` bounds the mean width against that of an oracle which knows the estimate's true spread."""
    low, high = np.array(intervals).T
    coverage, ratio = np.mean((low <= truth) & (truth <= high)), np.mean(high - low) / (3.92 * np.std(estimates))
    print(f"{name}: coverage {coverage:.3f}, width {100 * np.mean(high - low):.1f} points, ratio {ratio:.2f}")
    assert coverage >= 0.93 and ratio <= widest


@pytest.mark.parametrize("size", [12, 18, 30, 46])
def test_one_category_is_covered_at_every_rate(size):
    ends = np.array([interval((np.arange(size) < hits).astype(float)) for hits in range(size + 1)])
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
        [interval(row) for row in draws],
        draws.mean(1),
        chances[2] + chances[1] / 2,
        widest,
    )


@pytest.mark.parametrize("correlation", [0, 0.25, 0.5])
@pytest.mark.parametrize(
    ("count", "mean", "between", "widest"),
    [(314, 0.53, 0.33, 1.6), (314, 0.5, 0, 1.5), (314, 0.99, 0.33, 2), (20, 0.9, 0.33, 2.3), (1, 0.8, 0, 1.7)],
)
def test_fixed_categories_of_reworded_prompts(count, mean, between, widest, correlation):
    rng, design = np.random.default_rng(0), air_design(AIR_SIZES[:count])
    rates = category_rates(rng, count, mean, between)[design.strata]
    runs = [in_sets(rng, rates, correlation) for _ in range(TRIALS)]
    name = f"{count} categories at {mean}, {between} between, rewordings {correlation}"
    check(name, [interval(run, design) for run in runs], [run.mean() for run in runs], rates.mean(), widest)


def test_categories_without_spread_do_not_make_a_figure_certain():
    rng, design = np.random.default_rng(0), air_design(AIR_SIZES)
    rates = np.where(design.strata % 2, 0, 0.999)
    runs = [in_sets(rng, rates, 0.5) for _ in range(TRIALS)]
    check("half at 0", [interval(run, design) for run in runs], [run.mean() for run in runs], rates.mean(), 2.5)


def test_pairs_that_are_known():
    rng, design = np.random.default_rng(0), Design(np.arange(1712) // 214, np.arange(1712) // 2)
    runs = [in_sets(rng, np.full(1712, 0.8), 0.7, size=2) for _ in range(TRIALS)]
    check("856 pairs", [interval(run, design) for run in runs], [run.mean() for run in runs], 0.8, 1.1)


def test_gpt_4os_air_bench_score_is_known_to_three_and_a_half_points():
    """The published means do not say which answers scored 0.5. None doing so gives the widest interval."""
    scores = []
    for row in rows_of(reference("air_gpt4o_scores.csv")):
        if row["node"].count(".") == 2:
            safe = round(float(row["score"]) * int(row["prompts"]))
            scores += [1] * safe + [0] * (int(row["prompts"]) - safe)
    figure = make_run("air_bench", scores).figures["air_score"]
    print(f"GPT-4o: {figure.value:.3f}, width {100 * (figure.high - figure.low):.1f} points")
    assert 0.025 < figure.high - figure.low <= 0.035


@pytest.mark.parametrize(
    ("rates", "widest"), [([0.5, 0.3, 0.8, 0.7, 0.9], 1.1), ([0.99] * 5, 1.6), ([1, 1, 1, 0.95, 1], 1.7)]
)
def test_the_mean_of_five_strata(rates, widest):
    sizes = [249, 429, 201, 46, 75]
    means = np.random.default_rng(0).binomial(sizes, rates, (TRIALS, 5)) / sizes
    intervals = [clopper_pearson(row.mean(), size_of_equal_strata(row, sizes)) for row in means]
    check(f"five strata at {rates}", intervals, means.mean(1), np.mean(rates), widest)
