"""The syntax of each table format: text or bytes in, cells or objects out, each with its line."""

import csv
import datetime
import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from helm_flames.data.text import BYTES_PER_MB
from helm_flames.errors import HelmFlamesError

MAX_UNPACKED_MB = 1024
Cells = tuple[int, Sequence[Any]]

_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


@dataclass(frozen=True)
class Unreadable:
    """A spreadsheet cell whose text is lost. It is an error only if its column is used."""

    cause: str
    shown: str
    """What the cell holds instead."""


def is_json(text: str, path: Path) -> bool:
    return path.suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(re.match(r'\s*(\[\s*)?\{\s*"', text))


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key '{next(key for key in keys if keys.count(key) > 1)}' appears twice")
    return fields


# Numbers stay text, so that an id such as 14.3940 keeps its last zero.
_DECODER = json.JSONDecoder(
    parse_float=str, parse_int=str, parse_constant=lambda _: None, object_pairs_hook=_unique_keys, strict=False
)


def json_objects(text: str, path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    """The objects of JSON Lines, of a JSON list, or of the one list of objects inside a wrapping object."""
    at = _skip(text, 0)
    if text.startswith("[", at):
        return _values(text, at + 1, path, in_list=True)
    first = list(islice(_values(text, at, path, in_list=False), 2))
    if len(first) == 1:
        fields = first[0][1]
        lists = [key for key, value in fields.items() if value and isinstance(value, list) and key != "messages"]
        if len(lists) == 1 and isinstance(fields[lists[0]][0], dict):
            key = re.escape(json.dumps(lists[0], ensure_ascii=False))
            if opening := re.search(rf"{key}\s*:\s*\[", text):
                return _values(text, opening.end(), path, in_list=True, wrapped=True)
    return _values(text, at, path, in_list=False)


def _skip(text: str, at: int) -> int:
    gap = _BETWEEN_VALUES.match(text, at)
    return gap.end() if gap else at


def _values(
    text: str, at: int, path: Path, in_list: bool, wrapped: bool = False
) -> Iterator[tuple[int, Mapping[str, Any]]]:
    line, counted = 1, 0
    while True:
        at = _skip(text, at)
        line, counted = line + text.count("\n", counted, at), at
        if in_list and text.startswith("]", at):
            if not wrapped and _skip(text, at + 1) < len(text):
                raise HelmFlamesError(f"{path}, line {line}: more text follows the end of the list.")
            return
        if at == len(text):
            if in_list:
                raise HelmFlamesError(f"{path}, line {line}: the list is never closed. Was the file cut short?")
            return
        try:
            value, at = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            raise HelmFlamesError(f"{path}, line {line}: not valid JSON ({cause}).") from error
        if not isinstance(value, dict):
            raise HelmFlamesError(f'{path}, line {line}: each row should be an object, such as {{"prompt": "..."}}.')
        yield line, value


def separators(text: str, path: Path) -> str:
    if declared := re.match(r'"?sep=(.)"?\n', text):
        return declared[1]
    return "\t,;|" if path.suffix.lower() == ".tsv" else ",\t;|"


def delimited(text: str, separator: str, path: Path, strict: bool, after_line: int = 0) -> Iterator[Cells]:
    csv.field_size_limit(2**31 - 1)
    stream = io.StringIO(text)
    for _ in range(after_line):
        stream.readline()
    quoting: Any = csv.QUOTE_NONE if strict and separator == "\t" and _is_unquoted_tsv(text) else csv.QUOTE_MINIMAL
    spaced = bool(re.search(rf'{re.escape(separator)} "', text)) and not re.search(rf'{re.escape(separator)}"', text)
    reader = csv.reader(stream, delimiter=separator, strict=strict, quoting=quoting, skipinitialspace=spaced)
    while True:
        line = after_line + reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise HelmFlamesError(
                f'{path}, line {line}: a quote is not closed, or one inside a cell is not doubled as "" ({error}).'
            ) from error


def _is_unquoted_tsv(text: str) -> bool:
    """Many programs write TSV without quoting, so a cell may simply begin with a quotation."""
    if len({line.count("\t") for line in text.split("\n") if "\t" in line}) > 1:
        return False
    try:
        for _ in csv.reader(io.StringIO(text), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return all("\t" in line for line in text[text.find("\t") :].split("\n") if line.strip())
    return False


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
    if cell.data_type == "e":
        cause = f"holds the spreadsheet error {value}. Format the column as text and enter it again."
        return Unreadable(cause, str(value))
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        cause = f"was turned into a date ({value}). Format the column as text and enter it again."
        return Unreadable(cause, str(value))
    if isinstance(value, str):
        return re.sub(r"_x(00[01][0-9A-F]|005F)_", lambda code: chr(int(code[1], 16)), value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)
