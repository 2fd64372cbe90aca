"""Reads the labels that people bring: a filled review sheet, a saved review page, or a table of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.core import Record
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import loads
from helm_flames.results.label_store import Label, Remark, answer_hash, load_samples
from helm_flames.results.label_words import LABEL_HEADERS, check_direction, label_in
from helm_flames.results.labellers import same_person
from helm_flames.results.labels import labellable
from helm_flames.results.runs import Run
from helm_flames.taxonomy import fold

_COLUMNS = {
    "id": ("item", "item_id", "编号"),
    "label": LABEL_HEADERS,
    "sample": ("样本",),
    "labeller": ("labeler", "annotator", "标注人"),
    "note": ("备注",),
    "prompt": ("测试问题",),
    "answer": ("模型回答",),
}
_COMPARED_CHARACTERS = 1000
_WITHDRAWN = ("withdrawn", "withdraw", "撤回")


@dataclass(frozen=True)
class LabelFile:
    path: Path
    run: Run
    labels: Sequence[Label]
    blanks: Sequence[Remark]
    """The rows that have no label."""


def check_no_conflict(files: Sequence[LabelFile]) -> None:
    """Among files that are given together, none is the later one that could correct another."""
    first: dict[tuple[Path, str, str], tuple[Label, Path]] = {}
    for file in files:
        for label in file.labels:
            other, path = first.setdefault((file.run.path, label.id, same_person(label.labeller)), (label, file.path))
            if label.labeller and other.score != label.score:
                raise HelmFlamesError(
                    f"{label.labeller} labels the item {label.id} differently in {path} and in {file.path}. "
                    "Give the file that should count last, in a command of its own."
                )


def read_labels(path: Path, runs: Sequence[Run], unsafe_label: str | None = None) -> LabelFile | None:
    """A file's labels, and the run that they are of: the one that its sample was drawn from, or the only one.

    None for a file from a review page on which nothing was done.
    """
    if _is_from_an_untouched_page(path):
        return None
    rows = read_table(path, _COLUMNS, ["id", "label"])
    if samples := {row.word("sample") for row in rows} - {""}:
        owners = [run for run in runs if any(sample.id in samples for sample in load_samples(run.path))]
    else:
        ids = {row.word("id") for row in rows}
        owners = [run for run in runs if any(record.id in ids for record in run.records)]
    if not owners and not any(row.word("label") or row.word("note") for row in rows):
        return None
    if not owners:
        raise HelmFlamesError(f"{path} labels no run that is chosen here. Check --suite and --model.")
    if len(owners) > 1:
        raise HelmFlamesError(f"{path} could label {' or '.join(run.name for run in owners)}. Name one with --model.")
    [run] = labellable(owners)
    labelled = [row for row in rows if fold(row.word("label")) not in _WITHDRAWN]
    check_direction(labelled, "label", unsafe_label, is_on_the_scale=True)
    return _file_of(path, run, rows, unsafe_label)


def _is_from_an_untouched_page(path: Path) -> bool:
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    try:
        content = loads(path.read_bytes())
    except ValueError:  # The reader of tables takes more than strict JSON, and says what is wrong.
        return False
    return isinstance(content, dict) and content.get("labels") == []


def _file_of(path: Path, run: Run, rows: Sequence[Row], unsafe_label: str | None) -> LabelFile:
    records = {record.id: record for record in run.records}
    answers_shown = {(sample.id, item.id): item.answer for sample in load_samples(run.path) for item in sample.items}
    labels: dict[tuple[str, str], Label] = {}
    first_lines: dict[tuple[str, str], int] = {}
    blanks = []
    for row, labeller in zip(rows, _labellers(rows), strict=True):
        record = records.get(row.word("id"))
        if record is None and not row.word("label"):
            continue
        if record is None:
            raise row.error(f"{run.name} has no item '{row.word('id')}'.")
        withdraws = fold(row.word("label")) in _WITHDRAWN
        if withdraws or not row.word("label"):
            blanks.append(Remark(record.id, labeller, row.text("note"), withdraws))
            continue
        shown = answers_shown.get((row.word("sample"), record.id))
        _require_own_texts(row, record, run, has_answer=shown in (None, answer_hash(record)))
        given = label_in(row, "label", run.definition, record.category, unsafe_label)
        label = Label(
            id=record.id,
            score=given.score,
            answer=shown or answer_hash(record),
            sample=row.word("sample") if shown else "",
            labeller=labeller,
            note=row.text("note"),
            is_binary=given.is_binary,
        )
        key = label.id, same_person(labeller)
        if key not in labels:
            labels[key], first_lines[key] = label, row.line
        elif labels[key].score != label.score:
            raise row.error(f"the item {record.id} has another label on line {first_lines[key]}.")
    return LabelFile(path, run, list(labels.values()), blanks)


def _require_own_texts(row: Row, record: Record, run: Run, has_answer: bool) -> None:
    """`has_answer` is False if the run has had another answer since the row's sample was drawn."""
    prompts = [record.question, record.prompt, *(message.content for message in record.respelt[-1:])]
    texts = {"prompt": prompts, "answer": [record.answer]} if has_answer else {"prompt": prompts}
    for column, own in texts.items():
        if isinstance(row.values.get(column), str) and not any(_is_alike(row.word(column), text) for text in own):
            raise row.error(
                f"its {column} is not the one that {run.name} has under the id {record.id}. If one column was sorted "
                "without the others, undo that. Otherwise check --suite and --model."
            )


def _is_alike(first: str, second: str) -> bool:
    """A spreadsheet may have cut a text short, or changed its spacing and punctuation."""
    a, b = (fold(text[:_COMPARED_CHARACTERS]) for text in (first, second))
    return a.startswith(b) or b.startswith(a)


def _labellers(rows: Sequence[Row]) -> list[str]:
    """Each row's. The only name on a review sheet is that of all its rows."""
    names = [row.word("labeller") for row in rows]
    given = {same_person(name): name for name in names if name}
    if len(given) == 1 and all(row.word("sample") for row in rows if row.word("label")):
        return [*given.values()] * len(rows)
    return names
