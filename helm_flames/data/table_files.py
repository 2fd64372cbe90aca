"""From a user's file to its rows, whatever its syntax. The content tells that, and not the name."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from helm_flames.data import delimited, json_rows, workbooks
from helm_flames.data.binary_rows import is_log, rows_of_parquet, samples_in
from helm_flames.data.cells import Cells, IsHeader, RawRow, Syntax
from helm_flames.data.text import decode, read_bytes
from helm_flames.errors import HelmFlamesError

log = logging.getLogger(__name__)

MAX_FILE_MB = 512
MAX_ROWS = 1_000_000
_HEADER_WITHIN = 50
_QUOTED_CHARACTERS = 80
_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PARQUET_SIGNATURE = b"PAR1"
_BINARY_SIGNATURES = (b"\x1f\x8b", b"%PDF")  # gzip and PDF.


ChooseSheets = Callable[[Sequence[str]], Sequence[str]]
"""From the titles of the sheets that hold the wanted table, those to read."""


class NoHeader(HelmFlamesError):
    """The file is a table, but not one with the wanted columns."""


def raw_rows(path: Path, is_header: IsHeader, wanted: str, choose: ChooseSheets | None = None) -> Iterator[RawRow]:
    """At least one row. `wanted` says in words what `is_header` looks for."""
    count = 0
    for count, row in enumerate(_TableFile(path, is_header, wanted, choose).rows(), 1):
        if count > MAX_ROWS:
            raise HelmFlamesError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
        yield row
    if not count:
        raise HelmFlamesError(f"{path} has no rows.")


class _TableFile:
    def __init__(self, path: Path, is_header: IsHeader, wanted: str, choose: ChooseSheets | None) -> None:
        self._path = path
        self._choose = choose
        self._is_header = is_header
        self._wanted = wanted

    def rows(self) -> Iterator[RawRow]:
        path = self._path
        data = read_bytes(path, MAX_FILE_MB)
        if data.startswith(_XLS_SIGNATURE):
            raise HelmFlamesError(
                f"{path} is an old .xls or a password-protected workbook. Save it as plain .xlsx or CSV."
            )
        if data.startswith(_BINARY_SIGNATURES):
            raise HelmFlamesError(f"{path} is compressed or binary. Give JSON Lines, JSON, CSV, TSV, xlsx or Parquet.")
        if data.startswith(_PARQUET_SIGNATURE):
            return _of_objects(rows_of_parquet(data, path))
        if data.startswith(_ZIP_SIGNATURE):
            if is_log(data):
                return _of_objects(samples_in(data, path))
            return self._of_workbook(workbooks.sheets(data, path))
        text = decode(data, path)
        if json_rows.is_json(text, path):
            return _of_objects(json_rows.objects_in(text, path, self._is_header))
        return self._of_delimited(text)

    def _no_header(self, start: str) -> NoHeader:
        message = f"{self._path}: found no header with {self._wanted} in the first {_HEADER_WITHIN} rows."
        return NoHeader(f"{message} It begins: {start[:_QUOTED_CHARACTERS]}" if start else message)

    def _header(self, grid: Iterator[Cells]) -> Cells | None:
        """Consumes rows up to the header, passing over any title above it."""
        return next((row for row in islice(grid, _HEADER_WITHIN) if self._is_header(row[1])), None)

    def _of_delimited(self, text: str) -> Iterator[RawRow]:
        """The separator is the one under which the header has the most cells."""
        headers = {}
        for separator in delimited.separators(text, self._path):
            if header := self._header(delimited.rough_rows(text, separator, self._path)):
                headers[separator] = header
        if not headers:
            raise self._no_header(text.lstrip().partition("\n")[0])
        separator = max(headers, key=lambda separator: len(headers[separator][1]))
        header = headers[separator]
        grid = delimited.rows_under(header, text, separator, self._path)
        return self._under(header, grid, Syntax.DELIMITED)

    def _of_workbook(self, sheets: Sequence[workbooks.Sheet]) -> Iterator[RawRow]:
        headers = {sheet.title: header for sheet in sheets if (header := self._header(sheet.rows()))}
        if not headers:
            raise self._no_header(_start_of(sheets[0]) if sheets else "")
        chosen = self._choose(list(headers)) if self._choose else list(headers)
        if len(chosen) > 1 and not self._choose:
            raise HelmFlamesError(f"{self._path}: the sheets {', '.join(chosen)} all hold such a table. Keep one.")
        if others := [sheet.title for sheet in sheets if sheet.title not in headers and _start_of(sheet)]:
            log.warning(
                "%s: these sheets are not read, for want of a header with %s: %s.",
                self._path,
                self._wanted,
                ", ".join(others),
            )
        for sheet in sheets:
            if sheet.title in chosen:
                line, names = headers[sheet.title]
                width = max(position for position, name in enumerate(names, 1) if name != "")
                for row in self._under((line, names[:width]), sheet.as_shown(line + 1, width), Syntax.WORKBOOK):
                    yield replace(row, group=sheet.title) if len(sheets) > 1 else row

    def _under(self, header: Cells, grid: Iterable[Cells], syntax: Syntax) -> Iterator[RawRow]:
        header_line, names = header
        for line, cells in grid:
            if cells == names or all(isinstance(cell, str) and not cell.strip() for cell in cells):
                continue
            if any(str(cell).strip() for cell in cells[len(names) :]):
                raise too_many_cells(self._path, line, len(cells), len(names))
            yield RawRow(line, names, cells, syntax, header_line)


def _start_of(sheet: workbooks.Sheet) -> str:
    """Its first row that is not blank."""
    texts = (", ".join(str(cell) for cell in cells if cell != "") for _, cells in islice(sheet.rows(), _HEADER_WITHIN))
    return next(filter(None, texts), "")


def too_many_cells(path: Path, line: int, cells: int, headers: int) -> HelmFlamesError:
    return HelmFlamesError(
        f"{path}, line {line}: {cells} cells under {headers} headers. Put quotes around text that holds the separator."
    )


def _of_objects(objects: Iterable[json_rows.NumberedObject]) -> Iterator[RawRow]:
    for line, fields, group in objects:
        yield RawRow(line, list(fields), list(fields.values()), Syntax.OBJECTS, line, group)
