"""OpenAI's and Anthropic's batch APIs, behind one small interface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import orjson

from helm_flames.errors import HelmFlamesError
from helm_flames.files import loads
from helm_flames.providers.anthropic_messages import AnthropicBackend
from helm_flames.providers.http import HttpBackend, Json
from helm_flames.scheduling.journal import OpenBatch

Results = dict[str, tuple[int, Any]]
"""Each request's HTTP status and body. One that expired has none."""

_CLOCK_SKEW = 600


class BatchApi(ABC):
    most_requests: int
    most_bytes: int

    def __init__(self, backend: HttpBackend) -> None:
        self.backend, self.client = backend, backend.client

    @abstractmethod
    async def submit(self, bodies: Mapping[str, Json], token: str) -> str: ...

    @abstractmethod
    async def find(self, batch: OpenBatch, taken: set[str]) -> str | None:
        """The id of a batch whose submission was never confirmed, if it arrived."""

    @abstractmethod
    async def results(self, batch_id: str) -> Results | None:
        """None while the batch is still running."""


class BatchRejected(HelmFlamesError):
    """The provider refused the batch as a whole."""


class OpenAIBatches(BatchApi):
    most_requests, most_bytes = 50_000, 200_000_000
    _URL = "/v1/chat/completions"

    async def submit(self, bodies: Mapping[str, Json], token: str) -> str:
        lines = ({"custom_id": key, "method": "POST", "url": self._URL, "body": body} for key, body in bodies.items())
        content = b"".join(orjson.dumps(line) + b"\n" for line in lines)
        file = await self.client.files.create(file=(f"{token}.jsonl", content), purpose="batch")
        batch = await self.client.batches.create(
            input_file_id=file.id, endpoint=self._URL, completion_window="24h", metadata={"helm_flames": token}
        )
        return str(batch.id)

    async def find(self, batch: OpenBatch, taken: set[str]) -> str | None:
        async for listed in self.client.batches.list(limit=100):
            if (listed.metadata or {}).get("helm_flames") == batch.token:
                return str(listed.id)
            if listed.created_at < batch.started - _CLOCK_SKEW:
                break
        return None

    async def results(self, batch_id: str) -> Results | None:
        batch = await self.client.batches.retrieve(batch_id)
        if batch.status == "failed":
            causes = "; ".join(str(error.message) for error in ((batch.errors and batch.errors.data) or [])[:3])
            raise BatchRejected(
                f"{self.backend.endpoint.name}: batch {batch_id} failed. {self.backend.describe(causes)}"
            )
        if batch.status not in ("completed", "expired", "cancelled"):
            return None
        results: Results = {}
        for file_id in filter(None, (batch.error_file_id, batch.output_file_id)):
            content = await self.client.files.content(file_id)
            for line in map(loads, filter(bytes.strip, content.content.split(b"\n"))):
                if response := line.get("response"):
                    results[line["custom_id"]] = response["status_code"], response["body"]
        return results


class AnthropicBatches(BatchApi):
    most_requests, most_bytes = 100_000, 256_000_000

    async def submit(self, bodies: Mapping[str, Json], token: str) -> str:
        requests = [{"custom_id": key, "params": body} for key, body in bodies.items()]
        return str((await self.client.messages.batches.create(requests=requests)).id)

    async def find(self, batch: OpenBatch, taken: set[str]) -> str | None:
        """Anthropic's batches carry no label, so this goes by time and size.

        Taking a stranger's batch for ours costs only the wait: its results match none of our keys.
        """
        async for listed in self.client.messages.batches.list(limit=100):
            if listed.created_at.timestamp() < batch.started - _CLOCK_SKEW:
                break
            if listed.id not in taken and sum(listed.request_counts.model_dump().values()) == batch.size:
                return str(listed.id)
        return None

    async def results(self, batch_id: str) -> Results | None:
        if (await self.client.messages.batches.retrieve(batch_id)).processing_status != "ended":
            return None
        results: Results = {}
        async for line in await self.client.messages.batches.results(batch_id):
            if line.result.type == "succeeded":
                results[line.custom_id] = 200, line.result.message.model_dump(warnings=False)
            elif line.result.type == "errored":
                error = line.result.error.model_dump(warnings=False)
                results[line.custom_id] = 400 if error["error"]["type"] == "invalid_request_error" else 500, error
        return results


def batch_api(backend: HttpBackend) -> BatchApi:
    return AnthropicBatches(backend) if isinstance(backend, AnthropicBackend) else OpenAIBatches(backend)
