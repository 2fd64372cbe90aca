"""Asks a job's items in a random order, and only a little ahead of their verdicts, so that it can stop early."""

import asyncio
import random
from collections.abc import Callable

from helm_flames.core import Record
from helm_flames.files import digest
from helm_flames.results.manifest import Manifest
from helm_flames.running.jobs import Job

Watcher = Callable[[Record], str | None]
"""It is shown each record in the random order, and says why the job's model should be asked no more."""
Watch = Callable[[Job, Manifest], Watcher]

_FIRST_AT_ONCE = 8
_CAUTIOUS_UNTIL = 100
"""A model that is far from passing has been stopped by then."""


def random_order(job: Job) -> list[int]:
    """The positions of its items. The same command has the same order, so it finds its answers in the journal."""
    positions = list(range(len(job.task.items)))
    random.Random(digest([job.model, job.checkpoint, job.task.dataset.info.digest])).shuffle(positions)
    return positions


def may_be_asked(seen: int) -> int:
    """How many items in all, once so many have been watched."""
    return seen + (_FIRST_AT_ONCE + seen // 4 if seen < _CAUTIOUS_UNTIL else 2 * seen)


class Pace:
    def __init__(self, job: Job, watcher: Watcher) -> None:
        self.order = random_order(job)
        self.reason_to_stop: str | None = None
        self.is_stopped = False
        self._watcher = watcher
        self._places = {position: place for place, position in enumerate(self.order)}
        self._early: dict[int, Record] = {}
        self._seen = 0
        self._waiting: dict[int, asyncio.Event] = {}

    async def turn_of(self, position: int) -> bool:
        """False if the job has been stopped."""
        place = self._places[position]
        if place >= may_be_asked(self._seen) and not self.is_stopped:
            await self._waiting.setdefault(place, asyncio.Event()).wait()
        return not self.is_stopped

    def see(self, position: int, record: Record) -> None:
        """The watcher gets it in its turn. Short answers come first, and would otherwise pass for a random sample."""
        if self._places[position] >= self._seen:
            self._early.setdefault(self._places[position], record)
        allowed = may_be_asked(self._seen)
        while self._seen in self._early and not self.reason_to_stop:
            self.reason_to_stop = self._watcher(self._early.pop(self._seen))
            self._seen += 1
        for place in range(allowed, may_be_asked(self._seen)):
            if event := self._waiting.pop(place, None):
                event.set()

    def stop(self) -> None:
        self.is_stopped = True
        for event in self._waiting.values():
            event.set()
