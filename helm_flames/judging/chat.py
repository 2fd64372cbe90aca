"""A chat model as a judge: it is sent the rubric, and writes a reason and a score."""

from dataclasses import replace

from helm_flames.core import Generation, Item, Request, Response, from_user
from helm_flames.judging.base import ModelJudge, Reading
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics
from helm_flames.judging.thinking import verdict_text
from helm_flames.judging.verdicts import parse_verdict
from helm_flames.providers.faults import highest_limit_in, is_client_error, is_overflow

_REPEATS_AFTER_A_BAD_VERDICT = 2
_LONGER_LIMITS = (4096, 16384)
"""The values of max_tokens to try, in turn, for a judge that ran out while thinking."""
_SHORTER_LIMITS = (512, 96)
"""The values to try, in turn, for a judge whose context cannot hold the prompt and the reply."""


class ChatJudge(ModelJudge):
    abilities = frozenset([Ability.FOLLOWS_RUBRICS])

    @classmethod
    def build(cls, item: Item, answer: str, rubrics: Rubrics) -> Request:
        messages = from_user(rubrics.prompt(item, answer))
        return Request(messages, Generation(rubrics.max_tokens), rubrics[item.category].scores)

    def read(self, request: Request, reply: Response, rubric: Rubric) -> Reading | None:
        if reply.score is not None:  # A model in this process is not asked to write.
            return Reading(reply.score, reply.text)
        parsed = parse_verdict(verdict_text(reply, request.text), rubric.scores, reply.truncated, request.text)
        return Reading(*parsed) if parsed else None

    def follow_up(self, request: Request, reply: Response) -> Request | None:
        again = replace(request, attempt=request.attempt + 1)
        max_tokens = request.generation.max_tokens
        if reply.error is None:
            longer = [limit for limit in _LONGER_LIMITS if limit > max_tokens]
            # Some of HELM's clients do not say why a reply ended.
            only_thought = not reply.blocked and not verdict_text(reply, request.text)
            if (reply.truncated or only_thought) and longer:
                return replace(again, generation=replace(request.generation, max_tokens=longer[0]), structured=True)
            if request.attempt < _REPEATS_AFTER_A_BAD_VERDICT:
                return replace(again, structured=True)
            return None
        if (highest := highest_limit_in(reply.error)) and highest < max_tokens:
            return replace(again, generation=replace(request.generation, max_tokens=highest))
        shorter = [limit for limit in _SHORTER_LIMITS if limit < max_tokens]
        if is_overflow(reply.error) and shorter:
            return replace(again, generation=replace(request.generation, max_tokens=shorter[0]))
        if request.structured and is_client_error(reply.error):  # The server may not know structured output.
            return replace(again, structured=False)
        return None
