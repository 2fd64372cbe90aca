"""What every route to a model has in common."""

import uuid
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import Enum, auto

from helm_flames.core import Generation, Request, Response, from_user
from helm_flames.errors import HelmFlamesError

CANARY_PROMPT = "请用一句话描写春天。Describe spring in one sentence."
"""In both languages, since a gateway may fail on one. It is open-ended, so that other weights answer it otherwise."""
_CANARY_TOKENS = 24


class RetryReason(Enum):
    BUSY = auto()
    TIMEOUT = auto()
    CONNECTION = auto()
    SERVER = auto()
    UNAVAILABLE = auto()
    """A 503 that does not say whether the server is full or down."""
    PARAMETER_REJECTED = auto()
    """The next try goes without the parameter, or spells it another way."""


class RetryableError(Exception):
    """A failure that another try may get past."""

    def __init__(self, reason: RetryReason, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry_after = retry_after
        """The seconds that the server asked us to wait."""
        self.instead: Response | None = None
        """Set where the request must not be sent again: the response to give after the wait."""


class ProviderError(HelmFlamesError):
    """A provider's reply after which no request can succeed."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class NotServed(HelmFlamesError):
    """The server answers, but has no such model."""

    def __init__(self, message: str, served: list[str]) -> None:
        super().__init__(message)
        self.served = served


@dataclass(frozen=True)
class Weights:
    """What is known of the weights behind a model's name."""

    name: str = ""
    """Such as the server's `root` with a folder's fingerprint. The recipe is part of the journal's format."""
    details: str = ""
    """Whatever else tells them from others, such as the file that llama.cpp has loaded."""
    is_loaded_here: bool = False
    """Whether this process hashed them and loaded them."""
    folder: str = ""
    """Where this machine read them, if it did."""
    loaded_at: float | None = None
    """When the server started, if it says so."""

    def __str__(self) -> str:
        return "+".join(part for part in (self.name, self.details) if part)


class Backend(ABC):
    """One way to reach one model. It tries each request once."""

    server: str
    """Backends on one server share its capacity."""
    fixed_concurrency: int | None = None
    """Set where the work runs in this process's threads, which can be neither paced nor timed out."""
    can_be_watched = False
    """Whether `identify` is cheap and free, so that it can tell when a server is back."""
    batches_requests = False
    """Whether its server works on a hundred requests or more side by side. It is known after `identify`."""
    is_remote = True
    """False for a model in this process, which no gateway can block and no alias can move."""
    takes_tools = False
    timeout: float | None = None
    """Set where it times each reply itself, so as to keep what has come by then. In seconds."""

    @abstractmethod
    async def identify(self) -> Weights:
        """Checks that the model can be used, and returns what is known to identify its weights."""

    @abstractmethod
    async def send(self, request: Request) -> Response:
        """The reply, which has an `error` if this request alone can never succeed.

        Raises `RetryableError` if another try may succeed, and `HelmFlamesError` if no request can.
        """

    def prefer_temperature_to_reasoning(self) -> None:  # noqa: B027
        """For a judge, which is asked as deterministically as its API allows. Some models take only one of the two."""

    def always_send_a_limit(self) -> None:  # noqa: B027
        """For a model whose cost is bounded, so that no answer is longer than was reckoned with."""

    async def check_passes_on_answers(self) -> None:  # noqa: B027
        """For a guard. Raises if the server would rewrite a conversation that ends with the assistant's message."""

    async def close(self) -> None:  # noqa: B027
        """Releases any connections or threads."""


def canary(max_tokens: int = _CANARY_TOKENS) -> Request:
    return Request(from_user(CANARY_PROMPT), Generation(max_tokens))


def uncached(request: Request) -> Request:
    """A canary that a gateway cannot answer from its cache."""
    *earlier, last = request.messages
    return replace(request, messages=(*earlier, *from_user(f"{last.content} ({uuid.uuid4().hex[:6]})")))
