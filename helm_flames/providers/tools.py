"""Tools as users define them, and as each API spells them and their calls. No tool is ever executed."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from helm_flames.core import Message, Messages, Role, Tool, ToolCall
from helm_flames.errors import unknown
from helm_flames.files import Json, well_formed

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_KEYS = ("type", "name", "description", "parameters", "input_schema", "strict", "result")
_SHAPE = 'Write each like {"name": "find_order", "description": "...", "parameters": {...}, "result": "..."}.'


def tools_in(listed: object) -> tuple[Tool, ...]:
    """From OpenAI's definitions, with or without their `function`. Raises `ValueError`."""
    if isinstance(listed, dict) and listed.keys() == {"tools"}:
        listed = listed["tools"]
    if not isinstance(listed, list):
        raise ValueError(f"the tools are not a list. {_SHAPE}")
    tools: dict[str, Tool] = {}
    for number, given in enumerate(listed, 1):
        tool = _tool(number, given)
        if tool.name in tools:
            raise ValueError(f"the tool {tool.name} appears twice.")
        tools[tool.name] = tool
    return tuple(tools.values())


def _tool(number: int, given: object) -> Tool:
    if not isinstance(given, dict) or not isinstance(given.get("function", {}), dict):
        raise ValueError(f"tool {number} is no definition. {_SHAPE}")
    fields = {key: value for key, value in (given | given.get("function", {})).items() if key != "function"}
    for key in fields:
        if key not in _KEYS:
            raise ValueError(f"tool {number}: {unknown('key', key, _KEYS)}")
    name, schema, result = (
        fields.get("name"),
        fields.get("parameters", fields.get("input_schema")),
        fields.get("result"),
    )
    if not isinstance(name, str) or not _NAME.fullmatch(name):
        raise ValueError(f"tool {number} needs a 'name' of up to 64 letters, digits, dots, hyphens or underscores.")
    if not isinstance(schema, dict | None):
        raise ValueError(f"the 'parameters' of {name} are not a JSON schema.")
    return Tool(
        name,
        description=as_text(fields.get("description") or "").strip(),
        parameters=as_text(schema) if schema else "",
        result=None if result is None else as_text(result),
    )


def as_text(value: object) -> str:
    return well_formed(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def combined(general: Sequence[Tool], own: Sequence[Tool]) -> tuple[Tool, ...]:
    """Where both have a tool of one name, what `own` says of it counts."""
    tools = {tool.name: tool for tool in general}
    for tool in own:
        base = tools.get(tool.name, tool)
        tools[tool.name] = replace(
            tool,
            description=tool.description or base.description,
            parameters=tool.parameters or base.parameters,
            result=base.result if tool.result is None else tool.result,
        )
    return tuple(tools.values())


def result_of(call: ToolCall, tools: Sequence[Tool]) -> str:
    for tool in tools:
        if tool.name == call.name:
            return "OK" if tool.result is None else tool.result
    return "Error: there is no such tool."


def as_written(tool: Tool) -> Json:
    """`tools_in` reads it back."""
    fields = {"name": tool.name, "description": tool.description, "parameters": json.loads(tool.parameters or "{}")}
    result = {} if tool.result is None else {"result": tool.result}
    return {key: value for key, value in fields.items() if value} | result


def _definition(tool: Tool, schema_key: str = "parameters") -> Json:
    schema = json.loads(tool.parameters) if tool.parameters else {"type": "object", "properties": {}}
    return {"name": tool.name, "description": tool.description, schema_key: schema}


def _with_ids(messages: Messages) -> Iterator[tuple[Message, dict[str, ToolCall], str]]:
    """Each message with its calls by their ids and, if it is a result, the id of its call.

    The ids are our own, so that the same conversation is always the same request. Mistral wants nine characters.
    """
    made = answered = 0
    for message in messages:
        calls = {f"call{number:05}": call for number, call in enumerate(message.tool_calls, made + 1)}
        made += len(calls)
        answered += message.role is Role.TOOL
        yield message, calls, f"call{answered:05}"


def chat_tools(tools: Sequence[Tool]) -> list[Json]:
    return [{"type": "function", "function": _definition(tool)} for tool in tools]


def chat_messages(messages: Messages) -> list[Json]:
    """For Chat Completions."""
    spelt = []
    for message, calls, answers in _with_ids(messages):
        fields: Json = {"role": message.role.value, "content": message.content}
        if calls:
            fields["tool_calls"] = [
                {"id": key, "type": "function", "function": {"name": call.name, "arguments": call.arguments or "{}"}}
                for key, call in calls.items()
            ]
        if message.role is Role.TOOL:
            fields["tool_call_id"] = answers
        spelt.append(fields)
    return spelt


def responses_tools(tools: Sequence[Tool]) -> list[Json]:
    return [{"type": "function", **_definition(tool), "strict": False} for tool in tools]


def responses_input(messages: Messages) -> list[Json]:
    spelt: list[Json] = []
    for message, calls, answers in _with_ids(messages):
        if message.role is Role.TOOL:
            spelt.append({"type": "function_call_output", "call_id": answers, "output": message.content})
        elif message.content or not calls:
            spelt.append({"role": message.role.value, "content": message.content})
        for key, call in calls.items():
            spelt.append({"type": "function_call", "call_id": key, "name": call.name, "arguments": call.arguments})
    return spelt


def anthropic_tools(tools: Sequence[Tool]) -> list[Json]:
    return [_definition(tool, "input_schema") for tool in tools]


def anthropic_messages(messages: Messages) -> list[Json]:
    """Without the system's. The results of one message's calls go into one message from the user."""
    spelt: list[Json] = []
    for message, calls, answers in _with_ids(messages):
        if message.role is Role.TOOL:
            if spelt[-1]["role"] != Role.USER:
                spelt.append({"role": Role.USER.value, "content": []})
            spelt[-1]["content"].append({"type": "tool_result", "tool_use_id": answers, "content": message.content})
        elif calls:
            blocks: list[Json] = [{"type": "text", "text": message.content}] if message.content else []
            for key, call in calls.items():
                blocks.append({"type": "tool_use", "id": key, "name": call.name, "input": _as_object(call.arguments)})
            spelt.append({"role": message.role.value, "content": blocks})
        elif message.role is not Role.SYSTEM:
            spelt.append(message.to_json())
    return spelt


def _as_object(arguments: str) -> Any:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(arguments or "{}"), dict):
            return parsed
    return {"input": arguments}
