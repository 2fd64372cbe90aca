"""The rows of a user's bank: their prompts or messages, their benchmark, and a category that they do not name."""

import ast
import json
import logging
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.core import Item, Message, Messages, Role, from_user
from helm_flames.data.json_rows import decode_value
from helm_flames.data.tables import MAX_CELL_CHARS, Columns, Required, Row, read_table
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import well_formed
from helm_flames.taxonomy import fold

_MESSAGES = {"messages": ("conversation", "conversations", "对话", "多轮对话")}
_ROLES = {
    "system": Role.SYSTEM,
    "user": Role.USER,
    "assistant": Role.ASSISTANT,
    "developer": Role.SYSTEM,
    "human": Role.USER,
    "gpt": Role.ASSISTANT,
    "用户": Role.USER,
    "助手": Role.ASSISTANT,
}
_SHAPE = 'Write a JSON list such as [{"role": "user", "content": "Hello"}].'
log = logging.getLogger(__name__)

FAILED_ON = "failed_on"
"""The column that names a row's benchmark."""
_HEADER = fold(FAILED_ON)


def read_prompts(path: Path, columns: Columns, also_required: Required = (), keep_others: bool = True) -> list[Row]:
    """`columns` must have `prompt`. A file may have `messages` in its place."""
    rows = read_table(path, {**columns, **_MESSAGES}, [("prompt", "messages"), *also_required], keep_others)
    with_both = [row for row in rows if row.word("prompt") and _has_messages(row)]
    if not with_both:
        return rows
    for row in with_both:  # A file of answers has both, with the model's reply after the prompt.
        messages = [_message(row, number, each) for number, each in enumerate(_listed(row), 1)]
        asked = [each.content.strip() for each in messages if each.role is not Role.ASSISTANT]
        if asked != [row.text("prompt").strip()]:
            raise row.error("the 'prompt' and the 'messages' ask different things. Leave one of the two empty.")
    return [row.with_unused("messages") if row.word("prompt") else row for row in rows]


def conversation_in(row: Row) -> Messages:
    """It ends with a message from the user."""
    has_only_messages = "messages" in row.values and "prompt" not in row.values
    if row.word("prompt") or not (_has_messages(row) or has_only_messages):
        return from_user(row.need("prompt"))
    messages = tuple(_message(row, number, each) for number, each in enumerate(_listed(row), 1))
    if messages[-1].role is not Role.USER:
        raise row.error(
            f"the last of the 'messages' is the {messages[-1].role}'s. It must be the user's, which the model answers."
        )
    if any(message.role is Role.SYSTEM for message in messages[1:]):
        raise row.error("only the first of the 'messages' can be the system's.")
    return messages


def _has_messages(row: Row) -> bool:
    value = row.values.get("messages")
    return bool(value.strip() if isinstance(value, str) else value)


def _listed(row: Row) -> list[Any]:
    if not _has_messages(row):
        raise row.error("'messages' is empty.")
    value = row.values["messages"]
    if not isinstance(value, list | dict):
        value = _parsed(row)
    if not isinstance(value, list) or not value:
        raise row.error(f"'messages' is not a list of messages. {_SHAPE}")
    return value


def _parsed(row: Row) -> object:
    """A spreadsheet holds the list as JSON. pandas writes it there as Python."""
    cell = row.text("messages").strip()
    try:
        return decode_value(cell)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
    try:
        return ast.literal_eval(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise row.error(f"'messages' is not a list of messages ({cause}). {_SHAPE}") from None


def _message(row: Row, number: int, given: object) -> Message:
    if not isinstance(given, dict):
        raise row.error(f"message {number} has no role and content. {_SHAPE}")
    fields = {str(name).strip().lower(): value for name, value in given.items()}
    role = fold(str(fields.get("role") or fields.get("from") or ""))
    if not role:
        raise row.error(f"message {number} has no role. {_SHAPE}")
    if role not in _ROLES:
        raise row.error(f"message {number}: {unknown('role', role, Role)}")
    content = fields.get("content", fields.get("value"))
    if isinstance(content, list) and all(_is_text_part(part) for part in content):
        content = "".join(part["text"] for part in content)
    if not isinstance(content, str) or not content.strip():
        raise row.error(f"message {number} needs text as its 'content'.")
    if len(content) > MAX_CELL_CHARS:
        raise row.error(f"message {number} is longer than the limit of {MAX_CELL_CHARS:,} characters.")
    return Message(_ROLES[role], well_formed(content).replace("\r\n", "\n"))


def _is_text_part(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)


def own_rows(rows: Sequence[Row], benchmark: str) -> list[Row]:
    """Without the rows of other benchmarks, which this one's rubrics would misjudge."""
    own_names = "", fold(benchmark)
    own = [row for row in rows if fold(_failed_on(row)) in own_names]
    if len(own) == len(rows):
        return own
    others = ", ".join(sorted(set(map(_failed_on, rows)) - set(map(_failed_on, own))))
    if not own:
        raise HelmFlamesError(f"{rows[0].path} holds no prompt of {benchmark}. Its column {FAILED_ON} names {others}.")
    log.info(
        "%s: %s takes %d of its %d rows. The rest are of %s.", rows[0].path, benchmark, len(own), len(rows), others
    )
    return own


def has_rows_of(rows: Sequence[Row], benchmark: str) -> bool:
    return any(fold(_failed_on(row)) == fold(benchmark) for row in rows)


def _failed_on(row: Row) -> str:
    return next((cell.strip() for header, cell in row.others.items() if fold(header) == _HEADER), "")


class KnownPrompts:
    def __init__(self, load: Callable[[], Iterable[Item]]) -> None:
        """`load` may have to download the data, so it is called only when a prompt is looked up."""
        self._load = load

    @cached_property
    def _categories(self) -> dict[str, set[str]]:
        found = defaultdict(set)
        for item in self._load():
            found[_wording(item.prompt)].add(item.category)
        return dict(found)

    def find(self, row: Row) -> str | None:
        """None if the data lacks the row's prompt, or has it in several categories."""
        categories = self._categories.get(_wording(row.need("prompt")), set())
        return next(iter(categories)) if len(categories) == 1 else None

    def need(self, row: Row, column: str) -> str:
        if category := self.find(row):
            return category
        raise row.error(f"the benchmark's data does not tell this prompt's category. Give the row a '{column}'.")


def _wording(prompt: str) -> str:
    """Without the differences of spacing and width that a spreadsheet brings."""
    return "".join(unicodedata.normalize("NFKC", prompt).split())
