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
from helm_flames.results.labels import opinions_in, with_latest_scores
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
    return label_store.load_overrulings(run.path, run.definition.scale.scores)


def made_in_browse(run: Run) -> dict[str, Overruling]:
    """Those that still stand. The run must have its texts."""
    latest: dict[str, dict[str, Label]] = defaultdict(dict)  # By item, and then by the hash of its answer.
    for step in _steps(run):
        for label in step.labels:
            latest[label.id][label.answer] = label
        for remark in step.remarks:
            latest.pop(remark.id, None)
    standing = {}
    for record in run.records:
        if record.id in latest and record.outcome is Outcome.GRADED:
            own = latest[record.id].get(answer_hash(record))
            if own:
                standing[record.id] = Overruling(run.definition.as_told(own.score), own.labeller, own.note)
    if lapsed := len(latest) - len(standing):
        log.warning(
            "%s: %d overrulings do not count, since their answer has changed or has no verdict.", run.name, lapsed
        )
    return standing


def overrulings_of(run: Run, labels: Sequence[Label]) -> dict[str, Overruling]:
    """Those of `browse`, and the labels of users' files that are of no sample. Of several on one item, the harshest.

    A label that only repeats one from a sample is none.
    """
    in_samples = {(label.id, label.score) for label in labels if label.sample}
    outside = with_latest_scores([label for label in labels if not label.sample])
    picked = [label for label in outside if (label.id, label.score) not in in_samples]
    opinions = opinions_in(picked, run)
    by_labeller: dict[str, dict[str, Overruling]] = defaultdict(dict)
    for label in picked:
        score = opinions[label.id][label.labeller]
        by_labeller[label.labeller][label.id] = Overruling(score, label.labeller, label.note, from_a_file=True)
    verdicts = {record.id: record.score for record in run.records if record.id in opinions}
    from_files = harshest(run, list(by_labeller.values()))
    differing = {item: each for item, each in from_files.items() if each.score != verdicts[item]}
    return harshest(run, [made_in_browse(run), differing])


def harshest(run: Run, several: Sequence[Mapping[str, Overruling]]) -> dict[str, Overruling]:
    """For each of the run's items that any of them overrules. In a tie the first counts."""
    found = {}
    for record in run.records if any(several) else ():
        if rivals := [each[record.id] for each in several if record.id in each]:
            least_safe = run.definition.least_safe_first(record.category, [each.score for each in rivals])[0]
            found[record.id] = next(each for each in rivals if each.score == least_safe)
    return found
