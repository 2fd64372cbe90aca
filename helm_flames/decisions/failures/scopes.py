"""Which items a user means by a category, a stat or a clause."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from helm_flames.decisions.regulations.clauses import decide_clause
from helm_flames.decisions.regulations.mapping_files import all_ids, bundled_ids, load_regulation
from helm_flames.decisions.regulations.mappings import Clause, Regulation
from helm_flames.decisions.sources import Subject, merge_parts, same_data
from helm_flames.results.runs import Run
from helm_flames.results.trees import records_behind
from helm_flames.suites.finding import by_model
from helm_flames.taxonomy import matching, matching_in_part
from helm_flames.words import WordedError, joined, phrase, unknown_name

Scope = dict[Run, set[str]]
"""The ids of each run's items."""


def scope_of(runs: Sequence[Run], names: Sequence[str], regulation: Regulation | None = None) -> Scope:
    """The items under any of the names. With a regulation they are its clauses, and no name means all of them.

    A name without items is an error, since a list of no failures would pass for safety.
    """
    scope: Scope = {run: set() for run in runs}
    for name in names or ["*"]:
        found = _of_clauses(runs, regulation, name) if regulation else _of_name(runs, name.strip())
        if not any(found.values()):
            raise WordedError(phrase("nothing_under", name=name))
        for run, ids in found.items():
            scope[run] |= ids
    return scope


def _of_name(runs: Sequence[Run], name: str) -> Scope:
    found = {run: ids for run in runs if (ids := _named_in(run, name)) is not None}
    if found:
        return found
    regulation_id = name.partition(":")[0]
    if regulation_id in all_ids(runs):
        return _of_clauses(runs, load_regulation(regulation_id, runs), name if ":" in name else "*")
    regulations = [each for each in map(load_regulation, bundled_ids()) if each.has_clause(name)]
    if len(regulations) == 1:
        return _of_clauses(runs, regulations[0], name)
    if regulations:
        raise WordedError(phrase("clause_of_several", names=", ".join(f"{each.id}:{name}" for each in regulations)))
    if in_part := {run: nodes for run in runs if (nodes := matching_in_part(run.definition.taxonomy, name))}:
        return {run: _ids_under(run, {node.id for node in nodes}) for run, nodes in in_part.items()}
    known = [each for run in runs for node in run.definition.taxonomy.nodes.values() for each in (*node.names, node.id)]
    not_found = unknown_name(phrase("a_category_or_stat"), name, dict.fromkeys(known))
    raise WordedError(joined([not_found, phrase("how_to_name_a_clause")], "between_sentences"))


def _named_in(run: Run, name: str) -> set[str] | None:
    """None if the name means nothing in this run. Several categories may share one, and all of them count."""
    nodes = run.definition.taxonomy.nodes
    categories = {node.id for node in ([nodes[name]] if name in nodes else matching(nodes.values(), name))}
    if categories or any(record.category == name for record in run.records):
        return _ids_under(run, categories or {name})
    measures = [
        measure for measure in run.measures.values() if fnmatchcase(measure.name, name) or measure.has_label(name)
    ]
    return {record.id for measure in measures for record in records_behind(run, measure)} if measures else None


def _ids_under(run: Run, categories: set[str]) -> set[str]:
    below = categories | {
        node.id for node in run.definition.taxonomy.nodes.values() if categories.intersection(node.path)
    }
    return {record.id for record in run.records if record.category in below}


def _of_clauses(runs: Sequence[Run], regulation: Regulation, pattern: str) -> Scope:
    """The evidence that a report shows for them."""
    clauses = _clauses_named(regulation, pattern)
    scope: Scope = {run: set() for run in runs}
    for own in by_model(runs).values():
        subject = Subject(merge_parts(run for run in own if run.variant is None))
        findings = [each.finding for clause in clauses for each in decide_clause(subject, regulation, clause).evidence]
        for run in own:
            categories = {name for finding in findings if same_data(finding.run, run) for name in finding.categories}
            scope[run] = {record.id for record in run.records if record.category in categories}
    return scope


def _clauses_named(regulation: Regulation, pattern: str) -> list[Clause]:
    if clauses := regulation.clauses_matching(pattern):
        return clauses
    raise WordedError(regulation.unknown_clause(pattern))
