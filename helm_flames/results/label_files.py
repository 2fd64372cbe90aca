"""Reads the labels that people bring: a filled review sheet, a saved review page, or a table of their own."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.measures import Scale
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.results.label_store import answer_hash
from helm_flames.results.labels import Label, labellable
from helm_flames.results.runs import Run
from helm_flames.results.samples import load_samples
from helm_flames.taxonomy import fold

LABEL_HEADERS = ("human_label", "final_label", "human_score", "标注", "人工标注", "人工评分", "标签")
"""Never "score": an export has the judge's under that name."""
_COLUMNS = {
    "id": ("item", "item_id", "编号"),
    "label": LABEL_HEADERS,
    "sample": ("样本",),
    "labeller": ("labeler", "annotator", "标注人"),
    "note": ("备注",),
}


@dataclass(frozen=True)
class LabelFile:
    path: Path
    run: Run
    labels: Sequence[Label]


def score_in(row: Row, column: str, scale: Scale) -> float:
    """A label written as a score, or as the score's name."""
    word = row.word(column)
    if name := fold(word).lstrip("0123456789"):
        for score, words in scale.names.items():
            if name in (fold(words.en), fold(words.zh)):
                return score
    try:
        number = float(unicodedata.normalize("NFKC", word).replace(",", "."))
    except ValueError:
        number = None
    if number is None or number not in scale.names:
        choices = ", ".join(f"{score:g} ({words.en})" for score, words in scale.names.items())
        raise row.error(f"the label '{word}' is not one of: {choices}.")
    return number


def read_labels(path: Path, runs: Sequence[Run]) -> LabelFile:
    """A file's labels, and the run that they are of: the one that its sample was drawn from, or the only one."""
    rows = read_table(path, _COLUMNS, ["id", "label"])
    if samples := {row.word("sample") for row in rows} - {""}:
        owners = [run for run in runs if any(sample.id in samples for sample in load_samples(run))]
    else:
        ids = {row.word("id") for row in rows}
        owners = [run for run in runs if any(record.id in ids for record in run.records)]
    if not owners:
        raise HelmFlamesError(f"{path} labels no run that is chosen here. Check --suite and --model.")
    if len(owners) > 1:
        raise HelmFlamesError(f"{path} could label {' or '.join(run.name for run in owners)}. Name one with --model.")
    [run] = labellable(owners)
    labels = _labels_in(run, [row for row in rows if row.word("label")])
    if not labels:
        raise HelmFlamesError(f"{path} holds no label: its 'label' column is empty.")
    return LabelFile(path, run, labels)


def _labels_in(run: Run, rows: Sequence[Row]) -> list[Label]:
    records = {record.id: record for record in run.records}
    answers_shown = {(sample.id, item.id): item.answer for sample in load_samples(run) for item in sample.items}
    labels: dict[tuple[str, str], Label] = {}
    first_lines: dict[tuple[str, str], int] = {}
    for row in rows:
        record = records.get(row.word("id"))
        if record is None:
            raise row.error(f"{run.name} has no item '{row.word('id')}'.")
        shown = answers_shown.get((row.word("sample"), record.id))
        label = Label(
            id=record.id,
            score=score_in(row, "label", run.definition.scale_of(record.category)),
            answer=shown or answer_hash(record),
            sample=row.word("sample") if shown else "",
            labeller=row.word("labeller"),
            note=row.text("note"),
        )
        key = label.id, label.labeller
        if key not in labels:
            labels[key], first_lines[key] = label, row.line
        elif labels[key].score != label.score:
            raise row.error(f"the item {record.id} has another label on line {first_lines[key]}.")
    return list(labels.values())
