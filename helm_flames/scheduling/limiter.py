"""Finds how many requests a server can take at once.

The work that a server finishes each second, valued at its best pace, says how many requests it really serves side by
side (Little's law). The limit grows fast towards a few times that number, so a server that only queues more requests
stops getting more. A 429, a 503 or a time-out cuts it.

That measure lags by a round of replies, which would slow the start on a large server. So the start has a second one: a
reply that overtakes earlier requests shows that the server works on all of those at once.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

HIGHEST_LIMIT = 1024
_FIRST_LIMIT = 8
_FIRST_LIMIT_OF_A_BATCHING_SERVER = 64
_QUICK_FIRST_REPLY_SECONDS = 3.0
"""A server that batches gets that limit only after so quick a reply. A slower one could time out on a full batch."""
_LOWEST_LIMIT_FOR_A_QUEUE = 4
"""So few requests make no queue. If replies are still slow, the server itself has become slower."""
_HEADROOM = 5.0
"""How far the limit may exceed the measured capacity. The best pace is a lucky one, so this is nearer two times."""
_LONG_WAIT_SECONDS = 150.0
_SHARE_OF_THE_TIMEOUT = 0.5
"""A reply that takes longer than both lowers the limit, queue or not, so that the next ones do not time out."""
_GROWTH_AT_FIRST = 6.0
"""What each reply adds to the limit, until the first cut."""
_GROWTH_AFTER_A_CUT = 0.2
_SHARE_KEPT_IN_A_CUT = 0.7
_REPLIES_OF_THE_START = 100
_HEADROOM_AT_THE_START = 6
"""How far the limit may exceed the requests that a reply has overtaken."""
_LONGEST_QUEUE_SECONDS = 10.0
_LONGEST_QUEUE_IN_REQUESTS = 30
"""A server that takes requests in any order can overtake without capacity. So the start also keeps the queue short,
both in seconds and in the time that one request takes."""
_SECONDS_OF_A_CACHED_REPLY = 0.25
"""A faster reply may come from a gateway's cache, and its overtaking then shows nothing."""
_AVERAGED_VALUES = 16
_WARM_UP_VALUES = 4


@dataclass
class _MovingAverage:
    count: int = 0
    recent: float = 0.0
    least: float = math.inf
    """The lowest that the average has been, once it had a few values."""

    def add(self, value: float) -> None:
        self.count += 1
        self.recent += (value - self.recent) / min(self.count, _AVERAGED_VALUES)
        self.least = self.recent if self.count <= _WARM_UP_VALUES else min(self.least, self.recent)


class Limiter:
    """`async with limiter` waits until the server has room for one more request."""

    def __init__(self, most: int = HIGHEST_LIMIT, adaptive: bool = True, is_batching: bool = False) -> None:
        self.limit = float(min(_FIRST_LIMIT, most) if adaptive else most)
        self._most = most
        self._adaptive = adaptive
        self._is_batching = is_batching
        self._active = 0
        self._sent: dict[object, None] = {}
        """The tasks whose requests are at the server, the earliest first."""
        self._replies_left_of_the_start = _REPLIES_OF_THE_START
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._seconds_per_token: dict[str, _MovingAverage] = {}
        self._seconds_of_work = _MovingAverage()
        """What a request would take without any queue."""
        self._seconds_between_replies = _MovingAverage()
        self._last_reply_at = 0.0
        self._last_cut_at = 0.0
        self._paused_until = 0.0
        self._growth = _GROWTH_AT_FIRST
        self._refusals_in_a_row = 0

    @property
    def load(self) -> float:
        """How full the server would be with one more request. Above 1, that request would wait."""
        return (self._active + len(self._waiting) + 1) / self.limit

    async def __aenter__(self) -> None:
        await self._wait_for_turn(self._waiting.append)

    @asynccontextmanager
    async def ahead_of_the_queue(self) -> AsyncIterator[None]:
        await self._wait_for_turn(self._waiting.appendleft)
        try:
            yield
        finally:
            await self.__aexit__()

    async def _wait_for_turn(self, join: Callable[[asyncio.Future[None]], None]) -> None:
        turn = asyncio.get_running_loop().create_future()
        join(turn)
        self._admit()
        try:
            await turn
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
        except asyncio.CancelledError:
            if not turn.cancelled():  # It had been admitted, so its place must be given back.
                await self.__aexit__()
            raise
        self._sent[asyncio.current_task()] = None

    async def __aexit__(self, *_: object) -> None:
        self._sent.pop(asyncio.current_task(), None)
        self._active -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._active < int(self.limit):
            turn = self._waiting.popleft()
            if not turn.done():
                self._active += 1
                turn.set_result(None)

    def succeeded(self, model: str, seconds: float, tokens: float, longest_timeout: float) -> None:
        """Learns from a reply of one of the server's models. Call it inside the request's `async with`."""
        self._refusals_in_a_row = 0
        if not self._adaptive:
            return
        is_first_sign = not (self._last_reply_at or self._last_cut_at)
        if is_first_sign and self._is_batching and seconds < _QUICK_FIRST_REPLY_SECONDS:
            self.limit = min(self._most, _FIRST_LIMIT_OF_A_BATCHING_SERVER)
        pace = self._seconds_per_token.setdefault(model, _MovingAverage())
        pace.add(seconds / tokens)  # Per token, so that long answers do not look like a queue.
        self._seconds_of_work.add(pace.least * tokens)
        now = time.monotonic()
        if self._last_reply_at and (self._active > 1 or self._waiting):  # A lone canary shows no capacity.
            self._seconds_between_replies.add(min(seconds, now - self._last_reply_at))
        self._last_reply_at = now
        queueing = self.limit * self._seconds_between_replies.recent > _HEADROOM * self._seconds_of_work.recent
        if queueing or seconds > max(_LONG_WAIT_SECONDS, _SHARE_OF_THE_TIMEOUT * longest_timeout):
            if self.limit > _LOWEST_LIMIT_FOR_A_QUEUE:
                self.limit -= 1
            else:
                pace.least = pace.recent
        elif self._waiting:
            self.limit = min(self._most, self.limit + self._growth)
        if self._replies_left_of_the_start and self._waiting:
            self._replies_left_of_the_start -= 1
            self.limit = max(self.limit, self._limit_shown_by_overtaking(seconds))

    def _limit_shown_by_overtaking(self, seconds: float) -> float:
        gap = self._seconds_between_replies.recent
        if not gap or min(seconds, self._seconds_of_work.recent) < _SECONDS_OF_A_CACHED_REPLY:
            return 0
        side_by_side = list(self._sent).index(asyncio.current_task()) + 1
        longest_queue = min(_LONGEST_QUEUE_SECONDS, _LONGEST_QUEUE_IN_REQUESTS * self._seconds_of_work.recent)
        return min(self._most, _HEADROOM_AT_THE_START * side_by_side, longest_queue / gap)

    def overloaded(self, sent_at: float, retry_after: float) -> None:
        """Learns from a request that was refused or timed out."""
        self._refusals_in_a_row += 1
        self._replies_left_of_the_start = 0
        if self._refusals_in_a_row > 1:  # A lone refusal delays only its own request.
            self._paused_until = max(self._paused_until, time.monotonic() + retry_after)
        if self._adaptive and sent_at > self._last_cut_at:  # An earlier request says nothing about the present limit.
            self.limit = max(1.0, _SHARE_KEPT_IN_A_CUT * min(self.limit, self._active + 1))
            self._growth = _GROWTH_AFTER_A_CUT
            self._last_cut_at = time.monotonic()
