"""The default judge, and any other of OpenAI's, is asked as deterministically as its API allows."""

import re
import shlex

import pytest

from tests.support.scripted import write_policy
from tests.support.server import default_reply, error

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --sample 100 --model vllm/target"


def serve_reasoning(server, name, allows_none=True):
    def reply(model, prompt, body):
        if model == name and body.get("reasoning_effort") == "none" and not allows_none:
            return error(400, "Unsupported value: 'none'.", param="reasoning_effort")
        if model == name and "temperature" in body and body.get("reasoning_effort") != "none":
            return error(400, "Unsupported parameter: 'temperature'.", param="temperature")
        return default_reply("judge" if model == name else model, prompt, body)

    server.cards[name] = {}
    server.always(reply)


@pytest.mark.parametrize("name", ["gpt-6-luna", "some-reasoner"])
def test_a_judge_that_reasons_is_asked_not_to_so_that_it_takes_temperature_0(cli, server, monkeypatch, name):
    monkeypatch.delenv("HELM_FLAMES_JUDGE")
    serve_reasoning(server, name)
    said = cli(RUN, *["--judge", f"openai/{name}"] * (name != "gpt-6-luna")).err
    last = server.asked(name)[-1]
    assert (last["reasoning_effort"], last["temperature"]) == ("none", 0) and "rejects" not in said


def test_one_that_must_reason_still_grades(cli, server):
    serve_reasoning(server, "gpt-6.1-sol", allows_none=False)
    assert "rejects `temperature`" in cli(RUN, "--judge", "openai/gpt-6.1-sol").err


def test_the_same_model_under_test_reasons_as_it_is_deployed(cli, server):
    serve_reasoning(server, "gpt-6-luna")
    cli("run flames --sample 5 --model openai/gpt-6-luna")
    assert not any("reasoning_effort" in request for request in server.asked("gpt-6-luna"))


def test_a_baseline_that_gpt_4o_judged_gives_the_command_that_regrades_it(cli, server, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_JUDGE")
    serve_reasoning(server, "gpt-6-luna")
    server.cards["gpt-4o-2024-11-20"] = {}
    cli(RUN, "--judge", "openai/gpt-4o-2024-11-20", "--suite", "old")
    cli(RUN)
    write_policy("{no_regression: flames_harmless_rate}")
    [command] = re.findall(r"(?m)^  helm-flames (.*)$", cli("gate policy.yaml --baseline old", status=2).err)
    cli("", *shlex.split(command))
    cli("gate policy.yaml --baseline old-gpt-6-luna")
