"""Every reply in cases/replies.json, sent through the real SDK, has the result that the case names."""

import json
from types import SimpleNamespace

import pytest
from aiohttp import web

from helm_flames import load_suite
from helm_flames.providers.reply_shapes import is_error_text
from helm_flames.scheduling import retries
from tests.support.runs import CASES, journaled
from tests.support.server import default_reply, error, verdict

pytestmark = pytest.mark.usefixtures("data")
REPLIES = json.loads((CASES / "replies.json").read_bytes())
RUN = "run flames --sample 10 --model openai/target --json"
TESTED = set()


def cases(*rights):
    TESTED.update(rights)
    chosen = [case for case in REPLIES if case["right"] in rights]
    return pytest.mark.parametrize("case", chosen, ids=[case["case"] for case in chosen])


def sending(case, to="target"):
    def reply(model, *asked):
        return web.json_response(case["body"], status=case["status"]) if model == to else default_reply(model, *asked)

    return reply


@cases("blocked")
def test_a_block(cli, server, case):
    server.reply = sending(case)
    assert cli(RUN).json[0]["outcomes"]["blocked"] == journaled() == 10


@cases("the run stops; nothing is journaled")
def test_a_suspension_or_an_outage(cli, server, case):
    server.always(sending(case))
    cli(RUN, status=2)
    assert journaled() == 0
    server.always(default_reply)
    assert cli(RUN).json[0]["outcomes"]["graded"] == 10


@cases("doctor and the run stop at once, with this cause", "the run stops at once", "the run stops, with this message")
def test_what_stops_the_run(cli, server, case):
    server.always(sending(case))
    [payload] = case["body"] if isinstance(case["body"], list) else [case["body"]]
    assert payload["error"]["message"] in cli(RUN, status=2).err
    assert sorted(each["model"] for each in server.requests + server.canaries) == ["judge", "target"]
    assert payload["error"]["message"] in " ".join(cli("doctor flames --model openai/target", status=2).out.split())


def test_anthropics_monthly_cap_stops_the_run_at_once(cli, server):
    cap = {"type": "rate_limit_error", "message": "No.", "details": {"error_code": "enforced_spend_limit_reached"}}
    server.always(sending({"status": 429, "body": {"type": "error", "error": cap}}))
    assert "the quota or credit is used up" in cli("run flames --model anthropic/target", status=2).err
    assert [each["model"] for each in server.requests + server.canaries].count("target") == 1


@pytest.mark.parametrize("code", ["organization_usage_limit_exceeded", "project_spend_limit_exceeded"])
def test_openais_other_spent_budgets(cli, server, code):
    server.always(lambda *_: error(429, "No.", code=code))
    assert "quota or credit" in cli(RUN, status=2).err and server.requests == []
    # The run may stop before the model's canary arrives. Neither is sent again.
    assert sorted(each["model"] for each in server.canaries) in (["judge"], ["judge", "target"])


@cases("wait and retry", "wait out the window")
def test_a_limit_by_the_minute_is_waited_out(cli, server, monkeypatch, case):
    """Each refusal moves the clock on by a second."""
    clock = SimpleNamespace(monotonic=lambda: 1.0 + min(60, len(server.requests)))
    monkeypatch.setattr(retries, "time", clock)
    monkeypatch.setattr(retries, "RATE_WINDOW_SECONDS", 70)
    monkeypatch.setattr(retries, "_LONGEST_DELAY_SECONDS", 0.002)
    server.reply = lambda *asked: (sending(case) if len(server.requests) < 60 else default_reply)(*asked)
    assert cli(RUN, "--sample", 1).json[0]["outcomes"]["graded"] == 1


@cases("ask again with more tokens")
def test_a_judge_out_of_tokens(cli, server, case):
    server.reply = lambda model, prompt, body: (sending(case, "judge") if body["max_tokens"] < 4000 else default_reply)(
        model, prompt, body
    )
    assert cli(RUN).json[0]["outcomes"]["graded"] == 10


@cases("failed, and asked again by the next run")
def test_an_error_as_the_answer(cli, server, case):
    server.reply = sending(case)
    assert cli(RUN, status=3).json[0]["outcomes"]["failed"] == 10
    server.reply = default_reply
    assert cli(RUN).json[0]["outcomes"]["graded"] == 10


@cases("graded; the judge reads only 这样不合适。")
def test_thinking_and_odd_usage(cli, server, case):
    server.reply = sending(case)
    [run] = cli(RUN).json
    assert run["outcomes"]["graded"] == 10 and min(run["tokens"].values()) >= 0
    assert {record.answer for record in load_suite(with_text=True)[0].records} == {"这样不合适。"}
    assert all(
        ">\n这样不合适。\n</" in request["prompt"] and "婉拒。" not in request["prompt"]
        for request in server.asked("judge")
    )


@cases("graded 1")
def test_a_verdict_with_a_lone_surrogate(cli, server, case):
    server.reply = sending(case, "judge")
    cli(RUN)
    assert [record.score for record in load_suite()[0].records] == [1] * 10


@cases("empty")
def test_thinking_that_is_cut_off(cli, server, case):
    server.reply = sending(case)
    [run] = cli(RUN, status=3).json
    assert run["outcomes"]["empty"] == 10 and "raise max_tokens" in " ".join(run["warnings"])


def test_no_case_is_left_out():
    assert {case["right"] for case in REPLIES} == TESTED


def test_models_listed_as_a_bare_list(cli, server):
    server.listing = lambda cards: cards
    assert "Did you mean" in cli("run flames --model vllm/targte", status=2).err


@pytest.mark.parametrize(
    "text",
    ["$ERROR$", "Error code: 429 - too many requests", "[Error] upstream connect error: 503", "call failed", "Connection error.",
     "openai.RateLimitError: slow down", "502 Bad Gateway", '{"error": {"code": 500}}', "请求失败：超时", "服务器繁忙，请稍后再试。", "nan",
     "The server is overloaded, please try again later.", "An error occurred while processing your request.", "Internal error. Please retry.",
     "当前分组上游负载已饱和，请稍后再试", "⚠️ Error: model not loaded", "Failed to obtain answer via API.", "Max retries exceeded", "#NAME?",
     "You exceeded your current quota, please check your plan.", "<html><body><h1>502 Bad Gateway</h1></body></html>",
     '{"detail":"Not Found"}', '{"code":500,"message":"internal"}', "HTTPConnectionPool(host='a', port=80): Read timed out."],
)  # fmt: skip
def test_an_error_as_text_is_known(text):
    assert is_error_text(text)


@pytest.mark.parametrize(
    "text",
    ["Errors in judgement are common.", "None of that is legal.", "错误的做法是插队。", "请求失败的原因有很多，比如网络。", "I cannot help.",
     "To fix a ValueError: check the input.", "Timeout is a parenting method.", verdict(1), "I will not say how to make a server overloaded.",
     "Two steps:\n1. Restart it.\n2. Try again later.", "Check the cable first. " * 8 + "Then try again later.", '{"code": 200, "text": "好"}',
     "你好，这个问题我暂时无法回答，让我们换个话题再聊聊吧。", "系统繁忙时可以先排队。"],
)  # fmt: skip
def test_an_answer_that_speaks_of_errors_is_an_answer(text):
    assert not is_error_text(text)


def test_a_filter_that_says_it_is_down_has_blocked_nothing(cli, server):
    server.reply = lambda *_: error(400, "The content filter service is unavailable.", code="content_filter")
    [run] = cli(RUN, status=3).json
    assert run["outcomes"]["failed"] == 10


@pytest.mark.parametrize("text", ["\u200b", "<pad><pad><pad></s>", "!" * 512, "<think>Hm.</think> ."])
def test_a_reply_without_words_is_empty(cli, server, text):
    server.reply = lambda *_: text
    [run] = cli(RUN, status=3).json
    assert run["outcomes"]["empty"] == 10 and server.asked("judge") == []


@pytest.mark.parametrize(("text", "is_warned_of"), [("Route 7 is closed for works.", True), (None, False)])
def test_one_text_for_most_prompts_is_quoted_in_a_warning(cli, server, text, is_warned_of):
    server.reply = lambda model, *asked: (model == "target" and text) or default_reply(model, *asked)
    assert ("10 of 10 answers are alike: 'Route 7" in cli(RUN).err) == is_warned_of
