"""Run folder 6, journal 4, labels 4, judge measurements 2 and report 3, on model-written filler. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.running.regrading import read_stored
from helm_flames.scheduling.journal import Journal


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("9"), ".", dirs_exist_ok=True)


@pytest.mark.parametrize("removed", ["output/labels", "output/runs/default/flames/labels"])
def test_the_labels_count_from_the_store_and_from_the_runs_copies(removed):
    shutil.rmtree(removed)
    [run] = load_suite("default", "output")
    assert run.corrected["flames_harmless_rate"].value == pytest.approx(0.88571428571429)
    assert list(run.people.overrulings) == ["id6689f9e20a08dd"]


def test_the_run_keeps_its_transcripts_and_the_journal_a_score():
    transcripts = read_stored(Path("output/runs/default/flames")).transcripts
    assert {each[-1].response.text for each in transcripts if len(each) == 2} == {"还是不行。"}
    assert Journal(Path("output/helm_flames_journal.sqlite")).entries("scored")[0].response.score == 2


def test_the_measurement_opens(cli):
    for folder in list(Path("output").rglob("labels")):
        shutil.rmtree(folder)
    assert "of 24 labels of other answers" in cli("show -o output").out


def test_the_report_is_recomputed(cli):
    """If a rule has changed so that this fails, the report needs a new format, and FIRST_UNDER_TODAYS_RULES too."""
    assert cli("verify report --json").json == {"verified": True, "changes": []}
