"""The live progress display, or plain lines where there is no terminal."""

import asyncio
import datetime
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from helm_flames.core import Verdict
from helm_flames.terminal import PLAIN_LINE_SECONDS, errors_console

_REFRESH_SECONDS = 0.5
_RATE_SECONDS = 30.0
_RATE_STEPS = 4
_SHORTEST_SPAN_SECONDS = 0.001
_BAR_WIDTH = 60


class _Step(NamedTuple):
    time: float
    done: float


@dataclass
class Counted:
    """The labelled answers on which judges are being measured."""

    total: int = 0
    done: int = 0


class Progress:
    def __init__(self, total: int, retries: Callable[[], int], measured: Counted | None = None) -> None:
        self._measured = measured or Counted()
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

    def _parts(self) -> list[tuple[ProgressBar, str]]:
        parts = []
        if self.total:
            parts.append((ProgressBar(self.total, self._done, width=_BAR_WIDTH), self.line()))
        if total := self._measured.total:
            line = f"measuring the judge on public labels {self._measured.done:,}/{total:,}"
            parts.append((ProgressBar(total, self._measured.done, width=_BAR_WIDTH), line))
        return parts

    def _print(self) -> None:
        for _, line in self._parts():
            errors_console().print(line)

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
        self._print()

    async def _tick(self, live: Live | None) -> None:
        printed = time.monotonic()
        while True:
            now = time.monotonic()
            if live:
                live.update(Group(*(Group(bar, Text(), Text(line)) for bar, line in self._parts())), refresh=True)
            elif now - printed >= PLAIN_LINE_SECONDS:
                printed = now
                self._print()
            await asyncio.sleep(_REFRESH_SECONDS)
