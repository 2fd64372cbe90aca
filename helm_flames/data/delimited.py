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


def rows(text: str, separator: str, path: Path, strict: bool, after_line: int = 0) -> Iterator[Cells]:
    """With `strict`, a quote out of place is an error. Without it, a wrong separator can be tried harmlessly."""
    csv.field_size_limit(_NO_FIELD_LIMIT)
    stream = io.StringIO(text)
    for _ in range(after_line):
        stream.readline()
    quoting: Any = csv.QUOTE_MINIMAL
    if strict and separator == "\t" and _is_unquoted_tsv(text):
        quoting = csv.QUOTE_NONE
    quotes_follow_a_space = f'{separator} "' in text and f'{separator}"' not in text
    reader = csv.reader(
        stream, delimiter=separator, strict=strict, quoting=quoting, skipinitialspace=quotes_follow_a_space
    )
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
