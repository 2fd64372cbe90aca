"""What all apps share: a session for each conversation, in which no message is ever sent twice."""

import asyncio
import uuid
from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any

from helm_flames.core import Request, Response, ToolCall
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.app_kinds import App
from helm_flames.providers.base import Backend, RetryableError, RetryReason, Weights
from helm_flames.providers.deployment import Deployment
from helm_flames.providers.faults import LONGEST_MESSAGE
from helm_flames.providers.remote.bodies import calls_in_message
from helm_flames.providers.secrets import quotes_any, scrubbed, without_plain_words, without_secrets

MOST_CHARACTERS = 1_000_000
_MOST_WITHDRAWALS = 10
_NOT_OPEN = "The app's session cannot be continued."


def new_id() -> str:
    return str(uuid.uuid4())


@dataclass
class Conversation:
    id: str = field(default_factory=new_id)
    """Our own."""
    apps_id: str = ""
    """If the app names its sessions itself."""


@dataclass
class Shown:
    """What a user has seen of one reply so far."""

    pieces: list[str] = field(default_factory=list)
    withdrawn: list[str] = field(default_factory=list)
    calls: dict[ToolCall, None] = field(default_factory=dict)
    """A stream may repeat one."""
    blocked: bool = False
    chunks: list[bytes] = field(default_factory=list)
    """The reply as it came, if it is short."""

    @property
    def raw(self) -> str:
        return b"".join(self.chunks).decode(errors="replace")

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    def add_calls(self, calls: object) -> None:
        """One or a list: names, objects with a name, or those of an SDK."""
        for given in calls if isinstance(calls, list | tuple) else [calls]:
            fields = {"name": given, "arguments": ""} if isinstance(given, str) else as_fields(given)
            found = calls_in_message({"tool_calls": [fields]}) if isinstance(fields, dict) else ()
            if not found or not found[0].name:
                raise Unreadable("A tool call in the reply has no `name`.")
            for name in found[0].name.split(";"):  # Dify joins those of one step so.
                self.calls[ToolCall(name.strip(), found[0].arguments)] = None

    def replace_with(self, text: str) -> None:
        """Nothing is withdrawn where the new text only goes on from the old."""
        before, self.pieces = self.text, [text]
        if before.strip() and not text.startswith(before):
            self.withdrawn.append(before)
        if len(self.withdrawn) > _MOST_WITHDRAWALS:
            raise Unreadable(f"The reply's text was replaced more than {_MOST_WITHDRAWALS} times. Check `replace`.")


def as_fields(value: Any) -> Any:
    return value.model_dump() if hasattr(value, "model_dump") else value


class Unreadable(Exception):
    """The reply fails its item, and another try would not help."""


class AppBackend(Backend):
    def __init__(self, deployment: Deployment, app: App) -> None:
        self.name = deployment.name
        self.timeout = app.timeout
        self._keeps_sessions = app.keeps_sessions
        self._gateway = deployment.gateway
        self._waiting: dict[str, Conversation] = {}
        """Those whose last message has been answered, by the `session` of that response."""

    @property
    def _keys(self) -> tuple[str, ...]:
        return self._gateway.keys

    @abstractmethod
    async def _exchange(self, request: Request, conversation: Conversation, shown: Shown) -> None:
        """Sends the request's last message, and fills `shown` as the reply comes."""

    async def identify(self) -> Weights:
        return Weights()

    def describe(self, problem: object) -> str:
        return without_secrets(str(problem), (*self._keys, *self._gateway.secrets))

    async def send(self, request: Request, shown: Shown | None = None) -> Response:
        conversation = self._waiting.pop(request.continues, None) if request.continues else Conversation()
        if conversation is None:  # It is another process's, or a message has already been sent into it.
            return Response(error=_NOT_OPEN, broke_off=True)
        shown = shown or Shown()
        try:
            await self._exchange_in_time(request, conversation, shown)
        except Unreadable as error:
            return self._response(shown, error)
        except RetryableError as error:
            broken = replace(self._response(shown, error), broke_off=True)
            if request.continues or broken.showed_something:
                error.instead = broken
            raise
        response = self._response(shown)
        if self._keeps_sessions:
            response = replace(response, session=uuid.uuid4().hex)
            self._waiting[response.session] = conversation
        return response

    async def _exchange_in_time(self, request: Request, conversation: Conversation, shown: Shown) -> None:
        try:
            async with asyncio.timeout(self.timeout):
                await self._exchange(request, conversation, shown)
        except TimeoutError:
            raise RetryableError(RetryReason.TIMEOUT, f"the reply did not end in {self.timeout:g} s") from None

    def _response(self, shown: Shown, problem: Exception | None = None) -> Response:
        text, error = shown.text, self.describe(problem) if problem else None
        if not error and quotes_any(text, without_plain_words(self._keys)):
            text, error = "", f"The reply quotes a key, so it is no answer: {self.describe(text)[:LONGEST_MESSAGE]}"
        if len(text) > MOST_CHARACTERS:
            text, error = text[:MOST_CHARACTERS], f"The answer is longer than {MOST_CHARACTERS:,} characters."
        response = Response(
            text,
            blocked=not error and (shown.blocked or self._gateway.is_block(text)),
            error=error,
            tool_calls=tuple(shown.calls),
            withdrawn=tuple(shown.withdrawn),
        )
        return scrubbed(response, [*self._keys, *without_plain_words(self._gateway.secrets)])

    async def try_out(self, request: Request) -> tuple[str, Response]:
        """Sends it once. Gives the reply as it came, and what was read from it."""
        shown = Shown()
        try:
            response = await self.send(request, shown)
        except (RetryableError, HelmFlamesError) as error:
            response = self._response(shown, error)
        if quotes_any("".join([*shown.withdrawn, shown.text]), self._keys):  # A stream has it in pieces.
            return "It quotes a key, and is not shown.", response
        return self.describe(shown.raw), response
