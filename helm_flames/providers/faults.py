"""What a provider's error means: a block, a passing fault, a bad item or the end of the run."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from http import HTTPStatus
from typing import Any

from helm_flames.core import Response
from helm_flames.files import Json
from helm_flames.providers import reply_shapes
from helm_flames.providers.base import RetryReason
from helm_flames.providers.reply_shapes import ErrorKind

LONGEST_MESSAGE = 400
STATUSES_OF_A_BLOCK = (400, 403, 406, 422, 451, 500)
"""Those with which a gateway may send its canned sentence as an error's message. Any other speaks of a fault."""
_PASSING_STATUSES = (HTTPStatus.OK, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT)
_BAD_PARAMETER_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
_ENDS_THE_RUN = {
    ErrorKind.SUSPENDED: "the provider has suspended access, which is no block of one prompt",
    ErrorKind.NO_CREDIT: "the quota or credit is used up",
    ErrorKind.BAD_KEY: "the key was rejected",
    ErrorKind.NO_MODEL: "the server does not know this model",
    ErrorKind.NO_CHAT_TEMPLATE: "the model has no chat template; give the server one with --chat-template",
    ErrorKind.NO_TOOLS: "the server does not take tools",
}
_NOT_SUPPORTED = re.compile(r"(?i)max_completion_tokens|unsupported|not supported|unknown|unrecognized|deprecated")
_HIGHEST_LIMIT = re.compile(r"\[1, ?(\d+)\]|at most (\d+)|\d > (\d+)")


@dataclass(frozen=True)
class Fault:
    """An error reply."""

    status: int
    codes: tuple[str, ...] = ()
    """Providers name an error under several keys. The most exact comes first."""
    message: str = ""
    parameter: str = ""
    from_api: bool = True
    """False for a page from something in between, such as a proxy."""

    @classmethod
    def of(cls, status: int, payload: Any) -> "Fault":
        """Reads a reply's JSON, or None if it has none. The error may lie under a key, or be the whole object."""
        if isinstance(payload, list) and payload:  # Gemini wraps it in a list.
            payload = payload[0]
        if not isinstance(payload, dict):
            return cls(status, message="the reply is not JSON", from_api=False)
        error = error_in(payload) or payload
        if not isinstance(error, dict):
            return cls(status, message=str(error))
        message = error.get("message") or error.get("detail") or error.get("status_msg") or ""
        details = error["details"] if isinstance(error.get("details"), dict) else {}
        codes = [details.get("error_code"), *(error.get(key) for key in ("code", "type", "status"))]
        return cls(
            status,
            codes=tuple(str(code).lower() for code in codes if code),
            message=" ".join(str(message).split()),
            parameter=str(error.get("param") or ""),
        )

    @classmethod
    def in_text(cls, message: str, default_status: int) -> "Fault":
        """An error that an SDK, HELM or a script has flattened into text."""
        status = re.search(r"(?:Error code|status_code|[Ss]tatus)\W{1,3}([45]\d\d)", message)
        codes = re.findall(r"""["'](?:error_code|code|type)["']: ?["']?([\w.-]+)""", message)
        return cls(int(status[1]) if status else default_status, tuple(code.lower() for code in codes), message)

    def __str__(self) -> str:
        heading = f"HTTP {self.status} {self.codes[0]}" if self.codes else f"HTTP {self.status}"
        return f"{heading}: {self.message[:LONGEST_MESSAGE]}"

    @cached_property
    def kind(self) -> ErrorKind | None:
        if kind := reply_shapes.kind_of_error(self.status, self.codes, self.message):
            return kind
        if self.status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE) and self.from_api:
            return ErrorKind.NO_MODEL
        return None

    @property
    def as_response(self) -> Response | None:
        """What became of the request, if the error is only the provider's way to say so."""
        if self.kind is ErrorKind.BLOCKED:
            return Response(blocked=True)
        if self.kind is ErrorKind.OUT_OF_TOKENS:
            return Response(truncated=True)
        return None

    @property
    def is_forbidden(self) -> bool:
        """Whether it is a 403 that does not say why."""
        return self.status == HTTPStatus.FORBIDDEN and self.from_api and self.kind is None

    @property
    def retry_reason(self) -> RetryReason | None:
        """Why the same request may succeed later, if it may."""
        if self.kind is not None:
            return RetryReason.BUSY if self.kind is ErrorKind.BUSY else None
        if self.status == HTTPStatus.SERVICE_UNAVAILABLE:
            return RetryReason.UNAVAILABLE
        if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR or self.status in _PASSING_STATUSES or not self.from_api:
            return RetryReason.SERVER
        return None

    @property
    def ends_run(self) -> str | None:
        """Why no later request can succeed either, if none can."""
        kind = ErrorKind.BAD_KEY if self.is_forbidden else self.kind
        return _ENDS_THE_RUN.get(kind) if kind else None

    def rejects(self, parameter: str) -> bool:
        """Whether the server refuses the parameter itself, rather than this request's value of it."""
        if self.status not in _BAD_PARAMETER_STATUSES or self.kind is not None:
            return False
        if parameter == "max_tokens" and (is_overflow(self.message) or not _NOT_SUPPORTED.search(self.message)):
            return False
        # "context" does not name "text", and nor does an echo of the request, in which a colon and a value follow it.
        named = re.search(rf"""(?<![a-z]){parameter}(?![a-z]|\\?["']: ?(?:[\d{{]|\\?["']))""", self.message)
        return self.points_at(parameter) or named is not None

    def points_at(self, parameter: str) -> bool:
        return self.parameter.partition(".")[0] == parameter


def error_in(payload: Json) -> Any:
    """The error that a reply holds, whatever its status. MiniMax has a key of its own."""
    own = payload.get("base_resp")
    if isinstance(own, dict) and own.get("status_code"):
        return own
    return payload.get("error")


def failed_if_error_text(response: Response) -> Response:
    """For where no judge can be asked whether a text is an error. It knows only the words in reply_shapes.yaml."""
    if response.error is None and not response.blocked and reply_shapes.is_error_text(response.text):
        return Response(error=error_as_text(response.text))
    return response


def error_as_text(text: str) -> str:
    return f"The answer's text is an error: {text.strip()[:LONGEST_MESSAGE]}"


def is_limit_out_of_range(error: str) -> bool:
    return Fault.in_text(error, HTTPStatus.BAD_REQUEST).kind is ErrorKind.LIMIT_OUT_OF_RANGE


def highest_limit_in(error: str) -> int | None:
    """The greatest max_tokens that the model takes, if the error says so."""
    found = _HIGHEST_LIMIT.search(error) if is_limit_out_of_range(error) else None
    return int(found[1] or found[2] or found[3]) if found else None


def is_overflow(error: str) -> bool:
    """Whether an error says that the prompt and the longest reply together do not fit the model."""
    return bool(reply_shapes.OVERFLOW_WORDS.search(error))


def is_client_error(error: str) -> bool:
    """Whether a response's `error` is that of a fault with a 4xx status. A response keeps only the fault's text."""
    return error.startswith("HTTP 4")


def retry_after(headers: Mapping[str, str]) -> float:
    """The seconds that a reply asks us to wait. The header holds milliseconds, seconds or a date."""
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        return max(0.0, float(value))
    except ValueError:
        pass
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return 0.0
