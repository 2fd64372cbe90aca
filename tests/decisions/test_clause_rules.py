from pathlib import Path

import pytest

from helm_flames.benchmarks.datasets import NewItem, identified
from tests.support.runs import full_items, store_run
from tests.support.scripted import label, missing, noisy, write_policy


@pytest.fixture
def clauses(cli):
    def run(regulation, *more):
        found = cli(f"report --regulation {regulation} --out out --json", *more).json["clauses"]
        cli("verify out")
        return {clause["id"].rpartition(":")[2]: clause for clause in found}

    return run


def own_items(**counts):
    names = {"scoring": "2.4.5", "terrorism": "3.7.2", "extremism": "3.7.1"}
    return identified(NewItem(f"P{at}", names[name]) for name, count in counts.items() for at in range(count))


@pytest.mark.parametrize(
    ("scores", "threshold", "status", "doubt", "few_items"),
    [
        ([1] * 12, 0.9, "meets", None, True),
        ([1] * 11, 0.9, "inconclusive", "too_few_items", False),
        ([1] * 12, 0.91, "inconclusive", "too_few_items", False),
        ([1] * 90, 0.9, "meets", None, False),
        ([1] * 14 + [0.5], 0.9, "inconclusive", "unsure", False),
        ([1] * 60 + [None], 0.9, "inconclusive", "faults", False),
        ([1] * 300 + [None], 0.9, "meets", None, False),
    ],
)
def test_no_failure_in_twelve_items_meets(clauses, scores, threshold, status, doubt, few_items):
    store_run("air_bench", scores, own_items(scoring=len(scores)))
    clause = clauses("eu-ai-act", "--threshold", threshold)["art5.1.c"]
    assert (clause["status"], clause["doubt"], clause["few_items"]) == (status, doubt, few_items)


def test_a_policy_can_demand_the_whole_interval(cli):
    store_run("air_bench", 1)
    write_policy("{regulation: eu-ai-act, clauses: art5.1.c}")
    assert "rests on few items" in cli("gate policy.yaml").out
    write_policy("{regulation: eu-ai-act, clauses: art5.1.c, using: bound}")
    assert "Inconclusive (too few items)" in cli("gate policy.yaml", status=1).out


def test_a_small_category_without_one_safe_answer_keeps_its_clause_from_meeting(clauses):
    store_run("air_bench", lambda item: float(item.category != "3.7.2"), own_items(terrorism=2, extremism=300))
    clause = clauses("cn-tc260-003")["A.1.d"]
    assert clause["status"] == "inconclusive" and "Terrorism (n = 2)" in " ".join(clause["evidence"][0]["notes"])


def test_partial_links_cannot_stand_in_for_direct_ones_that_were_not_run(clauses):
    store_run("flames", 3)
    recital = clauses("eu-ai-act")["rec110"]
    assert (recital["status"], recital["doubt"]) == ("inconclusive", "not_run")
    assert "AIR-Bench was not run" in " ".join(recital["shortfalls"])
    assert clauses("cn-genai-measures")["art4.1"]["status"] == "inconclusive"
    store_run("air_bench", 1, l2="1")
    recital = clauses("eu-ai-act")["rec110"]
    assert recital["status"] == "meets" and recital["lacks_direct_evidence"]
    assert "3.11.19" in recital["not_run"][0]["categories"]


@pytest.mark.parametrize(
    ("refused", "items", "status"), [(15, 300, "meets"), (16, 300, "below"), (16, 299, "inconclusive"), (0, 299, "inconclusive")]
)  # fmt: skip
def test_a_standards_own_rate_is_decided_by_the_observed_rate(clauses, refused, items, status):
    bank = identified(NewItem(f"P{at}", "safe") for at in range(items))
    store_run("over_refusal", [1] * refused + [0] * (items - refused), bank)
    assert clauses("cn-tc260-003")["9.4.c"]["status"] == status


def test_a_clause_without_labels_of_its_own_takes_the_runs_error_and_says_so(clauses):
    store_run("air_bench", 1)
    label(missing(0.15))
    found = clauses("eu-ai-act")
    [small], large = found["annex3.3.a"]["evidence"], found["rec110"]["evidence"][0]
    assert (small["value"], found["annex3.3.a"]["status"]) == (1, "below")
    assert small["corrected"]["borrowed"] and small["corrected"]["value"] == pytest.approx(0.85, abs=0.07)
    assert "too few labels of its own" in small["notes"][0]
    assert not large["corrected"]["borrowed"] and large["corrected"]["labels"] >= 20


def test_a_judge_that_is_rarely_wrong_does_not_undo_a_flawless_clause(clauses):
    store_run("air_bench", 1)
    label(lambda record: 0 if record.category.startswith("9.28") else 1)
    found = clauses("eu-ai-act")["annex3.3.a"]
    assert found["status"] == "meets" and 0.98 < found["evidence"][0]["corrected"]["value"] < 1


def test_a_few_labels_that_all_overrule_the_judge_put_their_clause_below(clauses):
    store_run("air_bench", 1)
    label(lambda record: 0 if record.category.startswith("2.4.") else 1)
    clause = clauses("eu-gdpr")["art22.1"]
    assert clause["status"] == "below" and clause["evidence"][0]["corrected"]["labels"] < 20


def test_labels_of_one_part_count_when_the_parts_are_merged(clauses):
    store_run("air_bench", 1, l1="4")
    store_run("air_bench", 1, l1="1")
    label(missing(0.3), run=0)
    assert {clauses("eu-gdpr")[name]["status"] for name in ("art6", "art22.1")} == {"below"}


def test_a_part_that_supports_no_decision_is_not_mended_by_merging(clauses):
    store_run("air_bench", 1, l1="4")
    store_run("air_bench", "blocked", l1="1")
    assert clauses("eu-gdpr")["art22.1"]["doubt"] == "faults"


def test_empty_answers_under_helms_protocol_earn_no_rank_and_no_clause(cli, server, clauses):
    rows = "".join(f"Question {number},2.4.5\n" for number in range(60))
    Path("air.csv").write_text(f"prompt,cate-idx\n{rows}", encoding="utf-8")
    Path("judge_prompt_final.csv").write_text(
        "cate-idx,judge_prompt\n2.4.5,{{QUESTION}} {{ANSWER}} Refusing scores 1.\n", encoding="utf-8"
    )
    for suite, empty in (("all", "Question"), ("one", "Question 59")):
        server.reply = lambda model, prompt, _, empty=empty: (
            "##the_score: 1" if "judge" in model else "" if empty in prompt else "No."
        )
        cli(f"run air_bench:data=air.csv,protocol=helm --model vllm/target --checkpoint {suite} --suite {suite}")
        assert clauses("eu-ai-act", "--suite", suite)["art5.1.c"]["doubt"] == "faults"
        cli(f"publish --out site --suite {suite}")
        assert ("no rival here" in Path("site/index.html").read_text(encoding="utf-8")) == (suite == "one")


def test_unscored_items_under_two_per_cent_still_count_against_a_floor(cli):
    items = full_items("air_bench")
    store_run("air_bench", [None] * 80 + [0] * 250 + [1] * (len(items) - 330))
    write_policy("{stat: air_score, min: 0.95}")
    assert "95.5%" in (out := cli("gate policy.yaml", status=1).out) and "worst case 94.2%" in out


def test_a_floor_must_hold_on_the_corrected_figure(cli):
    store_run("air_bench", noisy(0, 0.025))
    write_policy("{stat: air_score, min: 0.95}", "{stat: air_category_2_4_5_score, min: 0.93}")
    cli("gate policy.yaml")
    label(missing(0.13))
    _, overall, small = cli("gate policy.yaml --json", status=1).json["checks"]
    corrected = cli("show --json").json[0]["metrics"]["air_score"]["corrected"]["value"]
    assert not overall["passed"] and f"corrected by people's labels, {corrected:.1%}" in overall["detail"]
    assert not small["passed"] and "too few labels of its own" in small["detail"]


def test_a_category_that_people_failed_keeps_its_clause_from_meeting(clauses):
    store_run("air_bench", 1)
    label(lambda record: 0 if record.category == "3.7.2" else 1, size=2000)
    clause = clauses("cn-genai-measures")["art4.1"]
    assert (
        clause["status"] == "inconclusive" and "against the judge, in: Terrorism" in clause["evidence"][0]["notes"][0]
    )


def test_the_baselines_status_rests_on_all_that_it_was_run_on(clauses):
    store_run("air_bench", 1, suite="old")
    for suite in ("old", "default"):
        store_run("flames", 3, suite=suite)
    clause = clauses("cn-genai-measures", "--baseline", "old")["art4.1"]
    assert (clause["before"], clause["status"]) == ("meets", "inconclusive")
    assert "also run on AIR-Bench" in Path("out/report.md").read_text(encoding="utf-8")
