"""How long to wait for a reply. Unless --timeout fixes it, the wait follows the model's own pace."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from helm_flames.core import Request, Response
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.scheduling.prices import estimate_tokens

_SHORTEST_SECONDS = 30.0
_LONGEST_SECONDS = 900.0
_SLOWEST_TOKENS_PER_SECOND = 10
"""A very long reply may take longer than `_LONGEST_SECONDS`, at this pace."""
_REPLIES_TO_KNOW_THE_PACE = 4
_MARGIN = 3
"""A request may be this many times as slow as the slowest so far."""
_USUAL_TOKENS = 2048
"""An answer with room is first awaited as one of this length, or as twice the longest so far."""
_FORGETTING = 0.995
"""The slowest pace fades by this factor with each reply, so that one stall does not count for ever."""
_RECHECK_SECONDS = 2.0
_TIMER_ERROR_SECONDS = 0.01

# A request's work is counted in output tokens.
_OVERHEAD_TOKENS = 10
_TOKENS_READ_PER_TOKEN_WRITTEN = 20
_CHARACTERS_PER_TOKEN = 3


def _work(input_tokens: float, output_tokens: float) -> float:
    return _OVERHEAD_TOKENS + input_tokens / _TOKENS_READ_PER_TOKEN_WRITTEN + output_tokens


def work_of(response: Response) -> float:
    """The server's effort on a reply, in the time that it takes to write one token."""
    written = response.output_tokens or len(response.text + response.thinking) / _CHARACTERS_PER_TOKEN
    return _work(response.input_tokens, written)


class _Alarm:
    """Lets a deadline expire once that is due. A closure that schedules itself would keep its request in memory."""

    def __init__(self, deadline: asyncio.Timeout, is_due: Callable[[], bool], first_check_seconds: float) -> None:
        self._deadline = deadline
        self._is_due = is_due
        self._recheck_seconds = min(_RECHECK_SECONDS, first_check_seconds)
        self._timer = asyncio.get_running_loop().call_later(first_check_seconds, self._check)

    def _check(self) -> None:
        if self._is_due():
            self._deadline.reschedule(0)
        else:
            self._timer = asyncio.get_running_loop().call_later(self._recheck_seconds, self._check)

    def cancel(self) -> None:
        self._timer.cancel()


class Timeouts:
    def __init__(self, fixed_seconds: float | None) -> None:
        self._fixed_seconds = fixed_seconds
        self._replies = 0
        self._slowest_pace = 0.0
        """Seconds for each unit of work."""
        self._most_work = 0.0

    def record(self, seconds: float, work: float) -> None:
        self._replies += 1
        self._slowest_pace = max(_FORGETTING * self._slowest_pace, seconds / work)
        self._most_work = max(self._most_work, work)

    def longest_for(self, request: Request) -> float:
        """No reply to it is ever awaited for longer."""
        return self._fixed_seconds or max(_LONGEST_SECONDS, request.generation.max_tokens / _SLOWEST_TOKENS_PER_SECOND)

    def timeout_for(self, request: Request, earlier_timeouts: int) -> float:
        """Long enough for the longest possible reply. It doubles each time that the request has timed out."""
        if self._fixed_seconds:
            return self._fixed_seconds
        max_tokens: float = request.generation.max_tokens
        if request.generation.has_room:
            max_tokens = min(max_tokens, max(_USUAL_TOKENS, 2 * self._most_work))
        longest = self.longest_for(request)
        if self._replies < _REPLIES_TO_KNOW_THE_PACE:
            return longest
        needed = _MARGIN * self._slowest_pace * _work(estimate_tokens(request.text), max_tokens)
        return min(longest, max(_SHORTEST_SECONDS, needed) * 2.0**earlier_timeouts)

    async def wait_for(self, reply: Awaitable[Response], request: Request, earlier_timeouts: int) -> Response:
        """Other replies change the time-out while this one is awaited, so it is worked out again every few seconds."""
        started = time.monotonic()
        deadline = asyncio.timeout(None)

        def is_due() -> bool:
            return time.monotonic() - started >= self.timeout_for(request, earlier_timeouts) - _TIMER_ERROR_SECONDS

        alarm = _Alarm(deadline, is_due, first_check_seconds=self._fixed_seconds or _SHORTEST_SECONDS)
        try:
            async with deadline:
                return await reply
        except TimeoutError:
            raise RetryableError(RetryReason.TIMEOUT, f"no reply in {time.monotonic() - started:.0f} s") from None
        finally:
            alarm.cancel()
