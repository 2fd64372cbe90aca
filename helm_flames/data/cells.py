"""What the readers of the several syntaxes give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

Cells = tuple[int, Sequence[Any]]
"""A line's number, and the cells of the row that starts on it."""

IsHeader = Callable[[Sequence[object]], bool]
"""Whether these cells, or an object's keys, name the columns that are looked for."""


class Syntax(Enum):
    DELIMITED = auto()
    WORKBOOK = auto()
    OBJECTS = auto()
    """JSON and its kin, where each row has headers of its own."""


@dataclass(frozen=True, slots=True)
class RawRow:
    line: int
    """Where a file has no lines, the row's number."""
    headers: Sequence[object]
    cells: Sequence[Any]
    syntax: Syntax
    header_line: int
    group: str = ""
    """Where a file holds several tables: the title of its sheet, or the key over its list."""


@dataclass(frozen=True)
class Unreadable:
    """A spreadsheet cell whose text is lost. It is an error only if its column is used."""

    cause: str
    shown: str
    """What the cell holds instead."""
