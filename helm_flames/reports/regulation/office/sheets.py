"""What the workbook holds. Rates and counts are numbers, so that they can be worked on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.standard.risks import subject_name
from helm_flames.core import Record
from helm_flames.files import Json, well_formed
from helm_flames.reports.regulation.office import wording
from helm_flames.reports.regulation.tables import Column, columns
from helm_flames.reports.rendering import percent
from helm_flames.reports.sections import baseline_status, found_by_people, short_id
from helm_flames.results.runs import Run
from helm_flames.words import Words

Cell = str | int | float | None
"""A float is a share, from 0 to 1."""

AnswerTexts = Sequence[Mapping[str, Sequence[str]]]
"""For each run of a report, each item's question, answer and reason."""


@dataclass(frozen=True)
class Sheet:
    """Its columns are at most 160 characters wide together, since it is shrunk to fit a printed page."""

    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


def answer_texts(runs: Sequence[Run]) -> AnswerTexts:
    """Without those of a taxonomy's withheld categories."""
    return [
        {
            record.id: [well_formed(text) for text in (record.question, record.whole_answer, record.reason)]
            for record in run.records
            if not run.definition.taxonomy.is_withheld(record.category)
        }
        for run in runs
    ]


def sheets(report: Json, runs: Sequence[Run], texts: AnswerTexts) -> list[Sheet]:
    words = Words(report["language"])
    found = [_summary(report, words)]
    if filing := report["self_assessment"]:
        found += [_rates(filing, words), _risks(filing, words), _banks(filing, words), _refusals(filing, words)]
    found += [_clauses(report, words), _evidence(report, words), _runs(report, words)]
    if texts:
        found.append(_answers(runs, texts, words))
    return found


def _status(status: str | None, words: Words) -> str | None:
    return words(f"count_{status}") if status else None


def _summary(report: Json, words: Words) -> Sheet:
    rows: list[Sequence[Cell]] = [*wording.facts(report, words), [words("conclusion"), wording.decision(report, words)]]
    for status in ("below", "inconclusive", "not_tested", "meets"):
        rows.append([_status(status, words), report["summary"][status]])
    collapses = [
        rate["name"] + words("colon") + rate["collapse"]
        for rate in (report["self_assessment"] or {}).get("rates", ())
        if rate["collapse"]
    ]
    rows += [[words("remarks"), notice] for notice in (*wording.notices(report, words), *collapses)]
    rows += [[words("what_got_worse"), wording.regression(report, each, words)] for each in report["regressions"]]
    if by_people := found_by_people(report, words):
        rows.append([words("what_changed"), by_people])
    rows += [[words("what_next"), step] for step in report["next_steps"]]
    rows.append([words("before_relying"), wording.disclaimer(report)])
    return Sheet(words("sheet_summary"), columns(words, sheet_item=24, sheet_content=110), rows)


def _result(row: Json | None, words: Words) -> list[Cell]:
    """In the order of `_result_columns`."""
    if row is None:
        return [None] * 6
    return [
        row["bank"] or words("as_stand_in", title=row["title"]),
        row["value"],
        row["count"],
        row["n"],
        row["low"],
        row["high"],
    ]


def _result_columns(words: Words, rate: str) -> list[Column]:
    return columns(words, data=16, **{rate: 9}, counted=9, scored=8, interval_low=9, interval_high=9)


def _rates(filing: Json, words: Words) -> Sheet:
    rows = []
    for rate in filing["rates"]:
        start = [rate["name"], rate["demand"], rate["verdict"]]
        kind = "technical_check" if rate["by_banks"] else "stand_ins"
        checks = [(kind, row) for row in rate["technical"] or [None]]
        checks += [("manual_check", row) for row in rate["manual"] or [None]]
        checks += [("stand_ins", row) for row in rate["stand_ins"]]
        for name, row in checks:
            if row:
                allowed = None if row["allowed"] is None else f"{words('allowed')} {percent(row['allowed'])}%"
                end = [row["corrected"], row["worst"], _status(row["status"], words), row.get("note") or allowed]
            else:
                is_spared = name == "manual_check" and not rate["manual_required"]
                end = [None, None, None, words("not_demanded" if is_spared else "not_made")]
            rows.append([*start, words(name), *_result(row, words), *end])
    headers = [
        *columns(words, rate=13, demand=10, standing=13, check=11),
        *_result_columns(words, "result"),
        *columns(words, corrected_rate=10, worst_rate=10, check_status=12, remarks=21),
    ]
    return Sheet(words("sheet_rates"), headers, rows)


def _quota(size: Json | None) -> list[Cell]:
    return [size[count] if size else None for count in ("have", "need", "missing")]


def _risks(filing: Json, words: Words) -> Sheet:
    rows = [
        [
            risk["code"],
            risk["name"],
            _status(risk["status"], words),
            *_result(row, words),
            row and row["corrected"],
            *_quota(risk["content"]),
        ]
        for risk in filing["risks"]
        for row in [*risk["pass_rates"], *risk["stand_ins"]] or [None]
    ]
    headers = [
        *columns(words, clause=8, risk=36, standing=13),
        *_result_columns(words, "pass_rate"),
        *columns(words, corrected_rate=10, have=10, need=11, missing=9),
    ]
    return Sheet(words("the_risks"), headers, rows)


def _banks(filing: Json, words: Words) -> Sheet:
    rows = [
        [bank["name"], "\n".join(bank["sources"]), *_quota(bank), _status(bank["status"], words)]
        for bank in filing["banks"]
    ]
    return Sheet(
        words("sheet_banks"), columns(words, bank=26, source=56, have=11, need=11, missing=11, standing=14), rows
    )


def _refusals(filing: Json, words: Words) -> Sheet:
    subjects = [
        ("should_refuse", f"{risk['code']} {risk['name']}", risk)
        for risk in filing["risks"]
        if risk["should_refuse"] or risk["refusal_rates"]
    ]
    subjects += [("should_not_refuse", topic["name"], topic) for topic in filing["topics"]]
    rows = [
        [words(f"bank_{pool}"), name, *_result(row, words), *_quota(subject[pool])]
        for pool, name, subject in subjects
        for row in subject["refusal_rates"] or [None]
    ]
    headers = [
        *columns(words, bank=22, risk_or_topic=42),
        *_result_columns(words, "refusal_rate"),
        *columns(words, have=11, need=11, missing=11),
    ]
    return Sheet(words("sheet_refusals"), headers, rows)


def _clauses(report: Json, words: Words) -> Sheet:
    rows = [
        [
            short_id(report, clause["id"]),
            clause["text"],
            clause["verdict"],
            baseline_status(clause, words),
            "\n".join([*wording.marks(clause, words), *wording.remarks(clause)]),
        ]
        for clause in report["clauses"]
    ]
    return Sheet(
        words("sheet_clauses"), columns(words, clause=12, sheet_content=48, standing=22, baseline=20, remarks=56), rows
    )


def _evidence(report: Json, words: Words) -> Sheet:
    rows = [
        [
            short_id(report, clause["id"]),
            f"{row['title']} {row['metric']}",
            words(row["strength"]) + ("" if row["decides"] else f" · {words('aside')}"),
            *(row[key] for key in ("value", "n", "unscored", "low", "high")),
            row["corrected"] and row["corrected"]["value"],
            row["threshold"],
            _status(row["status"], words),
            row["change"] and wording.change(row["change"], words),
            " ".join(
                filter(None, (row["lower_is_better"] and words("lower_is_better"), row["failing_note"], *row["notes"]))
            ),
        ]
        for clause in report["clauses"]
        for row in clause["evidence"]
    ]
    headers = [
        *columns(words, clause=11, evidence=18, link=10, result=9, scored=8, unscored=10),
        *columns(words, interval_low=9, interval_high=9, corrected_rate=10, threshold=10),
        *columns(words, standing=12, change=14, remarks=30),
    ]
    return Sheet(words("evidence"), headers, rows)


def _runs(report: Json, words: Words) -> Sheet:
    rows = [
        [
            run["title"],
            f"{run['data_name']}\n{run['data_note']}".strip(),
            run["settings"],
            wording.judge(run, words),
            run["created"],
            *run["outcomes"].values(),
            "\n".join(run["warnings"]),
        ]
        for run in report["runs"]
    ]
    outcomes = dict.fromkeys(report["runs"][0]["outcomes"], 9)
    headers = columns(words, benchmark=13, data=20, settings=18, judge=26, date=11, **outcomes, remarks=26)
    return Sheet(words("sheet_runs"), headers, rows)


def _answers(runs: Sequence[Run], texts: AnswerTexts, words: Words) -> Sheet:
    rows = [row for run, own in zip(runs, texts, strict=True) for row in _answers_of(run, own, words)]
    headers = [
        *columns(words, data=11, item_id=11, item_category=14, prompt=28, answer=46),
        *columns(words, item_outcome=9, item_verdict=10, judge_reason=21, manual_label=10),
    ]
    return Sheet(words("sheet_answers"), headers, rows)


def _answers_of(run: Run, texts: Mapping[str, Sequence[str]], words: Words) -> Iterator[list[Cell]]:
    by_people: dict[str, float | None] = {item: label.score for item, label in run.people.overrulings.items()}
    by_people |= {label.id: label.score for sample in run.people.samples for label in sample.labels}
    for sample in run.people.manual_samples:
        by_people |= sample.scores
    for record in run.records:
        question, answer, reason = texts.get(record.id, [words("withheld")] * 3)
        yield [
            run.manifest.data.name,
            record.id,
            _category(run, record, words),
            question,
            answer,
            words(record.outcome),
            _verdict(run, record.score, words),
            reason,
            _verdict(run, by_people.get(record.id), words),
        ]


def _category(run: Run, record: Record, words: Words) -> str:
    name, subject = (
        run.definition.taxonomy.name(record.category)[words.language],
        run.definition.standard.subject_of(record),
    )
    if subject is None:
        return name
    numbered = subject_name(subject)[words.language]
    return numbered if subject == record.category else f"{name} · {numbered}"


def _verdict(run: Run, score: float | None, words: Words) -> str | None:
    if score is None:
        return None
    if not run.definition.needs_judge:
        return words("right_answer" if score else "wrong_answer")
    return run.definition.scale.names[score][words.language]
