"""The Chat Completions API: OpenAI, vLLM and every compatible server."""

from typing import Any

from helm_flames.core import Response
from helm_flames.files import well_formed
from helm_flames.providers.base import Request, Transient, Trouble
from helm_flames.providers.http import Endpoint, HttpBackend, Json, verdict_schema

_FILTERED = ("content_filter", "sensitive")
_BROKEN_OFF = ("error", "abort", "network_error", "insufficient_system_resource")


class OpenAIBackend(HttpBackend):
    chat_path = "/chat/completions"
    models_path = "/models"
    adaptable = ("max_tokens", "temperature", "response_format")

    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        options = {"api_key": endpoint.api_key, "organization": endpoint.organization}
        super().__init__(endpoint, openai, openai.AsyncOpenAI, "https://api.openai.com/v1", **options)

    def body(self, request: Request) -> Json:
        body: Json = {"model": self.endpoint.model, "messages": [{"role": "user", "content": request.prompt}]}
        body["max_completion_tokens" if "max_tokens" in self.rejected else "max_tokens"] = request.max_tokens
        if "temperature" not in self.rejected:
            body["temperature"] = request.temperature
        if request.stop:
            body["stop"] = request.stop
        if request.structured and "response_format" not in self.rejected:
            schema = {"name": "verdict", "strict": True, "schema": verdict_schema(request.scores)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return {**body, **self.endpoint.extra_body}

    @staticmethod
    def parse(payload: Json) -> Response:
        choice, usage = payload["choices"][0], payload.get("usage") or {}
        finish = choice.get("finish_reason")
        if finish in _BROKEN_OFF:
            raise Transient(Trouble.SERVER, f"the server broke off its answer ({finish})")
        message = choice.get("message") or {} if finish in _FILTERED else choice["message"]
        return Response(
            text=_text(message.get("content")) or _text(message.get("refusal")),
            thinking=_text(message.get("reasoning") or message.get("reasoning_content")),
            blocked=finish in _FILTERED,
            truncated=finish in ("length", *_FILTERED),
            input_tokens=int(usage.get("prompt_tokens") or 0),
            output_tokens=int(usage.get("completion_tokens") or 0),
        )


def _text(content: Any) -> str:
    if isinstance(content, list):
        content = "".join(part.get("text") or part.get("refusal") or "" for part in content)
    return well_formed(content or "")
