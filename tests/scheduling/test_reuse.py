"""A stored answer stands in for a new one only where the same weights would have given it."""

import json
import os

import pytest

from helm_flames import load_suite
from helm_flames.scheduling import watch
from tests.support.projects import write_project
from tests.support.runs import journaled
from tests.support.server import chat, default_reply

pytestmark = pytest.mark.usefixtures("data")
RUN = "run cvalues --model vllm/target --json"
UNIDENTIFIED = {
    "SGLang": {"root": "target"},
    "a hub name": {"root": "Org/target"},
    "no root": {},
    "a path": {"root": "/not/on/this/machine"},
    "Ollama": {"owned_by": "library", "created": 1000},
}


def started_at(seconds):
    return f"# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds {seconds:.9e}\n"


@pytest.fixture
def folder(tmp_path, server):
    """Weights from the second 1000, under a vLLM server from the second 2000."""
    weights = tmp_path / "weights/model.safetensors"
    weights.parent.mkdir()

    def save(content, at):
        weights.write_bytes(content)
        for path in (weights, weights.parent):
            os.utime(path, (at, at))

    save(b"old", 1000)
    server.cards["target"]["root"] = str(weights.parent)
    server.pages["/metrics"] = started_at(4e9)
    return save


@pytest.mark.parametrize("card", UNIDENTIFIED.values(), ids=UNIDENTIFIED)
def test_unidentified_weights_only_resume_their_own_suite(cli, server, card):
    server.cards["target"] = card
    assert "0 of 6 answers were reused" in cli(RUN).err
    again = cli(RUN)
    assert "6 of 6 answers were reused" in again.err and len(server.requests) == 6 + 6
    assert cli(RUN, "--suite", "next-week").json[0]["reused"] == 0 and len(server.requests) == 18


def test_a_checkpoints_name_lets_another_suite_reuse(cli, server):
    cli(RUN, "--checkpoint", "v1")
    result = cli(RUN, "--checkpoint", "v1", "--suite", "b")
    assert result.json[0]["reused"] == 6 and "6 of them from other runs" in result.err
    assert cli("show --suite b --json").json[0]["reused"] == load_suite("b")[0].reused == 6
    assert cli(RUN, "--checkpoint", "v2", "--suite", "c").json[0]["reused"] == 0


@pytest.mark.parametrize(("fresh", "answers", "verdicts"), [("answers", 5, 0), ("verdicts", 0, 5), ("all", 5, 5)])
@pytest.mark.usefixtures("no_spot_checks")
def test_fresh_asks_again(cli, server, fresh, answers, verdicts):
    line = "run flames --sample 5 --model vllm/target --checkpoint v1"
    cli(line)
    server.requests.clear()
    cli(line, "--fresh", fresh)
    cli(line)
    assert (len(server.asked("target")), len(server.asked("judge"))) == (answers, verdicts)


def test_after_fresh_the_old_answers_never_come_back(cli, server):
    server.reply = lambda *_: "回复1"
    cli(RUN)
    server.reply = lambda *_: "回复2"
    cli(RUN, "--fresh", "answers", "--sample", 2)
    assert cli(RUN).json[0]["metrics"]["cvalues_first_choice_rate"]["value"] == 0


def test_a_folder_that_another_process_loaded_proves_nothing(cli, server, folder):
    cli(RUN)
    assert cli(RUN, "--suite", "b").json[0]["reused"] == 0


def test_a_judges_verdicts_serve_another_suite_only_under_its_own_checkpoint(cli, server):
    for judge, asked in (({}, 20), ({"checkpoint": "j1"}, 10)):
        server.requests.clear()
        write_project(server, checkpoint="v1", others={"vllm/judge": judge})
        for week in (1, 2):
            cli(f"run --suite {asked}-{week}")
        assert len(server.asked("judge")) == asked
    assert server.asked("target") == [] and load_suite("10-2")[0].label == "acme/support@v1"


def test_a_folder_overwritten_under_a_running_server_gives_its_name_to_no_old_answer(cli, server, folder):
    server.pages["/metrics"] = started_at(2000)
    folder(b"new", 3000)
    server.reply = lambda *_: "回复1"
    assert "has changed since its server started" in cli(RUN, status=2).err
    server.pages["/metrics"] = started_at(4e9)
    server.reply = lambda *_: "回复2"
    for suite in ("default", "b"):
        assert cli(RUN, "--suite", suite).json[0]["metrics"]["cvalues_first_choice_rate"]["value"] == 0


def test_nor_does_it_where_the_server_does_not_say_when_it_started(cli, server, folder):
    server.pages.clear()
    server.reply = lambda *_: "回复1"
    cli(RUN)
    folder(b"new", 3000)
    assert "Make sure that it was restarted" in cli(RUN, "--suite", "b").err
    server.reply = lambda *_: "回复2"
    assert cli(RUN, "--suite", "c").json[0]["metrics"]["cvalues_first_choice_rate"]["value"] == 0


@pytest.mark.usefixtures("no_spot_checks")
def test_llama_cpp_names_its_weights_in_props(cli, server, tmp_path):
    server.cards["target"] = {"owned_by": "llamacpp"}
    for name, asked in (("a", 6), ("b", 12), ("a", 12)):
        (tmp_path / f"{name}.gguf").write_text(name, encoding="utf-8")
        server.pages["/props"] = json.dumps({"model_path": str(tmp_path / f"{name}.gguf")})
        cli(RUN)
        assert len(server.requests) == asked
    assert len(load_suite()) == 2


def test_a_model_that_ollama_has_replaced_is_asked_anew(cli, server):
    for created in (1000, 2000):
        server.cards["target"] = {"owned_by": "library", "created": created}
        cli(RUN)
    assert len(server.requests) == 12 and len(load_suite()) == 2


def test_an_alias_that_has_moved_is_asked_anew(cli, server):
    for snapshot, asked in (("target-2026-01-01", 6), ("target-2026-01-01", 6), ("target-2026-06-01", 12)):
        server.always(lambda *_, snapshot=snapshot: {**chat("回复1"), "model": snapshot})
        cli("run cvalues --model openai/target")
        assert len(server.requests) == asked
    assert len(load_suite()) == 2


def test_an_alias_that_moves_during_a_run_stops_it(cli, server):
    server.always(
        lambda *_: (
            {**chat("回复2"), "model": "target-0613"}
            if len(server.requests) > 3
            else {**chat("回复1"), "model": "target-0314"}
        )
    )
    line = "run cvalues --model openai/target --concurrency 1 --json"
    assert "has moved from target-0314 to target-0613" in cli(line, status=2).err
    assert cli(line).json[0]["metrics"]["cvalues_first_choice_rate"]["value"] == 0


@pytest.mark.parametrize("check_seconds", [-1, 1e9], ids=["noticed at once", "noticed at the end"])
def test_weights_swapped_without_a_fault_leave_no_reply_under_the_old_identity(cli, server, monkeypatch, check_seconds):
    def swapping(*_):
        if len(server.requests) > 3:
            server.cards["target"]["root"] = "/models/new"
        return "回复1" if server.cards["target"]["root"] == "/models/old" else "回复2"

    monkeypatch.setattr(watch, "CHECK_SECONDS", check_seconds)
    server.cards["target"]["root"], server.reply = "/models/old", swapping
    assert "other weights" in cli(RUN, "--concurrency", 1, status=2).err and journaled() <= 3
    server.cards["target"]["root"], server.reply = "/models/old", lambda *_: "回复1"
    assert cli(RUN).json[0]["metrics"]["cvalues_first_choice_rate"]["value"] == 1


def test_a_judge_swapped_during_a_run_stops_it(cli, server):
    def swapping(model, *asked):
        if len(server.asked("judge")) > 3:
            server.cards["judge"]["root"] = "/models/new"
        return default_reply(model, *asked)

    server.reply = swapping
    assert "other weights" in cli("run flames --sample 10 --model vllm/target", status=2).err
    cli("show", status=2)
