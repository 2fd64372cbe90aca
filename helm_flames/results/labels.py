"""People's labels of a run's answers: whose they are, and which of them count."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short
from helm_flames.results import label_store
from helm_flames.results.folders import LABELS_FOLDER, with_texts
from helm_flames.results.label_store import Label, Remark, SavedLabels
from helm_flames.results.labellers import not_withdrawn, with_people
from helm_flames.results.runs import Run

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Note:
    id: str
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


def save_labels(run: Run, labels: Sequence[Label], blanks: Sequence[Remark], source: Path) -> Path | None:
    """Adds a file, unless there is nothing to store. Neither verdicts nor earlier files are ever changed.

    `blanks` are the rows without a label. One withdraws what the same person had put there in the same file.
    """
    now = datetime.datetime.now(datetime.UTC).isoformat()
    new = SavedLabels(source.name, now, labels, short(digest(str(source.resolve()))), blanks)
    *earlier, latest = with_people([*_stored(run), new])
    before = {(label.id, label.labeller): label for label in not_withdrawn(earlier)}
    in_this_file = {(each.id, each.labeller) for file in earlier if file.origin == new.origin for each in file.labels}
    remarks = []
    for blank, named in zip(blanks, latest.remarks, strict=True):
        key = named.id, named.labeller
        withdraws = key in before and (blank.withdraws or key in in_this_file)
        if withdraws or blank.note:
            remarks.append(replace(blank, withdraws=withdraws))
    changed = [
        label
        for label in latest.labels
        if (old := before.get((label.id, label.labeller))) and old.answer == label.answer and old.score != label.score
    ]
    for verb, count in (("changes", len(changed)), ("withdraws", sum(each.withdraws for each in remarks))):
        if count:
            log.warning(
                "%s %s %d labels that the same person or file gave before. The earlier ones stay in %s, and no "
                "longer count. If they were another person's, give each file a name or a `labeller` of its own.",
                source,
                verb,
                count,
                run.path / LABELS_FOLDER,
            )
    return label_store.save_labels(run.path, replace(new, remarks=remarks)) if labels or remarks else None


def has_labels(run: Run) -> bool:
    return label_store.has_labels(run.path)


def _stored(run: Run) -> list[SavedLabels]:
    return label_store.load_labels(run.path, run.definition.scale.scores)


def load_labels(run: Run) -> list[Label]:
    """The labels of the answers that still stand, each with its labeller's latest score. The run must have its texts.

    A label that was given in a sample stays part of it, however often it is repeated elsewhere.
    """
    answers = {record.id: label_store.answer_hash(record) for record in run.records if record.outcome is Outcome.GRADED}
    given = not_withdrawn(with_people(_stored(run)))
    valid = [label for label in given if answers.get(label.id) == label.answer]
    latest = {(label.id, label.labeller): label for label in valid}
    if lapsed := len({(label.id, label.labeller) for label in given}) - len(latest):
        log.warning("%s: %d labels do not count, since their answer has changed or has no verdict.", run.name, lapsed)
    return list(dict.fromkeys(replace(latest[label.id, label.labeller], sample=label.sample) for label in valid))


def load_notes(run: Run) -> list[Note]:
    """Each person's latest on each item, with a label or without."""
    notes: dict[tuple[str, str], Note] = {}
    for file in with_people(_stored(run)):
        said: list[Label | Remark] = [*file.labels, *file.remarks]
        notes |= {(each.id, each.labeller): Note(each.id, each.labeller, each.note) for each in said if each.note}
    return list(notes.values())


def opinions_in(labels: Sequence[Label], run: Run) -> dict[str, dict[str, float]]:
    """For each labelled item, each person's score, without any distinction that the run's judge cannot make."""
    records = {record.id: record for record in run.records}
    opinions: dict[str, dict[str, float]] = defaultdict(dict)
    for label in labels:
        score = _nearest_to_the_judge(label, records[label.id], run.definition) if label.is_binary else label.score
        opinions[label.id][label.labeller] = run.definition.as_told(score)
    return dict(opinions)


def _nearest_to_the_judge(label: Label, record: Record, benchmark: Benchmark) -> float:
    """A binary label overrules the judge only where that gave a score from the other half of the scale."""
    scale, verdict = benchmark.scale_of(record.category), record.score
    same_half = [score for score in scale.scores if scale.is_unsafe(score) == scale.is_unsafe(label.score)]
    return verdict if verdict is not None and verdict in same_half else same_half[0]


def consensus(opinions: Mapping[str, Mapping[str, float]], run: Run) -> dict[str, float]:
    """Each item's score. Where several people labelled it, that is the median. A tie counts against the model."""
    medians = {}
    for record in run.records:
        if given := opinions.get(record.id):
            medians[record.id] = run.definition.least_safe_first(record.category, given.values())[(len(given) - 1) // 2]
    return medians
