"""Anthropic's Messages API."""

from helm_flames.core import Request, Response, Role
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, well_formed
from helm_flames.providers.remote.bodies import calls_in_parts, token_count, verdict_schema
from helm_flames.providers.remote.chat_api import ChatBackend, with_extra_body
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.providers.remote.sdk_transport import SdkTransport
from helm_flames.providers.reply_shapes import Ending, claude_thinking, ending_of
from helm_flames.providers.tools import anthropic_messages, anthropic_tools

_DEFAULT_URL = "https://api.anthropic.com"
_LEAST_BUDGET = 1024
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicBackend(ChatBackend):
    chat_path = "/v1/messages"
    models_path = "/v1/models"
    optional_parameters = ("temperature", "output_config")
    needs_a_limit = True

    def __init__(self, endpoint: Endpoint, bearer: bool = False) -> None:
        """With `bearer`, the key is sent as a bearer token, as gateways ask."""
        import anthropic

        login = {"auth_token": endpoint.api_key} if bearer else {"api_key": endpoint.api_key}
        super().__init__(endpoint, SdkTransport(endpoint, anthropic, anthropic.AsyncAnthropic, _DEFAULT_URL, **login))

    def body(self, request: Request) -> Json:
        generation = request.generation
        turns = anthropic_messages(request.messages)
        body: Json = {"model": self.endpoint.model, "messages": turns, "max_tokens": self.room.limit_for(generation)}
        if system := [message.content for message in request.messages if message.role is Role.SYSTEM]:
            body["system"] = "\n\n".join(system)  # This API has no system role.
        if request.tools:
            body["tools"] = anthropic_tools(request.tools)
        if "temperature" not in self.rejected:
            body["temperature"] = generation.temperature
        if generation.stop:
            body["stop_sequences"] = generation.stop
        if generation.top_p is not None:
            body["top_p"] = generation.top_p
        if generation.thinking is not None:
            body |= self._thinking(generation.thinking, body["max_tokens"])
        if request.structured and "output_config" not in self.rejected:
            body["output_config"] = {"format": {"type": "json_schema", "schema": verdict_schema(request.scores)}}
        return with_extra_body(body, generation.extra_body)

    def _thinking(self, is_on: bool, max_tokens: int) -> Json:
        kind = claude_thinking(self.endpoint.model, is_on)
        if kind is None:
            raise HelmFlamesError(
                f"{self.endpoint.name} has `thinking: false`, but {self.endpoint.model} always thinks. Take that "
                "setting out. An `output_config: {effort: low}` under extra_body makes it think less."
            )
        if kind != "enabled":
            return {"thinking": {"type": kind}}
        budget = max(_LEAST_BUDGET, max_tokens // 2)
        room = max_tokens if max_tokens > budget else max_tokens + budget  # The API wants more than the budget.
        return {"thinking": {"type": kind, "budget_tokens": budget}, "max_tokens": room}

    @staticmethod
    def parse(payload: Json) -> Response:
        blocks = payload["content"] or []
        ending = ending_of(payload.get("stop_reason"))
        usage = payload.get("usage") or {}
        return Response(
            text=well_formed("".join(block["text"] for block in blocks if block["type"] == "text")),
            thinking=well_formed("".join(block["thinking"] for block in blocks if block["type"] == "thinking")),
            blocked=ending is Ending.FILTERED,
            truncated=ending is not Ending.FINISHED,
            input_tokens=sum(token_count(usage.get(name)) for name in _INPUT_TOKENS),
            output_tokens=token_count(usage.get("output_tokens")),
            model=str(payload.get("model") or ""),
            tool_calls=calls_in_parts(blocks),
        )
