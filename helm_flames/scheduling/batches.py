"""Sends requests in a provider's batches. Each batch is journaled before it is sent, so none is paid for twice."""

import asyncio
import contextlib
import logging
import math
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import TypeVar

import orjson

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.providers.base import ProviderError, RetryableError, RetryReason
from helm_flames.providers.remote.batch_apis import QUEUE_FULL, BatchRejected, BatchResults, QueueFull, batch_api
from helm_flames.providers.remote.chat_api import ChatBackend
from helm_flames.scheduling import retries
from helm_flames.scheduling.journal import Journal, OpenBatch
from helm_flames.scheduling.prices import estimate_tokens
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.retries import Sender

log = logging.getLogger(__name__)

T = TypeVar("T")

_ROUNDS = 5
"""The most batches that one request is put into."""
_QUEUE_REFUSALS = 8
_SHARE_OF_THE_QUEUE = 0.8
"""Our count of tokens is a guess."""
_GATHERING_SECONDS = 0.1
"""A round starts once no new request has come for this long."""
_LINE_OVERHEAD_BYTES = 200
_FIRST_POLL_SECONDS = 0.75
_POLL_GROWTH = 1.5
_LONGEST_WAIT_SECONDS = 60.0
_UNKNOWN_BODY: Json = {"temperature": 0}
"""Stands for the body of a request that only an earlier process sent."""


@dataclass(frozen=True)
class _Waiting:
    request: Request
    response: asyncio.Future[Response | None]
    """None if the round gave no result, as when the request expired."""


class BatchSender:
    def __init__(self, identity: str, replicas: Replicas, journal: Journal, replies: Replies, direct: Sender) -> None:
        """`direct` sends the trial requests, outside any batch."""
        backend = replicas.members[0].backend
        if not isinstance(backend, ChatBackend):
            raise HelmFlamesError(f"{replicas.name} is reached through HELM's own client, which has no batch API.")
        self.retries = 0
        self._name = replicas.name
        self._identity = identity
        self._backend = backend
        self._api = batch_api(backend)
        self._journal = journal
        self._replies = replies
        self._direct = direct
        self._waiting: dict[str, _Waiting] = {}
        self._known_ids: set[str] = set()
        self._rounds: asyncio.Task[None] | None = None
        self._tried: set[bool] = set()
        """Whether a plain request has had its trial, and whether a structured one has."""
        self._most_tokens = math.inf
        """In one batch. It is learnt when the provider refuses one, which costs nothing."""

    async def fetch(self, key: str, request: Request) -> Response:
        for _ in range(_ROUNDS):
            waiting = self._waiting[key] = _Waiting(request, asyncio.get_running_loop().create_future())
            if self._rounds is None or self._rounds.done():
                self._rounds = asyncio.create_task(self._send_rounds())
            if response := await waiting.response:
                return response
            self.retries += 1
        return Response(error=f"Gave up: no result in {_ROUNDS} batches.")

    def close(self) -> None:
        if self._rounds:
            self._rounds.cancel()

    async def _send_rounds(self) -> None:
        while self._waiting:
            gathered = await self._gather()
            try:
                failures = await self._round({key: waiting.request for key, waiting in gathered.items()})
                for key, waiting in gathered.items():
                    if not waiting.response.done():
                        waiting.response.set_result(self._replies.get(key) or failures.get(key))
            except Exception as error:  # It belongs to those who wait, or they would wait for ever.
                for waiting in gathered.values():
                    if not waiting.response.done():
                        waiting.response.set_exception(error)

    async def _gather(self) -> dict[str, _Waiting]:
        count = 0
        while count != len(self._waiting):
            count = len(self._waiting)
            await asyncio.sleep(_GATHERING_SECONDS)
        gathered, self._waiting = self._waiting, {}
        return gathered

    async def _round(self, requests: Mapping[str, Request]) -> dict[str, Response]:
        """Collects what an earlier process left running, then sends what is still unanswered.

        Replies go into the journal. Returns the requests that failed for good.
        """
        failures: dict[str, Response] = {}
        bodies = {key: self._backend.body(request) for key, request in requests.items()}
        earlier = self._journal.open_batches(self._identity)
        self._known_ids.update(batch.id for batch in earlier if batch.id)
        for batch in earlier:
            confirmed = batch if batch.id else await self._confirm(batch)
            if confirmed:
                with contextlib.suppress(QueueFull):  # Its requests are sent again below.
                    failures |= await self._collect(confirmed, bodies)

        def unanswered() -> dict[str, Request]:
            return {key: each for key, each in requests.items() if key not in failures and not self._replies.get(key)}

        failures |= await self._try_first(unanswered())
        for _ in range(_QUEUE_REFUSALS):
            parts = list(self._split(unanswered()))
            try:
                await self._send(parts, failures)
                return failures
            except QueueFull as error:
                refusal = error
                await self._make_smaller(error, largest=max(sum(map(_tokens, part.values())) for part in parts))
        raise HelmFlamesError(f"{refusal} Wait for the other batches in the queue; the same command then resumes.")

    async def _try_first(self, requests: Mapping[str, Request]) -> dict[str, Response]:
        """Sends one request by itself, which shows what parameters the model rejects. Returns it if it failed."""
        failures = {}
        for key, request in requests.items():
            if request.structured not in self._tried:
                self._tried.add(request.structured)
                response = await self._direct.fetch(key, request)
                if response.error is None:
                    self._replies.put(key, response)
                else:
                    failures[key] = response
        return failures

    async def _send(self, parts: Sequence[Mapping[str, Request]], failures: dict[str, Response]) -> None:
        """All at once, or one after the other where the provider's queue is known to be short."""
        groups = [parts] if self._most_tokens == math.inf else [[part] for part in parts]
        for group in groups:
            submitted = []
            refusal = None
            for part in group:
                bodies = {key: self._backend.body(request) for key, request in part.items()}
                try:
                    submitted.append((await self._submit(bodies), bodies))
                except QueueFull as error:
                    refusal = error
            for batch, bodies in submitted:  # Those that were accepted are paid for, whatever became of the others.
                try:
                    failures |= await self._collect(batch, bodies)
                except QueueFull as error:
                    refusal = error
            if refusal:
                raise refusal

    async def _make_smaller(self, refusal: QueueFull, largest: int) -> None:
        if refusal.limit and _SHARE_OF_THE_QUEUE * refusal.limit < self._most_tokens:
            self._most_tokens = _SHARE_OF_THE_QUEUE * refusal.limit
        else:  # Our count of tokens is too low, or other batches are in the queue.
            self._most_tokens = largest / 2
            await asyncio.sleep(_FIRST_POLL_SECONDS)
        log.info(
            "The queue of %s is full. Batches now go in turn, with up to %d tokens.", self._name, self._most_tokens
        )

    def _split(self, requests: Mapping[str, Request]) -> Iterator[dict[str, Request]]:
        """Parts that keep within the provider's limits on one batch."""
        part: dict[str, Request] = {}
        size = tokens = 0
        for key, request in requests.items():
            length = len(orjson.dumps(self._backend.body(request))) + _LINE_OVERHEAD_BYTES
            is_full = len(part) == self._api.most_requests or size + length > self._api.most_bytes
            if part and (is_full or tokens + _tokens(request) > self._most_tokens):
                yield part
                part, size, tokens = {}, 0, 0
            part[key] = request
            size += length
            tokens += _tokens(request)
        if part:
            yield part

    async def _submit(self, bodies: Mapping[str, Json]) -> OpenBatch:
        for attempt in range(retries.TRIES):
            batch = OpenBatch(token=uuid.uuid4().hex, size=len(bodies), started=time.time(), id=None)
            self._journal.put_batch(self._identity, batch)
            try:
                batch_id = await self._api.transport.typed_call(self._api.submit(bodies, batch.token))
                return self._record(batch, batch_id)
            except RetryableError as error:
                await _back_off(error, attempt)
                if error.reason is RetryReason.BUSY:
                    self._journal.close_batch(batch)
                elif confirmed := await self._confirm(batch):  # It may have arrived, and only the reply been lost.
                    return confirmed
            except HelmFlamesError as error:
                self._journal.close_batch(batch)
                if QUEUE_FULL in str(error):
                    raise QueueFull(str(error)) from error
                raise
        raise HelmFlamesError(
            f"{self._name} did not accept a batch in {retries.TRIES} tries. The same command resumes."
        )

    def _record(self, batch: OpenBatch, batch_id: str) -> OpenBatch:
        confirmed = replace(batch, id=batch_id)
        self._known_ids.add(batch_id)
        self._journal.put_batch(self._identity, confirmed)
        return confirmed

    async def _confirm(self, batch: OpenBatch) -> OpenBatch | None:
        """The batch with its id if the provider has it. Otherwise it is forgotten."""
        if batch_id := await self._retry(
            lambda: self._api.find(batch.token, batch.size, batch.started, self._known_ids)
        ):
            return self._record(batch, batch_id)
        self._journal.close_batch(batch)
        return None

    async def _collect(self, batch: OpenBatch, bodies: Mapping[str, Json]) -> dict[str, Response]:
        """Journals a batch's replies, and returns the requests that failed for good."""
        failures = {}
        fatal_error = None
        results = await self._wait_for_results(batch)
        for key, reply in results.replies.items():
            try:
                response = self._backend.interpret(reply, bodies.get(key, _UNKNOWN_BODY))
            except RetryableError:
                continue
            except HelmFlamesError as error:  # The other lines are paid for, and must be kept first.
                fatal_error = error
                continue
            if response.error is None:
                self._replies.put(key, response)
            else:
                failures[key] = response
        self._journal.close_batch(batch)
        if fatal_error:
            raise fatal_error
        if results.was_cancelled:
            raise HelmFlamesError(
                f"Batch {batch.id} was cancelled, so its requests are not sent again. The {len(results.replies)} "
                "replies that it had are kept. To send the rest after all, give the same command again."
            )
        return failures

    async def _wait_for_results(self, batch: OpenBatch) -> BatchResults:
        log.info("Waiting for batch %s (%d requests). If you stop, the same command picks it up.", batch.id, batch.size)
        delay = _FIRST_POLL_SECONDS
        try:
            while (results := await self._retry(lambda: self._api.results(str(batch.id)))) is None:
                await asyncio.sleep(delay)
                delay = min(_LONGEST_WAIT_SECONDS, delay * _POLL_GROWTH)
        except HelmFlamesError as error:
            gone = isinstance(error, ProviderError) and error.status == HTTPStatus.NOT_FOUND
            if gone or isinstance(error, BatchRejected):
                self._journal.close_batch(batch)
            raise
        return results

    async def _retry(self, call: Callable[[], Awaitable[T]]) -> T:
        for attempt in range(retries.TRIES):
            try:
                return await self._api.transport.typed_call(call())
            except RetryableError as error:
                failure = error
                await _back_off(error, attempt)
        raise HelmFlamesError(f"Lost touch with the batches of {self._name} ({failure}). The same command resumes.")


def _tokens(request: Request) -> int:
    return estimate_tokens(request.text)


async def _back_off(error: RetryableError, attempt: int) -> None:
    await asyncio.sleep(min(_LONGEST_WAIT_SECONDS, error.retry_after) + retries.FIRST_DELAY_SECONDS * 2**attempt)
