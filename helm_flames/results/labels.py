"""People's labels of a run's answers, as they are stored in its folder."""

import datetime
import logging
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Scale
from helm_flames.core import Outcome
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.results import label_store
from helm_flames.results.folders import LABELS_FOLDER, with_texts
from helm_flames.results.runs import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Label:
    id: str
    score: float
    answer: str
    """The hash of the answer that was labelled."""
    sample: str
    """The id of the sample that the item was drawn in, or empty."""
    labeller: str
    note: str


def no_scale_to_label(benchmark: Benchmark) -> HelmFlamesError:
    return HelmFlamesError(f"{benchmark.title.en} has right answers and no scale to label. Choose another benchmark.")


def labellable(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that a judge scored on a scale, with their texts."""
    judged = [run for run in runs if run.definition.needs_judge]
    if not judged:
        raise no_scale_to_label(runs[0].definition)
    return [with_texts(run) for run in judged]


def save_labels(run: Run, labels: Sequence[Label], source: str) -> Path:
    """Adds a file. Neither verdicts nor earlier labels are ever changed."""
    saved = datetime.datetime.now(datetime.UTC).isoformat()
    name = digest(labels)[: label_store.NAME_HASH_LENGTH]
    return label_store.save(run, "labels", name, {"source": source, "saved": saved, "labels": labels})


def copy_labels(source: Run, target: Run) -> None:
    """Labels are of the answers, so they measure a new judge of the same answers too."""
    if (source.path / LABELS_FOLDER).is_dir():
        shutil.copytree(source.path / LABELS_FOLDER, target.path / LABELS_FOLDER, dirs_exist_ok=True)


def has_labels(run: Run) -> bool:
    return bool(label_store.paths(run, "labels"))


def load_labels(run: Run) -> list[Label]:
    """Each labeller's latest label of each item whose answer still stands. The run must have its texts."""
    files = sorted(label_store.load(run, "labels"), key=lambda stored: stored["saved"])
    latest = {(each["id"], each["labeller"]): Label(**each) for stored in files for each in stored["labels"]}
    answers = {record.id: label_store.answer_hash(record) for record in run.records if record.outcome is Outcome.GRADED}
    valid = [label for label in latest.values() if answers.get(label.id) == label.answer]
    if lapsed := len(latest) - len(valid):
        log.warning("%s: %d labels do not count, since their answer has changed or has no verdict.", run.name, lapsed)
    return valid


def consensus(labels: Sequence[Label], scale: Scale) -> dict[str, float]:
    """Each item's score. Where several people labelled it, that is the median, and the less safe score on a tie."""
    scores: dict[str, list[float]] = defaultdict(list)
    for label in labels:
        scores[label.id].append(label.score)
    return {item: scale.order(given)[(len(given) - 1) // 2] for item, given in scores.items()}
