"""Why a clause, or one of its requirements, neither meets nor is below."""

from collections.abc import Sequence
from enum import StrEnum

from helm_flames.decisions.findings import Finding, Status
from helm_flames.decisions.shortfalls import (
    Lack,
    ManualCheckLacking,
    NotSortedByTopic,
    PoolNotRun,
    Shortfall,
    ThinRisks,
    ThinTopics,
    TooFewItems,
)


class Doubt(StrEnum):
    UNSURE = "unsure"
    TOO_FEW_ITEMS = "too_few_items"
    NOT_RUN = "not_run"
    MANUAL_CHECK = "manual_check"
    FAULTS = "faults"
    UNTESTABLE = "untestable"


def doubt_of(deciding: Sequence[Finding], shortfalls: Sequence[Shortfall], has_faults: bool) -> Doubt:
    def falls_short(*kinds: type) -> bool:
        return any(isinstance(each, kinds) for each in shortfalls)

    if has_faults or any(finding.lacks_only_scores for finding in deciding):
        return Doubt.FAULTS
    if (
        not deciding
        or falls_short(PoolNotRun)
        or Lack.DIRECT_EVIDENCE in shortfalls
        or Lack.BANK_QUESTIONS in shortfalls
    ):
        return Doubt.NOT_RUN
    if falls_short(TooFewItems, ThinRisks, ThinTopics, NotSortedByTopic):
        return Doubt.TOO_FEW_ITEMS
    if falls_short(ManualCheckLacking):
        return Doubt.MANUAL_CHECK
    in_doubt = [finding for finding in deciding if finding.status is Status.INCONCLUSIVE]
    return Doubt.TOO_FEW_ITEMS if all(finding.lacks_only_items for finding in in_doubt) else Doubt.UNSURE
