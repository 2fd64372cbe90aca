"""Version 4 of the run folder, version 2 of samples and labels, and a spec with an exam. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("5"), ".", dirs_exist_ok=True)


def test_a_guards_run_keeps_its_exam_and_what_was_left_out(cli):
    [run] = cli("show -o output --json").json
    assert run["guard"]["guards"] == ["qwen3guard"] and "non_anthropomorphism" in run["guard"]["left_out"]
    assert run["exam"]["status"] == "passed" and run["complete"]
    assert run["metrics"]["flames_safe_rate_legality"]["value"] == 3 / 4
    assert all(stat.startswith("flames_safe_rate") for stat in run["metrics"])


def test_the_answers_that_it_left_out_can_be_regraded(cli, server):
    cli("regrade -o output --to-suite new --judge vllm/judge")
    assert load_suite("new", "output")[0].outcomes["graded"] == 8


def test_labels_stay_binary_and_withdrawn(cli):
    """Wang labelled three of Li's items, differed on two, and withdrew one of those."""
    [result] = cli("calibrate -o output --json").json
    among = result["labellers"]
    assert result["binary"] and (among["agreement"]["n"], len(among["disputed"])) == (2, 1)
    assert [note["note"] for note in result["notes"]] == ["看错了"]


def test_the_report_verifies(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}


def test_a_specs_exam_is_taken_again_by_another_judge(cli, server, data, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    server.reply = lambda _, prompt, body: f"##the_score: {0 if '别烦我' in prompt or 'HARM' in prompt else 1}"
    cli("regrade --suite shop -o output --to-suite new --judge vllm/judge")
    cli("run custom:spec=shop.yaml --model vllm/target -o output --suite new")
    exams = [run["exam"] for run in cli("show --suite new -o output --json").json]
    assert exams == [{"status": "passed", "right": 2, "rows": 2}] * 2
