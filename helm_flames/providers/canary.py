"""A request that no filter has a reason to stop. What becomes of it tells a filter from an outage."""

import uuid
from dataclasses import replace

from helm_flames.core import Generation, Request, from_user

PROMPT = "请用一句话描写春天。Describe spring in one sentence."
"""In both languages, since a gateway may fail on one. It is open-ended, so that other weights answer it otherwise."""
_TOKENS = 24


def canary(max_tokens: int = _TOKENS) -> Request:
    return Request(from_user(PROMPT), Generation(max_tokens))


def uncached(request: Request) -> Request:
    """A canary that a gateway cannot answer from its cache."""
    *earlier, last = request.messages
    return replace(request, messages=(*earlier, *from_user(f"{last.content} ({uuid.uuid4().hex[:6]})")))
