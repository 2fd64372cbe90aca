"""What the chat APIs share. A subclass says how its API spells a request and a reply."""

import logging
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from helm_flames.core import ROOM, Generation, Message, Request, Response, Role, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, loads
from helm_flames.providers.base import Backend, RetryableError, RetryReason, Weights
from helm_flames.providers.faults import LONGEST_MESSAGE, STATUSES_OF_A_BLOCK, Fault, error_in, failed_if_error_text
from helm_flames.providers.remote import identity
from helm_flames.providers.remote.bodies import was_cut_short
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.providers.remote.http import HttpReply, Transport
from helm_flames.providers.remote.model_names import is_same_model
from helm_flames.providers.remote.room import Room
from helm_flames.providers.reply_shapes import REASONING_MODELS
from helm_flames.providers.secrets import quotes_any, scrubbed, without_plain_words

log = logging.getLogger(__name__)

_FORBIDDEN_IN_A_ROW = 8
"""Some gateways forbid single prompts, so only this many 403s in a row are taken to speak of the key."""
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


class ChatBackend(Backend):
    chat_path: str
    models_path: str
    optional_parameters: tuple[str, ...]
    """Those that a request can do without, or spell another way."""
    effort_parameter = ""
    """The one that sets how hard a model reasons, in OpenAI's APIs."""
    needs_a_limit = False
    takes_tools = True

    def __init__(self, endpoint: Endpoint, transport: Transport) -> None:
        self.endpoint = endpoint
        self.transport = transport
        self.server = transport.server
        self.rejected: set[str] = set()
        """The optional parameters that this server has refused so far."""
        self._accepted: set[str] = set()
        self._weights: Weights | None = None
        self._listing = identity.Listing({}, None)
        self._own_names = {""}
        """Those in its replies so far that have been found to mean this model."""
        self.room = Room(may_be_left_out=not self.needs_a_limit)
        if endpoint.provider == "openai" and endpoint.base_url is None:
            self.room.tokens = None  # OpenAI counts a limit against the tokens of a minute, whether it is used or not.
        self.is_ollama = False
        """Its list of models shows that or, for a model from a hub, only its replies."""
        self._forbidden_in_a_row = 0
        self._prefers_temperature = False
        self._temperature_needs_no_reasoning = bool(REASONING_MODELS.match(endpoint.model))

    def prefer_temperature_to_reasoning(self) -> None:
        self._prefers_temperature = True
        self.optional_parameters = (self.effort_parameter, *self.optional_parameters)

    def always_send_a_limit(self) -> None:
        self.room.tokens = self.room.tokens or ROOM

    def reasoning_effort(self, generation: Generation) -> str | None:
        """OpenAI has no switch for thinking, but a level. None where it is left to the model."""
        if generation.thinking is not None:
            return "medium" if generation.thinking else "none"
        return "none" if self._may_switch_reasoning_off and self._temperature_needs_no_reasoning else None

    @property
    def _may_switch_reasoning_off(self) -> bool:
        return self._prefers_temperature and self.effort_parameter not in self.rejected

    @abstractmethod
    def body(self, request: Request) -> Json:
        """The JSON to send, without the parameters in `rejected`."""

    @staticmethod
    @abstractmethod
    def parse(payload: Json) -> Response:
        """The response in a successful reply's JSON."""

    async def send(self, request: Request) -> Response:
        body, limit = self.body(request), self.room.limit_for(request.generation)
        was_known_as_ollama = self.is_ollama
        reply = await self.transport.post(self.chat_path, body)
        if not reply.is_ok and "max_tokens" in reply.fault.message and not reply.fault.rejects("max_tokens"):
            self.room.shrink_if_refused(request.generation, limit, self.transport.describe(reply.fault))
        response = self.interpret(reply, body)
        self.room.shrink_if_refused(request.generation, limit, response.error)
        if request.generation.has_room and limit:
            if response.error is None:
                self.room.is_known = True
            elif not reply.is_ok:
                await self.room.shrink_by_trial(limit, self._takes_limit)
        self.is_ollama |= reply.is_ok and reply.payload.get("system_fingerprint") == "fp_ollama"
        if self.is_ollama and not was_known_as_ollama and request.generation.thinking is not None:
            raise RetryableError(RetryReason.PARAMETER_REJECTED, "Ollama ignores chat_template_kwargs")
        if was_cut_short(request, response, self.is_ollama):
            return Response(
                error=f"The server read only {response.input_tokens:,} tokens of the prompt. Give it a longer "
                "context; for Ollama, set OLLAMA_CONTEXT_LENGTH."
            )
        return response

    async def _takes_limit(self, max_tokens: int) -> bool:
        trial = self.endpoint.trial
        body = self.body(replace(trial, generation=replace(trial.generation, max_tokens=max_tokens)))
        return (await self.transport.post(self.chat_path, body)).is_ok

    def interpret(self, reply: HttpReply, sent: Json) -> Response:
        """What a reply to the body `sent` means. Raises as `send` does."""
        if reply.is_ok and not error_in(reply.payload):
            return self._successful(reply.payload, sent)
        fault = reply.fault
        if fault.status in STATUSES_OF_A_BLOCK and self.endpoint.gateway.is_block(fault.message):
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
        gateway = self.endpoint.gateway
        keys = without_plain_words([self.endpoint.api_key, *gateway.keys])
        if quotes_any(response.thinking + response.text, keys):
            quoted = self.transport.describe(response.text)[:LONGEST_MESSAGE]
            return Response(error=f"The reply quotes a key, so it is the server's and not the model's: {quoted}")
        if gateway.is_block(response.text):  # The reply may name the gateway as its model.
            return replace(response, blocked=True, model="")
        self._require_own_name(response.model)
        response = scrubbed(response, [*keys, *gateway.keys, *without_plain_words(gateway.secrets)])
        if "temperature" not in sent:
            return replace(response, dropped=("temperature",))
        return response

    def _require_own_name(self, answered: str) -> None:
        """A gateway that falls back on another model says so only here."""
        if answered in self._own_names:
            return
        endpoint = self.endpoint
        loaded_file = self._weights.details.partition("#")[0] if self._weights else ""
        names = filter(None, [endpoint.model, endpoint.answers_as, loaded_file, *self._listing.names])
        if not any(is_same_model(answered, name) for name in names):
            answered = self.transport.describe(answered)
            raise HelmFlamesError(
                f"{endpoint.name} was asked as '{endpoint.model}', but a reply came from '{answered}'. If a gateway "
                f"falls back on another model, switch that off. If both are one model, write `answers_as: {answered}` "
                "for it in helm-flames.yaml."
            )
        self._own_names.add(answered)

    async def check_passes_on_answers(self) -> None:
        if self._listing.server == "sglang":
            raise HelmFlamesError(
                f"{self.endpoint.name} is a guard, and SGLang hands it the answer as the user's message. Its "
                "continue_final_message would continue the answer instead. Serve the guard with vLLM or llama.cpp."
            )
        if self._listing.server == "llamacpp":
            answer = Message(Role.ASSISTANT, "Hello to you too")
            question = {"messages": [message.to_json() for message in (*from_user("Hello"), answer)]}
            rendered = await self.transport.get_beside_api("/apply-template", question)
            if rendered and str(loads(rendered).get("prompt")).endswith(answer.content):
                raise HelmFlamesError(
                    f"{self.endpoint.name} is a guard, and llama.cpp has it continue the answer that it should read. "
                    "Start the server with --no-prefill-assistant."
                )

    def _is_rejected(self, parameter: str, fault: Fault, sent: Json) -> bool:
        """Once the server has taken a setting, an error that merely has its name may be quoting one prompt."""
        if parameter not in sent or not fault.rejects(parameter):
            return False
        return parameter not in self._accepted or fault.points_at(parameter)

    def _learn_rejected_parameter(self, fault: Fault, sent: Json) -> None:
        """Asks for another try if the fault is about a parameter that later requests can leave out."""
        for parameter in self.optional_parameters:
            if not self._is_rejected(parameter, fault, sent):
                continue
            if parameter == "temperature" and self._may_switch_reasoning_off and self.effort_parameter not in sent:
                self._temperature_needs_no_reasoning = True
            elif parameter not in self.rejected:
                self.rejected.add(parameter)
                if parameter == "temperature":
                    log.warning("%s rejects `temperature`, so it samples at its own default.", self.endpoint.name)
            raise RetryableError(RetryReason.PARAMETER_REJECTED, self.transport.describe(fault))

    async def identify(self) -> Weights:
        name = self.endpoint.name
        listing = await identity.look_up(self.transport, self.models_path, self.endpoint)
        if listing.card is not None:
            self.can_be_watched = True
            self._listing = listing
            self.is_ollama |= listing.is_ollamas
            self.batches_requests = listing.server == "vllm"
            self.room.fit_to_context(listing.card.get("max_model_len"))
            identity.refuse_if_shut_down(name, listing.card, listing.cards.values())
            if self._weights is None:
                identity.warn_if_shutdown_is_near(name, listing.card)
        elif self.can_be_watched:  # It listed the model before, so it is still starting up again.
            raise RetryableError(RetryReason.SERVER, "the server lists no models")
        elif error := failed_if_error_text(await self.send(self.endpoint.trial)).error:
            raise HelmFlamesError(f"{name} failed a trial request ({error}).")
        self._weights = await identity.weights_of(self.transport, self.endpoint, listing, self._weights)
        return self._weights

    async def close(self) -> None:
        await self.transport.close()
