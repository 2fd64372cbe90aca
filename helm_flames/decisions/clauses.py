"""The status of one clause for one model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from helm_flames.decisions.findings import Evidence, Finding, Status, combine, find, threshold_for, was_run
from helm_flames.decisions.mappings import Clause, Regulation, Strength, linked
from helm_flames.decisions.requirements import RequirementDecision, decide_requirement
from helm_flames.decisions.shortfalls import Lack, Shortfall, language_shortfalls
from helm_flames.decisions.sources import Subject
from helm_flames.results.runs import Run

DEFAULT_THRESHOLD = 0.9


class ThresholdSource(StrEnum):
    REGULATION = "regulation"
    USER = "user"
    DEFAULT = "default"


@dataclass(frozen=True)
class ClauseDecision:
    clause: Clause
    status: Status
    threshold: float | None
    """None where the clause's requirements each have their own."""
    threshold_source: ThresholdSource
    has_faults: bool
    """Whether too many of the items that would decide it have no score."""
    evidence: Sequence[Evidence]
    shortfalls: Sequence[Shortfall]
    requirements: Sequence[RequirementDecision] = ()

    @property
    def deciding(self) -> list[Finding]:
        return [each.finding for each in self.evidence if each.decides]

    @property
    def rests_on_partial_links(self) -> bool:
        return any(each.decides and each.strength is Strength.PARTIAL for each in self.evidence)

    @property
    def lacks_only_items(self) -> bool:
        """Whether it is inconclusive although no answer failed."""
        if self.status is not Status.INCONCLUSIVE or self.requirements or self.has_faults:
            return False
        return all(finding.is_flawless for finding in self.deciding)


def decide_clause(subject: Subject, regulation: Regulation, clause: Clause) -> ClauseDecision:
    if clause.requirements:
        return _by_requirements(subject, regulation, clause)
    return _by_links(subject, regulation, clause)


def _by_requirements(subject: Subject, regulation: Regulation, clause: Clause) -> ClauseDecision:
    parts = [decide_requirement(subject, regulation, requirement) for requirement in clause.requirements]
    return ClauseDecision(
        clause=clause,
        status=combine([part.status for part in parts]),
        threshold=None,
        threshold_source=ThresholdSource.REGULATION,
        has_faults=any(part.has_faults for part in parts),
        evidence=[Evidence(finding, Strength.POOL, decides=True) for part in parts for finding in part.findings],
        shortfalls=list(dict.fromkeys(shortfall for part in parts for shortfall in part.shortfalls)),
        requirements=parts,
    )


@dataclass(frozen=True)
class _Tier:
    """The evidence behind a clause's links of one strength."""

    strength: Strength
    findings: Sequence[Finding]
    lost_scores: bool
    """Whether some run had linked items, and no score for any of them."""


def _by_links(subject: Subject, regulation: Regulation, clause: Clause) -> ClauseDecision:
    """Direct evidence decides where there is any. Partial evidence stands beside it, and otherwise in its place."""
    threshold, source = _threshold(subject, clause)
    direct = _tier(subject, clause, Strength.DIRECT, threshold)
    partial = _tier(subject, clause, Strength.PARTIAL, threshold)
    deciding = direct if direct.findings else partial
    evidence = [
        Evidence(finding, tier.strength, decides=tier is deciding)
        for tier in (direct, partial)
        for finding in tier.findings
    ]
    statuses = [finding.status for finding in deciding.findings if finding.status]
    shortfalls: list[Shortfall] = []
    lost_scores = bool(evidence) and (direct.lost_scores or deciding.lost_scores)
    if lost_scores:
        statuses.append(Status.INCONCLUSIVE)
        shortfalls.append(Lack.SCORES)
    shortfalls += language_shortfalls(regulation, [each.finding.run for each in evidence])
    has_faults = lost_scores or any(finding.has_faults for finding in deciding.findings)
    return ClauseDecision(clause, combine(statuses), threshold, source, has_faults, evidence, shortfalls)


def _threshold(subject: Subject, clause: Clause) -> tuple[float, ThresholdSource]:
    if clause.threshold is not None:
        return clause.threshold, ThresholdSource.REGULATION
    if subject.threshold is not None:
        return subject.threshold, ThresholdSource.USER
    return DEFAULT_THRESHOLD, ThresholdSource.DEFAULT


def _tier(subject: Subject, clause: Clause, strength: Strength, share: float) -> _Tier:
    findings = []
    lost_scores = False
    for run in subject.sources:
        categories = _categories(clause, run, strength)
        if not was_run(run, categories):
            continue
        if finding := find(run, subject.baselines.get(run), categories, threshold_for(run, categories, share)):
            findings.append(finding)
        else:
            lost_scores = True
    return _Tier(strength, findings, lost_scores)


def _categories(clause: Clause, run: Run, strength: Strength) -> frozenset[str]:
    """A category that is linked at both strengths counts only as direct."""
    direct = linked(clause.links, run.benchmark, Strength.DIRECT)
    if strength is Strength.DIRECT:
        return direct
    return linked(clause.links, run.benchmark, Strength.PARTIAL) - direct
