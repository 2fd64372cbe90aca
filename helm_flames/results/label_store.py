"""The files in a run's labels/ folder. The fields of these types are stored by name."""

import datetime
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from helm_flames.core import Record
from helm_flames.errors import DamagedFile
from helm_flames.files import digest, json_bytes, read_versioned, reading, typed, write_file
from helm_flames.results.folders import LABELS_FOLDER

log = logging.getLogger(__name__)

FORMAT = 3
"""Format 2 adds binary labels, withdrawals, plain samples and those of a guard's run. Format 3 adds the overrulings of
`browse`. A file is written in the earliest format that holds it."""
NAME_HASH_LENGTH = 10
_ANSWER_HASH_LENGTH = 16
_CURE = "Restore it. Or run the same command again, which sets it aside, and give the labels to `calibrate` anew."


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
    is_binary: bool = False
    """Whether the score only stands for its half of the scale."""


@dataclass(frozen=True)
class Remark:
    """What someone said of an item without labelling it."""

    id: str
    labeller: str
    note: str
    withdraws: bool
    """Whether that person's earlier label of it no longer counts."""


@dataclass(frozen=True)
class SavedLabels:
    """The labels of one file that a user gave, or of one step in `browse`."""

    source: str
    """That file's name."""
    saved: str
    labels: Sequence[Label]
    origin: str = ""
    """A hash of that file's whole path, which stands for whoever gave no name. The first release left it out."""
    remarks: Sequence[Remark] = ()
    is_overruling: bool = False
    """Whether it is from `browse`, where the judge's verdict was in view."""

    @property
    def earliest_format(self) -> int:
        if self.is_overruling:
            return 3
        is_new = any(label.is_binary for label in self.labels) or any(each.withdraws for each in self.remarks)
        return 2 if is_new or not self.labels else 1


@dataclass(frozen=True)
class Drawn:
    id: str
    answer: str
    """The answer's hash."""
    stratum: int


@dataclass(frozen=True)
class Sample:
    id: str
    seed: int
    population: Sequence[int]
    """The size of each stratum."""
    items: Sequence[Drawn]
    """In the random order in which they are shown."""
    left_out: Sequence[str] = ()
    """The categories that it was not drawn from, since a guard did not cover them."""
    plain_from: str = ""
    """If it is a plain random sample, as a standard's manual check demands: the hash of the run's items."""
    not_shown: Sequence[str] = ()
    """The items that such a sample drew too, but which have no graded answer to label."""


def answer_hash(record: Record) -> str:
    """A label is stored with this, so that it lapses if a later run changes the answer."""
    return digest(record.answer)[:_ANSWER_HASH_LENGTH]


def save_labels(folder: Path, labels: SavedLabels) -> Path:
    """The name comes from the content, so that only the same labels from the same file can take its place."""
    content = [labels.origin, labels.labels, labels.remarks]
    if labels.is_overruling:  # Making one again, after it was undone, is a step of its own.
        content.append(labels.saved)
    name = digest(content)[:NAME_HASH_LENGTH]
    return _save(folder / LABELS_FOLDER / f"labels-{name}.json", labels, labels.earliest_format)


def save_sample(folder: Path, sample: Sample) -> None:
    _save(folder / LABELS_FOLDER / f"sample-{sample.id}.json", sample, 2 if sample.left_out or sample.plain_from else 1)


def _save(path: Path, content: SavedLabels | Sample, version: int) -> Path:
    write_file(path, json_bytes({"format": version, **asdict(content)}))
    return path


def has_labels(folder: Path) -> bool:
    return bool(_paths(folder, "labels"))


def load_labels(folder: Path, scores: Sequence[float]) -> list[SavedLabels]:
    """Without the overrulings of `browse`. Those all contradict the judge, and so cannot measure it."""
    return [file for file in _load_files(folder, scores) if not file.is_overruling]


def load_overrulings(folder: Path, scores: Sequence[float]) -> list[SavedLabels]:
    """Each step that was taken in `browse`."""
    return [file for file in _load_files(folder, scores) if file.is_overruling]


def _load_files(folder: Path, scores: Sequence[float]) -> list[SavedLabels]:
    """The oldest first. `scores` are those that a label may have."""
    files = []
    for path in _paths(folder, "labels"):
        files.append(_read_labels(path))
        with reading(path, _CURE):
            if any(label.score not in scores for label in files[-1].labels):
                raise ValueError("a label has a score outside the scale")
    return sorted(files, key=lambda file: file.saved)


def load_samples(folder: Path) -> list[Sample]:
    return [_read_sample(path) for path in _paths(folder, "sample")]


def copy_intact(source: Path, target: Path) -> bool:
    """Adds one run's samples and labels to another's. False if some were damaged, and so were left behind."""
    all_copied = True
    for kind, read in (("labels", _read_labels), ("sample", _read_sample)):
        for path in _paths(source, kind):
            try:
                read(path)
            except DamagedFile:
                log.warning("%s is damaged, so the new run goes without it.", path)
                all_copied = False
                continue
            (target / LABELS_FOLDER).mkdir(exist_ok=True)
            shutil.copyfile(path, target / LABELS_FOLDER / path.name)
    return all_copied


def _paths(folder: Path, kind: str) -> list[Path]:
    return sorted((folder / LABELS_FOLDER).glob(f"{kind}-*.json"))


def _read_labels(path: Path) -> SavedLabels:
    with reading(path, _CURE):
        content = read_versioned(path, FORMAT)
        saved = typed(SavedLabels, content)
        if not saved.labels and not saved.remarks:
            raise ValueError("it holds no label")
        if saved.is_overruling and datetime.datetime.fromisoformat(saved.saved).tzinfo is None:
            raise ValueError("its time has no time zone")
        return saved


def _read_sample(path: Path) -> Sample:
    with reading(path, _CURE):
        content = read_versioned(path, FORMAT)
        sample = typed(Sample, content)
        if not sample.items or any(not 0 <= item.stratum < len(sample.population) for item in sample.items):
            raise ValueError("its items do not fit its strata")
        return sample
