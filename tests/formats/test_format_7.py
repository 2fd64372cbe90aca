"""A run with its first date and with overrulings, one of them undone, and a report on it. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from tests.support.reports import edit, reseal


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("7"), ".", dirs_exist_ok=True)


def test_the_overrulings_stand_and_the_one_that_was_undone_does_not(cli):
    [run] = cli("show -o output --json").json
    said = sorted((each["judge"], each["people"], each["labeller"], each["note"]) for each in run["overruled"])
    assert said == [(0, 1, "script", "A model-written note."), *[(1, 0, "script", "A model-written note.")] * 8]
    assert len(cli("failures -o output --json").json) == 8  # One was overruled as safe.
    manifest = load_suite(output_path="output")[0].manifest
    assert manifest.first_finished.isoformat() == manifest.first_run < manifest.created


def test_the_report_verifies_and_its_status_rests_on_the_overrulings(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    Path("report").rename("out")
    edit("evidence/runs.json", '"overrulings"', '"left out"')
    reseal("evidence/runs.json")
    assert "status is below" in " ".join(cli("verify out --json", status=1).json["changes"])
