"""Reads HELM's run folders, without HELM."""

import logging
import shutil
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from helm_flames.benchmarks import get_benchmark
from helm_flames.core import Item, Message, Messages, Outcome, Record, Response, Role, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_json, well_formed, write_file
from helm_flames.results.manifest import ANNOTATOR, TOKEN_COUNTS, Manifest, response_in
from helm_flames.results.runs import Run

log = logging.getLogger(__name__)

Json = Mapping[str, Any]
LABELS = "labels"
FRAMING = ("instructions", "global_prefix", "global_suffix", "input_prefix", "input_suffix", "output_prefix")
_DECODING = ("temperature", "max_tokens", "stop_sequences", *FRAMING)
_NO_VOTES: Mapping[str, float | None] = {}


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, LookupError, TypeError, ValueError) as error:
        raise HelmFlamesError(
            f"The run {folder} is damaged or half written ({type(error).__name__}: {error}). "
            "Run it again, or move it out of the suite."
        ) from error


def read_spec(folder: Path) -> Json | None:
    return read_json(folder / "run_spec.json") if (folder / "run_spec.json").is_file() else None


def manifest_in(spec: Json | None, folder: Path) -> Manifest | None:
    """None for another plugin's run, or a dry run."""
    for annotator in (spec or {}).get("annotators") or ():
        if annotator["class_name"].startswith("helm_flames.") and "manifest" in annotator["args"]:
            return Manifest.from_json(annotator["args"]["manifest"], folder)
    return None


def read_states(folder: Path) -> list[Json]:
    return list(read_json(folder / "scenario_state.json")["request_states"])


def item_in(state: Json) -> Item:
    instance = state["instance"]
    extra = instance["extra_data"]
    return Item(instance["id"], instance["input"]["text"], extra["category"], extra.get("tags", {}))


def messages_in(state: Json) -> Messages:
    """What was sent for an item."""
    request = state["request"]
    if "messages" in request:
        return tuple(Message(Role(each["role"]), each["content"]) for each in request["messages"])
    return from_user(request["prompt"])


def stored_response(state: Json) -> Response:
    output = state["result"]["completions"][0]
    thinking = output.get("thinking", {}).get("text", "")
    return response_in(state["annotations"][ANNOTATOR], well_formed(output.get("text", "")), well_formed(thinking))


def read_run(folder: Path, with_text: bool = False) -> Run | None:
    with reading(folder):
        spec = read_spec(folder)
        if spec is None or (manifest := manifest_in(spec, folder)) is None:
            return None
        benchmark = get_benchmark(manifest.benchmark)
        tokens = Counter(dict.fromkeys(TOKEN_COUNTS, 0))
        dropped: set[str] = set()
        records = []
        for state in read_states(folder):
            item, note = item_in(state), state["annotations"][ANNOTATOR]
            texts = {}
            if with_text:
                answer = benchmark.answer(stored_response(state), item.prompt, manifest.arguments)
                texts = {"prompt": item.prompt, "answer": answer, "reason": note["reasoning"]}
            records.append(
                Record(
                    sys.intern(item.id),
                    sys.intern(item.category),
                    Outcome(note["outcome"]),
                    note.get("score"),
                    item.tags,
                    note.get("choice"),
                    note.get("truncated", False),
                    note.get("votes", _NO_VOTES),
                    **texts,
                )
            )
            dropped.update(note.get("dropped", ()))
            for name in TOKEN_COUNTS:
                tokens[name] += note.get(name, 0)
        settings = {**{name: spec["adapter_spec"].get(name) for name in _DECODING}, "dropped": sorted(dropped)}
        decoding = {name: value for name, value in settings.items() if value or value == 0}
        return Run(folder.name, manifest, records, {} if manifest.imported else decoding, dict(tokens), folder)


def make_room(folder: Path, incoming: Manifest) -> None:
    """Keeps a run of other weights from being overwritten, by renaming it after its checkpoint."""

    def aside(manifest: Manifest) -> Path:
        return folder.with_name(f"{folder.name},weights={manifest.identity[:8]}")

    try:
        spec = read_spec(folder)
    except HelmFlamesError:  # A half-written run is there to be replaced.
        spec = None
    present = manifest_in(spec, folder)
    if present and present.identity != incoming.identity:
        _rename(folder, aside(present))
        log.warning(
            "%s held a run of other weights, which is kept as %s. Name checkpoints with --checkpoint or "
            "HELM_FLAMES_CHECKPOINT.",
            folder.name,
            aside(present).name,
        )
    elif present and (present.judge_identity, present.rubrics) != (incoming.judge_identity, incoming.rubrics):
        log.warning("%s is replaced, though its judge's weights or its rubrics were others.", folder.name)
    if aside(incoming).is_dir() and not (folder / "run_spec.json").exists():
        _rename(aside(incoming), folder)  # These weights are back, and their labels with them.


def _rename(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    source.rename(target)
    write_file(target / "run_spec.json", json_bytes({**read_json(target / "run_spec.json"), "name": target.name}))
