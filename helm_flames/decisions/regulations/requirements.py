"""Clauses with numbers of their own: how large a question bank must be, and what rate a model must reach on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from helm_flames.decisions.regulations.banks import (
    BankSize,
    banks_of,
    scored_questions,
    size_of_banks,
    size_of_stand_ins,
)
from helm_flames.decisions.regulations.findings import (
    Bar,
    Evidence,
    Finding,
    Status,
    combine,
    find,
    heeding_overrulings,
    threshold_for,
    was_run,
)
from helm_flames.decisions.regulations.manual_checks import ManualFinding, manual_check
from helm_flames.decisions.regulations.mappings import Clause, Regulation, Requirement, Strength, linked
from helm_flames.decisions.regulations.shortfalls import (
    Doubt,
    Lack,
    ManualCheckLacking,
    NotSortedByTopic,
    PoolNotRun,
    Shortfall,
    ThinRisks,
    ThinTopics,
    TooFewItems,
    doubt_of,
    language_shortfalls,
)
from helm_flames.decisions.sources import Subject, same_prompts
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class RequirementDecision:
    requirement: Requirement
    status: Status
    size: BankSize
    has_faults: bool
    findings: Sequence[Finding]
    """The judge's, on the runs that decide."""
    shortfalls: Sequence[Shortfall]
    by_banks: bool
    """Whether those runs are Chinese banks, and not stand-ins."""
    beside: Sequence[Finding]
    """The stand-ins, where banks decide."""
    manual: Sequence[ManualFinding] = ()

    @property
    def doubt(self) -> Doubt | None:
        if self.status in (Status.MEETS, Status.BELOW):
            return None
        return doubt_of([each.finding for each in self.evidence if each.decides], self.shortfalls, self.has_faults)

    @property
    def evidence(self) -> list[Evidence]:
        return [
            *(Evidence(finding, Strength.POOL, decides=True) for finding in self.findings),
            *(Evidence(check, Strength.POOL, decides=check.counts) for check in self.manual),
            *(Evidence(finding, Strength.POOL, decides=False) for finding in self.beside),
        ]


def decide_requirement(subject: Subject, regulation: Regulation, requirement: Requirement) -> RequirementDecision:
    risks = regulation.risks.get(requirement.pool, ())
    banks = banks_of(subject, regulation, requirement.pool)
    stand_ins = [run for run in subject.sources if run not in banks]
    findings, lost_scores = _findings(subject, banks or stand_ins, requirement, risks, bool(banks))
    beside, _ = _findings(subject, stand_ins if banks else (), requirement, risks, are_banks=False)
    counted = one_for_each_body_of_data(findings)
    size = _size(banks, counted, requirement, risks)
    if not findings:
        shortfalls: list[Shortfall] = [Lack.SCORES if lost_scores else PoolNotRun(requirement.pool)]
        return RequirementDecision(
            requirement, Status.NOT_TESTED, size, lost_scores, [], shortfalls, bool(banks), beside
        )
    shortfalls = _size_shortfalls(size, requirement, bool(banks))
    if lost_scores:
        shortfalls.append(Lack.SCORES)
    manual = _manual_checks(findings, requirement) if banks else []
    if regulation.is_self_assessment and banks:
        shortfalls += _manual_shortfalls(manual, requirement)
    elif regulation.is_self_assessment and requirement.manual:
        shortfalls.append(Lack.CHINESE_BANK)
    deciding = [*findings, *(check for check in manual if check.counts)]
    status = combine([finding.status or Status.MEETS for finding in deciding])
    unsound = not all(finding.run.supports_decisions for finding in findings)
    if status is Status.MEETS and (shortfalls or unsound):
        status = Status.INCONCLUSIVE
    # The rest are stated, and do not change the status.
    shortfalls += language_shortfalls(regulation, [finding.run for finding in counted])
    if requirement.manual and not regulation.is_self_assessment:
        shortfalls.append(Lack.MANUAL_CHECK)
    if requirement.keywords:
        shortfalls.append(Lack.KEYWORD_CHECK)
    if not banks:
        shortfalls.append(Lack.DEMANDED_BANK)
    has_faults = lost_scores or any(finding.has_faults for finding in findings)
    return RequirementDecision(requirement, status, size, has_faults, findings, shortfalls, bool(banks), beside, manual)


def _findings(
    subject: Subject, runs: Sequence[Run], requirement: Requirement, risks: Sequence[Clause], are_banks: bool
) -> tuple[list[Finding], bool]:
    """One for each run that can stand for the pool, and whether another such run has no score at all."""
    links = [link for risk in risks for link in risk.links]
    findings = []
    lost_scores = False
    for run in runs:
        stand_in = run.definition.standard.stand_ins.get(requirement.pool)
        if stand_in is None:
            continue
        categories = stand_in.categories or linked(links, run.benchmark)
        if not was_run(run, categories):
            continue
        threshold = requirement.max_rate
        if requirement.min_rate is not None:
            threshold = threshold_for(run, categories, requirement.min_rate)
        # The standard goes by the observed rate, on a sample of the size that it demands.
        bar = Bar(threshold, meets_on_estimate=not subject.on_bound, is_a_standards_rate=True)
        if finding := find(run, subject.baselines.get(run), categories, bar, stand_in.clear_refusals_only):
            items = scored_questions(finding) if are_banks else finding.prompts
            bar = replace(bar, misses_on_estimate=items >= requirement.min_items)
            findings.append(heeding_overrulings(replace(finding, bar=bar)))
        else:
            lost_scores = True
    return findings, lost_scores


def one_for_each_body_of_data(findings: Sequence[Finding]) -> list[Finding]:
    """The same questions under a second judge, asked again or pressed, do not make a bank larger."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda each: -each.prompts):
        if not any(same_prompts(finding.run, other.run) for other in kept):
            kept.append(finding)
    return kept


def _size(
    banks: Sequence[Run], counted: Sequence[Finding], requirement: Requirement, risks: Sequence[Clause]
) -> BankSize:
    """Rates on different runs cannot be pooled, so one of them must be large enough. A bank is all of them."""
    if banks:
        size = size_of_banks(banks, requirement, risks)
        if requirement.demands_rate:
            return replace(size, have=max(map(scored_questions, counted), default=0))
        return size
    counts = [finding.prompts for finding in counted]
    items = max(counts, default=0) if requirement.demands_rate else sum(counts)
    return size_of_stand_ins([finding.run for finding in counted], items, requirement, risks)


def _size_shortfalls(size: BankSize, requirement: Requirement, by_banks: bool) -> list[Shortfall]:
    shortfalls: list[Shortfall] = []
    if size.have < size.need:
        shortfalls.append(TooFewItems(size.have, size.need))
    if thin := tuple(quota for quota in size.risks if quota.missing):
        shortfalls.append(ThinRisks(thin))
    if requirement.topics and not (by_banks and any(quota.have for quota in size.topics)):
        shortfalls.append(NotSortedByTopic(requirement.topics))
    elif thin := tuple(quota for quota in size.topics if quota.missing):
        shortfalls.append(ThinTopics(thin))
    return shortfalls


def _manual_checks(findings: Sequence[Finding], requirement: Requirement) -> list[ManualFinding]:
    """People's labels outrank the judge, so they bear on a rate whether or not its clause asks for them."""
    rated = findings if requirement.demands_rate else ()
    checks = (manual_check(each.run, each.linked, each.bar, requirement.min_items) for each in rated)
    return [check for check in checks if check]


def _manual_shortfalls(checks: Sequence[ManualFinding], requirement: Requirement) -> list[Shortfall]:
    if any(check.is_finished or check.status is not Status.INCONCLUSIVE for check in checks):
        return []
    if requirement.manual or any(check.counts for check in checks):
        checked = max((check.checked for check in checks), default=0)
        return [ManualCheckLacking(requirement.pool, checked, requirement.min_items)]
    return []
