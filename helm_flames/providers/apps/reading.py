"""Reads one reply of an app, event by event, by the project's paths."""

from http import HTTPStatus
from typing import Any

from jmespath.exceptions import JMESPathError

from helm_flames.files import well_formed
from helm_flames.providers.app_kinds import Paths
from helm_flames.providers.apps.backend import Shown, Unreadable
from helm_flames.providers.apps.paths import Path
from helm_flames.providers.faults import Fault, error_in
from helm_flames.providers.tools import as_text


def fault_in(status: int, payload: Any) -> Fault:
    """An app may put its message anywhere, and in a stream its status too."""
    if status == HTTPStatus.OK and isinstance(payload, dict) and payload.get("status") in range(400, 600):
        status = payload["status"]
    fault = Fault.of(status, payload)
    return fault if fault.message else Fault(status, fault.codes, as_text(payload))


class Reader:
    def __init__(self, paths: Paths, shown: Shown) -> None:
        self._paths = {name: Path(path) for name, path in vars(paths).items() if path}
        self._shown = shown
        self._events = 0
        self.session = ""
        self.is_done = False
        self.fault: Fault | None = None

    def ended_too_soon(self, has_a_length: bool) -> bool:
        """A whole reply needs no `done`. It is one event, whose length the server knew at the start."""
        return "done" in self._paths and not self.is_done and not (has_a_length and self._events == 1)

    def take(self, value: Any) -> None:
        self._events += 1
        self.session = str(self._find("session", value) or self.session)
        is_error = self._find("error", value) if "error" in self._paths else isinstance(value, dict) and error_in(value)
        if is_error:
            self.fault = fault_in(HTTPStatus.OK, value)
        text = self._text_in(value)
        if self._find("replace", value):
            self._shown.replace_with(text)
        elif text:
            self._shown.pieces.append(text)
        if calls := self._find("calls", value):
            self._shown.add_calls(calls)
        self.is_done = self.is_done or bool(self._find("done", value))

    def _find(self, name: str, value: Any) -> Any:
        try:
            return self._paths[name].find(value) if name in self._paths else None
        except (JMESPathError, TypeError) as error:
            raise Unreadable(f"`{name}` cannot be applied to the reply: {error}") from None

    def _text_in(self, value: Any) -> str:
        """A path such as `type == 'answer' && content` gives false on other events."""
        found = self._find("answer", value)
        if isinstance(found, str):
            return well_formed(found)
        texts = [each for each in (found if isinstance(found, list) else [found]) if each not in (None, False)]
        if not all(isinstance(text, str) for text in texts):
            if self.fault:
                return ""
            raise Unreadable("`answer` finds something other than text in the reply.")
        return well_formed("\n\n".join(texts))
