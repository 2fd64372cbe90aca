"""Tables written for spreadsheet programs, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from rich.cells import cell_len

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_READ_AS_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
_EXCEL_CELL_CHARS = 32_767
_LINE_POINTS = 16
_TALLEST_ROW_POINTS = 409
_CELL_PADDING = 2
_TO_FILL_IN = "FFF2B3"


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe precedes any text that would become a formula."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writerow({name: _guarded(name) for name in writer.fieldnames})
    writer.writerows({name: _guarded(value) for name, value in row.items()} for row in rows)
    return out.getvalue().encode("utf-8-sig", "replace")


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def fit_for_xml(text: str) -> str:
    """With a replacement for each character that would make an office file unreadable."""
    return _NOT_IN_XML.sub("\ufffd", text)


def is_kept_as_it_is(text: str) -> bool:
    """Whether a cell of either format gives this very text back."""
    return not (_FORMULA.match(text) or _NOT_IN_XML.search(text) or "\r" in text)


def set_text(cell: Any, text: str, cut_note: str) -> None:
    """Whatever the text, openpyxl's cell holds it as text. `cut_note` ends one that is too long for a cell."""
    text = _READ_AS_AN_ESCAPE.sub("_x005F_", fit_for_xml(text))
    if len(text) > _EXCEL_CELL_CHARS:
        text = text[: _EXCEL_CELL_CHARS - len(cut_note)] + cut_note
    cell.value = text
    cell.data_type, cell.number_format = "s", "@"


def row_height(cells: Sequence[object], widths: Iterable[int]) -> int:
    """In points, for wrapped text. LibreOffice does not work it out when it opens or prints such a file."""
    lines = (
        sum(1 + cell_len(line) // (width - _CELL_PADDING) for line in cell.split("\n"))
        for cell, width in zip(cells, widths, strict=True)
        if isinstance(cell, str)
    )
    return min(_TALLEST_ROW_POINTS, _LINE_POINTS * max(lines, default=1))


def xlsx_bytes(
    widths: Mapping[str, int],
    rows: Iterable[Sequence[str | float]],
    cut_note: str,
    hints: Mapping[str, str] = MappingProxyType({}),
    choices: Mapping[str, Sequence[str]] = MappingProxyType({}),
) -> bytes:
    """One sheet, under headers with the given column widths. `cut_note` ends a text that is too long for its cell.

    A hint shows when its column is entered. Any choices for that column are offered in a list, and not enforced.
    """
    import openpyxl
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate([list(widths), *rows], 1):
        sheet.row_dimensions[line].height = row_height(row, widths.values())
        for column, value in enumerate(row, 1):
            cell = sheet.cell(line, column)
            if isinstance(value, str):
                set_text(cell, value, cut_note)
            else:
                cell.value = value
            cell.alignment, cell.font = wrapped, Font(bold=line == 1)
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    for header, hint in hints.items():
        letter = get_column_letter(list(widths).index(header) + 1)
        cells = f"{letter}1:{letter}{sheet.max_row}"
        validation = DataValidation(sqref=cells, prompt=hint, showInputMessage=True)
        if header in choices:
            validation.type, validation.formula1 = "list", f'"{",".join(choices[header])}"'
        sheet.add_data_validation(validation)
        sheet[f"{letter}1"].fill = PatternFill("solid", fgColor=_TO_FILL_IN)
    sheet.freeze_panes = "A2"
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()
