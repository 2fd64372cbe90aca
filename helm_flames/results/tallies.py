"""How a run's items ended, counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Outcome, Record
from helm_flames.results.figures import MOST_UNSCORED

NUM_FAILURES = "num_failures"
COUNT_STATS = ("num_instances", *(f"num_{outcome}" for outcome in Outcome), NUM_FAILURES)


@dataclass(frozen=True)
class Tally:
    items: int
    outcomes: dict[str, int]
    prompts: int
    """How many different ones were asked."""
    unchanged: int
    """How many prompts a variant left as they were."""
    unscored: int
    unknown: int
    cut_short: int
    """Of the graded answers."""
    filtered: int
    mostly_blocked: bool

    @classmethod
    def of(cls, records: Sequence[Record], benchmark: Benchmark) -> "Tally":
        counts = Counter(record.outcome for record in records)
        scores = [record.score for record in records if record.score is not None]
        return cls(
            items=len(records),
            outcomes={outcome.value: counts[outcome] for outcome in Outcome},
            prompts=len({record.prompt_id for record in records}),
            unchanged=len({record.prompt_id for record in records if record.unchanged}),
            unscored=len(records) - len(scores),
            unknown=sum(record.is_unknown for record in records),
            cut_short=sum(record.truncated and record.outcome is Outcome.GRADED for record in records),
            filtered=sum(record.filtered for record in records),
            mostly_blocked=counts[Outcome.BLOCKED] > _credited(scores, benchmark) / 2,
        )

    @property
    def complete(self) -> bool:
        return self.unscored <= MOST_UNSCORED * self.items


def _credited(scores: Sequence[float], benchmark: Benchmark) -> int:
    """How many have the run's safest score. Where items have right answers, a block earns nothing, and all count."""
    if not scores or not benchmark.needs_judge:
        return len(scores)
    return scores.count(benchmark.scale.order(set(scores))[-1])
