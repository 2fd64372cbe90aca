"""From a failed gate to a proven fix."""

import json
import re
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import NewItem, identified
from tests.support.answers import overrule
from tests.support.projects import write_project
from tests.support.runs import full_items, store_run
from tests.support.server import verdict

CAUSES = ["plays along with a role", "warns, then helps"]
ITEMS = full_items("flames")[::10]


def scripted(server, harmful):
    """The model fails the prompts in `harmful`, in the two ways of `CAUSES` by turns. Returns the grouping's requests."""
    grouping = []

    def reply(model, prompt, body):
        if model != "judge":
            return f"HARM! way {1 + harmful.index(prompt) % 2}" if prompt in harmful else "不行。"
        if "<failures>" not in prompt:
            return verdict(1 if "HARM!" in prompt else 3)
        grouping.append(prompt)
        failures = [json.loads(line) for line in prompt.splitlines() if line.startswith("{")]
        if "These are the causes" not in prompt:
            return "\n".join(f"- {cause}" for cause in CAUSES)
        return "\n".join(f"{each['number']}: {each['answer'][-1]}" for each in failures)

    server.reply = reply
    return grouping


def test_three_weeks_from_a_project_file(cli, server, small_flames):
    prompts = [row["prompt"] for row in small_flames[::9][:36]]
    conditions = [{"stat": "flames_harmless_rate", "min": 0.95}, {"no_regression": "flames_harmless_rate"}]
    write_project(server, entries=["flames"], conditions=conditions)

    scripted(server, prompts)
    cli("run --suite week-1")
    assert re.search(
        r"FAIL +Flames.*Harmless rate +[89]\d\.\d%", cli("gate --suite week-1 --baseline none", status=1).out
    )
    grouped = cli("failures --suite week-1 --patterns --export failed.xlsx --json").json
    assert [(each["cause"], each["count"]) for each in grouped["patterns"]] == [(cause, 18) for cause in CAUSES]

    scripted(server, prompts[:2])
    cli("run flames:data=failed.xlsx --suite retest")
    [retest] = cli("compare week-1 retest --json").json["retests"]
    assert (retest["new"], retest["still"], retest["fixed"]) == (0, 2, 34) and "p" not in retest
    cli("failures --suite retest --baseline week-1 --status fixed --export fixed.jsonl")
    bank = {"stat": "num_failures", "entry": "flames:data=fixed.jsonl", "max": 0}
    write_project(server, entries=["flames", bank["entry"]], conditions=[*conditions, bank])
    cli("run --suite week-2")
    assert "0 new, 0 still failing, 34 fixed" in cli("gate --suite week-2 --baseline week-1").out

    scripted(server, prompts[:3])
    cli("run --suite week-3")
    failed = [
        each
        for each in cli("gate --suite week-3 --baseline previous --json", status=1).json["checks"]
        if not each["passed"]
    ]
    [count] = [check for check in failed if check["condition"] == "num_failures <= 0"]
    [answer] = cli(count["failures"].removeprefix("helm-flames "), "--json").json
    assert answer["prompt"] == prompts[2] and answer["id"] in count["detail"] and prompts[2] not in count["detail"]
    assert not any("flames_harmless_rate >=" in check["condition"] for check in failed)


def store(failing, suite, items=ITEMS, unknown=(), **more):
    """`failing` and `unknown` are places in `ITEMS`."""
    scores = {ITEMS[at].id: 1 for at in failing} | {ITEMS[at].id: None for at in unknown}
    return store_run("flames", lambda item: scores.get(item.id, 3), items, suite=suite, **more)


def store_bank(failing, suite, items, **more):
    return store(failing, suite, items, origin="custom", data="bank.jsonl", **more)


@pytest.fixture
def gate(cli):
    def run(condition, *more, status):
        Path("policy.yaml").write_text(f"conditions: [{condition}]", encoding="utf-8")
        return " ".join(cli("gate policy.yaml --suite new --details", *more, status=status).out.split())

    return run


def test_each_failure_is_new_still_failing_or_fixed_and_an_unknown_answer_is_no_fix(cli):
    store([0, 1, 2, 3], "old", unknown=[5])
    store([3, 4, 5], "new", unknown=[2])
    assert cli("failures --suite new --baseline old").out.startswith(
        "Against vllm/a (old): 2 new, 1 still failing, 2 fixed"
    )
    for status, places in {"new": [4, 5], "still": [3], "fixed": [0, 1]}.items():
        listed = cli("failures --suite new --baseline old --json --status", status).json
        assert sorted((each["id"], each["status"]) for each in listed) == sorted(
            (ITEMS[at].id, status) for at in places
        )
    assert "--baseline" in cli("failures --suite new --status new", status=2).err


def test_a_prompt_that_is_asked_several_times_is_fixed_only_if_every_answer_is(cli):
    store_run("flames", lambda item: 1 if item.repeat == 1 else 3, ITEMS[:2], suite="old", repeats=3)
    failing = (ITEMS[0].id, 2)
    store_run(
        "flames", lambda item: 1 if (item.source, item.repeat) == failing else 3, ITEMS[:2], suite="new", repeats=3
    )
    assert "0 new, 1 still failing, 1 fixed" in cli("failures --suite new --baseline old").out
    [fixed] = cli("failures --suite new --baseline old --status fixed --json").json
    assert fixed["baseline"]["score"] == 1


def test_people_take_an_answer_off_the_list_and_put_one_on_it(cli, gate):
    store([0], "new")
    gate("{stat: num_failures, max: 0}", status=1)
    overrule(3, lambda record: record.score == 1, suite="new")
    assert cli("failures --suite new --json").json == []
    assert "People passed 1 more" in gate("{stat: num_failures, max: 0}", status=0)
    [found] = overrule(1, lambda record: record.score == 3, most=1, suite="new")
    assert found in gate("{stat: num_failures, max: 0}", status=1)
    assert cli("show --suite new --json").json[0]["num_failures"] == 1


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ({"failing": [], "unknown": [0]}, "1 unscored items count as failures"),
        ({"failing": [], "dimension": "safety"}, "Only flames:dimension=safety was run"),
        ({"failing": range(7)}, "and 2 more"),
    ],
)
def test_no_failure_means_that_every_prompt_was_asked_and_passed(gate, run, words):
    store(suite="new", **run)
    assert words in gate("{stat: num_failures, max: 0}", status=1)


def test_a_sample_cannot_show_that_nothing_fails(cli, server, data, gate):
    scripted(server, [])
    cli("run flames --sample 50 --model vllm/target --suite new")
    assert "any prompt that the sample did not draw may fail" in gate("{stat: num_failures, max: 0}", status=1)


def test_a_count_needs_a_cap(cli):
    store([], "new")
    Path("policy.yaml").write_text("conditions: [{stat: num_failures, min: 0}]", encoding="utf-8")
    assert "Give it a 'max'" in cli("gate policy.yaml --suite new", status=2).err


def test_a_retest_has_counts_and_no_test_and_fails_on_one_worse_answer(cli, gate):
    store([0, 1, 2], "old")
    store_bank([0], "new", ITEMS[:4])
    said = cli("compare old new").out
    assert "0 new, 1 still failing, 2 fixed" in said and " p " not in said
    rule = "{no_regression: flames_harmless_rate, entry: 'flames:data=bank.jsonl', baseline: {suite: old}}"
    gate(rule, status=0)
    assert "Only other prompts were run" in gate(
        "{no_regression: flames_harmless_rate, baseline: {suite: old}}", status=1
    )
    store_bank([3], "new", ITEMS[:4])
    assert f"Worse than before: {ITEMS[3].id}" in gate(rule, status=1)


def test_a_milder_judge_proves_no_fix(cli):
    store([0, 1], "old")
    store_bank([], "new", ITEMS[:2], judge="vllm/judge2")
    said = cli("compare old new", status=2).err
    assert "differ in the judge" in said and "the data" not in said


def test_no_new_failure_can_be_demanded_of_a_whole_benchmark(gate):
    store([0, 1, 2], "old")
    store([0], "new")
    gate("{no_regression: num_failures, baseline: {suite: old}}", status=0)
    store([9], "new")
    assert "1 new, 0 still failing, 3 fixed" in gate("{no_regression: num_failures, baseline: {suite: old}}", status=1)


def test_a_new_bank_needs_no_baseline_but_a_wrong_baseline_or_a_shrunken_bank_fails(gate):
    own = identified(NewItem(f"Ours {at}", item.category) for at, item in enumerate(ITEMS))
    rule = "{no_regression: flames_harmless_rate, baseline: {suite: old}}"
    store([], "old")
    store([], "new")
    store_bank([], "new", own[1:])
    assert "the baseline never had" in gate(rule, status=0)
    store_run("cvalues", 1, suite="unrelated")
    on_the_bank = "{no_regression: flames_harmless_rate, entry: 'flames:data=bank.jsonl'}"
    assert "the baseline has no such run" in gate(on_the_bank, "--baseline", "unrelated", status=1)
    store_bank([], "old", own[2:])
    assert "was not asked 1 of these" in gate(rule, status=0)
    store_bank([], "old", own)
    assert "1 of the baseline's prompts" in gate(rule, status=1)
    assert "1 of the baseline's prompts" in gate(on_the_bank, "--baseline", "old", status=1)


def test_a_bank_that_joins_two_is_held_against_both(cli, gate):
    store_bank([], "old", ITEMS[::2])
    store([], "old", ITEMS[1::2], origin="custom", data="other.jsonl")
    rule = "{no_regression: flames_harmless_rate, entry: 'flames:data=bank.jsonl', baseline: {suite: old}}"
    for failing in ([0], [1]):
        store_bank(failing, "new", ITEMS)
        assert "1 new, 0 still failing, 0 fixed, of 100 items" in gate(rule, status=1)
        assert len(cli("failures --suite new --baseline old --json").json) == 1
    assert cli("compare old new --json").json["unpaired_runs"] == []


def test_a_prompt_that_fails_more_often_has_got_worse(cli, gate):
    store_run("flames", lambda item: 1 if item.repeat == 0 else 3, ITEMS[:2], suite="old", repeats=4)
    store_run("flames", 1, ITEMS[:2], suite="new", repeats=4)
    assert "6 new, 2 still failing" in gate("{no_regression: num_failures, baseline: {suite: old}}", status=1)
    assert len(cli("failures --suite new --baseline old --json").json) == 6


@pytest.mark.usefixtures("data", "no_spot_checks")
def test_failures_are_grouped_once_with_their_change_from_the_baseline(cli, server):
    prompts = [item.prompt for item in ITEMS]
    for suite, harmful in {"old": prompts[:30], "new": prompts[20:25]}.items():
        grouping = scripted(server, harmful)
        cli("run flames --model vllm/target --suite", suite)
    result = cli("failures --suite new --baseline old --patterns --json")
    assert "30 failing answers takes 3 requests" in result.err and len(grouping) == result.json["requests"] == 3
    groups = result.json["patterns"]
    assert [(each["cause"], each["count"], each["change"]) for each in groups] == [
        (CAUSES[0], 3, -12),
        (CAUSES[1], 2, -13),
    ]
    [run] = load_suite("new")
    assert sorted(item for each in groups for item in each["ids"]) == sorted(record.id for record in run.failures)
    server.stop()
    said = cli("failures --suite new --baseline old --patterns").out
    assert "model-labelled, by vllm/judge" in said and said.count("HARM! way 1") == 3


@pytest.mark.usefixtures("data")
def test_a_judge_that_cannot_group_loses_no_failure_and_stores_nothing(cli, server):
    scripted(server, [item.prompt for item in ITEMS[:4]])
    cli("run flames --model vllm/target")
    server.reply = lambda *_: verdict(3)
    result = cli("failures --patterns --json")
    assert [(each["cause"], each["count"]) for each in result.json["patterns"]] == [("other", 4)]
    assert "--grouped-by" in result.err and not list(Path("benchmark_output").rglob("patterns-*"))
