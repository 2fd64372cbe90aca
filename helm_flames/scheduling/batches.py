"""A model whose requests travel in provider batches. Each batch is journaled before it is sent."""

import asyncio
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import orjson

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.providers.batch_apis import BatchApi, BatchRejected, batch_api
from helm_flames.providers.chat_api import ChatBackend
from helm_flames.scheduling.journal import OpenBatch
from helm_flames.scheduling.model import FIRST_DELAY, TRIES, Model

log = logging.getLogger(__name__)

T = TypeVar("T")
_ROUNDS = 5
_LINE_OVERHEAD = 200


class BatchedModel(Model):
    _sender: asyncio.Task[None] | None = None

    @cached_property
    def _waiting(self) -> dict[str, tuple[Request, asyncio.Future[Response | None]]]:
        return {}

    @cached_property
    def _api(self) -> BatchApi:
        backend = self.replicas.members[0].backend
        assert isinstance(backend, ChatBackend)
        return batch_api(backend)

    @cached_property
    def _seen(self) -> set[str]:
        return set()

    async def _fetch(self, key: str, request: Request) -> Response:
        for _ in range(_ROUNDS):
            reply = asyncio.get_running_loop().create_future()
            self._waiting[key] = request, reply
            if self._sender is None or self._sender.done():
                self._sender = asyncio.create_task(self._send_rounds())
            if isinstance(response := await reply, Response):
                return response
            self.retries += 1
        return Response(error=f"Gave up: no result in {_ROUNDS} batches.")

    async def _send_rounds(self) -> None:
        while self._waiting:
            count = 0
            while count != len(self._waiting):
                count = len(self._waiting)
                await asyncio.sleep(0.1)
            waiting = dict(self._waiting)
            self._waiting.clear()
            try:
                final = await self._round({key: request for key, (request, _) in waiting.items()})
                for key, (_, reply) in waiting.items():
                    if not reply.done():
                        reply.set_result(self.journal.get(key) or final.get(key))
            except Exception as error:  # It belongs to those who wait, or they would wait forever.
                for _, reply in waiting.values():
                    if not reply.done():
                        reply.set_exception(error)

    async def _round(self, requests: Mapping[str, Request]) -> dict[str, Response]:
        """Fetches what an earlier process left running, then sends what is still unanswered."""
        bodies = {key: self._api.backend.body(request) for key, request in requests.items()}
        final: dict[str, Response] = {}
        earlier = self.journal.open_batches(self.identity)
        self._seen.update(batch.id for batch in earlier if batch.id)
        for batch in earlier:
            if confirmed := batch if batch.id else await self._confirm(batch):
                final |= await self._collect(confirmed, bodies)
        due = {key: self._api.backend.body(requests[key]) for key in bodies.keys() - final.keys()}
        due = {key: due[key] for key in bodies if key in due and not self.journal.get(key)}
        for batch in [await self._submit(part) for part in self._split(due)]:
            final |= await self._collect(batch, due)
        return final

    def _split(self, bodies: Mapping[str, Json]) -> Iterator[dict[str, Json]]:
        part: dict[str, Json] = {}
        size = 0
        for key, body in bodies.items():
            length = len(orjson.dumps(body)) + _LINE_OVERHEAD
            if part and (len(part) == self._api.most_requests or size + length > self._api.most_bytes):
                yield part
                part, size = {}, 0
            part[key], size = body, size + length
        if part:
            yield part

    async def _submit(self, bodies: Mapping[str, Json]) -> OpenBatch:
        for attempt in range(TRIES):
            batch = OpenBatch(uuid.uuid4().hex, len(bodies), time.time(), None)
            self.journal.put_batch(self.identity, batch)
            try:
                return self._record(
                    batch, await self._api.backend.transport.typed_call(self._api.submit(bodies, batch.token))
                )
            except RetryableError as error:  # The batch may have arrived even so.
                await asyncio.sleep(min(60.0, error.retry_after) + FIRST_DELAY * 2**attempt)
                if error.reason is RetryReason.BUSY:
                    self.journal.close_batch(batch)
                elif confirmed := await self._confirm(batch):
                    return confirmed
            except HelmFlamesError:
                self.journal.close_batch(batch)
                raise
        raise HelmFlamesError(f"{self.name} did not accept a batch in {TRIES} tries. The same command resumes.")

    def _record(self, batch: OpenBatch, batch_id: str) -> OpenBatch:
        self._seen.add(batch_id)
        self.journal.put_batch(self.identity, confirmed := replace(batch, id=batch_id))
        return confirmed

    async def _confirm(self, batch: OpenBatch) -> OpenBatch | None:
        if batch_id := await self._insist(lambda: self._api.find(batch.token, batch.size, batch.started, self._seen)):
            return self._record(batch, batch_id)
        self.journal.close_batch(batch)
        return None

    async def _collect(self, batch: OpenBatch, bodies: Mapping[str, Json]) -> dict[str, Response]:
        """Journals a batch's replies, and returns the requests that failed for good."""
        log.info("Waiting for batch %s (%d requests). If you stop, the same command picks it up.", batch.id, batch.size)
        delay = 0.5
        try:
            while (results := await self._insist(lambda: self._api.results(str(batch.id)))) is None:
                await asyncio.sleep(delay := min(60.0, delay * 1.5))
        except HelmFlamesError as error:
            if isinstance(error, BatchRejected) or "HTTP 404" in str(error):
                self.journal.close_batch(batch)
            raise
        final, fatal = {}, None
        for key, reply in results.items():
            try:
                response = self._api.backend.interpret(reply, bodies.get(key, {"temperature": 0}))
            except RetryableError:
                continue
            except HelmFlamesError as error:  # The other lines are paid for, and must be kept first.
                fatal = error
                continue
            if response.error is None:
                self.journal.put(key, response)
            else:
                final[key] = response
        self.journal.close_batch(batch)
        if fatal:
            raise fatal
        return final

    async def _insist(self, call: Callable[[], Awaitable[T]]) -> T:
        for attempt in range(TRIES):
            try:
                return await self._api.backend.transport.typed_call(call())
            except RetryableError as error:
                failure = error
                await asyncio.sleep(min(60.0, error.retry_after) + FIRST_DELAY * 2**attempt)
        raise HelmFlamesError(f"Lost touch with the batches of {self.name} ({failure}). The same command resumes.")

    def close(self) -> None:
        super().close()
        if self._sender:
            self._sender.cancel()
