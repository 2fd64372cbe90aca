"""Bounds the text that is at a judge at once, since each request holds several copies of its answer in memory."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

MOST_CHARACTERS = 8_000_000
"""About 1,800 short answers, which is more than a judge can take, or 235 answers of 30,000 characters."""
_CHARACTERS_AROUND_AN_ANSWER = 4000
"""Roughly, the rubric and the prompt."""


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
