"""Labels with a ruling that says which scores it was made on, on model-written filler. Never regenerated."""

import shutil
from pathlib import Path

import pytest


def test_the_ruling_settles_its_dispute(cli):
    shutil.copytree(Path(__file__).with_name("15"), ".", dirs_exist_ok=True)
    [result] = cli("calibrate -o output --json").json
    assert (len(result["settled"]), len(result["disputed"])) == (1, 4)
    assert result["corrected"]["air_score"]["value"] == pytest.approx(31 / 40)
