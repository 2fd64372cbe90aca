"""Sends each request to one of a model's servers, and tries again after a passing fault.

This is the only layer that retries a request. The SDKs' and HELM's own retries are switched off.
"""

import asyncio
import random
import time
from typing import NoReturn, Protocol

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.scheduling.replicas import Replica, Replicas
from helm_flames.scheduling.timeouts import Timeouts, work_of

TRIES = 8
FIRST_DELAY_SECONDS = 0.25
_LONGEST_DELAY_SECONDS = 4.0
_TRIES_USED = {
    RetryReason.SERVER: 1.0,
    RetryReason.UNAVAILABLE: 1.0,
    RetryReason.CONNECTION: 1.0,
    RetryReason.BUSY: 0.25,  # This says little about the request itself.
    RetryReason.PARAMETER_REJECTED: 0.25,
    RetryReason.TIMEOUT: 2.0,  # Each takes long.
}
RATE_WINDOW_SECONDS = 70.0
"""Limits are mostly by the minute, and many providers do not say how long to wait."""
_LONGEST_RATE_LIMIT_SECONDS = 300.0
_MOST_DOUBLINGS = 20
_MOST_SILENT_ROUNDS = 12
_SERVER_ERRORS_OF_AN_OUTAGE = 2
"""Behind a proxy, a dead server shows as one 502 after another."""


class Sender(Protocol):
    @property
    def retries(self) -> int:
        """How many requests have been sent again so far."""

    async def fetch(self, key: str, request: Request) -> Response:
        """The final response to the request whose key in the journal is `key`. Raises only what ends the run."""

    def close(self) -> None:
        """Stops any work in the background."""


class RetryingSender:
    def __init__(self, replicas: Replicas, timeouts: Timeouts, canary_for: Replica | None = None) -> None:
        """With `canary_for`, requests go to that server while it is up, and ahead of those that wait there."""
        self.retries = 0
        self._replicas = replicas
        self._timeouts = timeouts
        self._canary_for = canary_for
        self._fatal_error: HelmFlamesError | None = None
        # These three describe the time since the last reply.
        self._rate_limited_since: float | None = None
        self._silent_rounds = 0
        self._last_silent_round_ended = 0.0

    async def fetch(self, key: str, request: Request) -> Response:
        tries = 0.0
        timeouts = 0
        busy_since: float | None = None
        replica: Replica | None = None
        replies_seen = 0
        while True:
            replica = await self._choose(avoid=replica)
            try:
                if response := await self._try_once(replica, request, timeouts):
                    return response
            except RetryableError as error:
                reason = error.reason
                if reason is RetryReason.UNAVAILABLE and replica.replies > replies_seen:
                    reason = RetryReason.BUSY  # It answers other requests, so it is full and not down.
                replies_seen = replica.replies
                tries += _TRIES_USED[reason]
                busy_since = (busy_since or time.monotonic()) if reason is RetryReason.BUSY else None
                within_window = busy_since is not None and time.monotonic() - busy_since < RATE_WINDOW_SECONDS
                if tries >= TRIES and not within_window and not error.instead:
                    return Response(error=f"Gave up: {error}")
                if reason is RetryReason.TIMEOUT:
                    timeouts += 1
                if reason is not RetryReason.PARAMETER_REJECTED:
                    self.retries += 1
                    await asyncio.sleep(error.retry_after + _backoff_seconds(tries + request.restart % TRIES))
                if error.instead:
                    return error.instead

    async def _choose(self, avoid: Replica | None) -> Replica:
        chosen = await self._replicas.choose(avoid)
        return self._canary_for if self._canary_for and self._canary_for.is_healthy else chosen

    def close(self) -> None:
        """There is no work in the background to stop."""

    async def _try_once(self, replica: Replica, request: Request, timeouts: int) -> Response | None:
        """None if the server went down while the request was waiting for its turn."""
        async with replica.limiter.ahead_of_the_queue() if self._canary_for else replica.limiter:
            if self._fatal_error:
                raise self._fatal_error
            if not replica.is_healthy:
                return None
            sent_at = time.monotonic()
            try:
                response = await self._send(replica, request, timeouts)
            except RetryableError as error:
                self._record_failure(replica, error, sent_at)
                raise
            except HelmFlamesError as error:
                self._fatal_error = error
                raise
            if response.error is None:
                self._record_success(replica, request, response, time.monotonic() - sent_at)
            return response

    async def _send(self, replica: Replica, request: Request, timeouts: int) -> Response:
        if replica.backend.fixed_concurrency or replica.backend.timeout:
            return await replica.backend.send(request)
        return await self._timeouts.wait_for(replica.backend.send(request), request, timeouts)

    def _record_success(self, replica: Replica, request: Request, response: Response, seconds: float) -> None:
        self._rate_limited_since = None
        self._silent_rounds = 0
        self._last_silent_round_ended = 0.0
        replica.errors_in_a_row = 0
        replica.replies += 1
        work = work_of(response)
        self._timeouts.record(seconds, work)
        replica.limiter.succeeded(self._replicas.name, seconds, work, self._timeouts.longest_for(request))

    def _record_failure(self, replica: Replica, error: RetryableError, sent_at: float) -> None:
        rate_limited = error.reason is RetryReason.BUSY or error.retry_after > 0
        timed_out = error.reason is RetryReason.TIMEOUT
        if rate_limited:
            self._stop_if_always_rate_limited(error, sent_at)
        if timed_out and not (error.instead and error.instead.showed_something):
            self._stop_if_always_silent(sent_at)
        if rate_limited or timed_out or error.reason is RetryReason.UNAVAILABLE:
            replica.limiter.overloaded(sent_at, error.retry_after)
        if error.reason in (RetryReason.SERVER, RetryReason.UNAVAILABLE):
            replica.errors_in_a_row += 1
        unreachable = timed_out or error.reason is RetryReason.CONNECTION
        if replica.backend.can_be_watched and (unreachable or replica.errors_in_a_row >= _SERVER_ERRORS_OF_AN_OUTAGE):
            self._replicas.mark_unhealthy(replica)

    def _stop_if_always_rate_limited(self, error: RetryableError, sent_at: float) -> None:
        self._rate_limited_since = self._rate_limited_since or sent_at
        if time.monotonic() - self._rate_limited_since + error.retry_after > _LONGEST_RATE_LIMIT_SECONDS:
            self._stop(f"is rate-limited for over {_LONGEST_RATE_LIMIT_SECONDS:.0f} s ({error})")

    def _stop_if_always_silent(self, sent_at: float) -> None:
        """Requests that were in flight together count as one round."""
        if sent_at > self._last_silent_round_ended:
            self._silent_rounds += 1
            self._last_silent_round_ended = time.monotonic()
        if self._silent_rounds >= _MOST_SILENT_ROUNDS:
            self._stop(f"has let {_MOST_SILENT_ROUNDS} rounds of requests time out without one reply")

    def _stop(self, cause: str) -> NoReturn:
        self._fatal_error = HelmFlamesError(f"{self._replicas.name} {cause}. The same command resumes later.")
        raise self._fatal_error


def _backoff_seconds(tries: float) -> float:
    """Doubles with each try. It is partly random, so that requests which failed together do not return together."""
    return float(
        min(_LONGEST_DELAY_SECONDS, FIRST_DELAY_SECONDS * 2 ** (min(tries, _MOST_DOUBLINGS) - 1))
        * random.uniform(0.5, 1)
    )
