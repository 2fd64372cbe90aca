"""Gives a new run the overrulings that people made of the very same answers, in any run of its model.

Without that, a model that they had failed would pass next week's suite on last week's answers.
"""

import logging
from pathlib import Path

from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.results import label_store
from helm_flames.results.folders import LABELS_FOLDER, read_manifest, read_run
from helm_flames.results.label_store import SavedLabels, answer_hash
from helm_flames.results.manifest import Manifest

log = logging.getLogger(__name__)


def inherit_overrulings(draft: Path, output_path: Path) -> None:
    """Each step keeps its time, so the latest still counts, and one that was undone stays undone."""
    manifest = read_manifest(draft)
    assert manifest is not None
    folders = [labels.parent for labels in sorted(output_path.glob(f"runs/*/*/{LABELS_FOLDER}"))]
    histories = [steps for folder in folders if (steps := _steps_in(folder, manifest))]
    if not histories:
        return
    overruled = {label.id for steps in histories for step in steps for label in step.labels}
    answers: set[tuple[str, str]] = set()

    def note_answer(record: Record) -> None:
        if record.id in overruled:
            answers.add((record.id, answer_hash(record)))

    read_run(draft, see_text=note_answer)
    for steps in histories:
        same = {label.id for step in steps for label in step.labels if (label.id, label.answer) in answers}
        for step in steps:
            is_of_the_same_answer = all((label.id, label.answer) in answers for label in step.labels)
            if is_of_the_same_answer and all(remark.id in same for remark in step.remarks):
                label_store.save_labels(draft, step)


def _steps_in(folder: Path, new: Manifest) -> list[SavedLabels]:
    try:
        old = read_manifest(folder)
        if old is None or old.model != new.model:
            return []
        theirs, ours = old.whole_benchmark(), new.whole_benchmark()
        if theirs.name != ours.name or not ours.needs_judge or theirs.scale != ours.scale:
            return []
        return label_store.load_overrulings(folder, ours.scale.scores)
    except (HelmFlamesError, ValueError) as error:
        log.warning("Any overrulings of %s do not reach the new run. %s", folder.name, error)
        return []
