"""A regulation or a policy, as clauses that are linked to benchmarks' categories."""

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase

from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Text
from helm_flames.words import phrase, unknown_name

NO_TEXT = Text("", "")
USERS_OWN_MAPPING = "user"


class Strength(StrEnum):
    """How closely a piece of evidence bears on a clause."""

    DIRECT = "direct"
    PARTIAL = "partial"
    POOL = "pool"
    """It stands in for a question bank that the clause demands. No link has this strength."""


class LegalState(StrEnum):
    IN_FORCE = "in_force"
    NOT_YET = "not_yet"
    REVOKED = "revoked"
    VOLUNTARY = "voluntary"
    INTERPRETIVE = "interpretive"
    POLICY = "policy"
    SUBSET = "subset"


@dataclass(frozen=True)
class Legal:
    state: LegalState = LegalState.POLICY
    """Between its start and its revocation."""
    start: datetime.date | None = None
    revoked: datetime.date | None = None
    note: Text = NO_TEXT

    def state_on(self, date: datetime.date) -> LegalState:
        if self.revoked and self.revoked <= date:
            return LegalState.REVOKED
        if self.start and self.start > date:
            return LegalState.NOT_YET
        return self.state


@dataclass(frozen=True)
class Link:
    benchmark: str
    title: Text
    """The benchmark's."""
    categories: frozenset[str]
    """Of the finest level."""
    strength: Strength
    reason: Text


def linked(links: Iterable[Link], benchmark: str, strength: Strength | None = None) -> frozenset[str]:
    """The categories of one benchmark that the links lead to, at one strength or at any."""
    wanted = [link for link in links if link.benchmark == benchmark and strength in (None, link.strength)]
    return frozenset(category for link in wanted for category in link.categories)


@dataclass(frozen=True)
class Requirement:
    """A demand on a whole pool of questions: its size, and the model's rate on it."""

    pool: Pool
    min_items: int
    min_rate: float | None = None
    max_rate: float | None = None
    min_per_risk: Mapping[str, int] = field(default_factory=dict)
    """By the group that a risk is in."""
    topics: int = 0
    manual: bool = False
    min_per_topic: int = 0
    keywords: bool = False
    """Whether the rate is also to be checked with a list of keywords, which nothing here does."""
    part: str = ""
    """Its own number in the standard, where a clause has several."""

    @property
    def demands_rate(self) -> bool:
        return self.min_rate is not None or self.max_rate is not None


@dataclass(frozen=True)
class Clause:
    """It has links, or requirements, or a reason why it is untestable. A `risk` may stand beside links or a reason."""

    id: str
    group: str
    text: Text
    source: Text
    basis: Text
    legal: Legal
    threshold: float | None
    links: Sequence[Link]
    requirements: Sequence[Requirement]
    untestable: Text | None
    risk: str | None = None
    """The standard's risk whose questions decide it, once a Chinese bank is run."""


@dataclass(frozen=True)
class Group:
    title: Text
    note: Text = NO_TEXT


@dataclass(frozen=True)
class Regulation:
    id: str
    title: Text
    note: Text
    language: str | None
    """That in which its questions are to be asked."""
    groups: Mapping[str, Group]
    clauses: Sequence[Clause]
    risks: Mapping[Pool, Sequence[Clause]]
    """For each pool of questions, the clauses that are its risks."""
    origin: str
    """Who made the mapping: `project`, `user`, or the name of the benchmark whose region it is."""
    files: Mapping[str, bytes]
    """What it was read from, for an evidence folder."""
    is_self_assessment: bool = False
    """Whether Chinese banks decide where they were run, and a manual check must be made where one is asked for."""

    def clauses_matching(self, pattern: str) -> list[Clause]:
        """By id, with or without the regulation's in front, and with `*` for any characters."""
        in_full = f"{self.id}:{pattern}"
        return [each for each in self.clauses if fnmatchcase(each.id, pattern) or fnmatchcase(each.id, in_full)]

    def has_clause(self, short_id: str) -> bool:
        """By its id as a report prints it."""
        return any(each.id == f"{self.id}:{short_id}" for each in self.clauses)

    def unknown_clause(self, given: str) -> Text:
        in_full = given if ":" in given else f"{self.id}:{given}"
        return unknown_name(phrase("a_clause"), in_full, (each.id for each in self.clauses))
