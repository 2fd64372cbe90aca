"""A model that can be asked. The journal answers if it can, and only otherwise is a request sent."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from helm_flames.core import Request, Response
from helm_flames.providers.deployment import Deployment
from helm_flames.scheduling.keys import request_key
from helm_flames.scheduling.recognition import Recognition
from helm_flames.scheduling.replicas import Replicas, WeightsChanged
from helm_flames.scheduling.replies import Replies
from helm_flames.scheduling.sender import Sender
from helm_flames.scheduling.watch import Watch


class Model:
    def __init__(
        self,
        known: Recognition,
        replicas: Replicas,
        replies: Replies,
        sender: Sender,
        watch: Watch,
        deployment: Deployment | None,
        identity_in_keys: str,
    ) -> None:
        self.identity = known.identity
        self.weights = known.weights
        self.is_identified = bool(known.proof)
        self.replicas = replicas
        self.sender = sender
        self.watch = watch
        self._replies = replies
        self._deployment = deployment
        self._identity_in_keys = identity_in_keys
        self._in_flight: dict[str, asyncio.Event] = {}
        self._asked: set[str] = set()

    def as_deployed(self, request: Request) -> Request:
        """With the settings that the project gives this model in its role."""
        return self._deployment.applied_to(request) if self._deployment else request

    async def ask(self, request: Request, run: str = "") -> Response:
        """Raises only what ends the whole run. An item's own failure is a response with an `error`.

        `run` names the run that asks, so that it can tell its own earlier replies from another's.
        """
        response = await self._ask(request, run)
        if self._is_canned(response):  # The journal keeps the sentence, in case it is taken off the list.
            return replace(response, text="", thinking="", truncated=False)
        return response

    def _is_canned(self, response: Response) -> bool:
        return self._deployment is not None and self._deployment.gateway.is_block(response.text)

    def _known_reply(self, key: str, run: str) -> Response | None:
        response = self.watch.held(key) or self._replies.get(key, run)
        if response and self._is_canned(response) and not response.blocked:
            return None  # It came before the sentence was listed, so no canary has vouched for it.
        return response

    async def _ask(self, request: Request, run: str) -> Response:
        key = request_key(self._identity_in_keys, request)
        self._asked.add(key)
        while same_request := self._in_flight.get(key):
            await same_request.wait()
        if response := self._known_reply(key, run):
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
        self._replies.forget(request_key(self._identity_in_keys, request) for request in requests)

    def forget_all(self) -> None:
        """The same for all that it has been asked in this process."""
        self._replies.forget(self._asked)

    def close(self) -> None:
        self.sender.close()
        self.replicas.close()
