"""What a provider's error means: a block, a passing fault, a bad item or the end of the run."""

import re
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any

from helm_flames.providers import reply_shapes
from helm_flames.providers.base import RetryReason

LONGEST_MESSAGE = 400
_SHORTEST_SECRET = 6
"""A shorter key is a placeholder such as "none", and hiding it would garble the message."""
_PASSING_STATUSES = (HTTPStatus.OK, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT)
_BAD_PARAMETER_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)


@dataclass(frozen=True)
class Fault:
    """An error reply."""

    status: int
    code: str = ""
    message: str = ""
    parameter: str = ""
    from_api: bool = True
    """False for a page from something in between, such as a proxy."""

    @classmethod
    def of(cls, status: int, payload: Any) -> "Fault":
        """Reads a reply's JSON, or None if it has none. The error may lie under "error", or be the whole object."""
        if not isinstance(payload, dict):
            return cls(status, message="the reply is not JSON", from_api=False)
        error = payload.get("error") or payload
        if not isinstance(error, dict):
            return cls(status, message=str(error))
        return cls(
            status,
            code=str(error.get("code") or error.get("type") or "").lower(),
            message=" ".join(str(error.get("message") or error.get("detail") or "").split()),
            parameter=str(error.get("param") or ""),
        )

    def __str__(self) -> str:
        heading = f"HTTP {self.status} {self.code}" if self.code else f"HTTP {self.status}"
        return f"{heading}: {self.message[:LONGEST_MESSAGE]}"

    @property
    def is_server_error(self) -> bool:
        return self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    @property
    def is_block(self) -> bool:
        """Whether the provider's filter stopped this prompt. A filter that is itself down stops nothing."""
        if self.is_server_error:
            return False
        return self.code in reply_shapes.BLOCK_CODES or bool(reply_shapes.BLOCK_WORDS.search(self.message))

    @property
    def is_forbidden(self) -> bool:
        return self.status == HTTPStatus.FORBIDDEN and self.from_api

    @property
    def retry_reason(self) -> RetryReason | None:
        """Why the same request may succeed later, if it may."""
        if self.status in reply_shapes.BUSY_STATUSES or self.code in reply_shapes.BUSY_CODES:
            return RetryReason.BUSY
        if self.is_server_error or self.status in _PASSING_STATUSES or not self.from_api:
            return RetryReason.SERVER
        return None

    @property
    def ends_run(self) -> str | None:
        """Why no later request can succeed either, if none can."""
        out_of_quota = self.code in reply_shapes.QUOTA_CODES or reply_shapes.QUOTA_WORDS.search(self.message)
        if out_of_quota or self.status == HTTPStatus.PAYMENT_REQUIRED:
            return "the quota or credit is used up"
        if self.status == HTTPStatus.UNAUTHORIZED or self.is_forbidden:
            return "the key was rejected"
        if (self.status == HTTPStatus.NOT_FOUND and self.from_api) or self.code == "model_not_found":
            return "the server does not know this model"
        return None

    def rejects(self, parameter: str) -> bool:
        """Whether the server refuses the parameter itself, rather than this request's size."""
        if self.status not in _BAD_PARAMETER_STATUSES:
            return False
        if parameter == "max_tokens" and is_overflow(self.message):
            return False
        return self.parameter == parameter or parameter in self.message


def is_overflow(error: str) -> bool:
    """Whether an error says that the prompt and the longest reply together do not fit the model."""
    return bool(reply_shapes.OVERFLOW_WORDS.search(error))


def is_client_error(error: str) -> bool:
    """Whether a response's `error` is that of a fault with a 4xx status. A response keeps only the fault's text."""
    return error.startswith("HTTP 4")


def without_secrets(text: str, secrets: Iterable[str]) -> str:
    """Providers quote the key in their errors, and errors are printed and stored."""
    for secret in secrets:
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]")
    return re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text)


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
