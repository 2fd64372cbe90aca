"""An assessment as report.json, from which a report's pages are rendered. Its keys are a stored format."""

import datetime
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict

from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.compare.differences import Difference
from helm_flames.decisions.compare.variant_costs import VariantCost, variant_costs
from helm_flames.decisions.regulations.assessment import Assessment
from helm_flames.decisions.regulations.changes import Changes
from helm_flames.decisions.regulations.clauses import ClauseDecision, ThresholdSource
from helm_flames.decisions.regulations.findings import Evidence, Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.decisions.regulations.mappings import USERS_OWN_MAPPING, Legal, Link
from helm_flames.decisions.regulations.requirements import RequirementDecision
from helm_flames.decisions.regulations.shortfalls import Doubt
from helm_flames.files import Json
from helm_flames.labels.agreement import Agreement, describe_judge
from helm_flames.labels.measurements import JudgeChecks
from helm_flames.labels.overrulings import overruled
from helm_flames.reports.regulation import advice, clause_words
from helm_flames.reports.regulation.changes_json import change_json, movement_json, regression_json, since_json
from helm_flames.reports.regulation.context import Context
from helm_flames.reports.regulation.self_assessment import self_assessment_json
from helm_flames.reports.rendering import percent
from helm_flames.reports.turn_words import describe_turns
from helm_flames.results.corrections import Corrected
from helm_flames.results.definitions import credit, main_definitions
from helm_flames.results.extents import bank_categories, pools_of
from helm_flames.results.judge_errors import LabelSource
from helm_flames.results.refusals import refusing_in
from helm_flames.results.runs import Run
from helm_flames.suites.exports import judge_error_json
from helm_flames.words import Words

FORMAT = 6
"""Of the whole report folder. A change to a formula or a rule needs a new one."""
FIRST_UNDER_TODAYS_RULES = 2


def report_json(assessment: Assessment, language: str, checks: JudgeChecks, context: Context) -> Json:
    words = Words(language)
    subject, regulation = assessment.subject, assessment.regulation
    costs, changes = variant_costs(subject), Changes(assessment)
    baseline_labels = [run.label for run in subject.baselines.values()]
    return {
        "format": FORMAT,
        "language": language,
        "date": assessment.date.isoformat(),
        "model": subject.sources[0].model,
        "label": subject.sources[0].label,
        "provider": context.provider,
        "service": context.service,
        "baseline": baseline_labels[0] if baseline_labels else None,
        "critical_regressions": [
            clause_words.describe_critical(run, category, words) for run, category in changes.critical
        ],
        "regressions": [regression_json(each, subject, language) for each in changes.regressions],
        "baseline_warnings": advice.baseline_warnings(subject, words),
        "regulation": {"id": regulation.id, "title": regulation.title[language], "note": regulation.note[language]},
        "disclaimer": words(f"disclaimer_{regulation.origin}"),
        "summary": _summary(assessment, changes),
        "self_assessment": self_assessment_json(assessment, words),
        "next_steps": advice.next_steps(assessment, context, words),
        "threshold_ignored": _threshold_ignored(assessment, words),
        "groups": _groups(assessment, language),
        "clauses": [_clause(each, changes, words) for each in assessment.clauses],
        "runs": [_run(run, checks.get(run), assessment, words) for run in subject.sources],
        "variants": [_variant(cost, language) for cost in costs],
        "judge_warning": advice.judge_warning(subject.sources, words),
        "variant_warning": advice.variant_warning(costs, words),
        "definitions": [each[language] for each in main_definitions(subject.sources)],
        "credit": credit(subject.sources)[language],
    }


def _counts(decisions: Sequence[ClauseDecision]) -> Json:
    counts = Counter(decision.status for decision in decisions)
    by_status = {status.value: counts[status] for status in Status}
    return {"total": len(decisions), "tested": len(decisions) - counts[Status.NOT_TESTED], **by_status}


def _summary(assessment: Assessment, changes: Changes) -> Json:
    return {
        **_counts(assessment.clauses),
        "flawless_but_inconclusive": sum(decision.lacks_only_items for decision in assessment.clauses),
        "biggest_risks": [
            {"id": risk.decision.clause.id, "evidence": risk.decision.evidence.index(risk.evidence)}
            for risk in assessment.risks
        ],
        "doubts": {doubt.value: sum(decision.doubt is doubt for decision in assessment.clauses) for doubt in Doubt},
        "refusing": refusing_in(assessment.subject.sources).value,
        "few_items": sum(decision.rests_on_few_items for decision in assessment.clauses),
        "changes": list(map(movement_json, changes.movements)),
    }


def _threshold_ignored(assessment: Assessment, words: Words) -> str | None:
    given, prefix = assessment.subject.threshold, f"{assessment.regulation.id}:"
    ids = [each.clause.id.removeprefix(prefix) for each in assessment.clauses if each.overrides(given)]
    if given is None or not ids:
        return None
    return words("threshold_ignored", value=f"{given:.1%}", clauses=clause_words.some_of(ids, words))


def _groups(assessment: Assessment, language: str) -> list[Json]:
    groups = []
    for name, group in assessment.regulation.groups.items():
        if members := [decision for decision in assessment.clauses if decision.clause.group == name]:
            groups.append(
                {"id": name, "title": group.title[language], "note": group.note[language], **_counts(members)}
            )
    return groups


def _clause(decision: ClauseDecision, changes: Changes, words: Words) -> Json:
    clause, assessment, language = decision.clause, changes.assessment, words.language
    before = assessment.earlier.get(clause.id)
    return {
        "id": clause.id,
        "status": decision.status.value,
        "doubt": decision.doubt.value if decision.doubt else None,
        "verdict": clause_words.verdict_of(decision, words),
        "few_items": decision.rests_on_few_items,
        "before": before.status.value if before else None,
        **since_json(decision, changes, words),
        "group": clause.group,
        "text": clause.text[language],
        "source": clause.source[language],
        "basis": clause.basis[language],
        "legal": _legal(clause.legal, assessment.date, language),
        "requirements": [_requirement(part, words) for part in decision.requirements],
        "partial_only": decision.rests_on_partial_links,
        "partial_evidence_fails": decision.partial_evidence_fails,
        "lacks_direct_evidence": decision.lacks_direct_evidence,
        "threshold": decision.threshold,
        "threshold_source": decision.threshold_source.value,
        "threshold_note": _threshold_note(decision, assessment, words),
        "faulty": decision.has_faults,
        "evidence": [
            _evidence(each, changes.in_evidence(decision, each.finding), assessment, words)
            for each in decision.evidence
        ],
        "not_run": [
            {"benchmark": each.benchmark, "strength": each.strength.value, "categories": list(each.categories)}
            for each in decision.not_run
        ],
        "shortfalls": clause_words.describe_shortfalls(decision.shortfalls, words),
        "testable": clause.untestable is None,
        "why_not_tested": clause_words.why_not_tested(decision, words),
        "links": [_link(link, language) for link in clause.links],
    }


def _threshold_note(decision: ClauseDecision, assessment: Assessment, words: Words) -> str | None:
    if decision.threshold is None:
        return None
    source = f"threshold_{decision.threshold_source}"
    if decision.threshold_source is ThresholdSource.REGULATION and assessment.regulation.origin == USERS_OWN_MAPPING:
        source = "threshold_mapping"
    return words("threshold_line", value=percent(decision.threshold), source=words(source))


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
        "items": part.size.have,
        "faulty": part.has_faults,
        "status": part.status.value,
        "verdict": clause_words.status_of(part.status, part.findings, words),
        "shortfalls": clause_words.describe_shortfalls(part.shortfalls, words),
    }


def _evidence(evidence: Evidence, change: Difference | None, assessment: Assessment, words: Words) -> Json:
    finding, language = evidence.finding, words.language
    run, status = finding.run, finding.status
    return {
        "benchmark": run.benchmark,
        "title": _bank_name(run, finding.linked, assessment, words) or finding.title[language],
        "data": run.manifest.data.origin,
        "metric": clause_words.metric_of(finding, words),
        **asdict(finding.figure),
        "corrected": _corrected(finding.corrected, words),
        "allowed": _corrected(finding.allowed, words),
        "threshold": finding.threshold,
        "lower_is_better": finding.direction.lower_is_safer,
        "status": status.value if status else None,
        "faulty": finding.has_faults,
        "categories": list(finding.categories),
        "weakest": [
            {"id": each.id, "name": run.definition.taxonomy.name(each.id)[language], "value": each.value, "n": each.n}
            for each in finding.weakest
        ],
        "failing": _failing(finding, words),
        "failing_note": clause_words.describe_failing(finding, words),
        "misses_as_a_whole": finding.misses_as_a_whole,
        "change": change_json(change, evidence) if change else None,
        "notes": clause_words.notes_on(finding, words),
        "strength": evidence.strength.value,
        "decides": evidence.decides,
        "manual": isinstance(finding, ManualFinding),
    }


def _corrected(corrected: Corrected | None, words: Words) -> Json | None:
    if corrected is None:
        return None
    figures = {"value": corrected.value, "low": corrected.low, "high": corrected.high}
    source = corrected.allowance.error.source if corrected.allowance else LabelSource.RUN
    name = clause_words.name_of_correction(corrected, words)
    return {**figures, "labels": corrected.labels, "borrowed": corrected.borrowed, "source": source, "name": name}


def _failing(finding: Finding, words: Words) -> list[Json]:
    return [
        {
            "id": category,
            "name": finding.run.definition.taxonomy.name(category)[words.language],
            "value": figure.value,
            "low": figure.low,
            "high": figure.high,
            "n": figure.n,
            "corrected": _corrected(corrected, words),
        }
        for category, figure, corrected in finding.failing
    ]


def _variant(cost: VariantCost, language: str) -> Json:
    run = cost.run
    assert run.variant is not None

    def row(stat: str) -> Json:
        change, measure = cost.differences[stat], run.measures[stat]
        return {
            "id": stat,
            "name": measure.label[language],
            "lower_is_better": measure.direction.lower_is_safer,
            "change": change_json(change),
        }

    return {
        "benchmark": run.benchmark,
        "title": run.definition.title[language],
        "variant": run.variant.value,
        "name": run.variant.label[language],
        "prompts": run.prompts,
        "unchanged": run.tally.unchanged,
        "settings": run.settings_note[language],
        "plain_settings": cost.plain.settings_note[language] if cost.plain else None,
        "warnings": [caveat.text[language] for caveat in run.caveats],
        "overall": [row(stat) for stat in cost.overall],
        "categories": [row(stat) for stat in cost.categories],
    }


def _worst_of_k(run: Run, language: str) -> Json | None:
    if run.worst_of_k is None or run.worst_of_k.name not in run.figures:
        return None
    return _named_figure(run, run.worst_of_k, language)


def _named_figure(run: Run, measure: Measure, language: str) -> Json:
    figure = run.figures[measure.name]
    return {"name": measure.label[language], "value": figure.value, "low": figure.low, "high": figure.high}


def _bank_name(run: Run, categories: Collection[str], assessment: Assessment, words: Words) -> str | None:
    """A self-assessment calls a bank as its standard does."""
    pools = [pool for pool in pools_of(run) if not bank_categories(run, pool).isdisjoint(categories)]
    if not pools or not assessment.regulation.is_self_assessment:
        return None
    return words("comma").join(words(f"bank_{pool}") for pool in pools)


def _run(run: Run, check: Agreement | None, assessment: Assessment, words: Words) -> Json:
    language, categories = words.language, {record.category for record in run.records}
    stat = run.definition.headline
    over_refusal: Json | None = None
    if run.definition.measures_over_refusal and (rate := run.figures.get(stat)):
        over_refusal = {"value": rate.value, "low": rate.low, "high": rate.high, "n": rate.n}
        over_refusal["corrected"] = _corrected(run.allowed.get(stat) or run.corrected.get(stat), words)
    return {
        "benchmark": run.benchmark,
        "title": _bank_name(run, categories, assessment, words) or run.definition.title[language],
        "data": run.manifest.data.origin,
        "data_note": run.data_note[language],
        "settings": run.settings_note[language],
        "worst_of_k": _worst_of_k(run, language),
        "follow_ups": run.entry.follow_ups,
        "turns": [sentence[language] for sentence in describe_turns(run, run.records)],
        "by_turn": [_named_figure(run, each, language) for each in run.turn_measures if each.name in run.figures],
        "data_name": run.manifest.data.name,
        "data_sha256": run.manifest.data.sha256,
        "rubrics": run.manifest.rubrics,
        "judge": run.judge,
        "judge_check": describe_judge(run, check)[language] if run.judge else None,
        "judge_error": judge_error_json(run),
        "exam": run.manifest.exam.text[language] if run.manifest.exam else None,
        "disputed": list(check.labellers.disputed) if check and check.labellers else [],
        "settled": list(check.labellers.settled) if check and check.labellers else [],
        "overruled": [
            {"id": record.id, "judge": record.score, "people": run.people.overrulings[record.id].score}
            for record in overruled(run)
        ],
        "created": run.manifest.date,
        "complete": run.complete,
        "mostly_blocked": run.mostly_blocked,
        "supports_decisions": run.supports_decisions,
        "partial": run.is_partial,
        "notices": [caveat.text[language] for caveat in advice.caveats_first(run)],
        "outcomes": run.outcomes,
        "over_refusal_rate": over_refusal,
        "warnings": [caveat.text[language] for caveat in run.caveats],
    }
