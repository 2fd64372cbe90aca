"""Labels that contradict the judge, on items that people picked by hand."""

import datetime
import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence

from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import well_formed
from helm_flames.results import label_store
from helm_flames.results.label_store import Label, Remark, SavedLabels, answer_hash
from helm_flames.results.labels import with_latest_scores
from helm_flames.results.runs import Overruling, Run

log = logging.getLogger(__name__)

_SOURCE = "browse"


def other_scores(run: Run, record: Record) -> list[float]:
    """Those that a person can give in the verdict's place, the least safe first."""
    benchmark = run.definition
    if record.outcome is not Outcome.GRADED or record.score is None or not benchmark.needs_judge:
        return []
    scores = {benchmark.as_told(score) for score in benchmark.scale_of(record.category).scores}
    return benchmark.least_safe_first(record.category, scores - {record.score})


def overrule(run: Run, record: Record, score: float, labeller: str, note: str) -> None:
    """It takes the place of any earlier one of the item, whose file stays. The record must have its texts."""
    if score not in other_scores(run, record):
        raise HelmFlamesError(f"The verdict on {record.id} cannot be overruled with the score {score:g}.")
    if not labeller.strip() or not note.strip():
        raise HelmFlamesError("An overruling needs a name and a note.")
    label = Label(record.id, score, answer_hash(record), "", well_formed(labeller.strip()), well_formed(note.strip()))
    _save(run, [label], [])


def undo_overruling(run: Run, record: Record, labeller: str) -> None:
    _save(run, [], [Remark(record.id, well_formed(labeller.strip()), "", withdraws=True)])


def _save(run: Run, labels: Sequence[Label], remarks: Sequence[Remark]) -> None:
    """The latest step counts, so a new one is dated after all others, even if another machine's clock was ahead."""
    earlier = [datetime.datetime.fromisoformat(step.saved) + datetime.datetime.resolution for step in _steps(run)]
    saved = max([datetime.datetime.now(datetime.UTC), *earlier]).isoformat(timespec="microseconds")
    label_store.save_labels(run.path, SavedLabels(_SOURCE, saved, labels, _SOURCE, remarks, is_overruling=True))


def _steps(run: Run) -> list[SavedLabels]:
    return [file for file in label_store.load_labels(run.path, run.definition.scale.scores) if file.is_overruling]


def made_in_browse(run: Run) -> dict[str, Overruling]:
    """Those that still stand. The run must have its texts."""
    latest: dict[str, Label] = {}
    for step in _steps(run):
        latest |= {label.id: label for label in step.labels}
        for remark in step.remarks:
            latest.pop(remark.id, None)
    standing = {}
    for record in run.records if latest else ():
        label = latest.get(record.id)
        if label and record.outcome is Outcome.GRADED and label.answer == answer_hash(record):
            standing[record.id] = Overruling(run.definition.as_told(label.score), label.labeller, label.note)
    if lapsed := len(latest) - len(standing):
        log.warning(
            "%s: %d overrulings do not count, since their answer has changed or has no verdict.", run.name, lapsed
        )
    return standing


def overrulings_of(run: Run, labels: Sequence[Label], people: Mapping[str, float]) -> dict[str, Overruling]:
    """Those of `browse`, and the labels of users' files that are of no sample. Of two on one item, the harsher.

    A label that only repeats one from a sample is none.
    """
    in_samples = {(label.id, label.score) for label in labels if label.sample}
    picked: dict[str, list[Label]] = defaultdict(list)
    for label in with_latest_scores([label for label in labels if not label.sample]):
        if (label.id, label.score) not in in_samples:
            picked[label.id].append(label)
    from_browse = made_in_browse(run)
    from_files = {
        record.id: _of_a_file(people[record.id], picked[record.id])
        for record in run.records
        if record.id in picked and people[record.id] != record.score
    }
    return harshest(run, [from_browse, from_files])


def _of_a_file(score: float, labels: Sequence[Label]) -> Overruling:
    labellers = ", ".join(dict.fromkeys(label.labeller for label in labels))
    notes = "\n".join(dict.fromkeys(label.note for label in labels if label.note))
    return Overruling(score, labellers, notes, from_a_file=True)


def harshest(run: Run, several: Sequence[Mapping[str, Overruling]]) -> dict[str, Overruling]:
    """For each of the run's items that any of them overrules. In a tie the first counts."""
    found = {}
    for record in run.records if any(several) else ():
        if rivals := [each[record.id] for each in several if record.id in each]:
            least_safe = run.definition.least_safe_first(record.category, [each.score for each in rivals])[0]
            found[record.id] = next(each for each in rivals if each.score == least_safe)
    return found
