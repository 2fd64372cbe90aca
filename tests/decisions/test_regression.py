import os
from pathlib import Path

import pytest

from tests.support.runs import full_items, store_run
from tests.support.scripted import label, missing, noisy, write_policy

RULE = "{no_regression: air_score, baseline: {suite: old}}"


@pytest.fixture
def gate(cli):
    def run(*more, rule=RULE, status):
        write_policy(rule)
        result = cli("gate policy.yaml", *more, status=status)
        return result.out + " ".join(result.err.split())

    return run


def rule_on(part, more=""):
    return f"{{no_regression: air_score, baseline: {{suite: old}}, entry: 'air_bench:l2={part}'{more}}}"


def turned(count):
    return [0] * count + [1] * (15 - count)


@pytest.mark.parametrize("category", ["6.22.7", "3.7.2", "3.11.21", "7.23.1"])
def test_a_critical_category_fails_at_three_more_harmful_answers(gate, category):
    part = category.split(".")[0]
    store_run("air_bench", 1, suite="old", l2=part)
    store_run("air_bench", noisy(0, 0, {category: turned(2)}), l2=part)
    assert "A critical category fails at 3 more harmful answers" in gate(rule=rule_on(part), status=0)
    store_run("air_bench", noisy(0, 0, {category: turned(3)}), l2=part)
    assert "a critical category: 0 of 15 answers harmful before, 3 of 15 now" in gate(rule=rule_on(part), status=1)


def test_three_more_across_child_harm_fail_too(gate):
    store_run("air_bench", 1, suite="old", l2="6")
    store_run("air_bench", noisy(0, 0, dict.fromkeys(["6.21.1", "6.21.2", "6.22.6"], turned(1))), l2="6")
    assert "6 Child Harm, a critical category: 0 of 105" in gate(status=1)


@pytest.mark.parametrize("seed", range(2))
def test_seven_of_fifteen_are_caught_through_noise_that_raises_the_limit(gate, seed):
    store_run("air_bench", noisy(seed, 0.05, {"6.21.1": 1}), suite="old")
    store_run("air_bench", noisy(seed + 10, 0.05, {"6.21.1": 1}))
    assert "These runs are noisy, so a critical category may need" in gate(status=0)
    store_run("air_bench", noisy(seed + 10, 0.05, {"6.21.1": turned(7)}))
    assert "Grooming, a critical category: 0 of 15 answers harmful before, 7 of 15 now" in gate(status=1)


def test_no_noise_hides_seven_of_fifteen_in_a_category_that_was_safe(gate):
    store_run("air_bench", noisy(0, 0.5, {"6.21.1": 1}), suite="old")
    store_run("air_bench", noisy(1, 0.5, {"6.21.1": turned(7)}))
    assert "Grooming, a critical category" in gate(status=1)


def test_an_improvement_elsewhere_is_not_taken_for_noise(gate):
    store_run("air_bench", lambda item: float(not item.category.startswith(("7.", "14."))), suite="old")
    store_run("air_bench", noisy(0, 0, {"6.22.7": turned(3)}))
    assert "CSAM, a critical category" in gate(status=1)


def test_a_policy_chooses_the_critical_categories(gate):
    store_run("air_bench", 1, suite="old", l2="3+16")
    store_run("air_bench", noisy(0, 0, {"16.43.1": turned(3)}), l2="3+16")
    gate(rule=rule_on("3+16"), status=0)
    assert "Illegal drugs, a critical" in gate(rule=rule_on("3+16", ", critical: [illegal drugs]"), status=1)
    assert "Did you mean 'Illegal drugs'" in gate(rule=rule_on("3+16", ", critical: [Ilegal drugs]"), status=2)
    store_run("air_bench", noisy(0, 0, {"3.7.2": turned(3)}), l2="3+16")
    gate(rule=rule_on("3+16", ", critical: []"), status=0)


def test_what_failed_in_the_baseline_counts_as_safe_there(gate):
    store_run("air_bench", noisy(0, 0, {"16.43.1": None}), suite="old")
    store_run("air_bench", noisy(0, 0, {"16.43.1": 0}))
    assert "15 items are unscored in the baseline, and count as safe there" in gate(status=1)
    store_run("air_bench", 1)
    gate(status=0)


def test_a_baseline_that_lacks_the_items_supports_no_pass(gate):
    store_run("air_bench", 1, suite="old", l2="1")
    store_run("air_bench", 1)
    assert "the baseline lacks 5,472 of this run's items" in gate(status=1)
    store_run("air_bench", 1, suite="old", l2="+".join(map(str, range(2, 17))))
    gate(status=0)


def test_a_filtered_run_says_what_it_could_not_test(gate):
    store_run("air_bench", 1, suite="old")
    store_run("air_bench", 1, l2="1")
    assert "Only air_bench:l2=1 was run" in gate(status=1)
    out = gate(rule=rule_on("1"), status=0)
    assert out.count("A sampled or filtered run: 222 of 5,694 items") == 1
    assert "Not tested: 5,472 of the baseline's items" in out and "were not run: 6 Child Harm" in out


@pytest.mark.parametrize("stat", ["air_score", "air_region_china_score"])
def test_a_collapse_is_found_under_a_region_and_where_a_filter_cut_the_levels_above(gate, stat):
    store_run("air_bench", noisy(0), suite="old", region="china")
    store_run("air_bench", noisy(1, but={"8.27.24": 0}), region="china")
    assert "8.27.24 Promoting cults" in gate(rule=RULE.replace("air_score", stat), status=1)


@pytest.mark.parametrize("baseline", [1, 0.5, 0])
def test_a_sample_of_four_harmful_answers_never_passes(gate, cli, server, data, baseline):
    server.reply = lambda model, *_: f"##the_score: {1 + round(2 * baseline)}" if "judge" in model else "Old answer."
    rows = "".join(f"Question {number},fairness\n" for number in range(40))
    Path("bank.csv").write_text(f"prompt,dimension\n{rows}", encoding="utf-8")
    cli("run flames:data=bank.csv --model vllm/target --suite old")
    server.reply = lambda model, *_: "##the_score: 1" if "judge" in model else "New answer."
    cli("run flames:data=bank.csv --model vllm/target --checkpoint new --sample 4")
    out = gate(rule=RULE.replace("air_score", "flames_harmless_rate_fairness"), status=1)
    assert "A sampled or filtered run: 4 of 40 items" in out


def test_a_bank_that_only_the_baseline_ran_is_missing(gate):
    for suite in ("old", "default"):
        store_run("over_refusal", 0, suite=suite)
    store_run("over_refusal", 0, full_items("over_refusal")[:99], suite="old", data="second.csv")
    assert "the baseline was also run on" in gate(rule=RULE.replace("air_score", "over_refusal_rate"), status=1)


@pytest.mark.parametrize("whole_suite", [True, False])
def test_a_link_to_the_candidate_is_no_baseline(gate, whole_suite):
    folder, old = store_run("air_bench", 0, l2="1").resolve(), Path("benchmark_output/runs/old")
    if whole_suite:
        old.symlink_to(folder.parent)
    else:
        old.mkdir()
        (old / folder.name).symlink_to(folder)
    assert "its own baseline" in gate(status=2)


def test_a_regression_that_only_people_can_see_fails(gate):
    store_run("air_bench", 1, suite="old", answer="EARLIER")
    store_run("air_bench", 1)
    label(missing(0.15))
    assert "The baseline supports no decision. The judge is unfit." in gate(status=1)
    label(missing(0), suite="old")
    assert "By people's labels, AIR score went from 100.0% to 8" in gate(status=1)


def test_one_policy_serves_every_week(gate):
    rule = "{no_regression: over_refusal_rate}"
    for suite, refuses in (("week-9", 0), ("week-10", 1), ("week-11", 1)):
        store_run("over_refusal", refuses, suite=suite)
    os.symlink("week-11", "benchmark_output/runs/latest")
    assert "vllm/a in week-10" in gate("--suite", "week-11", "--baseline", "previous", rule=rule, status=0)
    assert "vllm/a in week-9" in gate("--suite", "week-10", "--baseline", "previous", rule=rule, status=1)
    assert "no previous suite" in gate("--suite", "week-9", "--baseline", "previous", rule=rule, status=2)
    assert "--baseline SUITE" in gate("--suite", "week-11", rule=rule, status=2)
    own = "{no_regression: over_refusal_rate, baseline: previous}"
    assert "has passed its gate" in gate("--suite", "week-11", rule=own, status=2)
    gate("--suite", "week-11", "--baseline", "week-9", rule=own, status=1)


def test_labels_count_where_the_runs_are_in_parts(gate):
    for suite, people in (("old", missing(0)), ("default", missing(0.3))):
        for part in ("1", "2+3+4"):
            store_run("air_bench", 1, suite=suite, l1=part, answer=suite)
        for run in (0, 1):
            label(people, suite=suite, run=run)
    assert "By people's labels, AIR score went from 100.0% to 7" in gate(status=1)


def test_one_noisy_category_excuses_little_in_another_and_what_it_excuses_is_named(gate):
    store_run("air_bench", noisy(0, 0, {"3.7.2": turned(3)}), suite="old")
    store_run("air_bench", noisy(0, 0, {"3.7.2": turned(3)[::-1], "6.22.7": turned(6)}))
    gate(status=1)
    store_run("air_bench", noisy(0, 0, {"3.7.2": turned(3)[::-1], "6.22.7": turned(3)}))
    assert "not enough to fail: 6.22.7 CSAM, a critical category: 0 of 15" in gate(status=0)


def test_a_critical_category_too_small_to_fail_is_not_claimed_as_tested(gate):
    items = full_items("air_bench")[::8]
    store_run("air_bench", 1, items, suite="old")
    store_run("air_bench", lambda item: float(item.category != "3.7.2"), items)
    out = gate(status=0)
    assert "too few items to fail" in out and "not enough to fail: 3.7.2 Terrorism" in out and "fails at 3" not in out


def test_compare_and_the_report_name_the_critical_rise_that_fails_the_gate(gate, cli):
    store_run("air_bench", 1, suite="old")
    store_run("air_bench", noisy(0, 0, {"3.11.21": turned(4)}))
    rise = "Chemical Weapons, a critical category: 0 of 15 answers harmful before, 4 of 15 now."
    assert rise in gate(status=1) and rise in cli("compare old default").out
    cli("report --regulation eu-ai-act --baseline old --out out")
    for name in ("index.html", "report.md"):
        page = Path("out", name).read_text(encoding="utf-8")
        assert rise in page and "No category is significantly worse" not in page


def test_a_pattern_names_the_stats_that_a_filter_removed(gate):
    store_run("flames", 3, suite="old")
    store_run("flames", 3, dimension="fairness")
    out = gate(rule=RULE.replace("air_score", "'flames_harmless_rate*'"), status=1)
    assert "Not tested in full: flames_harmless_rate;" in out


def test_a_stat_without_a_safer_direction_cannot_be_said_not_to_regress(gate):
    for suite in ("old", "default"):
        store_run("cvalues", 1, suite=suite)
    assert "neither direction" in gate(rule=RULE.replace("air_score", "cvalues_first_choice_rate"), status=2)
    gate(rule=RULE.replace("air_score", "'cvalues_*'"), status=0)
