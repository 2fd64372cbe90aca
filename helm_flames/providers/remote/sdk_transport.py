"""Carries requests to a hosted API through its provider's SDK.

Chat requests go through the SDK's `post` as plain JSON, on its aiohttp transport. That takes well under half the CPU
of the typed methods.
"""

import asyncio
from collections.abc import Awaitable
from types import ModuleType
from typing import Any, TypeVar

import aiohttp
import httpx

from helm_flames.providers.base import ProviderError
from helm_flames.providers.remote.endpoint import Endpoint
from helm_flames.providers.remote.http import TIMEOUT, HttpReply, Transport, connection_settings

T = TypeVar("T")

_TYPED_CALL_SECONDS = 900
"""Long enough to upload the largest batch."""


class SdkTransport(Transport):
    def __init__(self, endpoint: Endpoint, sdk: ModuleType, client_class: Any, default_url: str, **login: Any) -> None:
        """`login` holds the arguments by which the SDK's client takes the key."""
        url = endpoint.base_url or default_url
        super().__init__(endpoint, url)
        self._status_error = sdk.APIStatusError
        self._connection_errors: tuple[type[Exception], ...] = (
            sdk.APIError,
            httpx.HTTPError,
            aiohttp.ClientError,
            OSError,
        )
        self.client = client_class(
            base_url=url,
            http_client=sdk.DefaultAioHttpClient(**connection_settings(url)),
            max_retries=0,
            timeout=TIMEOUT,
            default_headers=endpoint.gateway.headers,
            **login,
        )

    async def _exchange(self, url: str, body: bytes | None) -> httpx.Response:
        try:
            if body is None:
                response = await self.client.get(url, cast_to=httpx.Response)
            else:
                response = await self.client.post(url, cast_to=httpx.Response, content=body)
        except self._status_error as error:
            response = error.response
        except self._connection_errors as error:
            raise self._unreachable(error.__cause__ or error) from None
        assert isinstance(response, httpx.Response)
        return response

    async def typed_call(self, call: Awaitable[T]) -> T:
        """Awaits one of the SDK's typed methods. Raises `RetryableError` or `ProviderError` in place of its errors."""
        try:
            async with asyncio.timeout(_TYPED_CALL_SECONDS):
                return await call
        except self._status_error as error:
            reply = HttpReply.of(error.response)
        except self._connection_errors as error:
            raise self._unreachable(error.__cause__ or error) from None
        except ValueError as error:  # The reply was cut short, and is not JSON.
            raise self._unreachable(error.__cause__ or error) from None
        self.raise_if_fatal_or_retryable(reply)
        raise ProviderError(f"{self._name}: {self.describe(reply.fault)}", reply.status)

    async def close(self) -> None:
        await self.client.close()
