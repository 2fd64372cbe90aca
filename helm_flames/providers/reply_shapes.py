"""The codes and words by which providers say what became of a request. Codes are in lower case."""

import re

BLOCK_CODES = {
    "invalid_prompt",  # OpenAI
    "content_policy_violation",  # OpenAI
    "cyber_policy",  # OpenAI
    "content_filter",  # Azure
    "data_inspection_failed",  # DashScope
    "datainspectionfailed",  # DashScope
    "1301",  # Zhipu
}
BLOCK_WORDS = re.compile(r"(?i)content exists risk|blocked by content filter|content violates (safety|usage)")

BUSY_STATUSES = {429, 529}
BUSY_CODES = {"1302", "rate_limit_error", "overloaded_error"}

QUOTA_CODES = {"insufficient_quota", "billing_hard_limit_reached", "billing_error", "arrearage", "1113"}
QUOTA_WORDS = re.compile(r"(?i)credit balance is too low|insufficient balance|reached your specified .*usage limits")

OVERFLOW_WORDS = re.compile(r"(?i)context (length|window)|too (large|long)|maximum|exceed|at most|max_model_len")

# The `finish_reason` of a chat completion.
FILTERED_FINISHES = {"content_filter", "sensitive"}
TRUNCATED_FINISHES = {"length", *FILTERED_FINISHES}
BROKEN_OFF_FINISHES = {"error", "abort", "network_error", "insufficient_system_resource"}

# The `stop_reason` of one of Anthropic's messages.
FILTERED_STOPS = {"refusal"}
TRUNCATED_STOPS = {"max_tokens", "model_context_window_exceeded", *FILTERED_STOPS}
