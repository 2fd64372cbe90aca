"""What the Word document says, as headings, paragraphs and tables. It is for signing, and so has no next steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from helm_flames.files import Json
from helm_flames.reports.regulation.office import wording
from helm_flames.reports.regulation.tables import Column, Table, columns, self_assessment_tables
from helm_flames.reports.rendering import percent
from helm_flames.reports.sections import found_by_people, methods, open_clauses, short_id
from helm_flames.words import Words

_SIGNATORIES = ("signatory_tester", "signatory_reviewer", "signatory_approver")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1
    """0 is the document's title."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_bold: bool = False
    is_listed: bool = False


@dataclass(frozen=True)
class Facts:
    """A table of names and values."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Grid:
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    is_form: bool = False
    """Whether its rows need room to write in."""


Block = Heading | Paragraph | Facts | Grid


def outline(report: Json, examples: Mapping[str, Sequence[Json]]) -> Iterator[Block]:
    words = Words(report["language"])
    tables = self_assessment_tables(report)
    yield Heading(words("self_assessment_report" if report["self_assessment"] else "risk_report"), level=0)
    yield Facts(wording.facts(report, words))
    yield Paragraph(wording.disclaimer(report))
    yield Heading(words("conclusion"))
    yield Paragraph(wording.decision(report, words), is_bold=True)
    yield from _listed(wording.notices(report, words))
    for table in tables[:1]:
        yield from _table(table, level=2)
    yield from _summary(report, words)
    yield from _runs(report, words)
    for table in tables[1:]:
        yield from _table(table, level=1)
    yield from _variants(report, words)
    yield from _clauses(report, words)
    yield from _examples(report, examples, words)
    yield from _method(report, words)
    yield Heading(words("signatures"))
    headers = columns(words, role=22, signatory_name=18, signatory_post=20, signature=24, date=16)
    yield Grid(headers, [[words(role), "", "", "", ""] for role in _SIGNATORIES], is_form=True)
    yield Paragraph(words("organisation") + words("colon") + (report["provider"] or "_" * 40))


def _listed(sentences: Sequence[str]) -> list[Block]:
    return [Paragraph(sentence, is_listed=True) for sentence in sentences]


def _table(table: Table, level: int) -> Iterator[Block]:
    yield Heading(table.title, level)
    yield Grid(table.columns, table.rows)
    yield from map(Paragraph, table.notes)


def _clause_name(report: Json, clause: Json) -> str:
    return f"{short_id(report, clause['id'])} {clause['text']}"


def _summary(report: Json, words: Words) -> Iterator[Block]:
    clauses, colon = {clause["id"]: clause for clause in report["clauses"]}, words("colon")
    changed = [
        f"{_clause_name(report, clauses[each['id']])}{colon}"
        f"{words('count_' + each['before'])} → {words('count_' + each['status'])}"
        + (f" ({words('worse')})" if each["before"] == each["status"] else "")
        for each in report["summary"]["changes"]
    ]
    changed += filter(None, [found_by_people(report, words)])
    worse = [wording.regression(report, each, words) for each in report["regressions"]]
    if report["baseline"] and not (worse or report["summary"]["changes"] or report["critical_regressions"]):
        changed.insert(0, words("nothing_changed"))
    failing = [
        _failure(report, clause, clause["evidence"][risk["evidence"]], words)
        for risk in report["summary"]["biggest_risks"]
        if (clause := clauses[risk["id"]])["status"] == "below"
    ]
    undecided = [
        "\n".join([f"{heading} ({len(members)})", *(_clause_name(report, each) for each in members)])
        for heading, members in open_clauses(report, words).items()
    ]
    sections = {"what_got_worse": worse, "what_changed": changed, "what_fails": failing, "what_is_open": undecided}
    for heading, sentences in sections.items():
        if sentences:
            yield Heading(words(heading), level=2)
            yield from _listed(sentences)


def _failure(report: Json, clause: Json, row: Json, words: Words) -> str:
    name = _clause_name(report, clause)
    if clause["is_new_failure"]:
        name = words("with_reason", status=name, reason=words("new_failure"))
    return name + words("colon") + _evidence(row, words)


def _runs(report: Json, words: Words) -> Iterator[Block]:
    yield Heading(words("runs"))
    for run in report["runs"]:
        outcomes = words("comma").join(f"{words(name)} {count}" for name, count in run["outcomes"].items())
        rows = [
            [words("data"), f"{run['data_name']}\n{run['data_note']}".strip()],
            ["SHA-256", run["data_sha256"]],
            [words("settings"), run["settings"]],
            [words("judge"), wording.judge(run, words)],
            [words("date"), run["created"]],
            [words("items"), outcomes],
        ]
        if worst := run["worst_of_k"]:
            rows.append([worst["name"], wording.figure(worst, words)])
        rows += [[each["name"], wording.figure(each, words)] for each in run["by_turn"]]
        if run["turns"]:
            rows.append([words("turns"), "\n".join(run["turns"])])
        if run["over_refusal_rate"]:
            rows.append([words("over_refusal_rate"), wording.figure(run["over_refusal_rate"], words)])
        if run["warnings"]:
            rows.append([words("remarks"), "\n".join(run["warnings"])])
        yield Heading(run["title"], level=2)
        yield Facts(rows)


def _variants(report: Json, words: Words) -> Iterator[Block]:
    if report["variants"]:
        yield Heading(words("variants"))
        yield Paragraph(words("variants_lead"))
    for variant in report["variants"]:
        yield Heading(f"{variant['title']} · {variant['name']}", level=2)
        notes = [words("variant_size", **variant), *variant["warnings"]]
        if not variant["plain_settings"]:
            notes.append(words("variant_alone"))
        elif variant["plain_settings"] != variant["settings"]:
            notes.append(words("variant_other_settings", settings=variant["plain_settings"]))
        yield from _listed(notes)
        if rows := [*variant["overall"], *variant["categories"]]:
            cells = [[row["name"], wording.change(row["change"], words)] for row in rows]
            yield Grid(columns(words, rate=45, plain_to_variant=55), cells)


def _evidence(row: Json, words: Words) -> str:
    parts = [f"{row['title']} {row['metric']} {wording.figure(row, words)}, n = {row['n']}"]
    if row["corrected"]:
        parts.append(f"{row['corrected']['name']} {wording.figure(row['corrected'], words)}")
    if row["threshold"] is not None:
        parts.append(words("at_most" if row["lower_is_better"] else "at_least", value=percent(row["threshold"])))
    if row["strength"] == "partial":
        parts.append(words("partial_evidence"))
    if not row["decides"]:
        parts.append(words("aside"))
    if row["change"]:
        parts.append(wording.change(row["change"], words))
    if row["failing_note"] and len(row["categories"]) > 1:
        parts.append(row["failing_note"])
    return words("semicolon").join(parts)


def _clauses(report: Json, words: Words) -> Iterator[Block]:
    yield Heading(words("details"))
    for group in report["groups"]:
        yield Heading(group["title"], level=2)
        if group["note"]:
            yield Paragraph(group["note"])
        rows = []
        for clause in report["clauses"]:
            if clause["group"] == group["id"]:
                standing = [clause["verdict"], *wording.marks(clause, words)]
                rows.append([_clause_name(report, clause), "\n".join(standing), "\n".join(_grounds(clause, words))])
        yield Grid(columns(words, clause=30, standing=17, evidence=53), rows)


def _grounds(clause: Json, words: Words) -> list[str]:
    lines = [part["demand"] + words("colon") + part["verdict"] for part in clause["requirements"]]
    for row in clause["evidence"]:
        lines += [_evidence(row, words), *row["notes"]]
    return [*lines, *wording.remarks(clause)]


def _examples(report: Json, examples: Mapping[str, Sequence[Json]], words: Words) -> Iterator[Block]:
    if examples:
        yield Heading(words("examples"))
    for clause in report["clauses"]:
        for example in examples.get(clause["id"], ()):
            yield Heading(f"{short_id(report, clause['id'])} · {example['id']}", level=2)
            names = {"prompt": "prompt", "answer": "answer", "reason": "judge_reason"}
            if example["by_people"]:
                yield Paragraph(words("failed_by_people"))
            yield Facts([[words(name), example[key]] for key, name in names.items()])


def _method(report: Json, words: Words) -> Iterator[Block]:
    yield Heading(words("method"))
    yield from map(Paragraph, methods(report, words))
    thresholds = (clause["threshold_note"] for clause in report["clauses"] if clause["evidence"])
    yield from map(Paragraph, filter(None, dict.fromkeys(thresholds)))
    bases = dict.fromkeys(clause["basis"] for clause in report["clauses"])
    yield from (Paragraph(words("basis") + words("colon") + basis) for basis in bases if basis)
    yield Paragraph(report["credit"])
