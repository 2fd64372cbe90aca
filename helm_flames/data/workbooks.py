"""The syntax of xlsx workbooks: bytes in, each sheet's cells out."""

import datetime
import io
import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helm_flames.data.cells import Cells, Unreadable
from helm_flames.data.text import refuse_if_unpacked_is_too_large
from helm_flames.errors import HelmFlamesError

_MOST_COLUMNS = 1024
_ERROR_CELL = "e"
_MERGED_CELL = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,2})(\d{1,7}):[A-Z]+(\d{1,7})"')
_ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|005F)_")
"""How a workbook stores a control character, or an underscore that could be taken for the start of one."""


class Sheet:
    def __init__(self, sheet: Any, path: Path) -> None:
        self.title = str(sheet.title)
        self._sheet = sheet
        self._path = path

    def rows(self, first_line: int = 1, width: int = _MOST_COLUMNS) -> Iterator[Cells]:
        """Cells beyond the `width` are never made: a formatted cell in the last column would give a row 16,384."""
        self._sheet.reset_dimensions()  # Some programs record a wrong size, which would drop rows.
        try:
            for line, cells in enumerate(self._sheet.iter_rows(min_row=first_line, max_col=width), first_line):
                yield line, [_cell_text(cell) for cell in cells]
        except Exception as error:
            raise _damaged(self._path, error) from error

    def as_shown(self, first_line: int, width: int) -> Iterator[Cells]:
        """A cell that is merged down over several rows, as a category often is, counts in each that is not blank."""
        try:
            merged_down = self._merged_down()
        except Exception as error:
            raise _damaged(self._path, error) from error
        spanning: dict[int, tuple[int, Any]] = {}
        for line, own_cells in self.rows(first_line, width):
            cells = list(own_cells)
            if any(cell != "" for cell in cells):
                for column, (last_line, value) in spanning.items():
                    if line <= last_line:
                        cells[column] = value
            for column, last_line in merged_down.get(line, ()):
                if column < len(cells):
                    spanning[column] = last_line, cells[column]
            yield line, cells

    def _merged_down(self) -> dict[int, list[tuple[int, int]]]:
        """By first line: each such cell's column and last line. openpyxl lists them only if it loads every cell."""
        from openpyxl.utils import column_index_from_string

        merged = defaultdict(list)
        with self._sheet._get_source() as source:
            for column, first_line, last_line in _MERGED_CELL.findall(source.read()):
                merged[int(first_line)].append((column_index_from_string(column.decode()) - 1, int(last_line)))
        return merged


def sheets(data: bytes, path: Path) -> list[Sheet]:
    """The visible sheets of a workbook."""
    import openpyxl

    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
        refuse_if_unpacked_is_too_large(sum(member.file_size for member in members), path)
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except HelmFlamesError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise _damaged(path, error) from error
    return [Sheet(sheet, path) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _damaged(path: Path, error: Exception) -> HelmFlamesError:
    return HelmFlamesError(f"{path} is not a readable xlsx workbook ({error}). Save it again as .xlsx or CSV.")


def _cell_text(cell: Any) -> str | Unreadable:
    value = cell.value
    if cell.data_type == _ERROR_CELL:
        cause = f"holds the spreadsheet error {value}. Format the column as text and enter it again."
        return Unreadable(cause, str(value))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        cause = f"was turned into a date ({value}). Format the column as text and enter it again."
        return Unreadable(cause, str(value))
    if isinstance(value, str):
        return _ESCAPED_CHARACTER.sub(lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
