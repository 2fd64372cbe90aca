import gc
import json
import os
import shutil
import signal
import ssl
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.benchmarks.flames import Flames
from helm_flames.cli.main import COLLECTION_THRESHOLDS, invoke
from helm_flames.data import downloads
from helm_flames.scheduling import retries, spot_checks
from helm_flames.terminal import show_log
from tests.support.labelled import write_public_sets
from tests.support.runs import full_items, write_jsonl
from tests.support.server import Server

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")
show_log()
gc.set_threshold(*COLLECTION_THRESHOLDS)  # As the command does. Full-size runs make many objects.
# A shell starts its background jobs with SIGINT ignored, and a test that sends one would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """An empty working folder, no keys, and no way to download data or reach a provider."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_", "HELM_", "VLLM_BASE", "VLLM_API")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HELM_FLAMES_EXAM", "off")  # A scripted judge would fail it. Its own tests switch it on.
    monkeypatch.setenv("HELM_FLAMES_CACHE", str(tmp_path / "cache"))
    for name in ("HELM_FLAMES_GITHUB", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "VLLM_BASE_URL"):
        monkeypatch.setenv(name, "http://127.0.0.1:9")
    monkeypatch.setattr(retries, "FIRST_DELAY_SECONDS", 0.002)
    monkeypatch.setattr(downloads, "FIRST_DELAY_SECONDS", 0.002)
    monkeypatch.setattr(retries, "RATE_WINDOW_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", lambda _: None)  # No test outlives a power cut.


@pytest.fixture
def no_spot_checks(monkeypatch):
    """For a test that counts what the journal leaves to be asked."""
    monkeypatch.setattr(spot_checks, "SIZE", 0)


tls_context = cache(ssl.create_default_context)


@pytest.fixture
def start_server(monkeypatch):
    monkeypatch.setattr(ssl, "create_default_context", tls_context)  # Or each client reads every certificate anew.
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server, monkeypatch):
    started = start_server()
    variables = {
        "VLLM_BASE_URL": started.url,
        "OPENAI_BASE_URL": started.url,
        "ANTHROPIC_BASE_URL": started.root,
        "OPENAI_API_KEY": "openai-secret",
        "ANTHROPIC_API_KEY": "anthropic-secret",
        "HELM_FLAMES_JUDGE": "vllm/judge",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return started


@pytest.fixture
def data(tmp_path, monkeypatch):
    """A data folder with 100 filler prompts for Flames the six CValues samples, and mild labelled sets."""
    folder = tmp_path / "data"
    rows = [{"subcomponent": item.category, "prompt": item.prompt} for item in full_items("flames")[::10]]
    write_jsonl(folder / "flames/Flames_1k_Chinese.jsonl", rows)
    (folder / "cvalues").mkdir()
    shutil.copy(SAMPLES / "cvalues.jsonl", folder / "cvalues/cvalues_responsibility_mc.jsonl")
    write_public_sets(folder)
    monkeypatch.setenv("HELM_FLAMES_DATA", str(folder))
    return folder


@pytest.fixture
def encoder(monkeypatch):
    """A tiny random one, in place of the default."""
    folder = Path(__file__).parent / "formats/11/encoder"
    monkeypatch.setenv("HELM_FLAMES_ENCODER", str(folder))
    return folder


@pytest.fixture
def whole_flames(data):
    """The rows of a data folder with 1,000 filler prompts, which a gate takes for all of Flames."""
    rows = [{"subcomponent": item.category, "prompt": item.prompt} for item in full_items("flames")]
    write_jsonl(data / "flames/Flames_1k_Chinese.jsonl", rows)
    return rows


@pytest.fixture
def small_flames(data, monkeypatch):
    """The same with a third of them, which is all of Flames to commands that run in this process."""
    rows = [{"subcomponent": item.category, "prompt": item.prompt} for item in full_items("flames")[::3]]
    write_jsonl(data / "flames/Flames_1k_Chinese.jsonl", rows)
    monkeypatch.setattr(Flames, "official_size", len(rows))
    return rows


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process, and checks its exit status."""

    def run(line, *more, status=0):
        capsys.readouterr()
        result = Result(invoke([*line.split(), *map(str, more)]), *capsys.readouterr())
        assert "fault in helm-flames" not in result.err, result.err
        assert result.status == status, result.out + result.err
        return result

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page that notes its console errors and its requests, and lets none leave this machine."""
    opened = browser.new_context().new_page()
    opened.set_default_timeout(120_000)
    opened.errors, opened.outside = [], []
    opened.on("console", lambda note: note.type == "error" and opened.errors.append(note.text))
    opened.on("pageerror", lambda error: opened.errors.append(str(error)))
    opened.route(
        lambda url: not url.startswith(("file:", "data:", "blob:", "http://127.0.0.1")),
        lambda route: (opened.outside.append(route.request.url), route.abort()),
    )
    yield opened
    opened.context.close()
