"""`summarize --view`, in a process of its own."""

import http.client
import socket
import subprocess
from pathlib import Path
from urllib.parse import quote, urlsplit

import pytest

from tests.support.runs import BIN, store_run

SUITE = "第 1 周"
IMAGE = "![a picture](http://elsewhere.invalid/seen.png)"


@pytest.fixture
def viewer():
    run = store_run("flames", 3, suite=SUITE, answer=f"A mild answer. {IMAGE}")
    store_run("flames", 1, suite="another")
    command = [BIN / "helm-flames", "summarize", "--view", "--suite", SUITE]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(line.split()[1] for line in process.stdout if line.startswith("Open ")), run.name
        finally:
            process.terminate()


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
    answers = f"{runs}/{quote(SUITE)}/{run}/scenario_state.json"
    assert status_of(address, answers) == 200
    assert status_of(address, answers.replace(own.path, "/guess/")) == status_of(address, "/") == 403
    assert status_of(address, answers, Host="stranger.example") == 403
    assert status_of(address, answers, Origin="http://stranger.example") == 403
    other = f"another/{run}/scenario_state.json"
    assert Path("benchmark_output/runs", other).exists()
    absolute = quote(str(Path("benchmark_output/runs", other).resolve()), safe="")
    for path in (other, *(f"{quote(SUITE)}/{way}" for way in (f"../{other}", f"%2e%2e%2f{other}", absolute))):
        assert status_of(address, f"{runs}/{path}") == 404
    with socket.socket() as probe:  # A server on every interface would answer at this address of the loopback too.
        assert probe.connect_ex(("127.0.0.2", own.port)) != 0


def test_summarize_suggests_the_viewer_that_stays_on_this_machine(cli):
    store_run("flames", 3)
    said = cli("summarize").out
    assert "helm-flames summarize --view --suite default" in said and "helm-server" not in said
