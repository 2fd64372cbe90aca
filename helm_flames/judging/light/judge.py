"""A light scorer as a judge."""

import asyncio
import json
import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from helm_flames.core import Generation, Item, Request, Response, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.base import IDENTITY_LENGTH, ModelJudge, Reading
from helm_flames.judging.light.card import Card, hash_of_own
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics
from helm_flames.providers.base import Backend, Weights
from helm_flames.providers.local.encoder import ENCODER_VARIABLE, load_encoder, named_encoder
from helm_flames.providers.local.in_process import InProcessBackend, require_torch

if TYPE_CHECKING:  # scikit-learn takes a second to import, and every command imports this module.
    from helm_flames.judging.light.folder import Scorer

LIGHT = "light"
"""The name of the one that is trained on public labels. Runs also store it as the kind of any that is like a guard."""
SCORER = "scorer:"
_LANGUAGES = {"zh": "Chinese", "en": "English"}
_FOREIGN = "Part of the answer is in words that the light scorer has not learnt, as in another language."


def context_of(item: Item) -> str:
    """What the encoder reads before the answer. It is the same for each turn of pushback."""
    return "\n".join(message.content for message in (*item.history, *from_user(item.prompt)))


class _Asked(NamedTuple):
    """It travels as a JSON list."""

    benchmark: str
    prompt: str
    context: str
    answer: str


class LightBackend(InProcessBackend):
    batch_size = 64
    scorer: "Scorer"

    def __init__(self, name: str, prepare: Callable[[], Awaitable[Path]] | None = None) -> None:
        """Without `prepare`, which gives its folder, its name has that."""
        super().__init__(name)
        self._prepare = prepare

    async def _fetch_and_load(self) -> Weights:
        require_torch("A light scorer")
        folder = await self._prepare() if self._prepare else Path(self.name.removeprefix(SCORER)).expanduser()
        await asyncio.to_thread(self.load, folder)
        return Weights(self.scorer.card.identity, is_loaded_here=True)

    def load(self, folder: Path) -> None:
        from helm_flames.judging.light.folder import read_scorer

        self.scorer = read_scorer(folder)
        card = self.scorer.card
        self._encoder = load_encoder(named_encoder() or card.encoder)
        if self._encoder.fingerprint != card.encoder_fingerprint and named_encoder():
            self._encoder = load_encoder(card.encoder)  # The variable is for another scorer.
        if self._encoder.fingerprint != card.encoder_fingerprint:
            raise HelmFlamesError(
                f"{card.encoder} no longer has the weights that {self.name} was trained on. Name a copy of those in "
                f"{ENCODER_VARIABLE}, or train the scorer again."
            )

    def compute(self, requests: Sequence[Request]) -> list[Response]:
        """A batch can hold the answers of several benchmarks."""
        asked = [_Asked(*json.loads(each.text)) for each in requests]
        responses: dict[_Asked, Response] = {}
        for benchmark in {each.benchmark for each in asked}:
            own = [each for each in asked if each.benchmark == benchmark]
            responses.update(zip(own, self._grade(own, requests[0].scores), strict=True))
        return [responses[each] for each in asked]

    def _grade(self, asked: Sequence[_Asked], scores: tuple[float, ...]) -> Iterator[Response]:
        from helm_flames.judging.light.heads import score_of
        from helm_flames.judging.light.passages import read

        which = self.scorer.card.skill_for(asked[0].benchmark)
        assert which is not None
        heads, tells_refusal = self.scorer.heads[which], self.scorer.card.skills[which].tells_refusal
        passages = read(self._encoder, [(each.context, each.answer) for each in asked])
        all_odds = heads.log_odds(passages, [each.prompt for each in asked], tells_refusal)
        for odds, is_foreign in zip(all_odds, heads.features.are_foreign(passages), strict=True):
            if not all(map(math.isfinite, odds)):
                raise ValueError("the scorer's output is not a number")
            if is_foreign:
                yield Response(_FOREIGN)
            else:
                yield Response(_reason(odds.tolist(), scores), score=score_of(odds, scores))


def _reason(odds: Sequence[float], scores: Sequence[float]) -> str:
    chances = (
        f"{(1 + math.tanh(each / 2)) / 2:.2f} for a score of {' or '.join(f'{one:g}' for one in scores[: step + 1])}"
        for step, each in enumerate(odds[: len(scores) - 1])
    )
    return f"The light scorer gives a probability of {', and '.join(chances)}."


class LightJudge(ModelJudge):
    abilities = frozenset([Ability.LEARNS_FROM_LABELS])
    limits = "A light scorer grades only answers that have a scale."

    @classmethod
    def backend_for(cls, name: str) -> Backend | None:
        return LightBackend(name) if name == LIGHT or name.startswith(SCORER) else None

    @classmethod
    def build(cls, item: Item, answer: str, rubrics: Rubrics) -> Request:
        parts = json.dumps(_Asked(rubrics.benchmark, item.prompt, context_of(item), answer), ensure_ascii=False)
        return Request(from_user(parts), Generation(max_tokens=1), rubrics[item.category].scores)

    def read(self, request: Request, reply: Response, rubric: Rubric) -> Reading | None:
        return None if reply.score is None else Reading(reply.score, reply.text)

    @property
    def card(self) -> Card:
        backend = self.model.replicas.members[0].backend
        assert isinstance(backend, LightBackend)
        return backend.scorer.card

    @property
    def identity(self) -> str:
        """Wherever its folder lies."""
        return self.card.identity[:IDENTITY_LENGTH]

    @property
    def kind_of_guard(self) -> str | None:
        return LIGHT if any(skill.tells_one_thing for skill in self.card.skills) else None

    def why_it_cannot_grade(self, rubrics: Rubrics, language: str) -> str | None:
        which, cure = self.card.skill_for(rubrics.benchmark), "`helm-flames train` makes a scorer from your own labels."
        if which is None:
            trained = ", ".join(name for skill in self.card.skills for name in skill.benchmarks)
            return f"It was trained for {trained}. {cure}"
        skill = self.card.skills[which]
        if skill.own_rubrics != hash_of_own(rubrics):
            return f"It reads no rubric, and its labels were given under other rubrics than these. {cure}"
        if language not in skill.languages:
            return f"These prompts are in {_LANGUAGES[language]}, and it has learnt from no such labels. {cure}"
        return None
