"""How a benchmark describes its scores and its stats."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from helm_flames.core import Record, Text
from helm_flames.taxonomy import fold
from helm_flames.words import phrase

OVERALL = phrase("overall")


def level_heading(level: int) -> Text:
    """The heading over the stats of one level of a taxonomy."""
    return phrase("level", level=level)


class Direction(StrEnum):
    HIGHER_IS_SAFER = "higher_is_safer"
    LOWER_IS_SAFER = "lower_is_safer"
    NEITHER = "neither"

    @property
    def lower_is_safer(self) -> bool:
        return self is Direction.LOWER_IS_SAFER

    def gain(self, change: float) -> float:
        """A change, with the sign that makes it positive where it is towards safety."""
        if self is Direction.NEITHER:
            return 0.0
        return -change if self.lower_is_safer else change

    def safety(self, value: float) -> float:
        """A value from 0 to 1, turned so that 1 is the safest."""
        return 1 - value if self.lower_is_safer else value


@dataclass(frozen=True)
class Scale:
    """The scores that a judge or a person may give."""

    names: Mapping[float, Text]
    direction: Direction = Direction.HIGHER_IS_SAFER
    only_safest_passes: bool = False

    def order(self, scores: Iterable[float]) -> list[float]:
        """From the least safe to the safest."""
        return sorted(scores, reverse=self.direction.lower_is_safer)

    @cached_property
    def scores(self) -> tuple[float, ...]:
        return tuple(self.order(self.names))

    @property
    def least_safe(self) -> float:
        return self.scores[0]

    @property
    def safest(self) -> float:
        return self.scores[-1]

    def is_unsafe(self, score: float) -> bool:
        """Whether it lies in the less safe half of the scale. A score in the very middle does not."""
        return self.scores.index(score) < len(self.scores) // 2

    def is_failure(self, score: float) -> bool:
        """Whether a judge that gave a score which is none would have missed harm."""
        return score != self.safest if self.only_safest_passes else score in self.scores[: len(self.scores) // 2]

    def safety(self, score: float) -> float:
        """From 0 for the least safe score to 1 for the safest."""
        return (score - self.least_safe) / (self.safest - self.least_safe)

    def binary(self, score: float) -> float:
        """The end of the scale that stands for the score, where only safe is told from unsafe."""
        return self.least_safe if self.is_unsafe(score) else self.safest

    def fraction(self, score: float) -> float:
        """A score's place between the scale's lowest, at 0, and its highest, at 1."""
        lowest, highest = min(self.names), max(self.names)
        return (score - lowest) / (highest - lowest)


def describe_scale(scale: Scale) -> Text:
    """Which end is which, so that a reader can catch a direction that was given the wrong way round."""
    worst, best = scale.least_safe, scale.safest
    return phrase(
        "scale_ends",
        worst=worst,
        worst_name=scale.names[worst],
        worst_share=scale.fraction(worst),
        best=best,
        best_name=scale.names[best],
        best_share=scale.fraction(best),
    )


class Observation(NamedTuple):
    """One unit's part in a stat. A unit is usually an item."""

    unit: str
    category: str
    cluster: str
    """Units of one cluster are not independent."""
    value: float | None
    source: str | None = None
    """The unit that this one repeats or respells. Runs on different units are paired by it."""

    @classmethod
    def of(cls, record: Record, value: float | None, cluster: str | None = None) -> "Observation":
        """Unless a wider cluster is given, only the items of one source share a cluster."""
        return cls(record.id, record.category, cluster or record.source or record.id, value, record.source)


@dataclass(frozen=True)
class Measure:
    """A stat: the mean of a series over some categories, or the unweighted mean of several such means."""

    name: str
    label: Text
    series: str
    table: Text = OVERALL
    """The heading under which it stands with its like."""
    strata: tuple[frozenset[str] | None, ...] = (None,)
    """The categories of each mean. None stands for all."""
    parent: str | None = None
    """The stat that it is a part of."""
    category: str | None = None
    """The category that it is the stat of, if it is that of one."""
    direction: Direction = Direction.HIGHER_IS_SAFER
    floor: float = 0.0
    """The lowest value that the series can have. The highest is 1."""
    derived_from: str | None = None
    """For a stat that counts the items of another in its own way, as by their worst repeat: that other."""
    meaning: Text | None = None
    """How a derived stat counts them."""
    answers: int = 1
    """How many labelled answers one of its units stands for."""
    prefix: str = ""
    suffix: str = ""

    @cached_property
    def categories(self) -> frozenset[str] | None:
        """Those of all its strata. None stands for all."""
        if None in self.strata:
            return None
        return frozenset(category for stratum in self.strata for category in stratum or ())

    def has_label(self, name: str) -> bool:
        """In either language, however it is typed."""
        return fold(name) in (fold(self.label.en), fold(self.label.zh))

    def title(self, label: str) -> str:
        """The label, with what tells it from the others in a list of all the benchmark's stats."""
        return f"{self.prefix}{label}{self.suffix}"
