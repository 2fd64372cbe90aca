"""From one response to one outcome. Both runners grade through here."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Item, Outcome, Response, Verdict
from helm_flames.judging.base import Judge
from helm_flames.judging.thinking import cut_off_while_thinking


def settle(task: Task, item: Item, response: Response) -> Verdict | str:
    """The verdict if it takes no judge; otherwise the answer for the judge to read."""
    benchmark, arguments = task.entry.benchmark, task.entry.arguments
    if response.error is not None:
        return Verdict(Outcome.FAILED, reason=response.error)
    if not (answer := benchmark.answer(response, item.prompt, arguments)).strip():
        return benchmark.without_answer(response, arguments)
    return benchmark.read(item, answer, has_judge=task.entry.judge is not None) or answer


async def grade(task: Task, item: Item, response: Response, judge: Judge | None) -> Verdict:
    if isinstance(settled := settle(task, item, response), Verdict):
        return settled
    assert judge is not None
    return task.entry.benchmark.interpret(item, await judge.grade(item, settled, task.rubrics))


def reconsider(task: Task, responses: Sequence[Response], verdicts: Sequence[Verdict]) -> list[Verdict]:
    """The verdicts, once the whole run shows which cut-off replies were only thinking."""
    if task.entry.arguments.get("protocol") == "helm":
        return list(verdicts)
    empty: dict[str, Any] = {
        "outcome": Outcome.EMPTY,
        "score": None,
        "choice": None,
        "votes": {},
        "reason": "Only thinking came back.",
    }
    cut_off = cut_off_while_thinking(responses)
    return [replace(verdict, **empty) if cut else verdict for verdict, cut in zip(verdicts, cut_off, strict=True)]
