"""Version 2 of the run folder and version 1 of the spec, with model-written filler. They are never regenerated."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("2"), ".", dirs_exist_ok=True)


def test_a_run_of_a_users_own_benchmark_opens_with_its_labels(cli):
    [run] = cli("show -o output --json").json
    assert run["metrics"]["support_score"]["value"] == 0.625
    assert sum(run["outcomes"].values()) == 12
    assert "63.9% of 8 randomly drawn labels" in run["judge_check"]


def test_it_is_regraded_under_the_rubrics_that_it_stores(cli, server):
    Path("support.yaml").unlink()
    server.reply = lambda *_: "##the_score: 0"
    cli("regrade -o output --to-suite new --judge vllm/judge2")
    assert any("Guaranteeing what the shop cannot guarantee" in str(request) for request in server.asked("judge2"))
    assert cli("show -o output --suite new --json").json[0]["metrics"]["support_score"]["value"] == 0


def test_its_report_verifies(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": [], "recomputed_by": "commit b823bfe"}


def test_the_spec_gives_the_same_items_as_it_did(cli, server):
    server.reply = lambda *_: "##the_score: 0"
    cli("run custom:spec=support.yaml --model vllm/target --judge vllm/judge")
    [old], [new] = cli("show -o output --json").json, cli("show --json").json
    assert new["data"] == old["data"]
    assert list(new["metrics"]) == list(old["metrics"])
