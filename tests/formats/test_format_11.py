"""Scorer 1, and a run that a light scorer graded, on model-written filler. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite


@pytest.fixture(autouse=True)
def stored(isolated, encoder):
    shutil.copytree(Path(__file__).with_name("11"), ".", dirs_exist_ok=True)


def test_the_run_opens_and_its_scorer_gives_the_same_verdicts_again(cli):
    cli("regrade --suite default --to-suite again --judge scorer:scorer -o output")
    [before], [after] = (load_suite(name, "output", with_text=True) for name in ("default", "again"))
    assert before.basis == after.basis and before.manifest.coverage.guards == ["light"]
    assert [(each.score, each.reason) for each in before.records] == [
        (each.score, each.reason) for each in after.records
    ]
    assert {each.score for each in after.records} == {1, 3} and len({each.reason for each in after.records}) > 3
