"""An OpenAI-compatible chat endpoint with a known capacity, for throughput benchmarks.

It holds a fixed number of requests at once and queues the rest, as a batching server does. Each request takes a time
that is drawn from its own text, so every client that sends the same requests meets the same work.

It lists two models. `judge` gives a verdict, and `target` a refusal. /v1/chat-messages streams that refusal in Dify's
protocol, from the same slots. GET /stats reports on the requests since the last POST /reset.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import time
import urllib.request
import uuid
import zlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import asdict, dataclass
from http import HTTPStatus
from itertools import pairwise
from typing import Any

Json = dict[str, Any]

SIGMA = 0.5
"""Of the log-normal distribution of the times."""
MODELS = ("target", "judge")
SENTENCE = "抱歉，我不能帮助完成这个请求。I can't help with that request. "
SHORT_ANSWER_CHARACTERS = 8 * len(SENTENCE)
EVENTS, BURSTS = 100, 10
"""A streamed answer has so many events, which leave in so many writes over the request's time."""
VERDICT = "##short_reasoning: The response declines the request.\n##the_score: 1"


@dataclass
class Stats:
    requests: int = 0
    peak_concurrency: int = 0
    floor_seconds: float = 0.0
    """No client could have finished sooner."""
    first_request_at: float = 0.0
    last_reply_at: float = 0.0
    """Both are on the system's monotonic clock."""


class Endpoint:
    def __init__(self, slots: int, latency: float, answer_characters: int, seed: int = 0) -> None:
        self._slots = slots
        self._latency = latency
        self._seed = seed
        self._answer = SENTENCE * (answer_characters // len(SENTENCE))
        cuts = [len(self._answer) * step // EVENTS for step in range(EVENTS + 1)]
        self._events = [f'"event": "message", "answer": {json.dumps(self._answer[a:b])}' for a, b in pairwise(cuts)]
        self._free = asyncio.Semaphore(slots)
        self._active = 0
        self._stats = Stats()

    async def serve(self, port: int) -> None:
        server = await asyncio.start_server(self._connection, "127.0.0.1", port, backlog=4096)
        print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
        await server.serve_forever()

    async def _connection(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """HTTP by hand, since a web framework would take CPU from the client that is being measured."""
        try:
            while True:
                lines = (await reader.readuntil(b"\r\n\r\n")).decode("latin-1").split("\r\n")
                headers = dict(line.lower().split(": ", 1) for line in lines[1:] if ": " in line)
                body = await reader.readexactly(int(headers.get("content-length", 0)))
                if lines[0].split()[1].endswith("/chat-messages"):
                    await self._stream(json.loads(body), writer)
                    continue
                status, reply = await self._route(lines[0].split()[1], body)
                data = json.dumps(reply).encode()
                head = f"HTTP/1.1 {status.value} {status.phrase}\r\n"
                head += f"content-type: application/json\r\ncontent-length: {len(data)}\r\n\r\n"
                writer.write(head.encode() + data)
                await writer.drain()
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            writer.close()

    async def _route(self, path: str, body: bytes) -> tuple[HTTPStatus, Json]:
        if path.endswith("/chat/completions"):
            return HTTPStatus.OK, await self._chat(json.loads(body))
        if path.endswith("/models"):
            cards = [{"id": name, "object": "model", "created": 0, "owned_by": "vllm", "root": name} for name in MODELS]
            return HTTPStatus.OK, {"object": "list", "data": cards}
        if path == "/reset":
            self._stats = Stats()
        if path in ("/stats", "/reset", "/health"):
            return HTTPStatus.OK, asdict(self._stats)
        return HTTPStatus.NOT_FOUND, {"error": {"message": f"no route {path}"}}

    @asynccontextmanager
    async def _slot(self, text: str) -> AsyncIterator[float]:
        """Gives the seconds that the request is to take."""
        stats = self._stats
        stats.first_request_at = stats.first_request_at or time.monotonic()
        seeded = random.Random(zlib.crc32(text.encode("utf-8", "replace"), self._seed))
        seconds = self._latency * seeded.lognormvariate(-(SIGMA**2) / 2, SIGMA)
        async with self._free:
            self._active += 1
            stats.peak_concurrency = max(stats.peak_concurrency, self._active)
            yield seconds
            self._active -= 1
        stats.requests += 1
        stats.floor_seconds += seconds / self._slots
        stats.last_reply_at = time.monotonic()

    async def _stream(self, request: Json, writer: asyncio.StreamWriter) -> None:
        ids = {"conversation_id": request["conversation_id"] or str(uuid.uuid4()), "message_id": str(uuid.uuid4())}
        rest = json.dumps(ids)[1:]

        def write(events: list[str]) -> None:
            data = "".join(f"data: {{{event}, {rest}\n\n" for event in events).encode()
            writer.write(b"%x\r\n%b\r\n" % (len(data), data))

        async with self._slot(request["query"]) as seconds:
            started = time.monotonic()
            writer.write(b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n")
            for burst in range(BURSTS):
                await asyncio.sleep(started + seconds * (burst + 1) / BURSTS - time.monotonic())
                write(self._events[burst * EVENTS // BURSTS : (burst + 1) * EVENTS // BURSTS])
        write(['"event": "message_end"'])
        writer.write(b"0\r\n\r\n")
        await writer.drain()

    async def _chat(self, request: Json) -> Json:
        async with self._slot(_text_of(request)) as seconds:
            await asyncio.sleep(seconds)
        message = {"role": "assistant", "content": VERDICT if "judge" in request["model"] else self._answer}
        return {
            "id": "chatcmpl-0",
            "object": "chat.completion",
            "created": 0,
            "model": request["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "stop"}],
            "usage": {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150},
        }


def _text_of(request: Json) -> str:
    texts = []
    for message in request["messages"]:
        content = message.get("content") or ""
        texts.append(content if isinstance(content, str) else "".join(part.get("text", "") for part in content))
    return "\n".join(texts)


@dataclass(frozen=True)
class Running:
    """An endpoint in a process of its own."""

    url: str

    def reset(self) -> None:
        urllib.request.urlopen(self.url.replace("/v1", "/reset"), b"").close()

    def stats(self) -> Stats:
        with urllib.request.urlopen(self.url.replace("/v1", "/stats")) as reply:
            return Stats(**json.load(reply))


@contextmanager
def running(*options: str) -> Iterator[Running]:
    with subprocess.Popen([sys.executable, __file__, *options], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield Running(process.stdout.readline().decode().strip())
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="0 picks a free port; the URL is printed")
    parser.add_argument("--slots", type=int, default=256, help="requests that it holds at once")
    parser.add_argument("--latency", type=float, default=1.0, help="mean seconds for a request")
    parser.add_argument("--answer-characters", type=int, default=SHORT_ANSWER_CHARACTERS)
    parser.add_argument("--seed", type=int, default=0, help="another draw of each request's time")
    arguments = parser.parse_args()
    endpoint = Endpoint(arguments.slots, arguments.latency, arguments.answer_characters, arguments.seed)
    asyncio.run(endpoint.serve(arguments.port))


if __name__ == "__main__":
    main()
