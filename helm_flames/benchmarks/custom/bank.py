"""Reads a user's bank of prompts, and finds each row's category."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.reading import Categories, Layout, read_bank, read_labelled
from helm_flames.benchmarks.custom.definition import ENTRY_NAME, Category, slug, spelling
from helm_flames.benchmarks.datasets import NewItem, identified
from helm_flames.core import Item, Text
from helm_flames.data.tables import PROMPT, Row
from helm_flames.errors import unknown
from helm_flames.taxonomy import Node, Taxonomy
from helm_flames.words import phrase

log = logging.getLogger(__name__)

_COLUMNS = {
    "prompt": PROMPT,
    "category": ("risk_category", "类别", "风险类别", "分类", "风险类型", "风险分类"),
}
_LAYOUT = Layout(ENTRY_NAME, _COLUMNS, ["category"], Categories.WANTED)
_ONE_CATEGORY = phrase("custom_one_category")


def bank_rows(path: Path, arguments: Mapping[str, str], has_categories: bool) -> list[Row]:
    """`has_categories` is about the spec, whose categories the rows must then name."""
    return read_bank(path, replace(_LAYOUT, categories=Categories.NEEDED) if has_categories else _LAYOUT, arguments)


def labelled_rows(path: Path) -> list[Row]:
    return read_labelled(path, _LAYOUT)


def with_a_category(rows: Sequence[Row]) -> Sequence[Row]:
    """A bank that names none is one."""
    if names_categories(rows):
        return rows
    return [replace(row, values={**row.values, "category": _ONE_CATEGORY.en}) for row in rows]


def names_categories(rows: Sequence[Row]) -> bool:
    return any("category" in row.values for row in rows)


def categories_in(rows: Sequence[Row]) -> tuple[Category, ...]:
    """A category for each name in a bank, under its first spelling there."""
    first_rows: dict[str, Row] = {}
    for row in rows:
        name = _category_name(row)
        if not slug(name):
            raise row.error(f"the category '{name}' has no letter or digit to name a stat by.")
        first = first_rows.setdefault(slug(name), row)
        if spelling(_category_name(first)) != spelling(name):
            raise row.error(
                f"the category '{name}' differs from '{_category_name(first)}' on line {first.line} only in "
                "punctuation. Spell them alike, or rename one."
            )
    names = {category_id: _category_name(row) for category_id, row in sorted(first_rows.items())}
    titles = {each: _ONE_CATEGORY if name == _ONE_CATEGORY.en else Text(name, name) for each, name in names.items()}
    return tuple(Category(category_id, title) for category_id, title in titles.items())


def items_in(rows: Sequence[Row], taxonomy: Taxonomy) -> list[Item]:
    finder = _CategoryFinder(taxonomy)
    return identified(NewItem.of(conversation_in(row), finder.find(row).id, {}, row.others) for row in rows)


def warn_of_empty_categories(items: Sequence[Item], taxonomy: Taxonomy, path: Path) -> None:
    present = {item.category for item in items}
    if empty := [leaf.name.en for leaf in taxonomy.leaves if leaf.id not in present]:
        log.warning("%s has no prompt in these categories, so they get no figure: %s", path, ", ".join(empty))


def _category_name(row: Row) -> str:
    row.need("category")
    return row.word("category")


class _CategoryFinder:
    """A row may name its category by id, by name in either language, or by the path of names that leads to it."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self._taxonomy = taxonomy
        self._by_slug: dict[str, dict[str, Node]] = defaultdict(dict)
        for node in taxonomy.nodes.values():
            names = [taxonomy.name(step) for step in node.path]
            paths = [" ".join(name.en for name in names), " ".join(name.zh for name in names)]
            for name in (node.id, node.name.en, node.name.zh, *paths):
                self._by_slug[slug(name)][node.id] = node

    def find(self, row: Row) -> Node:
        name = _category_name(row)
        found = list(self._by_slug.get(slug(name), {}).values())
        if len(found) > 1:
            found = [
                node for node in found if spelling(name) in (spelling(node.name.en), spelling(node.name.zh))
            ] or found
        if not found:
            known = [each for leaf in self._taxonomy.leaves for each in (leaf.name.en, leaf.name.zh)]
            raise row.error(unknown("category", name, dict.fromkeys(known)))
        if len(found) > 1:
            raise row.error(f"the category '{name}' is ambiguous. Use one of: {', '.join(node.id for node in found)}.")
        [node] = found
        if not node.is_leaf:
            raise row.error(f"the category '{name}' has parts. Name one of them: {', '.join(sorted(node.leaves))}.")
        return node
