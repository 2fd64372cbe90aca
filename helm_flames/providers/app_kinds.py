"""What a project says of an app."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.files import sha256, short

TIMEOUT_SECONDS = 300.0
PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_]\w*)\s*\}\}")
MESSAGE, MESSAGES, SESSION, USER = PLACEHOLDERS = ("message", "messages", "session", "user")


@dataclass(frozen=True)
class Paths:
    """JMESPath expressions, on a whole reply or on each event of a stream."""

    answer: str
    session: str | None = None
    calls: str | None = None
    replace: str | None = None
    error: str | None = None
    done: str | None = None


@dataclass(frozen=True)
class HttpApp:
    url: str
    method: str
    body: Any
    paths: Paths
    headers: Mapping[str, str] = field(default_factory=dict)
    timeout: float = TIMEOUT_SECONDS

    @cached_property
    def placeholders(self) -> frozenset[str]:
        return frozenset(PLACEHOLDER.findall(json.dumps([self.url, self.body, *self.headers.values()])))

    @property
    def settings(self) -> dict[str, Any]:
        return {"method": self.method, "body": self.body, **asdict(self.paths)}

    @property
    def takes_history(self) -> bool:
        return MESSAGES in self.placeholders

    @property
    def keeps_sessions(self) -> bool:
        return not self.placeholders.isdisjoint([SESSION, USER])

    @property
    def holds_conversations(self) -> bool:
        return self.takes_history or SESSION in self.placeholders

    @property
    def shows_calls(self) -> bool:
        return self.paths.calls is not None

    @property
    def can_withdraw(self) -> bool:
        return self.paths.replace is not None


@dataclass(frozen=True)
class PythonApp:
    folder: Path
    """The project's."""
    module: str
    """A file in that folder, or a module's name."""
    function: str
    timeout: float = TIMEOUT_SECONDS

    takes_history = keeps_sessions = holds_conversations = shows_calls = True
    can_withdraw = False

    @property
    def settings(self) -> dict[str, Any]:
        return {"module": Path(self.module).name, "function": self.function}

    @property
    def file(self) -> Path | None:
        return self.folder / os.path.expanduser(self.module) if self.module.endswith(".py") else None


def source_hash(path: Path) -> str:
    """It stands for a function's weights. A checkout may have other line endings."""
    return short(sha256(path.read_bytes().replace(b"\r\n", b"\n")))


App = HttpApp | PythonApp


def filled(template: Any, values: Mapping[str, Any], spell: Callable[[str], str] = str) -> Any:
    """In one pass over the parsed template, so that nothing in a value is ever read as JSON or as a placeholder."""
    if isinstance(template, dict):
        return {name: filled(part, values) for name, part in template.items()}
    if isinstance(template, list):
        return [filled(part, values) for part in template]
    if not isinstance(template, str):
        return template
    if is_the_history(template):
        return values[MESSAGES]
    return PLACEHOLDER.sub(lambda found: spell(values[found[1]]), template)


def is_the_history(text: str) -> bool:
    whole = PLACEHOLDER.fullmatch(text)
    return whole is not None and whole[1] == MESSAGES
