"""Finds how many requests a server can take at once.

The work that a server finishes each second, valued at its best pace, says how many requests it really serves side by
side (Little's law). The limit grows fast towards a few times that number, so a server that only queues more requests
stops getting more. A 429 or a time-out cuts it.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass

MOST = 1024
_START = 8
_FEWEST_WHEN_SLOW = 4
_HEADROOM = 5.0  # The best pace is a lucky one, so this is nearer two times the true capacity.
_LONG_WAIT_SECONDS = 150.0


@dataclass
class _Average:
    """Of about the last 16 values."""

    samples: int = 0
    recent: float = 0.0
    least: float = float("inf")

    def add(self, value: float) -> None:
        self.samples += 1
        self.recent += (value - self.recent) / min(self.samples, 16)
        self.least = self.recent if self.samples <= 4 else min(self.least, self.recent)


class Limiter:
    def __init__(self, most: int = MOST, adaptive: bool = True) -> None:
        self._most, self._adaptive = most, adaptive
        self.limit = float(min(_START, most) if adaptive else most)
        self._active = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._paces: dict[str, _Average] = {}
        self._work, self._gaps, self._last_reply = _Average(), _Average(), 0.0
        self._growth = 6.0
        self._last_cut = self._paused_until = 0.0
        self._refusals_in_a_row = 0

    @property
    def load(self) -> float:
        return (self._active + len(self._waiting) + 1) / self.limit

    async def __aenter__(self) -> None:
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        try:
            await turn
            while (pause := self._paused_until - time.monotonic()) > 0:
                await asyncio.sleep(pause)
        except asyncio.CancelledError:
            if not turn.cancelled():
                await self.__aexit__()
            raise

    async def __aexit__(self, *_: object) -> None:
        self._active -= 1
        self._admit()

    def _admit(self) -> None:
        while self._waiting and self._active < int(self.limit):
            if not (turn := self._waiting.popleft()).done():
                self._active += 1
                turn.set_result(None)

    def succeeded(self, model: str, seconds: float, tokens: float) -> None:
        self._refusals_in_a_row = 0
        if not self._adaptive:
            return
        pace = self._paces.setdefault(model, _Average())
        pace.add(seconds / tokens)  # Per token, so that long answers do not look like a queue.
        self._work.add(pace.least * tokens)
        if self._last_reply:
            self._gaps.add(min(seconds, time.monotonic() - self._last_reply))
        self._last_reply = time.monotonic()
        if self.limit * self._gaps.recent > _HEADROOM * self._work.recent or seconds > _LONG_WAIT_SECONDS:
            if self.limit > _FEWEST_WHEN_SLOW:
                self.limit -= 1
            else:  # So few requests make no queue: the server itself has become slower.
                pace.least = pace.recent
        elif self._waiting:
            self.limit = min(self._most, self.limit + self._growth)

    def overloaded(self, sent_at: float, retry_after: float) -> None:
        """Requests sent before the last cut say nothing about the present limit."""
        self._refusals_in_a_row += 1
        if self._refusals_in_a_row > 1:  # A lone refusal delays only its own request.
            self._paused_until = max(self._paused_until, time.monotonic() + retry_after)
        if self._adaptive and sent_at > self._last_cut:
            self.limit = max(1.0, 0.7 * min(self.limit, self._active + 1))
            self._growth, self._last_cut = 0.2, time.monotonic()
