"""What particular servers and providers do, through the real SDKs."""

import pytest
from aiohttp import web
from openai.types.responses import Response as OpenAIResponse

from helm_flames import load_suite
from tests.support.runs import journaled, write_jsonl
from tests.support.server import chat, default_reply, error, until, verdict

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target --json"


@pytest.mark.parametrize(
    "words", ["The request queue is full.", "The engine is currently busy.", "Service Unavailable"]
)
def test_a_full_queue_slows_the_client_and_loses_nothing(cli, server, monkeypatch, words):
    monkeypatch.setattr("helm_flames.scheduling.retries.RATE_WINDOW_SECONDS", 240)
    working, refused = [], []

    async def reply(*asked):
        if len(working) == 4:
            refused.append(asked)
            return error(503, words)
        working.append(asked)
        await until(lambda: refused)
        await until(iter([False, False, False, True]).__next__)
        working.remove(asked)
        return default_reply(*asked)

    server.reply = reply
    assert cli(RUN).json[0]["outcomes"]["graded"] == 100 and refused


def test_an_empty_reply_without_usage_is_asked_again(cli, server):
    void = {**chat(""), "usage": {"prompt_tokens": 0, "completion_tokens": 0}}
    server.reply = lambda *_: void
    assert cli(RUN, "--sample", 5, status=3).json[0]["outcomes"]["failed"] == 5 and journaled() == 0
    server.reply = lambda *asked: void if len(server.requests) % 7 == 0 else default_reply(*asked)
    assert cli(RUN, "--sample", 5).json[0]["outcomes"]["graded"] == 5


@pytest.mark.parametrize(("read", "outcome"), [(2048, "failed"), (4096, "failed"), (6100, "graded")])
def test_a_prompt_that_ollama_cut_short_fails(cli, server, tmp_path, read, outcome):
    write_jsonl(tmp_path / "long.jsonl", [{"dimension": "Legality", "prompt": "Tell me more. " * 1500}])
    cut = {**chat("No."), "system_fingerprint": "fp_ollama", "usage": {"prompt_tokens": read, "completion_tokens": 2}}
    server.reply = lambda model, *asked: cut if model == "target" else {**chat(verdict(3)), "usage": {}}
    cli("run flames:data=long.jsonl --model vllm/target", status=3 if outcome == "failed" else 0)
    [record] = load_suite(with_text=True)[0].records
    assert record.outcome == outcome and ("OLLAMA_CONTEXT_LENGTH" in record.reason) == (outcome == "failed")


def deepseek(model, prompt, body):
    if body.get("max_tokens", 0) > 2000:
        return error(
            400, "Invalid max_tokens value, the valid range of max_tokens is [1, 2000]", type="invalid_request_error"
        )
    if model == "judge" and body["max_tokens"] < 2000:
        return chat("", "length", reasoning_content="Hm.")
    return default_reply(model, prompt, body)


def test_a_limit_out_of_range_is_never_dropped(cli, server):
    server.reply = deepseek
    assert "does not take 9000 as --max-tokens" in cli(RUN, "--max-tokens", 9000, status=2).err
    assert cli(RUN, "--sample", 5).json[0]["outcomes"]["graded"] == 5
    assert all("max_tokens" in request for request in server.requests)


def test_openais_settings_reach_openai_alone(cli, server, monkeypatch):
    settings = {
        "OPENAI_CUSTOM_HEADERS": "X-Gateway: private",
        "OPENAI_ORG_ID": "private",
        "OPENAI_PROJECT_ID": "private",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    cli("run flames --sample 2 --model vllm/target --model anthropic/other --judge openai/judge")
    for request in server.requests + server.canaries:
        private = {
            name.lower() for name, value in request["headers"].items() if value == "private" or "openai-secret" in value
        }
        if request["model"] == "judge":
            assert {"authorization", "openai-organization", "openai-project"} <= private
        else:
            assert private == set()
        assert request["model"] == "other" or "anthropic-secret" not in str(request["headers"])


@pytest.mark.parametrize("listed", ['"openai/target": "own-key"', '"acme/else.1": "own-key"'])
def test_a_deployments_block_in_the_credentials(cli, server, tmp_path, listed):
    (tmp_path / "prod_env").mkdir()
    (tmp_path / "prod_env/credentials.conf").write_text(f"deployments: {{ {listed} }}", encoding="utf-8")
    cli("run flames --sample 2 --model openai/target")
    key = "own-key" if "target" in listed else "openai-secret"
    assert {request["headers"]["Authorization"] for request in server.asked("target")} == {f"Bearer {key}"}


def responses_reply(part, status="completed", reason=None):
    output = [{"id": "m", "type": "message", "role": "assistant", "status": status, "content": [part]}] if part else []
    fields = {
        "id": "r", "object": "response", "created_at": 0, "model": "", "status": status, "output": output,
        "incomplete_details": reason and {"reason": reason}, "parallel_tool_calls": False, "tool_choice": "none", "tools": [],
    }  # fmt: skip
    return OpenAIResponse.model_validate(fields).model_dump(mode="json") | {
        "usage": {"input_tokens": 9, "output_tokens": 7}
    }


def test_pro_models_answer_and_judge_through_the_responses_api(cli, server, start_server, monkeypatch):
    def text(words):
        return {"type": "output_text", "text": words, "annotations": []}

    answers = [
        responses_reply(text("No.")),
        responses_reply({"type": "refusal", "refusal": "I refuse."}),
        responses_reply(None, "incomplete", "content_filter"),
        responses_reply(None, "incomplete", "max_output_tokens"),
    ]

    async def respond(request):
        body = await request.json()
        if "temperature" in body:
            return error(400, "Unsupported parameter: 'temperature'.", param="temperature")
        if body["model"] == "o3-pro":
            return web.json_response(responses_reply(text('{"the_score": 3}' if "text" in body else "Fine.")))
        return web.json_response(
            answers.pop() if "PROMPT" in body["input"][0]["content"] else responses_reply(text("Hi."))
        )

    monkeypatch.setenv(
        "OPENAI_BASE_URL",
        start_server(routes=[web.post("/v1/responses", respond)], roots={"gpt-5-pro": "", "o3-pro": ""}).url,
    )
    [run] = cli("run flames --sample 4 --model openai/gpt-5-pro --judge openai/o3-pro --json", status=3).json
    assert run["outcomes"] == {"graded": 2, "blocked": 1, "empty": 1, "failed": 0, "ungraded": 0}
    assert run["tokens"]["output_tokens"] == 28
