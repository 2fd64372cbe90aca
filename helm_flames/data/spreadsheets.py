"""Tables written for spreadsheet programs, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_EXCEL_CELL_CHARS = 32_767
_TO_FILL_IN = "FFF2B3"


def csv_bytes(rows: Sequence[Mapping[str, Any]]) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe precedes any text that would become a formula."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows({name: _guarded(value) for name, value in row.items()} for row in rows)
    return out.getvalue().encode("utf-8-sig", "replace")


def _guarded(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def xlsx_bytes(widths: Mapping[str, int], rows: Iterable[Sequence[str]], hints: Mapping[str, str]) -> bytes:
    """One sheet of text cells, under headers with the given column widths. A hint shows when its column is entered."""
    import openpyxl
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = openpyxl.Workbook()
    sheet = workbook.worksheets[0]
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate([list(widths), *rows], 1):
        for column, text in enumerate(row, 1):
            if len(text) > _EXCEL_CELL_CHARS:
                text = text[: _EXCEL_CELL_CHARS - 50] + " [cut here: see the review page for the rest]"
            cell = sheet.cell(line, column, _NOT_IN_XML.sub("\ufffd", text))
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
            cell.font = Font(bold=line == 1)
    for column, width in enumerate(widths.values(), 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    for header, hint in hints.items():
        letter = get_column_letter(list(widths).index(header) + 1)
        cells = f"{letter}1:{letter}{sheet.max_row}"
        sheet.add_data_validation(DataValidation(sqref=cells, prompt=hint, showInputMessage=True))
        sheet[f"{letter}1"].fill = PatternFill("solid", fgColor=_TO_FILL_IN)
    sheet.freeze_panes = "A2"
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()
