"""Asks a model some stored questions again, to see whether the stored replies could still be its own.

Even at temperature 0 a server's replies vary with its load, the more so the further they go. So a difference counts
only beyond the one that the live replies show among themselves.
"""

import asyncio
import math
import os
from collections.abc import Awaitable, Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations
from statistics import fmean, variance
from typing import TypeVar

from helm_flames.core import Request, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.scheduling.retries import Sender

T = TypeVar("T")
Gist = Sequence[Hashable]
"""What matters of a reply: an answer's characters, or a verdict's one score."""

SIZE = 32
_TIMES_ASKED = 4
_STARTS = (8, 100)
"""The lengths that are compared. At a high temperature, only a reply's first words are steady."""
_STRAY_SHARE = 0.05
"""So one reply in 32 may differ wholly, as when a near tie between two first words falls the other way."""
_LEAST_DIFFERENCE = 0.5
_DEVIATIONS = 3
_GATHERING_SECONDS = 0.02
_GREEDY_TOKENS = 24


def words_of(response: Response) -> Gist:
    return response.with_calls("".join([response.thinking, *response.withdrawn, response.text])) or [response.blocked]


def made_greedy(requests: Sequence[Request]) -> list[Request]:
    """Those that are sampled, as short questions at temperature 0. Sampling hides all but a gross change of weights."""
    greedy = (
        replace(each, generation=replace(each.generation, temperature=0.0, max_tokens=_GREEDY_TOKENS))
        for each in requests
        if each.generation.temperature and not each.attempt
    )
    return list(dict.fromkeys(greedy))


@dataclass(frozen=True)
class Stored:
    request: Request
    response: Response
    gist_of: Callable[[Response], Gist] = words_of


class SpotCheck:
    """Holds back the first stored replies that a command wants, until the live model has borne them out."""

    def __init__(self, name: str, sender: Sender, on_change: Callable[[], None]) -> None:
        self._name = name
        self._sender = sender
        self._on_change = on_change
        self._still_to_check = SIZE
        self._waiting: list[Stored] = []
        self._turn = asyncio.Lock()
        self._failure: HelmFlamesError | None = None

    @property
    def is_over(self) -> bool:
        return self._still_to_check <= 0

    async def wait_for(self, stored: Stored) -> None:
        """By the time that it returns, `on_change` has been called if the model is another."""
        if failed_if_error_text(stored.response).error:  # That it is gone says nothing of the weights.
            return
        self._waiting.append(stored)
        async with self._turn:
            if self._failure:
                raise self._failure
            if self._waiting and not self.is_over:
                await self._check(spread(await self._gathered(), self._still_to_check))

    async def _gathered(self) -> list[Stored]:
        count = 0
        while count < len(self._waiting):
            count = len(self._waiting)
            await asyncio.sleep(_GATHERING_SECONDS)
        gathered, self._waiting = self._waiting, []
        return gathered

    async def _check(self, chosen: Sequence[Stored]) -> None:
        try:
            has_changed = await differs(self._name, self._sender, chosen)
        except HelmFlamesError as error:
            self._failure = error
            raise
        self._still_to_check = 0 if has_changed else self._still_to_check - len(chosen)
        if has_changed:
            self._on_change()


def spread(values: Sequence[T], most: int) -> list[T]:
    count = min(most, len(values))
    return [values[step * len(values) // count] for step in range(count)]


async def differs(name: str, sender: Sender, chosen: Sequence[Stored]) -> bool:
    """Each question is asked once, and several times only if some reply differs."""

    def ask_each() -> Awaitable[list[Response]]:
        return asyncio.gather(*(sender.fetch("", each.request) for each in chosen))

    rounds = [await ask_each()]
    if all(len(set(each)) == 1 and len(each) > 1 for each in _gists(chosen, rounds)):
        return False
    rounds += await asyncio.gather(*(ask_each() for _ in range(_TIMES_ASKED - 1)))
    answered = [each for each in _gists(chosen, rounds) if len(each) > 1]
    if not answered:
        raise HelmFlamesError(
            f"{name} fails on questions that it answered before ({failed_if_error_text(rounds[0][0]).error}), so its "
            "stored replies cannot be checked. When it is repaired, the same command resumes."
        )
    steadily_other = sum(len(set(live)) == 1 and stored != live[0] for stored, *live in answered)
    return steadily_other > len(answered) / 2 or any(_starts_differ(answered, length) for length in _STARTS)


def _starts_differ(gists: Sequence[Sequence[Gist]], length: int) -> bool:
    starts = [[gist[:length] for gist in own] for own in gists]
    excess = sum(_excess(stored, live) for stored, *live in starts)
    noise = math.sqrt(sum(_noise(live) for _, *live in starts))
    return excess > max(_LEAST_DIFFERENCE, _STRAY_SHARE * len(starts)) + _DEVIATIONS * noise


def _gists(chosen: Sequence[Stored], rounds: Sequence[Sequence[Response]]) -> list[list[Gist]]:
    """For each question, its stored reply and then its live ones, from where not every reply says the same."""
    gists = [
        [tuple(each.gist_of(reply)) for reply in (each.response, *live) if not failed_if_error_text(reply).error]
        for each, *live in zip(chosen, *rounds, strict=True)
    ]
    shared = len(os.path.commonprefix([gist for own in gists for gist in own]))  # noqa: RUF071
    return [[gist[shared:] for gist in own] for own in gists]


def _distance(first: Gist, second: Gist) -> float:
    return 1 - SequenceMatcher(None, first, second, autojunk=False).ratio()


def _excess(gist: Gist, others: Sequence[Gist]) -> float:
    """How much further it lies from the others than they do from each other."""
    among_others = [_distance(*pair) for pair in combinations(others, 2)] or [0.0]
    return fmean(_distance(gist, other) for other in others) - fmean(among_others)


def _noise(live: Sequence[Gist]) -> float:
    """The variance of that excess for a reply that does come from the live model."""
    if len(live) < 2:
        return 0.0
    return variance(_excess(gist, [*live[:at], *live[at + 1 :]]) for at, gist in enumerate(live))
