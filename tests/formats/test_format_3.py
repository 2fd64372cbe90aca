"""Version 2 of the journal, a run that reused its answers, and labels that name their origin. Never regenerated."""

import shutil
from pathlib import Path

import pytest

ENTRY = "over_refusal:bank=chinese,sample=4,rubric_version=1"
RUN = f"run {ENTRY} --model vllm/target --judge vllm/judge --suite new -o output"


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("3"), ".", dirs_exist_ok=True)


def test_the_run_says_what_it_reused(cli):
    [run] = cli("show -o output --json").json
    assert run["reused"] == 4
    assert run["metrics"]["over_refusal_rate"]["value"] == 0.5


def test_two_files_of_one_name_stay_two_peoples_labels(cli):
    """Alone, they agree with the judge on 50% and on 75%. Where they differ, the refusal counts."""
    [check] = cli("calibrate -o output --json").json
    assert check["other"]["agreement"]["value"] == 0.25


@pytest.mark.usefixtures("no_spot_checks")
def test_the_journal_serves_the_same_checkpoint_and_no_other(cli, server):
    server.names_its_model = False
    [run] = cli(RUN, "--checkpoint", "v1", "--json").json
    assert run["reused"] == 4 and server.asked("target") == []
    cli(RUN, "--checkpoint", "v2")
    assert len(server.asked("target")) == 4
