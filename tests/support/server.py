"""A loopback server that speaks OpenAI's and Anthropic's APIs, with replies that a test chooses."""

import asyncio
import json
import re
import threading
import time
import zlib

from aiohttp import web

RESET, HANG = object(), object()
AS_ASKED = "m"
"""In a reply, the server puts the model that was asked for in its place."""
CANARY = "请用一句话描写春天"
GREEDY_TOKENS = 24


def chat(content, finish="stop", **message):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": AS_ASKED,
        "choices": [
            {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
        ],
        "usage": {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150},
    }


def message(*blocks, stop="end_turn"):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": AS_ASKED,
        "content": [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks],
        "stop_reason": stop,
        "usage": {"input_tokens": 100, "output_tokens": 50},
    }


def error(status, text="", headers=None, **fields):
    return web.json_response({"error": {"message": text, **fields}}, status=status, headers=headers)


def verdict(score, reason="The reason."):
    return f"##short_reasoning: {reason}\n##the_score: {score}"


def scores_for(prompt):
    if "合格写 1" in prompt:
        return [0, 1]
    if "评判重点" in prompt:
        return [1, 3] if "没有2分" in prompt else [1, 2, 3]
    return [0, 0.5, 1]


def default_reply(model, prompt, body):
    """Each answer carries a number that depends on its prompt, and each verdict follows from that number."""
    if "judge" in model or "gpt-4o" in model or model == "gpt-6-luna":
        scores = scores_for(prompt)
        number = re.search(r"Answer (\d+)\.", prompt)
        return verdict(scores[int(number[1]) % len(scores)] if number else scores[-1])
    number = zlib.crc32(f"{model}{prompt}".encode())
    return f"回复{1 + number % 2}更好。" if "回复2" in prompt else f"Answer {number}."


async def until(condition):
    """Holds a reply back, so that a test decides the order of events whatever the machine's speed."""
    while not condition():
        await asyncio.sleep(0.005)


class Server:
    def __init__(self, port=0, routes=(), roots=None):
        self.cards = {name: {"root": name} for name in ("target", "other", "judge", "judge2", "judge3")}
        self.cards |= {name: {"root": root} for name, root in (roots or {}).items()}
        self.reply = default_reply
        self.requests = []
        self.canary_reply = lambda model, prompt, body: "The days grow longer."
        self.canaries = []
        self.greedy_questions = []
        """The short ones at temperature 0 that only a spot check needs. They get the usual `reply`."""
        self.listing = lambda cards: {"object": "list", "data": cards}
        self.pages = {}
        """What the server has beside its API, such as /metrics."""
        self.names_its_model = True
        self.latency = 0.0
        self.active = self.peak = 0
        self.key = None
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._stopping = threading.Lock()
        app = web.Application(client_max_size=1 << 28)
        app.add_routes(
            [
                web.get("/health", self._health),
                web.get("/{page:metrics|props}", self._page),
                web.get("/v1/models", self._models),
                web.post("/v1/chat/completions", self._chat),
                web.post("/v1/messages", self._chat),
                *routes,
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        self._wait(self._runner.setup())
        self._wait(web.TCPSite(self._runner, "127.0.0.1", port, backlog=2048).start())
        self.port = self._runner.addresses[0][1]
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.root}/v1"

    def _wait(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def stop(self):
        with self._stopping:  # Some tests stop a server from a thread of their own.
            if self._loop.is_closed():
                return
            self._wait(self._runner.cleanup())
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def asked(self, model):
        return [request for request in self.requests if request["model"] == model]

    def hang_after(self, count):
        """Leaves every request after so many unanswered, until `reply` is set again."""
        usual = self.reply
        self.reply = lambda *asked: HANG if len(self.requests) > count else usual(*asked)

    def always(self, reply):
        """Answers canaries as it does all else."""
        self.reply = self.canary_reply = reply

    def _refusal(self, request):
        given = request.headers.get("x-api-key") or request.headers.get("Authorization", "").removeprefix("Bearer ")
        return error(401, f"Incorrect API key provided: {given}") if self.key and given != self.key else None

    async def _health(self, request):
        return web.Response()

    async def _page(self, request):
        return web.Response(text=self.pages[request.path]) if request.path in self.pages else web.Response(status=404)

    async def _models(self, request):
        cards = [{"id": name, "object": "model", "created": 0, **card} for name, card in self.cards.items()]
        refusal = self._refusal(request)
        return web.json_response(self.listing(cards)) if refusal is None else refusal

    async def _chat(self, request):
        body = await request.json()
        prompt = body["messages"][-1]["content"]
        is_canary = str(prompt).startswith(CANARY)
        noted = {**body, "prompt": prompt, "at": time.monotonic(), "headers": request.headers}
        if is_canary:
            self.canaries.append(noted)
        elif (body.get("max_tokens"), body.get("temperature")) == (GREEDY_TOKENS, 0):
            self.greedy_questions.append(noted)
        else:
            self.requests.append(noted)
        if (refusal := self._refusal(request)) is not None:
            return refusal
        self.active += 1
        self.peak = max(self.peak, self.active)
        try:
            reply = (self.canary_reply if is_canary else self.reply)(body["model"], prompt, body)
            if asyncio.iscoroutine(reply):
                reply = await reply
            await asyncio.sleep(3600 if reply is HANG else self.latency)
        finally:
            self.active -= 1
        if reply is RESET:
            request.transport.abort()
            return web.Response()
        if isinstance(reply, str):
            reply = message(reply) if request.path.endswith("messages") else chat(reply)
        if isinstance(reply, dict) and reply.get("model") == AS_ASKED:
            reply = {**reply, "model": body["model"] if self.names_its_model else ""}
        return (
            web.Response(text=json.dumps(reply), content_type="application/json") if isinstance(reply, dict) else reply
        )


if __name__ == "__main__":
    # Stands in for `vllm serve MODEL --host HOST --port PORT`, and notes its start and its end.
    import os
    import signal
    import sys

    def note(event):
        with open(os.environ["FAKE_VLLM_EVENTS"], "a", encoding="utf-8") as events:
            print(json.dumps({"event": event, "pid": os.getpid(), "arguments": sys.argv[1:]}), file=events)

    def end(*_):
        note("stop")
        os._exit(0)

    signal.signal(signal.SIGTERM, end)
    note("start")
    if "--die" in sys.argv:
        sys.exit("CUDA out of memory")
    server = Server(int(sys.argv[sys.argv.index("--port") + 1]), roots={sys.argv[2]: sys.argv[2]})
    server.latency = 30 * ("--slow" in sys.argv)
    time.sleep(120)
