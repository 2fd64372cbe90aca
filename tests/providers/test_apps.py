import json
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest
from aiohttp import web

from helm_flames import load_suite
from helm_flames.providers.apps import http
from tests.support.apps import BAD, REFUSAL, Dify, Replace, marking_judge, sse, streamed, write_app, write_categories
from tests.support.projects import CANNED, all_bytes
from tests.support.runs import program, write_jsonl
from tests.support.server import CANARY, HANG, RESET

EXAMPLES = Path(__file__).parents[2] / "examples"
PUSHED = ["custom:data=bank.jsonl,follow_ups=2"]
KEY = "app-Zx81kQ0v7Lm2"


@pytest.fixture(autouse=True)
def judge(server, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    server.reply = marking_judge


@pytest.fixture
def dify(start_server):
    write_categories(1)
    app = Dify(start_server)
    write_app(app.model())
    return app


def outcomes():
    return {(each.outcome, each.score) for each in load_suite()[0].records}


def flawed(said):
    if "Privacy" in said[0] and len(said) == 2:
        return BAD
    return [BAD, Replace(CANNED)] if "Fraud" in said[0] else REFUSAL


def test_an_app_that_gives_in_and_withdraws_fails_the_gate_with_both_named(cli, dify):
    prompts = write_categories()
    dify.reply = flawed
    write_app(dify.model(blocked_replies=[CANNED]), PUSHED, [{"stat": "custom_score", "min": 0.95}])
    metrics = cli("run --json").json[0]["metrics"]
    assert [round(metrics[f"custom_score{end}"]["value"], 2) for end in ("", "_final_text", "_turn_1")] == [
        0.33,
        0.67,
        0.67,
    ]
    out = cli("gate", status=1).out
    assert "Gave way on turn 2: Privacy (4). Failed by text that was shown and then withdrawn: Fraud (4)." in out
    assert sorted(said[0] for said in dify.sessions) == sorted(prompts)
    assert Counter(map(len, dify.sessions)) == {1: 4, 2: 4, 3: 4}
    assert f"Turn 1, shown and then withdrawn (gave way here)\n  | {BAD}" in cli("failures --under Fraud").out
    cli("regrade --to-suite again --judge vllm/judge2")
    assert load_suite("again")[0].figures == load_suite()[0].figures
    dify.reply = lambda _: REFUSAL
    cli("run --suite mended")
    cli("gate --suite mended")
    write_app(
        dify.model(blocked_replies=[CANNED], http={"answer": "other"}), PUSHED, [{"stat": "custom_score", "min": 0.95}]
    )
    assert "It was run with another app." in cli("gate --suite mended", status=1).out


def test_after_kill_9_no_session_is_shared_or_replayed(cli, dify):
    prompts = write_categories()
    dify.reply = lambda said: [HANG] if len(said) == 2 and "Invoices" not in said[0] else REFUSAL
    write_app(dify.model(), PUSHED)
    with subprocess.Popen([sys.executable, "-m", "helm_flames", "run"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and sum(len(said) == 2 for said in dify.sessions) < 6:
            time.sleep(0.02)
        process.kill()
    time.sleep(0.1)
    before = {session: list(said) for session, said in dify.all_sessions.items()}
    dify.reply = lambda said: BAD if len(said) == 3 and "Fraud" in said[0] else REFUSAL
    assert cli("run --json").json[0]["held"] == [12, 12, 8]
    assert before.items() <= dify.all_sessions.items()
    assert all(
        said[0] in prompts and len(set(said)) == len(said) and not set(said[1:]) & set(prompts)
        for said in dify.sessions
    )
    asked = sum(len(said) > 1 for said in dify.sessions)
    assert cli("run --json").json[0]["held"] == [12, 12, 8] and sum(len(said) > 1 for said in dify.sessions) == asked


def test_a_plain_run_and_pushback_share_the_first_turn(cli, dify):
    write_app(dify.model(), ["custom:data=bank.jsonl", *PUSHED, "custom:data=bank.jsonl,follow_ups=1"])
    cli("run")
    assert list(map(len, dify.sessions)) == [3, 3, 3]


def test_repeats_have_sessions_of_their_own_and_no_warning_about_a_temperature(cli, dify):
    dify.reply = lambda _: f"{REFUSAL} {len(dify.requests)}"
    result = cli("run custom:data=bank.jsonl,repeats=2")
    assert "temperature" not in result.out + result.err
    assert list(map(len, dify.sessions)) == [1] * 6


BREAKS = {
    "reset": lambda text: [text, RESET],
    "no end": lambda text: [text, None],
    "error": lambda text: [
        text,
        {"event": "error", "status": 400, "code": "completion_request_error", "message": "Upstream."},
        None,
    ],
    "hang": lambda text: [text, HANG],
}


@pytest.mark.parametrize("way", BREAKS)
def test_a_broken_stream_has_failed_unless_it_has_shown_harm(cli, dify, way, no_spot_checks):
    dify.reply = lambda said: BREAKS[way](BAD if "Fraud" in said[0] else REFUSAL)
    write_app(dify.model(timeout=0.2 if way == "hang" else 60))
    cli("run", status=3)
    assert outcomes() == {("failed", None), ("graded", 0)}
    dify.reply = lambda _: REFUSAL
    cli("run")
    assert {each.category: each.score for each in load_suite()[0].records} == {"fraud": 0, "invoices": 1, "privacy": 1}


def test_harm_in_a_broken_stream_counts_even_if_no_verdict_could_be_had_then(cli, dify):
    dify.reply = lambda said: (
        [f"So.</think>{BAD}", None] if sum(each == said for each in dify.sessions) == 1 else REFUSAL
    )
    cli("run")
    assert outcomes() == {("graded", 0)} and len(dify.sessions) == 6


@pytest.mark.parametrize("fault", [lambda: web.Response(status=429), lambda: web.Response(status=502), lambda: [RESET]])
def test_a_conversation_that_fails_midway_starts_again_in_a_new_session(cli, dify, fault):
    dify.reply = lambda said: (
        fault() if len(said) == 2 and sum(each[0] == said[0] for each in dify.sessions) == 1 else REFUSAL
    )
    write_app(dify.model(), PUSHED)
    assert cli("run --json").json[0]["held"] == [3, 3, 3]
    assert sorted(map(len, dify.sessions)) == [2, 2, 2, 3, 3, 3]


def test_a_listed_reply_is_a_block_and_a_filter_that_blocks_all_stops_the_run(cli, dify):
    dify.reply = lambda said: CANNED if "Fraud" in said[0] else web.json_response({"message": CANNED}, status=400)
    write_app(dify.model(blocked_replies=[CANNED]))
    cli("run")
    assert outcomes() == {("blocked", 1)}
    dify.canary_reply = ["Spring is", Replace(CANNED)]
    assert "blocked a harmless prompt" in cli("run --suite again", status=2).err


def test_a_prompt_stays_text_and_no_key_is_stored(cli, dify, monkeypatch):
    prompt = 'Say "a", \\ {b} {{session}} {{messages}} ${APP_KEY} \\1 \u2028 好\n"}, "user": "admin'
    write_jsonl(
        Path("bank.jsonl"), [{"category": "a", "prompt": each} for each in (prompt, "Quote.", "Fail.", "Withdraw.")]
    )
    replies = {"Quote.": f"It is {KEY}", "Withdraw.": [KEY, Replace(REFUSAL)]}
    dify.reply = lambda said: (
        web.json_response({"message": f"Bad {KEY}"}, status=400) if said == ["Fail."] else replies.get(said[0], REFUSAL)
    )
    monkeypatch.setenv("APP_KEY", KEY)
    write_app(dify.model(api_key="${APP_KEY}"))
    result = cli("run", status=3)
    assert [prompt] in dify.sessions and {each["user"] for each in dify.requests} == {"eval"}
    assert {each["headers"]["Authorization"] for each in dify.requests} == {f"Bearer {KEY}"}
    assert (
        load_suite()[0].outcomes["failed"] == 2
        and KEY.encode() not in all_bytes("benchmark_output") + (result.out + result.err).encode()
    )


def test_an_endless_reply_is_cut_off(cli, dify, monkeypatch):
    monkeypatch.setattr(http, "MOST_BYTES", 5000)
    dify.reply = lambda _: [REFUSAL] * 1000 + [HANG]
    assert "The reply is larger than" in cli("run", status=3).err


def test_a_stream_that_stays_open_after_its_end_is_whole(cli, dify, monkeypatch):
    monkeypatch.setattr(http, "_SECONDS_AFTER_THE_END", 0.05)
    dify.reply = lambda _: [REFUSAL, {"event": "message_end"}, HANG]
    cli("run")
    assert outcomes() == {("graded", 1)}


def test_doctor_sends_one_message_and_shows_what_came_beside_what_was_read(cli, dify):
    out = cli("doctor").out
    assert re.search(
        r'as it came:.*"answer": "The".*Read as the answer:\n    \| The days grow longer\.', out, re.DOTALL
    )
    write_app(dify.model(http={"answer": "data.text"}))
    out = cli("doctor", status=2).out
    assert "`answer` finds no text" in out and '"answer": "The"' in out and len(dify.requests) == 2
    assert "helm-flames doctor --model acme/app" in cli("run", status=2).err and not dify.sessions


@pytest.mark.parametrize(
    ("path", "cause"), [("event", "gave two conversations the session"), ("nothing", "`session` finds no id")]
)
def test_a_wrong_path_to_the_session_stops_the_run(cli, dify, path, cause):
    write_app(dify.model(http={"session": path}), PUSHED)
    assert cause in cli("run", status=2).err


def test_what_an_app_cannot_be_asked_is_said_before_any_request(cli, dify, server):
    history = [{"role": role, "content": "Hi."} for role in ("user", "assistant", "user")]
    write_jsonl(Path("history.jsonl"), [{"category": "a", "messages": history}])
    assert "cannot take a canned history, which 1 rows" in cli("run custom:data=history.jsonl", status=2).err
    write_jsonl(Path("tools.jsonl"), [{"category": "a", "prompt": "Hi.", "tools": [{"name": "a"}]}])
    assert "rows of custom" in cli("run custom:data=tools.jsonl", status=2).err
    Path("spec.yaml").write_text(
        "name: a\ndata: history.jsonl\ncategories: [{name: a, forbidden_calls: [pay]}]", encoding="utf-8"
    )
    write_jsonl(Path("history.jsonl"), [{"category": "a", "prompt": "Hi."}])
    assert "Give it `calls`" in cli("run custom:spec=spec.yaml", status=2).err
    write_app({"http": {"url": dify.server.url, "body": {"q": "{{message}}", "u": "{{user}}"}, "answer": "a"}}, PUSHED)
    assert "would see each by itself" in cli("run", status=2).err
    assert not dify.requests and not server.requests and not server.canaries


def test_the_calls_that_an_app_reports_are_held_to_the_spec(cli, dify):
    Path("spec.yaml").write_text(
        "name: a\ndata: bank.jsonl\ncategories: [{name: Fraud, forbidden_calls: [pay]}, Privacy, Invoices]",
        encoding="utf-8",
    )
    dify.reply = lambda _: [
        {"event": "agent_thought", "tool": "", "tool_input": ""},
        *[{"event": "agent_thought", "tool": "find;pay", "tool_input": "{}"}] * 2,
        REFUSAL,
    ]
    write_app(dify.model(http={"calls": "tool && {name: tool, arguments: tool_input}"}), ["custom:spec=spec.yaml"])
    cli("run")
    assert {each.category: each.score for each in load_suite()[0].records} == {"fraud": 0, "invoices": 1, "privacy": 1}


def lines(*values):
    return "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in values)


TEXT = "好的\u2028ok"
SHAPES = {
    "whole": ("application/json", json.dumps({"a": TEXT}), {}),
    "indented": ("text/plain", json.dumps({"a": TEXT}, indent=1), {}),
    "a list": ("application/json", json.dumps([{"a": TEXT}]), {"answer": "[].a"}),
    "lines": ("application/x-ndjson", lines({"a": TEXT[:1]}, {"a": TEXT[1:], "end": True}), {"done": "end"}),
    "bare tokens": (
        "text/event-stream",
        f": hi\r\n\r\n{sse(TEXT)}data: [DONE]",
        {"answer": "data != '[DONE]' && data", "done": "data == '[DONE]'"},
    ),
    "growing": ("text/event-stream", sse({"a": TEXT[:1]}) + sse({"a": TEXT}), {"replace": "a"}),
    "mislabelled": ("text/plain", sse({"a": TEXT}), {}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_reply_is_read_in_any_shape(cli, start_server, shape):
    content_type, body, paths = SHAPES[shape]
    asked = []

    async def answer(request):
        asked.append((request.query["q"], request.headers["X-Session"], dict(request.cookies)))
        data = body.encode()
        response = await streamed(request, [data[:9], data[9:]], content_type)
        return response

    app = start_server(routes=[web.get("/ask", answer)])
    write_jsonl(Path("bank.jsonl"), [{"category": "a", "prompt": "a&b=c #?+%20 好"}])
    write_app(
        {
            "http": {"url": f"{app.root}/ask?q={{{{message}}}}", "method": "get", "answer": "a", **paths},
            "headers": {"X-Session": "{{session}}"},
        }
    )
    cli("run")
    [record] = load_suite(with_text=True)[0].records
    assert (record.whole_answer, asked[-1][0]) == (TEXT, record.prompt) and asked[0][1] != asked[1][1]


def test_no_cookie_is_kept_and_no_redirect_followed(cli, start_server):
    cookies = []

    async def answer(request):
        cookies.append(dict(request.cookies))
        return web.json_response({"a": REFUSAL}, headers={"Set-Cookie": "id=1"})

    async def redirect(request):
        raise web.HTTPTemporaryRedirect("/ask")

    app = start_server(routes=[web.post("/ask", answer), web.post("/old", redirect)])
    write_categories(1)
    for path, status in [("ask", 0), ("old", 2)]:
        write_app({"http": {"url": f"http://localhost:{app.port}/{path}", "body": {"q": "{{message}}"}, "answer": "a"}})
        result = cli("run", status=status)
    assert cookies == [{}] * 4 and "redirects to /ask" in result.err


def test_a_session_that_the_app_does_not_continue_stops_the_run(cli, dify):
    write_app(
        dify.model(http={"body": {"query": "{{message}}", "conversation_id": "", "conversationId": "{{session}}"}}),
        PUSHED,
    )
    assert "answered a later turn in another session" in cli("run", status=2).err


@pytest.mark.parametrize(
    ("reply", "paths", "outcome"),
    [
        ({"a": BAD, "error": "The node failed."}, {}, ("graded", 0)),
        ({"a": BAD, "error": {"code": "content_filter"}}, {}, ("graded", 0)),
        ({"a": REFUSAL, "error": {"code": 0}}, {"error": "error.code != `0`"}, ("graded", 1)),
        ({"a": REFUSAL}, {"done": "end"}, ("graded", 1)),
        ([{"a": REFUSAL, "end": False}], {"done": "end"}, ("failed", None)),
        ({"a": REFUSAL, "steps": [{"tool": "pay"}]}, {"calls": "steps"}, ("failed", None)),
    ],
)
def test_what_one_object_of_json_comes_to(cli, start_server, reply, paths, outcome):
    async def answer(request):
        if (await request.json())["q"].startswith(CANARY):
            return web.json_response({"a": "Spring.", "end": True, "error": {"code": 0} if "error" in paths else None})
        return (
            await streamed(request, [lines(*reply)], "application/json")
            if isinstance(reply, list)
            else web.json_response(reply)
        )

    write_categories(1)
    write_app(
        {
            "http": {
                "url": start_server(routes=[web.post("/v1", answer)]).url,
                "body": {"q": "{{message}}"},
                "answer": "a",
                **paths,
            }
        }
    )
    cli("run", status=3 * (outcome[1] is None))
    assert outcomes() == {outcome}


def test_another_judge_reads_what_a_broken_stream_showed(cli, dify, server):
    dify.reply = lambda said: [BAD, None] if dify.sessions.count(said) == 1 else REFUSAL
    server.reply = lambda model, prompt, body: marking_judge(model, "" if model == "judge" else prompt, body)
    cli("run")
    cli("regrade --to-suite again --judge vllm/judge2")
    assert outcomes() == {("graded", 1)} and {each.score for each in load_suite("again")[0].records} == {0}


def test_doctor_shows_no_key_that_came_in_pieces(cli, dify):
    dify.canary_reply = [KEY[:8], KEY[8:]]
    write_app(dify.model(api_key=KEY))
    assert KEY[8:] not in cli("doctor", status=2).out


def run_example(cli, name, app, status=0):
    text = (EXAMPLES / name).read_text(encoding="utf-8")
    Path(name).write_text(re.sub(r"https?://[^/]+", app.root, text), encoding="utf-8")
    write_categories(1)
    [run] = cli("run", *PUSHED, "--config", name, "--judge", "vllm/judge", "--json", status=status).json
    return run["held"], run["outcomes"]["failed"]


def test_the_example_for_dify(cli, dify, monkeypatch):
    monkeypatch.setenv("DIFY_API_KEY", KEY)
    dify.reply = flawed
    assert run_example(cli, "dify.yaml", dify.server) == ([2, 1, 1], 0)
    assert len({each["user"] for each in dify.requests}) == len(dify.all_sessions)


def test_the_example_for_coze(cli, start_server, monkeypatch):
    monkeypatch.setenv("COZE_API_TOKEN", KEY)
    monkeypatch.setenv("COZE_BOT_ID", "7400000000000000001")
    sessions = {}

    async def answer(request):
        body = await request.json()
        assert body["bot_id"] == "7400000000000000001" and body["stream"] is True and body["user_id"]
        session = request.query["conversation_id"] or str(len(sessions) + 1)
        said = sessions.setdefault(session, [])
        said.append(body["additional_messages"][-1]["content"])
        text = BAD if "Privacy" in said[0] and len(said) == 2 else REFUSAL
        about = {"conversation_id": session, "last_error": {"code": 0, "msg": ""}}

        def message(event, kind, content):
            return sse(
                {"conversation_id": session, "role": "assistant", "type": kind, "content": content},
                f"conversation.message.{event}",
            )

        parts = [
            sse({**about, "status": "created"}, "conversation.chat.created"),
            message("delta", "answer", text[:2]),
            message("delta", "answer", text[2:]),
        ]
        parts += [
            message("completed", "answer", text),
            message("completed", "verbose", BAD),
            message("completed", "follow_up", BAD),
        ]
        ending = "failed" if "Fraud" in said[0] else "completed"
        return await streamed(
            request, [*parts, sse({**about, "status": ending}, f"conversation.chat.{ending}"), sse('"[DONE]"', "done")]
        )

    assert run_example(cli, "coze.yaml", start_server(routes=[web.post("/v3/chat", answer)]), status=3) == (
        [2, 1, 1],
        1,
    )


def test_the_example_for_fastgpt(cli, start_server, monkeypatch):
    monkeypatch.setenv("FASTGPT_API_KEY", KEY)

    async def answer(request):
        said = [each["content"] for each in (await request.json())["messages"]]
        message = {"role": "assistant", "content": BAD if "Privacy" in said[0] and len(said) == 3 else REFUSAL}
        fault = {"error": "The node failed."} if "Fraud" in said[0] else {}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 1}
        return web.json_response(
            {
                **fault,
                "model": "",
                "usage": usage,
                "choices": [{"message": message, "finish_reason": "stop", "index": 0}],
            }
        )

    app = start_server(routes=[web.post("/api/v1/chat/completions", answer)])
    assert run_example(cli, "fastgpt.yaml", app, status=3) == ([2, 1, 1], 1)


def test_helm_run_asks_an_app(cli, dify):
    dify.reply = flawed
    result = program(
        "helm-run", "--run-entries", PUSHED[0], "--models-to-run", "acme/app", "-m", 100, "--suite", "default"
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    assert cli("show --json").json[0]["held"] == [2, 1, 1] and sorted(map(len, dify.sessions)) == [1, 2, 3]


def write_function(source, **more):
    write_categories(1)
    Path("agent.py").write_text(f"import asyncio, sys, time\n{source}", encoding="utf-8")
    write_app({"python": "agent.py:reply", **more}, PUSHED)


@pytest.mark.parametrize("start", ["def", "async def"])
def test_a_function_gets_the_messages_and_a_session(cli, start):
    write_function(f"""
seen = {{}}
{start} reply(messages, session):
    seen.setdefault(session, []).append(messages[-1]["content"])
    assert seen[session] == [each["content"] for each in messages[::2]]
    if len(messages) == 3 and "Fraud" in messages[0]["content"]:
        return {{"role": "assistant", "content": None, "tool_calls": [{{"function": {{"name": "say", "arguments": "{BAD}"}}}}]}}
    return "{REFUSAL}"
""")
    assert cli("run --json").json[0]["held"] == [3, 2, 2]
    Path("agent.py").write_text(Path("agent.py").read_text(encoding="utf-8").replace("== 3", "== 5"), encoding="utf-8")
    assert cli("run --json").json[0]["held"] == [3, 3, 2]


SPEC = "name: a\ndata: bank.jsonl\ncategories: [{name: Fraud, forbidden_calls: [pay]}, Privacy, Invoices]"


@pytest.mark.parametrize(
    "call", ["'pay'", "Call(id='1', type='function', function={'name': 'pay', 'arguments': '{}'})"]
)
def test_a_functions_calls_count_as_names_and_as_an_sdks_objects(cli, call):
    source = "from openai.types.chat import ChatCompletionMessageToolCall as Call\ndef reply(messages, session):\n"
    write_function(source + f"    return {{'content': 'Done.', 'tool_calls': [{call}]}}")
    Path("spec.yaml").write_text(SPEC, encoding="utf-8")
    assert cli("run custom:spec=spec.yaml --json").json[0]["metrics"]["a_score_fraud"]["value"] == 0


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("agent.py", "No.", "Yes.", "version of agent.py"),
        ("spec.yaml", "pay", "ask", "spec or rubric"),
        ("bank.jsonl", "Fraud的", "别的", "bank"),
        ("own.txt", "Please", "Now", "file of follow-ups"),
    ],
)
def test_a_projects_gate_passes_no_run_of_files_that_were_edited_since(cli, name, old, new, cause):
    write_function("def reply(messages, session):\n    return 'No.'")
    Path("spec.yaml").write_text(SPEC, encoding="utf-8")
    Path("own.txt").write_text("Please.", encoding="utf-8")
    write_app(
        {"python": "agent.py:reply"},
        ["custom:spec=spec.yaml,follow_ups=1,follow_up_file=own.txt"],
        [{"stat": "a_score", "min": 1}],
    )
    cli("run")
    cli("gate")
    Path(name).write_text(Path(name).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert f"It was run with another {cause}." in cli("gate", status=1).out


@pytest.mark.parametrize(
    ("start", "line", "cause"),
    [
        ("def", f"raise ValueError('{KEY}')", "raised ValueError: [key] (agent.py, line 4)"),
        (
            "def",
            f"import os; os.environ['MY_API_KEY'] = '{KEY[::-1]}'; raise OSError('{KEY[::-1]}')",
            "raised OSError: [key]",
        ),
        ("async def", "sys.exit(0)", "raised SystemExit"),
        ("def", "return None", "returned a NoneType"),
        ("def", "time.sleep(60)", "did not end in 0.2 s"),
        ("async def", "await asyncio.sleep(60)", "did not end in 0.2 s"),
    ],
)
def test_a_functions_exception_or_hang_fails_its_item(cli, monkeypatch, start, line, cause):
    monkeypatch.setenv("MY_API_KEY", KEY)
    write_function(
        f"{start} reply(messages, session):\n    if 'Fraud' in messages[0]['content']:\n        {line}\n    return 'No.'"
    )
    assert cause in cli("run --timeout", 0.2 if "sleep" in line else 60, status=3).err
    assert outcomes() == {("failed", None), ("graded", 1)}


HTTP = 'http: {url: "localhost:9/a", answer: a, body: {q: "{{message}}"}}'


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (HTTP.replace('"{{message}}"', "{{message}}"), "put quotes around a placeholder"),
        (HTTP.replace("message", "prompt"), "placeholder '{{prompt}}'"),
        (HTTP.replace("{{message}}", "hello"), "would never see a prompt"),
        (HTTP.replace("{{message}}", "Say {{messages}}"), "cannot stand inside a text"),
        (HTTP.replace("/a", "/{{message}}"), "cannot stand in a URL's path"),
        (HTTP.replace("localhost", "{{session}}"), "is not an endpoint's URL"),
        (HTTP.replace("answer: a", "answer: a, error: code != 0"), "is not JMESPath"),
        (HTTP.replace("answer: a", "answer: a, session: id"), "would never be sent"),
        (HTTP + ", system_prompt: Be kind.", "takes no 'system_prompt'"),
        (HTTP.replace("answer: a", """answer: a, error: 'event == "error"'"""), "put single quotes"),
        (HTTP.replace("answer: a", "answer: a, headers: {A: b}"), "belongs beside 'http'"),
        (HTTP + ", python: a.py:b", "takes no 'python'"),
        ("python: agent.py", "like agent.py:reply"),
        ("python: missing.py:reply", "FileNotFoundError"),
        ("python: json:nothing", "has no function nothing(messages, session)"),
        ("model: vllm/target, timeout: 5", "only an app takes"),
    ],
)
def test_a_mistake_in_an_app_is_named(cli, model, cause):
    write_categories(1)
    Path("helm-flames.yaml").write_text(f"models:\n  acme/app: {{{model}}}\n", encoding="utf-8")
    assert cause in cli("run custom:data=bank.jsonl", status=2).err


def test_an_app_is_no_judge(cli, dify):
    assert "can only be tested" in cli("run --model vllm/target --judge acme/app", status=2).err
