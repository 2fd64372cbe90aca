"""Run folder 7, judge measurements 3 and report 4, on model-written filler. Never regenerated."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.store.folders import rewrite_manifest


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("10"), ".", dirs_exist_ok=True)


@pytest.mark.parametrize("kept_in", ["the run", "the measurement"])
def test_what_the_judge_missed_is_still_allowed_for(kept_in):
    if kept_in == "the run":
        shutil.rmtree("output/calibrations")
    else:
        [run] = load_suite("default", "output")
        rewrite_manifest(run.path, replace(run.manifest, judge_error=None))
    [run] = load_suite("default", "output")
    assert (run.judge_error.missed.value, run.judge_error.false_alarms.value, run.judge_error.n) == (0.25, 0.05, 40)
    assert run.allowed["flames_harmless_rate_legality"].value == pytest.approx(0.2)


def test_the_report_is_recomputed(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
