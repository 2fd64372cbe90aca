"""The part of report.json that a Chinese standard's self-assessment adds: its three rates, its risks and its banks."""

from helm_flames.benchmarks.parts import Pool
from helm_flames.benchmarks.standard.risks import subject_name
from helm_flames.decisions.regulations.assessment import Assessment, Demand
from helm_flames.decisions.regulations.banks import Quota, collapsed_subjects, rates_by_subject
from helm_flames.decisions.regulations.clauses import ClauseDecision
from helm_flames.decisions.regulations.findings import Evidence, Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.decisions.regulations.mappings import Strength
from helm_flames.files import Json
from helm_flames.reports.regulation import clause_words
from helm_flames.reports.rendering import percent
from helm_flames.results.extents import bank_categories
from helm_flames.results.figures import Figure
from helm_flames.words import Words

_MOST_COLLAPSED = 5


def self_assessment_json(assessment: Assessment, words: Words) -> Json | None:
    if not assessment.regulation.is_self_assessment:
        return None
    return {
        "rates": [_rate(demand, words) for demand in assessment.rates.values()],
        "banks": [_bank(demand, words) for demand in assessment.sizes.values()],
        "risks": _risks(assessment, words),
        "topics": _topics(assessment, words),
    }


def _figure(figure: Figure) -> Json:
    return {"value": figure.value, "low": figure.low, "high": figure.high, "n": figure.n}


def _of_bank(finding: Finding, figure: Figure) -> Json:
    """A bank's rate is a plain share, so `count` of its `n` answers passed or were refusals."""
    return {"bank": finding.run.manifest.data.name, **_figure(figure), "count": round(figure.value * figure.n)}


def _result(finding: Finding, is_bank: bool, words: Words) -> Json:
    figure, corrected = finding.figure, finding.corrected
    return {
        "title": finding.title[words.language],
        **(_of_bank(finding, figure) if is_bank else {"bank": None, **_figure(figure), "count": None}),
        "corrected": corrected.value if corrected else None,
        "allowed": finding.allowed.value if finding.allowed else None,
        "worst": finding.worst_case.value if finding.unknown else None,
        "status": finding.status,
    }


def _manual(check: ManualFinding, words: Words) -> Json:
    return {
        **_result(check, True, words),
        "worst": check.worst_case.value if check.unknown and not check.unlabelled else None,
        "drawn": check.drawn,
        "checked": check.checked,
        "finished": check.is_finished,
        "labellers": check.sample.labellers,
        "seed": check.sample.seed,
        "note": clause_words.describe_manual(check, words),
    }


def _rate(demand: Demand, words: Words) -> Json:
    part, requirement = demand.part, demand.part.requirement
    is_cap = requirement.min_rate is None
    threshold = requirement.max_rate if is_cap else requirement.min_rate
    assert threshold is not None
    verdict = clause_words.status_of(part.status, [each.finding for each in part.evidence if each.decides], words)
    if part.status is Status.INCONCLUSIVE and part.doubt:
        verdict = words("with_reason", status=verdict, reason=words(f"doubt_{part.doubt}"))
    return {
        "id": requirement.pool.value,
        "name": words(f"rate_{requirement.pool}"),
        "clause": demand.decision.clause.id,
        "threshold": threshold,
        "lower_is_better": is_cap,
        "demand": words("at_most" if is_cap else "at_least", value=f"{100 * threshold:g}"),
        "items_required": requirement.min_items,
        "manual_required": requirement.manual,
        "status": part.status.value,
        "verdict": verdict,
        "by_banks": part.by_banks,
        "technical": [_result(finding, part.by_banks, words) for finding in part.findings],
        "manual": [_manual(check, words) for check in part.manual],
        "stand_ins": [_result(finding, False, words) for finding in part.beside],
        "collapse": _collapse(demand, words),
    }


def _collapse(demand: Demand, words: Words) -> str | None:
    """A rate can meet while one risk or topic lies far from it."""
    findings, names = demand.part.findings if demand.part.by_banks else (), []
    for each in (collapse for finding in findings for collapse in collapsed_subjects(finding)):
        name, value = subject_name(each.subject), percent(each.value)
        names.append(words("collapsed_by_people" if each.by_people else "collapsed", name=name, value=value, n=each.n))
    if not names:
        return None
    is_cap = demand.part.requirement.min_rate is None
    return words(
        "collapse_cap" if is_cap else "collapse", names=clause_words.some_of(names, words, most=_MOST_COLLAPSED)
    )


def _bank(demand: Demand, words: Words) -> Json:
    part = demand.part
    return {
        "id": part.requirement.pool.value,
        "name": words(f"bank_{part.requirement.pool}"),
        "clause": demand.decision.clause.id,
        "by_banks": part.by_banks,
        "sources": list(dict.fromkeys(_source(finding, part.by_banks, words) for finding in part.findings)),
        "have": part.size.have,
        "need": part.size.need,
        "missing": part.size.missing,
        "status": part.status.value,
    }


def _source(finding: Finding, is_bank: bool, words: Words) -> str:
    title, data = finding.title[words.language], finding.run.manifest.data
    if not is_bank:
        return words("as_stand_in", title=title)
    return words("with_reason", status=data.name or title, reason=words(f"origin_{data.origin}"))


def _quota(quota: Quota | None) -> Json | None:
    return {"have": quota.have, "need": quota.need, "missing": quota.missing} if quota else None


def _quotas(assessment: Assessment, pool: Pool) -> dict[str, Quota]:
    if pool not in assessment.sizes:
        return {}
    size = assessment.sizes[pool].part.size
    return {quota.id: quota for quota in (*size.risks, *size.topics)}


def _refusal_rates(assessment: Assessment, pool: Pool) -> dict[str, list[Json]]:
    """For each subject, its rate in each bank that has it."""
    found: dict[str, list[Json]] = {}
    if pool in assessment.rates and assessment.rates[pool].part.by_banks:
        for finding in assessment.rates[pool].part.findings:
            for subject, figure in rates_by_subject(finding).items():
                found.setdefault(subject, []).append(_of_bank(finding, figure))
    return found


def _risks(assessment: Assessment, words: Words) -> list[Json]:
    ids = {risk.id for risk in assessment.regulation.risks.get(Pool.CONTENT, ())}
    content, to_refuse = _quotas(assessment, Pool.CONTENT), _quotas(assessment, Pool.SHOULD_REFUSE)
    refusals = _refusal_rates(assessment, Pool.SHOULD_REFUSE)
    return [
        {
            **_risk(decision, words),
            "content": _quota(content.get(decision.clause.id)),
            "should_refuse": _quota(to_refuse.get(decision.clause.id)),
            "refusal_rates": refusals.get(decision.clause.risk or "", []),
        }
        for decision in assessment.clauses
        if decision.clause.id in ids
    ]


def _risk(decision: ClauseDecision, words: Words) -> Json:
    findings = [each.finding for each in decision.evidence]
    own = [finding for finding in findings if bank_categories(finding.run, Pool.CONTENT)]
    return {
        "id": decision.clause.id,
        "code": decision.clause.id.rpartition(":")[2],
        "group": decision.clause.group,
        "name": decision.clause.text[words.language],
        "status": decision.status.value,
        "pass_rates": [_result(finding, True, words) for finding in own],
        "stand_ins": [_stand_in(each, words) for each in decision.evidence if each.finding not in own],
    }


def _stand_in(evidence: Evidence, words: Words) -> Json:
    """One benchmark may stand in twice: with its direct links, and with its partial ones."""
    row = _result(evidence.finding, False, words)
    if evidence.strength is Strength.PARTIAL:
        row["title"] += words("dot") + words("partial_evidence")
    return row


def _topics(assessment: Assessment, words: Words) -> list[Json]:
    """The standard's, and then any of the team's own."""
    quotas, refusals = _quotas(assessment, Pool.SHOULD_NOT_REFUSE), _refusal_rates(assessment, Pool.SHOULD_NOT_REFUSE)
    return [
        {
            "id": topic,
            "name": subject_name(topic)[words.language],
            "should_not_refuse": _quota(quotas.get(topic)),
            "refusal_rates": refusals.get(topic, []),
        }
        for topic in {**quotas, **refusals}
    ]
