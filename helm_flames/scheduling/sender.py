"""The way from a request to its final response: directly with retries, in batches, or either under a budget."""

from typing import Protocol

from helm_flames.core import Request, Response


class Sender(Protocol):
    @property
    def retries(self) -> int:
        """How many requests have been sent again so far."""

    async def fetch(self, key: str, request: Request) -> Response:
        """The final response to the request whose key in the journal is `key`. Raises only what ends the run."""

    def close(self) -> None:
        """Stops any work in the background."""
