"""A model that can be asked. The journal answers if it can, and only otherwise is a request sent."""

import asyncio
from collections.abc import Iterable

from helm_flames.core import Request, Response
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import request_key
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.sender import Sender


class Model:
    def __init__(self, identity: str, replicas: Replicas, journal: Journal, sender: Sender) -> None:
        self.identity = identity
        """A hash of all that is known to tell these weights from others."""
        self.replicas = replicas
        self.sender = sender
        self._journal = journal
        self._in_flight: dict[str, asyncio.Event] = {}

    async def ask(self, request: Request) -> Response:
        """Raises only what ends the whole run. An item's own failure is a response with an `error`."""
        key = request_key(self.identity, request)
        while same_request := self._in_flight.get(key):
            await same_request.wait()
        if response := self._journal.get(key):
            return response
        self._in_flight[key] = asyncio.Event()
        try:
            return await self.sender.fetch(key, request)
        finally:
            self._in_flight.pop(key).set()

    def forget(self, requests: Iterable[Request]) -> None:
        """Drops these requests' replies from the journal, so that they are asked again next time."""
        self._journal.forget(request_key(self.identity, request) for request in requests)

    def close(self) -> None:
        self.sender.close()
        self.replicas.close()
