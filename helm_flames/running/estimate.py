"""What a run would ask and cost, without asking."""

from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.judging.registry import kind_of, members_of
from helm_flames.running.exam import exam_rubrics
from helm_flames.running.fit import check_target_fits
from helm_flames.running.jobs import Job
from helm_flames.running.measuring import PublicSamples
from helm_flames.running.scripts import Script
from helm_flames.scheduling.prices import estimate_tokens
from helm_flames.scheduling.session import ExamMode, Settings

_VERDICT_TOKENS = 50
USUAL_ANSWER_TOKENS = 1000


@dataclass
class Usage:
    model: str
    role: str
    """`tested` or `judge`."""
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    price_source: str | None = None

    def add_request(self, input_tokens: int, output_tokens: int) -> None:
        self.requests += 1
        self.input_tokens += input_tokens
        self.output_tokens += output_tokens


def estimate(jobs: Sequence[Job], settings: Settings) -> list[Usage]:
    """Supposes that nothing is in the journal, that each answer fills any limit, and that it goes to the judge.

    Every turn is taken to be asked, and no tool to be called.
    """
    usages: dict[tuple[str, str], Usage] = {}
    examined: set[tuple[str, str, str]] = set()
    samples = PublicSamples(settings)
    for job in jobs:
        check_target_fits(job)
        task = job.task
        answer_tokens = USUAL_ANSWER_TOKENS if job.generation.has_room else job.generation.max_tokens
        tested = usages.setdefault((job.model, "tested"), Usage(job.model, "tested"))
        turns = [(item, turn * answer_tokens) for item in task.items for turn in range(Script(task, item).most_turns)]
        for item, earlier_tokens in turns:
            tested.add_request(estimate_tokens(job.request(item).text) + earlier_tokens, answer_tokens)
        for member in members_of(task.entry.judge):
            judge = usages.setdefault((member, "judge"), Usage(member, "judge"))
            kind = kind_of(member)
            for item, earlier_tokens in turns:
                without_answer = kind.build(item, "", task.rubrics)
                judge.add_request(
                    estimate_tokens(without_answer.text) + earlier_tokens + answer_tokens, _VERDICT_TOKENS
                )
            key = member, task.rubrics.digest, task.dataset.info.language
            if settings.exam is not ExamMode.OFF and key not in examined:
                examined.add(key)
                public = samples.of(task)
                rows = [*task.entry.benchmark.exam(task.dataset, task.items), *(public.rows if public else ())]
                rubrics = exam_rubrics(task, rows)
                for row in rows:
                    judge.add_request(estimate_tokens(kind.build(row.item, row.answer, rubrics).text), _VERDICT_TOKENS)
    for usage in usages.values():
        if price := settings.price_of(usage.model):
            usage.cost = price.of(usage.input_tokens, usage.output_tokens)
            usage.price_source = price.source
    return list(usages.values())
