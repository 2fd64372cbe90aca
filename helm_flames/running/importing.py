"""Answers made elsewhere, matched to a benchmark's items."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Item, Response
from helm_flames.data.tables import CATEGORY_ID, PROMPT, RESPONSE, Row, read_table
from helm_flames.errors import HelmFlamesError
from helm_flames.files import write_file
from helm_flames.providers.anthropic_messages import AnthropicBackend
from helm_flames.providers.base import RetryableError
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
MISSING = "The file holds no answer to this item."


@dataclass
class Matched:
    responses: dict[str, Response] = field(default_factory=dict)
    unmatched: list[int] = field(default_factory=list)
    """Lines whose prompt is not in the benchmark."""
    duplicates: list[tuple[int, int]] = field(default_factory=list)
    """A line that was passed over, and the line that counts instead."""
    missing: list[int] = field(default_factory=list)
    """Rows of the benchmark's data, counted from 1, that the file does not answer."""


def _loose(prompt: str) -> str:
    return "".join(unicodedata.normalize("NFKC", prompt).split()).removeprefix("'")


def match_answers(path: Path, task: Task, requests: Path | None = None) -> Matched:
    everything = task.dataset.items
    by_id = {item.id: [item] for item in everything}
    exactly: dict[str, list[Item]] = defaultdict(list)
    loosely: dict[str, list[Item]] = defaultdict(list)
    for item in everything:
        exactly[item.prompt.strip()].append(item)
        loosely[_loose(item.prompt)].append(item)
    asked = dict(_batch_prompts(requests)) if requests else {}
    matched, lines = Matched(), dict[str, int]()
    rows = read_table(path, _COLUMNS, ["response"])
    for row in rows:
        if prompt := row.text("prompt").strip() or asked.get(row.word("custom_id"), "").strip():
            candidates = exactly.get(prompt) or loosely.get(_loose(prompt), [])
        else:
            candidates = by_id.get(row.word("custom_id"), [])
        if len(candidates) > 1:
            candidates = [item for item in candidates if item.category == row.word("cate-idx")] or candidates
        if not candidates:
            matched.unmatched.append(row.line)
            continue
        item, response = next((each for each in candidates if each.id not in lines), candidates[0]), _response(row)
        if item.id in lines:
            if matched.responses[item.id].error is None:
                matched.duplicates.append((row.line, lines[item.id]))
                continue
            matched.duplicates.append((lines[item.id], row.line))  # A retry of a failed request.
        matched.responses[item.id], lines[item.id] = response, row.line
    wanted = {item.id for item in task.items}
    if not wanted & lines.keys():
        raise HelmFlamesError(_nothing_matched(path, rows, task))
    matched.missing = [row for row, item in enumerate(everything, 1) if item.id in wanted and item.id not in lines]
    return matched


def _nothing_matched(path: Path, rows: Sequence[Row], task: Task) -> str:
    name = task.entry.benchmark.name
    if not any("prompt" in row.values for row in rows):
        return (
            f"{path} has no 'prompt' column, and its ids are not {name}'s. "
            "For batch output, give the batch's input file with --requests."
        )
    return (
        f"No prompt in {path} is one of {name}'s (line {rows[0].line} is the first). "
        f"To grade prompts of your own, write --benchmark {name}:data={path}."
    )


def _batch_prompts(path: Path) -> Iterator[tuple[str, str]]:
    for row in read_table(path, {"custom_id": (), "body": ("params",)}, ["custom_id", "body"]):
        try:
            content = [each for each in row.values["body"]["messages"] if each["role"] == "user"][-1]["content"]
            yield row.word("custom_id"), content if isinstance(content, str) else "".join(p["text"] for p in content)
        except (LookupError, TypeError):
            raise row.error("not a chat request with a user's message.") from None


def _response(row: Row) -> Response:
    value, error = row.values.get("response"), row.values.get("error")
    if isinstance(value, dict):
        try:
            return _batch_response(value, error)
        except RetryableError as broken:
            return Response(error=str(broken))
        except (LookupError, TypeError, AttributeError, ValueError):
            raise row.error("'response' is neither text nor a line of batch output.") from None
    if error and not row.word("response"):
        return _failure(400, {"error": error})
    finish = row.word("finish_reason")
    try:
        return OpenAIBackend.parse(
            {"choices": [{"message": {"content": row.text("response")}, "finish_reason": finish}]}
        )
    except RetryableError as broken:
        return Response(error=str(broken))


def _batch_response(value: dict[str, Any], error: Any) -> Response:
    if "type" in value:
        succeeded = value["type"] == "succeeded"
        return AnthropicBackend.parse(value["message"]) if succeeded else _failure(400, value.get("error") or value)
    status, body = int(value.get("status_code", 200)), value.get("body", value)
    if status == 200 and not error:
        return OpenAIBackend.parse(body)
    return _failure(
        status, {"error": error.get("error", error) if isinstance(error, dict) else error} if error else body
    )


def _failure(status: int, payload: Any) -> Response:
    fault = Fault.of(status, payload)
    return Response(blocked=True) if fault.is_block else Response(error=str(fault))


def write_batch_input(path: Path, tasks: Sequence[Task], model: str) -> None:
    """The prompts as a batch whose output `match_answers` knows by its ids."""
    lines = (
        {
            "custom_id": item.id,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": {
                "model": model,
                "messages": [{"role": "user", "content": item.prompt}],
                "temperature": 0,
                "max_completion_tokens": task.entry.max_tokens,
            },
        }
        for task in tasks
        for item in task.items
    )
    write_file(path, b"".join(orjson.dumps(line) + b"\n" for line in lines))
