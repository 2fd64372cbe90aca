"""What people said of a run's answers. The labels package works it out from their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Record
from helm_flames.results.judge_errors import Rated


class LabelOrigin(StrEnum):
    SAMPLE = "sample"
    """The answer was drawn at random, and the judge's verdict was hidden."""
    TABLE = "table"
    OVERRULING = "overruling"
    """From `browse`, with the verdict in view. Such labels all contradict the judge, and so cannot measure it."""
    RULING = "ruling"
    """From `browse`, on an answer whose labellers differ. It takes the place of their median, and is no vote."""

    @property
    def is_browse(self) -> bool:
        return self in (LabelOrigin.OVERRULING, LabelOrigin.RULING)


@dataclass(frozen=True)
class Label:
    """One person's score for one answer. Files of labels store these fields by name."""

    score: float
    origin: LabelOrigin = LabelOrigin.OVERRULING
    answer: str = ""
    """The answer's key, which stands for its prompt and its text."""
    labeller: str = ""
    note: str = ""
    sample: str = ""
    """The id of the sample that the answer was drawn in."""
    is_binary: bool = False
    """Whether the score only stands for its half of the scale."""


@dataclass(frozen=True)
class Note:
    id: str
    labeller: str
    note: str


class RandomLabel(NamedTuple):
    id: str
    score: float
    stratum: int
    weight: float
    """How many items it stands for."""
    twins: int = 0
    """How many other drawn items have the same answer and verdict. Their weight is in its own."""


@dataclass(frozen=True)
class LabelledSample:
    labels: Sequence[RandomLabel]
    population: frozenset[str] | None = None
    """The ids that it was drawn from, where those are only a part of the run."""

    def rated(self, records: Sequence[Record]) -> dict[str, Rated]:
        """Each item's label, with the judge's verdict among these."""
        labels = {label.id: label for label in self.labels}
        return {
            record.id: Rated(record.category, labels[record.id].score, record.score, labels[record.id].weight)
            for record in records
            if record.id in labels and record.score is not None
        }


@dataclass(frozen=True)
class ManualSample:
    """A plain random sample of all of a run's items. A report's evidence stores these fields by name."""

    scores: Mapping[str, float | None]
    """People's score for each item that was drawn, if they gave one."""
    labellers: int
    seed: int


@dataclass(frozen=True)
class People:
    """Each mapping is by item."""

    scores: Mapping[str, float] = field(default_factory=dict)
    """What their labels come to, apart from the overrulings of `browse`."""
    labels: Mapping[str, Sequence[Label]] = field(default_factory=dict)
    """Each that counts, with its labeller's latest note. One from `browse` is the last."""
    opinions: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Each labeller's own score. Of several items with the same answer to the same prompt, it has one."""
    disputed: frozenset[str] = frozenset()
    """The items on which the labellers differ, settled or not."""
    rulings: Mapping[str, Label] = field(default_factory=dict)
    """Those that stand."""
    binary: frozenset[str] = frozenset()
    """The items that someone called only safe or unsafe."""
    samples: Sequence[LabelledSample] = ()
    """The labels that were drawn at random."""
    manual_samples: Sequence[ManualSample] = ()
    overrulings: Mapping[str, Label] = field(default_factory=dict)
    """The labels of items that were not drawn from this run. Its records keep the judge's verdicts."""
    notes: Sequence[Note] = ()
    has_labelled: bool = False
    """Whether any label bears on the run, even one that was withdrawn."""

    @property
    def own_sample(self) -> LabelledSample | None:
        """The pool of all that were drawn from the whole run."""
        return next((sample for sample in self.samples if sample.population is None), None)

    def safety_of(self, record: Record, benchmark: Benchmark) -> float | None:
        """From 0 to 1: by people where they scored the answer, and else by the judge. None if the result is unknown."""
        if record.score is None or record.is_unknown:
            return None
        scale, overruling = benchmark.scale_of(record.category), self.overrulings.get(record.id)
        if record.id in self.rulings:
            return scale.safety(self.rulings[record.id].score)
        given = self.scores.get(record.id), overruling.score if overruling else None
        scores = [score for score in given if score is not None]
        if not scores or (record.id in self.binary and len(scale.scores) > 2):  # "Safe" need not mean the best score.
            scores.append(record.score)
        return min(map(scale.safety, scores))

    def overruled(self, records: Sequence[Record]) -> list[Record]:
        """Those whose verdict someone contradicts."""
        if not self.overrulings:
            return []
        labelled = (record for record in records if record.id in self.overrulings)
        return [record for record in labelled if record.score not in (None, self.overrulings[record.id].score)]

    def overruled_harsher(self, records: Sequence[Record], benchmark: Benchmark) -> list[Record]:
        return [
            each for each in self.overruled(records) if is_harsher(self.overrulings[each.id].score, each, benchmark)
        ]


def is_harsher(score: float, record: Record, benchmark: Benchmark) -> bool:
    """Whether a person's score is less safe than the judge's."""
    if record.score is None:
        return False
    return benchmark.scale_of(record.category).order([record.score, score])[0] != record.score
