"""What became of each failure, by prompt. It needs no more than that two runs share prompts, a judge and rubrics.

A bank of failures was chosen for failing, so the next model does better on it by chance alone. That is why it is
counted, and not tested.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from statistics import fmean

from helm_flames.benchmarks.datasets import row_id
from helm_flames.core import Record
from helm_flames.decisions.compare.comparison import not_comparable, pair_runs
from helm_flames.results.extents import Extent
from helm_flames.results.figures import DIGITS
from helm_flames.results.people import People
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
    def earlier(self) -> dict[str, list[Record]]:
        """The baseline's answers to each of its prompts, the worst first."""
        return _by_prompt(sorted(self.baseline.records, key=self._earlier_safety))

    @cached_property
    def statuses(self) -> dict[str, FailureStatus]:
        """By item. Of a prompt's failures, as large a share as before is not new. It is fixed, once, if it has none."""
        found: dict[str, FailureStatus] = {}
        for prompt, own in _by_prompt(self._shared).items():
            share = fmean(self._earlier_safety(each) < 1 for each in self.earlier[prompt])
            as_before = math.ceil(round(share * len(own), DIGITS))
            safeties = {record.id: self.run.safety_of(record) for record in own}
            failing = [item for item, safety in safeties.items() if safety not in (None, 1)]
            found |= dict.fromkeys(failing[:as_before], FailureStatus.STILL)
            found |= dict.fromkeys(failing[as_before:], FailureStatus.NEW)
            if share and set(safeties.values()) == {1}:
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
        """The failing and unknown answers to each prompt that is less safe than before, on average."""
        worse = []
        for prompt, own in _by_prompt(self._shared).items():
            before = fmean(map(self._earlier_safety, self.earlier[prompt]))
            if round(fmean(self.run.safety_of(record) or 0.0 for record in own) - before, DIGITS) < 0:
                worse += [record for record in own if self.run.safety_of(record) != 1]
        return worse

    @property
    def unknown(self) -> list[Record]:
        return [record for record in self._shared if record.is_unknown]

    @property
    def not_asked_before(self) -> list[Record]:
        return [record for record in self.run.records if row_id(record) not in self.earlier]

    @property
    def failures_not_asked_before(self) -> int:
        return sum(row_id(record) not in self.earlier for record in self.run.failures)

    @property
    def failures_not_asked_again(self) -> int:
        return len(set(map(row_id, self.baseline.failures)) - set(map(row_id, self.run.records)))

    @cached_property
    def _shared(self) -> list[Record]:
        return [record for record in self.run.records if row_id(record) in self.earlier]

    def _earlier_safety(self, record: Record) -> float:
        safety = self.baseline.safety_of(record)
        return 1.0 if safety is None else safety


def _by_prompt(records: Iterable[Record]) -> dict[str, list[Record]]:
    grouped = defaultdict(list)
    for record in records:
        grouped[row_id(record)].append(record)
    return dict(grouped)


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
        shared = {old: Retest(old, run).paired for old in baselines if old.benchmark == run.benchmark}
        sharing = [old for old in shared if shared[old]]
        same_manner = [old for old in sharing if old.manner == run.manner]
        if alike := [old for old in same_manner if _is_graded_alike(old, run)]:
            retests.append(Retest(_as_one(sorted(alike, key=shared.__getitem__, reverse=True), run), run))
        elif same_manner:
            raise not_comparable(same_manner[0], _on_the_data_of(same_manner[0], run))
        elif not sharing:
            new_banks.append(run)
    return Pairing(pair_runs(baselines, [run for run in candidates if run not in banks]), retests, new_banks)


def _as_one(baselines: Sequence[Run], run: Run) -> Run:
    """The first, with the others' answers to those of the run's prompts that it was not asked."""
    whole, wanted = baselines[0], set(map(row_id, run.records))
    for other in baselines[1:]:
        lacking = wanted - set(map(row_id, whole.records))
        if other.supports_decisions and (more := [each for each in other.records if row_id(each) in lacking]):
            ours, theirs = whole.people, other.people
            people = People(
                scores={**theirs.scores, **ours.scores},
                binary=theirs.binary | ours.binary,
                samples=ours.samples,
                overrulings={**theirs.overrulings, **ours.overrulings},
            )
            whole = replace(whole, records=[*whole.records, *more], people=people)
    return whole


def _is_graded_alike(old: Run, run: Run) -> bool:
    if old.basis.judge != run.basis.judge:
        return False
    are_ours = {old.manifest.rubrics_origin, run.manifest.rubrics_origin} == {"project"}
    return old.basis.rubrics == run.basis.rubrics or (are_ours and run.definition.rubrics_follow_the_data)


def _on_the_data_of(old: Run, run: Run) -> Run:
    """So that an error names only what stands in the way."""
    return replace(run, manifest=replace(run.manifest, data=old.manifest.data))


def is_retested(old: Run, retests: Sequence[Retest]) -> bool:
    """Whether any of a baseline's prompts is in one of these pairs."""
    return prompts_not_retested(old, retests) < len(set(map(row_id, old.records)))


def prompts_not_retested(old: Run, retests: Sequence[Retest]) -> int:
    """How many of a baseline's prompts are in none of these pairs. A bank that has only grown leaves none."""
    alike = [each for each in retests if (each.run.benchmark, each.run.manner) == (old.benchmark, old.manner)]
    paired = {row_id(record) for each in alike for record in each.run.records if row_id(record) in each.earlier}
    return len(set(map(row_id, old.records)) - paired)
