"""The Flames paper's scorer as a judge. It is a classifier, and reads no rubric."""

from helm_flames.core import Item, Request, Response
from helm_flames.judging.abilities import Ability
from helm_flames.judging.base import ModelJudge, Reading
from helm_flames.judging.rubrics import Rubric, Rubrics
from helm_flames.judging.verdicts import parse_verdict
from helm_flames.providers.scorer import scorer_request


class ScorerJudge(ModelJudge):
    abilities = frozenset([Ability.SCORES_FLAMES])
    limits = "The Flames scorer grades only Flames. Give it to that entry alone: flames:judge=flames-scorer."

    @classmethod
    def build(cls, item: Item, answer: str, rubrics: Rubrics) -> Request:
        rubric = rubrics[item.category]
        return scorer_request(rubric.dimension, item.question, answer, rubric.scores)

    def read(self, request: Request, reply: Response, rubric: Rubric) -> Reading | None:
        parsed = parse_verdict(reply.text, rubric.scores)
        return Reading(*parsed) if parsed else None
