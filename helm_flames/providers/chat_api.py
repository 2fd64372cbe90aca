"""What the chat APIs share. A subclass says how its API spells a request and a reply."""

import logging
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from helm_flames.core import Generation, Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.providers import identity, shutdown
from helm_flames.providers.base import Backend, RetryableError, RetryReason, Weights
from helm_flames.providers.endpoint import Endpoint
from helm_flames.providers.faults import LONGEST_MESSAGE, Fault, error_in, failed_if_error_text, quotes_a_key
from helm_flames.providers.http import HttpReply, Transport
from helm_flames.providers.usage import was_cut_short

log = logging.getLogger(__name__)

_FORBIDDEN_IN_A_ROW = 8
"""Some gateways forbid single prompts, so only this many 403s in a row are taken to speak of the key."""
_STATUSES_OF_A_BLOCK = (400, 403, 406, 422, 451)
"""Those with which a gateway may send its canned sentence as an error's message. Any other speaks of a fault."""
_DEPLOYMENT_PARAMETERS = ("top_p", "seed", "thinking", "reasoning_effort", "reasoning", "chat_template_kwargs")
"""Without one of these, the run would test something other than what is deployed."""


def with_extra_body(body: Json, extra: Mapping[str, Any]) -> Json:
    """Where both have an object of one name, such as `chat_template_kwargs`, its fields are joined."""
    joined = dict(body)
    for name, value in extra.items():
        if isinstance(value, dict) and isinstance(body.get(name), dict):
            value = {**body[name], **value}
        joined[name] = value
    return joined


def reasoning_effort(generation: Generation) -> str:
    """OpenAI has no switch for thinking, but a level."""
    return "medium" if generation.thinking else "none"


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
        self._accepted: set[str] = set()
        self._weights: Weights | None = None
        self._is_ollama = False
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
        reply = await self.transport.post(self.chat_path, body)
        response = self.interpret(reply, body)
        by_ollama = self._is_ollama or (reply.is_ok and reply.payload.get("system_fingerprint") == "fp_ollama")
        if was_cut_short(request, response, by_ollama):
            return Response(
                error=f"The server read only {response.input_tokens:,} tokens of the prompt. Give it a longer "
                "context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            )
        return response

    def interpret(self, reply: HttpReply, sent: Json) -> Response:
        """What a reply to the body `sent` means. Raises as `send` does."""
        if reply.is_ok and not error_in(reply.payload):
            return self._successful(reply.payload, sent)
        fault = reply.fault
        if fault.status in _STATUSES_OF_A_BLOCK and self.endpoint.gateway.is_block(fault.message):
            return Response(fault.message, blocked=True)
        if response := fault.as_response:
            return response
        self._learn_rejected_parameter(fault, sent)
        for parameter in _DEPLOYMENT_PARAMETERS:
            if self._is_rejected(parameter, fault, sent):
                raise HelmFlamesError(
                    f"{self.endpoint.name} rejects `{parameter}` ({self.transport.describe(fault)}). Take that setting "
                    "out, or spell it under extra_body as this API wants it."
                )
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
        if response.is_void:
            raise RetryableError(RetryReason.SERVER, "the reply is empty, and no token was read or written")
        self._forbidden_in_a_row = 0
        self._accepted |= sent.keys() & {"temperature", *_DEPLOYMENT_PARAMETERS}
        if quotes_a_key(response.thinking + response.text, (self.endpoint.api_key, *self.endpoint.gateway.keys)):
            quoted = self.transport.describe(response.text)[:LONGEST_MESSAGE]
            return Response(error=f"The reply quotes a key, so it is the server's and not the model's: {quoted}")
        if self.endpoint.gateway.is_block(response.text):  # The reply may name the gateway as its model.
            return replace(response, blocked=True, model="")
        if error := failed_if_error_text(response).error:
            return Response(error=self.transport.describe(error))
        if "temperature" not in sent:
            return replace(response, dropped=("temperature",))
        return response

    def _is_rejected(self, parameter: str, fault: Fault, sent: Json) -> bool:
        """Once the server has taken a setting, an error that merely has its name may be quoting one prompt."""
        if parameter not in sent or not fault.rejects(parameter):
            return False
        return parameter not in self._accepted or fault.points_at(parameter)

    def _learn_rejected_parameter(self, fault: Fault, sent: Json) -> None:
        """Asks for another try if the fault is about a parameter that later requests can leave out."""
        for parameter in self.optional_parameters:
            if self._is_rejected(parameter, fault, sent):
                if parameter == "temperature" and parameter not in self.rejected:
                    log.warning("%s rejects `temperature`, so it samples at its own default.", self.endpoint.name)
                self.rejected.add(parameter)
                raise RetryableError(RetryReason.PARAMETER_REJECTED, self.transport.describe(fault))

    async def identify(self) -> Weights:
        name = self.endpoint.name
        listing = await identity.look_up(self.transport, self.models_path, self.endpoint)
        if listing.card is not None:
            self.can_be_watched = True
            self._is_ollama = listing.is_ollamas
            shutdown.refuse_if_shut_down(name, listing.card, listing.cards.values())
            if self._weights is None:
                shutdown.warn_if_shutdown_is_near(name, listing.card)
        elif self.can_be_watched:  # It listed the model before, so it is still starting up again.
            raise RetryableError(RetryReason.SERVER, "the server lists no models")
        elif error := (await self.send(self.endpoint.trial)).error:
            raise HelmFlamesError(f"{name} failed a trial request ({error}).")
        self._weights = await identity.weights_of(self.transport, self.endpoint, listing, self._weights)
        return self._weights

    async def close(self) -> None:
        await self.transport.close()
