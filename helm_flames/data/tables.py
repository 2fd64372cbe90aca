"""The one reader of users' tables: JSON Lines, JSON, CSV, TSV and xlsx, told apart by their content."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from helm_flames.data import delimited, json_rows, workbooks
from helm_flames.data.cells import Cells, Unreadable
from helm_flames.data.text import decode, read_bytes
from helm_flames.errors import HelmFlamesError
from helm_flames.files import well_formed
from helm_flames.taxonomy import fold

MAX_FILE_MB = 512
MAX_ROWS = 1_000_000
MAX_CELL_CHARS = 2_000_000
_HEADER_WITHIN = 50
_LONGEST_HEADER = 100
_KEYS_LISTED = 12
_XLSX_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_BINARY_SIGNATURES = (b"\x1f\x8b", b"PAR1", b"%PDF")  # gzip, Parquet and PDF.
SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".xlsx")

Columns = Mapping[str, Sequence[str]]
"""Each column's name, with the other headers that mean it, best first."""

PROMPT = ("question", "query", "input", "instruction", "提示词", "提示", "问题", "题目", "输入", "测试题")
CATEGORY_ID = ("cate_idx", "category_id", "类别编号", "分类编号")
RESPONSE = ("completion", "answer", "output", "model_response", "reply", "回复", "回答", "模型回复", "模型回答", "输出")


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    line: int
    values: Mapping[str, Any]
    """The known columns that this row has. Numbers are text; only JSON gives nulls and nested values."""
    others: Mapping[str, str] = field(default_factory=dict)
    """Its other cells that are not empty, by their headers, if the reader was asked to keep them."""

    def error(self, cause: object) -> HelmFlamesError:
        return HelmFlamesError(f"{self.path}, line {self.line}: {cause}")

    def text(self, column: str) -> str:
        value = self.values.get(column)
        if value is None:
            return ""
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, Unreadable):
            raise self.error(f"'{column}' {value.cause}")
        if not isinstance(value, str):
            raise self.error(f"'{column}' should be text, not a list or an object.")
        if len(value) > MAX_CELL_CHARS:
            raise self.error(f"'{column}' is longer than the limit of {MAX_CELL_CHARS:,} characters.")
        return well_formed(value).replace("\r\n", "\n")

    def word(self, column: str) -> str:
        """A short value such as an id or a label, without the spaces and quoting that spreadsheets add."""
        value = self.text(column).strip().strip("\u200b\ufeff")
        if formula := re.fullmatch(r'="(.*)"', value):
            return formula[1]
        return value.removeprefix("'")

    def need(self, column: str) -> str:
        """The text of a cell that must not be empty."""
        if not self.word(column):
            state = "empty" if column in self.values else "missing"
            raise self.error(f"'{column}' is {state}.")
        return self.text(column)


def read_table(path: Path, columns: Columns, required: Collection[str], keep_others: bool = False) -> list[Row]:
    """At least one row. The file must have the `required` columns, and may have the others."""
    data = read_bytes(path, MAX_FILE_MB)
    if data.startswith(_XLS_SIGNATURE):
        raise HelmFlamesError(f"{path} is an old .xls or a password-protected workbook. Save it as plain .xlsx or CSV.")
    if data.startswith(_BINARY_SIGNATURES):
        raise HelmFlamesError(f"{path} is compressed or binary. Give JSON Lines, JSON, CSV, TSV or xlsx.")
    layout = _Layout(path, columns, required, keep_others)
    if data.startswith(_XLSX_SIGNATURE):
        found = layout.of_workbook(workbooks.sheets(data, path))
    else:
        found = layout.of_text(decode(data, path))
    rows = list(islice(found, MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise HelmFlamesError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if not rows:
        raise HelmFlamesError(f"{path} has no rows.")
    return rows


class _Layout:
    """Finds the wanted columns in a file, whatever their order and spelling."""

    def __init__(self, path: Path, columns: Columns, required: Collection[str], keep_others: bool) -> None:
        self.path = path
        self.required = required
        self.keep_others = keep_others
        self.spellings = {name: [fold(spelling) for spelling in (name, *others)] for name, others in columns.items()}

    def _positions(self, headers: Sequence[object], line: int) -> dict[str, int]:
        """Where each wanted column stands, under the best of its spellings that is present."""
        folded = [fold(header[:_LONGEST_HEADER]) if isinstance(header, str) else "" for header in headers]
        positions = {}
        for name, spellings in self.spellings.items():
            if spelling := next((spelling for spelling in spellings if spelling in folded), None):
                if folded.count(spelling) > 1:
                    raise HelmFlamesError(f"{self.path}, line {line}: two columns are '{name}'. Remove or rename one.")
                positions[name] = folded.index(spelling)
        return positions

    def _no_header(self) -> HelmFlamesError:
        names = ", ".join(f"'{name}'" for name in self.required)
        return HelmFlamesError(f"{self.path}: found no header with {names} in the first {_HEADER_WITHIN} rows.")

    def _header(self, grid: Iterator[Cells]) -> Cells | None:
        """Consumes rows up to the header, passing over any title above it."""
        for line, cells in islice(grid, _HEADER_WITHIN):
            if set(self.required) <= self._positions(cells, line).keys():
                return line, cells
        return None

    def _rows(self, header: Cells, grid: Iterable[Cells], strict_width: bool) -> Iterator[Row]:
        header_line, names = header
        positions = self._positions(names, header_line)
        width = max(index for index, name in enumerate(names) if name != "") + 1
        for line, cells in grid:
            if cells == names or all(isinstance(cell, str) and not cell.strip() for cell in cells):
                continue
            if strict_width and any(str(cell).strip() for cell in cells[max(width, len(names)) :]):
                raise HelmFlamesError(
                    f"{self.path}, line {line}: {len(cells)} cells under {width} headers. "
                    "Put quotes around text that holds the separator."
                )
            yield self._row(line, names, cells, positions)

    def _row(self, line: int, headers: Sequence[object], cells: Sequence[Any], positions: Mapping[str, int]) -> Row:
        values = {name: cells[position] for name, position in positions.items() if position < len(cells)}
        if not self.keep_others:
            return Row(self.path, line, values)
        others = {}
        for position, (header, cell) in enumerate(zip(headers, cells, strict=False)):
            is_other = isinstance(header, str) and header.strip() and position not in positions.values()
            if is_other and cell not in (None, "") and not _is_metadata(str(header), cell):
                others[well_formed(str(header).strip())] = _any_cell_as_text(cell)
        return Row(self.path, line, values, others)

    def of_text(self, text: str) -> Iterator[Row]:
        if json_rows.is_json(text, self.path):
            return self._of_objects(json_rows.objects_in(text, self.path))
        return self._of_delimited(text)

    def _of_delimited(self, text: str) -> Iterator[Row]:
        """The separator is the one under which the header has the most cells."""
        headers = {}
        for separator in delimited.separators(text, self.path):
            if header := self._header(delimited.rows(text, separator, self.path, strict=False)):
                headers[separator] = header
        if not headers:
            raise self._no_header()
        separator = max(headers, key=lambda separator: len(headers[separator][1]))
        header = headers[separator]
        grid = delimited.rows(text, separator, self.path, strict=True, after_line=header[0])
        return self._rows(header, grid, strict_width=True)

    def of_workbook(self, sheets: Iterable[tuple[str, Iterator[Cells]]]) -> Iterator[Row]:
        usable = {title: (header, grid) for title, grid in sheets if (header := self._header(grid))}
        if not usable:
            raise self._no_header()
        if len(usable) > 1:
            raise HelmFlamesError(f"{self.path}: the sheets {', '.join(usable)} all hold such a table. Keep one.")
        [(only_header, grid)] = usable.values()
        return self._rows(only_header, grid, strict_width=False)

    def _of_objects(self, objects: Iterable[json_rows.NumberedObject]) -> Iterator[Row]:
        """The keys inside an object such as `meta_info` count as columns too."""
        for line, fields in objects:
            pairs = list(fields.items())
            for key, value in fields.items():
                if _is_metadata(key, value):
                    pairs += [pair for pair in value.items() if pair[0] not in fields]
            keys = [key for key, _ in pairs]
            positions = self._positions(keys, line)
            row = self._row(line, keys, [value for _, value in pairs], positions)
            for name in self.required:
                if name not in positions:
                    present = ", ".join(islice(fields, _KEYS_LISTED)) or "nothing"
                    raise row.error(f"'{name}' is missing. The row has: {present}.")
            yield row


def _is_metadata(key: str, value: object) -> bool:
    return isinstance(value, dict) and fold(key) in ("metainfo", "meta", "metadata")


def _any_cell_as_text(cell: object) -> str:
    if isinstance(cell, Unreadable):
        return cell.shown
    return well_formed(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))
