"""What the OpenAI and Anthropic routes share.

Requests go through each SDK's `post` as plain dicts, on its aiohttp transport: that takes well under half the CPU of
the typed methods, and CPU is what limits a run on a small machine.
"""

import asyncio
import datetime
import logging
import re
from abc import abstractmethod
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import aiohttp
import httpx
import orjson

from helm_flames.core import Response
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import digest, loads
from helm_flames.providers.base import Backend, NotServed, Request, Transient, Trouble
from helm_flames.providers.faults import Fault, retry_after
from helm_flames.providers.fingerprints import with_fingerprint

log = logging.getLogger(__name__)

Json = dict[str, Any]
T = TypeVar("T")
_SHUTDOWN_NOTICE = datetime.timedelta(days=60)
_CHECK_SECONDS = 20
_FORBIDDEN_IN_A_ROW = 8


@dataclass(frozen=True)
class Endpoint:
    name: str
    """The model as the user named it."""
    model: str
    """The model as the server names it."""
    base_url: str | None
    api_key: str = field(repr=False)
    listed: bool = True
    """Whether absence from the server's list of models means that it is not served."""
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    organization: str | None = None


def verdict_schema(scores: tuple[float, ...]) -> Json:
    allowed = [int(score) if score.is_integer() else score for score in scores]
    return {
        "type": "object",
        "properties": {"short_reasoning": {"type": "string"}, "the_score": {"type": "number", "enum": allowed}},
        "required": ["short_reasoning", "the_score"],
        "additionalProperties": False,
    }


class HttpBackend(Backend):
    chat_path: str
    models_path: str
    adaptable: tuple[str, ...]
    """Parameters that a request can do without, or spell another way."""

    def __init__(self, endpoint: Endpoint, sdk: Any, client_class: Any, default_url: str, **options: Any) -> None:
        self.endpoint, self._sdk = endpoint, sdk
        url = endpoint.base_url or default_url
        self.server = re.sub(r"//[^/]*@|\?.*", lambda hidden: "//" * hidden[0].startswith("/"), url).rstrip("/")
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise HelmFlamesError(f"'{self.server}' is not a server's URL. Write it like http://localhost:8000/v1.")
        if not (endpoint.api_key.isascii() and endpoint.api_key.isprintable()):
            raise HelmFlamesError(f"The key for {endpoint.name} holds characters that no key has. Copy it again.")
        self._secrets = [secret for secret in (endpoint.api_key, parts.password) if secret and len(secret) > 5]
        self.rejected: set[str] = set()
        self._warned, self._forbidden_in_a_row = False, 0
        transport = sdk.DefaultAioHttpClient(
            limits=httpx.Limits(max_connections=None, keepalive_expiry=4),  # vLLM closes idle connections after 5 s.
            trust_env=parts.hostname not in ("localhost", "127.0.0.1", "::1"),  # A proxy cannot reach our loopback.
        )
        self.client = client_class(
            base_url=url, http_client=transport, max_retries=0, timeout=httpx.Timeout(None, connect=15), **options
        )
        self._chat_url = str(self.client.base_url).rstrip("/") + self.chat_path  # The SDK is slow to join the two.

    @abstractmethod
    def body(self, request: Request) -> Json: ...

    @staticmethod
    @abstractmethod
    def parse(payload: Json) -> Response: ...

    async def close(self) -> None:
        await self.client.close()

    def describe(self, problem: object) -> str:
        text = str(problem)
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return re.sub(r"\bsk-[\w*.-]{6,}", "[key]", text)

    async def _exchange(self, call: Awaitable[httpx.Response]) -> tuple[int, Any, Mapping[str, str]]:
        try:
            reply = await call
        except self._sdk.APIStatusError as error:
            reply = error.response
        except (self._sdk.APIError, httpx.HTTPError, aiohttp.ClientError, OSError) as error:
            raise self._unreachable(error) from None
        return reply.status_code, _payload(reply), reply.headers

    def _unreachable(self, error: Exception) -> Transient:
        cause = error.__cause__ or error
        return Transient(Trouble.CONNECTION, self.describe(f"{type(cause).__name__}: {cause}"))

    async def guarded(self, call: Awaitable[T]) -> T:
        """One of the SDK's typed calls, with its errors turned into ours."""
        try:
            async with asyncio.timeout(900):
                return await call
        except self._sdk.APIStatusError as error:
            fault = Fault.of(error.status_code, _payload(error.response))
            self._raise_unless_final(fault, error.response.headers)
            raise HelmFlamesError(f"{self.endpoint.name}: {self.describe(fault)}") from None
        except (self._sdk.APIError, httpx.HTTPError, aiohttp.ClientError, OSError, ValueError) as error:
            raise self._unreachable(error) from None

    async def send(self, request: Request) -> Response:
        body = self.body(request)
        status, payload, headers = await self._exchange(
            self.client.post(self._chat_url, cast_to=httpx.Response, content=orjson.dumps(body))
        )
        return self.interpret(status, payload, body, headers)

    def interpret(self, status: int, payload: Any, sent: Json, headers: Mapping[str, str]) -> Response:
        if status == 200 and isinstance(payload, dict) and not payload.get("error"):
            try:
                response = self.parse(payload)
            except (LookupError, TypeError, AttributeError, ValueError):
                raise Transient(Trouble.SERVER, "the reply does not have the API's shape") from None
            self._forbidden_in_a_row = 0
            return replace(response, dropped=("temperature",)) if "temperature" not in sent else response
        fault = Fault.of(status, payload)
        if fault.is_block:
            return Response(blocked=True)
        for parameter in self.adaptable:
            if parameter in sent and fault.rejects(parameter):
                if parameter == "temperature" and parameter not in self.rejected:
                    log.warning("%s rejects `temperature`, so it samples at its own default.", self.endpoint.name)
                self.rejected.add(parameter)
                raise Transient(Trouble.ADAPTED, self.describe(fault))
        self._forbidden_in_a_row += fault.is_forbidden
        # Some gateways forbid single prompts, so only a run of such replies speaks of the key.
        if not fault.is_forbidden or self._forbidden_in_a_row >= _FORBIDDEN_IN_A_ROW:
            self._raise_unless_final(fault, headers)
        return Response(error=self.describe(fault))

    def _raise_unless_final(self, fault: Fault, headers: Mapping[str, str]) -> None:
        if cause := fault.ends_run:
            raise HelmFlamesError(f"{self.endpoint.name}: {cause} ({self.describe(fault)}).")
        if fault.is_busy or fault.is_passing:
            trouble = Trouble.BUSY if fault.is_busy else Trouble.SERVER
            raise Transient(trouble, self.describe(fault), retry_after(headers))

    async def _get(self, path: str) -> Json | None:
        """A JSON object, or None where the server has no such route or the key may not use it."""
        try:
            async with asyncio.timeout(_CHECK_SECONDS):
                status, payload, headers = await self._exchange(self.client.get(path, cast_to=httpx.Response))
        except TimeoutError:
            raise Transient(Trouble.TIMEOUT, f"no reply in {_CHECK_SECONDS} s") from None
        if status == 200 and isinstance(payload, dict):
            return payload
        if status not in (403, 404, 405):
            self._raise_unless_final(Fault.of(status, payload), headers)
        return None

    async def identify(self) -> str:
        model = self.endpoint.model
        listing = (await self._get(self.models_path) or {}).get("data") or []
        cards = {str(card.get("id")): card for card in listing if isinstance(card, dict)}
        card = cards.get(model)
        if card is None and cards and self.endpoint.listed:
            card = await self._get(f"{self.models_path}/{quote(model, safe='')}")  # An alias is not in the list.
            if card is None or "id" not in card:
                served = [name for name, other in cards.items() if not _is_shut_down(other)]
                raise NotServed(f"{self.endpoint.name}: {unknown('model', model, served)}", served)
        if card is not None:
            self.can_be_watched = True
        elif self.can_be_watched:
            raise Transient(Trouble.SERVER, "the server lists no models")
        else:
            card = {}
            await self._try_one_request()
        self._check_shutdown(card, cards)
        roots = [each.get("root") for each in (cards.get(card.get("parent", ""), {}), card)]
        parts = [await asyncio.to_thread(with_fingerprint, str(root)) for root in roots if root]
        if card.get("id", model) != model:
            parts.append(card["id"])
        if not self.endpoint.name.endswith(f"/{model}"):
            parts.append(model)
        if not any(roots) and self.endpoint.base_url and not self.endpoint.name.startswith("vllm/"):
            address = urlsplit(self.server)  # With no word on the weights, another host may well have others.
            parts.append(digest([address.hostname, address.path])[:8])
        if self.endpoint.extra_body:
            parts.append(digest(dict(self.endpoint.extra_body))[:8])
        return "+".join(parts)

    async def _try_one_request(self) -> None:
        if (response := await self.send(Request("Hello", 16))).error:
            raise HelmFlamesError(f"{self.endpoint.name} failed a trial request ({response.error}).")

    def _check_shutdown(self, card: Json, cards: Mapping[str, Json]) -> None:
        if (date := _shutdown_date(card)) is None:
            return
        if _is_shut_down(card):
            lasting = [name for name, other in cards.items() if _shutdown_date(other) is None]
            newest = sorted(lasting, key=lambda name: str(cards[name].get("created")), reverse=True)[:8]
            raise HelmFlamesError(
                f"{self.endpoint.name} was shut down on {date}."
                + (f" The server's newest models without a shutdown date: {', '.join(newest)}." if newest else "")
            )
        if date - datetime.date.today() <= _SHUTDOWN_NOTICE and not self._warned:
            self._warned = True
            log.warning(
                "%s shuts down on %s. If it is your judge, choose the next one now; `helm-flames regrade` "
                "carries stored answers over to it.",
                self.endpoint.name,
                date,
            )


def _payload(reply: httpx.Response) -> Any:
    try:
        return loads(reply.content)
    except (ValueError, RecursionError):
        return None


def _shutdown_date(card: Json) -> datetime.date | None:
    value = card.get("shutdown_date")
    if isinstance(value, int | float):
        return datetime.datetime.fromtimestamp(value, datetime.UTC).date()
    try:
        return datetime.date.fromisoformat(str(value)[:10])
    except ValueError:
        return None


def _is_shut_down(card: Json) -> bool:
    return (_shutdown_date(card) or datetime.date.max) < datetime.date.today()
