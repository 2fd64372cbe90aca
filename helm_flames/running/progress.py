"""The live progress display, or plain lines where there is no terminal."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext

from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from helm_flames.terminal import errors_console

_PLAIN_EVERY = 10.0
_RATE_SECONDS = 30.0
_RATE_STEPS = 4


class Progress:
    def __init__(self, total: int, retries: Callable[[], int]) -> None:
        self.total, self._retries = total, retries
        self.answered = self.graded = self.faults = 0
        self._history = deque([(time.monotonic(), 0.0)])

    @property
    def _done(self) -> float:
        return (self.answered + self.graded) / 2

    def _rate(self) -> float:
        """Over the last half minute, or the last few steps where replies come in rarer batches."""
        now, history = time.monotonic(), self._history
        if self._done != history[-1][1]:
            history.append((now, self._done))
        while len(history) > _RATE_STEPS + 1 and now - history[1][0] > _RATE_SECONDS:
            history.popleft()
        then, done_then = history[0]
        return (self._done - done_then) / max(1e-3, now - then)

    def line(self) -> str:
        rate = self._rate()
        seconds = round((self.total - self._done) / rate) if rate else None
        left = "?" if seconds is None else f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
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
                live.update(
                    Group(ProgressBar(self.total, self._done, width=60), Text(), Text(self.line())), refresh=True
                )
            elif now - printed >= _PLAIN_EVERY:
                printed = now
                errors_console().print(self.line())
            await asyncio.sleep(0.5)
