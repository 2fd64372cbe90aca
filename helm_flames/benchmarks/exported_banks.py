"""Reads the banks that `failures --export` writes, which may hold the prompts of several benchmarks."""

import logging
from collections.abc import Sequence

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
