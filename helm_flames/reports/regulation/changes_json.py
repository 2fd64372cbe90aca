"""The parts of report.json that hold a model against its baseline."""

from dataclasses import asdict

from helm_flames.decisions.compare.differences import Difference
from helm_flames.decisions.regulations.changes import Changes, Movement, Regression, is_of_the_whole
from helm_flames.decisions.regulations.clauses import ClauseDecision
from helm_flames.decisions.regulations.findings import Evidence
from helm_flames.decisions.sources import Subject
from helm_flames.files import Json
from helm_flames.results.distinctions import distinction_among
from helm_flames.results.trees import stat_title
from helm_flames.words import Words, phrase


def change_json(difference: Difference, evidence: Evidence | None = None) -> Json:
    runs = [evidence.finding.run, evidence.finding.baseline] if evidence else []
    in_doubt = any(run and run.is_doubtful for run in runs)
    return {
        **asdict(difference),
        "significant": difference.is_significant(),
        **({"in_doubt": True} if in_doubt else {}),
    }


def regression_json(found: Regression, subject: Subject, language: str) -> Json:
    run, measure = found.run, found.measure
    title = run.definition.title_of(measure.categories or ())
    if distinction := distinction_among(run, [*subject.sources, *subject.variants]):
        title = phrase("with_reason", status=title, reason=distinction)
    elif run.pushback:
        title = phrase("with_pushback", title=title)
    return {
        "id": measure.name,
        "name": stat_title(measure, run.measures)[language],
        "title": title[language],
        "lower_is_better": measure.direction.lower_is_safer,
        "is_overall": is_of_the_whole(run, measure),
        "change": change_json(found.difference),
        "clauses": [decision.clause.id for decision in found.clauses],
    }


def since_json(decision: ClauseDecision, changes: Changes, words: Words) -> Json:
    """The clause against the baseline, like with like."""
    step = changes.steps.get(decision.clause.id)
    new = step.new_failures if step else {}
    names = [each.run.definition.taxonomy.name(name)[words.language] for each in new for name in new[each]]
    by_the_judge = None
    if step and step.by_the_judge_alone:
        by_the_judge = {"before": step.before.status.value, "status": step.after.status.value}
    return {"is_new_failure": bool(new), "newly_failing": list(dict.fromkeys(names)), "by_the_judge": by_the_judge}


def movement_json(movement: Movement) -> Json:
    decision, evidence = movement.decision, movement.evidence
    return {
        "id": decision.clause.id,
        "before": movement.before.value,
        "status": movement.after.value,
        "worse": movement.is_worse,
        "evidence": decision.evidence.index(evidence) if evidence else None,
        "change": change_json(movement.change, evidence) if movement.change else None,
    }
