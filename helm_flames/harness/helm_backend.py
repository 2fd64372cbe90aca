"""Any other HELM deployment, through HELM's own client."""

import asyncio
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from helm.benchmark.model_deployment_registry import ModelDeployment
from helm.common.cache_backend_config import BlackHoleCacheBackendConfig
from helm.common.request import RequestResult

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, well_formed
from helm_flames.harness.conversions import helm_request
from helm_flames.providers.base import Backend, RetryableError
from helm_flames.providers.faults import Fault

_REFUSAL = "Received refusal from OpenAI API: "
_BLOCK = re.compile(r"(?i)\b(content|prompt|output) (is |was )?blocked|content violates|violates .* content policy")
_NOTHING = re.compile(r"(?i)empty (content|response)|No (candidates|content)")
_FILTERED = ("content_filter", "sensitive", "refusal")
_THREADS = 16


def _fault_in(message: str) -> Fault:
    """HELM's clients flatten a provider's error into text."""
    status = re.search(r"(?:Error code|status_code|[Ss]tatus)\W{1,3}([45]\d\d)", message)
    code = re.search(r"""["']code["']: ["']?([\w.-]+)""", message)
    return Fault(int(status[1]) if status else 500, code[1].lower() if code else "", message, "", True)


def response_of(result: RequestResult) -> Response:
    """The response that a result from any HELM client stands for."""
    if not result.success:
        error = well_formed(result.error or "HELM's client gave no reason.")
        if _REFUSAL in error:
            return Response(error.partition(_REFUSAL)[2])
        if _NOTHING.search(error):
            return Response()
        if _fault_in(error).is_block or (_BLOCK.search(error) and result.error_flags):
            return Response(blocked=True)
        return Response(error=error[:500])
    if not result.completions:
        return Response()
    output = result.completions[0]
    details = output.finish_reason or {}
    reason = str(details.get("reason", ""))
    filtered = reason in _FILTERED or bool(_BLOCK.search(reason))
    return Response(
        text=well_formed(output.text or ""),
        thinking=well_formed((output.thinking and output.thinking.text) or ""),
        blocked=filtered,
        truncated=details.get("truncated", filtered or reason in ("length", "max_tokens")),
        input_tokens=details.get("input_tokens", 0),
        output_tokens=details.get("output_tokens", len(output.tokens)),
        dropped=tuple(details.get("dropped", ())),
    )


class HelmBackend(Backend):
    fixed_concurrency = _THREADS

    def __init__(self, deployment: ModelDeployment, credentials: Mapping[str, Any], local_path: Path) -> None:
        self.server = deployment.name
        self._deployment, self._credentials, self._local_path = deployment, credentials, local_path
        self._threads = ThreadPoolExecutor(_THREADS)

    async def identify(self) -> str:
        from helm.clients.auto_client import AutoClient

        # The client itself, since AutoClient would add its own retries to ours.
        clients = AutoClient(self._credentials, str(self._local_path / "cache"), BlackHoleCacheBackendConfig())
        try:
            self._client = await asyncio.to_thread(clients._get_client, self.server)
        except Exception as error:  # Each of HELM's clients raises its own.
            raise HelmFlamesError(f"HELM cannot use {self.server}: {self._without_keys(str(error))}") from None
        settings = {name: str(value) for name, value in self._deployment.client_spec.args.items()}
        return f"{self.server}#{digest({name: value for name, value in settings.items() if 'key' not in name})[:8]}"

    def _without_keys(self, text: str) -> str:
        for name, value in (*self._credentials.items(), *self._deployment.client_spec.args.items()):
            if re.search("(?i)key|token", name) and len(str(value)) > 5:
                text = text.replace(str(value), "[key]")
        return re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text)

    async def send(self, request: Request) -> Response:
        asked = helm_request(request, self._deployment.model_name, self.server)
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._threads, self._client.make_request, asked)
        except Exception as error:
            result = RequestResult(False, [], [], False, error=f"{type(error).__name__}: {error}")
        if (response := response_of(result)).error is None:
            return response
        fault = _fault_in(message := self._without_keys(result.error or response.error)[:500])
        if fault.ends_run:
            raise HelmFlamesError(f"{self.server}: {fault.ends_run} ({message}).")
        if fault.retry_reason and not (result.error_flags and result.error_flags.is_retriable is False):
            raise RetryableError(fault.retry_reason, message)
        return replace(response, error=message)

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
