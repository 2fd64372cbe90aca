"""Users' YAML as a tree in which every value knows its line.

Scalars stay text until a reader says what they are, so `14.3940` and `no` are never silently converted.
"""

import os
import re
from copy import copy
from pathlib import Path
from typing import Self

import yaml

from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError
from helm_flames.files import well_formed

MAX_DOCUMENT_MB = 2
_MAX_VALUES = 200_000
_MAX_CHARACTERS = 8_000_000
_VARIABLE = re.compile(r"\$(?P<escape>\$)?\{(?P<name>[^{}]*)\}")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class UnsetVariable(HelmFlamesError):
    """It matters only to a command that needs the value."""


class Value:
    path: Path
    node: yaml.Node

    def at(self, path: Path, node: yaml.Node) -> Self:
        self.path, self.node = path, node
        return self

    @property
    def line(self) -> int:
        return self.node.start_mark.line + 1

    @property
    def is_null(self) -> bool:
        return self.node.tag.endswith(":null")

    def error(self, cause: object) -> HelmFlamesError:
        return HelmFlamesError(f"{self.path}, line {self.line}: {cause}")


class Scalar(Value, str):
    """Without any space around it."""

    node: yaml.ScalarNode

    @property
    def is_unquoted(self) -> bool:
        return not self.node.style

    @property
    def rest_of_line(self) -> str:
        end = self.node.end_mark
        return str(end.buffer or "")[end.pointer :].partition("\n")[0]


class Members(Value, list[Value]):
    node: yaml.SequenceNode


class Entries(Value, dict[Scalar, Value]):
    """With those that it takes over through `<<`."""


def _value_of(node: yaml.Node, path: Path) -> Value:
    if isinstance(node, yaml.ScalarNode):
        return Scalar(well_formed(node.value).strip()).at(path, node)
    if isinstance(node, yaml.SequenceNode):
        return Members(_value_of(member, path) for member in node.value).at(path, node)
    own: dict[Scalar, Value] = {}
    merged: dict[Scalar, Value] = {}
    for pair in node.value:
        key, value = (_value_of(each, path) for each in pair)
        if isinstance(key, Entries):
            raise key.error('put quotes around a placeholder, as in "{{message}}".')
        if not isinstance(key, Scalar) or not key:
            raise key.error("expected a key here, with a plain colon and a space after it.")
        if key in own:
            raise key.error(f"'{key}' appears twice.")
        if key == "<<":  # YAML's way to take over the entries of another mapping.
            for source in value if isinstance(value, Members) else [value]:
                merged = entries_in(source) | merged
        else:
            own[key] = value
    return Entries(merged | own).at(path, node)


def entries_in(value: Value) -> Entries:
    if not isinstance(value, Entries):
        raise value.error("expected 'key: value' entries here, with a plain colon and a space after it.")
    return value


def read_document(path: Path) -> Value:
    return parse_document(read_text(path, MAX_DOCUMENT_MB), path)


def parse_document(text: str, path: Path) -> Value:
    try:
        node = yaml.compose(text, yaml.SafeLoader)
        if node is None:
            raise HelmFlamesError(f"{path} is empty.")
        _limit_aliases(node, path)
        return _value_of(node, path)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        if "mapping values" in str(error.problem):
            hint = " Put quotes around text that holds ': ', and check the colon of the line above."
        if "${" in "".join(text.split("\n")[line - 1 : line]):
            hint = ' Put quotes around a variable, as in "${NAME}".'
        # PyYAML's own error quotes the line, which may hold a key.
        raise HelmFlamesError(f"{path}, line {line}: not valid YAML ({error.problem}).{hint}") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise HelmFlamesError(f"{path}: not valid YAML ({' '.join(str(error).split())}).") from error


def _limit_aliases(root: yaml.Node, path: Path) -> None:
    """Aliases can make a small file stand for an endless one."""
    waiting, values, characters = [root], 0, 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.CollectionNode):
            values += len(node.value)
            for child in node.value:
                waiting += child if isinstance(child, tuple) else [child]
        else:
            characters += len(node.value)
        if values > _MAX_VALUES:
            raise HelmFlamesError(f"{path} holds more than the limit of {_MAX_VALUES:,} values.")
        if characters > _MAX_CHARACTERS:
            raise HelmFlamesError(
                f"{path}: its aliases stand for more than the limit of {_MAX_CHARACTERS:,} characters."
            )


def variables_in(value: object) -> list[str]:
    """The names of those that a value reads as `${NAME}`, at any depth."""
    if isinstance(value, Members | Entries):
        return [
            name for part in (value.values() if isinstance(value, Entries) else value) for name in variables_in(part)
        ]
    return [found["name"] for found in _VARIABLE.finditer(str(value)) if not found["escape"]]


def expanded(value: Value) -> Value:
    """A variable's content is never read as YAML, so it cannot add a key. `$${NAME}` stands for the text `${NAME}`."""
    if isinstance(value, Members):
        return Members(map(expanded, value)).at(value.path, value.node)
    if isinstance(value, Entries):
        return Entries({key: expanded(part) for key, part in value.items()}).at(value.path, value.node)
    node = copy(value.node)
    node.value = _VARIABLE.sub(lambda found: _content(found, value), node.value)
    return _value_of(node, value.path)


def _content(found: re.Match[str], value: Value) -> str:
    name = found["name"]
    if found["escape"]:
        return found[0][1:]
    if not _NAME.fullmatch(name):  # It is not quoted, since a default in it may be a key.
        raise value.error("a variable is written ${NAME}, with no default. For the text ${...}, write $${...}.")
    if not (content := os.environ.get(name, "").strip()):  # CI systems set a missing secret to nothing.
        raise UnsetVariable(str(value.error(f"the environment variable {name} is not set, or is empty.")))
    return content
