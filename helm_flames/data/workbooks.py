"""The syntax of xlsx workbooks: bytes in, each sheet's cells out."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helm_flames.data.cells import Cells, Unreadable
from helm_flames.data.text import BYTES_PER_MB
from helm_flames.errors import HelmFlamesError

MAX_UNPACKED_MB = 1024

_ERROR_CELL = "e"
_ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|005F)_")
"""How a workbook stores a control character, or an underscore that could be taken for the start of one."""


def sheets(data: bytes, path: Path) -> list[tuple[str, Iterator[Cells]]]:
    """The visible sheets of a workbook."""
    import openpyxl

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_MB * BYTES_PER_MB:
            raise HelmFlamesError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_MB} MB. Split it.")
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except HelmFlamesError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise _damaged(path, error) from error
    return [(sheet.title, _sheet_rows(sheet, path)) for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _damaged(path: Path, error: Exception) -> HelmFlamesError:
    return HelmFlamesError(f"{path} is not a readable xlsx workbook ({error}). Save it again as .xlsx or CSV.")


def _sheet_rows(sheet: Any, path: Path) -> Iterator[Cells]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would drop rows.
    try:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield line, [_cell_text(cell) for cell in cells]
    except Exception as error:
        raise _damaged(path, error) from error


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
