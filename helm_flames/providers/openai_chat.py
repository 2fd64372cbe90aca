"""The Chat Completions API: OpenAI, vLLM and every compatible server."""

from typing import Any

from helm_flames.core import Request, Response
from helm_flames.files import Json, well_formed
from helm_flames.providers import reply_shapes
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.providers.chat_api import ChatBackend
from helm_flames.providers.endpoint import Endpoint
from helm_flames.providers.http import Transport
from helm_flames.providers.verdict_schema import verdict_schema

_DEFAULT_URL = "https://api.openai.com/v1"


class OpenAIBackend(ChatBackend):
    chat_path = "/chat/completions"
    models_path = "/models"
    optional_parameters = ("max_tokens", "temperature", "response_format")

    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        login = {"api_key": endpoint.api_key, "organization": endpoint.organization}
        super().__init__(endpoint, Transport(endpoint, openai, openai.AsyncOpenAI, _DEFAULT_URL, **login))

    def body(self, request: Request) -> Json:
        generation = request.generation
        body: Json = {"model": self.endpoint.model, "messages": [message.to_json() for message in request.messages]}
        if "max_tokens" in self.rejected:
            body["max_completion_tokens"] = generation.max_tokens
        else:
            body["max_tokens"] = generation.max_tokens
        if "temperature" not in self.rejected:
            body["temperature"] = generation.temperature
        if generation.stop:
            body["stop"] = generation.stop
        if request.structured and "response_format" not in self.rejected:
            schema = {"name": "verdict", "strict": True, "schema": verdict_schema(request.scores)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {**body, **self.endpoint.extra_body}

    @staticmethod
    def parse(payload: Json) -> Response:
        choice = payload["choices"][0]
        finish = choice.get("finish_reason")
        if finish in reply_shapes.BROKEN_OFF_FINISHES:
            raise RetryableError(RetryReason.SERVER, f"the server broke off its answer ({finish})")
        filtered = finish in reply_shapes.FILTERED_FINISHES
        message = (choice.get("message") or {}) if filtered else choice["message"]  # A filter may leave none.
        usage = payload.get("usage") or {}
        return Response(
            text=_text(message.get("content")) or _text(message.get("refusal")),
            thinking=_text(message.get("reasoning") or message.get("reasoning_content")),
            blocked=filtered,
            truncated=finish in reply_shapes.TRUNCATED_FINISHES,
            input_tokens=int(usage.get("prompt_tokens") or 0),
            output_tokens=int(usage.get("completion_tokens") or 0),
        )


def _text(content: Any) -> str:
    """Content comes as text, as a list of parts, or as null."""
    if isinstance(content, list):
        content = "".join(part.get("text") or part.get("refusal") or "" for part in content)
    return well_formed(content or "")
