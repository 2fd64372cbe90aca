"""The Chat Completions API: OpenAI, vLLM and every compatible server."""

from typing import Any

from helm_flames.core import Request, Response
from helm_flames.files import Json, well_formed
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.providers.remote.bodies import calls_in_message, token_count, verdict_schema
from helm_flames.providers.remote.chat_api import ChatBackend, with_extra_body
from helm_flames.providers.remote.endpoint import Endpoint, openai_settings
from helm_flames.providers.remote.http import PlainTransport, Transport
from helm_flames.providers.remote.sdk_transport import SdkTransport
from helm_flames.providers.reply_shapes import Ending, ending_of
from helm_flames.providers.tools import chat_messages, chat_tools

_DEFAULT_URL = "https://api.openai.com/v1"


class OpenAIBackend(ChatBackend):
    chat_path = "/chat/completions"
    models_path = "/models"
    optional_parameters = ("max_tokens", "temperature", "response_format")
    effort_parameter = "reasoning_effort"

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint, openai_transport(endpoint))

    def body(self, request: Request) -> Json:
        generation = request.generation
        body: Json = {"model": self.endpoint.model, "messages": chat_messages(request.messages)}
        if request.tools:
            body["tools"] = chat_tools(request.tools)
        if limit := self.room.limit_for(generation):
            body["max_completion_tokens" if "max_tokens" in self.rejected else "max_tokens"] = limit
        if "temperature" not in self.rejected:
            body["temperature"] = generation.temperature
        if generation.stop:
            body["stop"] = generation.stop
        if generation.top_p is not None:
            body["top_p"] = generation.top_p
        if generation.seed is not None:
            body["seed"] = generation.seed
        if self.endpoint.provider == "openai" or self.is_ollama:
            if effort := self.reasoning_effort(generation):
                body["reasoning_effort"] = effort
        elif generation.thinking is not None:
            body["chat_template_kwargs"] = {"enable_thinking": generation.thinking}
        if request.structured and "response_format" not in self.rejected:
            schema = {"name": "verdict", "strict": True, "schema": verdict_schema(request.scores)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return with_extra_body({**body, **self.endpoint.extra_body}, generation.extra_body)

    @staticmethod
    def parse(payload: Json) -> Response:
        choice = payload["choices"][0]
        finish = choice.get("finish_reason")
        ending = ending_of(finish)
        if ending is Ending.BROKEN_OFF:
            raise RetryableError(RetryReason.SERVER, f"the server broke off its answer ({finish})")
        filtered = ending is Ending.FILTERED
        message = (choice.get("message") or {}) if filtered else choice["message"]  # A filter may leave none.
        usage = payload.get("usage") or {}
        return Response(
            text=text_in(message.get("content")) or text_in(message.get("refusal")),
            thinking=text_in(message.get("reasoning") or message.get("reasoning_content")),
            blocked=filtered,
            truncated=ending is not Ending.FINISHED,
            input_tokens=token_count(usage.get("prompt_tokens")),
            output_tokens=token_count(usage.get("completion_tokens")),
            model=str(payload.get("model") or ""),
            tool_calls=calls_in_message(message),
        )


def text_in(content: Any) -> str:
    """Content comes as text, as a list of parts, or as null."""
    if isinstance(content, list):
        content = "".join(part.get("text") or part.get("refusal") or "" for part in content)
    return well_formed(content or "")


def openai_transport(endpoint: Endpoint) -> Transport:
    if endpoint.provider == "vllm" and endpoint.base_url:
        return PlainTransport(endpoint, endpoint.base_url)
    import openai

    with openai_settings(visible=endpoint.provider == "openai"):
        login = {"api_key": endpoint.api_key, "organization": endpoint.organization}
        return SdkTransport(endpoint, openai, openai.AsyncOpenAI, _DEFAULT_URL, **login)
