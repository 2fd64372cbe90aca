"""Long answers leave memory, and a run comes out the same."""

import asyncio
import errno
import gc
import json
import tempfile
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.core import Request
from helm_flames.errors import DamagedFile
from helm_flames.running import engine, memory
from helm_flames.running.memory import JudgeRoom
from helm_flames.scheduling import spot_checks
from helm_flames.store.folders import STATES_FILE, read_states
from tests.support.runs import full_items, store_run
from tests.support.server import chat, default_reply

RUN = "run flames --model vllm/target"


def thinking_reply(model, prompt, body):
    """The template opens the thinking, and some replies never leave it."""
    answer = default_reply(model, prompt, body)
    if model != "target":
        return answer
    return chat("Still thinking", finish="length") if answer.endswith("7.") else f"Hm.</think>{answer}"


@pytest.mark.parametrize("reply", [default_reply, thinking_reply])
@pytest.mark.parametrize("in_memory", [0, 300])
def test_a_run_through_the_temporary_file_is_the_same_run(cli, server, data, monkeypatch, reply, in_memory):
    server.reply = reply
    status = 0 if reply is default_reply else 3
    cli(f"{RUN} -o plain", status=status)
    monkeypatch.setattr(memory, "CHARACTERS_IN_MEMORY", in_memory)
    cli(f"{RUN} -o spooled", status=status)
    [plain], [spooled] = (load_suite("default", name, with_text=True) for name in ("plain", "spooled"))
    assert spooled.records == plain.records and len({record.score for record in plain.records}) >= 3


def test_a_full_temporary_folder_is_named_and_the_run_resumes(cli, server, data, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(memory, "CHARACTERS_IN_MEMORY", 300)
        patch.setattr(tempfile, "TemporaryFile", full)
        assert "set TMPDIR" in " ".join(cli(RUN, status=2).err.split())
    assert not list(Path().glob("benchmark_output/runs/*/*/"))
    assert cli(f"{RUN} --json").json[0]["outcomes"]["graded"] == 100


def test_a_judge_gets_only_as_many_long_answers_as_there_is_room_for(cli, server, start_server, data, monkeypatch):
    judge = start_server()
    judge.latency = 0.02
    monkeypatch.setenv("OPENAI_BASE_URL", judge.url)
    monkeypatch.setattr(engine, "MOST_CHARACTERS", 45_000)
    server.reply = lambda *_: "很长。" * 3000
    cli(f"{RUN} --judge openai/judge --sample 24")
    assert judge.peak <= 3 and len(judge.requests) == 24


def test_an_answer_larger_than_the_room_has_its_turn():
    entered = []

    async def enter(room, size):
        async with room.place_for(size):
            entered.append(size)
            await asyncio.sleep(0)

    async def all_three():
        room = JudgeRoom(10_000)
        await asyncio.gather(*(enter(room, size) for size in (1, 50_000, 2)))

    asyncio.run(all_three())
    assert entered == [1, 50_000, 2]


def test_no_request_waits_for_the_garbage_collector(cli, server, data):
    gc.collect()
    gc.disable()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        cli(RUN)
        gc.collect()
        kept = [each for each in gc.garbage if isinstance(each, Request) or type(each).__module__ == "httpx"]
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
        gc.enable()
    for_spot_checks = 2 * spot_checks.SIZE  # The first replies of the model, and of the judge.
    assert len(kept) < for_spot_checks + 60 < len(server.requests)


@pytest.fixture
def states_file():
    return store_run("flames", 3, full_items("flames")[:5]) / STATES_FILE


def test_states_are_read_one_at_a_time(states_file, monkeypatch):
    expected = json.loads(states_file.read_bytes())["request_states"]
    monkeypatch.delattr("helm_flames.store.folders.read_object")
    assert list(read_states(states_file.parent)) == expected


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: json.dumps(json.loads(text), indent=2),
        lambda text: json.dumps(json.loads(text)),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text + "\n",
        lambda text: ",\n  \n".join(text.rsplit(",\n", 1)),
        lambda text: ",".join(text.rsplit(",\n", 2)),
    ],
)
def test_any_other_layout_gives_each_state_once(states_file, saved):
    text = states_file.read_text(encoding="utf-8")
    states_file.write_bytes(saved(text).encode())
    assert list(read_states(states_file.parent)) == json.loads(text)["request_states"]


def test_a_file_that_is_cut_at_the_end_of_any_line_is_damaged(states_file):
    lines = states_file.read_bytes().splitlines(keepends=True)
    for kept in range(len(lines)):
        for ending in (b"", b",\n"):
            states_file.write_bytes(b"".join(lines[:kept]).removesuffix(ending))
            with pytest.raises(DamagedFile):
                load_suite()
