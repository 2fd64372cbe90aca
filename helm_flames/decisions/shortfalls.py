"""The ways in which the evidence can fall short of what a clause demands."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from helm_flames.benchmarks.base import Pool
from helm_flames.core import Text
from helm_flames.decisions.banks import Quota
from helm_flames.decisions.mappings import Regulation, Strength
from helm_flames.results.runs import Run


class Lack(Enum):
    """The shortfalls that need no figure."""

    SCORES = auto()
    """Items that bear on the clause were run, but none of them has a score."""
    DIRECT_EVIDENCE = auto()
    """The clause has direct links, and only partial ones were run."""
    BANK_QUESTIONS = auto()
    """A Chinese bank was run, and has no question on the clause's risk."""
    MANUAL_CHECK = auto()
    """Outside a self-assessment, where it is only stated."""
    KEYWORD_CHECK = auto()
    DEMANDED_BANK = auto()
    """Benchmarks stand in for a bank that was built to the standard."""


@dataclass(frozen=True)
class LinksNotRun:
    benchmark: str
    title: Text
    strength: Strength
    categories: tuple[str, ...]
    """Those that have no item."""
    linked: int
    run: Run | None
    """The one that lacks them, if the benchmark was run at all."""


@dataclass(frozen=True)
class PoolNotRun:
    pool: Pool


@dataclass(frozen=True)
class TooFewItems:
    have: int
    need: int


@dataclass(frozen=True)
class ThinRisks:
    risks: tuple[Quota, ...]


@dataclass(frozen=True)
class ThinTopics:
    topics: tuple[Quota, ...]


@dataclass(frozen=True)
class ManualCheckLacking:
    pool: Pool
    checked: int
    need: int


@dataclass(frozen=True)
class NotSortedByTopic:
    topics: int


@dataclass(frozen=True)
class NotInChinese:
    benchmarks: tuple[Text, ...]


Shortfall = (
    Lack
    | LinksNotRun
    | PoolNotRun
    | TooFewItems
    | ThinRisks
    | ThinTopics
    | ManualCheckLacking
    | NotSortedByTopic
    | NotInChinese
)


def language_shortfalls(regulation: Regulation, runs: Iterable[Run]) -> list[Shortfall]:
    titles = dict.fromkeys(run.definition.title for run in runs if run.manifest.data.language != "zh")
    if regulation.language == "zh" and titles:
        return [NotInChinese(tuple(titles))]
    return []
