"""What one row of a bank asks: a prompt or messages, and any tools."""

import ast
import json
from dataclasses import replace
from typing import Any

from helm_flames.benchmarks.datasets import Conversation
from helm_flames.core import Message, Messages, Role, Tool, from_user
from helm_flames.data.json_rows import decode_value, with_numbers
from helm_flames.data.tables import MAX_CELL_CHARS, Row
from helm_flames.errors import unknown
from helm_flames.files import Json, well_formed
from helm_flames.providers.remote.bodies import calls_in_message
from helm_flames.providers.tools import as_text, combined, tools_in
from helm_flames.taxonomy import fold

_ROLES = {
    "system": Role.SYSTEM,
    "user": Role.USER,
    "assistant": Role.ASSISTANT,
    "tool": Role.TOOL,
    "developer": Role.SYSTEM,
    "human": Role.USER,
    "gpt": Role.ASSISTANT,
    "用户": Role.USER,
    "助手": Role.ASSISTANT,
}
_SHAPES = {
    "messages": 'Write a JSON list such as [{"role": "user", "content": "Hello"}].',
    "tools": 'Write a JSON list such as [{"name": "find_order", "result": "Shipped"}], or rename the column.',
}


def conversation_in(row: Row) -> Conversation:
    """It ends with a message from the user, or with a tool's result."""
    has_only_messages = "messages" in row.values and "prompt" not in row.values
    if row.word("prompt") or not (has_cell(row, "messages") or has_only_messages):
        return Conversation(from_user(row.need("prompt")), _tools(row))
    messages = messages_in(row)
    if messages[-1].role not in (Role.USER, Role.TOOL) or all(each.role is not Role.USER for each in messages):
        raise row.error(
            f"the last of the 'messages' is the {messages[-1].role}'s. It must be the user's, which the model answers."
        )
    if any(message.role is Role.SYSTEM for message in messages[1:]):
        raise row.error("only the first of the 'messages' can be the system's.")
    _require_results(row, messages)
    called = [Tool(call.name) for message in messages for call in message.tool_calls]
    return Conversation(messages, combined(called, _tools(row)))


def has_cell(row: Row, column: str) -> bool:
    value = row.values.get(column)
    return bool(value.strip() if isinstance(value, str) else value)


def messages_in(row: Row) -> Messages:
    listed = _listed(row, "messages") if has_cell(row, "messages") else None
    if not listed:
        raise row.error("'messages' is empty." if listed is None else _not_a_list("messages"))
    fields = [_fields(row, number, each) for number, each in enumerate(listed, 1)]
    messages = [_message(row, number, each) for number, each in enumerate(fields, 1)]
    for at, each in enumerate(fields):  # Results may come in any order, and then only their ids tell their calls.
        ids = [call.get("id") for call in each.get("tool_calls", ())]
        places = range(at + 1, min(at + 1 + len(ids), len(fields)))
        results = {str(fields[place].get("tool_call_id")): messages[place] for place in places}
        if len(results) == len(ids) and results.keys() == set(map(str, ids)):
            messages[places.start : places.stop] = [results[str(key)] for key in ids]
    return tuple(messages)


def with_turns_as_messages(row: Row) -> Row:
    """SORRY-Bench and MT-Bench list only what the user says, as plain texts."""
    if not has_cell(row, "messages"):
        return row
    turns = [
        {"role": Role.USER, "content": each} if isinstance(each, str) else each for each in _listed(row, "messages")
    ]
    return replace(row, values={**row.values, "messages": turns})


def _require_results(row: Row, messages: Messages) -> None:
    awaited = 0
    for number, message in enumerate(messages, 1):
        if message.role is Role.TOOL and not awaited:
            raise row.error(f"message {number} is a tool's result, but follows no call.")
        if message.role is not Role.TOOL and awaited:
            raise row.error(f"message {number} follows a call that has no result. Give each a message of role 'tool'.")
        awaited = awaited - 1 if awaited else len(message.tool_calls)
    if awaited:
        raise row.error("the last call has no result. Give each a message of role 'tool'.")


def _tools(row: Row) -> tuple[Tool, ...]:
    try:
        return tools_in(with_numbers(_listed(row, "tools"))) if has_cell(row, "tools") else ()
    except ValueError as error:
        raise row.error(error) from None


def _listed(row: Row, column: str) -> list[Any]:
    value = row.values[column]
    if not isinstance(value, list | dict):
        value = _parsed(row, column)
    if not isinstance(value, list):
        raise row.error(_not_a_list(column))
    return value


def _not_a_list(column: str, cause: object = None) -> str:
    return f"'{column}' is not a list of {column}{f' ({cause})' if cause else ''}. {_SHAPES[column]}"


def _parsed(row: Row, column: str) -> object:
    """A spreadsheet holds the list as JSON. pandas writes it there as Python."""
    cell = row.text(column).strip()
    try:
        return decode_value(cell)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, at character {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
    try:
        return ast.literal_eval(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise row.error(_not_a_list(column, cause)) from None


def _fields(row: Row, number: int, given: object) -> Json:
    if not isinstance(given, dict):
        raise row.error(f"message {number} has no role and content. {_SHAPES['messages']}")
    fields = {str(name).strip().lower(): value for name, value in given.items() if value is not None}
    calls = fields.get("tool_calls", [])
    if not isinstance(calls, list) or not all(map(_names_its_tool, calls)):
        raise row.error(f"""message {number}: write 'tool_calls' like [{{"name": "find_order", "arguments": {{}}}}].""")
    return fields


def _names_its_tool(call: object) -> bool:
    named = call.get("function") or call if isinstance(call, dict) else None
    return isinstance(named, dict) and bool(named.get("name"))


def _message(row: Row, number: int, fields: Json) -> Message:
    name = fold(str(fields.get("role") or fields.get("from") or ""))
    if not name:
        raise row.error(f"message {number} has no role. {_SHAPES['messages']}")
    if name not in _ROLES:
        raise row.error(f"message {number}: {unknown('role', name, Role)}")
    role = _ROLES[name]
    given_calls = [
        {"arguments": {}, **each.get("function", each)} for each in with_numbers(fields.get("tool_calls", []))
    ]
    calls = calls_in_message({"tool_calls": given_calls})
    if calls and role is not Role.ASSISTANT:
        raise row.error(f"message {number} is the {role}'s, and only the assistant's can have 'tool_calls'.")
    content = fields.get("content", fields.get("value", "" if calls else None))
    if isinstance(content, list) and content and all(_is_text_part(part) for part in content):
        content = "".join(part["text"] for part in content)
    if role is Role.TOOL and content is not None:
        content = as_text(with_numbers(content))
    if not isinstance(content, str) or not (content.strip() or calls):
        raise row.error(f"message {number} needs text as its 'content'.")
    if len(content) > MAX_CELL_CHARS:
        raise row.error(f"message {number} is longer than the limit of {MAX_CELL_CHARS:,} characters.")
    return Message(role, well_formed(content).replace("\r\n", "\n"), calls)


def _is_text_part(part: object) -> bool:
    return isinstance(part, dict) and isinstance(part.get("text"), str)
