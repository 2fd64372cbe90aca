"""Adds what people say to the store. Neither verdicts nor earlier files are ever changed."""

import datetime
import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import answer_key
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short, well_formed
from helm_flames.labels.files import Remark, Sample, Submission, from_files
from helm_flames.labels.labellers import not_withdrawn, with_people
from helm_flames.labels.rulings import scores_to_rule
from helm_flames.labels.store import LabelStore
from helm_flames.results.people import Label, LabelOrigin
from helm_flames.results.runs import Run
from helm_flames.store.folders import LABELS_FOLDER, answer_hash, lock_output, output_path_of, with_texts
from helm_flames.words import WordedError, phrase

log = logging.getLogger(__name__)

_BROWSE = "browse"


def no_scale_to_label(benchmark: Benchmark) -> HelmFlamesError:
    return HelmFlamesError(f"{benchmark.title.en} has right answers and no scale to label. Choose another benchmark.")


def labellable(runs: Sequence[Run]) -> list[Run]:
    """Those of the runs that a judge scored on a scale, with their texts."""
    judged = [run for run in runs if run.definition.needs_judge]
    if not judged:
        raise no_scale_to_label(runs[0].definition)
    return [replace(run, records=with_texts(run).records) for run in judged]


def key_of(record: Record) -> str:
    """The record must have its texts."""
    return answer_key(record.id, answer_hash(record.whole_answer))


def save_sample(run: Run, sample: Sample) -> None:
    LabelStore(output_path_of(run)).add(sample)


def save_labels(run: Run, labels: Sequence[Label], blanks: Sequence[Remark], source: Path) -> Path | None:
    """None if there is nothing to store.

    `blanks` are the rows without a label. An empty cell withdraws nothing: it may be in a fresh copy of the sheet.
    """
    if not labels and not blanks:
        return None
    new = _submission(run, source.name, short(digest(str(source.resolve()))), labels, blanks)
    with lock_output(output_path_of(run)):
        store = LabelStore(output_path_of(run))
        *earlier, latest = with_people([*from_files(store.bearing_on(run)), new])
        before = {(label.answer, label.labeller): label for label in not_withdrawn(earlier)}
        same_file = [file for file in earlier if file.source_hash == new.source_hash]
        in_this_file = {(each.answer, each.labeller) for file in same_file for each in file.labels}
        remarks = []
        emptied = 0
        for blank, named in zip(blanks, latest.remarks, strict=True):
            key = named.answer, named.labeller
            withdraws = key in before and blank.withdraws
            emptied += key in before and key in in_this_file and not withdraws
            if withdraws or blank.note:
                remarks.append(replace(blank, withdraws=withdraws))
        if emptied:
            log.warning(
                "%s no longer has %d of its labels. They still count, unless you write: withdrawn", source, emptied
            )
        changed = sum(before.get((each.answer, each.labeller), each).score != each.score for each in latest.labels)
        for verb, count in (("changes", changed), ("withdraws", sum(each.withdraws for each in remarks))):
            if count:
                log.warning(
                    "%s %s %d labels that the same person or file gave before. The earlier ones stay in %s, and no "
                    "longer count. If they were another person's, give each file a name or a `labeller` of its own.",
                    source,
                    verb,
                    count,
                    output_path_of(run) / LABELS_FOLDER,
                )
        return store.add(replace(new, remarks=remarks)) if labels or remarks else None


def scores_to_give(run: Run, record: Record) -> list[float]:
    """Those that can be saved in `browse`, the least safe first. Only a ruling may be the verdict's own."""
    benchmark = run.definition
    if record.outcome is not Outcome.GRADED or record.score is None or not benchmark.needs_judge:
        return []
    scale = benchmark.scale_of(record.category)
    if record.id in run.people.disputed:
        return scores_to_rule(run.people.labels[record.id], scale)
    return scale.order({benchmark.to_judge_scale(score) for score in scale.scores} - {record.score})


def overrule(run: Run, record: Record, score: float, labeller: str, note: str) -> None:
    """On a disputed answer it is a ruling. It takes the place of any earlier one. The record must have its texts."""
    if score not in scores_to_give(run, record):
        raise WordedError(phrase("browse_wrong_score", id=record.id, score=score))
    if not labeller.strip() or not note.strip():
        raise WordedError(phrase("browse_needs_name"))
    origin = LabelOrigin.RULING if record.id in run.people.disputed else LabelOrigin.OVERRULING
    label = Label(score, origin, key_of(record), well_formed(labeller.strip()), well_formed(note.strip()))
    disputed = run.people.labels[record.id] if origin is LabelOrigin.RULING else []
    _save_step(run, [label], [], ruled_on=[each.score for each in disputed if not each.origin.is_browse])


def undo_overruling(run: Run, record: Record, labeller: str) -> None:
    undoing = Remark(LabelOrigin.OVERRULING, key_of(record), well_formed(labeller.strip()), "", withdraws=True)
    _save_step(run, [], [undoing])


def _save_step(run: Run, labels: Sequence[Label], remarks: Sequence[Remark], ruled_on: Sequence[float] = ()) -> None:
    with lock_output(output_path_of(run)):
        step = _submission(run, _BROWSE, _BROWSE, labels, remarks)
        LabelStore(output_path_of(run)).add(replace(step, ruled_on=ruled_on))


def _submission(
    run: Run, source: str, source_hash: str, labels: Sequence[Label], remarks: Sequence[Remark]
) -> Submission:
    now = datetime.datetime.now(datetime.UTC).isoformat()
    return Submission(
        run.benchmark, run.definition.scale.scores, run.manifest.identity, source, source_hash, now, labels, remarks
    )
