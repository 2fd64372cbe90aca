"""A report's tables for reading, as plain text. The Markdown page, the document and the terminal share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from helm_flames.files import Json
from helm_flames.reports.rendering import percent
from helm_flames.words import Words

NOTHING = "–"


class Column(NamedTuple):
    header: str
    width: int
    """Relative to the others."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def self_assessment_tables(report: Json) -> list[Table]:
    """The three rates first. None for another regulation."""
    filing, words = report["self_assessment"], Words(report["language"])
    if filing is None:
        return []
    tables = [_rates(filing, words), _banks(filing, words), _risks(filing, words), _topics(filing, words)]
    return [table for table in tables if table.rows]


def columns(words: Words, **widths: int) -> list[Column]:
    """Each is named by the key of its header."""
    return [Column(words(key), width) for key, width in widths.items()]


def _share(row: Json, words: Words) -> str:
    counted = f"n = {row['n']}" if row["count"] is None else f"{row['count']}/{row['n']}"
    parts = [f"{percent(row['value'])}% ({counted})"]
    if row.get("corrected") not in (None, row["value"]):
        parts.append(f"{words('corrected')} {percent(row['corrected'])}%")
    if row.get("allowed") is not None:
        parts.append(f"{words('allowed')} {percent(row['allowed'])}%")
    if row.get("worst") is not None:
        parts.append(words("at_worst", value=percent(row["worst"])))
    return words("semicolon").join(parts)


def _shares(rows: Sequence[Json], words: Words, always_named: bool = False) -> list[str]:
    """A stand-in is called so, and a bank is named where there are several."""
    lines = []
    for row in rows:
        if row["bank"] is None:
            lines.append(words("as_stand_in", title=row["title"]) + words("colon") + _share(row, words))
        elif always_named or len(rows) > 1:
            lines.append(row["bank"] + words("colon") + _share(row, words))
        else:
            lines.append(_share(row, words))
    return lines


def _cell(lines: Sequence[str]) -> str:
    return "\n".join(lines) or NOTHING


def _manual(rate: Json, words: Words) -> str:
    if not rate["manual"]:
        return words("not_made" if rate["manual_required"] else "not_demanded")
    lines = _shares(rate["manual"], words, always_named=len(rate["technical"]) > 1)
    for check in rate["manual"]:
        if not check["finished"]:
            need = max(check["drawn"], rate["items_required"])
            lines.append(words("unfinished", checked=check["checked"], need=need))
    return _cell(lines)


def _rates(filing: Json, words: Words) -> Table:
    rows, notes = [], []
    for rate in filing["rates"]:
        technical = _cell(_shares(rate["technical"], words))
        rows.append([rate["name"], rate["demand"], technical, _manual(rate, words), rate["verdict"]])
        about = [rate["collapse"], *(check["note"] for check in rate["manual"])]
        if any(about):
            notes.append(rate["name"] + words("colon") + " ".join(filter(None, about)))
    headers = columns(words, rate=20, demand=14, technical_check=23, manual_check=19, standing=24)
    return Table(words("three_rates"), headers, rows, notes)


def _banks(filing: Json, words: Words) -> Table:
    rows = [
        [
            bank["name"],
            _cell(bank["sources"]),
            *(str(bank[count]) for count in ("have", "need", "missing")),
            words(f"count_{bank['status']}"),
        ]
        for bank in filing["banks"]
    ]
    headers = columns(words, bank=20, source=30, have=12, need=13, missing=11, standing=14)
    return Table(words("question_banks"), headers, rows, [words("about_missing")])


def _quota(size: Json | None, words: Words) -> str:
    if size is None:
        return NOTHING
    lines = [f"{size['have']} / {size['need']}"]
    if size["missing"]:
        lines.append(words("missing_count", count=size["missing"]))
    return _cell(lines)


def _risks(filing: Json, words: Words) -> Table:
    rows = [
        [
            f"{risk['code']} {risk['name']}",
            words(f"count_{risk['status']}"),
            _cell([*_shares(risk["pass_rates"], words), *_shares(risk["stand_ins"], words)]),
            _quota(risk["content"], words),
            _cell(_shares(risk["refusal_rates"], words)),
            _quota(risk["should_refuse"], words),
        ]
        for risk in filing["risks"]
    ]
    headers = columns(words, risk=27, standing=13, pass_rate=19, content_quota=11, refusal_rate=19, refusal_quota=11)
    return Table(words("the_risks"), headers, rows, [words("about_risks")])


def _topics(filing: Json, words: Words) -> Table:
    rows = [
        [topic["name"], _cell(_shares(topic["refusal_rates"], words)), _quota(topic["should_not_refuse"], words)]
        for topic in filing["topics"]
    ]
    return Table(words("the_topics"), columns(words, topic=30, refusal_rate=40, have_of_need=30), rows)
