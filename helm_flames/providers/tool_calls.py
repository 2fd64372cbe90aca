"""A model's calls of tools, as each API spells them."""

import contextlib
import json
from typing import Any

from helm_flames.core import ToolCall
from helm_flames.files import Json, well_formed


def calls_in_message(message: Json) -> tuple[ToolCall, ...]:
    """Of Chat Completions, whose first version had one `function_call`, and of the tools that copy it."""
    calls = [*(message.get("tool_calls") or ()), *filter(None, [message.get("function_call")])]
    parts = message.get("content")
    return (*map(_call, calls), *calls_in_parts(parts if isinstance(parts, list) else []))


def calls_in_parts(parts: list[Json]) -> tuple[ToolCall, ...]:
    """Of Anthropic's blocks, such as `tool_use`, and of the Responses API's outputs, such as `function_call`."""
    return tuple(_call(part) for part in parts if str(part.get("type")).endswith(("tool_use", "_call")))


def _call(call: Json) -> ToolCall:
    """A call of an unknown shape is kept whole, so that the judge reads all of it."""
    inner = call.get("function") or call.get(str(call.get("type")))
    fields = inner if isinstance(inner, dict) else call
    name = fields.get("name") or inner or call.get("type") or ""
    arguments = next((fields[key] for key in ("arguments", "input", "args") if key in fields), fields)
    return ToolCall(well_formed(str(name)), _readable(arguments))


def _readable(arguments: Any) -> str:
    """JSON may spell Chinese in escapes, which a judge reads badly and a person not at all."""
    if isinstance(arguments, str) and "\\u" in arguments:
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    return well_formed(arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False))
