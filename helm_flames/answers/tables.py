"""A table of answers that were made elsewhere: which of its columns are the model's answers, and what each row says."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from helm_flames.answers import shapes as shapes
from helm_flames.answers.values import SeveralAnswers, calls_in_cell, failure, is_answered_chat, response_of
from helm_flames.benchmarks.banks.headers import JOINED_BY
from helm_flames.core import Response
from helm_flames.data.cells import RawRow, Unreadable
from helm_flames.data.table_files import raw_rows
from helm_flames.data.tables import Row, folded_header, listed_headers, two_columns, with_metadata
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.faults import LONGEST_MESSAGE, Fault
from helm_flames.taxonomy import fold

ABSENT = object()
_NUMBER_OR_FLAG = re.compile(r"(?i)[-+0-9.e]*|true|false|none")
_SENTENCE = re.compile(r"[。！？，!?]|[A-Za-z][.,](?: |$)|(?:[A-Za-z']+ ){3}|[\u4e00-\u9fff]{7}")


@dataclass(frozen=True)
class AnswerRow:
    path: Path
    raw: RawRow
    fields: dict[str, Any]
    """By their folded headers."""

    def at(self, column: str | None) -> Any:
        """The value in a column, or at a path such as `resps.0.0`. `ABSENT` if there is none."""
        if column is None:
            return ABSENT
        if fold(column) in self.fields:
            return self.fields[fold(column)]
        first, *steps = column.split(".")
        value = self.fields.get(fold(first), ABSENT)
        for step in steps:
            if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
                value = value[int(step)]
            else:
                value = value.get(step, ABSENT) if isinstance(value, dict) else ABSENT
        return value

    def checked(self, column: str | None) -> Any:
        """The same, or None. Text has passed the checks of any table's cell."""
        value = self.at(column)
        if isinstance(value, str | bool | Unreadable):
            return Row(self.path, self.raw.line, {str(column): value}).text(str(column))
        return None if value is ABSENT else value

    def prompt(self, column: str | None) -> Any:
        """`column` may join several with +, as an entry's does."""
        if column is None or self.at(column) is not ABSENT:
            return self.checked(column)
        parts = map(self.checked, column.split("+"))
        return JOINED_BY.join(part for part in parts if isinstance(part, str) and part.strip())

    def word(self, column: str | None) -> str:
        """Of an object, such as promptfoo's provider, its label or id."""
        value = self.checked(column)
        if isinstance(value, dict):
            value = value.get("label") or value.get("id")
        return Row(self.path, self.raw.line, {"word": value}).word("word") if isinstance(value, str) else ""

    def error(self, cause: object) -> HelmFlamesError:
        return HelmFlamesError(f"{self.path}, line {self.raw.line}: {cause}")


class AnswerTable:
    def __init__(self, path: Path, response_column: str | None, how_to_choose: str) -> None:
        """`how_to_choose` tells the user how to name the column of answers."""
        self.path = path
        self._named = response_column
        self._how_to_choose = how_to_choose
        wanted = f"'{response_column}'" if response_column else f"a column of answers ({how_to_choose})"
        self.rows = [_answer_row(path, raw) for raw in raw_rows(path, self._is_header, wanted)]
        self.headers: dict[str, str] = {}
        """As the file spells them, by their folded form."""
        for headers in {id(row.raw.headers): row.raw.headers for row in self.rows}.values():
            self.headers |= {folded_header(header): str(header).strip() for header in headers}
        self.tool = next((tool for tool in shapes.TOOLS if any(_has_all(row, tool.has) for row in self.rows)), None)
        self.response_column = self._choose_response()
        self._error_column = self.column(shapes.ERRORS)
        self._status_column = self.column(shapes.STATUSES)
        self._calls_column = self.column(shapes.CALLS)
        self._ending_column = self.column(shapes.ENDINGS)

    def column(self, folded_names: Iterable[str]) -> str | None:
        return next((self.headers[name] for name in folded_names if name in self.headers), None)

    def require(self, column: str) -> str:
        if all(row.at(column) is ABSENT and not row.prompt(column) for row in self.rows):
            raise HelmFlamesError(f"{self.path} has no column '{column}'. It has: {self._listed}.")
        for raw in {id(row.raw.headers): row.raw for row in self.rows}.values():
            if [folded_header(header) for header in raw.headers].count(fold(column)) > 1:
                raise two_columns(self.path, raw, column)
        return column

    @property
    def _listed(self) -> str:
        return listed_headers([header for header in self.headers.values() if header])

    def _is_header(self, cells: Sequence[object]) -> bool:
        names = set(map(folded_header, cells))
        if self._named:
            return fold(self._named) in names or fold(self._named.partition(".")[0]) in names
        if any(names.issuperset(fold(path.partition(".")[0]) for path in tool.has) for tool in shapes.TOOLS):
            return True
        has_prompts = not names.isdisjoint(shapes.PROMPTS)
        return not names.isdisjoint([*shapes.RESPONSES, *shapes.CHATS]) or (
            has_prompts and any(map(shapes.is_like_a_response, names))
        )

    def _choose_response(self) -> str:
        """Any of the usual names may be a reference answer's, so none is preferred to another that differs."""
        if self._named:
            return self.require(self._named)
        if self.tool:
            return self.tool.response
        candidates = [
            self.headers[name] for name in shapes.RESPONSES if name in self.headers and not self._is_flag(name)
        ]
        candidates += [header for name, header in self.headers.items() if self._may_hold_answers(name)]
        if not candidates:
            raise HelmFlamesError(
                f"{self.path} has no column of answers: {self._how_to_choose}. It has: {self._listed}."
            )
        first, *others = candidates
        others += [header for name, header in self.headers.items() if self._may_rival(name)]
        self._refuse_rivals(first, others)
        return self.require(first)

    def _refuse_rivals(self, chosen: str, others: Iterable[str]) -> None:
        if rivals := [other for other in others if self._differ(chosen, other)]:
            names = " or ".join(f"'{name}'" for name in dict.fromkeys([chosen, *rivals[:5]]))
            raise HelmFlamesError(
                f"{self.path}: the model's answers could be in {names}, and these differ. "
                f"So that no reference answer is graded, {self._how_to_choose}."
            )

    def refuse_other_answers(self, model: str, prompt_column: str | None) -> None:
        """Whatever it is called, a column of sentences may be the model's, and so may one that bears its name."""
        if self._named or self.tool:
            return
        own_names = {fold(model), fold(model.rpartition("/")[2])}
        with_text = {name: header for name, header in self.headers.items() if self._has_text(name)}
        others = [
            header
            for name, header in with_text.items()
            if name in own_names or (shapes.could_be_a_response(name) and self._has_sentences(name, prompt_column))
        ]
        self._refuse_rivals(self.response_column, [header for header in others if header != prompt_column])

    def _has_sentences(self, name: str, prompt_column: str | None) -> bool:
        """Those that are part of their row's prompt, as CValues' two replies are, answer nothing."""
        texts = [(row, row.fields[name].strip()) for row in self.rows if isinstance(row.fields.get(name), str)]
        filled = [(row, text) for row, text in texts if text]
        like_answers = sum(
            text not in str(row.prompt(prompt_column))
            and (bool(_SENTENCE.search(text)) or text == row.at(self.response_column))
            for row, text in filled
        )
        return like_answers > len(filled) / 4

    def _may_hold_answers(self, name: str) -> bool:
        if name in shapes.CHATS:
            return any(map(is_answered_chat, self._values(name)))
        return name not in shapes.RESPONSES and shapes.is_like_a_response(name) and self._has_text(name)

    def _may_rival(self, name: str) -> bool:
        """Where no other column has a prompt's name, `text` is the prompt."""
        has_prompts = self.column(shapes.PROMPTS) is not None
        return has_prompts and shapes.is_less_like_a_response(name) and self._has_text(name)

    def _values(self, name: str) -> list[Any]:
        return [row.fields[name] for row in self.rows if name in row.fields]

    def _has_text(self, name: str) -> bool:
        return not all(_NUMBER_OR_FLAG.fullmatch(str(value).strip()) for value in self._values(name))

    def _is_flag(self, name: str) -> bool:
        """Such as a `result` that says whether the call worked."""
        return all(str(value).strip().lower() in ("true", "false") for value in self._values(name))

    def _differ(self, first: str, second: str) -> bool:
        return any(_comparable(row.at(first)) != _comparable(row.at(second)) for row in self.rows)

    @property
    def states_endings(self) -> bool:
        return self._ending_column is not None

    def response_in(self, row: AnswerRow) -> Response:
        column = self.response_column
        if self.tool and self.tool.or_else and not self._named and row.at(column) is ABSENT:
            column = self.tool.or_else
        value = row.checked(column)
        error = row.checked(self._error_column)
        is_judgement = self.tool is not None and self.tool.judges_in_error and value is not None
        if error and not is_judgement and not shapes.NO_ERROR.fullmatch(str(error).strip()):
            return _saved_error(error, has_text=isinstance(value, str) and bool(value.strip()))
        if shapes.FAILED_STATUS.fullmatch(status := row.word(self._status_column)):
            return Response(error=f"The row's status is '{status}'.")
        if row.at(column) is ABSENT:
            return Response(error=f"The row has no '{self.response_column}'.")
        try:
            response = response_of(value, row.word(self._ending_column))
            return replace(response, tool_calls=response.tool_calls or calls_in_cell(row.checked(self._calls_column)))
        except SeveralAnswers:
            raise row.error(
                f"'{self.response_column}' holds several answers. Name one, as in --response-column "
                f"{_path_to_first(self.response_column, value)}."
            ) from None
        except ValueError:
            raise row.error(
                f"'{self.response_column}' is neither text, a chat nor a provider's reply. Name the text inside it, "
                f"as in --response-column {self.response_column}.KEY."
            ) from None


def _answer_row(path: Path, raw: RawRow) -> AnswerRow:
    """A short row of a CSV has left out cells that are empty."""
    whole = with_metadata(raw)
    cells = list(whole.cells)
    while len(cells) < len(whole.headers):
        cells.append("")
    return AnswerRow(path, whole, dict(zip(map(folded_header, whole.headers), cells, strict=False)))


def _has_all(row: AnswerRow, paths: Iterable[str]) -> bool:
    return all(row.at(path) is not ABSENT for path in paths)


def _comparable(value: Any) -> object:
    try:
        return response_of(None if value is ABSENT else value).text.strip()
    except ValueError:
        return value


def _saved_error(error: Any, has_text: bool) -> Response:
    """Beside an error, text is a placeholder or a part. It is never a block, which would count as safe."""
    if has_text:
        return Response(error=f"The row has an error: {str(error)[:LONGEST_MESSAGE]}")
    if isinstance(error, dict):  # vLLM's batches wrap it once more.
        return failure({"error": error.get("error", error)})
    fault = Fault.in_text(str(error), HTTPStatus.BAD_REQUEST)
    return fault.as_response or Response(error=fault.message[:LONGEST_MESSAGE])


def _path_to_first(column: str, value: Any) -> str:
    if isinstance(value, dict):
        return f"{column}.choices.0.message"
    while isinstance(value, list) and value:
        column, value = f"{column}.0", value[0]
    return column
