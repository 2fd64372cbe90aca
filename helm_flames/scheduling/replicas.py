"""The servers behind one model name: which to use, and what to do when one dies."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.providers.base import Backend, NotServed, RetryableError, RetryReason
from helm_flames.scheduling.limiter import Limiter

log = logging.getLogger(__name__)

OUTAGE_SECONDS = 60.0
_CHECK_TRIES = 8


@dataclass(eq=False)
class Replica:
    backend: Backend
    limiter: Limiter
    errors_in_a_row: int = 0
    watch: asyncio.Task[None] | None = None
    """Set while the server is in doubt."""


class Replicas:
    def __init__(self, name: str, members: Sequence[Replica], weights: str) -> None:
        self.name, self.members, self.weights = name, members, weights
        self._fatal: HelmFlamesError | None = None

    @classmethod
    async def connect(cls, name: str, backends: Sequence[Backend], limiter: Callable[[Backend], Limiter]) -> "Replicas":
        """Keeps the servers that have the model. They must agree on its weights."""
        results = await asyncio.gather(*map(_identify, backends), return_exceptions=True)
        found = {backend: result for backend, result in zip(backends, results, strict=True) if isinstance(result, str)}
        unreachable, served = [], []
        for backend, result in zip(backends, results, strict=True):
            if isinstance(result, RetryableError):
                unreachable.append(f"{backend.server} does not answer ({result})")
            elif isinstance(result, BaseException):
                if not name.startswith("vllm/") or not isinstance(result, NotServed):
                    raise result
                served += result.served
        if not found:
            causes = [f"{unknown('model', name, [f'vllm/{each}' for each in served])}"] * bool(served)
            cure = " Start the server, or set VLLM_BASE_URL." if name.startswith("vllm/") else ""
            raise HelmFlamesError(" ".join(causes + [f"Cannot reach {name}: {why}.{cure}" for why in unreachable]))
        for why in unreachable:
            log.warning("%s; going on without it.", why)
        if len(set(found.values())) > 1:
            roots = "; ".join(f"{backend.server} has {weights or 'no root'}" for backend, weights in found.items())
            raise HelmFlamesError(f"The replicas of {name} serve different weights: {roots}. Give each its own name.")
        return cls(name, [Replica(backend, limiter(backend)) for backend in found], next(iter(found.values())))

    async def choose(self, avoid: Replica | None) -> Replica:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while True:
            if self._fatal:
                raise self._fatal
            if usable := [replica for replica in self.members if replica.watch is None]:
                return min(usable, key=lambda replica: (replica is avoid, replica.limiter.load))
            if time.monotonic() > deadline:
                self._fatal = HelmFlamesError(
                    f"No server of {self.name} has answered for {OUTAGE_SECONDS:.0f} s. "
                    "When one is back, the same command resumes."
                )
            watches = [replica.watch for replica in self.members if replica.watch]
            await asyncio.wait(watches, timeout=1, return_when=asyncio.FIRST_COMPLETED)

    def doubt(self, replica: Replica) -> None:
        """Takes a server out of use until it answers again, with the same weights."""
        if replica.watch is None:
            replica.watch = asyncio.create_task(self._await_return(replica))

    async def _await_return(self, replica: Replica) -> None:
        tries = 0
        try:
            while True:
                try:
                    weights = await replica.backend.identify()
                    break
                except RetryableError as error:
                    if (tries := tries + 1) == 3:
                        log.warning("%s does not answer (%s); waiting for it.", replica.backend.server, error)
                    await asyncio.sleep(min(2.0, 0.1 * tries))
            if weights != self.weights:
                raise HelmFlamesError(
                    f"{replica.backend.server} came back with other weights for {self.name} ({weights}, "
                    f"not {self.weights}). The run stops rather than mix two checkpoints."
                )
        except HelmFlamesError as error:
            self._fatal = error
        else:
            replica.watch = None

    def close(self) -> None:
        for replica in self.members:
            if replica.watch:
                replica.watch.cancel()


async def _identify(backend: Backend) -> str:
    for tries in range(1, _CHECK_TRIES):
        try:
            return await backend.identify()
        except RetryableError as error:
            if error.reason is RetryReason.TIMEOUT or (error.reason is RetryReason.CONNECTION and tries > 3):
                raise
            await asyncio.sleep(min(10.0, max(0.1 * tries, error.retry_after)))
    return await backend.identify()
