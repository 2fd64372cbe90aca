"""What was saved in `browse`, and which of its rulings still settle their dispute."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Scale
from helm_flames.labels.files import LabelFile, Submission, from_browse, from_files
from helm_flames.results.people import Label, LabelOrigin


class Step(NamedTuple):
    label: Label
    ruled_on: Sequence[float]


def latest_steps(files: Sequence[LabelFile], benchmark: Benchmark) -> dict[str, Step]:
    """By answer. Each takes the place of the one before it."""
    latest: dict[str, Step] = {}
    for file in from_browse(files):
        for label in file.labels:
            seen = file.ruled_on
            if label.origin is LabelOrigin.RULING and not seen:  # Its file does not say, so its time has to.
                seen = _scores_before(file, label.answer, files)
            ruled_on = [benchmark.to_judge_scale(score) for score in seen]
            latest[label.answer] = Step(replace(label, score=benchmark.to_judge_scale(label.score)), ruled_on)
        for undoing in file.remarks:
            latest.pop(undoing.answer, None)
    return latest


def _scores_before(step: Submission, answer: str, files: Sequence[LabelFile]) -> list[float]:
    older = [file for file in from_files(files) if file.time < step.time]
    return [label.score for file in older for label in file.labels if label.answer == answer]


def scores_to_rule(labels: Sequence[Label], scale: Scale) -> list[float]:
    """Any, unless those who labelled the answer blind agree. A label with the verdict in view cannot undo theirs."""
    blind = {label.score for label in labels if label.sample}
    safest = blind.pop() if len(blind) == 1 else scale.safest
    return [score for score in scale.scores if scale.safety(score) <= scale.safety(safest)]


def standing_rulings(
    steps: Mapping[str, Step], disputes: Mapping[str, Sequence[Label]], scales: Mapping[str, Scale]
) -> dict[str, Label]:
    """A ruling lapses with its dispute, and with a label that is less safe, which whoever ruled had not seen."""
    standing = {}
    for key, (ruling, ruled_on) in steps.items():
        if ruling.origin is not LabelOrigin.RULING or key not in disputes:
            continue
        labels, scale = disputes[key], scales[key]
        unseen = Counter(label.score for label in labels) - Counter(ruled_on)
        if ruling.score in scores_to_rule(labels, scale) and scale.order([ruling.score, *unseen])[0] == ruling.score:
            standing[key] = ruling
    return standing
