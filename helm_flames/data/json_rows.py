"""The syntax of JSON tables: text in, objects out, each with its line."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from itertools import islice
from pathlib import Path
from typing import Any

from helm_flames.errors import HelmFlamesError

NumberedObject = tuple[int, Mapping[str, Any]]
"""A line's number, and the object that starts on it."""

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OPENS_WITH_AN_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"')
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")


class _Container(Enum):
    """What holds the rows."""

    LINES = auto()
    LIST = auto()
    LIST_IN_AN_OBJECT = auto()


def is_json(text: str, path: Path) -> bool:
    return path.suffix.lower() in _SUFFIXES or bool(_OPENS_WITH_AN_OBJECT.match(text))


def objects_in(text: str, path: Path) -> Iterator[NumberedObject]:
    """The objects of JSON Lines, of a JSON list, or of the one list of objects inside a wrapping object."""
    start = _next_value(text, 0)
    if text.startswith("[", start):
        return _objects(text, start + 1, path, _Container.LIST)
    first_two = [fields for _, fields in islice(_objects(text, start, path, _Container.LINES), 2)]
    if len(first_two) == 1 and (inside := _start_of_wrapped_rows(text, first_two[0])):
        return _objects(text, inside, path, _Container.LIST_IN_AN_OBJECT)
    return _objects(text, start, path, _Container.LINES)


def _start_of_wrapped_rows(text: str, wrapper: Mapping[str, Any]) -> int | None:
    """Where the rows begin in a file such as {"data": [...]}. A list of `messages` is part of one row."""
    keys = [key for key, value in wrapper.items() if value and isinstance(value, list) and key != "messages"]
    if len(keys) != 1:
        return None
    [key] = keys
    if not isinstance(wrapper[key][0], dict):
        return None
    quoted = re.escape(json.dumps(key, ensure_ascii=False))
    opening = re.search(rf"{quoted}\s*:\s*\[", text)
    return opening.end() if opening else None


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
        yield line, value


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
    parse_float=str, parse_int=str, parse_constant=lambda _: None, object_pairs_hook=_with_unique_keys, strict=False
)
