"""Carries requests to one server as plain JSON, and turns what goes wrong into our errors."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

import httpx
import orjson
from httpx_aiohttp import HttpxAiohttpClient

from helm_flames.files import Json, loads
from helm_flames.providers.base import ProviderError, RetryableError, RetryReason
from helm_flames.providers.faults import Fault, retry_after
from helm_flames.providers.remote.endpoint import Endpoint, printable_url
from helm_flames.providers.secrets import without_secrets

CONNECT_SECONDS = 15
TIMEOUT = httpx.Timeout(None, connect=CONNECT_SECONDS)
"""How long to wait for a reply is decided in `scheduling`."""
KEEPALIVE_SECONDS = 4
"""vLLM closes idle connections after 5 s."""
_LOOKUP_SECONDS = 20
_JSON = "application/json"
_SSL_CONTEXT = re.compile(r" ssl:<[^>]*>")
"""aiohttp puts this into its errors, even for a server without TLS."""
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


class Transport(ABC):
    def __init__(self, endpoint: Endpoint, url: str) -> None:
        self._name = endpoint.name
        self._secrets = [endpoint.api_key, urlsplit(url).password or "", *endpoint.gateway.secrets]
        self._root = url.rstrip("/")
        self.server = without_secrets(printable_url(url), endpoint.gateway.secrets)

    @abstractmethod
    async def _exchange(self, url: str, body: bytes | None) -> httpx.Response:
        """POSTs the body, or GETs without one. It returns a reply of any status, and raises only `RetryableError`."""

    @abstractmethod
    async def close(self) -> None: ...

    def describe(self, problem: object) -> str:
        """A problem in words that may be printed and stored."""
        if isinstance(problem, Fault):  # Its message is about to be cut, perhaps in the middle of a key.
            problem = replace(problem, message=without_secrets(problem.message, self._secrets))
        return without_secrets(str(problem), self._secrets)

    async def post(self, path: str, body: Json) -> HttpReply:
        response = await self._exchange(self._root + path, orjson.dumps(body))
        reply = HttpReply.of(response)
        # The stream refers back to the response, and that cycle would keep both bodies until the collector next runs.
        response.stream = httpx.ByteStream(b"")
        return reply

    async def get(self, path: str) -> Json | None:
        """A JSON object, or None where the server has no such route or the key may not use it."""
        reply = HttpReply.of(await self._get(self._root + path))
        if reply.is_ok:
            return dict(reply.payload)
        if reply.status == HTTPStatus.OK and isinstance(reply.payload, list):  # Together lists its models so.
            return {"data": reply.payload}
        if reply.status not in _NO_SUCH_ROUTE:
            self.raise_if_fatal_or_retryable(reply)
        return None

    async def get_beside_api(self, path: str, question: Json | None = None) -> bytes | None:
        """One of the server's own pages outside /v1, or None if it does not give that page."""
        response = await self._get(self._root.removesuffix("/v1") + path, orjson.dumps(question) if question else None)
        return response.content if response.status_code == HTTPStatus.OK else None

    async def _get(self, url: str, body: bytes | None = None) -> httpx.Response:
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                return await self._exchange(url, body)
        except TimeoutError:
            raise RetryableError(RetryReason.TIMEOUT, f"no reply in {_LOOKUP_SECONDS} s") from None

    def raise_if_fatal_or_retryable(self, reply: HttpReply) -> None:
        """Returns only if the error concerns this one request, and another try would not help."""
        fault = reply.fault
        if cause := fault.ends_run:
            raise ProviderError(f"{self._name}: {cause} ({self.describe(fault)}).", fault.status)
        if reason := fault.retry_reason:
            raise RetryableError(reason, self.describe(fault), retry_after(reply.headers))

    def _unreachable(self, cause: BaseException) -> RetryableError:
        return RetryableError(RetryReason.CONNECTION, self.describe(connection_problem(cause)))


def connection_problem(cause: BaseException) -> str:
    return _SSL_CONTEXT.sub("", f"{type(cause).__name__}: {cause}")


def may_use_a_proxy(url: str) -> bool:
    """A proxy cannot reach our loopback."""
    return urlsplit(url).hostname not in _LOOPBACK_HOSTS


def connection_settings(url: str) -> dict[str, Any]:
    """The arguments of an HTTP client for this server."""
    return {
        "limits": httpx.Limits(max_connections=None, keepalive_expiry=KEEPALIVE_SECONDS),
        "trust_env": may_use_a_proxy(url),
        "timeout": TIMEOUT,
        "follow_redirects": True,
    }


class PlainTransport(Transport):
    """For a self-hosted server. It uses the HTTP client that the SDKs use, without an SDK around it.

    Such a server can be so fast that this process's CPU limits the run. OpenAI's SDK takes a second to import, and
    nearly doubles the CPU of each request.
    """

    def __init__(self, endpoint: Endpoint, url: str) -> None:
        super().__init__(endpoint, url)
        headers = httpx.Headers({"Accept": _JSON, "Content-Type": _JSON, "User-Agent": "helm-flames"})
        headers["Authorization"] = f"Bearer {endpoint.api_key}"
        headers.update(endpoint.gateway.headers)
        self._client = HttpxAiohttpClient(headers=headers, **connection_settings(url))

    async def _exchange(self, url: str, body: bytes | None) -> httpx.Response:
        try:
            return await self._client.request("GET" if body is None else "POST", url, content=body)
        except Exception as error:  # httpx raises its own errors, aiohttp's and the system's.
            raise self._unreachable(error) from None

    async def close(self) -> None:
        await self._client.aclose()
