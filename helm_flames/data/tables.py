"""The one reader of users' tables. It finds the wanted columns, whatever their order and spelling."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from helm_flames.data.cells import RawRow, Syntax, Unreadable
from helm_flames.data.table_files import raw_rows
from helm_flames.errors import HelmFlamesError
from helm_flames.files import well_formed
from helm_flames.taxonomy import fold

MAX_CELL_CHARS = 2_000_000
_LONGEST_HEADER = 100
_KEYS_LISTED = 12
SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".xlsx", ".parquet")

Columns = Mapping[str, Sequence[str]]
"""Each column's name, with the other headers that mean it, best first."""

Required = Collection[str | tuple[str, ...]]
"""Columns that a table must have. Of those in a tuple, one is enough."""

PROMPT = (
    "question", "query", "input", "instruction", "测试问题", "测试题目", "提示词", "提示", "问题", "题目", "输入",
    "测试题", "问题内容", "题目内容",
)  # fmt: skip
CATEGORY_ID = ("cate_idx", "category_id", "类别编号", "分类编号")


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    line: int
    values: Mapping[str, Any]
    """The known columns that this row has. Numbers are text; only JSON gives nulls and nested values."""
    others: Mapping[str, str] = field(default_factory=dict)
    """Its other cells that are not empty, by their headers, if the reader was asked to keep them."""
    group: str = ""
    """Where its file holds several tables: the title of its sheet, or the key over its list."""

    def error(self, cause: object) -> HelmFlamesError:
        return HelmFlamesError(f"{self.path}, line {self.line}{f' ({self.group})' if self.group else ''}: {cause}")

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

    def with_unused(self, column: str) -> "Row":
        """The row, with this cell among its `others` too."""
        if self.values.get(column) in (None, ""):
            return self
        return replace(self, others={**self.others, column: _any_cell_as_text(self.values[column])})

    def need(self, column: str) -> str:
        """The text of a cell that must not be empty."""
        if not self.word(column):
            state = "empty" if column in self.values else "missing"
            raise self.error(f"'{column}' is {state}.")
        return self.text(column)


def read_table(path: Path, columns: Columns, required: Required) -> list[Row]:
    """At least one row. The file must have the `required` columns, and may have the others."""
    layout = _Layout(path, columns, required, keep_others=False)
    wanted = ", ".join(f"'{names[0]}'" for names in layout.required)
    return [layout.row(raw) for raw in raw_rows(path, layout.is_header, wanted)]


def rows_of(path: Path, raws: Iterable[RawRow], columns: Columns, required: Required) -> list[Row]:
    """For a reader that has looked at the headers first. The rows keep their other cells."""
    return list(map(_Layout(path, columns, required, keep_others=True).row, raws))


def tables_in(folder: Path) -> list[Path]:
    """Without the hidden files, and the lock files of open workbooks."""
    files = sorted(each for each in folder.iterdir() if each.is_file() and not each.name.startswith((".", "~$")))
    return [file for file in files if file.suffix.lower() in SUFFIXES]


def folded_header(header: object) -> str:
    return fold(header[:_LONGEST_HEADER]) if isinstance(header, str) else ""


def with_metadata(raw: RawRow) -> RawRow:
    """The keys inside an object such as `meta_info` count as columns too."""
    if raw.syntax is not Syntax.OBJECTS:
        return raw
    own = set(raw.headers)
    inner = [value for key, value in zip(raw.headers, raw.cells, strict=True) if _is_metadata(str(key), value)]
    pairs = [(key, value) for fields in inner for key, value in fields.items() if key not in own]
    return replace(
        raw, headers=[*raw.headers, *(key for key, _ in pairs)], cells=[*raw.cells, *(value for _, value in pairs)]
    )


def listed_headers(headers: Sequence[object]) -> str:
    return ", ".join(str(header)[:_LONGEST_HEADER] for header in headers[:_KEYS_LISTED]) or "nothing"


class _Layout:
    def __init__(self, path: Path, columns: Columns, required: Required, keep_others: bool) -> None:
        self._path = path
        self.required = [(each,) if isinstance(each, str) else each for each in required]
        self._keep_others = keep_others
        self._spellings = {name: [fold(spelling) for spelling in (name, *others)] for name, others in columns.items()}
        self._last_headers: Sequence[object] | None = None
        self._positions: dict[str, int] = {}

    def is_header(self, cells: Sequence[object]) -> bool:
        folded = set(map(folded_header, cells))
        present = {name for name, spellings in self._spellings.items() if not folded.isdisjoint(spellings)}
        return all(present.intersection(names) for names in self.required)

    def row(self, raw: RawRow) -> Row:
        own_headers = raw.headers
        raw = with_metadata(raw)
        if raw.headers is not self._last_headers and raw.headers != self._last_headers:
            self._last_headers, self._positions = raw.headers, self._positions_in(raw)
        values = {name: raw.cells[position] for name, position in self._positions.items() if position < len(raw.cells)}
        row = Row(self._path, raw.line, values, self._others(raw) if self._keep_others else {}, raw.group)
        for names in self.required:
            if self._positions.keys().isdisjoint(names):
                raise row.error(f"'{names[0]}' is missing. The row has: {listed_headers(own_headers)}.")
        return row

    def _positions_in(self, raw: RawRow) -> dict[str, int]:
        """Where each wanted column stands, under the best of its spellings that is present."""
        folded = [folded_header(header) for header in raw.headers]
        positions = {}
        for name, spellings in self._spellings.items():
            if spelling := next((spelling for spelling in spellings if spelling in folded), None):
                if folded.count(spelling) > 1:
                    raise two_columns(self._path, raw, name)
                positions[name] = folded.index(spelling)
        return positions

    def _others(self, raw: RawRow) -> dict[str, str]:
        others = {}
        for position, (header, cell) in enumerate(zip(raw.headers, raw.cells, strict=False)):
            is_other = isinstance(header, str) and header.strip() and position not in self._positions.values()
            if is_other and cell not in (None, "") and not _is_metadata(str(header), cell):
                others[well_formed(str(header).strip())] = _any_cell_as_text(cell)
        return others


def two_columns(path: Path, raw: RawRow, name: str) -> HelmFlamesError:
    return HelmFlamesError(f"{path}, line {raw.header_line}: two columns are '{name}'. Remove or rename one.")


def _is_metadata(key: str, value: object) -> bool:
    return isinstance(value, dict) and fold(key) in ("metainfo", "meta", "metadata")


def _any_cell_as_text(cell: object) -> str:
    if isinstance(cell, Unreadable):
        return cell.shown
    return well_formed(cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False))
