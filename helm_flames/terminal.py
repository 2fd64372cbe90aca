"""Consoles on which users' and models' text stays text."""

import logging
import math
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

from rich.console import Console

PLAIN_LINE_SECONDS = 10.0
_PIPE_WIDTH = 160
"""Wide enough that a table in a log file is not folded."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: object) -> str:
    """Without the control characters that could move the cursor or recolour the screen."""
    return _CONTROLS.sub("\ufffd", str(text))


def with_controls_escaped(json: str) -> str:
    """The same JSON. An encoder escapes only the first 32 control characters, and a terminal obeys others too."""
    return _CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", json)


def output_console() -> Console:
    width = None if sys.stdout.isatty() else max(_PIPE_WIDTH, shutil.get_terminal_size().columns)
    return Console(markup=False, highlight=False, emoji=False, width=width)


@cache
def errors_console() -> Console:
    return Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = printable(record.getMessage())
        if record.levelno >= logging.WARNING:
            errors_console().print(f"Warning: {message}", style="yellow")
        else:
            errors_console().print(message)


def show_log() -> None:
    """Sends this package's notes and warnings to standard error."""
    logger = logging.getLogger("helm_flames")
    if not any(isinstance(handler, _Handler) for handler in logger.handlers):
        logger.addHandler(_Handler())
        logger.setLevel(logging.INFO)
        logger.propagate = False


@contextmanager
def progress_bar(title: str, stop: threading.Event | None = None) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes each further share of the work. Where there is no terminal, it prints lines."""
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    console, printed = errors_console(), -math.inf
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    progress = Progress(*columns, console=console)
    task = progress.add_task(printable(title), total=1)

    def count(share: float) -> None:
        nonlocal printed
        if stop and stop.is_set():
            raise InterruptedError
        progress.advance(task, share)
        if not console.is_terminal and time.monotonic() - printed >= PLAIN_LINE_SECONDS:
            printed = time.monotonic()
            console.print(f"{printable(title)}: {progress.tasks[0].completed:.0%}")

    with progress if console.is_terminal else nullcontext():
        yield count
