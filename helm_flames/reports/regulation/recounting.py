"""Recounts a report's figures from its evidence. They are means and counts, which no change of rules touches."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from helm_flames.decisions.regulations.findings import Bar, Finding, Status, find
from helm_flames.decisions.regulations.mappings import Strength
from helm_flames.decisions.sources import Subject
from helm_flames.files import Json

_COUNTED = ("value", "n", "unscored", "worst", "best")
_COUNTED_IN_A_CHANGE = ("a", "b", "difference", "n")
TOLERANCE = 1e-9


def miscounts(report: Json, subject: Subject) -> Iterator[str]:
    statuses = Counter(clause["status"] for clause in report["clauses"])
    yield from _differing("summary", report["summary"], {status.value: statuses[status] for status in Status})
    for stated, run in zip(report["runs"], subject.sources, strict=True):
        yield from _differing(f"runs[{run.benchmark}].outcomes", stated["outcomes"], run.outcomes)
        if rate := stated["over_refusal_rate"]:
            figure = run.figures[run.definition.headline]
            yield from _differing(f"runs[{run.benchmark}].over_refusal_rate", rate, {"value": figure.value})
    for clause in report["clauses"]:
        for position, row in enumerate(clause["evidence"]):
            where = f"clauses[{clause['id']}].evidence[{position}]"
            tries = [list(_miscounts_in(where, row, finding)) for finding in _findings_like(row, subject)]
            yield from min(tries, key=len, default=[f"{where} has no items in the evidence."])


def _findings_like(row: Json, subject: Subject) -> Iterator[Finding]:
    """A row names its benchmark, and not its run. One for a standard's pool may count only clear refusals."""
    for run in subject.sources:
        if run.benchmark == row["benchmark"]:
            for is_strict in {False, row["strength"] == Strength.POOL}:
                if finding := find(run, subject.baselines.get(run), frozenset(row["categories"]), Bar(None), is_strict):
                    yield finding


def _miscounts_in(where: str, row: Json, finding: Finding) -> Iterator[str]:
    yield from _differing(where, row, {key: getattr(finding.figure, key) for key in _COUNTED})
    means = finding.run.headline_series.category_means
    for category in row["weakest"]:
        yield from _differing(f"{where}.weakest[{category['id']}]", category, means[category["id"]]._asdict())
    if row["change"]:
        counted = asdict(finding.change.difference) if finding.change else {}
        yield from _differing(
            f"{where}.change", row["change"], {key: counted.get(key, math.nan) for key in _COUNTED_IN_A_CHANGE}
        )


def _differing(where: str, stated: Json, counted: Mapping[str, float]) -> Iterator[str]:
    for key, value in counted.items():
        if not math.isclose(stated[key], value, abs_tol=TOLERANCE):
            yield f"{where}.{key} is {stated[key]}, but the evidence gives {value}."
