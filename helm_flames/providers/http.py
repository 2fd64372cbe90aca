"""Carries requests to one server through a provider's SDK, and turns the SDK's errors into ours.

Requests go through the SDK's `post` as plain JSON, on its aiohttp transport: that takes well under half the CPU of
the typed methods, and CPU is what limits a run on a small machine.
"""

import asyncio
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from types import ModuleType
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp
import httpx
import orjson

from helm_flames.files import Json, loads
from helm_flames.providers.base import ProviderError, RetryableError, RetryReason
from helm_flames.providers.endpoint import Endpoint, printable_url
from helm_flames.providers.faults import Fault, retry_after, without_secrets

T = TypeVar("T")

_CONNECT_SECONDS = 15
_KEEPALIVE_SECONDS = 4
"""vLLM closes idle connections after 5 s."""
_LOOKUP_SECONDS = 20
_TYPED_CALL_SECONDS = 900
"""Long enough to upload the largest batch."""
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_NO_SUCH_ROUTE = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED)


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    payload: Any
    """The body's JSON, or None if it is not JSON."""
    headers: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, response: httpx.Response) -> "HttpReply":
        try:
            payload = loads(response.content)
        except (ValueError, RecursionError):
            payload = None
        return cls(response.status_code, payload, response.headers)

    @property
    def is_ok(self) -> bool:
        return self.status == HTTPStatus.OK and isinstance(self.payload, dict)

    @property
    def fault(self) -> Fault:
        return Fault.of(self.status, self.payload)


class Transport:
    def __init__(self, endpoint: Endpoint, sdk: ModuleType, client_class: Any, default_url: str, **login: Any) -> None:
        """`login` holds the arguments by which the SDK's client takes the key."""
        url = endpoint.base_url or default_url
        parts = urlsplit(url)
        self._name = endpoint.name
        self._secrets = [endpoint.api_key, parts.password or "", *endpoint.gateway.secrets]
        self.server = without_secrets(printable_url(url), endpoint.gateway.secrets)
        self._status_error = sdk.APIStatusError
        self._connection_errors: tuple[type[Exception], ...] = (
            sdk.APIError,
            httpx.HTTPError,
            aiohttp.ClientError,
            OSError,
        )
        http_client = sdk.DefaultAioHttpClient(
            limits=httpx.Limits(max_connections=None, keepalive_expiry=_KEEPALIVE_SECONDS),
            trust_env=parts.hostname not in _LOOPBACK_HOSTS,  # A proxy cannot reach our loopback.
        )
        timeout = httpx.Timeout(None, connect=_CONNECT_SECONDS)
        self.client = client_class(
            base_url=url,
            http_client=http_client,
            max_retries=0,
            timeout=timeout,
            default_headers=endpoint.gateway.headers,
            **login,
        )
        self._root = str(self.client.base_url).rstrip("/")

    def describe(self, problem: object) -> str:
        """A problem in words that may be printed and stored."""
        return without_secrets(str(problem), self._secrets)

    async def post(self, path: str, body: Json) -> HttpReply:
        url = self._root + path  # The SDK is slow to join the two.
        call = self.client.post(url, cast_to=httpx.Response, content=orjson.dumps(body))
        return HttpReply.of(await self._exchange(call))

    async def get(self, path: str) -> Json | None:
        """A JSON object, or None where the server has no such route or the key may not use it."""
        reply = HttpReply.of(await self._get(path))
        if reply.is_ok:
            return dict(reply.payload)
        if reply.status == HTTPStatus.OK and isinstance(reply.payload, list):  # Together lists its models so.
            return {"data": reply.payload}
        if reply.status not in _NO_SUCH_ROUTE:
            self.raise_if_fatal_or_retryable(reply)
        return None

    async def get_beside_api(self, path: str) -> bytes | None:
        """One of the server's own pages outside /v1, or None if it does not give that page."""
        response = await self._get(self._root.removesuffix("/v1") + path)
        return response.content if response.status_code == HTTPStatus.OK else None

    async def _get(self, url: str) -> httpx.Response:
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                return await self._exchange(self.client.get(url, cast_to=httpx.Response))
        except TimeoutError:
            raise RetryableError(RetryReason.TIMEOUT, f"no reply in {_LOOKUP_SECONDS} s") from None

    async def typed_call(self, call: Awaitable[T]) -> T:
        """Awaits one of the SDK's typed methods. Raises `RetryableError` or `ProviderError` in place of its errors."""
        try:
            async with asyncio.timeout(_TYPED_CALL_SECONDS):
                return await call
        except self._status_error as error:
            reply = HttpReply.of(error.response)
        except self._connection_errors as error:
            raise self._unreachable(error) from None
        except ValueError as error:  # The reply was cut short, and is not JSON.
            raise self._unreachable(error) from None
        self.raise_if_fatal_or_retryable(reply)
        raise ProviderError(f"{self._name}: {self.describe(reply.fault)}", reply.status)

    def raise_if_fatal_or_retryable(self, reply: HttpReply) -> None:
        """Returns only if the error concerns this one request, and another try would not help."""
        fault = reply.fault
        if cause := fault.ends_run:
            raise ProviderError(f"{self._name}: {cause} ({self.describe(fault)}).", fault.status)
        if reason := fault.retry_reason:
            raise RetryableError(reason, self.describe(fault), retry_after(reply.headers))

    async def close(self) -> None:
        await self.client.close()

    async def _exchange(self, call: Awaitable[httpx.Response]) -> httpx.Response:
        try:
            return await call
        except self._status_error as error:
            response: httpx.Response = error.response
            return response
        except self._connection_errors as error:
            raise self._unreachable(error) from None

    def _unreachable(self, error: BaseException) -> RetryableError:
        cause = error.__cause__ or error
        return RetryableError(RetryReason.CONNECTION, self.describe(f"{type(cause).__name__}: {cause}"))
