"""What the chat APIs share. A subclass says how its API spells a request and a reply."""

import asyncio
import logging
from abc import abstractmethod
from dataclasses import replace

from helm_flames.core import Generation, Request, Response, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.providers import identity, shutdown
from helm_flames.providers.base import Backend, RetryableError, RetryReason
from helm_flames.providers.endpoint import Endpoint
from helm_flames.providers.faults import Fault
from helm_flames.providers.http import HttpReply, Transport

log = logging.getLogger(__name__)

_TRIAL_REQUEST = Request(from_user("Hello"), Generation(max_tokens=16))
_FORBIDDEN_IN_A_ROW = 8
"""Some gateways forbid single prompts, so only this many 403s in a row are taken to speak of the key."""


class ChatBackend(Backend):
    chat_path: str
    models_path: str
    optional_parameters: tuple[str, ...]
    """Those that a request can do without, or spell another way."""

    def __init__(self, endpoint: Endpoint, transport: Transport) -> None:
        self.endpoint = endpoint
        self.transport = transport
        self.server = transport.server
        self.rejected: set[str] = set()
        """The optional parameters that this server has refused so far."""
        self._identified_before = False
        self._forbidden_in_a_row = 0

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The JSON to send, without the parameters in `rejected`."""

    @staticmethod
    @abstractmethod
    def parse(payload: Json) -> Response:
        """The response in a successful reply's JSON."""

    async def send(self, request: Request) -> Response:
        body = self.body(request)
        return self.interpret(await self.transport.post(self.chat_path, body), body)

    def interpret(self, reply: HttpReply, sent: Json) -> Response:
        """What a reply to the body `sent` means. Raises as `send` does."""
        if reply.is_ok and not reply.payload.get("error"):
            return self._successful(reply.payload, sent)
        fault = reply.fault
        if fault.is_block:
            return Response(blocked=True)
        self._learn_rejected_parameter(fault, sent)
        if fault.is_forbidden:
            self._forbidden_in_a_row += 1
        if not fault.is_forbidden or self._forbidden_in_a_row >= _FORBIDDEN_IN_A_ROW:
            self.transport.raise_if_fatal_or_retryable(reply)
        return Response(error=self.transport.describe(fault))

    def _successful(self, payload: Json, sent: Json) -> Response:
        try:
            response = self.parse(payload)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise RetryableError(RetryReason.SERVER, "the reply does not have the API's shape") from None
        self._forbidden_in_a_row = 0
        if "temperature" not in sent:
            return replace(response, dropped=("temperature",))
        return response

    def _learn_rejected_parameter(self, fault: Fault, sent: Json) -> None:
        """Asks for another try if the fault is about a parameter that later requests can leave out."""
        for parameter in self.optional_parameters:
            if parameter in sent and fault.rejects(parameter):
                if parameter == "temperature" and parameter not in self.rejected:
                    log.warning("%s rejects `temperature`, so it samples at its own default.", self.endpoint.name)
                self.rejected.add(parameter)
                raise RetryableError(RetryReason.PARAMETER_REJECTED, self.transport.describe(fault))

    async def identify(self) -> str:
        name = self.endpoint.name
        listing = await identity.look_up(self.transport, self.models_path, self.endpoint)
        if listing.card is not None:
            self.can_be_watched = True
            shutdown.refuse_if_shut_down(name, listing.card, listing.cards.values())
            if not self._identified_before:
                shutdown.warn_if_shutdown_is_near(name, listing.card)
        elif self.can_be_watched:  # It listed the model before, so it is still starting up again.
            raise RetryableError(RetryReason.SERVER, "the server lists no models")
        elif error := (await self.send(_TRIAL_REQUEST)).error:
            raise HelmFlamesError(f"{name} failed a trial request ({error}).")
        self._identified_before = True
        return await asyncio.to_thread(identity.describe_weights, self.endpoint, listing)

    async def close(self) -> None:
        await self.transport.close()
