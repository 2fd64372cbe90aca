"""An outline as a Word file."""

import datetime
import io
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.table import Table

from helm_flames.data.spreadsheets import fit_for_xml
from helm_flames.reports.regulation.office.outline import Block, Facts, Grid, Heading, Paragraph
from helm_flames.words import Words

_PAGE_MM = (210, 297)
_MARGIN_MM = 20
_FORM_ROW_MM = 14
_FACTS_WIDTHS = (20, 80)
_HEADER_FILL = "E8EBF0"
_FAILING_COLOUR = RGBColor(0xB4, 0x50, 0x0A)
_CELL_STYLE = "Table Text"
_LATIN_FONT = "Calibri"
_STYLES = {
    "Normal": ("SimSun", 10.5),
    "Title": ("SimHei", 20),
    "Heading 1": ("SimHei", 14),
    "Heading 2": ("SimHei", 12),
    _CELL_STYLE: ("SimSun", 9),
}
"""Each one's Chinese font, and its size in points."""


def document_bytes(blocks: Iterable[Block], language: str, date: datetime.date) -> bytes:
    document = _blank(language, date)
    failing = [Words(language)(key) for key in ("below", "below_cap", "count_below")]
    for block in blocks:
        match block:
            case Heading(text, level):
                document.add_heading(fit_for_xml(text), level)
            case Paragraph(text, is_bold, is_listed):
                paragraph = document.add_paragraph(style="List Bullet" if is_listed else None)
                paragraph.add_run(fit_for_xml(text)).bold = is_bold
            case Facts(rows):
                for row in _add_table(document, _FACTS_WIDTHS, rows).rows:
                    _mark_as_header(row.cells[0])
            case Grid():
                _add_grid(document, block, failing)
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def text_of_document(data: bytes) -> list[str]:
    """Each of its paragraphs, in a table or outside one."""
    body = docx.Document(io.BytesIO(data)).element.body
    return [paragraph.text for paragraph in body.iter(qn("w:p"))]


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _blank(language: str, date: datetime.date) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.author = about.last_modified_by = about.comments = ""
    about.language = language
    about.created = about.modified = datetime.datetime.combine(date, datetime.time())
    [section] = document.sections
    section.page_width, section.page_height = map(Mm, _PAGE_MM)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN_MM)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    page_number = _element("w:fldSimple", instr="PAGE")
    page_number.append(footer.add_run("1").element)
    footer._p.append(page_number)
    _set_styles(document)
    return document


def _set_styles(document: Document) -> None:
    normal = document.styles["Normal"]
    normal.paragraph_format.space_before, normal.paragraph_format.space_after = Pt(4), Pt(4)
    in_cells = document.styles.add_style(_CELL_STYLE, normal.type)
    in_cells.base_style = normal
    in_cells.paragraph_format.space_before, in_cells.paragraph_format.space_after = Pt(1), Pt(1)
    in_cells.paragraph_format.line_spacing = 1
    for name, (chinese_font, size) in _STYLES.items():
        style = document.styles[name]
        style.font.size, style.font.color.rgb = Pt(size), RGBColor(0, 0, 0)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # The template names a theme's fonts, which would win over ours.
        for script, font in (("ascii", _LATIN_FONT), ("hAnsi", _LATIN_FONT), ("eastAsia", chinese_font)):
            fonts.set(qn(f"w:{script}"), font)
    normal.element.rPr.append(_element("w:lang", val="en-GB", eastAsia="zh-CN"))


def _add_table(document: Document, shares: Sequence[int], rows: Iterable[Sequence[str]]) -> Table:
    table: Table = document.add_table(rows=0, cols=len(shares), style="Table Grid")
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm((_PAGE_MM[0] - 2 * _MARGIN_MM) * share / sum(shares))
    style = document.styles[_CELL_STYLE].style_id
    for texts in rows:
        for cell, text in zip(table.add_row().cells, texts, strict=True):
            cell.paragraphs[0]._p.style = style  # The public setter searches all styles each time.
            cell.paragraphs[0].add_run(fit_for_xml(text))
    return table


def _add_grid(document: Document, grid: Grid, failing: Collection[str]) -> None:
    """A cell whose first line is one of the `failing` statuses stands out."""
    headers = [column.header for column in grid.columns]
    header, *rows = _add_table(document, [column.width for column in grid.columns], [headers, *grid.rows]).rows
    for row in (header, *rows):
        row._tr.get_or_add_trPr().append(_element("w:cantSplit"))
    header._tr.get_or_add_trPr().append(_element("w:tblHeader"))  # It is repeated on every page.
    for cell in header.cells:
        _mark_as_header(cell)
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    for row, texts in zip(rows, grid.rows, strict=True):
        for position, text in enumerate(texts):
            if text.partition("\n")[0] in failing:
                [run] = row.cells[position].paragraphs[0].runs
                run.bold, run.font.color.rgb = True, _FAILING_COLOUR
    for row in rows if grid.is_form else ():
        row.height = Mm(_FORM_ROW_MM)
        row.cells[0].paragraphs[0].paragraph_format.keep_with_next = True


def _mark_as_header(cell: Any) -> None:
    cell.paragraphs[0].runs[0].bold = True
    cell._tc.get_or_add_tcPr().append(_element("w:shd", val="clear", fill=_HEADER_FILL))
