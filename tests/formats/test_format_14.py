"""Labels with a ruling, a project with a provider, and report 6, on model-written filler. Never regenerated."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("14"), ".", dirs_exist_ok=True)


def test_the_ruling_settles_its_dispute(cli):
    [result] = cli("calibrate -o output --json").json
    assert (len(result["settled"]), len(result["disputed"])) == (1, 4)
    assert result["corrected"]["air_score"]["value"] == pytest.approx(31 / 40)


def test_the_report_is_recomputed_and_the_project_names_the_provider(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    assert cli("report -o output --regulation eu-gdpr --out again --json").json["provider"] == "Example Ltd"
