"""Bounds the text that a run holds in memory: at rest in a temporary file, and at a judge by a queue."""

import asyncio
import os
import pickle
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from typing import IO, Generic, TypeVar

from helm_flames.errors import HelmFlamesError

T = TypeVar("T")

CHARACTERS_IN_MEMORY = 4_000_000
"""Enough for the short answers of a whole AIR-Bench run, which then need no file."""
MOST_CHARACTERS = 8_000_000
"""About 1,800 short answers, which is more than a judge can take, or 235 answers of 30,000 characters."""
_CHARACTERS_AROUND_AN_ANSWER = 4000
"""Roughly, the rubric and the prompt."""


@dataclass(frozen=True, slots=True)
class _OnDisk:
    offset: int


class Spool(Generic[T]):
    """A value for each of a job's items. They are put in any order, and iterated in that of the items."""

    def __init__(self, size: int) -> None:
        self._values: list[T | _OnDisk | None] = [None] * size
        self._characters = [0] * size
        self._missing = size
        self._in_memory = 0
        self._file: IO[bytes] | None = None

    @property
    def is_full(self) -> bool:
        return self._missing == 0

    def has(self, position: int) -> bool:
        return self._values[position] is not None

    def characters_at(self, position: int) -> int:
        return self._characters[position]

    def put(self, position: int, value: T, characters: int) -> None:
        """`characters` is the length of the value's texts."""
        if not self.has(position):
            self._missing -= 1
        self._characters[position] = characters
        if self._in_memory + characters <= CHARACTERS_IN_MEMORY:
            self._in_memory += characters
            self._values[position] = value
            return
        with self._opened() as file:
            self._values[position] = _OnDisk(file.seek(0, os.SEEK_END))
            pickle.dump(value, file)

    def __getitem__(self, position: int) -> T:
        value = self._values[position]
        assert value is not None
        if not isinstance(value, _OnDisk):
            return value
        with self._opened() as file:
            file.seek(value.offset)
            loaded: T = pickle.load(file)  # Only this process can reach the file, which has no name.
            return loaded

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[T]:
        return (self[position] for position in range(len(self)))

    def __contains__(self, value: object) -> bool:
        return any(each == value for each in self)

    def close(self) -> None:
        self._values = []
        if self._file:
            with suppress(OSError):  # What it could not write is no longer needed.
                self._file.close()

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
            yield self._file
        except OSError as error:
            raise HelmFlamesError(
                f"Cannot keep long answers in a temporary file: {error.strerror}. Free some space, or set TMPDIR to "
                "another folder. The same command then resumes."
            ) from error


class JudgeRoom:
    def __init__(self, most_characters: float) -> None:
        self._most = most_characters
        self._taken = 0
        self._door = asyncio.Lock()
        self._someone_left = asyncio.Event()

    @asynccontextmanager
    async def place_for(self, answer_characters: int) -> AsyncIterator[None]:
        """Answers enter in turn. One that is larger than the whole room enters once that is empty."""
        size = answer_characters + _CHARACTERS_AROUND_AN_ANSWER
        async with self._door:
            while self._taken and self._taken + size > self._most:
                self._someone_left.clear()
                await self._someone_left.wait()
            self._taken += size
        try:
            yield
        finally:
            self._taken -= size
            self._someone_left.set()
