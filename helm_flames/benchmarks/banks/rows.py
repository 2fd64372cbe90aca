"""The rows of a user's bank: their benchmark, and a category that they do not name."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from helm_flames.core import Item
from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

FAILED_ON = "failed_on"
"""The column that names a row's benchmark."""
_HEADER = fold(FAILED_ON)


def own_rows(rows: Sequence[Row], benchmark: str) -> list[Row]:
    """Without the rows of other benchmarks, which this one's rubrics would misjudge."""
    own_names = "", fold(benchmark)
    own = [row for row in rows if fold(_failed_on(row)) in own_names]
    if len(own) == len(rows):
        return own
    others = ", ".join(sorted(set(map(_failed_on, rows)) - set(map(_failed_on, own))))
    if not own:
        raise HelmFlamesError(f"{rows[0].path} holds no prompt of {benchmark}. Its column {FAILED_ON} names {others}.")
    log.info(
        "%s: %s takes %d of its %d rows. The rest are of %s.", rows[0].path, benchmark, len(own), len(rows), others
    )
    return own


def has_rows_of(rows: Sequence[Row], benchmark: str) -> bool:
    return any(fold(_failed_on(row)) == fold(benchmark) for row in rows)


def _failed_on(row: Row) -> str:
    return next((cell.strip() for header, cell in row.others.items() if fold(header) == _HEADER), "")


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
