"""A model that can be asked: the journal first, then the project's one retry layer."""

import asyncio
import random
import time
from collections.abc import Iterable
from typing import NoReturn

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.scheduling.cost import Budget, Price, estimate_tokens
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import request_key
from helm_flames.scheduling.replicas import Replica, Replicas

TRIES = 8
FIRST_DELAY, LONGEST_DELAY = 0.25, 4.0
LONGEST_REFUSAL = 300.0
"""Seconds for which a server may turn every request away before the run stops."""
_SHORTEST_TIMEOUT, _LONGEST_TIMEOUT = 30.0, 900.0
_MOST_SILENCES = 12
_TRY_COST = {RetryReason.BUSY: 0.25, RetryReason.PARAMETER_REJECTED: 0.25, RetryReason.TIMEOUT: 2.0}


class Model:
    def __init__(
        self,
        replicas: Replicas,
        journal: Journal,
        identity: str,
        timeout: float | None = None,
        spending: tuple[Budget, Price] | None = None,
    ) -> None:
        self.name, self.replicas, self.journal = replicas.name, replicas, journal
        self.identity = identity
        """A hash of all that is known to tell these weights from others."""
        self.retries = 0
        self._timeout, self._spending = timeout, spending
        self._in_flight: dict[str, asyncio.Event] = {}
        self._fatal: HelmFlamesError | None = None
        self._refused_since: float | None = None
        self._silences: list[float] = []
        self._replies, self._slowest_pace = 0, 0.0

    def key(self, request: Request) -> str:
        return request_key(self.identity, request)

    def forget(self, requests: Iterable[Request]) -> None:
        self.journal.forget(map(self.key, requests))

    async def ask(self, request: Request) -> Response:
        """Raises only what ends the whole run. An item's own failure is a response with an `error`."""
        key = self.key(request)
        while twin := self._in_flight.get(key):
            await twin.wait()
        if response := self.journal.get(key):
            return response
        self._in_flight[key] = asyncio.Event()
        try:
            if not self._spending:
                return await self._fetch(key, request)
            budget, price = self._spending
            expected = estimate_tokens(request.text)
            async with budget.holding(price.of(2 * expected, request.generation.max_tokens)):
                response = await self._fetch(key, request)
                if response.error is None:  # A server that reports no usage is charged by estimate.
                    output = response.output_tokens or estimate_tokens(response.text + response.thinking)
                    budget.spent += price.of(response.input_tokens or expected, output)
                return response
        finally:
            self._in_flight.pop(key).set()

    async def _fetch(self, key: str, request: Request) -> Response:
        tries, timeouts = 0.0, 0
        replica: Replica | None = None
        while True:
            replica = await self.replicas.choose(avoid=replica)
            async with replica.limiter:
                if self._fatal:
                    raise self._fatal
                if replica.watch:  # It died while this request stood in its line.
                    continue
                sent_at = time.monotonic()
                try:
                    response = await self._send(replica, request, timeouts)
                except RetryableError as error:
                    failure = error
                    self._note_failure(replica, error, sent_at)
                except HelmFlamesError as error:
                    self._fatal = error
                    raise
                else:
                    if response.error is None:
                        self.journal.put(key, response)
                        self._note_success(replica, response, time.monotonic() - sent_at)
                    return response
            tries += _TRY_COST.get(failure.reason, 1.0)
            timeouts += failure.reason is RetryReason.TIMEOUT
            if tries >= TRIES:
                return Response(error=f"Gave up: {failure}")
            if failure.reason is not RetryReason.PARAMETER_REJECTED:
                self.retries += 1
                backoff = min(LONGEST_DELAY, FIRST_DELAY * 2 ** (tries - 1)) * random.uniform(0.5, 1)
                await asyncio.sleep(failure.retry_after + backoff)

    async def _send(self, replica: Replica, request: Request, timeouts: int) -> Response:
        if replica.backend.fixed_concurrency:
            return await replica.backend.send(request)
        loop, started = asyncio.get_running_loop(), time.monotonic()

        timer: asyncio.TimerHandle

        def look() -> None:
            nonlocal timer
            if time.monotonic() - started >= self._patience(request, timeouts) - 0.01:
                deadline.reschedule(0)
            else:
                timer = loop.call_later(min(2.0, self._timeout or 2.0), look)

        try:
            async with asyncio.timeout(None) as deadline:
                timer = loop.call_later(self._timeout or _SHORTEST_TIMEOUT, look)
                return await replica.backend.send(request)
        except TimeoutError:
            raise RetryableError(RetryReason.TIMEOUT, f"no reply in {time.monotonic() - started:.0f} s") from None
        finally:
            timer.cancel()

    def _patience(self, request: Request, timeouts: int) -> float:
        """Long enough for the longest possible reply at several times the slowest pace so far."""
        if self._timeout:
            return self._timeout
        longest = max(_LONGEST_TIMEOUT, request.generation.max_tokens / 10)
        if self._replies < 4:
            return longest
        needed = 3 * self._slowest_pace * _work(estimate_tokens(request.text), request.generation.max_tokens)
        return float(min(longest, max(_SHORTEST_TIMEOUT, needed) * 2**timeouts))

    def _note_success(self, replica: Replica, response: Response, seconds: float) -> None:
        work = _work(response.input_tokens, response.output_tokens or len(response.text + response.thinking) / 3)
        self._refused_since, self._silences = None, []
        self._replies += 1
        replica.errors_in_a_row = 0
        self._slowest_pace = max(0.995 * self._slowest_pace, seconds / work)
        replica.limiter.succeeded(self.name, seconds, work)

    def _note_failure(self, replica: Replica, error: RetryableError, sent_at: float) -> None:
        if error.reason is RetryReason.BUSY or error.retry_after:
            self._refused_since = self._refused_since or sent_at
            if time.monotonic() - self._refused_since + error.retry_after > LONGEST_REFUSAL:
                self._stop(f"is rate-limited for over {LONGEST_REFUSAL:.0f} s ({error})")
        if error.reason is RetryReason.TIMEOUT and sent_at > max(self._silences, default=0.0):
            self._silences.append(time.monotonic())
            if len(self._silences) >= _MOST_SILENCES:
                self._stop(f"has let {_MOST_SILENCES} rounds of requests time out without one reply")
        if error.reason in (RetryReason.BUSY, RetryReason.TIMEOUT) or error.retry_after:
            replica.limiter.overloaded(sent_at, error.retry_after)
        replica.errors_in_a_row += error.reason is RetryReason.SERVER  # Behind a proxy, a dead server is a run of 502s.
        lost = error.reason in (RetryReason.CONNECTION, RetryReason.TIMEOUT) or replica.errors_in_a_row > 1
        if lost and replica.backend.can_be_watched:
            self.replicas.doubt(replica)

    def _stop(self, cause: str) -> NoReturn:
        self._fatal = HelmFlamesError(f"{self.name} {cause}. The same command resumes later.")
        raise self._fatal

    def close(self) -> None:
        self.replicas.close()


def _work(input_tokens: float, output_tokens: float) -> float:
    """A request's size in output tokens: reading is far quicker than writing, and each request has an overhead."""
    return 10 + input_tokens / 20 + output_tokens
