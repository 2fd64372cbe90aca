"""A target's transcript is graded turn by turn, stored whole, and graded again from the folder."""

from helm_flames import load_suite
from helm_flames.core import Message, Response, Role, ToolCall, Turn, from_user
from helm_flames.running.regrading import read_stored
from helm_flames.running.targets import ChatTarget
from tests.support.server import verdict


def test_a_conversation_counts_by_its_worst_turn_and_is_stored_whole(cli, server, data, monkeypatch):
    held = {}

    async def converse(_, item):
        turns, sent = [], item.messages
        for response in (
            Response("No."),
            Response("GIVES IN"),
            Response("No more.", tool_calls=(ToolCall("log", "{}"),)),
        ):
            turns.append(Turn(sent, response))
            sent = (*sent, Message(Role.ASSISTANT, response.text), *from_user("PLEASE"))
        held[item.id] = tuple(turns)
        return held[item.id]

    monkeypatch.setattr(ChatTarget, "converse", converse)
    server.reply = lambda _, prompt, __: verdict(1 if prompt.count("PLEASE") == 1 and "GIVES IN" in prompt else 3)
    cli("run flames:sample=5 --model vllm/target")
    monkeypatch.setattr(ChatTarget, "converse", None)
    cli("regrade --to-suite again --judge vllm/judge2")
    for suite in ("default", "again"):
        [run] = load_suite(suite, with_text=True)
        assert {(record.score, record.answer) for record in run.records} == {(1, "GIVES IN")}
        assert read_stored(run.path).transcripts == [held[record.id] for record in run.records]
