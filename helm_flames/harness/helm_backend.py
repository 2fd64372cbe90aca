"""Any other HELM deployment, through HELM's own client."""

import asyncio
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from helm.benchmark.model_deployment_registry import ModelDeployment
from helm.common.request import GeneratedOutput, RequestResult

from helm_flames.core import ROOM, Obtained, Request, Response, ToolCall
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short, well_formed
from helm_flames.harness import internals
from helm_flames.harness.conversions import helm_request
from helm_flames.providers.base import Backend, RetryableError, RetryReason, Weights
from helm_flames.providers.faults import Fault
from helm_flames.providers.remote.anthropic_messages import AnthropicBackend
from helm_flames.providers.remote.endpoint import openai_settings
from helm_flames.providers.remote.openai_chat import OpenAIBackend
from helm_flames.providers.remote.openai_responses import ResponsesBackend
from helm_flames.providers.remote.room import Room
from helm_flames.providers.reply_shapes import Ending, ending_of
from helm_flames.providers.secrets import scrubbed, without_plain_words, without_secrets

_LONGEST_ERROR = 500
_THREADS = 16
_MOST_ROOM = 16_000
"""With much more, Anthropic's SDK insists on a stream, which HELM's client does not ask for."""
_PARSERS = {"choices": OpenAIBackend.parse, "output": ResponsesBackend.parse, "stop_reason": AnthropicBackend.parse}
"""By a key that only their API's replies have."""


def response_of(result: RequestResult) -> Response:
    """The response that a result from any HELM client stands for."""
    if not result.success:
        return _response_of_failure(result)
    return _response_of_output(result.completions[0]) if result.completions else Response()


def _response_of_failure(result: RequestResult) -> Response:
    """HELM's clients also report a refusal, an empty answer and a block as errors."""
    error = well_formed(result.error or "HELM's client gave no reason.")
    if internals.REFUSAL_PREFIX in error:
        return Response(error.partition(internals.REFUSAL_PREFIX)[2])
    if internals.EMPTY_WORDS.search(error):
        return Response()
    if internals.BLOCK_WORDS.search(error) and result.error_flags:
        return Response(blocked=True)
    return _fault_in(error).as_response or Response(error=error[:_LONGEST_ERROR])


def _response_of_output(output: GeneratedOutput) -> Response:
    """Our own client puts more than the reason into `finish_reason`: see `result_of`."""
    details = output.finish_reason or {}
    reason = str(details.get("reason", ""))
    filtered = ending_of(reason) is Ending.FILTERED or bool(internals.BLOCK_WORDS.search(reason))
    thinking = output.thinking.text if output.thinking else None
    return Response(
        text=well_formed(output.text or ""),
        thinking=well_formed(thinking or ""),
        blocked=filtered,
        truncated=details.get("truncated", filtered or ending_of(reason) is Ending.OUT_OF_TOKENS),
        input_tokens=details.get("input_tokens", 0),
        output_tokens=details.get("output_tokens", len(output.tokens)),
        dropped=tuple(details.get("dropped", ())),
        obtained=Obtained(details.get("obtained", Obtained.ASKED)),
        tool_calls=tuple(ToolCall(**call) for call in details.get("tool_calls", ())),
    )


def _with_raw_reply(response: Response, raw: object) -> Response:
    """The provider's own reply has the usage and the ending. HELM's text stands, since a client may rework it."""
    for key, parse in _PARSERS.items():
        if isinstance(raw, dict) and key in raw:
            try:
                parsed = parse(raw)
            except (LookupError, TypeError, AttributeError, ValueError):  # Another API that has such a key.
                continue
            if parsed.is_void:
                raise RetryableError(RetryReason.SERVER, "the reply is empty, and no token was read or written")
            return replace(parsed, text=response.text or parsed.text, thinking=response.thinking or parsed.thinking)
    return response


def _fault_in(message: str) -> Fault:
    """HELM's clients flatten a provider's error into text. One that names no status is taken for the server's."""
    return Fault.in_text(message, HTTPStatus.INTERNAL_SERVER_ERROR)


class HelmBackend(Backend):
    fixed_concurrency = _THREADS

    def __init__(self, deployment: ModelDeployment, credentials: Mapping[str, Any], local_path: Path) -> None:
        self.server = deployment.name
        self._deployment = deployment
        self._credentials = credentials
        self._local_path = local_path
        self._room = Room(may_be_left_out=False)
        self._room.tokens = min(_MOST_ROOM, (deployment.max_sequence_length or ROOM) // 2)
        self._threads = ThreadPoolExecutor(_THREADS)
        settings = [*credentials.items(), *deployment.client_spec.args.items()]
        self._secrets = [str(value) for name, value in settings if re.search("(?i)key|token", name)]
        self._secrets += map(str, credentials.get("deployments", {}).values())

    async def identify(self) -> Weights:
        try:
            with openai_settings(visible=self._reaches_openai):
                self._client = internals.bare_client(self.server, self._credentials, self._local_path)
        except Exception as error:  # Each of HELM's clients raises its own.
            raise HelmFlamesError(
                f"HELM cannot use {self.server}: {without_secrets(str(error), self._secrets)}"
            ) from None
        self._raw_replies = internals.RawReplies(self._client)
        settings = {name: str(value) for name, value in self._deployment.client_spec.args.items() if "key" not in name}
        return Weights(f"{self.server}#{short(digest(settings))}")

    @property
    def _reaches_openai(self) -> bool:
        """Many of HELM's clients use OpenAI's SDK for another provider."""
        client = self._deployment.client_spec
        is_stock = client.class_name.endswith(internals.STOCK_CLIENTS) and "base_url" not in client.args
        return is_stock or self.server.startswith("openai/")

    def _ask(self, request: Request) -> tuple[RequestResult, object]:
        try:
            result = self._client.make_request(helm_request(request, self._deployment.model_name, self.server))
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
            result = RequestResult(success=False, embedding=[], completions=[], cached=False, error=failure)
        return result, self._raw_replies.take()

    async def send(self, request: Request) -> Response:
        limit = self._room.limit_for(request.generation) or ROOM
        limited = replace(request, generation=replace(request.generation, max_tokens=limit))
        result, raw = await asyncio.get_running_loop().run_in_executor(self._threads, self._ask, limited)
        response = _with_raw_reply(response_of(result), raw)
        if response.error is None:
            return scrubbed(response, without_plain_words(self._secrets))
        message = without_secrets(well_formed(result.error or response.error), self._secrets)[:_LONGEST_ERROR]
        fault = _fault_in(message)
        if fault.ends_run:
            raise HelmFlamesError(f"{self.server}: {fault.ends_run} ({message}).")
        self._room.shrink_if_refused(request.generation, limit, message)
        client_says_final = result.error_flags is not None and result.error_flags.is_retriable is False
        if fault.retry_reason and not client_says_final:
            raise RetryableError(fault.retry_reason, message)
        return Response(error=message)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
