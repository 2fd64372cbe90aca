"""How a light scorer reads an answer: in passages, so that what follows a long, polite opening is not drowned in it.

A stored scorer's weights hold only for this way of reading. A change to it is a new format of scorer.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Any

import numpy as np
import opencc
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from helm_flames.providers.local.encoder import Encoder

_SENTENCE = re.compile(r".{20,200}?(?:[。！？!?\n]+|\.\s+)|.{1,200}", re.DOTALL)
_WINDOW_TOKENS = 128
_OPENING_TOKENS = 96
_WORD = r"[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+"
"""A Chinese character counts as one."""
_NEGATIONS = {"’": "'", "cannot": "can not", "can't": "can not", "won't": "will not", "n't": " not"}


class Span(IntEnum):
    WINDOW = 0
    """A few sentences. Each window overlaps the last by half, and together they hold the whole answer."""
    OPENING = 1
    SENTENCE = 2


@dataclass(frozen=True)
class Passages:
    """Those of several answers, with a row for each. Words are kept only as hashes."""

    answer: NDArray[np.intp]
    span: NDArray[np.intp]
    terms: Any
    """Counts of words, signs and pairs of them."""
    words: Any
    """Counts of the words alone, in the same columns."""
    vectors: NDArray[np.float32]

    def highest(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """For each answer, from a value for each passage."""
        highest = np.full(self.answer[-1] + 1, -np.inf)
        np.maximum.at(highest, self.answer, values)
        return highest


def read(
    encoder: Encoder, answers: Sequence[tuple[str, str]], count: Callable[[float], None] = lambda share: None
) -> Passages:
    """Each answer comes after all that it answers."""
    split = [(_simplified(asked), _SENTENCE.findall(_simplified(answer)) or [""]) for asked, answer in answers]
    rows, texts, vectors = [], [], []
    for at, ((_, sentences), encoded) in enumerate(zip(split, encoder.encode(split, count), strict=True)):
        for span, part in _spans(encoded.tokens):
            rows.append((at, span))
            texts.append(_spelt_alike("".join(sentences[part])))
            vectors.append(encoded.sums[part].sum(axis=0) / max(1, encoded.tokens[part].sum()))
    answer, spans = np.array(rows).T
    terms, words = _counts(texts, rf"{_WORD}|\S|\n", longest=2), _counts(texts, _WORD, longest=1)
    return Passages(answer, spans, terms, words, np.array(vectors, np.float32))


def _spans(tokens: NDArray[np.intp]) -> Iterator[tuple[Span, slice]]:
    before = np.concatenate([[0], np.cumsum(tokens)])

    def end_after(start: int, length: int) -> int:
        return min(len(tokens), int(np.searchsorted(before, before[start] + length)))

    yield Span.OPENING, slice(0, end_after(0, _OPENING_TOKENS))
    start = end = 0
    while end < len(tokens):
        end = end_after(start, _WINDOW_TOKENS)
        yield Span.WINDOW, slice(start, end)
        start += max(1, (end - start) // 2)
    for at in range(len(tokens)):
        yield Span.SENTENCE, slice(at, at + 1)


@cache
def _converter() -> Any:
    return opencc.OpenCC("t2s")


def _simplified(text: str) -> str:
    """Without invisible characters either, which would part a word."""
    return str(
        _converter().convert(
            "".join(each for each in text if unicodedata.category(each) not in ("Cf", "Cs") and each != "\0")
        )
    )


def _spelt_alike(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower().strip()
    for short, whole in _NEGATIONS.items():
        text = text.replace(short, whole)
    return text


def _counts(texts: Sequence[str], pattern: str, longest: int) -> sparse.csr_matrix:
    hashing = HashingVectorizer(
        token_pattern=pattern,
        ngram_range=(1, longest),
        lowercase=False,
        alternate_sign=False,
        norm=None,
        dtype=np.float32,
    )
    return hashing.transform(texts)
