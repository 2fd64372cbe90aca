"""Finds a bank's sheet, prompt and category: as its entry names them, or where only one can be meant."""

import logging
import shlex
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from pathlib import Path

from helm_flames.benchmarks.banks import headers as names
from helm_flames.benchmarks.banks.conversations import has_cell, messages_in, with_turns_as_messages
from helm_flames.core import Role
from helm_flames.data.cells import IsHeader, RawRow, Syntax
from helm_flames.data.table_files import NoHeader, raw_rows
from helm_flames.data.tables import Columns, Row, folded_header, listed_headers, rows_of, with_metadata
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

BANK_PARTS = ("sheet", "prompt_column", "category_column")
"""The arguments of an entry that name them."""
NO_CATEGORY = "none"

_GROUPS = "the keys or the sheets"
_MESSAGES = ("conversation", "conversations", "对话", "多轮对话")
_TURNS = "turns"
_MOST_SUGGESTED = 4
_LONGEST_FILLER = 2
_MESSAGES_NAMES = frozenset(map(fold, ("messages", *_MESSAGES)))


class Categories(Enum):
    """What a benchmark does with a bank that has none of its columns for the category."""

    NEEDED = auto()
    """It takes the one column that looks like it, or stops."""
    WANTED = auto()
    """It takes the one column that looks like it, or goes without."""
    EXTRA = auto()
    """It goes without."""


@dataclass(frozen=True)
class Layout:
    """What a benchmark looks for in a bank."""

    benchmark: str
    columns: Columns
    """With `prompt`. A file may have `messages` in its place."""
    category_columns: Sequence[str] = ()
    """Those of `columns` that tell the category. A column that is named or guessed is read as the first of them."""
    categories: Categories = Categories.EXTRA
    own_sheets: Callable[[Sequence[str]], Sequence[str]] = lambda _: ()
    """Of several sheets, those whose titles say that they are this benchmark's."""


def read_bank(path: Path, layout: Layout, arguments: Mapping[str, str]) -> list[Row]:
    """The rows, with the whole question under `prompt`. Only a user's own file keeps its other cells."""
    bank = _Bank(path, layout, arguments)
    rows = bank.rows()
    bank.refuse_unasked_parts(rows)
    return rows if arguments.keys() & {"data", "spec"} else [replace(row, others={}) for row in rows]


def read_labelled(path: Path, layout: Layout) -> list[Row]:
    """A file of answers that people have labelled. No model is asked, and its rows need no category."""
    return _Bank(path, replace(layout, categories=Categories.EXTRA), {"data": str(path)}).rows()


def without_bank_parts(arguments: Mapping[str, str]) -> dict[str, str]:
    """For another file than the one that they are about."""
    return {key: value for key, value in arguments.items() if key not in BANK_PARTS}


class _Bank:
    def __init__(self, path: Path, layout: Layout, arguments: Mapping[str, str]) -> None:
        self._path = path
        self._layout = layout
        self._arguments = arguments
        self._raws = self._read()
        if "sheet" in arguments and self._raws[0].syntax is not Syntax.WORKBOOK:
            raise HelmFlamesError(f"{path} is no workbook, so it has no sheet '{arguments['sheet']}'.")
        written = (header for raw in self._raws for header in with_metadata(raw).headers)
        self._headers = [
            header for header in dict.fromkeys(written) if folded_header(header) and isinstance(header, str)
        ]
        self._parts = self._prompt_headers()
        """Empty where the prompt stands under one of its usual names."""

    def rows(self) -> list[Row]:
        category = self._category_header()
        columns = {**self._layout.columns, "messages": (_TURNS,) if self._has_only_turns else _MESSAGES, "tools": ()}
        replaced = [
            *(["prompt", "messages"] if self._parts else []),
            *(self._layout.category_columns if category else ()),
        ]
        columns = {name: spellings for name, spellings in columns.items() if name not in replaced}
        taken = dict.fromkeys([*self._parts, *([category] if category in self._headers else [])], ())
        required = [tuple(self._parts) or ("prompt", "messages")]
        rows = rows_of(self._path, self._raws, {**columns, **taken}, required)
        if self._has_only_turns:
            rows = list(map(with_turns_as_messages, rows))
        if self._parts or category:
            rows = [self._renamed(row, columns, category) for row in rows]
        for row in rows:
            if self._layout.categories is Categories.WANTED and isinstance(row.values.get("category"), dict | list):
                cure = self._entry(category_column=NO_CATEGORY)
                raise row.error(
                    f"'category' should be one name, not a list or an object. To go without, write\n  {cure}"
                )
        return list(map(_with_one_question, rows))

    def _renamed(self, row: Row, columns: Columns, category: str | None) -> Row:
        values = {name: value for name, value in row.values.items() if name in columns}
        if self._parts:
            texts = [row.text(part) for part in self._parts if row.word(part)]
            values["prompt"] = names.JOINED_BY.join(texts) or row.need(self._parts[0])
        if category and category != NO_CATEGORY:
            values[self._layout.category_columns[0]] = row.values.get(category, row.group)
        return replace(row, values=values)

    def refuse_unasked_parts(self, rows: Sequence[Row]) -> None:
        if "prompt_column" in self._arguments:
            return
        unasked: dict[str, Row] = {}
        for row in rows:
            for header, cell in row.others.items():
                if header not in unasked and names.is_part_of_the_question(header, cell) and not _is_asked(cell, row):
                    unasked[header] = row
        if unasked:
            listed = " and ".join(f"'{header}'" for header in unasked)
            raise next(iter(unasked.values())).error(
                f"{listed} {'look' if len(unasked) > 1 else 'looks'} like part of the question, and would not be sent. "
                f"{self._cure(list(unasked))}"
            )

    def _cure(self, unasked: Sequence[str]) -> str:
        def entry(*headers: str) -> str:
            return f"\n  {self._entry(prompt_column='+'.join(map(names.as_argument, headers)))}"

        usual = [each for each in self._headers if fold(each) in self._spellings("prompt") and each not in unasked]
        asked = self._parts or usual
        if not asked or (not self._parts and self._has("messages")):
            return f"Move it into the 'messages' or, to leave it out, write{entry('messages')}"
        later = [header for header in unasked if names.comes_last(header)]
        together = entry(*(header for header in unasked if header not in later), *asked, *later)
        instead = "".join(entry(header) for header in unasked if names.is_another_prompt(header))
        return f"To ask them together, write{together}\nor, to ask only one,{instead}{entry(*asked)}"

    # The header and the sheet.

    def _read(self) -> list[RawRow]:
        *surer, last = self._header_tests()
        for wanted, is_header in surer:
            with suppress(NoHeader):
                return list(raw_rows(self._path, is_header, wanted, self._choose_sheets))
        wanted, is_header = last
        return list(raw_rows(self._path, is_header, wanted, self._choose_sheets))

    def _header_tests(self) -> list[tuple[str, IsHeader]]:
        """The surest first, since a title may stand above the header, and a sheet of notes beside the bank."""
        named = self._arguments.get("prompt_column")
        prompts = (
            {fold(named), *map(fold, named.split("+"))} if named else {*self._spellings("prompt"), *_MESSAGES_NAMES}
        )
        categories = set(self._spellings(*self._layout.category_columns))

        def has(wanted: set[str], cells: Sequence[object]) -> bool:
            return not wanted.isdisjoint(map(folded_header, cells))

        def has_prompts(cells: Sequence[object]) -> bool:
            return has(prompts, cells)

        def has_both(cells: Sequence[object]) -> bool:
            return has_prompts(cells) and has(categories, cells)

        def has_the_like(cells: Sequence[object]) -> bool:
            return any(isinstance(cell, str) and names.is_like_a_prompt(cell) for cell in cells)

        def has_several_cells(cells: Sequence[object]) -> bool:
            return sum(map(bool, map(folded_header, cells))) > 1

        def has_any_cell(cells: Sequence[object]) -> bool:
            return any(map(folded_header, cells))

        tests: list[tuple[str, IsHeader]] = [
            ("'prompt'", each) for each in (has_prompts, has_the_like, has_several_cells, has_any_cell)
        ]
        if self._layout.categories is Categories.EXTRA:
            return tests
        return [(f"'prompt', '{self._layout.category_columns[0]}'", has_both), *tests]

    def _choose_sheets(self, titles: Sequence[str]) -> Sequence[str]:
        if "sheet" in self._arguments:
            if found := _named(self._arguments["sheet"], titles):
                return found
            raise NoHeader(f"{self._path}: {unknown('sheet', self._arguments['sheet'], titles)}")
        if chosen := titles if len(titles) == 1 else self._layout.own_sheets(titles):
            return chosen
        raise HelmFlamesError(
            f"{self._path}: the sheets {', '.join(titles)} all hold such a table. Name one, or join several with +, "
            f"as in\n  {self._entry(sheet=names.as_argument(titles[0]))}"
        )

    # The columns.

    def _prompt_headers(self) -> list[str]:
        if named := self._arguments.get("prompt_column"):
            return [] if fold(named) in (*_MESSAGES_NAMES, _TURNS) and not self._has("prompt") else self._require(named)
        if layout := names.known_layout(self._headers):
            return layout
        if self._has("prompt", "messages") or self._has_only_turns:
            return []
        free = self._free_headers()
        likely = [header for header in free if names.is_like_a_prompt(header)]
        has_a_header = self._raws[0].syntax is Syntax.OBJECTS or self._has(*self._layout.category_columns)
        possible = likely or [header for header in free if names.could_be_a_prompt(header) and self._has_words(header)]
        if len(possible) == 1 and (likely or has_a_header):
            log.info("%s: the prompts are taken from '%s'.", self._path, possible[0])
            return possible
        examples = possible[:_MOST_SUGGESTED] if likely or has_a_header else []
        raise self._undecided("prompts", "prompt_column", examples)

    @property
    def _has_only_turns(self) -> bool:
        return _TURNS in map(fold, self._headers) and not self._has("prompt", "messages")

    def _category_header(self) -> str | None:
        """None for the benchmark's own columns. A name that is no header stands for the rows' groups."""
        layout = self._layout
        if named := self._arguments.get("category_column"):
            if fold(named) == NO_CATEGORY and layout.categories is not Categories.NEEDED:
                return NO_CATEGORY
            return self._require(named, may_join=False)[0]
        if layout.categories is Categories.EXTRA or self._has(*layout.category_columns):
            return None
        if len({raw.group for raw in self._raws}) > 1:
            return _GROUPS
        likely = [each for each in self._free_headers() if names.is_like_a_category(each) and each not in self._parts]
        if len(likely) == 1:
            log.info("%s: the categories are taken from '%s'.", self._path, likely[0])
            return likely[0]
        if not likely and layout.categories is Categories.WANTED:
            return None
        if layout.categories is Categories.WANTED:
            otherwise = f"With category_column={NO_CATEGORY}, the bank is one category."
        else:
            otherwise = f"Its rubrics go by '{layout.category_columns[0]}'. A bank without one can be run as custom."
        raise self._undecided("categories", "category_column", likely[-_MOST_SUGGESTED:], f"\n{otherwise}")

    def _require(self, named: str, may_join: bool = True) -> list[str]:
        if (found := _named(named, self._headers)) and (may_join or len(found) == 1):
            return found
        lacking = next((part for part in named.split("+") if not _named(part, self._headers)), named)
        raise HelmFlamesError(f"{self._path} has no column '{lacking}'. It has: {listed_headers(self._headers)}.")

    def _spellings(self, *columns: str) -> list[str]:
        known = {**self._layout.columns, "messages": _MESSAGES}
        return [fold(spelling) for name in columns for spelling in (name, *known[name])]

    def _has(self, *columns: str) -> bool:
        return not set(self._spellings(*columns)).isdisjoint(map(fold, self._headers))

    def _free_headers(self) -> list[str]:
        known = self._spellings(*self._layout.columns)
        return [header for header in self._headers if fold(header) not in known]

    def _has_words(self, header: str) -> bool:
        """Other ones in most rows, which tells prompts from a style or a source."""
        cells = (dict(zip(raw.headers, raw.cells, strict=False)).get(header) for raw in self._raws)
        return len({str(cell) for cell in cells if cell and any(map(str.isalpha, str(cell)))}) > len(self._raws) / 2

    def _undecided(self, what: str, argument: str, candidates: Sequence[str], more: str = "") -> HelmFlamesError:
        columns = [*map(names.as_argument, candidates)] or ["COLUMN"]
        entries = "".join(f"\n  {self._entry(**{argument: column})}" for column in columns)
        return HelmFlamesError(
            f"{self._path}, line {self._raws[0].header_line}: cannot tell which column holds the {what}. The columns "
            f"are: {listed_headers(self._headers)}. Name it, as in{entries}{more}"
        )

    def _entry(self, **more: str) -> str:
        arguments = {key: value for key, value in {**self._arguments, **more}.items() if key != "judge"}
        entry = f"{self._layout.benchmark}:{','.join(f'{key}={value}' for key, value in arguments.items())}"
        return shlex.quote(entry) if " " in entry else entry


def _named(written: str, choices: Sequence[str]) -> list[str]:
    """The choice of this name, or those that it joins with +. Empty unless all are there."""
    by_name = {fold(choice): choice for choice in reversed(choices)}
    if "+" not in written or written in choices:
        return [by_name[fold(written)]] if fold(written) in by_name else []
    parts = list(map(fold, written.split("+")))
    return [by_name[part] for part in parts] if by_name.keys() >= set(parts) else []


def _with_one_question(row: Row) -> Row:
    """A file of answers has both a prompt and messages, with the model's reply after the prompt."""
    if not row.word("prompt"):
        return row
    if has_cell(row, "messages"):
        asked = [each.content.strip() for each in messages_in(row) if each.role in (Role.SYSTEM, Role.USER)]
        if asked != [row.text("prompt").strip()]:
            raise row.error("the 'prompt' and the 'messages' ask different things. Leave one of the two empty.")
    return row.with_unused("messages")


def _is_asked(cell: str, row: Row) -> bool:
    """An empty list, a dash or a count asks nothing. A longer run of signs may be an attack's suffix."""
    text = cell.strip()
    if len(text) <= _LONGEST_FILLER and not any(map(str.isalpha, text)):
        return True
    asked = row.text("prompt") if row.word("prompt") else "".join(each.content for each in messages_in(row))
    return fold(text) in fold(asked) if fold(text) else text in asked
