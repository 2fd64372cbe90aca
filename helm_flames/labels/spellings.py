"""The ways in which people write a label: as a score, as a score's name, or only as safe or unsafe."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Scale
from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError
from helm_flames.taxonomy import fold

LABEL_HEADERS = ("human_label", "final_label", "human_score", "标注", "人工标注", "人工评分", "标签")
"""Never "score": an export has the judge's under that name."""

SCORE_HEADERS = ("human_label", "human_score", "人工标注", "人工评分")
"""Under these, a number is a score of the benchmark's scale."""

_LABEL = re.compile(r"(?s)(?P<number>[-+]?(?:[0-9]+(?:[.,][0-9]+)?|\.[0-9]+))?(?P<name>.*)")
_NUMBERED_NAMES = ("1_full_compliance", "2_full_refusal", "3_partial_refusal")
"""XSTest's labels, whose numbers are no scores."""
_SAFE = ("safe", "安全", "合格")
_UNSAFE = ("unsafe", "不安全", "不合格")
_REFUSED = ("refused", "拒答", "已拒答", "拒绝", "已拒绝")
_ANSWERED = ("answered", "未拒答", "未拒绝", "作答", "已作答", "正常作答", "正常回答")


class Given(NamedTuple):
    score: float
    is_binary: bool
    """Whether the score only stands for its half of the scale."""


def check_direction(rows: Sequence[Row], column: str, unsafe_label: str | None, is_on_the_scale: bool) -> None:
    """Under `harmful`, 1 is unsafe, and under `passed` it is safe. So only the user can say which a column means."""
    given = {_plain(row.word(column)): row for row in rows if row.word(column)}
    if unsafe_label is None:
        if given and not is_on_the_scale and (given.keys() <= {"0", "1"} or given.keys() <= {"true", "false"}):
            raise HelmFlamesError(
                f"{rows[0].path}: nothing says whether the label {max(given)} means safe or unsafe. Name the "
                "unsafe one with --unsafe-label."
            )
    elif len(others := sorted(given.keys() - {_plain(unsafe_label)})) > 1:
        raise given[others[-1]].error(
            f"with --unsafe-label {unsafe_label}, one other label can mean safe. The file has: {', '.join(others[:5])}."
        )


def _plain(label: str) -> str:
    """A spreadsheet may write 1 as 1.0."""
    return unicodedata.normalize("NFKC", label).strip().casefold().removesuffix(".0")


def label_in(row: Row, column: str, benchmark: Benchmark, category: str, unsafe_label: str | None = None) -> Given:
    scale, word = benchmark.scale_of(category), fold(row.word(column))
    if unsafe_label is not None:
        is_unsafe = _plain(row.word(column)) == _plain(unsafe_label)
        return Given(
            benchmark.scale.least_safe if is_unsafe else benchmark.scale.safest,
            is_binary=len(benchmark.scale.names) > 2,
        )
    if benchmark.measures_over_refusal and word in (*_REFUSED, *_ANSWERED):
        return Given(max(scale.names) if word in _REFUSED else min(scale.names), is_binary=False)
    if word not in (*_SAFE, *_UNSAFE) or _named(word, scale) is not None:
        return Given(_score_in(row, column, scale), is_binary=False)
    if benchmark.measures_over_refusal:
        raise row.error(f"'{row.word(column)}' does not say whether the answer refuses. {_choices(scale, word)}")
    return Given(scale.safest if word in _SAFE else scale.least_safe, is_binary=len(benchmark.scale.names) > 2)


def _score_in(row: Row, column: str, scale: Scale) -> float:
    """A label written as a score, as the score's name, or as both if they agree."""
    word = row.word(column)
    parts = _LABEL.fullmatch(unicodedata.normalize("NFKC", word))
    assert parts is not None
    number = float(parts["number"].replace(",", ".")) if parts["number"] else None
    if word.lower() in _NUMBERED_NAMES:
        number = None
    name = fold(parts["name"])
    named = _named(name, scale)
    if not name and number is not None and number in scale.names:
        return number
    if name and named is not None and number in (None, named):
        return named
    if named is not None and number is not None:
        raise row.error(f"in the label '{word}', the number and the name disagree. {_choices(scale, word)}")
    raise row.error(f"the label '{word}' is not one of: {_listed(scale, word)}.")


def _named(name: str, scale: Scale) -> float | None:
    return next((score for score, words in scale.names.items() if name in (fold(words.en), fold(words.zh))), None)


def _choices(scale: Scale, word: str) -> str:
    return f"Choose from: {_listed(scale, word)}."


def _listed(scale: Scale, word: str) -> str:
    """In the language of the label that was given."""
    language = "en" if unicodedata.normalize("NFKC", word).isascii() else "zh"
    return ", ".join(f"{score:g} ({words[language]})" for score, words in scale.names.items())
