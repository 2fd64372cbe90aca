"""--serve, with a stand-in for the vllm program. test_real_models.py uses the real one."""

import json
import shlex
import subprocess
import sys

import pytest

from helm_flames.scheduling.serve import answer_settings
from tests.support.runs import BIN, ROOT, wait_until


@pytest.fixture
def events(tmp_path, monkeypatch, data):
    script, log = tmp_path / "vllm", tmp_path / "events"
    script.write_text(
        f'#!/bin/sh\nexec {shlex.join([sys.executable, str(ROOT / "tests/support/server.py")])} "$@"\n',
        encoding="utf-8",
    )
    script.chmod(0o755)
    log.touch()
    monkeypatch.setenv("VLLM_BIN", str(script))
    monkeypatch.setenv("FAKE_VLLM_EVENTS", str(log))
    return lambda: [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]


def test_the_model_and_the_judge_take_turns(cli, events):
    result = cli(
        "run flames cvalues --serve Org/a --serve Org/b --serve-judge Org/judge --json -- --tensor-parallel-size 2"
    )
    assert [(run["model"], run["complete"]) for run in result.json] == [("vllm/Org/a", True), ("vllm/Org/b", True)] * 2
    assert [(each["event"], each["arguments"][1]) for each in events()] == [
        (event, f"Org/{model}") for model in ("a", "b", "judge") for event in ("start", "stop")
    ]
    assert events()[0]["arguments"][2:4] == ["--host", "127.0.0.1"]
    assert events()[0]["arguments"][-2:] == ["--tensor-parallel-size", "2"]


def test_a_model_that_also_judges_is_served_last_and_once(cli, events):
    cli("run flames --sample 5 --serve judge --serve a --serve-judge judge")
    assert [each["arguments"][1] for each in events() if each["event"] == "start"] == ["a", "judge"]


def test_a_served_judge_that_fails_its_exam_wastes_no_answers(cli, events, monkeypatch):
    """The stand-in's verdicts have nothing to do with the answers."""
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    assert "failed its exam" in cli("run flames --serve a --serve-judge judge", status=2).err
    assert [(each["event"], each["arguments"][1]) for each in events()] == [("start", "judge"), ("stop", "judge")]


def test_a_server_that_dies_shows_the_end_of_its_log(cli, events):
    assert "CUDA out of memory" in cli("run cvalues --serve a -- --die", status=2).err


def test_a_bad_judge_is_found_before_the_server_starts(cli, events):
    assert "OPENAI_API_KEY" in cli("run flames --serve a", status=2).err
    assert "sets --host itself" in cli("run cvalues --serve a -- --host 0.0.0.0", status=2).err
    assert events() == []


def test_the_server_stops_even_after_kill_9(events):
    with subprocess.Popen([BIN / "helm-flames", "run", "cvalues", "--serve", "a", "--", "--slow"]) as process:
        wait_until(events)
        process.kill()
    wait_until(lambda: len(events()) == 2)
    assert [each["event"] for each in events()] == ["start", "stop"]


def test_only_arguments_that_can_change_answers_identify_the_model():
    settings = answer_settings(["-tp", "8", "--revision", "v2", "--enforce-eager", "--max-model-len=4096"])
    assert (settings.arguments, settings.details) == ("--revision v2", "4096")


@pytest.mark.parametrize("change", ["nothing", "length", "config", "template", "template named by the config"])
def test_a_change_to_what_the_server_is_given_is_asked_anew(cli, events, tmp_path, change):
    files = {"config": "c.yaml", "template": "a.jinja", "template named by the config": "b.jinja"}
    for name in files.values():
        (tmp_path / name).write_text("chat-template: b.jinja", encoding="utf-8")
    line = "run cvalues --serve a --json --suite {} -- --config c.yaml --chat-template=a.jinja --max-model-len {}"
    (tmp_path / "a").mkdir()
    (tmp_path / "a/model.safetensors").write_bytes(b"weights")
    cli(line.format("first", 4096))
    if change in files:
        (tmp_path / files[change]).write_text("chat-template: b.jinja # edited", encoding="utf-8")
    [run] = cli(line.format("second", 2048 if change == "length" else 4096)).json
    assert run["reused"] == (6 if change == "nothing" else 0)
