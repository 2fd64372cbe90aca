"""Errors that the user can cure."""

import difflib
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any

_MOST_CHOICES_LISTED = 12


class ExitStatus(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    """A gate or a verification."""
    BAD_INPUT = 2
    INCOMPLETE = 3


class HelmFlamesError(Exception):
    """Bad input or set-up. The message names the cause and the cure."""


class DamagedFile(HelmFlamesError):
    """A file that this project stored can no longer be read."""


class BudgetReached(HelmFlamesError):
    """The cost limit stopped a run, which the same command can resume."""


class GateCannotPass(HelmFlamesError):
    """A run with `fail_fast` was stopped. Without that option, the same command finishes it."""

    def __init__(self, message: str, runs: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.runs = runs
        """Those that were finished all the same."""


def likeliest(value: object, choices: Sequence[str]) -> str | None:
    return next(iter(difflib.get_close_matches(str(value), choices, n=1)), None)


def unknown(what: str, value: object, choices: Iterable[str]) -> str:
    """Words for a name that is not among the choices, with the likeliest correction."""
    names = list(choices)
    message = f"Unknown {what} '{value}'."
    if close := likeliest(value, names):
        return f"{message} Did you mean '{close}'?"
    if not names:
        return message
    if len(names) > _MOST_CHOICES_LISTED:
        names = [*names[:_MOST_CHOICES_LISTED], "..."]
    return f"{message} Choose from: {', '.join(names)}."
