"""The rows of a file of answers that were made elsewhere: plain tables, and providers' batch files."""

from collections.abc import Sequence
from http import HTTPStatus
from pathlib import Path
from typing import Any

from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Response
from helm_flames.data.tables import CATEGORY_ID, PROMPT, RESPONSE, Row, read_table
from helm_flames.files import Json, write_file
from helm_flames.providers.anthropic_messages import AnthropicBackend
from helm_flames.providers.base import RetryableError
from helm_flames.providers.batch_apis import openai_batch_file
from helm_flames.providers.faults import Fault
from helm_flames.providers.openai_chat import OpenAIBackend

_COLUMNS = {
    "prompt": PROMPT,
    "response": (*RESPONSE, "result"),
    "custom_id": ("id",),
    "cate-idx": CATEGORY_ID,
    "error": (),
    "finish_reason": (),
}


def read_answers(path: Path) -> list[Row]:
    return read_table(path, _COLUMNS, ["response"])


def response_in(row: Row) -> Response:
    try:
        if isinstance(row.values.get("response"), dict):
            return _batch_response(row)
        return _plain_response(row)
    except RetryableError as broken_off:  # There is no asking again here.
        return Response(error=str(broken_off))


def _plain_response(row: Row) -> Response:
    error = row.values.get("error")
    if error and not row.word("response"):
        return _failure(HTTPStatus.BAD_REQUEST, {"error": error})
    choice = {"message": {"content": row.text("response")}, "finish_reason": row.word("finish_reason")}
    return OpenAIBackend.parse({"choices": [choice]})


def _batch_response(row: Row) -> Response:
    result = row.values["response"]
    try:
        if "type" in result:
            return _anthropic_result(result)
        return _openai_result(result, row.values.get("error"))
    except (LookupError, TypeError, AttributeError, ValueError):
        raise row.error("'response' is neither text nor a line of batch output.") from None


def _anthropic_result(result: Json) -> Response:
    if result["type"] == "succeeded":
        return AnthropicBackend.parse(result["message"])
    return _failure(HTTPStatus.BAD_REQUEST, result.get("error") or result)


def _openai_result(result: Json, error: Any) -> Response:
    """vLLM writes the same lines, but wraps the error once more."""
    status = int(result.get("status_code", HTTPStatus.OK))
    body = result.get("body", result)
    if error:
        return _failure(status, {"error": error.get("error", error) if isinstance(error, dict) else error})
    if status != HTTPStatus.OK:
        return _failure(status, body)
    return OpenAIBackend.parse(body)


def _failure(status: int, payload: Any) -> Response:
    fault = Fault.of(status, payload)
    return fault.as_response or Response(error=str(fault))


def read_batch_prompts(path: Path) -> dict[str, str]:
    """The user's last message in each request of a batch's input file, by the request's id."""
    prompts = {}
    for row in read_table(path, {"custom_id": (), "body": ("params",)}, ["custom_id", "body"]):
        try:
            from_user = [message for message in row.values["body"]["messages"] if message["role"] == "user"]
            content = from_user[-1]["content"]
            if not isinstance(content, str):
                content = "".join(part["text"] for part in content)
        except (LookupError, TypeError):
            raise row.error("not a chat request with a user's message.") from None
        prompts[row.word("custom_id")] = content
    return prompts


def write_batch_input(path: Path, tasks: Sequence[Task], model: str) -> None:
    """The prompts as a batch whose output `grade` knows by its ids."""
    files = []
    for task in tasks:
        settings = {"temperature": 0, "max_completion_tokens": task.entry.max_tokens}
        bodies = {
            item.id: {"model": model, "messages": [message.to_json() for message in item.messages], **settings}
            for item in task.items
        }
        files.append(openai_batch_file(bodies))
    write_file(path, b"".join(files))
