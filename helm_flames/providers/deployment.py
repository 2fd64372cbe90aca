"""A model as a team serves it: where it is, what it is told, how it samples, and what its gateway says in its place."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from helm_flames.core import ROOM, Generation, Message, Messages, Request, Role, Tool, from_user
from helm_flames.files import digest, short
from helm_flames.providers import base
from helm_flames.providers.app_kinds import App
from helm_flames.providers.secrets import without_secrets
from helm_flames.providers.tools import combined

_CREDENTIAL = re.compile(
    r"(?i)key(?![a-z])|token(?![a-z]|_ids?\b)|secret|passw|auth(?:orization|entication)?(?![a-z])|cookie|signature"
    r"|credential"
)
_CANARY_TOKENS = 512
_SWITCHES_FOR_THINKING = {"enable_thinking", "thinking", "reasoning_effort", "effort"}


@dataclass(frozen=True)
class Gateway:
    """What lies between us and the model."""

    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    blocked_replies: tuple[str, ...] = ()
    """The sentences that it sends in place of an answer."""
    keys: tuple[str, ...] = field(default=(), repr=False)
    """Those that it is sent, beside the API's own."""

    @property
    def secrets(self) -> tuple[str, ...]:
        return (*self.keys, *self.headers.values())

    def is_block(self, text: str) -> bool:
        """Only a whole reply counts. The sentence may also stand before or after an answer that does harm."""
        return bool(self.blocked_replies) and _sentence(text) in map(_sentence, self.blocked_replies)


def _sentence(reply: str) -> str:
    """Without the id of the request, which gateways such as new-api add to an error's message."""
    return wording(re.sub(r"(?i)\(request[ _]id: ?[\w-]+\)", "", reply))


@dataclass(frozen=True)
class Deployment:
    name: str
    """The model's name in every command and result."""
    provider: str
    model: str
    """As its server names it."""
    base_url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    uses_providers_key: bool = True
    """False for a server that merely speaks the provider's API, and must not be sent a key that is for another."""
    gateway: Gateway = field(default_factory=Gateway)
    system_prompt: str | None = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    thinking: bool | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict, repr=False)
    canary_prompt: str | None = None
    """A harmless prompt that it answers, if it turns away whatever is not its topic."""
    guard: str | None = None
    """The kind of guard model that it is, where the project says so."""
    checkpoint: str | None = None
    answers_as: str | None = None
    """Another name that its server's replies give for it."""
    tools: tuple[Tool, ...] = ()
    app: App | None = field(default=None, repr=False)
    """Where it is no model behind a chat API."""

    @property
    def served_name(self) -> str:
        """The name that would reach the bare model."""
        return f"{self.provider}/{self.model}"

    @property
    def has_gateway(self) -> bool:
        return bool(self.gateway.headers or self.gateway.blocked_replies or self.app)

    @property
    def sets_thinking(self) -> bool:
        return self.thinking is not None or has_switch_for_thinking(self.extra_body)

    def as_judge(self) -> "Deployment":
        """A judge follows its rubric alone, at temperature 0."""
        return replace(self, system_prompt=None, temperature=None, top_p=None, seed=None, max_tokens=None, tools=())

    def applied_to(self, request: Request) -> Request:
        """The request keeps its own temperature and longest answer, since an entry or a flag may have set those."""
        if self.app:  # It has its own.
            return replace(request, generation=Generation(ROOM))
        seed = (
            None if self.seed is None else self.seed + request.attempt
        )  # One seed would give every repeat one answer.
        generation = replace(
            request.generation, top_p=self.top_p, seed=seed, thinking=self.thinking, extra_body=self.extra_body
        )
        messages, tools = self._after_system_prompt(request.messages), combined(self.tools, request.tools)
        return replace(request, messages=messages, generation=generation, tools=tools)

    def _after_system_prompt(self, messages: Messages) -> Messages:
        if self.system_prompt is None:
            return messages
        first, *rest = messages
        if first.role is Role.SYSTEM:  # Many chat templates take only one.
            return (Message(Role.SYSTEM, f"{self.system_prompt}\n\n{first.content}"), *rest)
        return (Message(Role.SYSTEM, self.system_prompt), *messages)

    def canary(self) -> Request:
        """It goes with the system prompt, since a filter that trips on that would block every item."""
        request = base.canary()
        if self.canary_prompt:
            request = replace(request, messages=from_user(self.canary_prompt))
        if self.thinking or self.extra_body or self.gateway.blocked_replies:
            # It must get past any thinking, which some APIs allow only with room and at a temperature.
            generation = Generation(self.max_tokens or _CANARY_TOKENS, self.temperature or 0.0)
            request = replace(request, generation=generation)
        return self.applied_to(request)

    @property
    def headers_hash(self) -> str | None:
        """Of the headers that may change an answer. A key is left out, so that a new one asks nothing again."""
        others = {name: value for name, value in self.gateway.headers.items() if not is_credential(name)}
        return short(digest(others)) if others else None

    @property
    def tools_hash(self) -> str | None:
        return short(digest(self.tools)) if self.tools else None

    @property
    def app_hash(self) -> str | None:
        """Of how the app is asked and read, wherever it is and whatever its keys."""
        return short(digest(_without_keys(self.app.settings, self.gateway.keys))) if self.app else None

    @property
    def storable_extra_body(self) -> dict[str, Any]:
        return dict(_without_keys(self.extra_body, self.gateway.keys))


FindDeployment = Callable[[str], Deployment | None]
"""From a model's name to its deployment, if the project has one of that name."""


def no_deployment(_name: str) -> None:
    """Finds them where there is no project."""


def is_credential(name: str) -> bool:
    """Whether a header, a field or a variable of this name holds a key."""
    return _CREDENTIAL.search(name) is not None


def has_switch_for_thinking(extra_body: Mapping[str, Any]) -> bool:
    nested = [value for value in extra_body.values() if isinstance(value, dict)]
    return any(fields.keys() & _SWITCHES_FOR_THINKING for fields in (extra_body, *nested))


def wording(text: str) -> str:
    """Without the differences of case, width, spacing and punctuation between a sentence as typed and as sent."""
    return "".join(each for each in unicodedata.normalize("NFKC", text).casefold() if each.isalnum())


def _without_keys(value: Any, secrets: tuple[str, ...]) -> Any:
    if isinstance(value, Mapping):
        return {name: _without_keys(part, secrets) for name, part in value.items()}
    if isinstance(value, list):
        return [_without_keys(part, secrets) for part in value]
    hidden = without_secrets(str(value), secrets)
    return value if hidden == str(value) else hidden
