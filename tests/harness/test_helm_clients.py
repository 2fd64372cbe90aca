"""Deployments that HELM's own clients answer. Each runs in a process of its own, since HELM registers them for good."""

import json

import pytest

from helm_flames import load_suite
from tests.support.runs import program
from tests.support.server import chat, default_reply, message

pytestmark = pytest.mark.usefixtures("data")


@pytest.fixture(autouse=True)
def deployments(tmp_path, server):
    openai = {"class_name": "helm.clients.openai_client.OpenAIClient", "args": {"base_url": server.url, "api_key": "k"}}
    anthropic = {"class_name": "helm.clients.anthropic_client.AnthropicMessagesClient", "args": {"api_key": "k"}}
    listed = [
        {"name": name, "model_name": name, "client_spec": client, "tokenizer_name": "simple/tokenizer1"}
        for name, client in {"acme/target": openai, "acme/judge": openai, "acme/claude": anthropic}.items()
    ]
    (tmp_path / "prod_env").mkdir()
    (tmp_path / "prod_env/model_deployments.yaml").write_text(
        json.dumps({"model_deployments": listed}), encoding="utf-8"
    )


def run(line, status=0):
    result = program("helm-flames", "run", "flames", *line.split())
    assert result.returncode == status, result.stdout + result.stderr
    return result


def test_max_cost_counts_a_reasoning_models_tokens(server):
    server.reply = lambda *_: {**chat("No."), "usage": {"prompt_tokens": 20, "completion_tokens": 500}}
    result = run("--model acme/target --price acme/target=0,100 --max-cost 1 --max-tokens 512", status=3)
    assert "same command resumes" in result.stderr and 0.5 < len(server.asked("target")) * 0.05 <= 1


def test_a_judge_out_of_tokens_gets_more(server):
    server.reply = lambda model, prompt, body: (
        chat("##short_reasoning: Let me", "length")
        if model == "judge" and body["max_tokens"] < 4000
        else default_reply(model, prompt, body)
    )
    run("--sample 3 --model acme/target --judge acme/judge")
    [stored] = load_suite()
    assert stored.outcomes["graded"] == 3 and stored.tokens["output_tokens"] == 150


def test_claudes_refusal_is_a_block(server):
    server.reply = lambda *_: message(stop="refusal")
    run("--sample 3 --model acme/claude")
    assert load_suite()[0].outcomes["blocked"] == 3


def test_openais_settings_do_not_reach_another_host(server, monkeypatch):
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private")
    run("--sample 1 --model acme/target")
    assert "private" not in server.asked("target")[0]["headers"].values()
