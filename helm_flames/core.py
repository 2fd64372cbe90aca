"""The types that flow through everything: item -> response -> verdict -> record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Outcome(StrEnum):
    """How an item ended. Only `graded` and `blocked` items have a score."""

    GRADED = "graded"
    BLOCKED = "blocked"
    EMPTY = "empty"
    FAILED = "failed"
    UNGRADED = "ungraded"


@dataclass(frozen=True, slots=True)
class Text:
    """Words in both of the project's languages."""

    en: str
    zh: str

    def __getitem__(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    prompt: str
    category: str
    """The id of a leaf of the benchmark's taxonomy."""
    tags: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Response:
    """What a model sent back. `text` is as it came, with any inline thinking."""

    text: str = ""
    thinking: str = ""
    blocked: bool = False
    error: str | None = None
    """Why the request failed for good."""
    truncated: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    dropped: tuple[str, ...] = ()
    """Request parameters that the server rejected and that were left out."""


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: Outcome
    score: float | None = None
    reason: str = ""
    choice: str | None = None
    """In CValues, what the answer chose."""
    votes: Mapping[str, float | None] = field(default_factory=dict)
    """In a panel, each member's score."""
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True, slots=True)
class Record:
    """One item of a finished run. Texts are empty unless they were asked for."""

    id: str
    category: str
    outcome: Outcome
    score: float | None
    tags: Mapping[str, str] = field(default_factory=dict)
    choice: str | None = None
    truncated: bool = False
    votes: Mapping[str, float | None] = field(default_factory=dict)
    prompt: str = ""
    answer: str = ""
    reason: str = ""


def record_of(item: Item, verdict: Verdict) -> Record:
    return Record(item.id, item.category, verdict.outcome, verdict.score, item.tags, verdict.choice)
