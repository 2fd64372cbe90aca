"""A reply's body as events. A whole JSON reply is one, and a stream has one for each message or line."""

import re
from collections.abc import AsyncIterator
from typing import Any

import httpx
from httpx_sse import EventSource

from helm_flames.files import loads
from helm_flames.providers.base import RetryableError, RetryReason

_EVENT_STREAM = "text/event-stream"
_START_OF_EVENTS = re.compile(rb"\s*(?:data|event|id|retry)?:")


async def events_in(chunks: AsyncIterator[bytes], content_type: str) -> AsyncIterator[Any]:
    """Many apps stream their events under another content type."""
    first = await anext(chunks, b"")
    body = _after(first, chunks)
    if content_type == _EVENT_STREAM or _START_OF_EVENTS.match(first):
        response = httpx.Response(200, headers={"content-type": _EVENT_STREAM}, content=body)
        async for message in EventSource(response).aiter_sse():
            yield _value_of(message.event, message.data)
    else:
        async for event in _json_in(body):
            yield event


async def _after(first: bytes, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """With a blank line at its end, without which the last event would not count."""
    yield first.removeprefix(b"\xef\xbb\xbf")
    async for chunk in chunks:
        yield chunk
    yield b"\n\n"


def _value_of(name: str, data: str) -> dict[str, Any]:
    try:
        fields = loads(data.encode())
    except (ValueError, RecursionError):
        fields = None
    value: dict[str, Any] = fields if isinstance(fields, dict) else {"data": data}
    value.setdefault("event", name)
    return value


async def _json_in(body: AsyncIterator[bytes]) -> AsyncIterator[Any]:
    """Lines are events for as long as each is JSON by itself."""
    rest, is_by_line = bytearray(), True
    async for chunk in body:
        rest += chunk
        while is_by_line and b"\n" in chunk and (end := rest.find(b"\n")) >= 0:
            if rest[:end].strip():
                try:
                    value = loads(bytes(rest[:end]))
                except (ValueError, RecursionError):
                    is_by_line = False
                    break
                yield value
            del rest[: end + 1]
    if rest.strip():
        try:
            value = loads(bytes(rest))
        except (ValueError, RecursionError):
            raise RetryableError(RetryReason.SERVER, "the reply is neither JSON nor a stream of events") from None
        yield value
