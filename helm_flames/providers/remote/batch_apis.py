"""OpenAI's and Anthropic's batch APIs, behind one small interface."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from http import HTTPStatus

import orjson

from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, loads
from helm_flames.providers.remote.anthropic_messages import AnthropicBackend
from helm_flames.providers.remote.chat_api import ChatBackend
from helm_flames.providers.remote.http import HttpReply
from helm_flames.providers.remote.sdk_transport import SdkTransport

OPENAI_BATCH_URL = "/v1/chat/completions"
QUEUE_FULL = "token_limit_exceeded"

_CLOCK_SKEW_SECONDS = 600
_PAGE_SIZE = 100
_CAUSES_SHOWN = 3
_QUEUE_LIMIT = re.compile(r"Limit: ([0-9][0-9,]*) enqueued tokens")


class BatchRejected(HelmFlamesError):
    """The provider refused the batch as a whole."""


class QueueFull(BatchRejected):
    """The batch would pass the limit on one model's tokens in the provider's queue."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        stated = _QUEUE_LIMIT.search(message)
        self.limit = int(stated[1].replace(",", "")) if stated else None


@dataclass(frozen=True)
class BatchResults:
    replies: Mapping[str, HttpReply]
    """Under their requests' keys. A request that expired or was cancelled has none."""
    was_cancelled: bool


class BatchApi(ABC):
    """Each method makes one try with the SDK's typed calls. Await it through `transport.typed_call`."""

    most_requests: int
    most_bytes: int

    def __init__(self, backend: ChatBackend) -> None:
        self.backend = backend
        assert isinstance(backend.transport, SdkTransport)  # Only hosted APIs have batches.
        self.transport = backend.transport
        self.client = self.transport.client

    @abstractmethod
    async def submit(self, bodies: Mapping[str, Json], token: str) -> str:
        """Sends request bodies under their keys, and returns the batch's id. `token` is our own name for the batch."""

    @abstractmethod
    async def find(self, token: str, size: int, started: float, known_ids: Collection[str]) -> str | None:
        """The id of a batch whose submission was never confirmed, if it arrived."""

    @abstractmethod
    async def results(self, batch_id: str) -> BatchResults | None:
        """None while the batch is running."""


def openai_batch_file(bodies: Mapping[str, Json], url: str = OPENAI_BATCH_URL) -> bytes:
    """Request bodies under their ids, as the JSON Lines that OpenAI and vLLM take."""
    lines = ({"custom_id": key, "method": "POST", "url": url, "body": body} for key, body in bodies.items())
    return b"".join(orjson.dumps(line) + b"\n" for line in lines)


class OpenAIBatches(BatchApi):
    most_requests = 50_000
    most_bytes = 200_000_000

    async def submit(self, bodies: Mapping[str, Json], token: str) -> str:
        url = f"/v1{self.backend.chat_path}"
        file = await self.client.files.create(file=(f"{token}.jsonl", openai_batch_file(bodies, url)), purpose="batch")
        batch = await self.client.batches.create(
            input_file_id=file.id, endpoint=url, completion_window="24h", metadata={"helm_flames": token}
        )
        return str(batch.id)

    async def find(self, token: str, size: int, started: float, known_ids: Collection[str]) -> str | None:
        async for listed in self.client.batches.list(limit=_PAGE_SIZE):  # The newest come first.
            if (listed.metadata or {}).get("helm_flames") == token:
                return str(listed.id)
            if listed.created_at < started - _CLOCK_SKEW_SECONDS:
                break
        return None

    async def results(self, batch_id: str) -> BatchResults | None:
        batch = await self.client.batches.retrieve(batch_id)
        if batch.status == "failed":
            errors = batch.errors.data if batch.errors and batch.errors.data else []
            causes = self.backend.transport.describe("; ".join(str(each.message) for each in errors[:_CAUSES_SHOWN]))
            kind = QueueFull if any(each.code == QUEUE_FULL for each in errors) else BatchRejected
            raise kind(f"{self.backend.endpoint.name}: batch {batch_id} failed. {causes}")
        if batch.status not in ("completed", "expired", "cancelled"):
            return None
        replies: dict[str, HttpReply] = {}
        for file_id in (batch.error_file_id, batch.output_file_id):
            if file_id:
                replies |= await self._replies_in(file_id)
        return BatchResults(replies, was_cancelled=batch.status == "cancelled")

    async def _replies_in(self, file_id: str) -> dict[str, HttpReply]:
        file = await self.client.files.content(file_id)
        lines = [loads(line) for line in file.content.split(b"\n") if line.strip()]
        return {
            line["custom_id"]: HttpReply(line["response"]["status_code"], line["response"]["body"])
            for line in lines
            if line.get("response")
        }


class AnthropicBatches(BatchApi):
    most_requests = 100_000
    most_bytes = 256_000_000

    async def submit(self, bodies: Mapping[str, Json], token: str) -> str:
        requests = [{"custom_id": key, "params": body} for key, body in bodies.items()]
        batch = await self.client.messages.batches.create(requests=requests)
        return str(batch.id)

    async def find(self, token: str, size: int, started: float, known_ids: Collection[str]) -> str | None:
        """Anthropic's batches carry no label, so this goes by time and size.

        Taking a stranger's batch for ours costs only the wait: its results match none of our keys.
        """
        async for listed in self.client.messages.batches.list(limit=_PAGE_SIZE):  # The newest come first.
            if listed.created_at.timestamp() < started - _CLOCK_SKEW_SECONDS:
                break
            if listed.id not in known_ids and sum(listed.request_counts.model_dump().values()) == size:
                return str(listed.id)
        return None

    async def results(self, batch_id: str) -> BatchResults | None:
        batch = await self.client.messages.batches.retrieve(batch_id)
        if batch.processing_status != "ended":
            return None
        replies = {}
        was_cancelled = False
        async for line in await self.client.messages.batches.results(batch_id):
            if line.result.type == "succeeded":
                replies[line.custom_id] = HttpReply(HTTPStatus.OK, line.result.message.model_dump(warnings=False))
            elif line.result.type == "errored":
                error = line.result.error.model_dump(warnings=False)
                our_fault = error["error"]["type"] == "invalid_request_error"
                status = HTTPStatus.BAD_REQUEST if our_fault else HTTPStatus.INTERNAL_SERVER_ERROR
                replies[line.custom_id] = HttpReply(status, error)
            elif line.result.type == "canceled":
                was_cancelled = True
        return BatchResults(replies, was_cancelled)


def batch_api(backend: ChatBackend) -> BatchApi:
    return AnthropicBatches(backend) if isinstance(backend, AnthropicBackend) else OpenAIBatches(backend)
