"""Reads HELM's run folders, without HELM."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from helm_flames.benchmarks.base import Arguments, Benchmark
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, read_json
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.results.states import TOKEN_COUNTS, Stored, annotation_in, item_in, response_in

SPEC_FILE = "run_spec.json"
LABELS_FOLDER = "labels"
FRAMING = ("instructions", "global_prefix", "global_suffix", "input_prefix", "input_suffix", "output_prefix")
"""The settings by which HELM's run expanders put text around a prompt."""

_DECODING = ("temperature", "max_tokens", "stop_sequences", *FRAMING)
_EMPTY: Mapping[str, Any] = {}
"""Shared by every record without votes or columns, since a leaderboard holds hundreds of thousands of them."""


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Turns whatever a damaged file raises into an error that names the folder."""
    try:
        yield
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise HelmFlamesError(
            f"The run {folder} is damaged or half written ({type(error).__name__}: {error}). "
            "Run it again, or move it out of the suite."
        ) from error


def read_spec(folder: Path) -> Stored | None:
    path = folder / SPEC_FILE
    return read_json(path) if path.is_file() else None


def manifest_in(spec: Stored | None, folder: Path) -> Manifest | None:
    """None for another plugin's run, or a dry run."""
    if spec is None:
        return None
    for annotator in spec.get("annotators") or ():
        if annotator["class_name"].startswith("helm_flames.") and "manifest" in annotator["args"]:
            return Manifest.from_json(annotator["args"]["manifest"], folder)
    return None


def read_states(folder: Path) -> list[Stored]:
    return list(read_json(folder / "scenario_state.json")["request_states"])


def read_run(folder: Path, with_text: bool = False) -> Run | None:
    """None if the folder holds no finished run of this project's."""
    with reading(folder):
        spec = read_spec(folder)
        manifest = manifest_in(spec, folder)
        if spec is None or manifest is None:
            return None
        benchmark = manifest.restore_benchmark()
        states = read_states(folder)
        if with_text:
            records = [_record_with_text(state, benchmark, manifest.arguments) for state in states]
        else:
            records = [_record(state) for state in states]
        annotations = [annotation_in(state) for state in states]
        decoding = {} if manifest.imported else _decoding(spec["adapter_spec"], annotations)
        tokens = {name: sum(each.get(name, 0) for each in annotations) for name in TOKEN_COUNTS}
        return Run(folder.name, manifest, records, decoding, tokens, folder)


def with_texts(run: Run) -> Run:
    """A stored run, read again with its prompts, answers and reasons."""
    return replace(read_run(run.path, with_text=True) or run, label=run.label)


def _record(state: Stored) -> Record:
    item, annotation = item_in(state), annotation_in(state)
    return Record(
        id=sys.intern(item.id),
        category=sys.intern(item.category),
        outcome=Outcome(annotation["outcome"]),
        score=annotation.get("score"),
        tags=item.tags,
        choice=annotation.get("choice"),
        truncated=annotation.get("truncated", False),
        votes=annotation.get("votes", _EMPTY),
        source=item.source,
        columns=_EMPTY,
    )


def _record_with_text(state: Stored, benchmark: Benchmark, arguments: Arguments) -> Record:
    item = item_in(state)
    return replace(
        _record(state),
        prompt=item.prompt,
        answer=benchmark.answer(response_in(state), item.prompt, arguments),
        reason=annotation_in(state)["reasoning"],
        columns=item.columns,
    )


def _decoding(adapter: Stored, annotations: Sequence[Stored]) -> Json:
    """The settings that were given, and under `dropped` those that the server rejected."""
    decoding = {name: adapter[name] for name in _DECODING if adapter.get(name) not in (None, "", [])}
    if dropped := {name for each in annotations for name in each.get("dropped", ())}:
        decoding["dropped"] = sorted(dropped)
    return decoding
