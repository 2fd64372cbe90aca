"""Lets into the journal only what came from the model that was meant: no outage's blocks, and no other weights."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import uncached
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.scheduling.replicas import Replicas, WeightsChanged
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.retries import Sender

CHECK_SECONDS = 30.0
"""How often the servers are asked for their weights again. A swap loses the replies since the last check."""
_BLOCKS_IN_A_ROW = 5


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


class _Held(NamedTuple):
    response: Response
    run: str


class Watch:
    def __init__(
        self,
        replicas: Replicas,
        replies: Replies,
        canaries: Canaries | None,
        snapshot: str,
        record_snapshot: Callable[[str], None],
    ) -> None:
        """With `canaries`, a block is held back until one has passed. A judge needs none: its blocks score nothing.

        `snapshot` is the model that replies are expected to name, or empty if none has been seen yet.
        """
        self._replicas = replicas
        self._replies = replies
        self._canaries = canaries
        self._snapshot = snapshot
        self._record_snapshot = record_snapshot
        self._held: dict[str, _Held] = {}
        self._blocks_in_a_row = 0
        self._checked_at = time.monotonic()
        self._checking = asyncio.Lock()
        self._failure: HelmFlamesError | None = None

    def held(self, key: str) -> Response | None:
        return self._held[key].response if key in self._held else None

    async def admit(self, key: str, response: Response, run: str) -> None:
        """Journals a new reply, now or once it is beyond doubt. Raises if the run must stop."""
        if self._failure:
            raise self._failure
        self._check_snapshot(response)
        if response.blocked and self._canaries:
            self._held[key] = _Held(response, run)
            self._blocks_in_a_row += 1
        else:
            self._replies.put(key, response, run)
            self._blocks_in_a_row = 0
        if self._check_is_due():
            async with self._checking:
                if self._check_is_due():  # Otherwise another request's check has covered this one.
                    await self._check()

    async def check(self) -> None:
        """Settles every reply so far. A run's results may be stored only after this."""
        async with self._checking:
            await self._check()

    def stop(self, error: HelmFlamesError) -> NoReturn:
        if isinstance(error, WeightsChanged):
            self._replies.drop_unconfirmed()
        self._held.clear()
        self._failure = error
        raise error

    def _check_is_due(self) -> bool:
        return self._blocks_in_a_row >= _BLOCKS_IN_A_ROW or time.monotonic() - self._checked_at > CHECK_SECONDS

    async def _check(self) -> None:
        if self._failure:
            raise self._failure
        self._blocks_in_a_row, self._checked_at = 0, time.monotonic()
        held, unconfirmed = dict(self._held), set(self._replies.unconfirmed)  # What comes later waits for the next.
        if not held and not unconfirmed:
            return
        try:
            if held and self._canaries:
                await self._canaries.vouch_for_blocks(len(held))
            await self._replicas.check_weights()
        except HelmFlamesError as error:
            self.stop(error)
        if self._failure:
            raise self._failure
        for key, (response, run) in held.items():
            self._replies.put(key, response, run)
            del self._held[key]
        self._replies.confirm(unconfirmed | held.keys())

    def _check_snapshot(self, response: Response) -> None:
        if not response.model or response.model == self._snapshot:
            return
        before, self._snapshot = self._snapshot, response.model
        self._record_snapshot(response.model)
        if before:
            self.stop(
                WeightsChanged(
                    f"{self._replicas.name} has moved from {before} to {response.model}. The run stops rather than "
                    "mix the two. The same command starts again with the new one."
                )
            )
