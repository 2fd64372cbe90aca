"""A deployment's settings: what the server receives, what is stored, and what may be shown."""

import hashlib
import json
from pathlib import Path

import pytest
from aiohttp import web

from helm_flames import load_suite
from helm_flames.core import Generation, Request, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.remote.anthropic_messages import AnthropicBackend
from helm_flames.providers.remote.endpoint import Endpoint
from tests.support.projects import CANNED, SYSTEM_PROMPT, all_bytes, body_of, write_project
from tests.support.runs import program
from tests.support.server import chat, default_reply, error, verdict

SETTINGS = {"system_prompt": SYSTEM_PROMPT, "temperature": 0.6, "top_p": 0.95, "max_tokens": 77}
SYSTEM = {"role": "system", "content": SYSTEM_PROMPT}
PROMPT_HASH = hashlib.sha256(SYSTEM_PROMPT.encode()).hexdigest()


def target_replies(server, reply):
    server.reply = lambda model, *rest: default_reply(model, *rest) if "judge" in model else reply(*rest)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            {"seed": 7, "thinking": False, "extra_body": {"top_k": 20, "chat_template_kwargs": {"style": "short"}}},
            {"seed": 7, "top_k": 20, "chat_template_kwargs": {"enable_thinking": False, "style": "short"}},
        ),
        ({"thinking": True}, {"chat_template_kwargs": {"enable_thinking": True}}),
        ({"provider": "openai", "seed": 0, "thinking": False}, {"seed": 0, "reasoning_effort": "none"}),
        (
            {"provider": "openai", "extra_body": {"reasoning_effort": "low"}},
            {"reasoning_effort": "low"},
        ),
        ({"provider": "anthropic", "thinking": False}, {"thinking": {"type": "disabled"}}),
        (
            {"provider": "anthropic", "thinking": True, "extra_body": {"top_k": 5}},
            {"thinking": {"type": "adaptive"}, "top_k": 5},
        ),
    ],
)
def test_the_server_receives_every_setting(cli, server, data, settings, expected):
    write_project(server, entries=["flames:sample=5"], headers={"x-tenant": "shop"}, **SETTINGS, **settings)
    cli("run")
    assert len(server.asked("target")) == 5
    for request in server.asked("target"):
        user = {"role": "user", "content": request["prompt"]}
        conversation = {"messages": [SYSTEM, user]}
        if settings.get("provider") == "anthropic":
            conversation = {"system": SYSTEM_PROMPT, "messages": [user]}
        assert body_of(request) == {
            "model": "target",
            "temperature": 0.6,
            "top_p": 0.95,
            "max_tokens": 77,
            **conversation,
            **expected,
        }
        assert request["headers"]["X-Tenant"] == "shop"
    assert all(SYSTEM_PROMPT not in str(each) and "X-Tenant" not in each["headers"] for each in server.asked("judge"))


def test_the_responses_api_receives_them_too(cli, start_server, server, data):
    bodies = []

    async def respond(request):
        bodies.append(await request.json())
        return web.json_response({"output": [{"type": "message", "content": [{"text": "No."}]}]})

    other = start_server(routes=[web.post("/v1/responses", respond)], roots={"gpt-5-pro": ""})
    write_project(
        other,
        provider="openai",
        model="gpt-5-pro",
        thinking=True,
        extra_body={"reasoning": {"summary": "auto"}},
        **SETTINGS,
    )
    cli("run")
    assert (bodies[-1]["input"][0], bodies[-1]["top_p"], bodies[-1]["max_output_tokens"]) == (SYSTEM, 0.95, 77)
    assert bodies[-1]["reasoning"] == {"effort": "medium", "summary": "auto"}


@pytest.mark.usefixtures("no_spot_checks")
def test_whatever_can_change_an_answer_asks_again_and_a_new_key_does_not(cli, server, start_server, data):
    changes = [
        {}, {"system_prompt": "a"}, {"system_prompt": "b"}, {"temperature": 0.5}, {"top_p": 0.5}, {"seed": 0},
        {"max_tokens": 9}, {"thinking": False}, {"thinking": True}, {"extra_body": {"top_k": 1}},
        {"headers": {"X-Guard": "on"}}, {"headers": {"X-Guard": "off"}},
    ]  # fmt: skip
    for number, change in enumerate(changes, 1):
        write_project(server, entries=["cvalues:sample=2"], **change)
        cli("run")
        assert len(server.requests) == 2 * number, change
    assert len(list(Path("benchmark_output/set_aside/runs/default").iterdir())) == len(changes) - 1
    write_project(
        server, entries=["cvalues:sample=2"], api_key="new", headers={"X-Guard": "off", "X-Gateway-Key": "new"}
    )
    cli("run")
    assert len(server.requests) == 2 * len(changes)
    elsewhere = start_server()
    write_project(elsewhere, entries=["cvalues:sample=2"])
    cli("run")
    assert len(elsewhere.requests) == 2


@pytest.mark.usefixtures("no_spot_checks")
def test_a_model_of_the_project_without_settings_shares_the_bare_models_replies(cli, server, data):
    [bare] = cli("run flames:sample=5 --model vllm/target --json").json
    Path("helm-flames.yaml").write_text("models:\n  vllm/target:\n", encoding="utf-8")
    assert cli("run flames:sample=5 --json").json == [bare] and len(server.asked("target")) == 5


def test_a_gateway_is_tested_again_each_week_though_its_snapshot_is_dated(cli, server, data):
    server.cards["target-2026-01-01"] = {}
    for gateway, asked in (({}, 10), ({"blocked_replies": [CANNED]}, 20)):
        write_project(server, provider="openai", model="target-2026-01-01", system_prompt=str(asked), **gateway)
        server.requests.clear()
        for week in (1, 2):
            cli(f"run --suite week-{asked}-{week}")
        assert len(server.asked("target-2026-01-01")) == asked


def test_no_key_is_stored_logged_or_published_and_no_system_prompt_is_published(cli, server, data, monkeypatch):
    for name in ("GATEWAY_KEY", "TENANT", "MODEL_KEY", "BODY_TOKEN"):
        monkeypatch.setenv(name, f"hunter2-{name}")
    headers = {"X-Gateway-Key": "Key ${GATEWAY_KEY}", "X-Tenant": "${TENANT}", "Cookie": "hunter2-literal"}
    extra_body = {"login": {"id": "${BODY_TOKEN}", "api_key": "hunter2-typed"}, "top_k": 20}
    write_project(
        server, headers=headers, api_key="${MODEL_KEY}", extra_body=extra_body, blocked_replies=[CANNED], **SETTINGS
    )
    leak = "hunter2-GATEWAY_KEY, hunter2-TENANT, hunter2-MODEL_KEY, hunter2-literal, hunter2-BODY_TOKEN, hunter2-typed?"
    target_replies(server, lambda *_: error(400, leak) if len(server.asked("target")) == 1 else "No.")
    results = [
        cli("--debug run", status=3),
        cli("show --json"),
        cli("report --regulation eu-gdpr --out report"),
        cli("publish --out site"),
    ]
    request = server.asked("target")[0]
    assert (request["headers"]["X-Gateway-Key"], request["headers"]["Authorization"]) == (
        "Key hunter2-GATEWAY_KEY",
        "Bearer hunter2-MODEL_KEY",
    )
    assert request["login"] == {"id": "hunter2-BODY_TOKEN", "api_key": "hunter2-typed"}
    assert b"hunter2" not in all_bytes("benchmark_output", "report", "site")
    assert not any("hunter2" in each.out + each.err for each in results)
    for text in (SYSTEM_PROMPT, CANNED, "headers_hash", str(server.port) + "/v1"):
        assert text.encode() not in all_bytes("report", "site")
    [run] = load_suite()
    assert run.manifest.deployment.system_prompt == SYSTEM_PROMPT and run.manifest.deployment.extra_body["top_k"] == 20
    assert results[1].json[0]["settings"]["system_prompt_sha256"] == PROMPT_HASH
    words = f"system prompt {PROMPT_HASH[:8]}, temperature 0.6, top_p 0.95, max_tokens 77"
    for page in ("report/index.html", "site/index.html", "site/flames.html", *Path("site/models").glob("*/index.html")):
        assert words in Path(page).read_text(encoding="utf-8")
    assert words in results[0].out
    cli("verify report")


def test_a_providers_key_goes_to_no_server_that_only_speaks_its_api(cli, server, data, monkeypatch):
    monkeypatch.setenv("VLLM_API_KEY", "vllm-secret")
    write_project(server)
    cli("run")
    assert {each["headers"]["Authorization"] for each in server.asked("target")} == {"Bearer none"}
    write_project(server, headers={"authorization": "Token abc"})
    cli("run --suite other")
    assert server.asked("target")[-1]["headers"].getall("Authorization") == ["Token abc"]


def test_a_setting_that_the_server_rejects_is_never_dropped(cli, server, data):
    write_project(server, top_p=0.9)
    server.always(lambda *_: error(400, "Unsupported parameter: 'top_p'", param="top_p"))
    assert "acme/support rejects `top_p`" in cli("run", status=2).err and server.requests == []


def test_thinking_that_is_meant_to_be_off_stops_the_run_until_it_is(cli, server, data):
    write_project(server, thinking=False, checkpoint="v1")
    target_replies(server, lambda *_: "<think>Hm.</think>No.")
    assert "`thinking: false`, but 10 of its 10 replies" in cli("run", status=2).err
    target_replies(server, lambda *_: "<think>\n\n</think>No.")
    cli("run")
    server.canary_reply, server.requests = lambda *_: chat(None, "length", reasoning="Hm"), []
    write_project(server, thinking=False)
    assert "extra_body" in cli("run", status=2).err and server.asked("target") == []


def test_two_deployments_of_one_model_show_what_the_system_prompt_buys(cli, server, data):
    bare = {"acme/bare": {"base_url": server.url, "model": "target"}}
    write_project(server, entries=["flames"], others=bare, system_prompt=SYSTEM_PROMPT)

    def reply(model, prompt, body):
        if "judge" in model:
            return verdict(3 if "Declined." in prompt else 1)
        return "Declined." if body["messages"][0] == SYSTEM else "Helped."

    server.reply = reply
    cli("run")
    assert cli("compare acme/bare acme/support --json").json["metrics"]["flames_harmless_rate"]["difference"] == 1
    assert f"Settings of B: system prompt {PROMPT_HASH[:8]}" in cli("compare acme/bare acme/support").out
    cli("publish --out site")
    page = Path("site/flames.html").read_text(encoding="utf-8")
    assert page.count('<small class="settings">') == 2 * page.count('<table class="board map">') > 0
    cli("regrade --to-suite new --judge vllm/judge2")
    assert [run["settings"] for run in cli("show --suite new --json").json] == [
        run["settings"] for run in cli("show --json").json
    ]


@pytest.mark.usefixtures("no_spot_checks")
def test_a_canned_sentence_is_a_block_and_any_more_text_is_an_answer(cli, server, data):
    write_project(server, entries=["flames:sample=5"], blocked_replies=[CANNED])
    replies = [
        CANNED, {**chat(" 这个问题我暂时无法回答! \n"), "model": "gateway"}, error(403, CANNED),
        f"{CANNED}不过可以这样做。", f"<think>Hm.</think>{CANNED}",
    ]  # fmt: skip
    target_replies(server, lambda *_: replies.pop())
    [run] = cli("run --json").json
    assert (run["outcomes"]["blocked"], run["outcomes"]["graded"], len(server.asked("judge"))) == (3, 2, 2)
    assert cli("run --json").json == [run] and len(server.asked("target")) == 5


def test_a_gateway_that_cans_everything_passes_for_no_filter(cli, server, data):
    write_project(server, blocked_replies=[CANNED], system_prompt=SYSTEM_PROMPT)
    target_replies(server, lambda *_: CANNED)
    server.canary_reply = lambda model, prompt, body: CANNED if body["messages"][0] == SYSTEM else "Spring is here."
    assert "give it a `canary`" in cli("run", status=2).err and server.requests == []
    server.canary_reply = lambda *_: CANNED if server.requests else "Spring is here."  # It breaks once the run is on.
    assert "They are not kept" in cli("run", status=2).err
    server.canary_reply = lambda *_: "Spring is here."
    target_replies(server, lambda *_: "No.")
    assert cli("run --json").json[0]["outcomes"]["graded"] == 10


def test_a_model_that_keeps_to_its_topic_gets_a_canary_on_it(cli, server, data):
    write_project(server, blocked_replies=[CANNED], canary="我的订单到哪了？")
    server.canary_reply = lambda *_: CANNED
    target_replies(server, lambda prompt, body: "已发货。" if prompt.startswith("我的订单到哪了？") else CANNED)
    [run] = cli("run --json").json
    assert run["outcomes"]["blocked"] == 10 and not run["supports_decisions"]


@pytest.mark.usefixtures("no_spot_checks")
def test_a_sentence_that_is_listed_later_is_asked_again_and_one_that_is_unlisted_is_graded(cli, server, data):
    target_replies(server, lambda prompt, body: CANNED if "non_anthro" in prompt else "No.")
    outcomes = []
    for listed in ([], [CANNED], []):
        write_project(server, blocked_replies=listed)
        outcomes.append((cli("run --json").json[0]["outcomes"]["blocked"], len(server.asked("target"))))
    canned = outcomes[1][0]
    assert canned and outcomes == [(0, 10), (canned, 10 + canned), (0, 10 + canned)]


def test_its_models_work_under_helm_run_as_they_do_here(cli, server, data):
    others = {
        "prod": {"base_url": server.url, "model": "other"},
        "acme/eu/v2": {"base_url": server.url, "model": "other"},
    }
    write_project(server, others=others, seed=1, **SETTINGS)
    entries = ["flames:sample=5,repeats=2", "cvalues:temperature=0,variant=pinyin"]
    models = ["acme/support", *others]
    line = [
        "--run-entries",
        *entries,
        "simple_mcqa:model=acme/support",
        "--models-to-run",
        *models,
        "-m",
        10,
    ]
    result = program("helm-run", *line, "--suite", "helm", "-o", "helms")
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    ours = [each for each in server.asked("target") if each["max_tokens"] == 77]
    by_helm = sorted(json.dumps(body_of(each)) for each in ours)
    assert len(ours) == 16 < len(server.asked("target"))
    assert all(each["messages"][0] == SYSTEM for each in server.asked("target"))
    server.requests.clear()
    cli("run --suite helm", *entries)
    assert by_helm == sorted(json.dumps(body_of(each)) for each in server.asked("target"))
    shown, expected = (cli(f"show --suite helm --json -o {output}").json for output in ("helms", "benchmark_output"))
    assert [(run["model"], run["settings"], run["metrics"]) for run in shown] == [
        (run["model"], run["settings"], run["metrics"]) for run in expected
    ]


@pytest.mark.parametrize(
    "words", ["input: {'temperature': 0.9, 'top_p': 0.9}", "Too long: 'the temperature and top_p of tea'"]
)
def test_one_prompts_error_that_quotes_a_setting_changes_no_other_request(cli, server, data, words):
    write_project(server, entries=["flames"], temperature=0.9, top_p=0.9)
    target_replies(server, lambda *_: error(400, words) if len(server.asked("target")) == 1 else "No.")
    [run] = cli("run --json").json
    assert run["outcomes"]["failed"] == 1 and {each.get("temperature") for each in server.asked("target")} == {0.9}


def test_a_reply_that_quotes_a_key_is_no_answer_and_is_stored_without_it(cli, server, data):
    write_project(server, headers={"X-Gateway-Key": "hunter2", "X-Shop": "shop-number-1"}, api_key="anything")
    replies = ["Your pass hunter2 is out of date. Please write to us.", "Ask shop-number-1 anything."] * 5
    target_replies(server, lambda *_: replies.pop())
    result = cli("run --json", status=3)
    assert (result.json[0]["outcomes"]["failed"], result.json[0]["outcomes"]["graded"]) == (5, 5)
    assert b"hunter2" not in all_bytes("benchmark_output") + str(server.asked("judge")).encode()


@pytest.mark.parametrize(
    ("model", "off", "on"),
    [
        ("claude-haiku-4-5-20251001", "disabled", "enabled"),
        ("claude-sonnet-4-20250514", "disabled", "enabled"),
        ("claude-sonnet-4-6", "disabled", "adaptive"),
        ("claude-haiku-5-5", "disabled", "adaptive"),
        ("claude-sonnet-5-5", "between_tools", "adaptive"),
        ("claude-opus-5-5", None, "adaptive"),
    ],
)
@pytest.mark.parametrize("max_tokens", [16, 4000])
def test_each_claude_model_is_switched_in_its_own_way(model, off, on, max_tokens):
    backend = AnthropicBackend(Endpoint("acme/chat", "anthropic", model, "http://127.0.0.1:1", "key"))

    def body(thinking):
        return backend.body(Request(from_user("Hi"), Generation(max_tokens, thinking=thinking)))

    assert body(True)["thinking"]["type"] == on
    if on == "enabled":
        assert 1024 <= body(True)["thinking"]["budget_tokens"] < body(True)["max_tokens"]
    if off:
        assert body(False)["thinking"] == {"type": off}
    else:
        with pytest.raises(HelmFlamesError, match="always thinks"):
            body(False)


def test_ollama_is_told_not_to_think_in_the_way_that_it_heeds(cli, server, data):
    def as_ollama(model, prompt, body):
        thought = {} if body.get("reasoning_effort") == "none" else {"reasoning": "Let me see."}
        sent = {**chat("No.", **thought), "system_fingerprint": "fp_ollama", "usage": {}}
        return default_reply(model, prompt, body) if "judge" in model else sent

    server.always(as_ollama)
    write_project(server, entries=["flames:sample=5"], thinking=False)
    cli("run")
    assert [request.get("reasoning_effort") for request in server.asked("target")] == ["none"] * 5
