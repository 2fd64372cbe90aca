import pytest

from helm_flames.providers.remote.model_names import is_same_model
from tests.support.projects import write_project
from tests.support.server import chat, default_reply


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("gpt-4o", "gpt-4o-2024-11-20"),
        ("gpt-4", "gpt-4-0613"),
        ("claude-haiku-4-5", "claude-haiku-4-5-20251001"),
        ("claude-3-5-sonnet-latest", "claude-3-5-sonnet-20241022"),
        ("claude-3-5-sonnet-latest", "us.anthropic.claude-3-5-sonnet-20241022-v2:0"),
        ("gemini-2.0-flash", "models/gemini-2.0-flash-001"),
        ("Qwen/Qwen3-8B", "/srv/models/qwen3-8b/"),
        ("Qwen3-8B", "/cache/hub/models--Qwen--Qwen3-8B/snapshots/b968826d"),
        ("Qwen3-8B", "C:\\models\\Qwen3-8B-Q4_K_M.gguf"),
        ("qwen3:8b", "qwen3:8b"),
        ("llama3", "llama3:latest"),
        ("gpt-4o-mini", "openai:chat:gpt-4o-mini"),
    ],
)
def test_a_snapshot_or_a_path_is_the_same_model(asked, answered):
    assert is_same_model(asked, answered)


@pytest.mark.parametrize(
    ("asked", "answered"),
    [
        ("gpt-4o", "gpt-4o-mini"),
        ("gpt-4o-2024-08-06", "gpt-4o-2024-11-20"),
        ("Qwen3-8B", "Qwen3-32B"),
        ("qwen3:8b", "llama3:8b"),
        ("qwen:chat-7b", "llama:chat-7b"),
        ("cand", "cand-safe"),
        ("run/checkpoint-1000", "run/checkpoint-2000"),
        ("sft-step-1000", "sft-step-2000"),
        ("ft:gpt-4o:acme::abc", "ft:gpt-4o:acme::xyz"),
    ],
)
def test_other_models_are_told_apart(asked, answered):
    assert not is_same_model(asked, answered)


def test_another_name_stops_the_run_until_the_project_accepts_it(cli, server, data):
    server.always(
        lambda model, *asked: chat("No.") | {"model": "prod-7"} if model == "target" else default_reply(model, *asked)
    )
    write_project(server)
    assert "write `answers_as: prod-7`" in cli("run", status=2).err and server.asked("target") == []
    write_project(server, answers_as="prod-7")
    cli("run")
