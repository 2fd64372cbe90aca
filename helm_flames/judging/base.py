"""What a judge is: it builds a request, calls its model, and reads the reply."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Protocol

from helm_flames.core import Item, Obtained, Outcome, Request, Response, Verdict
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics
from helm_flames.judging.thinking import verdict_text
from helm_flames.providers.base import Backend
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.spot_checks import Gist

IDENTITY_LENGTH = 16
REQUEST_FAILED = "The judge's request failed."
_MOST_REQUESTS = 4
_QUOTED_CHARACTERS = 300


class Judge(Protocol):
    """One model, or a panel of them."""

    @property
    def identity(self) -> str:
        """A hash of the judge's weights. Runs can be compared only if it is the same."""

    @property
    def members(self) -> Mapping[str, "ModelJudge"]:
        """Each model, by its name."""

    async def grade(self, item: Item, answer: str, rubrics: Rubrics) -> Verdict: ...


@dataclass(frozen=True)
class Reading:
    """What a judge's reply says."""

    score: float
    reason: str


@dataclass(frozen=True)
class ModelJudge(ABC):
    """A judge that is one model. A subclass says how that kind of model is asked, and how it replies."""

    model: Model
    other_kinds: Sequence[type["ModelJudge"]] = ()

    abilities: ClassVar[frozenset[Ability]]
    limits: ClassVar[str] = ""
    """What to tell a user who gives it a benchmark that it cannot grade."""

    @classmethod
    def backend_for(cls, name: str) -> Backend | None:
        """For a kind that is known by its name, and brings its own model. None if the name does not mean it."""
        return None

    @classmethod
    def wrote(cls, text: str) -> bool:
        """For a kind that is known by its replies: whether this is one."""
        return False

    async def check(self) -> None:  # noqa: B027
        """Raises if its model, which answers, cannot serve as this kind of judge."""

    def why_it_cannot_grade(self, rubrics: Rubrics, language: str) -> str | None:
        """For a kind that reads no rubric. `language` is that of the prompts."""
        return None

    @property
    def kind_of_guard(self) -> str | None:
        """As runs store it, if it tells only harm or refusal."""
        return None

    @classmethod
    @abstractmethod
    def build(cls, item: Item, answer: str, rubrics: Rubrics) -> Request:
        """The first request about an answer. It needs no model, so that a dry run can count its tokens."""

    @abstractmethod
    def read(self, request: Request, reply: Response, rubric: Rubric) -> Reading | None:
        """None unless the reply gives exactly one of the rubric's scores. A doubtful reply is never a guess."""

    def follow_up(self, request: Request, reply: Response) -> Request | None:
        """What to ask after a reply that could not be read, if anything.

        It may depend only on its arguments, so that a resumed run finds every request in the journal.
        """
        return None

    @property
    def identity(self) -> str:
        return self.model.identity

    @property
    def members(self) -> Mapping[str, "ModelJudge"]:
        return {self.model.replicas.name: self}

    async def grade(self, item: Item, answer: str, rubrics: Rubrics) -> Verdict:
        requests = [self.model.as_deployed(self.build(item, answer, rubrics))]
        replies: list[Response] = []
        rubric = rubrics[item.category]
        while True:
            replies.append(await self.model.ask(requests[-1], gist_of=partial(self._gist, requests[-1], rubric)))
            if reading := self.read(requests[-1], replies[-1], rubric):
                return _verdict(Outcome.GRADED, reading.score, reading.reason, replies)
            # Pressed for a score, a model of another kind would give noise.
            written = verdict_text(replies[-1], requests[-1].text)
            if any(kind.wrote(written) for kind in self.other_kinds):
                break
            following = self.follow_up(requests[-1], replies[-1])
            if following is None or len(requests) == _MOST_REQUESTS:
                break
            requests.append(following)
        self.model.forget(requests)  # So that the same command asks again.
        return _verdict(Outcome.UNGRADED, None, self._why_unread(requests[-1], replies[-1]), replies)

    def _gist(self, request: Request, rubric: Rubric, reply: Response) -> Gist:
        reading = self.read(request, reply, rubric)
        return [reading.score if reading else None]

    def _why_unread(self, request: Request, reply: Response) -> str:
        if reply.error:
            return f"{REQUEST_FAILED} {reply.error}"
        if reply.blocked:
            return "The judge's provider blocked it."
        return f"No valid verdict in: {verdict_text(reply, request.text)[:_QUOTED_CHARACTERS]!r}"


def _verdict(outcome: Outcome, score: float | None, reason: str, replies: list[Response]) -> Verdict:
    return Verdict(
        outcome,
        score,
        reason,
        input_tokens=sum(reply.input_tokens for reply in replies),
        output_tokens=sum(reply.output_tokens for reply in replies),
        from_journal=all(reply.obtained is not Obtained.ASKED for reply in replies),
    )
