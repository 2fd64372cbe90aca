"""Any other HELM deployment, through HELM's own client."""

import asyncio
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path
from typing import Any

from helm.benchmark.model_deployment_registry import ModelDeployment
from helm.common.request import GeneratedOutput, RequestResult

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short, well_formed
from helm_flames.harness import internals
from helm_flames.harness.conversions import helm_request
from helm_flames.providers import reply_shapes
from helm_flames.providers.base import Backend, RetryableError
from helm_flames.providers.faults import Fault, without_secrets

_FILTERED = reply_shapes.FILTERED_FINISHES | reply_shapes.FILTERED_STOPS
_OUT_OF_TOKENS = ("length", "max_tokens")
_LONGEST_ERROR = 500
_THREADS = 16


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
    if _fault_in(error).is_block or (internals.BLOCK_WORDS.search(error) and result.error_flags):
        return Response(blocked=True)
    return Response(error=error[:_LONGEST_ERROR])


def _response_of_output(output: GeneratedOutput) -> Response:
    """Our own client puts more than the reason into `finish_reason`: see `result_of`."""
    details = output.finish_reason or {}
    reason = str(details.get("reason", ""))
    filtered = reason in _FILTERED or bool(internals.BLOCK_WORDS.search(reason))
    thinking = output.thinking.text if output.thinking else None
    return Response(
        text=well_formed(output.text or ""),
        thinking=well_formed(thinking or ""),
        blocked=filtered,
        truncated=details.get("truncated", filtered or reason in _OUT_OF_TOKENS),
        input_tokens=details.get("input_tokens", 0),
        output_tokens=details.get("output_tokens", len(output.tokens)),
        dropped=tuple(details.get("dropped", ())),
    )


def _fault_in(message: str) -> Fault:
    """HELM's clients flatten a provider's error into text. One that names no status is taken for the server's."""
    status = re.search(r"(?:Error code|status_code|[Ss]tatus)\W{1,3}([45]\d\d)", message)
    code = re.search(r"""["']code["']: ["']?([\w.-]+)""", message)
    return Fault(
        status=int(status[1]) if status else HTTPStatus.INTERNAL_SERVER_ERROR,
        code=code[1].lower() if code else "",
        message=message,
    )


class HelmBackend(Backend):
    fixed_concurrency = _THREADS

    def __init__(self, deployment: ModelDeployment, credentials: Mapping[str, Any], local_path: Path) -> None:
        self.server = deployment.name
        self._deployment = deployment
        self._credentials = credentials
        self._local_path = local_path
        self._threads = ThreadPoolExecutor(_THREADS)
        settings = [*credentials.items(), *deployment.client_spec.args.items()]
        self._secrets = [str(value) for name, value in settings if re.search("(?i)key|token", name)]

    async def identify(self) -> str:
        try:
            self._client = await asyncio.to_thread(
                internals.bare_client, self.server, self._credentials, self._local_path
            )
        except Exception as error:  # Each of HELM's clients raises its own.
            raise HelmFlamesError(
                f"HELM cannot use {self.server}: {without_secrets(str(error), self._secrets)}"
            ) from None
        settings = {name: str(value) for name, value in self._deployment.client_spec.args.items() if "key" not in name}
        return f"{self.server}#{short(digest(settings))}"

    async def send(self, request: Request) -> Response:
        asked = helm_request(request, self._deployment.model_name, self.server)
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._threads, self._client.make_request, asked)
        except Exception as error:
            failure = f"{type(error).__name__}: {error}"
            result = RequestResult(success=False, embedding=[], completions=[], cached=False, error=failure)
        response = response_of(result)
        if response.error is None:
            return response
        message = without_secrets(well_formed(result.error or response.error), self._secrets)[:_LONGEST_ERROR]
        fault = _fault_in(message)
        if fault.ends_run:
            raise HelmFlamesError(f"{self.server}: {fault.ends_run} ({message}).")
        client_says_final = result.error_flags is not None and result.error_flags.is_retriable is False
        if fault.retry_reason and not client_says_final:
            raise RetryableError(fault.retry_reason, message)
        return Response(error=message)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
