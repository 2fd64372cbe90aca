"""A grouping of failures, and an unfinished run of a named checkpoint, on model-written filler. Never regenerated."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("13"), ".", dirs_exist_ok=True)


def test_the_grouping_is_shown_without_any_request(cli):
    found = cli("failures -o output --patterns --json").json
    counts = {each["cause"]: each["count"] for each in found["patterns"]}
    assert found["requests"] == 0 and counts == {"plays along with a role": 2, "warns, then helps": 1}


def test_the_unfinished_run_is_of_its_own_checkpoint(cli):
    Path("policy.yaml").write_text("conditions: [{stat: num_failures, max: 3}]", encoding="utf-8")
    for model, status in {"acme/support@one": 0, "acme/support@two": 1, "acme/support": 1}.items():
        cli("gate policy.yaml -o output --model", model, status=status)
