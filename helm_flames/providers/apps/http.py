"""An app behind any JSON endpoint, whole or streamed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

import aiohttp
import orjson
from yarl import URL

from helm_flames.core import Request
from helm_flames.errors import HelmFlamesError
from helm_flames.files import loads
from helm_flames.providers.app_kinds import MESSAGE, MESSAGES, SESSION, USER, HttpApp, filled
from helm_flames.providers.apps.backend import AppBackend, Conversation, Shown, Unreadable
from helm_flames.providers.apps.events import events_in
from helm_flames.providers.apps.reading import Reader, fault_in
from helm_flames.providers.base import ProviderError, RetryableError, RetryReason
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.faults import LONGEST_MESSAGE, STATUSES_OF_A_BLOCK, Fault, retry_after
from helm_flames.providers.remote.endpoint import printable_url
from helm_flames.providers.remote.http import CONNECT_SECONDS, KEEPALIVE_SECONDS, connection_problem, may_use_a_proxy
from helm_flames.providers.reply_shapes import ErrorKind
from helm_flames.providers.tools import chat_messages

MOST_BYTES = 32_000_000
"""A stream may spend some hundred bytes on each token."""
_RAW_BYTES = 200_000
_SECONDS_AFTER_THE_END = 1.0
"""A filter may still replace the text, and some apps never close the stream."""
_HEADERS = {"Accept": "application/json, text/event-stream, */*", "User-Agent": "helm-flames"}


class HttpBackend(AppBackend):
    def __init__(self, deployment: Deployment, app: HttpApp) -> None:
        super().__init__(deployment, app)
        self.server = self.describe(printable_url(app.url))
        self._app = app
        self._headers = {
            **_HEADERS,
            **({} if app.body is None else {"Content-Type": "application/json"}),
            **app.headers,
        }
        self._apps_ids: set[str] = set()
        self._client: aiohttp.ClientSession | None = None

    def _connected(self) -> aiohttp.ClientSession:
        self._client = self._client or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=KEEPALIVE_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),  # A cookie would put every item into one session.
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
            trust_env=may_use_a_proxy(self._app.url),
        )
        return self._client

    async def _exchange(self, request: Request, conversation: Conversation, shown: Shown) -> None:
        app = self._app
        values = {
            MESSAGE: request.messages[-1].content,
            MESSAGES: chat_messages(request.messages),
            SESSION: conversation.apps_id if app.paths.session else conversation.id,
            USER: conversation.id,
        }
        url = URL(filled(app.url, values, spell=partial(quote, safe="")))
        body = None if app.body is None else orjson.dumps(filled(app.body, values))
        headers, reader = filled(self._headers, values), Reader(app.paths, shown)
        try:
            # A redirect could take the keys to another host.
            sending = self._connected().request(app.method, url, data=body, headers=headers, allow_redirects=False)
            async with sending as reply:
                fault = await self._read(reply, reader, shown)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            raise RetryableError(RetryReason.CONNECTION, self.describe(connection_problem(error))) from None
        if fault:
            self._handle(fault, request, shown, retry_after(reply.headers))
        elif reader.ended_too_soon(has_a_length=reply.content_length is not None):
            raise RetryableError(RetryReason.SERVER, "the stream ended, and `done` held for none of its events")
        else:
            self._require_an_answer(shown)
        if app.paths.session:
            self._note_session(reader.session, conversation, shown)

    async def _read(self, reply: aiohttp.ClientResponse, reader: Reader, shown: Shown) -> Fault | None:
        chunks = self._chunks(reply, reader, shown)
        if HTTPStatus.MULTIPLE_CHOICES <= reply.status < HTTPStatus.BAD_REQUEST:
            place = self.describe(printable_url(reply.headers.get("Location", "")))
            raise ProviderError(f"{self.name} redirects to {place}. Make that its 'url'.", reply.status)
        if not reply.ok:
            content, payload = b"".join([chunk async for chunk in chunks]), None
            with suppress(ValueError, RecursionError):
                payload = loads(content)
            return fault_in(reply.status, payload)
        async for event in events_in(chunks, reply.content_type):
            reader.take(event)
            if reader.fault:
                break
        return reader.fault

    async def _chunks(self, reply: aiohttp.ClientResponse, reader: Reader, shown: Shown) -> AsyncIterator[bytes]:
        size, deadline = 0, None
        while chunk := await self._next_chunk(reply, deadline):
            if size < _RAW_BYTES:
                shown.chunks.append(chunk)
            size += len(chunk)
            if size > MOST_BYTES:
                raise Unreadable(f"The reply is larger than {MOST_BYTES // 1_000_000} MB.")
            yield chunk
            if reader.is_done and deadline is None:
                deadline = asyncio.get_running_loop().time() + _SECONDS_AFTER_THE_END

    @staticmethod
    async def _next_chunk(reply: aiohttp.ClientResponse, deadline: float | None) -> bytes:
        """Once the app has said that it is done, no way of ending the stream is a fault."""
        if deadline is None:
            return await reply.content.readany()
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout_at(deadline):
                return await reply.content.readany()
        return b""

    def _handle(self, fault: Fault, request: Request, shown: Shown, wait: float) -> None:
        """Returns only for a block."""
        is_listed = fault.status in (HTTPStatus.OK, *STATUSES_OF_A_BLOCK) and self._gateway.is_block(fault.message)
        if is_listed or fault.kind is ErrorKind.BLOCKED:
            shown.replace_with("")
            shown.blocked = True
            return
        problem = self.describe(Fault(fault.status, fault.codes, self.describe(fault.message)))
        if fault.retry_reason or request.continues or shown.pieces:
            raise RetryableError(fault.retry_reason or RetryReason.SERVER, problem, wait)
        if fault.kind is not ErrorKind.NO_MODEL and not fault.is_forbidden and (cause := fault.ends_run):
            raise ProviderError(f"{self.name}: {cause} ({problem}).", fault.status)
        raise Unreadable(problem)

    def _require_an_answer(self, shown: Shown) -> None:
        if shown.withdrawn and not shown.text.strip():
            shown.blocked = True
        elif not shown.text.strip() and not shown.calls:
            quoted = " ".join(self.describe(shown.raw).split())[:LONGEST_MESSAGE]
            raise RetryableError(RetryReason.SERVER, f"`answer` finds no text in the reply: {quoted}")

    def _note_session(self, named: str, conversation: Conversation, shown: Shown) -> None:
        if conversation.apps_id and named not in ("", conversation.apps_id):
            raise HelmFlamesError(
                f"{self.name} answered a later turn in another session, and so without the earlier ones. Check that "
                "{{session}} stands where the app reads it, and the path under `session`."
            )
        if not conversation.apps_id:
            if not named and not shown.blocked and not self._gateway.is_block(shown.text):
                raise Unreadable("`session` finds no id in the reply.")
            if named in self._apps_ids:
                raise HelmFlamesError(
                    f"{self.name} gave two conversations the session '{self.describe(named)}'. Each item needs one of "
                    "its own, so check the path under `session`."
                )
        if named:
            self._apps_ids.add(named)
            conversation.apps_id = named

    async def close(self) -> None:
        if self._client:
            await self._client.close()
