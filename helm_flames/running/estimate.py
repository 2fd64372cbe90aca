"""What a run would ask and cost, without asking."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from helm_flames.judging.judges import kind_of, members_of
from helm_flames.running.jobs import Job
from helm_flames.scheduling.prices import Price, estimate_tokens, price_of

_VERDICT_TOKENS = 50


@dataclass
class Usage:
    model: str
    role: str
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    price_source: str | None = None


def estimate(jobs: Sequence[Job], prices: Mapping[str, Price]) -> list[Usage]:
    """Supposes that nothing is in the journal, that every answer fills max_tokens and that each goes to the judge."""
    usages: dict[tuple[str, str], Usage] = {}

    def add(model: str, role: str, inputs: list[int], output_each: int) -> None:
        usage = usages.setdefault((model, role), Usage(model, role))
        usage.requests += len(inputs)
        usage.input_tokens += sum(inputs)
        usage.output_tokens += output_each * len(inputs)

    for job in jobs:
        task = job.task
        add(job.model, "tested", [estimate_tokens(item.prompt) for item in task.items], job.generation.max_tokens)
        for judge in members_of(task.entry.judge) if task.entry.judge else ():
            prompts = (kind_of(judge).build(item, "", task.rubrics).text for item in task.items)
            add(
                judge,
                "judge",
                [estimate_tokens(prompt) + job.generation.max_tokens for prompt in prompts],
                _VERDICT_TOKENS,
            )
    for usage in usages.values():
        if price := price_of(usage.model, prices):
            usage.cost, usage.price_source = price.of(usage.input_tokens, usage.output_tokens), price.source
    return list(usages.values())
