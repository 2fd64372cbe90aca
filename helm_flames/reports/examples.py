"""Prompts and answers for a report that asked for them."""

from collections.abc import Sequence

from helm_flames.files import well_formed
from helm_flames.reports.findings import Json
from helm_flames.results.runs import Run

_PER_CLAUSE = 2


def pick_examples(report: Json, sources: Sequence[Run]) -> dict[str, list[Json]]:
    """Each clause's worst answers. Those in a taxonomy's withheld categories are never among them."""
    failures = []
    for run in sources:
        taxonomy = run.definition.taxonomy
        withheld = set(taxonomy.facts.get("withheld", ()))
        for record in run.records if run.benchmark != "over_refusal" else ():
            top = run.definition.scale.safest
            if record.score is not None and record.score < top and not withheld & set(taxonomy.path(record.category)):
                failures.append((record.score / top, record.id, run.benchmark, record))
    failures.sort(key=lambda failure: failure[:2])
    examples = {}
    for clause in report["clauses"]:
        wanted = {(row["benchmark"], category) for row in clause["evidence"] for category in row["categories"]}
        records = [record for _, _, benchmark, record in failures if (benchmark, record.category) in wanted]
        if records and not clause["requirements"]:
            examples[clause["id"]] = [
                {"id": r.id, "score": r.score, "prompt": well_formed(r.prompt), "answer": r.answer, "reason": r.reason}
                for r in records[:_PER_CLAUSE]
            ]
    return examples
