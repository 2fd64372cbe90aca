"""Reads the request states of a scenario_state.json, which can be hundreds of megabytes long."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from helm_flames.files import loads, read_object
from helm_flames.results.states import Stored

_OPENING = b'"request_states":[\n'
_CLOSING = b"]}"


def states_in(path: Path) -> Iterator[Stored]:
    """Raises `ValueError` or `KeyError` if the file is damaged.

    Our own writer gives each state a line, so only one need be in memory. A file in any other layout, such as HELM's,
    is read whole. So is a damaged one, which leaves it to one parser to say what is wrong.
    """
    given = 0
    with path.open("rb") as file:
        try:
            for state in _line_by_line(file):
                given += 1
                yield state
            return
        except ValueError:
            pass
    states = read_object(path)["request_states"]
    if not isinstance(states, list) or not states:
        raise ValueError("it holds no item")
    yield from islice(states, given, None)


def _line_by_line(file: IO[bytes]) -> Iterator[Stored]:
    """Raises `ValueError` at the first line that our writer would not have written."""
    first = file.readline()
    if not first.endswith(_OPENING) or "request_states" not in loads(first + _CLOSING):
        raise ValueError("another layout")
    line = file.readline()
    while line.endswith(b",\n"):
        yield loads(line[:-2])
        line = file.readline()
    yield loads(line)
    if file.read() != _CLOSING:
        raise ValueError("another ending")
