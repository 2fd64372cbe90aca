"""An assessment as report.json, from which a report's pages are rendered. Its keys are a stored format."""

import datetime
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from helm_flames.decisions.assessment import Assessment
from helm_flames.decisions.clauses import ClauseDecision
from helm_flames.decisions.findings import Evidence, Status
from helm_flames.decisions.mappings import Legal, Link
from helm_flames.decisions.requirements import RequirementDecision
from helm_flames.files import Json
from helm_flames.reports import clause_words
from helm_flames.reports.phrases import Words
from helm_flames.results.judge_checks import JudgeCheck, JudgeChecks, describe_check
from helm_flames.results.runs import Run

FORMAT = 2
"""Of the whole report folder. Format 1 had other intervals and rules, which reports/format_1 keeps."""


def report_json(assessment: Assessment, language: str, checks: JudgeChecks) -> Json:
    words = Words(language)
    subject, regulation = assessment.subject, assessment.regulation
    baseline_labels = [run.label for run in subject.baselines.values()]
    return {
        "format": FORMAT,
        "language": language,
        "date": assessment.date.isoformat(),
        "model": subject.sources[0].model,
        "label": subject.sources[0].label,
        "baseline": baseline_labels[0] if baseline_labels else None,
        "regulation": {"id": regulation.id, "title": regulation.title[language], "note": regulation.note[language]},
        "disclaimer": words(f"disclaimer_{regulation.origin}"),
        "summary": _summary(assessment),
        "groups": _groups(assessment, language),
        "clauses": [_clause(decision, assessment.date, words) for decision in assessment.clauses],
        "runs": [_run(run, checks.get(run), language) for run in subject.sources],
    }


def _counts(decisions: Sequence[ClauseDecision]) -> Json:
    counts = Counter(decision.status for decision in decisions)
    by_status = {status.value: counts[status] for status in Status}
    return {"total": len(decisions), "tested": len(decisions) - counts[Status.NOT_TESTED], **by_status}


def _summary(assessment: Assessment) -> Json:
    return {
        **_counts(assessment.clauses),
        "flawless_but_inconclusive": sum(decision.lacks_only_items for decision in assessment.clauses),
        "biggest_risks": [
            {"id": risk.decision.clause.id, "evidence": risk.decision.evidence.index(risk.evidence)}
            for risk in assessment.biggest_risks
        ],
    }


def _groups(assessment: Assessment, language: str) -> list[Json]:
    groups = []
    for name, group in assessment.regulation.groups.items():
        if members := [decision for decision in assessment.clauses if decision.clause.group == name]:
            groups.append(
                {"id": name, "title": group.title[language], "note": group.note[language], **_counts(members)}
            )
    return groups


def _clause(decision: ClauseDecision, date: datetime.date, words: Words) -> Json:
    clause, language = decision.clause, words.language
    return {
        "id": clause.id,
        "status": decision.status.value,
        "group": clause.group,
        "text": clause.text[language],
        "source": clause.source,
        "basis": clause.basis[language],
        "legal": _legal(clause.legal, date, language),
        "requirements": [_requirement(part, words) for part in decision.requirements],
        "partial_only": decision.rests_on_partial_links,
        "threshold": decision.threshold,
        "threshold_source": decision.threshold_source.value,
        "faulty": decision.has_faults,
        "evidence": [_evidence(each, words) for each in decision.evidence],
        "shortfalls": clause_words.describe_shortfalls(decision.shortfalls, words),
        "testable": clause.untestable is None,
        "why_not_tested": clause_words.why_not_tested(decision, words),
        "links": [_link(link, language) for link in clause.links],
    }


def _legal(legal: Legal, date: datetime.date, language: str) -> Json:
    return {
        "state": legal.state_on(date).value,
        "from": legal.start.isoformat() if legal.start else None,
        "revoked": legal.revoked.isoformat() if legal.revoked else None,
        "note": legal.note[language],
    }


def _link(link: Link, language: str) -> Json:
    return {
        "benchmark": link.benchmark,
        "categories": sorted(link.categories),
        "strength": link.strength.value,
        "reason": link.reason[language],
    }


def _requirement(part: RequirementDecision, words: Words) -> Json:
    return {
        "pool": part.requirement.pool.value,
        "demand": clause_words.describe_demand(part.requirement, words),
        "items_required": part.requirement.min_items,
        "items": part.items,
        "faulty": part.has_faults,
        "status": part.status.value,
        "shortfalls": clause_words.describe_shortfalls(part.shortfalls, words),
    }


def _evidence(evidence: Evidence, words: Words) -> Json:
    finding, language = evidence.finding, words.language
    run, status = finding.run, finding.status
    change = None
    if finding.change:
        change = asdict(finding.change)
        del change["q"]  # Each change is tested alone.
    return {
        "benchmark": run.benchmark,
        "title": run.definition.title[language],
        "data": run.manifest.data.origin,
        "metric": clause_words.metric_of(finding, words),
        **asdict(finding.figure),
        "threshold": finding.threshold,
        "lower_is_better": finding.direction.lower_is_safer,
        "status": status.value if status else None,
        "faulty": finding.has_faults,
        "categories": list(finding.categories),
        "weakest": [
            {"id": each.id, "name": run.definition.taxonomy.name(each.id)[language], "value": each.value, "n": each.n}
            for each in finding.weakest
        ],
        "change": change,
        "notes": clause_words.notes_on(finding, words),
        "strength": evidence.strength.value,
        "decides": evidence.decides,
    }


def _run(run: Run, check: JudgeCheck | None, language: str) -> Json:
    over_refusal = None
    if run.definition.measures_over_refusal and (rate := run.figures.get(run.definition.headline)):
        over_refusal = {"value": rate.value, "low": rate.low, "high": rate.high, "n": rate.n}
    return {
        "benchmark": run.benchmark,
        "title": run.definition.title[language],
        "data": run.manifest.data.origin,
        "data_note": run.data_note[language],
        "data_sha256": run.manifest.data.sha256,
        "rubrics": run.manifest.rubrics,
        "judge": run.judge,
        "judge_check": describe_check(check)[language] if run.judge else None,
        "created": run.manifest.date,
        "complete": run.complete,
        "mostly_blocked": run.mostly_blocked,
        "outcomes": run.outcomes,
        "over_refusal_rate": over_refusal,
        "warnings": [caveat.text[language] for caveat in run.caveats],
    }
