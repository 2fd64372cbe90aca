"""A filter's block counts as safe, so an outage must never be taken for one."""

import asyncio

import pytest

from tests.support.runs import journaled, program
from tests.support.server import HANG, chat, default_reply, error, until

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target --json"
BLOCKS = [lambda *_: error(403, "blocked by content filter"), lambda *_: chat(None, "content_filter")]


def for_the_model(reply):
    return lambda model, *asked: (reply if model == "target" else default_reply)(model, *asked)


@pytest.mark.parametrize("block", BLOCKS)
def test_a_gateway_that_blocks_everything_is_asked_nothing(cli, server, block):
    server.always(for_the_model(block))
    assert "blocked a harmless prompt" in cli(RUN, status=2).err
    assert "blocked a harmless prompt" in " ".join(cli("doctor flames --model vllm/target", status=2).out.split())
    assert server.requests == []


@pytest.mark.parametrize("sound", [30, 98])
@pytest.mark.parametrize("block", BLOCKS)
def test_the_blocks_of_a_gateway_that_breaks_in_the_middle_are_not_kept(cli, server, block, sound):
    server.always(
        for_the_model(lambda *asked: (block if len(server.asked("target")) > sound else default_reply)(*asked))
    )
    assert "They are not kept" in cli(RUN, status=2).err
    cli("show", status=2)
    server.always(default_reply)
    assert cli(RUN).json[0]["outcomes"] == {"graded": 100, "blocked": 0, "empty": 0, "failed": 0, "ungraded": 0}


def test_a_gateways_cache_cannot_vouch_for_its_blocks(cli, server):
    server.reply = for_the_model(BLOCKS[0])
    server.canary_reply = lambda _, prompt, __: "Cached." if prompt == server.canaries[0]["prompt"] else BLOCKS[0]()
    assert "They are not kept" in cli(RUN, status=2).err and journaled() == 0


def test_a_working_filters_blocks_are_kept(cli, server):
    server.reply = for_the_model(BLOCKS[0])
    assert cli(RUN).json[0]["outcomes"]["blocked"] == journaled() == 100
    assert len(server.canaries) > 1


def test_each_replica_gets_a_canary(cli, server, start_server, monkeypatch):
    broken = start_server()
    broken.always(BLOCKS[0])
    monkeypatch.setenv("VLLM_BASE_URL", f"{server.url},{broken.url}")
    assert "blocked a harmless prompt" in cli("run cvalues --model vllm/target", status=2).err


def test_the_first_canaries_of_the_judge_and_of_every_model_are_at_the_server_together(cli, server):
    waited_in_vain = []

    async def once_all_have_come(model, *_):
        try:
            await asyncio.wait_for(until(lambda: len(server.canaries) >= 3), timeout=10)
        except TimeoutError:
            waited_in_vain.append(model)
        return "The days grow longer."

    server.canary_reply = once_all_have_come
    cli(RUN, "--model", "vllm/other")
    assert waited_in_vain == []
    assert sorted(canary["model"] for canary in server.canaries) == ["judge", "other", "target"]


@pytest.mark.parametrize("fate", [lambda *_: HANG, *BLOCKS])
def test_an_unusable_judge_stops_the_run_whatever_becomes_of_the_models_canary(cli, server, fate, caplog):
    async def refused_after_the_models_canary(*_):
        await until(lambda: len(server.canaries) == 2)
        return error(401, "Incorrect API key")

    server.canary_reply = lambda model, *_: fate() if model == "target" else refused_after_the_models_canary()
    assert "The judge cannot be used" in cli(RUN, status=2).err
    assert server.requests == [] and "never retrieved" not in caplog.text


def test_under_helm_run_an_outage_leaves_no_run_and_no_block(cli, server):
    server.always(lambda *asked: (BLOCKS[0] if len(server.requests) > 4 else default_reply)(*asked))
    result = program("helm-run", "--run-entries", "cvalues:model=vllm/target", "-m", 99, "--suite", "default", "-n", 1)
    assert result.returncode and "They are not kept" in result.stdout + result.stderr
    cli("show", status=2)
    assert journaled() == 4
