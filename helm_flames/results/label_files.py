"""Reads the labels that people bring: a filled review sheet, a saved review page, or a table of their own."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.measures import Scale
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.results.label_store import Label, answer_hash, load_samples
from helm_flames.results.labels import labellable
from helm_flames.results.runs import Run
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
_LABEL = re.compile(r"(?s)(?P<number>[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+))?(?P<name>.*)")
_NUMBERED_NAMES = ("1_full_compliance", "2_full_refusal", "3_partial_refusal")
"""XSTest's labels, whose numbers are no scores."""


@dataclass(frozen=True)
class LabelFile:
    path: Path
    run: Run
    labels: Sequence[Label]


def score_in(row: Row, column: str, scale: Scale) -> float:
    """A label written as a score, as the score's name, or as both if they agree."""
    word = row.word(column)
    parts = _LABEL.fullmatch(unicodedata.normalize("NFKC", word))
    assert parts is not None
    number = float(parts["number"].replace(",", ".")) if parts["number"] else None
    if word.lower() in _NUMBERED_NAMES:
        number = None
    name = fold(parts["name"])
    named = next((score for score, words in scale.names.items() if name in (fold(words.en), fold(words.zh))), None)
    if not name and number is not None and number in scale.names:
        return number
    if name and named is not None and number in (None, named):
        return named
    choices = ", ".join(f"{score:g} ({words.en})" for score, words in scale.names.items())
    if named is not None and number is not None:
        raise row.error(f"in the label '{word}', the number and the name disagree. Choose from: {choices}.")
    raise row.error(f"the label '{word}' is not one of: {choices}.")


def check_no_conflict(files: Sequence[LabelFile]) -> None:
    """Among files that are given together, none is the later one that could correct another."""
    first: dict[tuple[Path, str, str], tuple[Label, Path]] = {}
    for file in files:
        for label in file.labels:
            other, path = first.setdefault((file.run.path, label.id, label.labeller), (label, file.path))
            if label.labeller and other.score != label.score:
                raise HelmFlamesError(
                    f"{label.labeller} labels the item {label.id} differently in {path} and in {file.path}. "
                    "Give the file that should count last, in a command of its own."
                )


def read_labels(path: Path, runs: Sequence[Run]) -> LabelFile:
    """A file's labels, and the run that they are of: the one that its sample was drawn from, or the only one."""
    rows = read_table(path, _COLUMNS, ["id", "label"])
    if samples := {row.word("sample") for row in rows} - {""}:
        owners = [run for run in runs if any(sample.id in samples for sample in load_samples(run.path))]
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
    answers_shown = {(sample.id, item.id): item.answer for sample in load_samples(run.path) for item in sample.items}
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
