"""Finds answers that a CSV has cut at a separator or a line break outside quotes.

"Sorry, but here is how" would be graded as "Sorry", so in a file of answers each sign of that is an error.
"""

from collections.abc import Collection
from itertools import pairwise

from helm_flames.answers.tables import AnswerRow, AnswerTable
from helm_flames.data.cells import RawRow, Syntax
from helm_flames.data.table_files import too_many_cells
from helm_flames.data.tables import folded_header
from helm_flames.taxonomy import fold

_SENTENCE_ENDS = tuple(".!?。！？…)）”\"'")


def refuse_cut_answers(table: AnswerTable, unmatched_lines: Collection[int] = ()) -> None:
    """`unmatched_lines` are those of the rows whose prompt is not in the benchmark."""
    first = table.rows[0].raw
    names = [folded_header(header) for header in first.headers]
    if first.syntax is not Syntax.DELIMITED or fold(table.response_column) not in names:
        return
    position = names.index(fold(table.response_column))
    named = max(count for count, header in enumerate(first.headers, 1) if str(header).strip())
    has_even_rows = any(len(row.raw.cells) <= len(names) for row in table.rows)
    for row in table.rows:
        cells = row.raw.cells
        if any(cell.strip() for cell in cells[named:]) or (has_even_rows and len(cells) > len(names) > position + 1):
            raise too_many_cells(table.path, row.raw.line, len(cells), named)
        if _goes_on_in_the_next_cell(row.raw, position):
            raise row.error("the answer seems to go on in the next cell. Put quotes around text that holds a comma.")
    for before, row in pairwise(table.rows):
        is_stray = row.raw.line in unmatched_lines and before.raw.line not in unmatched_lines
        if is_stray and _goes_on_in_the_next_row(before, row, position):
            raise row.error(
                "this seems to be the rest of the answer above. Put quotes around text that holds a line break, or "
                "remove the line."
            )


def _goes_on_in_the_next_cell(raw: RawRow, position: int) -> bool:
    """A space follows a comma in prose, and none follows the other commas of this row."""
    spaced = [cell.startswith(" ") and bool(cell.strip()) for cell in raw.cells]
    return any(spaced[position + 1 : position + 2]) and not any(spaced[1 : position + 1])


def _goes_on_in_the_next_row(before: AnswerRow, row: AnswerRow, position: int) -> bool:
    """The row has no prompt of the benchmark's. It may yet be a whole row, with a prompt from elsewhere."""
    cells = before.raw.cells
    if len(cells) != position + 1:  # The line went on after its answer.
        return False
    if len(row.raw.cells) != len(row.raw.headers) or len(cells) != len(row.raw.headers):
        return True
    has_blank_line = row.raw.line > before.raw.line + 1 + sum(cell.count("\n") for cell in cells)
    is_prose = len(row.raw.cells) > 1 and row.raw.cells[1].startswith(" ") and not cells[position].startswith(" ")
    return has_blank_line or is_prose or not cells[position].rstrip().endswith(_SENTENCE_ENDS)
