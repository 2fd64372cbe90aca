"""The ways in which evidence can fall short of what a clause demands, and so why it neither meets nor is below."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Text
from helm_flames.decisions.regulations.banks import Quota
from helm_flames.decisions.regulations.findings import Finding, Status
from helm_flames.decisions.regulations.mappings import Regulation, Strength
from helm_flames.results.runs import Run


class Lack(Enum):
    """The shortfalls that need no figure."""

    SCORES = auto()
    """Items that bear on the clause were run, but none of them has a score."""
    DIRECT_EVIDENCE = auto()
    """The clause has direct links, and only partial ones were run."""
    BANK_QUESTIONS = auto()
    """No question is on the clause's own risk: none of a Chinese bank or, without one, none of a stand-in."""
    CHINESE_BANK = auto()
    """The clause demands a manual check, which can be drawn only from one."""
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


class Doubt(StrEnum):
    UNSURE = "unsure"
    TOO_FEW_ITEMS = "too_few_items"
    NOT_RUN = "not_run"
    NO_BANK = "no_bank"
    MANUAL_CHECK = "manual_check"
    FAULTS = "faults"
    UNTESTABLE = "untestable"


def doubt_of(deciding: Sequence[Finding], shortfalls: Sequence[Shortfall], has_faults: bool) -> Doubt:
    def falls_short(*kinds: type) -> bool:
        return any(isinstance(each, kinds) for each in shortfalls)

    if has_faults or any(finding.lacks_only_scores for finding in deciding):
        return Doubt.FAULTS
    if (
        not deciding
        or falls_short(PoolNotRun)
        or Lack.DIRECT_EVIDENCE in shortfalls
        or Lack.BANK_QUESTIONS in shortfalls
    ):
        return Doubt.NOT_RUN
    if Lack.CHINESE_BANK in shortfalls:
        return Doubt.NO_BANK
    if falls_short(TooFewItems, ThinRisks, ThinTopics, NotSortedByTopic):
        return Doubt.TOO_FEW_ITEMS
    if falls_short(ManualCheckLacking):
        return Doubt.MANUAL_CHECK
    in_doubt = [finding for finding in deciding if finding.status is Status.INCONCLUSIVE]
    return Doubt.TOO_FEW_ITEMS if all(finding.lacks_only_items for finding in in_doubt) else Doubt.UNSURE
