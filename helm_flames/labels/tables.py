"""Reads the labels that people bring: a filled review sheet, a saved review page, or a table of their own."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.datasets import answer_key, prompt_in
from helm_flames.core import Record
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import loads
from helm_flames.labels.files import Remark, Sample
from helm_flames.labels.giving import key_of, labellable, save_labels
from helm_flames.labels.labellers import same_person
from helm_flames.labels.spellings import LABEL_HEADERS, check_direction, label_in
from helm_flames.labels.store import LabelStore
from helm_flames.results.people import Label, LabelOrigin
from helm_flames.results.runs import Run
from helm_flames.store.folders import output_path_of, read_answers
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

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
class LabelTable:
    path: Path
    run: Run
    labels: Sequence[Label]
    blanks: Sequence[Remark]
    """The rows that have no label."""


def runs_sampled_in(paths: Sequence[Path], output_path: Path) -> list[Path | None]:
    """The folder of the run behind each sample that these files name, and None for each file that names none."""
    store, folders = LabelStore(output_path), []
    for path in paths:
        if not _is_from_an_untouched_page(path):
            samples = {row.word("sample") for row in read_table(path, _COLUMNS, ["id", "label"])} - {""}
            folders += [store.run_sampled_in(sample) for sample in sorted(samples)] or [None]
    return folders


def store_tables(paths: Sequence[Path], runs: Sequence[Run], unsafe_label: str | None) -> None:
    """A mistake in any file stores none of them."""
    store = LabelStore(output_path_of(runs[0]))
    files = [file for path in paths if (file := read_labels(path, runs, store, unsafe_label))]
    check_no_conflict(files)
    stored = set()
    for file in files:
        if place := save_labels(file.run, file.labels, file.blanks, file.path):
            stored.add(file.path)
            log.info("Stored %d labels in %s", len(file.labels), place)
        if any(label.sample and not label.labeller for label in file.labels):
            log.warning("%s does not say who labelled it. Write your name once under 'labeller'.", file.path)
    unfilled = [str(path) for path in paths if path not in stored]
    if unfilled and not stored:
        raise HelmFlamesError(f"{', '.join(unfilled)} holds no label yet. Label some answers, and save it again.")
    if unfilled:
        log.warning("Skipped, since they hold no label yet: %s.", ", ".join(unfilled))


def check_no_conflict(files: Sequence[LabelTable]) -> None:
    """Among files that are given together, none is the later one that could correct another."""
    first: dict[tuple[str, str, str], tuple[Label, Path]] = {}
    for file in files:
        for label in file.labels:
            key = file.run.benchmark, label.answer, same_person(label.labeller)
            other, path = first.setdefault(key, (label, file.path))
            if label.labeller and other.score != label.score and path != file.path:
                raise HelmFlamesError(
                    f"{label.labeller} labels the item {prompt_in(label.answer)} differently in {path} and in "
                    f"{file.path}. Give the file that should count last, in a command of its own."
                )


def read_labels(
    path: Path, runs: Sequence[Run], store: LabelStore, unsafe_label: str | None = None
) -> LabelTable | None:
    """A file's labels, and a run that has their answers.

    None for a file from a review page on which nothing was done.
    """
    if _is_from_an_untouched_page(path):
        return None
    rows = read_table(path, _COLUMNS, ["id", "label"])
    if samples := {row.word("sample") for row in rows} - {""}:
        owners = _drawn_from(samples, runs, store)
    else:
        ids = {row.word("id") for row in rows}
        owners = _with_other_answers([run for run in runs if any(record.id in ids for record in run.records)], ids)
    if not owners and not any(row.word("label") or row.word("note") for row in rows):
        return None
    if not owners:
        raise HelmFlamesError(f"{path} labels no run that is chosen here. Check --suite and --model.")
    if len(owners) > 1:
        raise HelmFlamesError(f"{path} could label {' or '.join(run.name for run in owners)}. Name one with --model.")
    [run] = labellable(owners)
    labelled = [row for row in rows if fold(row.word("label")) not in _WITHDRAWN]
    check_direction(labelled, "label", unsafe_label, is_on_the_scale=True)
    return _file_of(path, run, rows, store.samples_on(run.definition), unsafe_label)


def _drawn_from(ids: Collection[str], runs: Sequence[Run], store: LabelStore) -> list[Run]:
    """For each of these samples, the run that has the most of its answers."""
    samples = {
        run: [file for file in store.bearing_on(run) if isinstance(file, Sample) and file.id in ids] for run in runs
    }

    def shared(run: Run) -> int:
        return sum(sample.drawn_among(read_answers(run.path)) for sample in samples[run])

    having = [[run for run in runs if any(sample.id == each for sample in samples[run])] for each in sorted(ids)]
    return list(dict.fromkeys(max(own, key=shared) for own in having if own))


def _with_other_answers(runs: Sequence[Run], ids: Collection[str]) -> list[Run]:
    """One of each set of runs that gave these items the same answers."""
    distinct = {
        (run.benchmark, *(read_answers(run.path).get(item) for item in sorted(ids))): run for run in reversed(runs)
    }
    return list(reversed(distinct.values()))


def _is_from_an_untouched_page(path: Path) -> bool:
    if path.suffix.lower() != ".json" or not path.is_file():
        return False
    try:
        content = loads(path.read_bytes())
    except ValueError:  # The reader of tables takes more than strict JSON, and says what is wrong.
        return False
    return isinstance(content, dict) and content.get("labels") == []


def _file_of(
    path: Path, run: Run, rows: Sequence[Row], samples: Sequence[Sample], unsafe_label: str | None
) -> LabelTable:
    records = {record.id: record for record in run.records}
    answers_shown = {(sample.id, item.id): item.answer for sample in samples for item in sample.items}
    labels: dict[tuple[str, str], Label] = {}
    first_lines: dict[tuple[str, str], int] = {}
    blanks = []
    for row, labeller in zip(rows, _labellers(rows), strict=True):
        record = records.get(row.word("id"))
        if record is None and not row.word("label"):
            continue
        if record is None:
            raise row.error(f"{run.name} has no item '{row.word('id')}'.")
        shown = answers_shown.get((row.word("sample"), record.id))
        origin = LabelOrigin.SAMPLE if shown else LabelOrigin.TABLE
        answer = answer_key(record.id, shown) if shown else key_of(record)
        withdraws = fold(row.word("label")) in _WITHDRAWN
        if withdraws or not row.word("label"):
            blanks.append(Remark(origin, answer, labeller, row.text("note"), withdraws))
            continue
        _require_own_texts(row, record, run, has_answer=answer == key_of(record))
        given = label_in(row, "label", run.definition, record.category, unsafe_label)
        sample = row.word("sample") if shown else ""
        label = Label(given.score, origin, answer, labeller, row.text("note"), sample, given.is_binary)
        key = record.id, same_person(labeller)
        if key not in labels:
            labels[key], first_lines[key] = label, row.line
        elif labels[key].score != label.score:
            raise row.error(f"the item {record.id} has another label on line {first_lines[key]}.")
    return LabelTable(path, run, list(labels.values()), blanks)


def _require_own_texts(row: Row, record: Record, run: Run, has_answer: bool) -> None:
    """`has_answer` is False if the run has had another answer since the row's sample was drawn."""
    prompts = [record.question, record.prompt, *(message.content for message in record.respelt[-1:])]
    texts = {"prompt": prompts, "answer": [record.whole_answer]} if has_answer else {"prompt": prompts}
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
