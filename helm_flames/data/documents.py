"""Users' YAML (policies, mappings and benchmarks' specs), read so that every error names its line.

Scalars stay text until the reader says what they are, so `14.3940` and `no` are never silently converted.
"""

import datetime
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from helm_flames.core import Text
from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import well_formed

MAX_DOCUMENT_MB = 2
_TRUE = ("true", "yes", "on")
_FALSE = ("false", "no", "off")
_MAX_VALUES = 200_000
_MAX_CHARACTERS = 8_000_000


@dataclass(frozen=True)
class Value:
    path: Path
    node: yaml.Node

    def error(self, cause: object) -> HelmFlamesError:
        return HelmFlamesError(f"{self.path}, line {self.line}: {cause}")

    @property
    def line(self) -> int:
        return self.node.start_mark.line + 1

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_empty_list(self) -> bool:
        return self.is_list and not self.node.value

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode)

    @property
    def is_null(self) -> bool:
        return self.is_scalar and self.node.tag.endswith(":null")

    @property
    def is_unquoted(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and not self.node.style

    @property
    def is_in_brackets(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode) and bool(self.node.flow_style)

    @property
    def rest_of_line(self) -> str:
        end = self.node.end_mark
        return str(end.buffer or "")[end.pointer :].partition("\n")[0]

    def _pairs(self) -> list[tuple["Value", "Value"]]:
        if not self.is_mapping:
            raise self.error("expected 'key: value' entries here, with a plain colon and a space after it.")
        return [(Value(self.path, key), Value(self.path, value)) for key, value in self.node.value]

    def entries(self, known: Collection[str] | None = None) -> dict[str, "Value"]:
        """The values by their keys. If the `known` keys are given, case and hyphens in a key do not matter."""
        found: dict[str, Value] = {}
        merged: dict[str, Value] = {}
        for key, value in self._pairs():
            name = key.text()
            if name == "<<":  # YAML's way to take over the entries of another mapping.
                for source in value.items():
                    merged = source.entries(known) | merged
                continue
            if known is not None:
                name = re.sub(r"[ -]", "_", name.lower())
                if name not in known:
                    raise key.error(unknown("key", key.text(), known))
            if name in found:
                raise key.error(f"'{name}' appears twice.")
            found[name] = value
        return merged | found

    def fields(self, required: Collection[str], optional: Collection[str] = ()) -> dict[str, "Value"]:
        found = self.entries([*required, *optional])
        if missing := [name for name in required if name not in found]:
            raise self.error(f"'{missing[0]}' is missing.")
        return found

    def items(self) -> list["Value"]:
        """The members of a list. A single value counts as a list of one."""
        if not self.is_list:
            return [self]
        if not self.node.value:
            raise self.error("the list is empty.")
        return [Value(self.path, node) for node in self.node.value]

    def text(self) -> str:
        if not self.is_scalar:
            raise self.error("expected a single value here.")
        if not (text := well_formed(self.node.value).strip()) or self.is_null:
            raise self.error("a value is missing.")
        return text

    def words(self) -> Text:
        """One text for both languages, or `{en: ..., zh: ...}`."""
        if self.is_scalar:
            return Text(self.text(), self.text())
        given = {language: value.text() for language, value in self.fields((), ("en", "zh")).items()}
        if not given:
            raise self.error("a text is missing.")
        return Text(given.get("en") or given["zh"], given.get("zh") or given["en"])

    def choice(self, what: str, choices: Collection[str]) -> str:
        if (text := self.text().lower()) not in choices:
            raise self.error(unknown(what, self.text(), choices))
        return text

    def flag(self) -> bool:
        return self.choice("value", (*_TRUE, *_FALSE)) in _TRUE

    def number(self) -> float:
        try:
            return float(unicodedata.normalize("NFKC", self.text()))
        except ValueError:
            raise self.error(f"'{self.text()}' is not a number. Write it like 0.6.") from None

    def json(self) -> Any:
        """Whatever it holds, to be sent on. What is in quotes is text, as is all that JSON has no type for."""
        if self.is_mapping:
            return {name: value.json() for name, value in self.entries().items()}
        if self.is_list:
            return [Value(self.path, node).json() for node in self.node.value]
        text = well_formed(self.node.value)
        if not self.is_unquoted:
            return text
        if self.is_null:
            return None
        if text.lower() in (*_TRUE, *_FALSE):
            return self.flag()
        if re.fullmatch(r"[-+]?(?:0|[1-9][0-9]{0,17})", text):
            return int(text)
        if re.fullmatch(r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9](?=[eE]))(?:[eE][-+]?[0-9]{1,2})?", text):
            return float(text)
        return text

    def share(self) -> float:
        text = unicodedata.normalize("NFKC", self.text())
        try:
            number = round(float(text[:-1]) / 100, 12) if text.endswith("%") else float(text)
        except ValueError:
            number = -1.0
        if not 0 <= number <= 1:
            raise self.error(f"'{text}' is not a share. Write it from 0 to 1, as 0.9, or with a sign, as 90%.")
        return number

    def count(self) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self.text()):
            raise self.error(f"'{self.text()}' is not a whole number.")
        return int(self.text())

    def date(self) -> datetime.date:
        try:
            return datetime.date.fromisoformat(self.text())
        except ValueError:
            raise self.error(f"'{self.text()}' is not a date. Write it as 2026-08-02.") from None


def read_document(path: Path) -> Value:
    return parse_document(read_text(path, MAX_DOCUMENT_MB), path)


def parse_document(text: str, path: Path) -> Value:
    try:
        node = yaml.compose(text, yaml.SafeLoader)
        if node is None:
            raise HelmFlamesError(f"{path} is empty.")
        _limit_aliases(node, path)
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
    return Value(path, node)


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
