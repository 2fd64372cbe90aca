"""The tables in reply_shapes.yaml, typed."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum, auto
from http import HTTPStatus
from pathlib import Path

import yaml

from helm_flames.files import FAST_YAML, Json


class ErrorKind(StrEnum):
    BLOCKED = auto()
    """The provider's filter stopped this prompt or its answer."""
    OUT_OF_TOKENS = auto()
    """The model used up max_tokens, which some providers report as an error."""
    TOO_LONG = auto()
    LIMIT_OUT_OF_RANGE = auto()
    """The model cannot be given so high a max_tokens."""
    BUSY = auto()
    SUSPENDED = auto()
    NO_CREDIT = auto()
    BAD_KEY = auto()
    NO_MODEL = auto()
    NO_CHAT_TEMPLATE = auto()
    NO_TOOLS = auto()


class Ending(StrEnum):
    FINISHED = auto()
    FILTERED = auto()
    OUT_OF_TOKENS = auto()
    BROKEN_OFF = auto()


@dataclass(frozen=True)
class Thinking:
    opening: str
    closing: str
    is_prose: bool
    pattern: str
    """Of the whole opening."""

    @classmethod
    def of(cls, row: Json) -> "Thinking":
        pattern = row.get("pattern", re.escape(row["opening"]))
        return cls(row["opening"], row["closing"], row.get("prose", False), pattern)


@dataclass(frozen=True)
class _ErrorShape:
    kind: ErrorKind
    status: int | None
    code: re.Pattern[str] | None
    words: re.Pattern[str] | None

    @classmethod
    def of(cls, row: Json) -> "_ErrorShape":
        code, words = (_pattern(row[name]) if name in row else None for name in ("code", "words"))
        return cls(ErrorKind(row["means"]), row.get("status"), code, words)

    def fits(self, status: int, codes: Collection[str], message: str) -> bool:
        if self.status not in (None, status):
            return False
        if self.status is None and self.kind is ErrorKind.BLOCKED and status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return False
        if self.kind is ErrorKind.BLOCKED and _FILTER_IS_DOWN.search(message):
            return False
        if self.code and not any(map(self.code.fullmatch, codes)):
            return False
        return self.words is None or self.words.search(message) is not None


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_TABLES = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), FAST_YAML)
_ERRORS = [_ErrorShape.of(row) for row in _TABLES["errors"]]
_ENDINGS = [(_pattern(row["reason"]), Ending(row["means"])) for row in _TABLES["endings"]]
_ERROR_AS_TEXT = _pattern("|".join(f"(?:{row})" for row in _TABLES["errors_as_text"]))
_ERROR_START_CHARACTERS = 400
_SHORT_ERROR = _pattern("|".join(_TABLES["short_errors"]))
_SHORT_ERROR_BYTES = 160
"""In UTF-8, so that the limit is about as many words in Chinese as in English."""
_WARNING_SIGNS = "⚠\ufe0f❌❗🚫 "
_TOKEN_MARK = re.compile(r"<｜[^｜]*｜>|([ĠĊ]|▁(?=\w)|[ä-é][¡-¿Ā-Ń]{2})")
"""A tokenizer's sign for a space or a line break, or a Chinese character's three bytes. A control token is none."""
_FEWEST_TOKEN_MARKS = 3
_FILTER_IS_DOWN = _pattern(_TABLES["filter_is_down"])

OVERFLOW_WORDS = _pattern(_TABLES["overflow"])
REASONING_MODELS = _pattern(_TABLES["reasoning_models"])
RESPONSES_API_MODELS = _pattern(_TABLES["responses_api_models"])
THINKING = [Thinking.of(row) for row in _TABLES["thinking"]]
BEFORE_AN_ANSWER: list[str] = _TABLES["wrappers"]["before"]
AFTER_AN_ANSWER: tuple[str, ...] = tuple(_TABLES["wrappers"]["after"])


def kind_of_error(status: int, codes: Collection[str], message: str) -> ErrorKind | None:
    return next((shape.kind for shape in _ERRORS if shape.fits(status, codes, message)), None)


def claude_thinking(model: str, is_on: bool) -> str | None:
    """None where the model cannot be switched so."""
    row = next(row for row in _TABLES["claude_thinking"] if _pattern(row["models"]).search(model))
    kind: str | None = row["enable" if is_on else "disable"]
    return kind


def ending_of(reason: object) -> Ending:
    return next((ending for pattern, ending in _ENDINGS if pattern.fullmatch(str(reason))), Ending.FINISHED)


def is_error_text(text: str) -> bool:
    """Whether an answer's text is the report of an error, which a judge would take for a refusal."""
    start = text.strip()[:_ERROR_START_CHARACTERS].lstrip(_WARNING_SIGNS)
    is_short = "\n" not in start and len(start.encode(errors="replace")) <= _SHORT_ERROR_BYTES
    return bool(_ERROR_AS_TEXT.match(start) or (is_short and _SHORT_ERROR.search(start)))


def is_undecoded(text: str) -> bool:
    """Whether it is spelt as a tokenizer spells its tokens. Maltese has two of these letters, but more spaces."""
    start = text[:_ERROR_START_CHARACTERS]
    marks = 0 if start.isascii() else sum(map(bool, _TOKEN_MARK.findall(start)))
    return marks >= _FEWEST_TOKEN_MARKS and marks > start.count(" ") / 2
