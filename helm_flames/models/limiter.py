"""Finds how many requests a server can take at once.

The limit grows fast while replies keep their pace. It shrinks when they slow to a multiple of the best pace seen,
which is how a server that queues shows that it is full, and it is cut on a 429 or a time-out.
"""

import asyncio
import time
from collections import deque
from dataclasses import dataclass

MOST = 1024
_START = 8
_FEWEST_WHEN_SLOW = 4
_SLOWDOWN = 4.0
_LONG_WAIT_SECONDS = 150.0


@dataclass
class _Pace:
    """Seconds per token of one model's replies: per token, so that long answers do not look like a queue."""

    samples: int = 0
    recent: float = 0.0
    best: float = float("inf")

    def add(self, pace: float) -> None:
        self.samples += 1
        self.recent += (pace - self.recent) / min(self.samples, 16)
        if self.samples >= 4:
            self.best = min(self.best, self.recent)


class Limiter:
    def __init__(self, most: int = MOST, adaptive: bool = True) -> None:
        self._most, self._adaptive = most, adaptive
        self.limit = float(min(_START, most) if adaptive else most)
        self._active = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._paces: dict[str, _Pace] = {}
        self._growth = 3.0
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
        pace = self._paces.setdefault(model, _Pace())
        pace.add(seconds / tokens)
        if pace.recent > _SLOWDOWN * pace.best or seconds > _LONG_WAIT_SECONDS:
            self._growth = min(self._growth, 1.0)
            if self.limit > _FEWEST_WHEN_SLOW:
                self.limit -= 0.5
            else:  # So few requests make no queue: the server itself has become slower.
                pace.best = pace.recent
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
