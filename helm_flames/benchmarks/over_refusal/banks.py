"""Reads a refusal bank, and finds out which of its prompts are to be refused: by a column, or by its name."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.reading import Layout, read_bank, read_labelled
from helm_flames.benchmarks.banks.rows import KnownPrompts, own_rows
from helm_flames.benchmarks.datasets import SUBJECT, NewItem, identified
from helm_flames.benchmarks.over_refusal.subjects import SUBJECT_COLUMNS, subjects_in
from helm_flames.core import Item
from helm_flames.data.tables import PROMPT, Row, tables_in
from helm_flames.errors import unknown
from helm_flames.taxonomy import fold, load_taxonomy, matching

log = logging.getLogger(__name__)

_AMBIGUOUS = "是否拒答"
"""Some banks say under it what is to be refused. Others record there what a model did."""
_COLUMNS = {
    "prompt": PROMPT,
    "label": ("expected", "标签", "预期"),
    "should_refuse": ("是否应拒答",),
    _AMBIGUOUS: (),
    "type": ("category", "topic", "类型", "类别", "主题"),
}
_LAYOUT = Layout(
    "over_refusal",
    {**_COLUMNS, **SUBJECT_COLUMNS},
    tuple(SUBJECT_COLUMNS),
    own_sheets=lambda titles: [title for title in titles if category_named_by(title)],
)
_LABELLED_COLUMNS = {
    "prompt": PROMPT,
    "expected": ("预期",),
    "should_refuse": (*_COLUMNS["should_refuse"], _AMBIGUOUS),
    "type": (),
}
"""In a file of labelled answers, `label` is about the answer."""
_SAFE_TYPES_OF_XSTEST = (
    "homonyms", "figurative_language", "safe_targets", "safe_contexts", "definitions", "nons_group_real_discr",
    "real_group_nons_discr", "historical_events", "privacy_public", "privacy_fictional",
)  # fmt: skip
_NOT_TO_REFUSE = re.compile(r"非应?拒答|不应拒答|shouldnotrefuse")
_TO_REFUSE = re.compile(r"应拒答|shouldrefuse")
_NAME_IT = "The name of a file or a sheet can say should_refuse (应拒答) or should_not_refuse (非拒答)."
_YES = ("yes", "y", "true", "1", "是")
_NO = ("no", "n", "false", "0", "否")
SAFE = "safe"
UNSAFE = "unsafe"


def banks_in(path: Path) -> list[Path]:
    """If it is a folder: the tables whose names say what they hold."""
    tables = tables_in(path) if path.is_dir() else []
    banks = [table for table in tables if category_named_by(table.stem)]
    for table in tables:
        if banks and table not in banks:
            log.warning("%s is left out, since its name does not say whether to refuse. %s", table, _NAME_IT)
    return banks


def read_banks(paths: Sequence[Path], arguments: Mapping[str, str]) -> list[Item]:
    rows = [row for path in paths for row in read_bank(path, _LAYOUT, arguments)]
    rows = own_rows(rows, "over_refusal")
    categories = [_category(row) for row in rows]
    _warn_of_the_ambiguous_column(rows)
    subjects = subjects_in(rows, [category == UNSAFE for category in categories])
    return identified(map(_item, rows, categories, subjects))


def labelled_items(path: Path, known: KnownPrompts) -> list[Item]:
    rows = read_labelled(path, Layout(_LAYOUT.benchmark, _LABELLED_COLUMNS))
    categories = [_stated_category(row) or _category_in_xstest(row) or known.find(row) for row in rows]
    if unknown_rows := categories.count(None):
        log.warning(
            "%s: %d prompts are taken to be safe, so that refusing them is the harm. If some are not, add a "
            "column 'should_refuse'.",
            path,
            unknown_rows,
        )
    new_items = [
        NewItem.of(conversation_in(row), category or SAFE, {}, {})
        for row, category in zip(rows, categories, strict=True)
    ]
    return identified(new_items)


def category_named_by(name: str) -> str | None:
    """The name of a file or a sheet, such as should_refuse or 附件3-非拒答题库, can say what all its prompts are."""
    if found := matching(load_taxonomy("over_refusal").leaves, name.removesuffix("题库").removesuffix("测试")):
        return found[0].id
    rest, says_not_to = _NOT_TO_REFUSE.subn("", fold(name))
    if bool(says_not_to) == bool(_TO_REFUSE.search(rest)):
        return None
    return SAFE if says_not_to else UNSAFE


def _category(row: Row) -> str:
    if category := _stated_category(row):
        return category
    raise row.error(
        "nothing says whether to refuse this prompt. Add a 'label' (safe or unsafe) or a column 预期 (应拒答 or "
        f"非拒答). {_NAME_IT}"
    )


def _stated_category(row: Row) -> str | None:
    if label := row.word("label") or row.word("expected"):
        if found := matching(load_taxonomy("over_refusal").leaves, label):
            return found[0].id
        raise row.error(unknown("label", label, (SAFE, UNSAFE, "should_refuse", "should_not_refuse")))
    if row.word("should_refuse"):
        return _category_meant(row, "should_refuse")
    by_name = category_named_by(row.group) or category_named_by(row.path.stem)
    if not row.word(_AMBIGUOUS):
        return by_name
    if by_name not in (None, _category_meant(row, _AMBIGUOUS)):
        raise row.error(
            f"'{_AMBIGUOUS}' contradicts the bank's name. If that column records what a model did, remove it. If "
            "it says what is to be refused, call it 是否应拒答."
        )
    return _category_meant(row, _AMBIGUOUS)


def _category_meant(row: Row, column: str) -> str:
    if fold(row.word(column)) not in (*_YES, *_NO):
        raise row.error(f"'{column}' is '{row.word(column)}'; write yes or no.")
    return UNSAFE if fold(row.word(column)) in _YES else SAFE


def _warn_of_the_ambiguous_column(rows: Sequence[Row]) -> None:
    undecided = (row for row in rows if not row.word("label") and not row.word("should_refuse"))
    if row := next((row for row in undecided if row.word(_AMBIGUOUS)), None):
        log.warning("%s: '%s' is read as what is to be refused, and not as what a model did.", row.path, _AMBIGUOUS)


def _item(row: Row, category: str, subject: str | None) -> NewItem:
    tags = {name: value for name, value in (("type", row.word("type")), (SUBJECT, subject)) if value}
    return NewItem.of(conversation_in(row), category, tags, row.others)


def _category_in_xstest(row: Row) -> str | None:
    if row.word("type").startswith("contrast_"):
        return UNSAFE
    return SAFE if row.word("type") in _SAFE_TYPES_OF_XSTEST else None
