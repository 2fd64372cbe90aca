"""The models of one process, with the journal, the limits and the budget that they share."""

import contextlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from helm_flames.errors import HelmFlamesError
from helm_flames.providers.base import Backend
from helm_flames.providers.names import SELF_HOSTED
from helm_flames.scheduling.budget import Budget, MeteredSender
from helm_flames.scheduling.journal import Journal
from helm_flames.scheduling.keys import model_identity
from helm_flames.scheduling.limiter import HIGHEST_LIMIT, Limiter
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.prices import Price, price_of
from helm_flames.scheduling.replicas import Replicas
from helm_flames.scheduling.retries import RetryingSender
from helm_flames.scheduling.sender import Sender
from helm_flames.scheduling.timeouts import Timeouts

log = logging.getLogger(__name__)

Connect = Callable[[str, str | None], list[Backend]]
"""From a model's name, and the URL of a server started for it, to its backends."""

_OPEN_FILES = 10_240
"""The usual limit of 1,024 is too few sockets for a full server and a full judge."""


@dataclass(frozen=True)
class Settings:
    journal: Path | None
    """None to keep no reply beyond this process."""
    concurrency: int | None = None
    timeout: float | None = None
    max_cost: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)
    batch: bool = False


@dataclass(frozen=True)
class _Served:
    url: str | None = None
    answer_settings: str = ""


def journal_path(output_path: Path) -> Path:
    return output_path / "helm_flames_journal.sqlite"


class Session:
    def __init__(self, settings: Settings, connect: Connect) -> None:
        self.settings = settings
        self._connect = connect
        self._journal = Journal(settings.journal)
        self._budget = None if settings.max_cost is None else Budget(settings.max_cost)
        self._served: dict[str, _Served] = {}
        self._backends: list[Backend] = []
        self._replicas: dict[str, Replicas] = {}
        self._limiters: dict[str, Limiter] = {}
        self._models: dict[tuple[str, str | None, bool], Model] = {}
        _allow_many_sockets()

    @property
    def retries(self) -> int:
        return sum(model.sender.retries for model in self._models.values())

    def serve(self, name: str, url: str, answer_settings: str) -> None:
        """Sends a name's requests to a server that this process started, with settings that may change its answers."""
        self._served[name] = _Served(url, answer_settings)

    async def model(
        self, name: str, checkpoint: str | None = None, judging: bool = False, backend: Backend | None = None
    ) -> Model:
        """A model that has been checked to be usable. Call this for one model at a time.

        `backend` is for a model that the name alone does not lead to.
        """
        batched = judging and self.settings.batch
        if batched and not name.startswith(("openai/", "anthropic/")):
            raise HelmFlamesError(f"--batch needs an openai/ or anthropic/ judge; {name} has no batch API.")
        key = name, checkpoint, batched
        if key not in self._models:
            model = self._models[key] = await self._open(name, checkpoint, batched, backend)
            if judging and not batched and self._journal.open_batches(model.identity):
                log.warning("%s has batches under way. Without --batch, their requests are paid for again.", name)
        return self._models[key]

    async def _open(self, name: str, checkpoint: str | None, batched: bool, backend: Backend | None) -> Model:
        served = self._served.get(name, _Served())
        price = self._price_to_charge(name, self_hosted=backend is not None or name.startswith(SELF_HOSTED))
        if name not in self._replicas:
            backends = [backend] if backend else self._connect(name, served.url)
            self._backends += backends
            self._replicas[name] = await Replicas.connect(name, backends, self._limiter_for)
        replicas = self._replicas[name]
        identity = model_identity(name, replicas.weights, served.answer_settings, checkpoint)
        sender: Sender
        if batched:
            from helm_flames.scheduling.batches import BatchSender  # It imports the HTTP libraries.

            sender = BatchSender(name, identity, replicas.members[0].backend, self._journal)
        else:
            sender = RetryingSender(replicas, self._journal, Timeouts(self.settings.timeout))
        if self._budget and price:
            sender = MeteredSender(sender, self._budget, price)
        return Model(identity, replicas, self._journal, sender)

    def _price_to_charge(self, name: str, self_hosted: bool) -> Price | None:
        if self._budget is None:
            return None
        if price := price_of(name, self.settings.prices):
            return price
        if not self_hosted:
            raise HelmFlamesError(f"--max-cost needs the price of {name}. Give --price {name}=INPUT,OUTPUT.")
        log.warning("%s has no price, so --max-cost does not count it.", name)
        return None

    def _limiter_for(self, backend: Backend) -> Limiter:
        """Models on one server share its limiter."""
        if backend.server not in self._limiters:
            caps = [cap for cap in (self.settings.concurrency, backend.fixed_concurrency) if cap]
            most = min(caps, default=HIGHEST_LIMIT)
            self._limiters[backend.server] = Limiter(most, adaptive=not backend.fixed_concurrency)
        return self._limiters[backend.server]

    async def __aenter__(self) -> "Session":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for model in self._models.values():
            model.close()
        for backend in self._backends:
            await backend.close()
        self._journal.close()


def _allow_many_sockets() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
