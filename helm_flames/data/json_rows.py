"""The syntax of JSON tables: text in, objects out, each with its line."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from helm_flames.data.cells import IsHeader
from helm_flames.errors import HelmFlamesError

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENS_WITH_AN_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class NumberedObject(NamedTuple):
    line: int
    """The one on which it starts."""
    fields: Mapping[str, Any]
    group: str = ""
    """In a file such as {"privacy": [...], "fraud": [...]}, the key over its list."""


class _Numeral(str):
    """A number, as it was written."""

    __slots__ = ()


class _Container(Enum):
    """What holds the rows."""

    LINES = auto()
    LIST = auto()
    LIST_IN_AN_OBJECT = auto()


def is_json(text: str, path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES or bool(_OPENS_WITH_AN_OBJECT.match(text))


def decode_value(text: str) -> Any:
    return _DECODER.decode(text)


def with_numbers(value: Any) -> Any:
    """A decoded value that is to be sent on as JSON. Parquet fills the keys that an object lacks with null."""
    if isinstance(value, dict):
        return {key: with_numbers(part) for key, part in value.items() if part is not None}
    if isinstance(value, list):
        return [with_numbers(part) for part in value]
    return json.loads(value) if isinstance(value, _Numeral) else value


def objects_in(text: str, path: Path, is_header: IsHeader) -> Iterator[NumberedObject]:
    """The objects of JSON Lines, of a JSON list, or of the table that a single object holds."""
    start = _next_value(text, 0)
    if text.startswith("[", start):
        return _objects(text, start + 1, path, _Container.LIST)
    first_two = [each.fields for each in islice(_objects(text, start, path, _Container.LINES), 2)]
    if len(first_two) != 1:
        return _objects(text, start, path, _Container.LINES)
    [only] = first_two
    if _is_grouped(only, is_header):
        return _grouped_rows(text, start, path)
    if keys := _keys_to_rows(only, is_header):
        for key in keys:
            start = next(position for name, position in _members(text, start) if name == key)
        if text.startswith("[", start):
            return _objects(text, start + 1, path, _Container.LIST_IN_AN_OBJECT)
        return _keyed_rows(text, start)
    if by_columns := _rows_of_columns(only, is_header):
        return (NumberedObject(number, fields) for number, fields in enumerate(by_columns, 1))
    if _holds_rows(only, is_header) and not is_header(list(only)):
        return _keyed_rows(text, start)
    return _objects(text, start, path, _Container.LINES)


def _is_grouped(wrapper: Mapping[str, Any], is_header: IsHeader) -> bool:
    """Whether it holds several lists of like rows, and nothing else."""
    if not all(isinstance(rows, list) and (not rows or _holds_rows(rows, bool)) for rows in wrapper.values()):
        return False
    are_wanted = [_holds_rows(rows, is_header) for rows in wrapper.values() if rows]
    return len(are_wanted) > 1 and len(set(are_wanted)) == 1 and not is_header(list(wrapper))


def _grouped_rows(text: str, start: int, path: Path) -> Iterator[NumberedObject]:
    for key, position in _members(text, start):
        for each in _objects(text, position + 1, path, _Container.LIST_IN_AN_OBJECT):
            yield each._replace(group=key)


def _keys_to_rows(wrapper: Mapping[str, Any], is_header: IsHeader) -> list[str]:
    """The way to the rows in a file such as {"data": [...]} or {"results": {"results": [...]}}."""
    is_a_row = is_header(list(wrapper))
    ways = []
    for key, value in wrapper.items():
        if _holds_rows(value, is_header) and not (is_a_row and isinstance(value, dict)):
            ways.append([key])
        elif isinstance(value, dict):
            ways += [
                [key, name] for name, rows in value.items() if isinstance(rows, list) and _holds_rows(rows, is_header)
            ]
    if not ways and not is_a_row:  # No row has the wanted columns, but the error should speak of the rows.
        ways = [[key] for key, value in wrapper.items() if isinstance(value, list) and _holds_rows(value, bool)]
    return ways[0] if len(ways) == 1 else []


def _holds_rows(value: object, is_header: IsHeader) -> bool:
    """Whether it is a list of rows, or has them under their numbers or ids. A chat's messages are part of one row."""
    rows = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    if not all(isinstance(row, dict) and "role" not in row for row in rows):
        return False
    return any(is_header(list(row)) for row in rows)


def _rows_of_columns(table: Mapping[str, Any], is_header: IsHeader) -> list[dict[str, Any]]:
    """pandas writes a table by columns unless it is told otherwise, and with orient="split" apart from its header."""
    names, data = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(data, list):
        if all(isinstance(row, list) and len(row) == len(names) for row in data) and len(set(map(str, names))) == len(
            names
        ):
            return [dict(zip(map(str, names), row, strict=True)) for row in data]
        return []
    if len(table) < 2 or not is_header(list(table)):
        return []
    columns = [dict(enumerate(column)) if isinstance(column, list) else column for column in table.values()]
    if not all(isinstance(column, dict) and column.keys() == columns[0].keys() for column in columns):
        return []
    return [dict(zip(table, (column[index] for column in columns), strict=True)) for index in columns[0]]


def _members(text: str, start: int) -> Iterator[tuple[str, int]]:
    """The keys of the object at `start`, which is known to be valid, each with the place where its value begins."""
    position = _next_value(text, start + 1)
    while not text.startswith("}", position):
        key, position = _DECODER.raw_decode(text, position)
        position = _next_value(text, text.index(":", position) + 1)
        yield key, position
        position = _next_value(text, _DECODER.raw_decode(text, position)[1])


def _keyed_rows(text: str, start: int) -> Iterator[NumberedObject]:
    line, counted_up_to = 1, 0
    for _, position in _members(text, start):
        line += text.count("\n", counted_up_to, position)
        counted_up_to = position
        yield NumberedObject(line, _DECODER.raw_decode(text, position)[0])


def _objects(text: str, position: int, path: Path, container: _Container) -> Iterator[NumberedObject]:
    in_list = container is not _Container.LINES
    line = 1
    counted_up_to = 0
    while True:
        position = _next_value(text, position)
        line += text.count("\n", counted_up_to, position)
        counted_up_to = position
        if in_list and text.startswith("]", position):
            if container is _Container.LIST and _next_value(text, position + 1) < len(text):
                raise HelmFlamesError(f"{path}, line {line}: more text follows the end of the list.")
            return
        if position == len(text):
            if in_list:
                raise HelmFlamesError(f"{path}, line {line}: the list is never closed. Was the file cut short?")
            return
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else error
            raise HelmFlamesError(f"{path}, line {line}: not valid JSON ({cause}).") from error
        if not isinstance(value, dict):
            raise HelmFlamesError(f'{path}, line {line}: each row should be an object, such as {{"prompt": "..."}}.')
        yield NumberedObject(line, value)


def _next_value(text: str, position: int) -> int:
    gap = _BETWEEN_VALUES.match(text, position)
    return gap.end() if gap else position


def _with_unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = {}
    for key, value in pairs:
        if key in fields:
            raise ValueError(f"the key '{key}' appears twice")
        fields[key] = value
    return fields


# Numbers stay text, so that an id such as 14.3940 keeps its last zero.
_DECODER = json.JSONDecoder(
    parse_float=_Numeral,
    parse_int=_Numeral,
    parse_constant=lambda _: None,
    object_pairs_hook=_with_unique_keys,
    strict=False,
)
