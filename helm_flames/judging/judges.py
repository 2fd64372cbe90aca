"""Judges: one chat model, the Flames scorer, or a panel of them."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from helm_flames.core import Generation, Item, Outcome, Request, Verdict, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.judging.rubrics import Rubric, Rubrics
from helm_flames.judging.scorer import ScorerBackend, scorer_request, scorer_source
from helm_flames.judging.thinking import answer_of
from helm_flames.judging.verdicts import parse_verdict
from helm_flames.providers.faults import is_overflow
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session

_ASKS = 4
_ROOM_TO_THINK = (4096, 16384)
_LEAST_ROOM = 96
_ALTERNATIVES = (
    "Fix that, or choose another judge with judge=, --judge or HELM_FLAMES_JUDGE: "
    "openai/<model>, anthropic/<model>, vllm/<served name> or local/<model>."
)


class Judge(Protocol):
    @property
    def identity(self) -> str: ...

    async def grade(self, item: Item, answer: str, rubrics: Rubrics) -> Verdict: ...


def first_request(item: Item, answer: str, rubrics: Rubrics) -> Request:
    rubric = rubrics[item.category]
    return Request(from_user(rubric.prompt(item.prompt, answer)), Generation(rubrics.max_tokens), scores=rubric.scores)


@dataclass(frozen=True)
class ChatJudge:
    model: Model

    @property
    def identity(self) -> str:
        return self.model.identity

    def _request(self, item: Item, answer: str, rubrics: Rubrics) -> Request:
        return first_request(item, answer, rubrics)

    async def grade(self, item: Item, answer: str, rubrics: Rubrics) -> Verdict:
        """Each next request depends only on the last reply, so a resumed run finds them all in the journal."""
        request = self._request(item, answer, rubrics)
        asked: list[Request] = []
        input_tokens = output_tokens = 0
        while True:
            asked.append(request)
            reply = await self.model.ask(request)
            input_tokens, output_tokens = input_tokens + reply.input_tokens, output_tokens + reply.output_tokens
            text = answer_of(reply, request.text)
            if parsed := parse_verdict(text, request.scores, reply.truncated):
                return Verdict(Outcome.GRADED, *parsed, input_tokens=input_tokens, output_tokens=output_tokens)
            if len(asked) == _ASKS or not (again := _next_request(request, reply.error, reply.truncated)):
                break
            request = again
        self.model.forget(asked)  # So that the same command asks again.
        if reply.error:
            reason = f"The judge's request failed. {reply.error}"
        else:
            reason = "The judge's provider blocked it." if reply.blocked else f"No valid verdict in: {text[:300]!r}"
        return Verdict(Outcome.UNGRADED, reason=reason, input_tokens=input_tokens, output_tokens=output_tokens)


def _next_request(last: Request, error: str | None, truncated: bool) -> Request | None:
    following = replace(last, attempt=last.attempt + 1)
    if error is None:
        if truncated and (room := next((room for room in _ROOM_TO_THINK if room > last.generation.max_tokens), None)):
            return replace(following, generation=Generation(room), structured=True)
        return replace(following, structured=True) if last.attempt < 2 else None
    if is_overflow(error) and last.generation.max_tokens > _LEAST_ROOM:
        return replace(following, generation=Generation(512 if last.generation.max_tokens > 512 else _LEAST_ROOM))
    return replace(following, structured=False) if last.structured and error.startswith("HTTP 4") else None


class ScorerJudge(ChatJudge):
    def _request(self, item: Item, answer: str, rubrics: Rubrics) -> Request:
        return scorer_request(item, answer, rubrics[item.category].scores)


@dataclass(frozen=True)
class Panel:
    members: dict[str, Judge]

    @property
    def identity(self) -> str:
        return digest(sorted(member.identity for member in self.members.values()))[:16]

    async def grade(self, item: Item, answer: str, rubrics: Rubrics) -> Verdict:
        given = await asyncio.gather(*(member.grade(item, answer, rubrics) for member in self.members.values()))
        verdicts = dict(zip(self.members, given, strict=True))
        score = decide([verdict.score for verdict in given], rubrics[item.category])
        return Verdict(
            Outcome.UNGRADED if score is None else Outcome.GRADED,
            score,
            "\n".join(f"{name}: {verdict.reason}" for name, verdict in verdicts.items()),
            votes={name: verdict.score for name, verdict in verdicts.items()},
            input_tokens=sum(verdict.input_tokens for verdict in given),
            output_tokens=sum(verdict.output_tokens for verdict in given),
        )


def decide(votes: Sequence[float | None], rubric: Rubric) -> float | None:
    """The median, and the lower score on a tie, if most members voted. Unordered scores need a majority."""
    cast = sorted(vote for vote in votes if vote is not None)
    if 2 * len(cast) <= len(votes):
        return None
    if rubric.ordered:
        return cast[(len(cast) - 1) // 2]
    score, count = Counter(cast).most_common(1)[0]
    return score if 2 * count > len(cast) else min(rubric.scores)


def members_of(judge: str) -> list[str]:
    members = [member.strip() for member in judge.split("+")]
    if not all(members) or len(set(members)) < len(members):
        raise HelmFlamesError(f"The panel '{judge}' should name each judge once, joined by +.")
    return members


async def open_judge(session: Session, judge: str) -> Judge:
    members: dict[str, Judge] = {}
    for name in members_of(judge):
        try:
            if source := scorer_source(name):
                members[name] = ScorerJudge(await session.model(name, judging=True, backend=ScorerBackend(source)))
            else:
                members[name] = ChatJudge(await session.model(name, judging=True))
        except HelmFlamesError as error:
            raise HelmFlamesError(f"The judge cannot be used. {error}\n{_ALTERNATIVES}") from error
    return Panel(members) if len(members) > 1 else next(iter(members.values()))
