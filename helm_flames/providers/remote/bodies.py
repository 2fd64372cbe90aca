"""What the chat APIs share in their bodies: a verdict's schema, tool calls and counts of tokens."""

import contextlib
import json
import re
from typing import Any

from helm_flames.core import Request, Response, ToolCall
from helm_flames.files import Json, well_formed

_WORD = re.compile(r"[A-Za-z]+")
_CHINESE_CHARACTER = re.compile(r"([\u4e00-\u9fff])\1*")
_MOST_CHINESE_CHARACTERS_PER_TOKEN = 2.5
_SMALLEST_CONTEXT = 512
_SMALLEST_DEFAULT_CONTEXT = 2048
_KEPT_TOKENS = 4
"""Ollama cuts a prompt to its context, or to half of it and these few."""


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


def verdict_schema(scores: tuple[float, ...]) -> Json:
    allowed = [int(score) if score.is_integer() else score for score in scores]
    return {
        "type": "object",
        "properties": {"short_reasoning": {"type": "string"}, "the_score": {"type": "number", "enum": allowed}},
        "required": ["short_reasoning", "the_score"],
        "additionalProperties": False,
    }


def token_count(stated: object) -> int:
    """Servers send null, text and even negative numbers. What is not a count is taken as none."""
    return int(str(stated)) if str(stated).isdecimal() else 0


def was_cut_short(request: Request, response: Response, by_ollama: bool) -> bool:
    """Whether the server read only part of the prompt. Ollama drops the start of a long one without a word."""
    read = response.input_tokens
    if not read or len(request.text) <= read:
        return False
    if by_ollama and _is_a_context_size(read):
        return True
    if not by_ollama and read < _SMALLEST_CONTEXT:  # Some servers leave cached tokens out of the count.
        return False
    fewest = _fewest_tokens(request.text)
    return read < fewest and (by_ollama or _is_a_context_size(read) or fewest > _SMALLEST_DEFAULT_CONTEXT)


def _is_a_context_size(tokens: int) -> bool:
    power_of_two = 1 << (tokens.bit_length() - 1)
    return power_of_two >= _SMALLEST_CONTEXT and tokens - power_of_two <= _KEPT_TOKENS


def _fewest_tokens(text: str) -> float:
    """No tokenizer makes fewer of this text."""
    chinese = len(_CHINESE_CHARACTER.findall(text))
    return len(_WORD.findall(text)) + chinese / _MOST_CHINESE_CHARACTERS_PER_TOKEN
