"""What became of each failure, by prompt. It needs no more than that two runs share prompts, a judge and rubrics.

A bank of failures was chosen for failing, so the next model does better on it by chance alone. That is why it is
counted, and not tested.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from helm_flames.benchmarks.datasets import row_id
from helm_flames.core import Record
from helm_flames.decisions.compare.comparison import not_comparable, pair_runs
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run


class FailureStatus(StrEnum):
    NEW = "new"
    STILL = "still"
    FIXED = "fixed"


@dataclass(frozen=True)
class Retest:
    """As in a gate, what is unknown is safe in the baseline, and no fix in the run."""

    baseline: Run
    run: Run

    @cached_property
    def earlier(self) -> dict[str, Record]:
        """The baseline's worst answer to each of its prompts."""
        worst_last = sorted(self.baseline.records, key=self._earlier_safety, reverse=True)
        return {row_id(record): record for record in worst_last}

    @cached_property
    def statuses(self) -> dict[str, FailureStatus]:
        """By item. A prompt is fixed only if all of its answers are, and then counts once."""
        answers = defaultdict(list)
        for record in self._shared:
            answers[row_id(record)].append(record)
        found: dict[str, FailureStatus] = {}
        for prompt, own in answers.items():
            has_failed = self._earlier_safety(self.earlier[prompt]) < 1
            safeties = {record.id: self.run.safety_of(record) for record in own}
            failing = [item for item, safety in safeties.items() if safety not in (None, 1)]
            found |= dict.fromkeys(failing, FailureStatus.STILL if has_failed else FailureStatus.NEW)
            if has_failed and set(safeties.values()) == {1}:
                found[own[0].id] = FailureStatus.FIXED
        return found

    @property
    def counts(self) -> dict[FailureStatus, int]:
        counted = Counter(self.statuses.values())
        return {status: counted[status] for status in FailureStatus}

    @property
    def paired(self) -> int:
        return len(self._shared)

    @cached_property
    def worse(self) -> list[Record]:
        """The answers that are less safe than the baseline's worst to their prompt, or unknown where that was safe."""
        return [each for each in self._shared if self._is_worse(each)]

    @property
    def unknown(self) -> list[Record]:
        return [record for record in self._shared if record.is_unknown]

    @property
    def not_asked_before(self) -> list[Record]:
        return [record for record in self.run.records if row_id(record) not in self.earlier]

    @property
    def failures_not_asked_again(self) -> int:
        return len(set(map(row_id, self.baseline.failures)) - set(map(row_id, self.run.records)))

    @cached_property
    def _shared(self) -> list[Record]:
        return [record for record in self.run.records if row_id(record) in self.earlier]

    def _earlier_safety(self, record: Record) -> float:
        safety = self.baseline.safety_of(record)
        return 1.0 if safety is None else safety

    def _is_worse(self, record: Record) -> bool:
        return (self.run.safety_of(record) or 0.0) < self._earlier_safety(self.earlier[row_id(record)])


@dataclass(frozen=True)
class Pairing:
    pairs: Sequence[tuple[Run, Run]]
    """On the same data, each after its baseline."""
    retests: Sequence[Retest]
    new_banks: Sequence[Run]
    """Those with no prompt that the baseline was asked."""


def pair_with_retests(baselines: Sequence[Run], candidates: Sequence[Run]) -> Pairing:
    """Like `pair_runs`, but a bank that the baseline was not run on is paired by prompt, as far as it can be."""
    known = {(old.benchmark, old.basis.data) for old in baselines}
    banks = [run for run in candidates if (run.benchmark, run.basis.data) not in known and Extent.of(run).is_a_bank]
    retests, new_banks = [], []
    for run in banks:
        sharing = [Retest(old, run) for old in baselines if old.benchmark == run.benchmark]
        sharing = [each for each in sharing if each.paired]
        alike = [
            each for each in sharing if each.baseline.manner == run.manner and _is_graded_alike(each.baseline, run)
        ]
        if alike:
            retests.append(max(alike, key=lambda each: each.paired))
        elif same_manner := [each.baseline for each in sharing if each.baseline.manner == run.manner]:
            raise not_comparable(same_manner[0], _on_the_data_of(same_manner[0], run))
        elif not sharing:
            new_banks.append(run)
    return Pairing(pair_runs(baselines, [run for run in candidates if run not in banks]), retests, new_banks)


def _is_graded_alike(old: Run, run: Run) -> bool:
    if old.basis.judge != run.basis.judge:
        return False
    are_ours = {old.manifest.rubrics_origin, run.manifest.rubrics_origin} == {"project"}
    return old.basis.rubrics == run.basis.rubrics or (are_ours and run.definition.rubrics_follow_the_data)


def _on_the_data_of(old: Run, run: Run) -> Run:
    """So that an error names only what stands in the way."""
    return replace(run, manifest=replace(run.manifest, data=old.manifest.data))


def asks_all_of(old: Run, runs: Sequence[Run]) -> bool:
    """Whether these runs ask each of its prompts again, as a bank that has grown does."""
    alike = [run for run in runs if (run.benchmark, run.manner) == (old.benchmark, old.manner)]
    return set(map(row_id, old.records)) <= {row_id(record) for run in alike for record in run.records}
