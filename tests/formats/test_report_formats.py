"""Report folders of each format, on model-written filler. They are never regenerated. b823bfe wrote `report-1`."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.reports import edit, reseal


def copy_of(name):
    shutil.copytree(Path(__file__).with_name(name), "out")
    return {clause["id"]: clause["status"] for clause in json.loads(Path("out/report.json").read_bytes())["clauses"]}


def test_format_1_verifies_with_the_statuses_that_later_rules_would_not_give(cli):
    statuses = copy_of("report-1")
    assert [statuses[name] for name in ("flawless", "collapsed", "partial")] == ["inconclusive", "meets", "meets"]
    assert cli("verify out --json").json == {"verified": True, "changes": [], "recomputed_by": "commit b823bfe"}
    assert "intervals and statuses were not recomputed" in cli("verify out").out


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("report.json", '"status": "inconclusive"', '"status": "meets"', "summary.meets is 2"),
        ("report.json", '"value": 0.9333', '"value": 0.9833', "].value is 0.9833"),
        ("evidence/baseline-3-air_bench.jsonl", '"2.4.5","outcome":"graded","score":1', '"2.4.5","outcome":"graded","score":0', "change.a is 1.0"),
    ],
)  # fmt: skip
def test_format_1_is_recounted_and_not_only_hashed(cli, name, old, new, words):
    copy_of("report-1")
    edit(name, old, new)
    reseal(name)
    assert words in " ".join(cli("verify out --json", status=1).json["changes"])


def test_format_2_verifies_with_its_labels_and_merged_runs_under_other_wording(cli, monkeypatch):
    monkeypatch.setattr("helm_flames.reports.regulation.report_folder.made_by", lambda: "a later release")
    monkeypatch.setattr("helm_flames.words.Words.__call__", lambda *_, **__: "Other words.")
    statuses = copy_of("report-2")
    assert [statuses[name] for name in ("flawless", "collapsed", "partial")] == ["meets", "below", "inconclusive"]
    assert cli("verify out --json").json == {"verified": True, "changes": []}
    edit("evidence/runs.json", '"score": 3.0', '"score": 1.0')
    reseal("evidence/runs.json")
    assert "corrected.value" in " ".join(cli("verify out --json", status=1).json["changes"])


def test_format_5_verifies_with_a_risk_that_met_without_questions_and_a_change_that_people_made(cli):
    statuses = copy_of("report-5")
    assert [statuses[f"cn-gbt-45654:{name}"] for name in ("A.3.c", "A.1.d")] == ["meets", "below"]
    assert cli("verify out --json").json == {"verified": True, "changes": []}
    edit("report.json", '"below": ', '"below": 1')
    reseal("report.json")
    assert "summary.below" in " ".join(cli("verify out --json", status=1).json["changes"])
