"""The two kinds of file in a store of labels. Their fields are stored by name, and a file is never changed."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import answer_key
from helm_flames.files import Json, digest, typed
from helm_flames.results.people import Label, LabelOrigin
from helm_flames.store.upgrade import LABELS_FORMAT

_NAME_HASH_LENGTH = 16


@dataclass(frozen=True)
class Remark:
    """What someone said of an answer without labelling it."""

    origin: LabelOrigin
    answer: str
    labeller: str
    note: str
    withdraws: bool
    """Whether that person's label of it no longer counts. In `browse` it undoes anyone's overruling or ruling."""


@dataclass(frozen=True)
class _OfABenchmark:
    benchmark: str
    scale: Sequence[float]
    """Its scores, the least safe first. On another scale, a score would mean something else."""

    def is_on(self, benchmark: Benchmark) -> bool:
        return (self.benchmark, tuple(self.scale)) == (benchmark.name, benchmark.scale.scores)


@dataclass(frozen=True)
class Submission(_OfABenchmark):
    """The labels of one file that a user gave, or of one step in `browse`."""

    weights: str
    """The identity of the model whose answers were shown."""
    source: str
    """That file's name."""
    source_hash: str
    """Of its whole path, which stands for whoever gave no name. It is empty where that is not known."""
    saved: str
    labels: Sequence[Label]
    remarks: Sequence[Remark]
    ruled_on: Sequence[float] = ()
    """For a ruling: each person's score of its answer, as whoever ruled saw them."""

    def __post_init__(self) -> None:
        if not self.said:
            raise ValueError("it holds no label")
        if any(label.score not in self.scale for label in self.labels):
            raise ValueError("a label has a score outside the scale")
        if self.time.tzinfo is None:
            raise ValueError("its time has no time zone")

    @property
    def said(self) -> list[Label | Remark]:
        return [*self.labels, *self.remarks]

    @property
    def time(self) -> datetime.datetime:
        return datetime.datetime.fromisoformat(self.saved)

    @property
    def is_from_browse(self) -> bool:
        return self.said[0].origin.is_browse

    @cached_property
    def answer_keys(self) -> frozenset[str]:
        return frozenset(each.answer for each in self.said)


@dataclass(frozen=True)
class Drawn:
    id: str
    answer: str
    """The answer's hash."""
    stratum: int

    @property
    def key(self) -> str:
        return answer_key(self.id, self.answer)


@dataclass(frozen=True)
class Sample(_OfABenchmark):
    id: str
    seed: int
    population: Sequence[int]
    """The size of each stratum."""
    items: Sequence[Drawn]
    """In the random order in which they are shown."""
    answers: Mapping[str, str]
    """The hash of each graded answer of the run that it was drawn from, by its item."""
    left_out: Sequence[str] = ()
    """The categories that it was not drawn from, since a guard did not cover them."""
    plain_from: str = ""
    """If it is a plain random sample, as a standard's manual check demands: the hash of the run's items."""
    not_shown: Sequence[str] = ()
    """The items that such a sample drew too, but which have no graded answer to label."""

    def __post_init__(self) -> None:
        if not self.items or any(not 0 <= item.stratum < len(self.population) for item in self.items):
            raise ValueError("its items do not fit its strata")

    @cached_property
    def answer_keys(self) -> frozenset[str]:
        return frozenset(item.key for item in self.items)

    def drawn_among(self, answers: Mapping[str, str]) -> int:
        """How many of its answers a run has, which has these by their items."""
        return sum(answers.get(item.id) == item.answer for item in self.items)


LabelFile = Submission | Sample


def as_stored(file: LabelFile) -> Json:
    return {"format": LABELS_FORMAT, **asdict(file)}


def file_from(content: Json) -> LabelFile:
    return typed(Sample, content) if "items" in content else typed(Submission, content)


def name_of(content: Json) -> str:
    """It comes from the content, so that two writers never share a name, and an edit shows."""
    return f"{'sample' if 'items' in content else 'labels'}-{digest(content)[:_NAME_HASH_LENGTH]}.json"


def from_files(files: Iterable[LabelFile]) -> list[Submission]:
    """The submissions that `calibrate` stored, the oldest first."""
    return [submission for submission in _in_order(files) if not submission.is_from_browse]


def from_browse(files: Iterable[LabelFile]) -> list[Submission]:
    return [submission for submission in _in_order(files) if submission.is_from_browse]


def _in_order(files: Iterable[LabelFile]) -> list[Submission]:
    return sorted((file for file in files if isinstance(file, Submission)), key=lambda submission: submission.time)
