"""The office files of a report's folder. Their libraries are slow to import, so that waits until one is wanted."""

import datetime
from collections.abc import Mapping, Sequence
from enum import StrEnum

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import Json
from helm_flames.reports.regulation.office.outline import outline
from helm_flames.reports.regulation.office.sheets import AnswerTexts, sheets
from helm_flames.results.runs import Run
from helm_flames.words import Words

_ALWAYS_WRITTEN = ("html", "md", "json")


class OfficeFormat(StrEnum):
    DOCX = "docx"
    XLSX = "xlsx"

    @property
    def file_name(self) -> str:
        return f"report.{self}"


def formats_named(given: Sequence[str]) -> list[OfficeFormat]:
    names = [name.strip().lower().lstrip(".") for each in given for name in each.split(",")]
    for name in names:
        if name not in (*OfficeFormat, *_ALWAYS_WRITTEN):
            raise HelmFlamesError(unknown("format", name, OfficeFormat))
    return [each for each in OfficeFormat if each in names]


def office_file(
    kind: OfficeFormat, report: Json, examples: Mapping[str, Sequence[Json]], runs: Sequence[Run], texts: AnswerTexts
) -> bytes:
    language = report["language"]
    if kind is OfficeFormat.DOCX:
        from helm_flames.reports.regulation.office.document import document_bytes

        return document_bytes(outline(report, examples), language, datetime.date.fromisoformat(report["date"]))
    from helm_flames.reports.regulation.office.workbook import workbook_bytes

    return workbook_bytes(sheets(report, runs, texts), Words(language)("cut_here"))


def content_of(kind: OfficeFormat, data: bytes) -> Sequence[object]:
    """All that a file says. Its bytes also depend on the time, and on the libraries' releases."""
    if kind is OfficeFormat.DOCX:
        from helm_flames.reports.regulation.office.document import text_of_document

        return text_of_document(data)
    from helm_flames.reports.regulation.office.workbook import cells_of_workbook

    return cells_of_workbook(data)
