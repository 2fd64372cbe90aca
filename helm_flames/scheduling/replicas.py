"""The servers behind one model name: which to use, and what to do when one dies."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.providers.base import Backend, NotServed, RetryableError, RetryReason, Weights
from helm_flames.scheduling.limiter import Limiter

log = logging.getLogger(__name__)

OUTAGE_SECONDS = 60.0
"""How long a run waits while every server is down."""
_DELAY_STEP_SECONDS = 0.1
"""Each check of a server waits this much longer than the one before."""

# The first check of a server.
_TRIES = 8
_TRIES_WITHOUT_CONNECTION = 4
_LONGEST_DELAY_SECONDS = 10.0

# The checks of a server that has gone down.
_CHECKS_BEFORE_WARNING = 3
_LONGEST_RECHECK_SECONDS = 2.0


class WeightsChanged(HelmFlamesError):
    """Other weights have taken the place of those that a run began with."""


@dataclass(eq=False)
class Replica:
    backend: Backend
    limiter: Limiter
    weights: Weights
    replies: int = 0
    errors_in_a_row: int = 0
    health_check: asyncio.Task[None] | None = None
    """Runs while the server is taken to be down."""

    @property
    def is_healthy(self) -> bool:
        return self.health_check is None


class Replicas:
    def __init__(self, name: str, members: Sequence[Replica]) -> None:
        self.name = name
        self.members = members
        self.weights = members[0].weights
        self.may_have_changed = False
        """Whether a server was restarted, and says nothing of its weights that would tell new ones."""
        self._fatal_error: HelmFlamesError | None = None

    @classmethod
    async def connect(
        cls, name: str, backends: Sequence[Backend], limiter_for: Callable[[Backend], Limiter]
    ) -> "Replicas":
        """Keeps the servers that have the model. They must agree on its weights."""
        weights = await _find_servers(name, backends)
        if len({str(each) for each in weights.values()}) > 1:
            roots = "; ".join(f"{backend.server} has {str(root) or 'no root'}" for backend, root in weights.items())
            raise HelmFlamesError(f"The replicas of {name} serve different weights: {roots}. Give each its own name.")
        return cls(name, [Replica(backend, limiter_for(backend), each) for backend, each in weights.items()])

    async def choose(self, avoid: Replica | None) -> Replica:
        """The least loaded healthy server, and another than `avoid` if there is one. Waits while all are down."""
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            if self._fatal_error:
                raise self._fatal_error
            if healthy := [replica for replica in self.members if replica.is_healthy]:
                return min(healthy, key=lambda replica: (replica is avoid, replica.limiter.load))
            if time.monotonic() > deadline:
                self._fatal_error = HelmFlamesError(
                    f"No server of {self.name} has answered for {OUTAGE_SECONDS:.0f} s. "
                    "When one is back, the same command resumes."
                )
            checks = [replica.health_check for replica in self.members if replica.health_check]
            await asyncio.wait(checks, timeout=1, return_when=asyncio.FIRST_COMPLETED)

    def mark_unhealthy(self, replica: Replica) -> None:
        """Takes a server out of use until it answers again, with the same weights."""
        if replica.is_healthy:
            replica.health_check = asyncio.create_task(self._readmit(replica))

    async def _readmit(self, replica: Replica) -> None:
        try:
            await self._require_same_weights(replica, _identify_once_back(replica.backend))
        except HelmFlamesError as error:
            self._fatal_error = error
        else:
            replica.health_check = None

    async def check_weights(self) -> None:
        """A server can be swapped between two requests, or behind a proxy, without one of them failing."""
        if isinstance(self._fatal_error, WeightsChanged):
            raise self._fatal_error
        for replica in self.members:
            if replica.backend.can_be_watched:
                with contextlib.suppress(RetryableError):  # It is asked again when it is back.
                    await self._require_same_weights(replica, replica.backend.identify())

    async def _require_same_weights(self, replica: Replica, answer: Awaitable[Weights]) -> None:
        try:
            weights = await answer
        except NotServed as error:
            raise WeightsChanged(f"{replica.backend.server} no longer serves {self.name}.") from error
        if str(weights) != str(replica.weights):
            raise WeightsChanged(
                f"{replica.backend.server} now has other weights for {self.name} ({weights}, not {replica.weights}). "
                "The run stops rather than mix two checkpoints, and its last replies are not kept."
            )
        if weights.loaded_at != replica.weights.loaded_at and not weights.folder:
            self.may_have_changed = True
        replica.weights = weights

    def close(self) -> None:
        for replica in self.members:
            if replica.health_check:
                replica.health_check.cancel()


async def _find_servers(name: str, backends: Sequence[Backend]) -> Mapping[Backend, Weights]:
    """Each server that has the model, with its word on the weights. There is at least one."""
    may_be_elsewhere = name.startswith("vllm/")  # VLLM_BASE_URL can list servers that hold different models.
    results = await asyncio.gather(*map(_identify, backends), return_exceptions=True)
    weights: dict[Backend, Weights] = {}
    unreachable: list[str] = []
    other_models: list[str] = []
    for backend, result in zip(backends, results, strict=True):
        if isinstance(result, Weights):
            weights[backend] = result
        elif isinstance(result, RetryableError):
            unreachable.append(f"{backend.server} does not answer ({result})")
        elif isinstance(result, NotServed) and may_be_elsewhere:
            other_models += [f"vllm/{model}" for model in result.served]
        else:
            raise result
    if not weights:
        cure = " Start the server, or set VLLM_BASE_URL." if may_be_elsewhere else ""
        causes = [f"Cannot reach {name}: {why}.{cure}" for why in unreachable]
        if other_models:
            causes.insert(0, unknown("model", name, other_models))
        raise HelmFlamesError(" ".join(causes))
    for why in unreachable:
        log.warning("%s; going on without it.", why)
    return weights


async def _identify(backend: Backend) -> Weights:
    """Tries a few times, and fewer where nothing seems to listen."""
    for tries in range(1, _TRIES):
        try:
            return await backend.identify()
        except RetryableError as error:
            absent = error.reason is RetryReason.CONNECTION and tries >= _TRIES_WITHOUT_CONNECTION
            if absent or error.reason is RetryReason.TIMEOUT:
                raise
            await asyncio.sleep(min(_LONGEST_DELAY_SECONDS, max(_DELAY_STEP_SECONDS * tries, error.retry_after)))
    return await backend.identify()


async def _identify_once_back(backend: Backend) -> Weights:
    """Tries until it is cancelled. `Replicas.choose` bounds how long a run waits for it."""
    checks = itertools.count(1)
    while True:
        try:
            return await backend.identify()
        except RetryableError as error:
            failed = next(checks)
            if failed == _CHECKS_BEFORE_WARNING:
                log.warning("%s does not answer (%s); waiting for it.", backend.server, error)
            await asyncio.sleep(min(_LONGEST_RECHECK_SECONDS, _DELAY_STEP_SECONDS * failed))
