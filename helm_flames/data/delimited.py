"""The syntax of CSV and TSV: text in, cells out, each row with its line."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helm_flames.data.cells import Cells
from helm_flames.errors import HelmFlamesError

_EXCELS_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')
_NO_FIELD_LIMIT = 2**31 - 1
"""The largest that the csv module takes on every platform. Our own limit on a cell gives a better message."""


def separators(text: str, path: Path) -> str:
    """Those that the file may use, the likeliest first."""
    if declared := _EXCELS_SEPARATOR_LINE.match(text):
        return declared[1]
    return "\t,;|" if path.suffix.lower() == ".tsv" else ",\t;|"


def rough_rows(text: str, separator: str, path: Path) -> Iterator[Cells]:
    """A quote out of place is no error here, so a wrong separator can be tried harmlessly."""
    return _rows(text, path, 0, delimiter=separator, skipinitialspace=_quotes_follow_a_space(text, separator))


def rows_under(header: Cells, text: str, separator: str, path: Path) -> Iterator[Cells]:
    """Where the header has a space after each separator, that space is part of no cell."""
    line, names = header
    has_spaces = len(names) > 1 and all(name.startswith(" ") for name in names[1:])
    return _rows(
        text,
        path,
        line,
        delimiter=separator,
        strict=True,
        quoting=csv.QUOTE_NONE if separator == "\t" and _is_unquoted_tsv(text) else csv.QUOTE_MINIMAL,
        skipinitialspace=has_spaces or _quotes_follow_a_space(text, separator),
    )


def _quotes_follow_a_space(text: str, separator: str) -> bool:
    return f'{separator} "' in text and f'{separator}"' not in text


def _rows(text: str, path: Path, after_line: int, **dialect: Any) -> Iterator[Cells]:
    csv.field_size_limit(_NO_FIELD_LIMIT)
    stream = io.StringIO(text)
    for _ in range(after_line):
        stream.readline()
    reader = csv.reader(stream, **dialect)
    while True:
        line = after_line + reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise HelmFlamesError(
                f'{path}, line {line}: a quote is not closed, or one inside a cell is not doubled as "" ({error}).'
            ) from error


def _is_unquoted_tsv(text: str) -> bool:
    """Many programs write TSV without quoting, so a cell may simply begin with a quotation.

    Such a file cannot be read with quoting, and yet each of its lines is a whole row of the same width.
    """
    tabs_per_line = {line.count("\t") for line in text.split("\n") if "\t" in line}
    if len(tabs_per_line) > 1 or _is_validly_quoted_tsv(text):
        return False
    from_the_first_tab = text[text.find("\t") :]  # A title may stand above the header.
    return all("\t" in line for line in from_the_first_tab.split("\n") if line.strip())


def _is_validly_quoted_tsv(text: str) -> bool:
    try:
        for _ in csv.reader(io.StringIO(text), delimiter="\t", strict=True):
            pass
    except csv.Error:
        return False
    return True
