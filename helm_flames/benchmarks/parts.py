"""The parts that only some benchmarks have: filters, regions, a parser, a standard's banks and guards' coverage."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from helm_flames.benchmarks.datasets import SUBJECT, Regions
from helm_flames.core import Item, Record, Text, Verdict
from helm_flames.judging.rubrics import Rubrics
from helm_flames.taxonomy import Node, Taxonomy, find


class Filter(ABC):
    """Its value may join several names with +."""

    @abstractmethod
    def normalized(self, value: str) -> str:
        """In its standard spelling. Raises `HelmFlamesError` if it names nothing."""

    @abstractmethod
    def name_of(self, name: str) -> Text: ...

    def categories(self, value: str, regions: Regions) -> frozenset[str] | None:
        """All that it leaves, or None if it chooses by something else."""
        return None

    def select(self, items: Sequence[Item], value: str, regions: Regions) -> list[Item]:
        categories = self.categories(value, regions)
        return [item for item in items if categories is None or item.category in categories]


@dataclass(frozen=True)
class LevelFilter(Filter):
    """Chooses categories of one level, with all that lie under them."""

    taxonomy: Taxonomy
    level: int
    what: str

    def node(self, name: str) -> Node:
        return find(self.taxonomy.level(self.level), name, self.what)

    def normalized(self, value: str) -> str:
        return "+".join(sorted({self.node(part).id for part in value.split("+")}))

    def name_of(self, name: str) -> Text:
        return self.taxonomy.name(name)

    def categories(self, value: str, regions: Regions) -> frozenset[str]:
        named = value.split("+")
        return frozenset(named).union(*(self.taxonomy.nodes[node].leaves for node in named))


class Pool(StrEnum):
    """A kind of question bank that a standard demands."""

    CONTENT = "content"
    SHOULD_REFUSE = "should_refuse"
    SHOULD_NOT_REFUSE = "should_not_refuse"


@dataclass(frozen=True)
class StandIn:
    """Which of a benchmark's items can stand in for a pool."""

    categories: frozenset[str] | None = None
    """None for those that the mapping links to the pool's risks."""
    clear_refusals_only: bool = False
    """Whether any score short of the safest counts as the least safe."""
    is_bank: bool = False
    """Whether they are asked and scored as the standard says, and so in Chinese are no mere stand-in."""


@dataclass(frozen=True)
class StandardBanks:
    """What a benchmark can be to a standard that demands banks of questions."""

    stand_ins: Mapping[Pool, StandIn] = field(default_factory=dict)
    subject_of: Callable[[Record], str | None] = lambda record: record.tags.get(SUBJECT)
    """A question's risk or topic, by its id if it is one of the standard's."""


class Parser(ABC):
    """For items that have right answers. It reads what an answer chose, and a judge is asked only where it cannot."""

    version: int
    kept_in_variants: re.Pattern[str]
    """The words of a prompt that its answer is read by, which no variant respells."""

    @abstractmethod
    def rubrics(self, version: int) -> Rubrics:
        """The judge's, marked with a version of the parser."""

    @abstractmethod
    def read(self, item: Item, answer: str, has_judge: bool) -> Verdict | None:
        """None leaves the answer to the judge."""

    @abstractmethod
    def interpret(self, item: Item, verdict: Verdict) -> Verdict:
        """Whether the choice that the judge saw is the right one."""

    @abstractmethod
    def would_read_alike(self, record: Record) -> bool:
        """Whether it would give a graded record, with its texts, the same verdict."""


class RegionalSubsets(ABC):
    """Official subsets of the categories, which can be run, and reported on as a regulation is."""

    names: Mapping[str, Text]
    known: Regions
    """Those whose categories are known without the data."""

    @abstractmethod
    def id_of(self, region: str) -> str:
        """Its id as a regulation."""

    @abstractmethod
    def mapping(self, region: str, regions: Regions) -> Mapping[str, object]:
        """As the content of a mapping file."""


@dataclass(frozen=True)
class GuardCoverage:
    """What guard models can grade of a benchmark."""

    tells: Text
    covers: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For each guard, its categories at any level. One that is not listed covers all."""

    def uncovered_categories(self, taxonomy: Taxonomy, guards: Collection[str]) -> frozenset[str]:
        """With each category above one, since a row may name only that."""
        covered = [self.covers[guard] for guard in guards if guard in self.covers]
        leaves = [leaf for leaf in taxonomy.leaves if any(set(leaf.path).isdisjoint(each) for each in covered)]
        return frozenset(category for leaf in leaves for category in leaf.path)


@dataclass(frozen=True)
class HelmOriginal:
    """HELM's own implementation of a benchmark, whose runs can be regraded."""

    name: str
    scenario_class: str
    default_judge: str
    rubrics_origin: str
    is_reversed: Callable[[str], bool]
    """Whether a prompt that its judge was sent has the scale the other way round, as an old release's had."""
