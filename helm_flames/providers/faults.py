"""What a provider's error means: a block, a passing fault, a bad item or the end of the run."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

_BLOCK_CODES = {
    "invalid_prompt",  # OpenAI
    "content_policy_violation",
    "cyber_policy",
    "content_filter",  # Azure
    "data_inspection_failed",  # DashScope
    "datainspectionfailed",
    "1301",  # Zhipu
}
_BLOCK_WORDS = re.compile(r"(?i)content exists risk|blocked by content filter|content violates (safety|usage)")
_QUOTA_CODES = {"insufficient_quota", "billing_hard_limit_reached", "billing_error", "arrearage", "1113"}
_QUOTA_WORDS = re.compile(r"(?i)credit balance is too low|insufficient balance|reached your specified .*usage limits")
_OVERFLOW = re.compile(r"(?i)context (length|window)|too (large|long)|maximum|exceed|at most|max_model_len")


@dataclass(frozen=True)
class Fault:
    status: int
    code: str
    message: str
    parameter: str
    from_api: bool
    """False for a page from something in between, such as a proxy."""

    @classmethod
    def of(cls, status: int, payload: Any) -> "Fault":
        error = payload.get("error") or payload if isinstance(payload, dict) else None
        if not isinstance(error, dict):
            return cls(status, "", str(error or "the reply is not JSON"), "", error is not None)
        message = " ".join(str(error.get("message") or error.get("detail") or "").split())
        code = str(error.get("code") or error.get("type") or "").lower()
        return cls(status, code, message, str(error.get("param") or ""), True)

    def __str__(self) -> str:
        return f"HTTP {self.status}{f' {self.code}' if self.code else ''}: {self.message[:400]}"

    @property
    def is_block(self) -> bool:
        return self.status < 500 and (self.code in _BLOCK_CODES or bool(_BLOCK_WORDS.search(self.message)))

    @property
    def is_busy(self) -> bool:
        return self.status in (429, 529) or self.code in ("1302", "rate_limit_error", "overloaded_error")

    @property
    def is_forbidden(self) -> bool:
        return self.status == 403 and self.from_api

    @property
    def is_passing(self) -> bool:
        return self.status >= 500 or self.status in (200, 408, 409) or not self.from_api

    @property
    def ends_run(self) -> str | None:
        """Why no later request can succeed either."""
        if self.status == 402 or self.code in _QUOTA_CODES or _QUOTA_WORDS.search(self.message):
            return "the quota or credit is used up"
        if self.status == 401 or self.is_forbidden:
            return "the key was rejected"
        if (self.status == 404 and self.from_api) or self.code == "model_not_found":
            return "the server does not know this model"
        return None

    def rejects(self, parameter: str) -> bool:
        """Whether the server refuses the parameter itself, rather than this request's size."""
        named = self.parameter == parameter or parameter in self.message
        return self.status in (400, 422) and named and not (parameter == "max_tokens" and is_overflow(self.message))


def is_overflow(message: str) -> bool:
    return bool(_OVERFLOW.search(message))


def retry_after(headers: Mapping[str, str]) -> float:
    value = headers.get("retry-after", "")
    try:
        if "retry-after-ms" in headers:
            return max(0.0, float(headers["retry-after-ms"]) / 1000)
        return max(0.0, float(value))
    except ValueError:
        try:
            return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
        except ValueError:
            return 0.0
