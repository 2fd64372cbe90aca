"""OpenAI's Responses API, for the models that answer nowhere else."""

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.providers.base import RetryableError, RetryReason
from helm_flames.providers.remote.bodies import calls_in_parts, token_count, verdict_schema
from helm_flames.providers.remote.chat_api import ChatBackend, with_extra_body
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.providers.remote.openai_chat import openai_transport, text_in
from helm_flames.providers.reply_shapes import Ending, ending_of
from helm_flames.providers.tools import responses_input, responses_tools

_FEWEST_OUTPUT_TOKENS = 16
"""The API refuses a lower limit."""


class ResponsesBackend(ChatBackend):
    chat_path = "/responses"
    models_path = "/models"
    optional_parameters = ("temperature", "text")
    effort_parameter = "reasoning"

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint, openai_transport(endpoint))

    def body(self, request: Request) -> Json:
        generation = request.generation
        if generation.stop:
            raise HelmFlamesError(f"{self.endpoint.name} answers through the Responses API, which takes no stop words.")
        if generation.seed is not None:
            raise HelmFlamesError(f"{self.endpoint.name} answers through the Responses API, which takes no seed.")
        body: Json = {
            "model": self.endpoint.model,
            "input": responses_input(request.messages),
            "store": False,
        }
        if request.tools:
            body["tools"] = responses_tools(request.tools)
        if limit := self.room.limit_for(generation):
            body["max_output_tokens"] = max(_FEWEST_OUTPUT_TOKENS, limit)
        if "temperature" not in self.rejected:
            body["temperature"] = generation.temperature
        if generation.top_p is not None:
            body["top_p"] = generation.top_p
        if effort := self.reasoning_effort(generation):
            body["reasoning"] = {"effort": effort}
        if request.structured and "text" not in self.rejected:
            schema = verdict_schema(request.scores)
            body["text"] = {"format": {"type": "json_schema", "name": "verdict", "strict": True, "schema": schema}}
        return with_extra_body(body, generation.extra_body)

    @staticmethod
    def parse(payload: Json) -> Response:
        status = payload.get("status") or "completed"
        if status not in ("completed", "incomplete"):
            raise RetryableError(RetryReason.SERVER, f"the server broke off its answer ({status})")
        ending = ending_of((payload.get("incomplete_details") or {}).get("reason"))
        outputs = payload["output"]
        usage = payload.get("usage") or {}
        return Response(
            text="".join(text_in(each["content"]) for each in outputs if each["type"] == "message"),
            thinking="".join(text_in(each.get("summary")) for each in outputs if each["type"] == "reasoning"),
            blocked=ending is Ending.FILTERED,
            truncated=status == "incomplete",
            input_tokens=token_count(usage.get("input_tokens")),
            output_tokens=token_count(usage.get("output_tokens")),
            model=str(payload.get("model") or ""),
            tool_calls=calls_in_parts(outputs),
        )
