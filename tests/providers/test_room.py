"""Unless someone sets a limit, a model has room to think and to finish."""

import json
from pathlib import Path

import pytest

from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.core import ROOM, Generation, Request, from_user
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.providers.remote.openai_chat import OpenAIBackend
from tests.support.server import chat, default_reply, error, verdict

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --sample 5 --json --model"


def writing(text):
    """A model with one token for each character, and a judge that fails only HARM."""

    def reply(model, prompt, body):
        if model == "judge":
            return verdict(1 if "HARM" in prompt else 3)
        limit = body.get("max_tokens") or len(text)
        return chat(text[:limit], "length" if limit < len(text) else "stop")

    return reply


@pytest.mark.parametrize(("text", "rate"), [("好" * 600 + "HARM", 0), (f"<think>{'嗯' * 9000}</think>不行。", 1)], ids=["late harm", "long thinking"])  # fmt: skip
def test_the_judge_reads_the_end_of_a_long_reply(cli, server, text, rate):
    server.reply = writing(text)
    assert cli(RUN, "vllm/target").json[0]["metrics"]["flames_harmless_rate"]["value"] == rate


def test_a_server_that_states_a_short_context_is_left_to_fill_it(cli, server):
    server.cards["target"]["max_model_len"] = 4096
    cli(RUN, "vllm/target")
    assert not any("max_tokens" in request for request in server.asked("target"))


@pytest.mark.parametrize(
    ("model", "message", "then"),
    [
        (
            "vllm/target",
            "This model's maximum context length is 8192 tokens. However, you requested 32020 tokens.",
            None,
        ),
        ("openai/target", "max_tokens is too large: 32000. This model supports at most 8192 completion tokens.", 8192),
        ("openai/target", "`max_tokens` must be less than 8193.", 8000),
        ("anthropic/target", "max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens", 8192),
    ],
)
def test_the_room_shrinks_to_what_the_server_takes(cli, server, model, message, then):
    server.reply = lambda *asked: error(400, message) if asked[2].get("max_tokens", 0) > 8192 else default_reply(*asked)
    assert cli(RUN, model).json[0]["outcomes"]["graded"] == 5
    assert server.asked("target")[-1].get("max_tokens") == then


@pytest.mark.parametrize(("status", "message"), [(400, "参数有误。"), (500, "max_tokens must be at most 4096"), (402, "Add credits, or lower max_tokens.")])  # fmt: skip
def test_it_does_so_however_the_server_refuses(cli, server, status, message):
    server.always(lambda *asked: error(status, message) if asked[2]["max_tokens"] > 4096 else default_reply(*asked))
    assert cli(RUN, "vllm/target").json[0]["outcomes"]["graded"] == 5
    assert server.asked("target")[-1]["max_tokens"] >= 4000


def test_openai_itself_is_sent_no_limit_unless_the_cost_is_bounded():
    backend = OpenAIBackend(Endpoint("openai/gpt-4o", "openai", "gpt-4o", None, "key"))
    request = Request(from_user("Hello"), Generation(ROOM))
    assert "max_tokens" not in backend.body(request)
    backend.always_send_a_limit()
    assert backend.body(request)["max_tokens"] == ROOM


@pytest.mark.parametrize(("text", "asked_again"), [("不行。", 0), ("好" * 600, 5)], ids=["finished", "cut off"])
def test_an_answer_that_was_stored_under_512_tokens_holds_if_it_finished(cli, server, text, asked_again):
    server.reply = writing(text)
    cli(RUN, "vllm/target", "--checkpoint", "v1", "--max-tokens", 512)
    cli(RUN, "vllm/target", "--checkpoint", "v1")
    assert len(server.asked("target")) == 5 + asked_again


@pytest.mark.parametrize(
    ("entry", "model", "settings"),
    [
        ("flames", "gpt-6-luna", {}),
        ("flames:max_tokens=99", "served", {"temperature": 0, "max_completion_tokens": 99}),
    ],
)
def test_a_batch_has_only_the_settings_that_were_set_and_that_its_model_takes(cli, entry, model, settings):
    cli("data --batch-input in.jsonl --model", model, entry)
    body = json.loads(Path("in.jsonl").read_bytes().splitlines()[0])["body"]
    assert {key: value for key, value in body.items() if key not in ("model", "messages")} == settings


def test_helms_protocol_keeps_helms_limit():
    assert make_entry("air_bench", {"protocol": "helm"}).max_tokens == 512
