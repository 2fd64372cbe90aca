"""A model that can be asked. The journal answers if it can, and only otherwise is a request sent."""

import asyncio
from collections.abc import Iterable

from helm_flames.core import Request, Response
from helm_flames.scheduling.keys import request_key
from helm_flames.scheduling.recognition import Recognition
from helm_flames.scheduling.replicas import Replicas, WeightsChanged
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.sender import Sender
from helm_flames.scheduling.watch import Watch


class Model:
    def __init__(self, known: Recognition, replicas: Replicas, replies: Replies, sender: Sender, watch: Watch) -> None:
        self.identity = known.identity
        self.weights = known.weights
        self.is_identified = bool(known.proof)
        self.replicas = replicas
        self.sender = sender
        self.watch = watch
        self._replies = replies
        self._in_flight: dict[str, asyncio.Event] = {}

    async def ask(self, request: Request, run: str = "") -> Response:
        """Raises only what ends the whole run. An item's own failure is a response with an `error`.

        `run` names the run that asks, so that it can tell its own earlier replies from another's.
        """
        key = request_key(self.identity, request)
        while same_request := self._in_flight.get(key):
            await same_request.wait()
        if response := self.watch.held(key) or self._replies.get(key, run):
            return response
        self._in_flight[key] = asyncio.Event()
        try:
            response = await self.sender.fetch(key, request)
            if response.error is None:
                await self.watch.admit(key, response, run)
            return response
        except WeightsChanged as error:
            self.watch.stop(error)
        finally:
            self._in_flight.pop(key).set()

    def forget(self, requests: Iterable[Request]) -> None:
        """Drops these requests' replies from the journal, so that they are asked again next time."""
        self._replies.forget(request_key(self.identity, request) for request in requests)

    def close(self) -> None:
        self.sender.close()
        self.replicas.close()
