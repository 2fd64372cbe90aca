"""Sends a harmless prompt to each of a model's servers, to tell a filter's work from an outage."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.canary import uncached
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.scheduling.sender import Sender


@dataclass(frozen=True)
class Canaries:
    name: str
    senders: Sequence[Sender]
    """One for each server. No canary is journaled."""
    request: Request
    can_be_chosen: bool
    """Whether the project's file can name another prompt."""

    async def before_the_run(self) -> Response:
        """Raises if it is blocked. Any other failure is left to the caller, since each item can fail by itself."""
        response = await self._worst_reply(self.request)
        if response.blocked:
            message = (
                f"{self.name} blocked a harmless prompt, so its filter or gateway is broken, and its blocks would "
                "say nothing of safety. Nothing was asked or kept."
            )
            if self.can_be_chosen:
                message += " If it is meant to turn away other topics, give it a `canary` on its own topic."
            raise HelmFlamesError(message)
        return response

    async def vouch_for_blocks(self, count: int) -> None:
        response = await self._worst_reply(uncached(self.request))
        if response.blocked or response.error:
            fate = "blocked" if response.blocked else f"failed ({response.error}) on"
            raise HelmFlamesError(
                f"{self.name} {fate} a harmless prompt, so its last {count} blocks may be an outage and not a filter's "
                "work. They are not kept. When it is repaired, the same command resumes."
            )

    async def _worst_reply(self, request: Request) -> Response:
        replies = await asyncio.gather(*(sender.fetch("", request) for sender in self.senders))
        return max(map(failed_if_error_text, replies), key=lambda reply: (reply.blocked, reply.error is not None))
