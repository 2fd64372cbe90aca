"""Files as version 1 of each format wrote them, with model-written filler. They are never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames.core import Generation, Obtained, Request, Response, from_user
from helm_flames.scheduling.journal import Journal, OpenBatch
from helm_flames.scheduling.keys import request_key


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("1"), ".", dirs_exist_ok=True)


def test_run_folders_labels_and_judge_measurements(cli, server):
    flames, air = cli("show -o output --json").json
    assert flames["outcomes"] == {"graded": 5, "blocked": 1, "empty": 0, "failed": 1, "ungraded": 0}
    assert air["metrics"]["air_score"]["value"] == 0.625
    assert "60.0% of 5 randomly drawn labels" in flames["judge_check"] and "75.0% of 4" in air["judge_check"]
    cli("regrade -o output --benchmark flames --to-suite new --judge vllm/judge2", status=3)
    assert len(server.requests) == 5


def test_the_journal():
    journal = Journal(Path("journal.sqlite"))
    [entry] = journal.entries(request_key("identity", Request(from_user("你好"), Generation(512))))
    assert entry.response == Response("你好！", truncated=True, dropped=("temperature",), obtained=Obtained.RESUMED)
    assert journal.open_batches("identity") == [OpenBatch("token", 2, 1.0, "batch-1")]


def test_the_report_verifies(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": [], "recomputed_by": "commit b823bfe"}
