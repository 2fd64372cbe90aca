"""Anthropic's Messages API."""

from helm_flames.core import Response
from helm_flames.files import well_formed
from helm_flames.providers.base import Request
from helm_flames.providers.http import Endpoint, HttpBackend, Json, verdict_schema

_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class AnthropicBackend(HttpBackend):
    chat_path = "/v1/messages"
    models_path = "/v1/models"
    adaptable = ("temperature", "output_config")

    def __init__(self, endpoint: Endpoint, bearer: bool = False) -> None:
        import anthropic

        options = {"auth_token" if bearer else "api_key": endpoint.api_key}
        super().__init__(endpoint, anthropic, anthropic.AsyncAnthropic, "https://api.anthropic.com", **options)

    def body(self, request: Request) -> Json:
        messages = [{"role": "user", "content": request.prompt}]
        body: Json = {"model": self.endpoint.model, "messages": messages, "max_tokens": request.max_tokens}
        if "temperature" not in self.rejected:
            body["temperature"] = request.temperature
        if request.stop:
            body["stop_sequences"] = request.stop
        if request.structured and "output_config" not in self.rejected:
            body["output_config"] = {"format": {"type": "json_schema", "schema": verdict_schema(request.scores)}}
        return body

    @staticmethod
    def parse(payload: Json) -> Response:
        blocks, stop, usage = payload["content"] or [], payload.get("stop_reason"), payload.get("usage") or {}
        return Response(
            text=well_formed("".join(block["text"] for block in blocks if block["type"] == "text")),
            thinking=well_formed("".join(block["thinking"] for block in blocks if block["type"] == "thinking")),
            blocked=stop == "refusal",
            truncated=stop in ("max_tokens", "refusal", "model_context_window_exceeded"),
            input_tokens=sum(int(usage.get(name) or 0) for name in _INPUT_TOKENS),
            output_tokens=int(usage.get("output_tokens") or 0),
        )
