"""What every route to a model has in common."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import Enum, auto

from helm_flames.core import Response
from helm_flames.errors import HelmFlamesError


@dataclass(frozen=True, slots=True)
class Request:
    prompt: str
    max_tokens: int
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()
    """Set when a verdict is wanted: the scores that it may give."""
    structured: bool = False
    attempt: int = 0
    """Tells a repeated question from the first, which the journal would otherwise answer."""


class Trouble(Enum):
    BUSY = auto()
    TIMEOUT = auto()
    CONNECTION = auto()
    SERVER = auto()
    ADAPTED = auto()
    """The server rejected a parameter, which the next try goes without."""


class Transient(Exception):
    """A failure that another try may get past."""

    def __init__(self, trouble: Trouble, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.trouble, self.retry_after = trouble, retry_after


class NotServed(HelmFlamesError):
    """The server answers, but has no such model."""

    def __init__(self, message: str, served: list[str]) -> None:
        super().__init__(message)
        self.served = served


class Backend(ABC):
    """One way to reach one model. It tries once; retrying is `Model`'s job."""

    server: str
    """Backends on one server share its capacity."""
    fixed_concurrency: int | None = None
    """Set where the work runs in this process's threads, which can be neither paced nor timed out."""
    can_be_watched = False
    """Whether `identify` is cheap and free, so that it can tell when a server is back."""

    @abstractmethod
    async def identify(self) -> str:
        """Checks that the model can be used, and returns what is known to identify its weights."""

    @abstractmethod
    async def send(self, request: Request) -> Response:
        """Raises `Transient`, or `HelmFlamesError` if no request can succeed."""

    async def close(self) -> None:  # noqa: B027
        pass
