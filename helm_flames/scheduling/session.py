"""The models of one process, with the journal, the limits and the budget that they share."""

import contextlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.providers.base import Backend
from helm_flames.scheduling.cost import Budget, Price, price_of
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.limiter import MOST, Limiter
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.replicas import Replicas

log = logging.getLogger(__name__)

Connect = Callable[[str, str | None], list[Backend]]
"""From a model's name, and the URL of a server started for it, to its backends."""


@dataclass(frozen=True)
class Settings:
    journal: Path | None
    concurrency: int | None = None
    timeout: float | None = None
    max_cost: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    batch: bool = False


def journal_path(output_path: Path) -> Path:
    return output_path / "helm_flames_journal.sqlite"


class Session:
    def __init__(self, settings: Settings, connect: Connect) -> None:
        self.settings, self._connect = settings, connect
        self.journal = Journal(settings.journal)
        self.budget = None if settings.max_cost is None else Budget(settings.max_cost)
        self._served: dict[str, tuple[str, str]] = {}
        self._backends: list[Backend] = []
        self._replicas: dict[str, Replicas] = {}
        self._limiters: dict[str, Limiter] = {}
        self._models: dict[tuple[str, str | None, bool], Model] = {}
        _allow_many_sockets()

    @property
    def retries(self) -> int:
        return sum(model.retries for model in self._models.values())

    def serve(self, name: str, url: str, settings: str) -> None:
        """Sends a name's requests to a server that this process started, with settings that may change its answers."""
        self._served[name] = url, settings

    async def model(
        self, name: str, checkpoint: str | None = None, judging: bool = False, backend: Backend | None = None
    ) -> Model:
        """A checked model. Call this for one model at a time."""
        batched = judging and self.settings.batch
        if batched and not name.startswith(("openai/", "anthropic/")):
            raise HelmFlamesError(f"--batch needs an openai/ or anthropic/ judge; {name} has no batch API.")
        if (key := (name, checkpoint, batched)) not in self._models:
            url, server_settings = self._served.get(name, (None, ""))
            spending = self._spending(name, backend is not None)
            if name not in self._replicas:
                self._backends += (backends := [backend] if backend else self._connect(name, url))
                self._replicas[name] = await Replicas.connect(name, backends, self._limiter)
            replicas = self._replicas[name]
            identity = digest([name, replicas.weights, server_settings, checkpoint])[:16]
            if judging and not batched and self.journal.open_batches(identity):
                log.warning("%s has batches under way. Without --batch, their requests are paid for again.", name)
            self._models[key] = _model_class(batched)(replicas, self.journal, identity, self.settings.timeout, spending)
        return self._models[key]

    def _spending(self, name: str, in_process: bool) -> tuple[Budget, Price] | None:
        if self.budget is None:
            return None
        if price := price_of(name, self.settings.prices):
            return self.budget, price
        if not in_process and not name.startswith(("vllm/", "local/")):
            raise HelmFlamesError(f"--max-cost needs the price of {name}. Give --price {name}=INPUT,OUTPUT.")
        log.warning("%s has no price, so --max-cost does not count it.", name)
        return None

    def _limiter(self, backend: Backend) -> Limiter:
        most = min(filter(None, (self.settings.concurrency, backend.fixed_concurrency)), default=MOST)
        return self._limiters.setdefault(backend.server, Limiter(most, adaptive=not backend.fixed_concurrency))

    async def __aenter__(self) -> "Session":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for model in self._models.values():
            model.close()
        for backend in self._backends:
            await backend.close()
        self.journal.close()


def _model_class(batched: bool) -> type[Model]:
    if not batched:
        return Model
    from helm_flames.scheduling.batches import BatchedModel

    return BatchedModel


def _allow_many_sockets() -> None:
    """The usual limit of 1,024 open files is too few for a full server and a full judge."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 10_240:
            resource.setrlimit(resource.RLIMIT_NOFILE, (10_240 if hard < 0 else min(10_240, hard), hard))
