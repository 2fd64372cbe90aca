"""Consoles on which users' and models' text stays text."""

import logging
import re
import shutil
import sys
from functools import cache

from rich.console import Console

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
