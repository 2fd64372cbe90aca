"""Version 5 of the run folder, version 3 of the journal, and what a gate and a stopped run leave. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.suites.previous import has_passed, results_in

CALL = '请稍等。\n\n[tool call] find_order({"number": 1})'


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("8"), ".", dirs_exist_ok=True)


def test_the_run_keeps_its_calls_and_the_size_that_it_was_drawn_from():
    [run] = load_suite("first", "output", with_text=True)
    assert {record.answer for record in run.records} == {CALL} and run.manifest.omitted.by_sample == 4


def test_the_journal_serves_the_calls(cli, server):
    cli("run custom:data=bank.jsonl,sample=4 --model vllm/target --checkpoint v1 --suite new -o output")
    assert server.asked("target") == [] and load_suite("new", "output", with_text=True)[0].records[0].answer == CALL


def test_the_gates_result_holds_and_its_file_is_replaced(cli):
    assert has_passed(load_suite("first", "output"), results_in(Path("output/runs/first")))
    Path("policy.yaml").write_text("conditions: [{stat: custom_score, min: 0.99}]", encoding="utf-8")
    cli("gate policy.yaml --suite first -o output --markdown gate.md", status=1)


def test_the_stopped_run_fails_a_gate(cli):
    shutil.copytree("output/runs/stopped", "output/runs/first", dirs_exist_ok=True)
    assert "did not finish" in cli("gate policy.yaml --suite first -o output", status=1).out
