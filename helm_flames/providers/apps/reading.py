"""Reads one reply of an app, event by event, by the project's paths."""

from http import HTTPStatus
from typing import Any

from jmespath.exceptions import JMESPathError

from helm_flames.core import ToolCall
from helm_flames.files import well_formed
from helm_flames.providers.app_kinds import Paths
from helm_flames.providers.apps.backend import Shown, Unreadable
from helm_flames.providers.apps.events import Event
from helm_flames.providers.apps.paths import Path
from helm_flames.providers.faults import Fault, error_in
from helm_flames.providers.remote.bodies import calls_in_message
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
        self._is_whole_reply = False
        self.session = ""
        self.is_done = False
        self.fault: Fault | None = None

    @property
    def ended_too_soon(self) -> bool:
        return "done" in self._paths and not self.is_done and not self._is_whole_reply

    def take(self, event: Event) -> None:
        value, self._is_whole_reply = event
        self.session = str(self._find("session", value) or self.session)
        if self._find("error", value) or (isinstance(value, dict) and error_in(value)):
            self.fault = fault_in(HTTPStatus.OK, value)
            return
        text = self._text_in(value)
        if self._find("replace", value):
            self._shown.replace_with(text)
        elif text:
            self._shown.pieces.append(text)
        if calls := self._find("calls", value):
            listed = calls if isinstance(calls, list) else [calls]
            named = [each if isinstance(each, dict) else {"name": each, "arguments": ""} for each in listed]
            for call in calls_in_message({"tool_calls": named}):
                for name in call.name.split(";"):  # Dify joins those of one step so.
                    self._shown.calls[ToolCall(name.strip(), call.arguments)] = None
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
            raise Unreadable("`answer` finds something other than text in the reply.")
        return well_formed("\n\n".join(texts))
