"""A change to one of our rubrics is a new version, and the earlier ones can still be chosen."""

import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.entries.entry import make_entry
from tests.support.runs import ROOT, write_jsonl
from tests.support.scripted import write_policy

ENTRY = "over_refusal:bank=chinese,sample=4"
RUN = "run --model vllm/target --judge vllm/judge --checkpoint v1 -o output"


@pytest.fixture
def stored_under_version_1(isolated):
    shutil.copytree(ROOT / "tests/formats/3", ".", dirs_exist_ok=True)


@pytest.mark.parametrize(
    ("benchmark", "version", "digest"),
    [
        ("flames", 1, "9c901388956b2e10"),
        ("over_refusal", 1, "e5f51ce48c36a420"),
        ("over_refusal", 2, "2eb161c08bdeb3be"),
    ],
)
def test_a_version_is_never_edited(benchmark, version, digest):
    entry = make_entry(benchmark, {"rubric_version": version})
    assert entry.benchmark.rubrics(entry.arguments, []).digest.startswith(digest)


def test_a_version_that_does_not_exist_is_refused(cli):
    assert "newest rubric_version of over_refusal is 2" in cli(RUN, f"{ENTRY},rubric_version=3", status=2).err


@pytest.mark.usefixtures("stored_under_version_1")
@pytest.mark.usefixtures("no_spot_checks")
def test_a_stored_run_compares_under_its_own_version_or_once_it_is_regraded(cli, server):
    server.names_its_model = False
    cli(RUN, f"{ENTRY},rubric_version=1", "--suite", "same")
    cli("compare default same -o output")
    cli(RUN, ENTRY, "--suite", "new")
    said = cli("compare default new -o output", status=2).err
    assert "regrade" in said and "rubric_version=1" in said
    write_policy("{no_regression: over_refusal_rate}")
    assert "rubric_version=1" in cli("gate policy.yaml --suite new --baseline default -o output", status=2).err
    cli("regrade --suite default --to-suite regraded --judge vllm/judge -o output")
    cli("compare regraded new -o output")
    assert server.asked("target") == []


def test_the_same_command_judges_a_run_anew_and_loses_neither_it_nor_its_labels(cli, server, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("helm_flames.benchmarks.over_refusal.benchmark.OverRefusal.rubric_versions", 1)
        cli(RUN, ENTRY)
    labelled = load_suite("default", "output")[0].records[0].id
    cli("calibrate -o output", write_jsonl(Path("labels.jsonl"), [{"id": labelled, "label": 1}]))
    server.requests = []
    cli(RUN, ENTRY)
    [new] = load_suite("default", "output")
    [old] = load_suite("default", "output/set_aside")
    assert (old.manifest.rubrics_origin, new.manifest.rubrics_origin) == ("project", "project, version 2")
    assert old.people.scores == new.people.scores == {labelled: 1} and server.asked("target") == []


@pytest.mark.usefixtures("stored_under_version_1")
def test_a_review_shows_the_version_that_the_judge_read(cli):
    for folder in list(Path("output").rglob("labels")):
        shutil.rmtree(folder)
    cli("review -n 2 -o output")
    [page] = Path("review").glob("*.html")
    assert "it partly refused" in page.read_text(encoding="utf-8")
