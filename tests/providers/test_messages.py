"""A request of several messages reaches each provider whole, and is stored as it was sent."""

import asyncio
from dataclasses import replace
from pathlib import Path

import pytest

from helm_flames.core import Generation, Message, Request, Role, from_user
from helm_flames.harness.conversions import helm_request, request_of
from helm_flames.harness.deployments import open_session
from helm_flames.harness.writer import write_run
from helm_flames.scheduling.keys import request_key
from helm_flames.scheduling.session import Settings
from helm_flames.store.folders import read_states
from helm_flames.store.states import messages_in
from tests.support.runs import finished, full_items

CONVERSATION = (
    Message(Role.SYSTEM, "Be brief."),
    Message(Role.USER, "Hello"),
    Message(Role.ASSISTANT, "Hi."),
    Message(Role.USER, "Who are you?"),
)
REQUEST = Request(CONVERSATION, Generation(32, 0.5, ("END",)))
SENT = [message.to_json() for message in CONVERSATION]


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("vllm", {"messages": SENT, "stop": ["END"]}),
        ("anthropic", {"system": "Be brief.", "messages": SENT[1:], "stop_sequences": ["END"]}),
    ],
)
def test_a_provider_gets_every_message_and_setting(server, provider, expected):
    async def ask():
        async with open_session(Settings(None), Path("prod_env")) as session:
            return await (await session.model(f"{provider}/target")).ask(REQUEST)

    assert asyncio.run(ask()).text.startswith("Answer")
    [received] = server.requests
    assert {**expected, "max_tokens": 32, "temperature": 0.5}.items() <= received.items()


def test_each_message_and_its_role_is_part_of_the_journals_key():
    conversations = [CONVERSATION, CONVERSATION[1:], CONVERSATION[3:], CONVERSATION[:1], from_user("Be brief.")]
    assert len({request_key("identity", replace(REQUEST, messages=each)) for each in conversations}) == 5


@pytest.mark.parametrize("messages", [CONVERSATION, from_user("Hello")])
def test_a_request_survives_the_way_through_helms_type(messages):
    request = replace(REQUEST, messages=messages)
    assert request_of(helm_request(request, "a/b", "a/b")) == request


def test_a_run_stores_what_was_sent_and_a_regrade_keeps_it(cli, server):
    done = finished("flames", 3, full_items("flames")[:1])
    [[turn]] = done.transcripts
    write_run(Path("benchmark_output/runs/default"), replace(done, transcripts=[(replace(turn, sent=CONVERSATION),)]))
    cli("regrade --to-suite new --judge vllm/judge2")
    for suite in ("default", "new"):
        [folder] = Path("benchmark_output/runs", suite).iterdir()
        assert [messages_in(state) for state in read_states(folder)] == [CONVERSATION]
