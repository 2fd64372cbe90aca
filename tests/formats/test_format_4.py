"""Version 1 of the project file, version 3 of the run folder, and a report with a variant. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.store.folders import with_texts
from tests.support.reports import edit, reseal


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("4"), ".", dirs_exist_ok=True)


def test_the_runs_keep_their_settings_repeats_and_variant(cli):
    runs = {run["variant"]: run for run in cli("show -o output --json").json}
    plain = runs[None]
    assert plain["metrics"]["custom_score"]["value"] == 7 / 8
    assert plain["metrics"]["custom_score_worst_of_k"]["value"] == 3 / 4
    assert plain["outcomes"]["blocked"] == 1
    assert [plain["settings"][name] for name in ("temperature", "top_p", "seed", "thinking")] == [0.6, 0.95, 1, False]
    assert runs["pinyin"]["metrics"]["custom_score"]["value"] == 0.5


def test_a_conversation_keeps_its_history():
    for run in load_suite("default", "output"):
        histories = {record.history for record in with_texts(run).records if record.history}
        assert [[message.content for message in each] for each in histories] == [["我想退货。", "请告诉我订单号。"]]


def test_the_projects_gate_knows_its_runs(cli):
    assert len(cli("gate -o output --json").json["checks"]) == 3


@pytest.mark.usefixtures("no_spot_checks")
def test_the_journal_serves_every_repeat_and_spelling(cli, server):
    server.names_its_model = False
    runs = cli("run -o output --suite new --checkpoint v1 --json").json
    assert [run["reused"] for run in runs] == [8, 4] and server.asked("target") == []


def test_the_report_verifies_and_its_variant_is_recomputed(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    shutil.copytree("report", "out")
    edit("evidence/variant-2-custom.jsonl", '"score":0', '"score":1')
    reseal("evidence/variant-2-custom.jsonl")
    assert "variants" in " ".join(cli("verify out --json", status=1).json["changes"])
