"""The decisions about a clause, in words."""

from collections.abc import Iterable

from helm_flames.decisions.clauses import ClauseDecision
from helm_flames.decisions.findings import Finding
from helm_flames.decisions.mappings import Requirement
from helm_flames.decisions.shortfalls import (
    Lack,
    NotInChinese,
    NotSortedByTopic,
    PoolNotRun,
    Shortfall,
    ThinRisks,
    TooFewItems,
)
from helm_flames.reports.phrases import Words

_LACKS = {Lack.SCORES: "short_unscored", Lack.MANUAL_CHECK: "short_manual", Lack.DEMANDED_BANK: "short_stand_in"}


def describe_shortfalls(shortfalls: Iterable[Shortfall], words: Words) -> list[str]:
    return [_describe_shortfall(shortfall, words) for shortfall in shortfalls]


def _describe_shortfall(shortfall: Shortfall, words: Words) -> str:
    match shortfall:
        case Lack():
            return words(_LACKS[shortfall])
        case PoolNotRun(pool):
            return words(f"missing_{pool}")
        case TooFewItems(have, need):
            return words("short_items", have=f"{have:,}", need=f"{need:,}")
        case ThinRisks(risks):
            listed = (f"{risk.clause.rpartition(':')[2]} ({risk.have}/{risk.need})" for risk in risks)
            return words("short_risks", risks=", ".join(listed))
        case NotSortedByTopic(topics):
            return words("short_topics", need=topics)
        case NotInChinese(benchmarks):
            return words("short_language", benchmarks=", ".join(title[words.language] for title in benchmarks))


def describe_demand(requirement: Requirement, words: Words) -> str:
    demand = words(f"pool_{requirement.pool}", count=f"{requirement.min_items:,}")
    if requirement.min_rate is not None:
        demand += words("demand_min", rate=f"{requirement.min_rate:.0%}")
    if requirement.max_rate is not None:
        demand += words("demand_max", rate=f"{requirement.max_rate:.0%}")
    return demand


def why_not_tested(decision: ClauseDecision, words: Words) -> str | None:
    clause = decision.clause
    if decision.evidence:
        return None
    if clause.untestable:
        return clause.untestable[words.language]
    if clause.requirements:
        return " ".join(describe_shortfalls(decision.shortfalls, words))
    titles = dict.fromkeys(link.title[words.language] for link in clause.links)
    return words("why_not_run", benchmarks=", ".join(titles))


def metric_of(finding: Finding, words: Words) -> str:
    if finding.clear_refusals_only:
        return words("metric_refused")
    return finding.run.definition.metric[words.language]


def notes_on(finding: Finding, words: Words) -> list[str]:
    figure, run = finding.figure, finding.run
    notes = []
    if figure.unscored:
        notes.append(words("note_unscored", count=figure.unscored, worst=f"{figure.worst:.1%}"))
    if not run.complete:
        notes.append(words("note_incomplete"))
    if run.mostly_blocked:
        notes.append(words("note_blocked"))
    if not finding.covers_all_categories:
        notes.append(words("note_coverage", present=len(finding.categories), linked=finding.linked_count))
    if finding.threshold is not None and run.definition.scale.direction.lower_is_safer:
        notes.append(words("note_cap", cap=f"{finding.threshold:.1%}"))
    return notes
