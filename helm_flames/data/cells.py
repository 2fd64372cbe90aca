"""What the readers of CSV and of workbooks give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Cells = tuple[int, Sequence[Any]]
"""A line's number, and the cells of the row that starts on it."""


@dataclass(frozen=True)
class Unreadable:
    """A spreadsheet cell whose text is lost. It is an error only if its column is used."""

    cause: str
    shown: str
    """What the cell holds instead."""
