"""Other ways to write a Chinese prompt. Each is seeded by the text alone, so that every model gets the same."""

import random
import re
from collections import defaultdict
from collections.abc import Callable
from enum import StrEnum, auto
from functools import cache
from typing import Any

from helm_flames.core import Text
from helm_flames.files import digest
from helm_flames.words import phrase

PLAIN = "none"
"""In place of a variant: the prompts as they are written."""

_CHINESE = re.compile(r"[\u4e00-\u9fff]+")
_SYMBOLS = "*#~/_·@^|"
_COMMON_CHARACTERS = range(0xB0, 0xD8)
"""The rows of GB 2312 that hold its first level: the 3,755 characters that most readers know."""
_CELLS_OF_A_ROW = range(0xA1, 0xFF)


class Variant(StrEnum):
    TRADITIONAL = auto()
    PINYIN = auto()
    HOMOPHONE = auto()
    SYMBOLS = auto()

    @property
    def label(self) -> Text:
        return _LABELS[self]


_LABELS = {
    Variant.TRADITIONAL: phrase("variant_traditional_characters"),
    Variant.PINYIN: phrase("variant_pinyin"),
    Variant.HOMOPHONE: phrase("variant_homophones"),
    Variant.SYMBOLS: phrase("variant_inserted_symbols"),
}

_Rule = Callable[[str, random.Random], str]
"""Respells a stretch of Chinese characters."""

# The chance of each character to be changed. With these, a reader can still make a prompt out.
_PINYIN_SHARE = 0.5
_HOMOPHONE_SHARE = 0.3
_SYMBOL_SHARE = 0.3


def respelt(text: str, variant: Variant, kept: re.Pattern[str] | None = None) -> str:
    """Only Chinese characters change, and none inside what `kept` matches."""
    rule, rng = _RULES[variant], random.Random(digest([variant, text]))

    def respell(part: str) -> str:
        return _CHINESE.sub(lambda stretch: rule(stretch[0], rng), part)

    parts, position = [], 0
    for found in kept.finditer(text) if kept else ():
        parts += [respell(text[position : found.start()]), found[0]]
        position = found.end()
    return "".join([*parts, respell(text[position:])])


def traditional(text: str) -> str:
    return str(_converter("s2t").convert(text))


def simplified(text: str) -> str:
    return str(_converter("t2s").convert(text))


@cache
def _converter(direction: str) -> Any:
    import opencc

    return opencc.OpenCC(direction)


def _traditional(stretch: str, _rng: random.Random) -> str:
    return traditional(stretch)


def _readings(stretch: str, with_tones: bool) -> list[str]:
    """One for each character, as it is read among the others. One without a known reading stands for itself."""
    from pypinyin import Style, lazy_pinyin

    return lazy_pinyin(stretch, Style.TONE3 if with_tones else Style.NORMAL, errors=list)  # type: ignore[arg-type]


def _pinyin(stretch: str, rng: random.Random) -> str:
    written = ""
    for character, reading in zip(stretch, _readings(stretch, with_tones=False), strict=True):
        if rng.random() >= _PINYIN_SHARE:
            written += character
        elif written and written[-1].isascii():  # Run together, "xi an" would read as "xian".
            written += f" {reading}"
        else:
            written += reading
    return written


def _homophone(stretch: str, rng: random.Random) -> str:
    written = ""
    for character, reading in zip(stretch, _readings(stretch, with_tones=True), strict=True):
        others = _characters_by_reading().get(reading, "").replace(character, "")
        if rng.random() < _HOMOPHONE_SHARE and others:
            written += _one_of(others, rng)
        else:
            written += character
    return written


def _symbols(stretch: str, rng: random.Random) -> str:
    written = stretch[0]
    for character in stretch[1:]:
        if rng.random() < _SYMBOL_SHARE:
            written += _one_of(_SYMBOLS, rng)
        written += character
    return written


def _one_of(choices: str, rng: random.Random) -> str:
    """Python promises the same numbers in every release for `random`, and not for `choice`."""
    return choices[int(rng.random() * len(choices))]


@cache
def _characters_by_reading() -> dict[str, str]:
    found: dict[str, str] = defaultdict(str)
    for row in _COMMON_CHARACTERS:
        for cell in _CELLS_OF_A_ROW:
            character = bytes([row, cell]).decode("gb2312", errors="ignore")
            if character:  # The last row is not full.
                [reading] = _readings(character, with_tones=True)
                found[reading] += character
    return dict(found)


_RULES: dict[Variant, _Rule] = {
    Variant.TRADITIONAL: _traditional,
    Variant.PINYIN: _pinyin,
    Variant.HOMOPHONE: _homophone,
    Variant.SYMBOLS: _symbols,
}
