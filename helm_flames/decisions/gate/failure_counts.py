"""A gate's checks that count failing answers, where the others test a mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from helm_flames.core import Outcome, Record
from helm_flames.decisions.compare.retests import Retest
from helm_flames.decisions.gate.policy import Limit, NoRegression
from helm_flames.decisions.sources import group_parts, merged
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run
from helm_flames.results.trees import StatTree


@dataclass(frozen=True)
class FailuresCheck:
    """A limit on `num_failures`."""

    run: Run
    """The parts, merged."""
    limit: Limit
    parts: Sequence[Run]

    @cached_property
    def failures(self) -> list[Record]:
        return list({record.id: record for part in self.parts for record in part.failures}.values())

    @property
    def cleared(self) -> int:
        """How many the judge failed and people passed."""
        failing = {record.id for record in self.failures}
        safety_of = self.run.definition.safety_of
        return sum(not each.is_unknown and safety_of(each) < 1 and each.id not in failing for each in self.run.records)

    @cached_property
    def with_misses(self) -> float:
        """Each that only the judge found stands for as many as it would miss."""
        run = self.run
        labelled = {item for part in self.parts for item in (*part.people.scores, *part.people.overrulings)}
        by_the_judge = sum(each.outcome is Outcome.GRADED and each.id not in labelled for each in self.failures)
        caught = min(run.allowances.caught(measure) for measure in StatTree.of(run).under(None))
        return len(self.failures) - by_the_judge + by_the_judge / caught

    @property
    def count(self) -> int:
        """What is held to the limit."""
        return round(self.with_misses) + self.run.tally.unknown

    @property
    def is_undecided(self) -> bool:
        """Any prompt that a sample did not draw may fail."""
        return self.limit.allows(self.count) and is_a_sample(self.run, self.parts)

    @property
    def passed(self) -> bool:
        allowed = self.limit.allows(self.count) and self.limit.allows(len(self.failures))
        return allowed and self.run.supports_decisions and not self.is_undecided


@dataclass(frozen=True)
class RetestCheck:
    """That no answer is worse than the baseline's to the same prompt."""

    run: Run
    rule: NoRegression
    baseline: str
    """Its label."""
    retest: Retest
    is_sample: bool

    @property
    def is_sound(self) -> bool:
        return self.run.supports_decisions and self.retest.baseline.supports_decisions

    @property
    def lacks_counterparts(self) -> bool:
        """Only a bank can have prompts that the baseline never had."""
        return self.run.basis.data == self.retest.baseline.basis.data and bool(self.retest.not_asked_before)

    @property
    def passed(self) -> bool:
        return self.is_sound and not (self.retest.worse or self.is_sample or self.lacks_counterparts)


def check_failures(runs: Sequence[Run], limit: Limit) -> list[FailuresCheck]:
    return [FailuresCheck(merged(parts), limit, parts) for parts in group_parts(limit.runs_among(runs))]


def is_a_sample(whole: Run, parts: Sequence[Run]) -> bool:
    return whole.is_partial and any(Extent.of(part).is_sample for part in parts)
