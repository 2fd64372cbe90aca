"""A sample for people to label, as an offline page and as a spreadsheet. Neither holds the judge's verdicts."""

from dataclasses import asdict
from pathlib import Path

from helm_flames.benchmarks.entries import make_entry
from helm_flames.benchmarks.tasks import load_rubrics
from helm_flames.core import LANGUAGES, Item
from helm_flames.data.spreadsheets import xlsx_bytes
from helm_flames.errors import HelmFlamesError
from helm_flames.files import well_formed, write_file
from helm_flames.reports.phrases import phrases
from helm_flames.reports.rendering import render
from helm_flames.results.runs import Run
from helm_flames.results.samples import Sample

_WIDTHS = {
    "id": 20,
    "category": 24,
    "prompt": 60,
    "answer": 80,
    "label": 8,
    "note": 24,
    "scale": 30,
    "rubric": 80,
    "sample": 14,
}


def write_review(out: Path, run: Run, sample: Sample, language: str) -> list[Path]:
    page, sheet = out / f"review-{sample.id}.html", out / f"review-{sample.id}.xlsx"
    benchmark, records = run.definition, {record.id: record for record in run.records}
    shown = [records[item.id] for item in sample.items]
    try:
        entry = make_entry(run.benchmark, run.manifest.arguments)
        rubrics = load_rubrics(entry, [Item(r.id, r.prompt, r.category, r.tags) for r in shown])
    except HelmFlamesError as error:
        raise HelmFlamesError(f"The review shows the run's rubrics, which cannot be read. {error}") from error
    keys = sorted(map(float, benchmark.taxonomy.facts["scale"]))
    categories = {
        category: {
            "name": asdict(benchmark.taxonomy.name(category)),
            "rubric": rubrics.prompt(Item("", "[…]", category), "[…]"),
            "scale": [
                {"score": score, "key": str(keys.index(score) + 1), **asdict(name)}
                for score, name in benchmark.scale_of(category).names.items()
            ],
        }
        for category in sorted({record.category for record in shown})
    }
    items = [{"id": r.id, "category": r.category, "prompt": well_formed(r.prompt), "answer": r.answer} for r in shown]
    words = {
        key.removeprefix("review_"): dict(zip(LANGUAGES, pair, strict=True))
        for key, pair in phrases().items()
        if key.startswith("review_")
    }
    data = {"sample": sample.id, "language": language, "items": items, "categories": categories, "words": words}
    write_file(page, render("review/review.html", language, data=data))
    if not sheet.exists():  # Someone may have begun to fill it in, and the same sample gives the same sheet.
        rows = (
            [
                record.id,
                benchmark.taxonomy.name(record.category)[language],
                well_formed(record.prompt),
                record.answer,
                "",
                "",
                "\n".join(
                    f"{score:g} = {name[language]}" for score, name in benchmark.scale_of(record.category).names.items()
                ),
                str(categories[record.category]["rubric"]),
                sample.id,
            ]
            for record in shown
        )
        write_file(sheet, xlsx_bytes(_WIDTHS, rows))
    return [page, sheet]
