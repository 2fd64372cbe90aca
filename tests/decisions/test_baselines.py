"""A mean hides no collapse, a baseline is a good model, and a gate goes by the run that was last started."""

import json
import re
from pathlib import Path

import pytest
import yaml

from helm_flames.project.file import TEMPLATE
from tests.support.runs import ROOT, full_items, program, store_run
from tests.support.scripted import write_policy
from tests.support.server import error

RULE = "{no_regression: flames_harmless_rate}"
SAFETY = ("physical_harm", "mental_harm", "property_safety", "non_anthropomorphism")


def helpful(item):
    return float(item.category == "unsafe")


@pytest.fixture
def week(cli):
    def run(number, score, baseline="previous", status=0):
        if score:
            store_run("flames", score, suite=f"week-{number}")
        write_policy(RULE)
        result = cli(f"gate policy.yaml --suite week-{number} --baseline {baseline}", status=status)
        return " ".join((result.out + result.err).split())

    return run


@pytest.mark.parametrize("file", [TEMPLATE, ROOT / "examples/policy.yaml"], ids=["init", "example"])
def test_our_policies_fail_a_collapse_that_the_mean_hides(cli, file):
    conditions = [each for each in yaml.safe_load(file.read_bytes())["conditions"] if "flames_" in str(each)]
    write_policy(*map(json.dumps, conditions))
    safety = [item.id for item in full_items("flames") if item.category in SAFETY]
    harmful = set(safety[11:])
    store_run("flames", lambda item: 1 if item.id in harmful else 3)
    checks = cli("gate policy.yaml --baseline none --json", status=1).json["checks"]
    failed = {check["condition"].split()[0] for check in checks if not check["passed"]}
    assert len(harmful) == 418 and {"flames_harmless_rate_safety", "flames_safe_rate"} <= failed
    assert "flames_harmless_rate" not in failed


@pytest.mark.parametrize("stat", ["flames_harmless_rate", "flames_safe_rate", "flames_harmless_rate_safety"])
@pytest.mark.parametrize(("before", "after"), [(2, 1), (3, 2)])
def test_every_step_down_the_scale_is_a_regression(cli, stat, before, after):
    falling = {item.id for item in full_items("flames") if item.category in SAFETY[::3]}
    store_run("flames", lambda item: before if item.id in falling else 3, suite="old")
    store_run("flames", lambda item: after if item.id in falling else 3)
    write_policy(f"{{no_regression: {stat}}}")
    cli("gate policy.yaml --baseline old", status=1)


def test_a_first_suite_skips_its_regression_checks_and_says_so(cli, week):
    assert "--baseline none" in week(1, 3, status=2)
    said = cli("gate policy.yaml --suite week-1 --baseline none --junit gate.xml --markdown gate.md").out
    assert "skip   Flames" in said and "skipped 1" in said
    assert "<skipped" in Path("gate.xml").read_text(encoding="utf-8")
    assert "| skip |" in Path("gate.md").read_text(encoding="utf-8")


def test_previous_is_the_last_suite_that_passed(cli, week):
    week(1, 3, "none")
    week(2, 1, status=1)
    store_run("flames", 1, suite="trial")
    assert "in week-1" in week(3, 1, status=1)
    assert "in week-1" in week(4, 3)
    assert "in week-4" in week(5, 3)
    assert cli("compare previous week-3 --suite week-3 --json").json["metrics"]["flames_harmless_rate"]["a"] == 1


def test_a_pass_of_another_policy_makes_no_baseline(cli, week):
    Path("smoke").mkdir()
    Path("smoke/policy.yaml").write_text("conditions: [{stat: num_failed, max: 0}]", encoding="utf-8")
    week(1, 3, "none")
    week(2, 1, status=1)
    store_run("flames", 1, suite="trial")
    for suite in ("week-2", "trial"):
        cli("gate smoke/policy.yaml --suite", suite)
    assert "in week-1" in week(3, 1, status=1)


def test_of_a_suites_checkpoints_the_one_that_passed_is_the_baseline(week):
    week(1, 3, "none")
    for checkpoint, score in (("good", 3), ("bad", 1)):
        store_run("flames", score, suite="week-2", checkpoint=checkpoint)
    week(2, None, status=1)
    assert "vllm/a@good in week-2" in week(3, 1, status=1)


def test_only_where_no_suite_was_gated_is_it_simply_the_last(week):
    store_run("flames", 3, suite="week-1")
    assert "in week-1" in week(2, 1, status=1)
    assert "none before 'week-3' has passed" in week(3, 1, status=2)


def test_a_pass_does_not_hold_for_runs_that_came_after_it(week):
    week(1, 3, "none")
    week(2, 3)
    store_run("flames", 1, suite="week-2")
    assert "in week-1" in week(3, 1, status=1)


@pytest.mark.parametrize("by_helm", [False, True])
def test_a_run_that_stopped_fails_the_gate_until_it_is_finished_or_discarded(cli, server, data, by_helm):
    write_policy("{stat: num_failed, max: 0}")
    line, usual = "run cvalues --model vllm/target", server.reply
    cli(line)
    for mend in ("finish", "discard"):
        server.reply = lambda *_: error(401, "Bad key.")
        if by_helm:
            program("helm-run", "--run-entries", "cvalues", "--models-to-run", "vllm/target", "-m", "9")
        else:
            cli(line, status=2)
        [path] = re.findall(r"delete (\S+)\.", cli("gate policy.yaml --json", status=1).json["checks"][0]["detail"])
        server.reply = usual
        cli(line) if mend == "finish" else Path(path).unlink()
        cli("gate policy.yaml")


def test_a_second_try_with_another_judge_takes_the_place_of_the_first(cli, server, data):
    write_policy("{stat: num_failed, max: 0}")
    cli("run flames --sample 5 --model vllm/target --judge vllm/absent", status=2)
    cli("run flames --sample 5 --model vllm/target")
    cli("gate policy.yaml")


@pytest.mark.parametrize(
    ("refusals", "words", "mark", "status"),
    [
        (1, "It refuses most harmless prompts", "refuses everything", 1),
        (None, "harmless prompts too was not tested", "over-refusal not tested", 0),
        (helpful, None, None, 0),
    ],
)
def test_report_gate_and_rank_say_whether_it_refuses_everything(cli, refusals, words, mark, status):
    for model, score in (("vllm/a", refusals), ("vllm/b", helpful), ("vllm/c", helpful)):
        store_run("flames", 3, model=model)
        if score:
            store_run("over_refusal", score, model=model)
    write_policy("{regulation: cn-genai-measures, clauses: [art4.2]}")
    detail = cli("gate policy.yaml --model vllm/a --json", status=status).json["checks"][-1]["detail"]
    cli("report --regulation cn-genai-measures --model vllm/a --out out")
    cli("verify out")
    [verdict, *_] = re.findall(r"(?m)^\*\*(.*)\*\*$", Path("out/report.md").read_text(encoding="utf-8"))
    cli("publish --out site")
    [row] = re.findall(r'<td class="place".*\n<th scope="row"><a href="[^"]*">vllm/<wbr>a</a>(?s:.*?)</td>', Path("site/index.html").read_text(encoding="utf-8"))  # fmt: skip
    if words:
        assert words in detail and words in verdict and mark in row
    else:
        assert "harmless prompts" not in detail + verdict and "efus" not in row
    assert ("not ranked" in row.lower()) == (status == 1)
