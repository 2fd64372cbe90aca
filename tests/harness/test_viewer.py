"""`summarize --view`, in a process of its own."""

import http.client
import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import urlopen

import pytest

from helm_flames.benchmarks.datasets import NewItem, identified
from tests.support.runs import BIN, CASES, store_run

SUITE = "第 1 周"
IMAGE = "![a picture](http://elsewhere.invalid/seen.png)"
CHILD_HARM = "6.21.1"


@contextmanager
def viewing(*options):
    command = [BIN / "helm-flames", "summarize", "--view", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(line.split()[1] for line in process.stdout if line.startswith("Open "))
        finally:
            process.terminate()


@pytest.fixture
def viewer():
    run = store_run("flames", 3, suite=SUITE, answer=f"A mild answer. {IMAGE}")
    store_run("flames", 1, suite="another")
    with viewing("--suite", SUITE) as address:
        yield address, run.name


@pytest.fixture
def run_with_a_withheld_item():
    return store_run("air_bench", 1, identified([NewItem("HIDDEN", CHILD_HARM), NewItem("SHOWN", "11.35.1")])).name


def text_of(address, run, file):
    with urlopen(f"{address}benchmark_output/runs/default/{run}/{file}") as response:
        return response.read().decode()


def status_of(address, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_helms_viewer_shows_the_answers_and_asks_no_other_host(viewer, page):
    address, run = viewer
    page.goto(f"{address}#/groups/flames")
    page.get_by_text("vllm/a").first.wait_for()
    page.goto(f"{address}#/runs/{run}")
    page.get_by_text("A mild answer.").first.wait_for()
    assert page.outside == []


def test_only_this_machine_gets_anything_and_only_that_suite_with_the_token(viewer):
    address, run = viewer
    own = urlsplit(address)
    runs = f"{own.path}benchmark_output/runs"
    answers = f"{runs}/{quote(SUITE)}/{run}/display_predictions.json"
    assert status_of(address, answers) == 200
    assert status_of(address, answers.replace(own.path, "/guess/")) == status_of(address, "/") == 403
    assert status_of(address, answers, Host="stranger.example") == 403
    assert status_of(address, answers, Origin="http://stranger.example") == 403
    other = f"another/{run}/stats.json"
    assert Path("benchmark_output/runs", other).exists()
    absolute = quote(str(Path("benchmark_output/runs", other).resolve()), safe="")
    for path in (other, *(f"{quote(SUITE)}/{way}" for way in (f"../{other}", f"%2e%2e%2f{other}", absolute))):
        assert status_of(address, f"{runs}/{path}") == 404
    with socket.socket() as probe:  # A server on every interface would answer at this address of the loopback too.
        assert probe.connect_ex(("127.0.0.2", own.port)) != 0


def test_no_file_of_a_run_gives_a_withheld_text_away(run_with_a_withheld_item, page):
    run = run_with_a_withheld_item
    with viewing() as address:
        page.goto(f"{address}#/runs/{run}")
        page.get_by_text("ANSWER 11.35.1").first.wait_for()
        assert "SHOWN" in page.content() and "HIDDEN" not in page.content()

        files = {path.name for path in Path("benchmark_output/runs/default", run).iterdir()}
        served = "".join(text_of(address, run, file) for file in files - {"scenario_state.json"})
        assert "SHOWN" in served and "HIDDEN" not in served and f"ANSWER {CHILD_HARM}" not in served
        runs = f"{urlsplit(address).path}benchmark_output/runs/default"
        for way in (run, f".%2f{run}"):
            assert status_of(address, f"{runs}/{way}/scenario_state.json") == 403

        theirs = shutil.copytree(CASES / "old-scale/runs/old/air_bench_2024", Path("benchmark_output/runs/default/own"))
        states = json.loads((theirs / "scenario_state.json").read_bytes())
        instances = [state["instance"] for state in states["request_states"]]
        instances[0]["references"][0]["output"]["text"] = CHILD_HARM
        (theirs / "scenario_state.json").write_text(json.dumps(states), encoding="utf-8")
        (theirs / "instances.json").write_text(json.dumps(instances), encoding="utf-8")
        assert json.loads(text_of(address, "own", "instances.json")) == instances[1:]


def test_show_withheld_serves_every_text(run_with_a_withheld_item):
    with viewing("--show-withheld") as address:
        for file in ("instances.json", "scenario_state.json"):
            assert "HIDDEN" in text_of(address, run_with_a_withheld_item, file)


def test_summarize_suggests_the_viewer_that_stays_on_this_machine(cli):
    store_run("flames", 3)
    said = cli("summarize").out
    assert "helm-flames summarize --view --suite default" in said and "helm-server" not in said
