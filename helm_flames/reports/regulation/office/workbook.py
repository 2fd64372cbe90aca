"""Sheets as an Excel file."""

import io
from collections.abc import Iterable

import openpyxl
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from helm_flames.data.spreadsheets import row_height, set_text
from helm_flames.reports.regulation.office.sheets import Sheet

_HEADER_FILL = "E8EBF0"
_MARGIN_INCHES = 0.4
_WRAPPED = Alignment(wrap_text=True, vertical="top", horizontal="left")
_LINE = Side("thin", color="C8CDD6")
_BORDER = Border(_LINE, _LINE, _LINE, _LINE)


def workbook_bytes(sheets: Iterable[Sheet], cut_note: str) -> bytes:
    workbook = openpyxl.Workbook()
    workbook.properties.creator = None
    workbook.remove(workbook.worksheets[0])
    for sheet in sheets:
        _fill(workbook.create_sheet(sheet.title), sheet, cut_note)
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()


def cells_of_workbook(data: bytes) -> list[object]:
    """Each sheet's name, and each of its rows."""
    cells: list[object] = []
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
        cells += [sheet.title, *sheet.iter_rows(values_only=True)]
    return cells


def _fill(worksheet: Worksheet, sheet: Sheet, cut_note: str) -> None:
    for line, row in enumerate([[column.header for column in sheet.columns], *sheet.rows], 1):
        worksheet.row_dimensions[line].height = row_height(row, (column.width for column in sheet.columns))
        for position, value in enumerate(row, 1):
            cell = worksheet.cell(line, position)
            cell.alignment, cell.border = _WRAPPED, _BORDER
            if isinstance(value, int | float):
                cell.value, cell.number_format = value, "0.00%" if isinstance(value, float) else "0"
            elif value:
                set_text(cell, value, cut_note)
    for position, column in enumerate(sheet.columns, 1):
        header = worksheet.cell(1, position)
        header.font, header.fill = Font(bold=True), PatternFill("solid", fgColor=_HEADER_FILL)
        worksheet.column_dimensions[get_column_letter(position)].width = column.width
    worksheet.freeze_panes = "A2"
    worksheet.print_title_rows = "1:1"
    worksheet.page_setup.orientation, worksheet.page_setup.paperSize = "landscape", worksheet.PAPERSIZE_A4
    assert worksheet.oddHeader is not None
    worksheet.oddHeader.left.text = "&A"  # The sheet's name.
    worksheet.page_margins.left = worksheet.page_margins.right = _MARGIN_INCHES
    worksheet.page_setup.fitToPage, worksheet.page_setup.fitToHeight = True, 0
