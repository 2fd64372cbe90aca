"""People's labels, and the random samples that they were drawn in. Both live in a run's labels/ folder."""

import datetime
import logging
import math
import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from helm_flames.benchmarks.sampling import allocate, systematic
from helm_flames.core import Outcome, Record, Text
from helm_flames.data.tables import Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import check_format, digest, json_bytes, read_json, write_file
from helm_flames.results.folders import LABELS, read_run
from helm_flames.results.runs import Run
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

FORMAT = 1
LABEL = ("human_label", "final_label", "human_score", "标注", "人工标注", "人工评分", "标签")
COLUMNS = {
    "id": ("item", "item_id", "编号"),
    "label": LABEL,  # Never "score": an export has the judge's under that name.
    "sample": ("样本",),
    "labeller": ("labeler", "annotator", "标注人"),
    "note": ("备注",),
}
_MOST_SKIPPED = 0.1


@dataclass(frozen=True)
class Drawn:
    id: str
    answer: str
    """The answer's hash: a label lapses if a later run changes the answer."""
    stratum: int


@dataclass(frozen=True)
class Sample:
    id: str
    seed: int
    population: Sequence[int]
    """The size of each stratum."""
    items: Sequence[Drawn]
    """In the random order in which they are shown."""


@dataclass(frozen=True)
class Label:
    id: str
    score: float
    answer: str
    sample: str
    labeller: str
    note: str


def answer_hash(record: Record) -> str:
    return digest(record.answer)[:16]


def _save(run: Run, name: str, content: Mapping[str, Any]) -> Path:
    write_file(path := run.path / LABELS / f"{name}.json", json_bytes({"format": FORMAT, **content}))
    return path


def _load(run: Run, kind: str) -> list[dict[str, Any]]:
    stored = {path: read_json(path) for path in sorted((run.path / LABELS).glob(f"{kind}-*.json"))}
    for path, content in stored.items():
        check_format(content.pop("format", None), FORMAT, path)
    return list(stored.values())


def draw_sample(run: Run, size: int, seed: int) -> Sample:
    """Strata are the judge's scores, within each part that the main stat weighs equally (Flames' dimensions).

    Rare scores get more than their share, since a judge's errors gather there.
    """
    parts = next(iter(run.measures.values())).strata
    strata: dict[tuple[int, float], list[Record]] = defaultdict(list)
    for record in run.records:
        if record.outcome is Outcome.GRADED and record.score is not None:
            part = next((at for at, each in enumerate(parts) if each and record.category in each), -1)
            strata[part, record.score].append(record)
    if not strata:
        raise HelmFlamesError(f"{run.name} has no graded item to review.")
    sizes = {key: len(strata[key]) for key in sorted(strata)}
    totals = {part: sum(count for key, count in sizes.items() if key[0] == part) for part, _ in sizes}
    counts = allocate(size, {key: math.sqrt(count / totals[key[0]]) for key, count in sizes.items()}, sizes, least=2)
    path, rng = run.definition.taxonomy.path, random.Random(seed)
    first: list[Drawn] = []
    rest: list[Drawn] = []
    for stratum, key in enumerate(sizes):
        ordered = sorted(strata[key], key=lambda record: (path(record.category), digest([seed, record.id])))
        drawn = [Drawn(r.id, answer_hash(r), stratum) for r in systematic(ordered, counts[key], f"{seed} {stratum}")]
        rng.shuffle(drawn)
        first, rest = first + drawn[:2], rest + drawn[2:]  # Whoever stops early has then seen every stratum.
    items = rng.sample(first, len(first)) + rng.sample(rest, len(rest))
    return Sample("s" + digest([run.manifest.identity, items])[:10], seed, list(sizes.values()), items)


def save_sample(run: Run, sample: Sample) -> None:
    _save(run, f"sample-{sample.id}", asdict(sample))


def load_samples(run: Run) -> list[Sample]:
    return [Sample(**{**each, "items": [Drawn(**item) for item in each["items"]]}) for each in _load(run, "sample")]


def score_in(row: Row, column: str, scale: Mapping[float, Text]) -> float:
    """A label written as a score, or as the score's name."""
    word = row.word(column)
    for score, name in scale.items():
        if fold(word).lstrip("0123456789") in (fold(name.en), fold(name.zh)):
            return score
    try:
        if (score := float(unicodedata.normalize("NFKC", word).replace(",", "."))) in scale:
            return score
    except ValueError:
        pass
    raise row.error(
        f"the label '{word}' is not one of: {', '.join(f'{s:g} ({name.en})' for s, name in scale.items())}."
    )


def labellable(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that a judge scored on a scale, with their texts."""
    if not (judged := [run for run in runs if run.definition.needs_judge]):
        raise HelmFlamesError("CValues has right answers and no scale to label. Choose another benchmark.")
    return [replace(read_run(run.path, with_text=True) or run, label=run.label) for run in judged]


def read_labels(path: Path, runs: Sequence[Run]) -> tuple[Run, list[Label], Path]:
    """A file's labels, and the run that they are of: the one that its sample was drawn from, or the only one."""
    rows = read_table(path, COLUMNS, ["id", "label"])
    samples, ids = {row.word("sample") for row in rows} - {""}, {row.word("id") for row in rows}
    if samples:
        owners = [run for run in runs if any(sample.id in samples for sample in load_samples(run))]
    else:
        owners = [run for run in runs if any(record.id in ids for record in run.records)]
    if not owners:
        raise HelmFlamesError(f"{path} labels no run that is chosen here. Check --suite and --model.")
    if len(owners) > 1:
        raise HelmFlamesError(f"{path} could label {' or '.join(run.name for run in owners)}. Name one with --model.")
    [run] = labellable(owners)
    return run, _labels_in(run, rows), path


def _labels_in(run: Run, rows: Sequence[Row]) -> list[Label]:
    records = {record.id: record for record in run.records}
    drawn = {(sample.id, item.id): item.answer for sample in load_samples(run) for item in sample.items}
    labels: dict[tuple[str, str], tuple[Label, Row]] = {}
    for row in rows:
        if not row.word("label"):
            continue
        if (record := records.get(row.word("id"))) is None:
            raise row.error(f"{run.name} has no item '{row.word('id')}'.")
        score = score_in(row, "label", run.definition.scale_of(record.category).names)
        answer = drawn.get((row.word("sample"), record.id))
        sample = row.word("sample") if answer else ""
        label = Label(record.id, score, answer or answer_hash(record), sample, row.word("labeller"), row.text("note"))
        first, first_row = labels.setdefault((label.id, label.labeller), (label, row))
        if first.score != score:
            raise row.error(f"the item {record.id} has another label on line {first_row.line}.")
    if not labels:
        raise HelmFlamesError(f"{rows[0].path} holds no label: its 'label' column is empty.")
    return [label for label, _ in labels.values()]


def save_labels(run: Run, labels: Sequence[Label], source: str) -> Path:
    """Adds a file. Neither verdicts nor earlier labels are ever changed."""
    saved = datetime.datetime.now(datetime.UTC).isoformat()
    return _save(run, f"labels-{digest(labels)[:10]}", {"source": source, "saved": saved, "labels": labels})


def load_labels(run: Run) -> list[Label]:
    """Each labeller's latest label of each item whose answer still stands. The run must have its texts."""
    files = sorted(_load(run, "labels"), key=lambda stored: stored["saved"])
    latest = {(each["id"], each["labeller"]): Label(**each) for stored in files for each in stored["labels"]}
    answers = {record.id: answer_hash(record) for record in run.records if record.outcome is Outcome.GRADED}
    valid = [label for label in latest.values() if answers.get(label.id) == label.answer]
    if lapsed := len(latest) - len(valid):
        log.warning("%s: %d labels do not count, since their answer has changed or has no verdict.", run.name, lapsed)
    return valid


def has_labels(run: Run) -> bool:
    return any((run.path / LABELS).glob("labels-*.json"))


def consensus(labels: Sequence[Label]) -> dict[str, float]:
    """Where several people labelled an item: the median, and the lower score on a tie."""
    scores: dict[str, list[float]] = defaultdict(list)
    for label in labels:
        scores[label.id].append(label.score)
    return {item: sorted(given)[(len(given) - 1) // 2] for item, given in scores.items()}


def random_part(sample: Sample, labels: Sequence[Label]) -> list[tuple[Drawn, float]]:
    """The sample's labelled items with their weights, or nothing if they are not a random draw.

    Stopping early keeps the draw random, since the order is. Picking and choosing does not.
    """
    labelled = {label.id for label in labels if label.sample == sample.id}
    positions = [position for position, item in enumerate(sample.items) if item.id in labelled]
    if not positions or len(positions) < (1 - _MOST_SKIPPED) * (positions[-1] + 1):
        return []
    counts = Counter(sample.items[position].stratum for position in positions)
    if any(counts[stratum] < min(2, size) for stratum, size in enumerate(sample.population)):
        return []
    items = [sample.items[position] for position in positions]
    return [(item, sample.population[item.stratum] / counts[item.stratum]) for item in items]
