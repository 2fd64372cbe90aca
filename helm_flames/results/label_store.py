"""The files in a run's labels/ folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from helm_flames.core import Record
from helm_flames.files import Json, check_format, digest, json_bytes, read_json, write_file
from helm_flames.results.folders import LABELS_FOLDER
from helm_flames.results.runs import Run

FORMAT = 1
NAME_HASH_LENGTH = 10
_ANSWER_HASH_LENGTH = 16


def answer_hash(record: Record) -> str:
    """A label is stored with this, so that it lapses if a later run changes the answer."""
    return digest(record.answer)[:_ANSWER_HASH_LENGTH]


def paths(run: Run, kind: str) -> list[Path]:
    return sorted((run.path / LABELS_FOLDER).glob(f"{kind}-*.json"))


def save(run: Run, kind: str, name: str, content: Mapping[str, Any]) -> Path:
    path = run.path / LABELS_FOLDER / f"{kind}-{name}.json"
    write_file(path, json_bytes({"format": FORMAT, **content}))
    return path


def load(run: Run, kind: str) -> list[Json]:
    contents = []
    for path in paths(run, kind):
        content = read_json(path)
        check_format(content.pop("format", None), FORMAT, path)
        contents.append(content)
    return contents
