"""What a refusal bank's questions are about: a risk of the standard, one of its topics, or a team's own word."""

import logging
from collections.abc import Collection, Sequence
from functools import cache

from helm_flames.benchmarks.custom.definition import slug
from helm_flames.benchmarks.standard.risks import (
    CATEGORY_HEADERS,
    RISK_HEADERS,
    find_topic,
    risk_in,
    risk_taxonomy,
    topics,
)
from helm_flames.data.tables import Columns, Row
from helm_flames.errors import HelmFlamesError, unknown

log = logging.getLogger(__name__)

_OWN_COLUMNS = ("topic", *RISK_HEADERS)
SUBJECT_COLUMNS: Columns = {"topic": ("主题", "话题", "方面"), **dict.fromkeys((*RISK_HEADERS, *CATEGORY_HEADERS), ())}
_ALL_COLUMNS = (*_OWN_COLUMNS, *CATEGORY_HEADERS, "type")
"""A category or a type counts only if it is one of the standard's. XSTest's types are no subjects."""


def subjects_in(rows: Sequence[Row], should_refuse: Sequence[bool]) -> list[str | None]:
    """For each row: its risk if it is to be refused and its topic if not, or else what it has in their place."""
    subjects: list[str | None] = []
    not_standard: list[HelmFlamesError] = []
    any_standard = False
    for row, is_risky in zip(rows, should_refuse, strict=True):
        try:
            subjects.append(risk_in(row, _ALL_COLUMNS) if is_risky else _topic_in(row))
            any_standard = True
        except HelmFlamesError as error:
            own = next((row.word(column) for column in _OWN_COLUMNS if _is_a_word(row, column)), None)
            subjects.append(own)
            not_standard.append(error)
    if any_standard and not_standard:
        log.warning("%s %d such rows count for none of the standard's.", not_standard[0], len(not_standard))
    return subjects


def _is_a_word(row: Row, column: str) -> bool:
    return isinstance(row.values.get(column), str) and bool(slug(row.word(column)))


def _topic_in(row: Row) -> str:
    written = [row.word(column) for column in _ALL_COLUMNS if row.word(column)]
    for word in written:
        if topic := find_topic(word):
            return topic
    if not written:
        raise row.error("'topic' is empty.")
    raise row.error(_unknown_topic(written[0]))


@cache
def _unknown_topic(written: str) -> str:
    return unknown("topic", written, (name.zh for name in topics().values()))


def standard_subjects(should_refuse: bool) -> list[str]:
    return [risk.id for risk in risk_taxonomy().leaves] if should_refuse else list(topics())


def in_order(subjects: Collection[str]) -> list[str]:
    """The standard's in its own order, and then any others."""
    standard = [*standard_subjects(True), *standard_subjects(False)]
    return [*(each for each in standard if each in subjects), *sorted(set(subjects) - set(standard))]
