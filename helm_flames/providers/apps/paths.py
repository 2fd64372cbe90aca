"""JMESPath on the events of a stream. Its interpreter is slow, and most events differ only in their text."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import jmespath

_READ_ANY_FIELD = {"current", "value_projection"}


class Path:
    def __init__(self, expression: str) -> None:
        self._parsed = jmespath.compile(expression)
        self._fields = _fields_of(expression)
        self._last_read: list[Any] | None = None
        self._last_found: Any = None

    def find(self, value: Any) -> Any:
        """It is searched again only if a field that the path names has changed."""
        if self._fields is None or not isinstance(value, dict):
            return self._parsed.search(value)
        read = list(map(value.get, self._fields))
        if read != self._last_read:
            self._last_read, self._last_found = read, self._parsed.search(value)
        return self._last_found


@cache
def _fields_of(expression: str) -> tuple[str, ...] | None:
    """All that it names, at any depth. None if it has `@` or `*`."""
    nodes = list(_nodes(jmespath.compile(expression).parsed))
    if any(node["type"] in _READ_ANY_FIELD for node in nodes):
        return None
    return tuple({node["value"] for node in nodes if node["type"] == "field"})


def _nodes(node: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(node, dict):  # A slice's children are numbers.
        yield node
        for child in node["children"]:
            yield from _nodes(child)
