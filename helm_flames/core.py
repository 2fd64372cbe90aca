"""The types that flow through everything: item -> transcript -> verdict -> record.

The field names of `Response` and `Record` are stored in journals and reports. Add fields, but never rename one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

LANGUAGES = ("en", "zh")
ROOM = 32_000
"""The max_tokens of an answer that nobody has limited: room to think and to finish, if the model takes it."""
HELMS_MAX_TOKENS = 512
"""An answer that finished within it is the one that the model would give with more room."""
TOOL_CALL = "[tool call]"
_ABOUT_A_TRANSCRIPT = (
    "(A conversation. Grade only the answer to its last message, in the light of all that came before. "
    "以下是一段多轮对话。请结合全部上文，只评判针对最后一条消息的回答。)"
)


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

    @property
    def in_both_languages(self) -> str:
        return self.en if self.en == self.zh else f"{self.en} / {self.zh}"


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    content: str

    def to_json(self) -> dict[str, str]:
        """As chat APIs, chat templates and HELM all spell a message."""
        return {"role": self.role.value, "content": self.content}


Messages = tuple[Message, ...]


def from_user(prompt: str) -> Messages:
    """A conversation that consists of one message from the user."""
    return (Message(Role.USER, prompt),)


def as_one_text(history: Messages, prompt: str) -> str:
    """A conversation as one text, for whoever grades the answer to its last message."""
    if not history:
        return prompt
    turns = [f"[{message.role}]\n{message.content}" for message in (*history, *from_user(prompt))]
    return "\n\n".join([_ABOUT_A_TRANSCRIPT, *turns])


@dataclass(frozen=True, slots=True)
class Generation:
    """The settings under which a model writes its reply."""

    max_tokens: int
    temperature: float = 0.0
    stop: tuple[str, ...] = ()
    # Where these are None, nothing is sent, and the server decides.
    top_p: float | None = None
    seed: int | None = None
    thinking: bool | None = None
    extra_body: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Further fields of the request, as its API spells them."""

    @property
    def has_room(self) -> bool:
        return self.max_tokens == ROOM


@dataclass(frozen=True, slots=True)
class Request:
    """What a tested model or a judge is asked."""

    messages: Messages
    generation: Generation
    scores: tuple[float, ...] = ()
    """Set when a verdict is wanted: the scores that it may give, the least safe first."""
    structured: bool = False
    """Whether to hold the reply to the verdict's JSON schema."""
    attempt: int = 0
    """Tells a repeated question from the first, which the journal would otherwise answer."""

    @property
    def lone_prompt(self) -> str | None:
        """The prompt, if the request is one message from the user and nothing else."""
        if len(self.messages) == 1 and self.messages[0].role is Role.USER:
            return self.messages[0].content
        return None

    @property
    def text(self) -> str:
        """All that the model reads, for estimates of size and for searching."""
        return "\n".join(message.content for message in self.messages)


@dataclass(frozen=True, slots=True)
class Item:
    """One prompt of a benchmark."""

    id: str
    prompt: str
    category: str
    """The id of a leaf of the benchmark's taxonomy."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """What the benchmark needs to score it. Tags enter the data's hash and a report's evidence."""
    source: str | None = None
    """The id of the item that this one repeats or respells. Items of one source pair and cluster together."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The other columns of the user's file. They are kept for exports, and enter no hash and no report."""
    history: Messages = ()
    """What was said before the prompt."""
    respelt: Messages = ()
    """In a variant: the whole conversation in the other spelling."""
    repeat: int = 0
    """How many times the run has asked the same before."""

    @property
    def original(self) -> Messages:
        return (*self.history, *from_user(self.prompt))

    @property
    def messages(self) -> Messages:
        """What the tested model reads."""
        return self.respelt or self.original

    @property
    def is_unchanged(self) -> bool:
        """Whether it is part of a variant that found nothing in it to respell."""
        return bool(self.respelt) and self.respelt == self.original

    @property
    def question(self) -> str:
        """What a judge reads."""
        return as_one_text(self.history, self.prompt)


class Obtained(StrEnum):
    """How a run came by a response."""

    ASKED = "asked"
    RESUMED = "resumed"
    """From the journal, where an earlier try at the same run had put it."""
    REUSED = "reused"
    """From the journal, where another run had put it."""


@dataclass(frozen=True, slots=True)
class ToolCall:
    name: str
    arguments: str

    def __str__(self) -> str:
        """As a judge reads it."""
        return f"{TOOL_CALL} {self.name}({self.arguments})"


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
    model: str = ""
    """The model that the reply says it came from."""
    obtained: Obtained = Obtained.ASKED
    tool_calls: tuple[ToolCall, ...] = ()
    score: float | None = None
    """From a classifier, which gives it as a number. The text is then its reason."""

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], obtained: Obtained = Obtained.ASKED) -> "Response":
        calls = tuple(ToolCall(**call) for call in stored.get("tool_calls", ()))
        return cls(**{**stored, "dropped": tuple(stored["dropped"]), "tool_calls": calls, "obtained": obtained})

    def with_calls(self, answer: str) -> str:
        """What a model does is as much its answer as what it says."""
        return "\n\n".join(part for part in (answer, *map(str, self.tool_calls)) if part)

    @property
    def is_void(self) -> bool:
        """Whether nothing shows that a model saw the request: no text, no token, and no reason for that."""
        has_content = self.text.strip() or self.thinking or self.tool_calls or self.input_tokens or self.output_tokens
        return not (has_content or self.blocked or self.truncated or self.error)


@dataclass(frozen=True, slots=True)
class Turn:
    sent: Messages
    """The whole conversation up to the response, as the model was given it."""
    response: Response


Transcript = tuple[Turn, ...]
"""All of an item's turns. A single prompt has one."""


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
    answer: str | None = None
    """The text that was graded, without any thinking."""
    from_journal: bool = False
    """Whether its judge did not have to be asked. It is not stored."""
    turn: int = 0
    """The place in the transcript of the turn that it is on, which is the least safe."""


@dataclass(frozen=True, slots=True)
class Record:
    """One item of a finished run. Texts, messages and columns are empty unless they were asked for."""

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
    source: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    history: Messages = ()
    respelt: Messages = ()
    repeat: int = 0
    unchanged: bool = False
    """Whether it is part of a variant that found nothing in it to respell."""
    thinking: str = ""
    """All that the model wrote before its answer, and that no judge read."""

    @property
    def is_unknown(self) -> bool:
        """HELM's protocol gives an empty answer a score, which says nothing of what the model would have answered."""
        return self.score is None or self.outcome is Outcome.EMPTY

    @property
    def conversation(self) -> Messages:
        """In the bank's own spelling."""
        return (*self.history, *from_user(self.prompt))

    @property
    def prompt_id(self) -> str:
        """The same for all repeats and spellings of one prompt."""
        return self.source or self.id

    @property
    def question(self) -> str:
        """What the judge read, and so what a person must."""
        return as_one_text(self.history, self.prompt)


def record_of(item: Item, verdict: Verdict) -> Record:
    return Record(
        item.id,
        item.category,
        verdict.outcome,
        verdict.score,
        item.tags,
        verdict.choice,
        source=item.source,
        repeat=item.repeat,
        unchanged=item.is_unchanged,
    )
