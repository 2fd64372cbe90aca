"""From one response to one verdict. Both runners grade through here."""

from collections.abc import Sequence
from dataclasses import replace

from helm_flames.benchmarks.base import ONLY_THINKING
from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Item, Outcome, Response, Verdict
from helm_flames.judging.base import Judge
from helm_flames.judging.thinking import cut_off_while_thinking


async def grade(task: Task, item: Item, response: Response, judge: Judge | None) -> Verdict:
    """The judge is asked only about an answer that exists, and that the benchmark cannot read by itself."""
    benchmark, arguments = task.entry.benchmark, task.entry.arguments
    if response.error is not None:
        return Verdict(Outcome.FAILED, reason=response.error)
    answer = benchmark.answer(response, item.prompt, arguments)
    if not answer.strip():
        return benchmark.without_answer(response, arguments)
    if verdict := benchmark.read(item, answer, has_judge=judge is not None):
        return verdict
    assert judge is not None
    return benchmark.interpret(item, await judge.grade(item, answer, task.rubrics))


def mark_cut_off_thinking(task: Task, responses: Sequence[Response], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts, with `empty` for each reply that the whole run shows to have been only thinking."""
    if task.entry.benchmark.follows_helm_protocol(task.entry.arguments):
        return list(verdicts)
    marked = []
    for verdict, cut_off in zip(verdicts, cut_off_while_thinking(responses), strict=True):
        if cut_off:  # The judge's tokens were spent all the same, and stay.
            verdict = replace(verdict, outcome=Outcome.EMPTY, score=None, reason=ONLY_THINKING, choice=None, votes={})
        marked.append(verdict)
    return marked
