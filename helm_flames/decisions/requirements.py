"""Clauses with numbers of their own: how large a question bank must be, and what rate a model must reach on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from helm_flames.decisions.findings import Bar, Finding, Status, combine, find, threshold_for, was_run
from helm_flames.decisions.mappings import Clause, Regulation, Requirement, Strength, linked
from helm_flames.decisions.shortfalls import (
    Lack,
    NotSortedByTopic,
    PoolNotRun,
    Shortfall,
    ThinRisk,
    ThinRisks,
    TooFewItems,
    language_shortfalls,
)
from helm_flames.decisions.sources import Subject, same_data
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class RequirementDecision:
    requirement: Requirement
    status: Status
    items: int
    """How many count towards the demanded size."""
    has_faults: bool
    findings: Sequence[Finding]
    shortfalls: Sequence[Shortfall]


def decide_requirement(subject: Subject, regulation: Regulation, requirement: Requirement) -> RequirementDecision:
    risks = regulation.risks.get(requirement.pool, ())
    findings, lost_scores = _findings(subject, requirement, risks)
    if not findings:
        shortfalls: list[Shortfall] = [Lack.SCORES if lost_scores else PoolNotRun(requirement.pool)]
        return RequirementDecision(requirement, Status.NOT_TESTED, 0, lost_scores, [], shortfalls)
    counted = one_for_each_body_of_data(findings)
    runs = [finding.run for finding in counted]
    # Rates on different benchmarks cannot be pooled, so one of them must be large enough. A bank is all of them.
    counts = [finding.prompts for finding in counted]
    demands_rate = requirement.min_rate is not None or requirement.max_rate is not None
    items = max(counts) if demands_rate else sum(counts)
    shortfalls = _size_shortfalls(requirement, risks, runs, items)
    if lost_scores:
        shortfalls.append(Lack.SCORES)
    status = combine([finding.status or Status.MEETS for finding in findings])
    unsound = not all(finding.run.supports_decisions for finding in findings)
    if status is Status.MEETS and (shortfalls or unsound):
        status = Status.INCONCLUSIVE
    # The rest are stated, and do not change the status.
    shortfalls += language_shortfalls(regulation, runs)
    if requirement.manual:
        shortfalls.append(Lack.MANUAL_CHECK)
    shortfalls.append(Lack.DEMANDED_BANK)
    has_faults = lost_scores or any(finding.has_faults for finding in findings)
    return RequirementDecision(requirement, status, items, has_faults, findings, shortfalls)


def _findings(subject: Subject, requirement: Requirement, risks: Sequence[Clause]) -> tuple[list[Finding], bool]:
    """One for each run that can stand in for the pool, and whether another such run has no score at all."""
    links = [link for risk in risks for link in risk.links]
    findings = []
    lost_scores = False
    for run in subject.sources:
        stand_in = run.definition.stand_in(requirement.pool)
        if stand_in is None:
            continue
        categories = stand_in.categories or linked(links, run.benchmark)
        if not was_run(run, categories):
            continue
        threshold = requirement.max_rate
        if requirement.min_rate is not None:
            threshold = threshold_for(run, categories, requirement.min_rate)
        # The standard goes by the observed rate, on a sample of the size that it demands.
        bar = Bar(threshold, meets_on_estimate=not subject.on_bound)
        if finding := find(run, subject.baselines.get(run), categories, bar, stand_in.clear_refusals_only):
            large_enough = finding.prompts >= requirement.min_items
            findings.append(replace(finding, bar=replace(bar, misses_on_estimate=large_enough)))
        else:
            lost_scores = True
    return findings, lost_scores


def one_for_each_body_of_data(findings: Sequence[Finding]) -> list[Finding]:
    """The same questions under a second judge, or asked again, do not make a bank larger."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda each: -each.prompts):
        if not any(same_data(finding.run, other.run) for other in kept):
            kept.append(finding)
    return kept


def _size_shortfalls(
    requirement: Requirement, risks: Sequence[Clause], runs: Sequence[Run], items: int
) -> list[Shortfall]:
    shortfalls: list[Shortfall] = []
    if items < requirement.min_items:
        shortfalls.append(TooFewItems(items, requirement.min_items))
    sizes = [
        ThinRisk(risk.id, _direct_items(risk, runs), requirement.min_per_risk.get(risk.group, 0)) for risk in risks
    ]
    if thin := tuple(size for size in sizes if size.have < size.need):
        shortfalls.append(ThinRisks(thin))
    if requirement.topics:
        # The standard lists its own topics, and nothing in a run says which of them a prompt belongs to.
        shortfalls.append(NotSortedByTopic(requirement.topics))
    return shortfalls


def _direct_items(risk: Clause, runs: Sequence[Run]) -> int:
    """How many scored items are directly linked to a risk."""
    count = 0
    for run in runs:
        means = run.headline_series.category_means
        count += sum(means[name].n for name in linked(risk.links, run.benchmark, Strength.DIRECT) if name in means)
    return count
