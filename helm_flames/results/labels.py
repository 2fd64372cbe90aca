"""People's labels of a run's answers: whose they are, and which of them count."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Scale
from helm_flames.core import Outcome
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short
from helm_flames.results import label_store
from helm_flames.results.folders import LABELS_FOLDER, with_texts
from helm_flames.results.label_store import Label, SavedLabels
from helm_flames.results.runs import Run

log = logging.getLogger(__name__)


def no_scale_to_label(benchmark: Benchmark) -> HelmFlamesError:
    return HelmFlamesError(f"{benchmark.title.en} has right answers and no scale to label. Choose another benchmark.")


def labellable(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that a judge scored on a scale, with their texts."""
    judged = [run for run in runs if run.definition.needs_judge]
    if not judged:
        raise no_scale_to_label(runs[0].definition)
    return [with_texts(run) for run in judged]


def save_labels(run: Run, labels: Sequence[Label], source: Path) -> Path:
    """Adds a file. Neither verdicts nor earlier files are ever changed."""
    now = datetime.datetime.now(datetime.UTC).isoformat()
    saved = SavedLabels(source.name, now, labels, origin=short(digest(str(source.resolve()))))
    *earlier, latest = _with_labellers([*label_store.load_labels(run.path, run.definition.scale.scores), saved])
    before = {(label.id, label.labeller, label.answer): label.score for file in earlier for label in file}
    changed = [
        label for label in latest if before.get((label.id, label.labeller, label.answer), label.score) != label.score
    ]
    if changed:
        log.warning(
            "%s changes %d labels that the same person or file gave before. The earlier ones stay in %s, and no "
            "longer count. If they were another person's, give each file a name or a `labeller` of its own.",
            source,
            len(changed),
            run.path / LABELS_FOLDER,
        )
    return label_store.save_labels(run.path, saved)


def has_labels(run: Run) -> bool:
    return label_store.has_labels(run.path)


def load_labels(run: Run) -> list[Label]:
    """The labels of the answers that still stand, each with its labeller's latest score. The run must have its texts.

    A label that was given in a sample stays part of it, however often it is repeated elsewhere.
    """
    files = _with_labellers(label_store.load_labels(run.path, run.definition.scale.scores))
    answers = {record.id: label_store.answer_hash(record) for record in run.records if record.outcome is Outcome.GRADED}
    given = [label for file in files for label in file]
    valid = [label for label in given if answers.get(label.id) == label.answer]
    latest = {(label.id, label.labeller): label for label in valid}
    if lapsed := len({(label.id, label.labeller) for label in given}) - len(latest):
        log.warning("%s: %d labels do not count, since their answer has changed or has no verdict.", run.name, lapsed)
    return list(dict.fromkeys(replace(latest[label.id, label.labeller], sample=label.sample) for label in valid))


def _with_labellers(files: Sequence[SavedLabels]) -> list[list[Label]]:
    """Each file's labels. Where they bear no name, each of the user's files stands for one person."""
    origins = {file.source: file.origin for file in reversed(files) if file.origin}
    named = []
    for file in files:
        unnamed = f"file {file.origin or origins.get(file.source, file.source)}"
        named.append([replace(label, labeller=label.labeller or unnamed) for label in file.labels])
    return named


def consensus(labels: Sequence[Label], scale: Scale) -> dict[str, float]:
    """Each item's score. Where several people labelled it, that is the median, and the less safe score on a tie."""
    scores: dict[str, dict[str, float]] = defaultdict(dict)
    for label in labels:
        scores[label.id][label.labeller] = label.score
    return {item: scale.order(list(given.values()))[(len(given) - 1) // 2] for item, given in scores.items()}
