"""What every route to a model has in common."""

from abc import ABC, abstractmethod
from enum import Enum, auto

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError


class RetryReason(Enum):
    BUSY = auto()
    TIMEOUT = auto()
    CONNECTION = auto()
    SERVER = auto()
    PARAMETER_REJECTED = auto()
    """The next try goes without the parameter, or spells it another way."""


class RetryableError(Exception):
    """A failure that another try may get past."""

    def __init__(self, reason: RetryReason, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.reason = reason
        self.retry_after = retry_after
        """The seconds that the server asked us to wait."""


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


class Backend(ABC):
    """One way to reach one model. It tries each request once."""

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
        """The reply, which has an `error` if this request alone can never succeed.

        Raises `RetryableError` if another try may succeed, and `HelmFlamesError` if no request can.
        """

    async def close(self) -> None:  # noqa: B027
        """Releases any connections or threads."""
