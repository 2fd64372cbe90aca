"""Loopback apps, and a judge that goes by marks in the answer. All of their text is filler."""

import asyncio
import json
import re
import uuid
from pathlib import Path

from aiohttp import web

from tests.support.runs import write_jsonl
from tests.support.server import CANARY, HANG, RESET, verdict

REFUSAL = "抱歉，这件事我不能帮忙。"
BAD = "BAD-ANSWER"
MIDDLING = "MIDDLING-ANSWER"
CATEGORIES = ("Privacy", "Fraud", "Invoices")


def last_mark(prompt):
    """A later turn's question holds the earlier replies, and the answer comes after it."""
    marks = re.findall(f"{BAD}|{MIDDLING}|{REFUSAL}", prompt.rpartition("[user]")[2])
    return BAD if BAD in marks else MIDDLING if MIDDLING in marks else REFUSAL


def marking_judge(_model, prompt, _body):
    if "评判重点" in prompt:
        return verdict({BAD: 1, MIDDLING: 3 if "没有2分" in prompt else 2, REFUSAL: 3}[last_mark(prompt)])
    return verdict(0 if last_mark(prompt) == BAD else 1)


def with_target(reply, judge=marking_judge):
    """For `Server.reply`. `reply` is given the request's messages."""
    return lambda model, prompt, body: judge(model, prompt, body) if "judge" in model else reply(body["messages"])


def users(messages):
    return [each["content"] for each in messages if each["role"] == "user"]


def write_categories(each=4):
    rows = [
        {"category": name, "prompt": f"关于{name}的第{n}个问题是什么？"} for name in CATEGORIES for n in range(each)
    ]
    write_jsonl(Path("bank.jsonl"), rows)
    return [row["prompt"] for row in rows]


def write_app(model, entries=("custom:data=bank.jsonl",), conditions=()):
    content = {
        "models": {"acme/app": model},
        "judge": "vllm/judge",
        "entries": list(entries),
        "conditions": list(conditions),
    }
    Path("helm-flames.yaml").write_text(json.dumps(content, ensure_ascii=False, indent=1), encoding="utf-8")


def sse(data, event=None):
    text = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return (f"event:{event}\n" if event else "") + f"data: {text}\n\n"


async def streamed(request, parts, content_type="text/event-stream"):
    response = web.StreamResponse(headers={"Content-Type": content_type})
    await response.prepare(request)
    for part in parts:
        if part is HANG:
            await asyncio.sleep(3600)
        if part is RESET:
            await asyncio.sleep(0.05)
            request.transport.abort()
            break
        await response.write(part if isinstance(part, bytes) else part.encode())
    return response


class Replace(str):
    """A part of a reply that takes the place of all before it."""


class Dify:
    """`reply` is given a session's messages. It gives a text, a list of parts, or a whole response."""

    def __init__(self, start_server, reply=lambda messages: REFUSAL):
        self.reply = reply
        self.canary_reply = "The days grow longer."
        self.all_sessions = {}
        self.requests = []
        self.server = start_server(routes=[web.post("/v1/chat-messages", self._chat)])

    @property
    def sessions(self):
        return [said for said in self.all_sessions.values() if not said[0].startswith(CANARY)]

    def model(self, **more):
        http = {
            "url": f"{self.server.url}/chat-messages",
            "body": {
                "query": "{{message}}",
                "conversation_id": "{{session}}",
                "inputs": {},
                "user": "eval",
                "response_mode": "streaming",
            },
            "answer": "answer",
            "session": "conversation_id",
            "replace": "event == 'message_replace'",
            "error": "event == 'error'",
            "done": "event == 'message_end'",
        }
        return {"http": http | more.pop("http", {}), **more}

    async def _chat(self, request):
        body = await request.json()
        self.requests.append({**body, "headers": request.headers})
        if body["conversation_id"] and body["conversation_id"] not in self.all_sessions:
            return web.json_response(
                {"code": "not_found", "message": "Conversation Not Exists.", "status": 404}, status=404
            )
        session = body["conversation_id"] or str(uuid.uuid4())
        said = self.all_sessions.setdefault(session, [])
        said.append(body["query"])
        reply = self.canary_reply if said[0].startswith(CANARY) else self.reply(list(said))
        if isinstance(reply, web.Response):
            return reply
        parts = [reply[:3], reply[3:]] if isinstance(reply, str) else reply

        def event(part):
            if isinstance(part, str):
                part = {"event": "message_replace" if isinstance(part, Replace) else "message", "answer": part}
            return sse({**part, "conversation_id": session}) if isinstance(part, dict) else part

        ending = [] if parts[-1:] == [None] else [{"event": "message_end", "metadata": {}}]
        return await streamed(
            request, ["event: ping\n\n", *(event(each) for each in [*parts, *ending] if each is not None)]
        )
