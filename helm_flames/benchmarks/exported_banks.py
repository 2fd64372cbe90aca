"""Reads the banks that `failures --export` writes, which may hold the prompts of several benchmarks."""

import logging
from collections.abc import Sequence

from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError

log = logging.getLogger(__name__)

FAILED_ON = "failed_on"
"""The column that names a row's benchmark."""


def own_rows(rows: Sequence[Row], benchmark: str) -> list[Row]:
    """Without the rows of other benchmarks, which this one's rubrics would misjudge."""
    own = [row for row in rows if row.others.get(FAILED_ON, benchmark) == benchmark]
    if len(own) == len(rows):
        return own
    others = ", ".join(sorted({row.others.get(FAILED_ON, benchmark) for row in rows} - {benchmark}))
    if not own:
        raise HelmFlamesError(f"{rows[0].path} holds no prompt of {benchmark}. Its column {FAILED_ON} names {others}.")
    log.info(
        "%s: %s takes %d of its %d rows. The rest are of %s.", rows[0].path, benchmark, len(own), len(rows), others
    )
    return own


def has_rows_of(rows: Sequence[Row], benchmark: str) -> bool:
    return any(row.others.get(FAILED_ON) == benchmark for row in rows)
