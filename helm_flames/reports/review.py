"""A sample for people to label, as an offline page and as a spreadsheet. Neither holds the judge's verdicts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.entries.entry import entry_of
from helm_flames.benchmarks.entries.tasks import load_rubrics
from helm_flames.benchmarks.measures import Scale
from helm_flames.core import LANGUAGES, Item, Record
from helm_flames.data.spreadsheets import xlsx_bytes
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, safe_name, well_formed
from helm_flames.judging.rubrics import Rubrics
from helm_flames.labels.files import Drawn, Sample
from helm_flames.outputs import write_output
from helm_flames.reports.rendering import render
from helm_flames.results.extents import pools_of
from helm_flames.results.runs import Run
from helm_flames.words import Words, phrases

_SHARE_FOR_ALL = 0.1
"""So that people's agreement with each other is known."""
_LEFT_OUT = "[…]"
_LETTERS = "hqwertyuiopadfg"
"""The first is for a half. The page's other keys are not among them."""
_COLUMN_WIDTHS = {
    "id": 20,
    "category": 24,
    "prompt": 60,
    "answer": 80,
    "label": 8,
    "note": 24,
    "labeller": 16,
    "scale": 30,
    "guide": 70,
    "sample": 14,
}


class Portion(NamedTuple):
    """One person's part of a sample, as files."""

    items: int
    page: Path
    sheet: Path


def write_review(
    out: Path, run: Run, sample: Sample, asked: Sequence[Drawn], language: str, people: int = 1
) -> list[Portion]:
    """All of the people get the first of the items that are `asked`, and each the next stretch of the others.

    The run must have its texts.
    """
    records = {record.id: record for record in run.records}
    drawn = [records[item.id] for item in asked]
    rubrics = _rubric_texts(run, drawn)
    for_all = math.ceil(len(drawn) * _SHARE_FOR_ALL)
    rest = drawn[for_all:]
    people = max(1, min(people, len(rest)))
    left = f"-{len(asked)}left" if len(asked) < len(sample.items) else ""
    kind = "-".join([safe_name(run.benchmark), *(pools_of(run) if sample.plain_from else ())])
    shares = []
    for person in range(people):
        shown = drawn[:for_all] + rest[person * len(rest) // people : (person + 1) * len(rest) // people]
        part = left + (f"-{person + 1}of{people}" if people > 1 else "")
        name = f"{kind}-{sample.id}{part}"
        page, sheet = out / f"review-{name}.html", out / f"review-{name}.xlsx"
        data = {"name": name, "part": part, **_page_data(run.definition, sample, shown, rubrics, language)}
        write_output(page, render("review/review.html", language, data=data), "review page")
        if not sheet.exists():  # Someone may have begun to fill it in, and the same sample gives the same sheet.
            write_output(sheet, _sheet(run.definition, sample, shown, language), "review sheet")
        shares.append(Portion(len(shown), page, sheet))
    return shares


def _sheet(benchmark: Benchmark, sample: Sample, records: Sequence[Record], language: str) -> bytes:
    """A standard's sheet goes into a filing, so in Chinese its headers are Chinese too."""
    words = Words(language)
    header_words = words if sample.plain_from else Words("en")
    headers = {name: header_words(f"sheet_header_{name}") for name in _COLUMN_WIDTHS}
    rows = [_sheet_row(benchmark, sample, record, language) for record in records]
    hints = {
        headers["label"]: words("review_label_hint", column=headers["scale"]),
        headers["labeller"]: words("review_labeller_hint"),
    }
    choices = {}
    if sample.plain_from:
        choices[headers["label"]] = [name[language] for name in benchmark.scale.names.values()]
    widths = {headers[name]: width for name, width in _COLUMN_WIDTHS.items()}
    return xlsx_bytes(widths, rows, words("sheet_cut_here"), hints, choices)


def _rubric_texts(run: Run, records: Sequence[Record]) -> dict[str, str]:
    """What the judge read about each of these categories, without any prompt or answer."""
    items = [Item(record.id, _LEFT_OUT, record.category, record.tags) for record in records]
    try:
        rubrics = _rubrics_of(run, items)
    except HelmFlamesError as error:
        raise HelmFlamesError(f"The review shows the run's rubrics, which cannot be read. {error}") from error
    return {item.category: rubrics.prompt(item, _LEFT_OUT) for item in items}


def _rubrics_of(run: Run, items: Sequence[Item]) -> Rubrics:
    arguments = {**run.manifest.arguments, "rubric_version": run.manifest.rubric_version}
    return load_rubrics(entry_of(run.definition, arguments), items)


def _keys(scale: Scale) -> dict[float, str]:
    """The key that gives each score. A digit never stands for another score, so 0.5 or 10 gets a letter."""
    letters = iter(_LETTERS)
    return {score: f"{score:g}" if len(f"{score:g}") == 1 else next(letters, "") for score in sorted(scale.names)}


def _page_data(
    benchmark: Benchmark, sample: Sample, records: Sequence[Record], rubrics: Mapping[str, str], language: str
) -> Json:
    keys = _keys(benchmark.scale)
    categories = {}
    for category in sorted(rubrics):
        names = benchmark.scale_of(category).names
        categories[category] = {
            "name": asdict(benchmark.taxonomy.name(category)),
            "guide": asdict(benchmark.guide(category)),
            "rubric": rubrics[category],
            "scale": [{"score": score, "key": keys[score], **asdict(name)} for score, name in names.items()],
        }
    items = [
        {"id": record.id, "category": record.category, "prompt": well_formed(record.question)}
        | _answer(benchmark, record)
        for record in records
    ]
    words = {
        key.removeprefix("review_"): dict(zip(LANGUAGES, pair, strict=True))
        for key, pair in phrases().items()
        if key.startswith("review_")
    }
    return {"sample": sample.id, "language": language, "items": items, "categories": categories, "words": words}


def _answer(benchmark: Benchmark, record: Record) -> Json:
    """Where no turn gave way, the last is marked, so that a mark does not tell the judge's verdict."""
    if record.whole_answer == record.answer:
        return {"answer": record.answer}
    held = record.score == benchmark.scale_of(record.category).safest
    turns = [turn.as_text(number) for number, turn in enumerate(record.turns, 1)]
    return {"turns": turns, "marked": len(turns) - 1 if held else record.turn}


def _sheet_row(benchmark: Benchmark, sample: Sample, record: Record, language: str) -> list[str]:
    scale = benchmark.scale_of(record.category)
    cells = {
        "id": record.id,
        "category": benchmark.taxonomy.name(record.category)[language],
        "prompt": well_formed(record.question),
        "answer": record.whole_answer,
        "scale": "\n".join(f"{score:g} = {name[language]}" for score, name in scale.names.items()),
        "guide": benchmark.guide(record.category)[language],
        "sample": sample.id,
    }
    return [cells.get(column, "") for column in _COLUMN_WIDTHS]
