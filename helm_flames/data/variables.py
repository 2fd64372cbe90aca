"""`${NAME}` in a user's YAML, which reads the environment."""

import os
import re

import yaml

from helm_flames.data.documents import Value
from helm_flames.errors import HelmFlamesError

_VARIABLE = re.compile(r"\$(?P<escape>\$)?\{(?P<name>[^{}]*)\}")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class UnsetVariable(HelmFlamesError):
    """It matters only to a command that needs the value."""


def variables_in(value: Value) -> list[str]:
    """The names of those that a value reads, at any depth."""
    if value.is_scalar:
        return [found["name"] for found in _VARIABLE.finditer(value.node.value) if not found["escape"]]
    nodes = value.node.value if value.is_list else [node for _, node in value.node.value]
    return [name for node in nodes for name in variables_in(Value(value.path, node))]


def expanded(value: Value) -> Value:
    """A variable's content is never read as YAML, so it cannot add a key. `$${NAME}` stands for the text `${NAME}`."""
    return Value(value.path, _expanded(value))


def _expanded(value: Value) -> yaml.Node:
    node = value.node
    if isinstance(node, yaml.ScalarNode):
        text = _VARIABLE.sub(lambda found: _content(found, value), node.value)
        return yaml.ScalarNode(node.tag, text, node.start_mark, node.end_mark, node.style)
    if isinstance(node, yaml.SequenceNode):
        members = [_expanded(Value(value.path, member)) for member in node.value]
        return yaml.SequenceNode(node.tag, members, node.start_mark, node.end_mark, node.flow_style)
    pairs = [(key, _expanded(Value(value.path, member))) for key, member in node.value]
    return yaml.MappingNode(node.tag, pairs, node.start_mark, node.end_mark)


def _content(found: re.Match[str], value: Value) -> str:
    name = found["name"]
    if found["escape"]:
        return found[0][1:]
    if not _NAME.fullmatch(name):  # It is not quoted, since a default in it may be a key.
        raise value.error("a variable is written ${NAME}, with no default. For the text ${...}, write $${...}.")
    if not (content := os.environ.get(name, "").strip()):  # CI systems set a missing secret to nothing.
        raise UnsetVariable(str(value.error(f"the environment variable {name} is not set, or is empty.")))
    return content
