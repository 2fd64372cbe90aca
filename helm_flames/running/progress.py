"""The live progress display, or plain lines where there is no terminal."""

import asyncio
import datetime
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import NamedTuple

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from helm_flames.core import Verdict
from helm_flames.terminal import errors_console

_REFRESH_SECONDS = 0.5
_PLAIN_LINE_SECONDS = 10.0
_RATE_SECONDS = 30.0
_RATE_STEPS = 4
_SHORTEST_SPAN_SECONDS = 0.001
_BAR_WIDTH = 60


class _Step(NamedTuple):
    time: float
    done: float


class Progress:
    def __init__(self, total: int, retries: Callable[[], int]) -> None:
        self.total = total
        self.answered = 0
        self.graded = 0
        self.faults = 0
        self._retries = retries
        self._history = deque([_Step(time.monotonic(), 0.0)])

    def count_verdict(self, verdict: Verdict) -> None:
        self.graded += 1
        if verdict.score is None:
            self.faults += 1

    @property
    def _done(self) -> float:
        """An answer and a verdict each count as half an item."""
        return (self.answered + self.graded) / 2

    def _rate(self) -> float:
        """Over the last half minute, or the last few steps where replies come in rarer batches."""
        now, history = time.monotonic(), self._history
        if self._done != history[-1].done:
            history.append(_Step(now, self._done))
        while len(history) > _RATE_STEPS + 1 and now - history[1].time > _RATE_SECONDS:
            history.popleft()
        return (self._done - history[0].done) / max(_SHORTEST_SPAN_SECONDS, now - history[0].time)

    def line(self) -> str:
        rate = self._rate()
        left = datetime.timedelta(seconds=round((self.total - self._done) / rate)) if rate else "?"
        return (
            f"answered {self.answered:,}/{self.total:,}  graded {self.graded:,}  faults {self.faults:,}  "
            f"retries {self._retries():,}  {rate:.2f} items/s  {left} left"
        )

    @asynccontextmanager
    async def shown(self) -> AsyncIterator[None]:
        console = errors_console()
        live = Live(console=console, auto_refresh=False, transient=True) if console.is_terminal else None
        with live or nullcontext():
            ticker = asyncio.create_task(self._tick(live))
            try:
                yield
            finally:
                ticker.cancel()
        console.print(self.line())

    async def _tick(self, live: Live | None) -> None:
        printed = time.monotonic()
        while True:
            now = time.monotonic()
            if live:
                bar = ProgressBar(self.total, self._done, width=_BAR_WIDTH)
                live.update(Group(bar, Text(), Text(self.line())), refresh=True)
            elif now - printed >= _PLAIN_LINE_SECONDS:
                printed = now
                errors_console().print(self.line())
            await asyncio.sleep(_REFRESH_SECONDS)
