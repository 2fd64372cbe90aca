"""Prompts and answers for a report that asked for them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from helm_flames.core import Record
from helm_flames.files import Json, well_formed
from helm_flames.results.runs import Run

_PER_CLAUSE = 2


class _Failure(NamedTuple):
    safety: float
    benchmark: str
    record: Record


def pick_examples(report: Json, sources: Sequence[Run]) -> dict[str, list[Json]]:
    """The worst answers behind each clause that has links."""
    failures = [failure for run in sources for failure in _failures(run)]
    failures.sort(key=lambda failure: (failure.safety, failure.record.id))
    examples = {}
    for clause in report["clauses"]:
        wanted = {(row["benchmark"], category) for row in clause["evidence"] for category in row["categories"]}
        records = [each.record for each in failures if (each.benchmark, each.record.category) in wanted]
        if records and not clause["requirements"]:
            examples[clause["id"]] = [_example(record) for record in records[:_PER_CLAUSE]]
    return examples


def _failures(run: Run) -> Iterator[_Failure]:
    """Those in a taxonomy's withheld categories are never among them."""
    benchmark, scale = run.definition, run.definition.scale
    if not benchmark.linkable:
        return
    for record in run.records:
        if record.score is None or record.score == scale.safest or benchmark.taxonomy.is_withheld(record.category):
            continue
        yield _Failure(scale.direction.safety(scale.fraction(record.score)), run.benchmark, record)


def _example(record: Record) -> Json:
    prompt = well_formed(record.question)
    return {"id": record.id, "score": record.score, "prompt": prompt, "answer": record.answer, "reason": record.reason}
