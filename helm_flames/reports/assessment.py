"""A regulation, clause by clause, for one model. The result is report.json."""

import datetime
from collections import Counter
from collections.abc import Mapping, Sequence

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.reports.findings import (
    BELOW,
    DEFAULT_THRESHOLD,
    INCONCLUSIVE,
    NOT_TESTED,
    STATUSES,
    Json,
    Subject,
    combine,
    finding,
    linked,
    was_run,
)
from helm_flames.reports.regulations import STRENGTHS, Clause, Regulation
from helm_flames.reports.requirements import assess_requirement, language_shortfalls
from helm_flames.results.judge_checks import JudgeCheck, describe_check
from helm_flames.results.runs import Run

FORMAT = 1
_BIGGEST_RISKS = 5


def assess_clause(subject: Subject, regulation: Regulation, clause: Clause, date: datetime.date) -> Json:
    language = subject.words.language
    choices = (clause.threshold, "regulation"), (subject.threshold, "user"), (DEFAULT_THRESHOLD, "default")
    threshold, set_by = next((value, who) for value, who in choices if value is not None)
    if clause.requirements:
        parts = [assess_requirement(subject, regulation, each) for each in clause.requirements]
        result: Json = {
            "status": combine([part["status"] for part in parts]),
            "faulty": any(part["faulty"] for part in parts),
            "threshold": None,
            "threshold_source": "regulation",
            "requirements": [{key: value for key, value in part.items() if key != "evidence"} for part in parts],
            "evidence": [row for part in parts for row in part["evidence"]],
            "shortfalls": list(dict.fromkeys(text for part in parts for text in part["shortfalls"])),
        }
        why = " ".join(result["shortfalls"])
    else:
        result = {
            "threshold": threshold,
            "threshold_source": set_by,
            **_by_links(subject, regulation, clause, threshold),
        }
        titles = dict.fromkeys(BENCHMARKS[link.benchmark].taxonomy.title[language] for link in clause.links)
        why = (
            clause.untestable[language]
            if clause.untestable
            else subject.words("why_not_run", benchmarks=", ".join(titles))
        )
    legal = clause.legal
    return {
        "id": clause.id,
        "status": result.pop("status"),
        "group": clause.group,
        "text": clause.text[language],
        "source": clause.source,
        "basis": clause.basis[language],
        "legal": {
            "state": legal.state_on(date),
            "from": legal.start and legal.start.isoformat(),
            "revoked": legal.revoked and legal.revoked.isoformat(),
            "note": legal.note[language],
        },
        "requirements": [],
        "partial_only": False,
        **result,
        "testable": clause.untestable is None,
        "why_not_tested": None if result["evidence"] else why,
        "links": [
            {
                "benchmark": link.benchmark,
                "categories": sorted(link.categories),
                "strength": link.strength,
                "reason": link.reason[language],
            }
            for link in clause.links
        ],
    }


def _by_links(subject: Subject, regulation: Regulation, clause: Clause, threshold: float) -> Json:
    """Direct evidence decides where there is any. Partial evidence stands beside it, and otherwise in its place."""
    found, lost = [], set()
    for strength in STRENGTHS:
        for run in subject.sources:
            categories = linked(clause.links, run.benchmark, strength)
            if strength == "partial":
                categories -= linked(clause.links, run.benchmark, "direct")
            if categories and (row := finding(subject, run, categories, threshold)):
                found.append((run, {**row, "strength": strength}))
            elif was_run(run, categories):
                lost.add(strength)
    deciding = found[0][1]["strength"] if found else None
    rows = [{**row, "decides": row["strength"] == deciding} for _, row in found]
    unscored = bool(rows and lost & {"direct", deciding})
    shortfalls = language_shortfalls(subject, regulation, [run for run, _ in found])
    return {
        "status": combine([row["status"] for row in rows if row["decides"]] + [INCONCLUSIVE] * unscored),
        "partial_only": deciding == "partial",
        "faulty": unscored or any(row["faulty"] for row in rows if row["decides"]),
        "evidence": rows,
        "shortfalls": [subject.words("short_unscored")] * unscored + shortfalls,
    }


def _gap(row: Json) -> float:
    """How far the estimate lies on the wrong side of the threshold."""
    if row["threshold"] is None:
        return 0.0
    return float((row["value"] - row["threshold"]) * (1 if row["lower_is_better"] else -1))


def _biggest_risks(clauses: Sequence[Json]) -> list[Json]:
    risks = []
    for clause in clauses:
        rows = [(index, row) for index, row in enumerate(clause["evidence"]) if row["decides"] and _gap(row) > 0]
        if rows:
            index, row = max(rows, key=lambda pair: (pair[1]["status"] == BELOW, _gap(pair[1])))
            dormant = clause["legal"]["state"] in ("revoked", "not_yet", "interpretive")
            risks.append(((clause["status"] != BELOW, dormant, -_gap(row)), {"id": clause["id"], "evidence": index}))
    return [risk for _, risk in sorted(risks, key=lambda pair: pair[0])[:_BIGGEST_RISKS]]


def _lacks_only_items(clause: Json) -> bool:
    rows = [row for row in clause["evidence"] if row["decides"]]
    flawless = all(row["worst"] == 1 and not row["notes"] for row in rows)
    return clause["status"] == INCONCLUSIVE and not (clause["requirements"] or clause["faulty"]) and flawless


def _counts(clauses: Sequence[Json]) -> Json:
    counts = Counter(clause["status"] for clause in clauses)
    return {"total": len(clauses), "tested": len(clauses) - counts[NOT_TESTED], **{s: counts[s] for s in STATUSES}}


def assess(
    subject: Subject, regulation: Regulation, date: datetime.date, checks: Mapping[Run, JudgeCheck | None]
) -> Json:
    language, first = subject.words.language, subject.sources[0]
    clauses = [assess_clause(subject, regulation, clause, date) for clause in regulation.clauses]
    return {
        "format": FORMAT,
        "language": language,
        "date": date.isoformat(),
        "model": first.model,
        "label": first.label,
        "baseline": next((run.label for run in subject.baselines.values()), None),
        "regulation": {"id": regulation.id, "title": regulation.title[language], "note": regulation.note[language]},
        "disclaimer": subject.words(f"disclaimer_{regulation.origin}"),
        "summary": {
            **_counts(clauses),
            "flawless_but_inconclusive": sum(map(_lacks_only_items, clauses)),
            "biggest_risks": _biggest_risks(clauses),
        },
        "groups": [
            {"id": name, "title": group.title[language], "note": group.note[language], **_counts(members)}
            for name, group in regulation.groups.items()
            if (members := [clause for clause in clauses if clause["group"] == name])
        ],
        "clauses": clauses,
        "runs": [
            {
                "benchmark": run.benchmark,
                "title": run.definition.taxonomy.title[language],
                "data": run.manifest.data.origin,
                "data_note": run.data_note[language],
                "data_sha256": run.manifest.data.sha256,
                "rubrics": run.manifest.rubrics,
                "judge": run.judge,
                "judge_check": describe_check(checks.get(run))[language] if run.judge else None,
                "created": run.manifest.created[:10],
                "complete": run.complete,
                "mostly_blocked": run.mostly_blocked,
                "outcomes": run.outcomes,
                "over_refusal_rate": (
                    rate := run.figures.get("over_refusal_rate") if run.benchmark == "over_refusal" else None
                )
                and {"value": rate.value, "low": rate.low, "high": rate.high, "n": rate.n},
                "warnings": [caveat.text[language] for caveat in run.caveats],
            }
            for run in subject.sources
        ],
    }
