"""A regulation's clauses as a gate's conditions."""

import datetime
from collections.abc import Sequence
from fnmatch import fnmatchcase

from helm_flames.decisions.clauses import decide_clause
from helm_flames.decisions.mapping_files import load_regulation
from helm_flames.decisions.sources import Subject, merge_sources
from helm_flames.errors import unknown
from helm_flames.reports.phrases import Words
from helm_flames.reports.report_json import _clause
from helm_flames.results.gate import Check
from helm_flames.results.policy import Clauses
from helm_flames.results.runs import Run


def check_clauses(runs: Sequence[Run], rule: Clauses) -> list[Check]:
    """Without a list, every clause that a benchmark can test. One that was not tested fails."""
    regulation = load_regulation(rule.regulation, runs)
    chosen = {} if rule.clauses else {clause.id: clause for clause in regulation.clauses if not clause.untestable}
    for value in rule.clauses:
        patterns = value.text(), f"{regulation.id}:{value.text()}"
        found = {each.id: each for each in regulation.clauses if any(fnmatchcase(each.id, p) for p in patterns)}
        if not found:
            raise value.error(unknown("clause", patterns[":" not in patterns[0]], (c.id for c in regulation.clauses)))
        chosen |= found
    subject = Subject(merge_sources(runs), threshold=rule.threshold)
    checks = []
    for clause in chosen.values():
        result = _clause(decide_clause(subject, regulation, clause), datetime.date.today(), Words("en"))
        figures = "; ".join(
            f"{row['title']} {row['value']:.4f} [{row['low']:.4f}, {row['high']:.4f}], n = {row['n']}"
            for row in result["evidence"]
            if row["decides"]
        )
        detail = f"{Words('en')(result['status'])}: {figures or result['why_not_tested']}"
        detail += "; too many of its items are unscored" * result["faulty"]
        condition = f"{clause.id} is {' or '.join(dict.fromkeys(rule.accept))}".replace("is meets", "meets")
        checks.append(Check(runs[0].label, condition, result["status"] in rule.accept and not result["faulty"], detail))
    return checks or [Check(runs[0].label, regulation.id, False, "Missing: no clause of it can be tested.")]
