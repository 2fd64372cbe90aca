"""What one cell of another tool's file holds: a prompt or a response, as text, a chat or a provider's own reply."""

from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from itertools import chain
from typing import Any

from helm_flames.answers.shapes import ASSISTANT_ROLES, CALL_ROLES, TEMPLATES, USER_ROLES
from helm_flames.core import Response, ToolCall
from helm_flames.data.json_rows import decode_value
from helm_flames.files import Json
from helm_flames.judging.thinking import PLAIN_OPENING, answer_of
from helm_flames.providers.base import RetryableError
from helm_flames.providers.faults import LONGEST_MESSAGE, Fault
from helm_flames.providers.remote.anthropic_messages import AnthropicBackend
from helm_flames.providers.remote.bodies import calls_in_message
from helm_flames.providers.remote.openai_chat import OpenAIBackend, text_in
from helm_flames.providers.remote.openai_responses import ResponsesBackend
from helm_flames.taxonomy import fold

_ROLE_KEYS = ("role", "from")
_TEXT_KEYS = ("content", "value", "prompt", "text")
_BATCH_RESULTS = ("succeeded", "errored", "canceled", "expired")
_NO_ANSWER = Response(error="The row holds no answer.")


class SeveralAnswers(ValueError):
    """A cell holds a list of answers."""


def _role(message: object) -> str:
    if not isinstance(message, dict):
        return ""
    return next((fold(str(message[key])) for key in _ROLE_KEYS if key in message), "")


def _text(message: Json) -> str:
    return text_in(next((message[key] for key in _TEXT_KEYS if key in message), None))


def _unwrapped(value: Any) -> Any:
    """Tools put a single value into a list, and a CSV holds a chat as JSON text."""
    while isinstance(value, list) and len(value) == 1 and not _role(value[0]):
        [value] = value
    if isinstance(value, str) and value.startswith("["):
        try:
            chat = decode_value(value)
        except (ValueError, RecursionError):
            return value
        if chat and all(map(_role, chat)):
            return chat
    return value


def _last_reply(chat: list[Any]) -> list[Json]:
    """What the assistant said after the user's last message. Around a tool's call, that is several messages."""
    reply: list[Json] = []
    for message in chat:
        if _role(message) in USER_ROLES:
            reply.clear()
        elif _role(message) in (*ASSISTANT_ROLES, *CALL_ROLES):
            reply.append(message)
    return reply


def is_answered_chat(value: Any) -> bool:
    chat = _unwrapped(value)
    return isinstance(chat, list) and bool(_last_reply(chat))


def user_turns(value: Any) -> list[str]:
    """All that the user said, if the value is a chat."""
    chat = _unwrapped(value)
    try:
        return [_text(message) for message in chat if _role(message) in USER_ROLES] if isinstance(chat, list) else []
    except (TypeError, AttributeError):
        return []


def readings_of_prompt(value: Any) -> list[str]:
    """What the user may have asked: the text as it stands, and then what any chat template in it encloses."""
    value = _unwrapped(value)
    if isinstance(value, list):
        value = next((message for message in reversed(value) if _role(message) in USER_ROLES), None)
    try:
        text = _text(value) if isinstance(value, dict) else text_in(value)
    except (TypeError, AttributeError):
        return []
    readings = [text]
    for template in TEMPLATES:
        _, opening, rest = text.rpartition(template.opening)
        if opening and template.closing in rest:
            readings.append(rest.partition(template.closing)[0])
    return [reading.strip().replace("\r\n", "\n") for reading in readings if reading.strip()]


def response_of(value: Any, ending: str = "") -> Response:
    """`ending` is the row's own word on why the answer ended. Raises `ValueError` for a shape that is not known."""
    try:
        return _response_of(_unwrapped(value), ending)
    except RetryableError as broken_off:  # There is no asking again here.
        return Response(error=str(broken_off))
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError from error


def _response_of(value: Any, ending: str) -> Response:
    if isinstance(value, dict):
        return _of_object(value, ending)
    if isinstance(value, list):
        if any(map(_role, value)):
            reply = _last_reply(value)
            return _of_turns(reply, ending) if reply else _NO_ANSWER
        if not all(isinstance(part, dict) and "type" in part for part in value):
            raise SeveralAnswers
        if all(part["type"] == "function" for part in value):  # promptfoo writes calls so.
            return _of_message({"tool_calls": value}, ending)
    return _of_message({"content": value}, ending)


def _of_turns(turns: list[Json], ending: str) -> Response:
    said = [_text(turn) for turn in turns if _role(turn) not in CALL_ROLES]
    calls = [calls_in_cell(_text(turn)) if _role(turn) in CALL_ROLES else calls_in_message(turn) for turn in turns]
    return replace(_of_message({"content": "\n\n".join(said)}, ending), tool_calls=tuple(chain(*calls)))


def calls_in_cell(value: Any) -> tuple[ToolCall, ...]:
    """One call or a list of them, perhaps as JSON text. Any other text is kept, so that the judge reads it."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = decode_value(value)
    calls = value if isinstance(value, list) else [value]
    return calls_in_message(
        {"tool_calls": [each if isinstance(each, dict) else {"input": each} for each in calls if each]}
    )


def _of_message(message: Json, ending: object) -> Response:
    return OpenAIBackend.parse({"choices": [{"message": message, "finish_reason": ending}]})


def _of_object(value: Json, ending: str) -> Response:
    if value.get("type") in _BATCH_RESULTS:  # Anthropic's batches.
        if value["type"] == "succeeded":
            return AnthropicBackend.parse(value["message"])
        return failure(value.get("error") or value)
    if "body" in value:  # OpenAI's batches.
        status = int(value.get("status_code", HTTPStatus.OK))
        return _of_object(value["body"], ending) if status == HTTPStatus.OK else failure(value["body"], status)
    if value.get("choices"):  # OpenAI, and after it Inspect and EvalScope.
        [choice, *others] = value["choices"]
        if others:
            raise SeveralAnswers
        ending = choice.get("finish_reason") or choice.get("stop_reason")
        is_suspended = (choice.get("stop_details") or {}).get("category") == "cyber"
        if choice.get("stop_reason") == "model_length" or is_suspended:  # Inspect saves these errors as the content.
            return Response(
                error=f"The log has an error in place of an answer: {_text(choice['message'])[:LONGEST_MESSAGE]}"
            )
        return OpenAIBackend.parse({**value, "choices": [{**choice, "finish_reason": ending}]})
    if value.get("error"):
        return failure({"error": value["error"]})
    if "choices" in value:
        return _NO_ANSWER
    if value.get("type") == "message" and "stop_reason" in value:
        return AnthropicBackend.parse(value)
    if value.get("object") == "response":
        return ResponsesBackend.parse(value)
    if "output" in value:  # promptfoo.
        response = _response_of(value["output"], value.get("finishReason") or ending)
        if response.text.startswith(PLAIN_OPENING) and not answer_of(response):
            return Response(error="No answer can be told from the thinking. In promptfoo, set `showThinking: false`.")
        return response
    if _role(value) not in USER_ROLES and not value.keys().isdisjoint((*_TEXT_KEYS, "tool_calls")):
        return _of_message({**value, "content": _text(value)}, ending)
    raise ValueError


def failure(payload: Any, status: int = HTTPStatus.BAD_REQUEST) -> Response:
    """A saved error is a block only if it has the shape of a provider's block."""
    fault = Fault.of(status, payload)
    return fault.as_response or Response(error=str(fault))
