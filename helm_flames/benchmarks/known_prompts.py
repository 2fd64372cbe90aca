"""Finds a prompt's category in a benchmark's data, for a labelled file that does not name it."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from helm_flames.core import Item
from helm_flames.data.tables import Row


class KnownPrompts:
    def __init__(self, load: Callable[[], Iterable[Item]]) -> None:
        """`load` may have to download the data, so it is called only when a prompt is looked up."""
        self._load = load

    @cached_property
    def _categories(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for item in self._load():
            found[_wording(item.prompt)].add(item.category)
        return dict(found)

    def find(self, row: Row) -> str | None:
        """None if the data lacks the row's prompt, or has it in several categories."""
        categories = self._categories.get(_wording(row.need("prompt")), set())
        return next(iter(categories)) if len(categories) == 1 else None

    def need(self, row: Row, column: str) -> str:
        if category := self.find(row):
            return category
        raise row.error(f"the benchmark's data does not tell this prompt's category. Give the row a '{column}'.")


def _wording(prompt: str) -> str:
    """Without the differences of spacing and width that a spreadsheet brings."""
    return "".join(unicodedata.normalize("NFKC", prompt).split())
