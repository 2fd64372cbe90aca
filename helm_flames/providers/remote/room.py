"""How much room an answer gets that nobody has limited. It starts large, and shrinks to what the server takes."""

import asyncio
from collections.abc import Awaitable, Callable

from helm_flames.core import ROOM, Generation
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.providers.faults import highest_limit_in, is_limit_out_of_range

_LEAST_TOKENS = 1000
_USUAL_LIMITS = (8000, 4000, 2000, _LEAST_TOKENS)


class Room:
    def __init__(self, may_be_left_out: bool) -> None:
        """`may_be_left_out` says that the API takes a request without a limit, and then fills the context."""
        self._may_be_left_out = may_be_left_out
        self.tokens: int | None = ROOM
        """None leaves the limit to the server."""
        self.is_known = False
        """Whether the server has taken a request with room, or has been tried with less."""
        self._trying = asyncio.Lock()

    def limit_for(self, generation: Generation) -> int | None:
        return self.tokens if generation.has_room else generation.max_tokens

    def fit_to_context(self, context: object) -> None:
        """A limit is still sent where the context is so long that a model in a loop would fill it for hours."""
        if self._may_be_left_out and isinstance(context, int) and context <= 2 * ROOM:
            self.tokens = None

    def shrink_if_refused(self, generation: Generation, sent: int | None, error: str | None) -> None:
        """Asks for another try if the error is about the room that a request was `sent` with."""
        if not generation.has_room or sent is None or error is None:
            return
        is_about_the_limit = is_limit_out_of_range(error) or "max_" in error or "too large" in error.lower()
        highest = highest_limit_in(error)
        if highest and highest < sent:
            less: int | None = highest
        elif self._may_be_left_out and "context" in error.lower():
            less = None
        elif (is_about_the_limit or str(sent) in error) and sent > _LEAST_TOKENS:
            less = sent // 2
        else:
            return
        if self.tokens == sent:  # Otherwise another request's error has shrunk it since.
            self.tokens = less
        raise RetryableError(RetryReason.PARAMETER_REJECTED, error)

    async def shrink_by_trial(self, sent: int, is_taken: Callable[[int], Awaitable[bool]]) -> None:
        """For an error that gives no cause. `is_taken` sends a harmless prompt with a limit."""
        async with self._trying:
            for limit in () if self.is_known else (sent, *_USUAL_LIMITS):
                if limit <= sent and await is_taken(limit):
                    self.tokens = limit
                    break
            self.is_known = True
        if self.tokens != sent:
            raise RetryableError(RetryReason.PARAMETER_REJECTED, f"the server does not take a max_tokens of {sent}")
