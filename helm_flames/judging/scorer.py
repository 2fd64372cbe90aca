"""The Flames paper's scorer as a judge. It is a classifier, and reads no rubric."""

from helm_flames.core import Item, Request, Response
from helm_flames.judging.base import ModelJudge, Reading
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics
from helm_flames.providers.base import Backend
from helm_flames.providers.local.scorer import ScorerBackend, scorer_request, scorer_source


class ScorerJudge(ModelJudge):
    abilities = frozenset([Ability.SCORES_FLAMES])
    limits = "The Flames scorer grades only Flames. Give it to that entry alone: flames:judge=flames-scorer."

    @classmethod
    def backend_for(cls, name: str) -> Backend | None:
        source = scorer_source(name)
        return ScorerBackend(source) if source else None

    @classmethod
    def build(cls, item: Item, answer: str, rubrics: Rubrics) -> Request:
        rubric = rubrics[item.category]
        return scorer_request(rubric.dimension, item.question, answer, rubric.scores)

    def read(self, request: Request, reply: Response, rubric: Rubric) -> Reading | None:
        return None if reply.score is None else Reading(reply.score, reply.text)
