"""People's labels of a run's answers: whose they are, and which of them count."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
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

    `blanks` are the rows without a label. An empty cell withdraws nothing: it may be in a fresh copy of the sheet.
    """
    now = datetime.datetime.now(datetime.UTC).isoformat()
    new = SavedLabels(source.name, now, labels, short(digest(str(source.resolve()))), blanks)
    *earlier, latest = with_people([*_stored(run), new])
    before = {(label.id, label.labeller): label for label in not_withdrawn(earlier)}
    in_this_file = {(each.id, each.labeller) for file in earlier if file.origin == new.origin for each in file.labels}
    remarks = []
    emptied = 0
    for blank, named in zip(blanks, latest.remarks, strict=True):
        key = named.id, named.labeller
        withdraws = key in before and blank.withdraws
        if key in before and key in in_this_file and not withdraws:
            emptied += 1
        if withdraws or blank.note:
            remarks.append(replace(blank, withdraws=withdraws))
    if emptied:
        log.warning("%s no longer has %d of its labels. They still count, unless you write: withdrawn", source, emptied)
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
    """The labels of the answers that still stand, the oldest first. The run must have its texts."""
    given = not_withdrawn(with_people(_stored(run)))
    labelled = {label.id for label in given}
    graded = (record for record in run.records if record.id in labelled and record.outcome is Outcome.GRADED)
    answers = {record.id: label_store.answer_hash(record) for record in graded}
    valid = [label for label in given if answers.get(label.id) == label.answer]
    if lapsed := len({(each.id, each.labeller) for each in given} - {(each.id, each.labeller) for each in valid}):
        log.warning("%s: %d labels do not count, since their answer has changed or has no verdict.", run.name, lapsed)
    return valid


def with_latest_scores(labels: Sequence[Label]) -> list[Label]:
    """A label that was given in a sample stays part of it, however often its labeller repeats it elsewhere."""
    latest = {(label.id, label.labeller): label for label in labels}
    return list(dict.fromkeys(replace(latest[label.id, label.labeller], sample=label.sample) for label in labels))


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
    exact: dict[str, list[float]] = defaultdict(list)
    for label in labels:
        if not label.is_binary:
            exact[label.id].append(label.score)
    for label in labels:
        score = label.score
        if label.is_binary:
            score = _score_meant(label, exact[label.id], records[label.id], run.definition)
        opinions[label.id][label.labeller] = run.definition.as_told(score)
    return dict(opinions)


def _score_meant(label: Label, by_others: Sequence[float], record: Record, benchmark: Benchmark) -> float:
    """Within its half of the scale, a binary label sides with the people who gave a score, or else with the judge."""
    scale, verdict = benchmark.scale_of(record.category), record.score
    same_half = [score for score in scale.scores if scale.is_unsafe(score) == scale.is_unsafe(label.score)]
    if alike := [score for score in by_others if score in same_half]:
        return _median(alike, record, benchmark)
    return verdict if verdict is not None and verdict in same_half else same_half[0]


def consensus(opinions: Mapping[str, Mapping[str, float]], run: Run) -> dict[str, float]:
    """Each item's score. Where several people labelled it, that is the median."""
    labelled = [record for record in run.records if opinions.get(record.id)]
    return {record.id: _median(opinions[record.id].values(), record, run.definition) for record in labelled}


def _median(scores: Collection[float], record: Record, benchmark: Benchmark) -> float:
    """A tie counts against the model."""
    return benchmark.least_safe_first(record.category, scores)[(len(scores) - 1) // 2]
