"""Reads HELM's run folders, without HELM."""

import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import IO

from filelock import FileLock

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark, follows_helm_protocol
from helm_flames.benchmarks.entries.entry import repeats_in, variant_in
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, digest, json_bytes, loads, read_object, reading, write_file
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.store import upgrade
from helm_flames.store.states import (
    Stored,
    add_tokens,
    annotation_in,
    answer_and_thinking_in,
    record_in,
    response_in,
    text_of,
    whole_answer_in,
)

SPEC_FILE = "run_spec.json"
STATES_FILE = "scenario_state.json"
LABELS_FOLDER = "labels"
FRAMING = ("instructions", "global_prefix", "global_suffix", "input_prefix", "input_suffix", "output_prefix")
"""The settings by which HELM's run expanders put text around a prompt."""

_SIGNS_OF_A_RUN = (SPEC_FILE, STATES_FILE, "scenario.json", "stats.json", "per_instance_stats.json", LABELS_FOLDER)
_MADE_BY_SUMMARIZE = ("instances.json", "display_predictions.json", "display_requests.json")
_ANSWER_HASH_LENGTH = 16
_OUR_CLASSES = "helm_flames."
_DECODING = ("temperature", "max_tokens", "stop_sequences", *FRAMING)
_OPENING = b'"request_states":[\n'
_CLOSING = b"]}"
SET_ASIDE = "set_aside"
"""Beside runs/, and laid out like an output folder, so that every command can read it with -o."""


def reading_run(folder: Path, file: str) -> AbstractContextManager[None]:
    return reading(folder / file, "Run it again, which repairs it, or move its folder out of the suite.")


def added_to_run(folder: Path) -> list[str]:
    """The files that neither this project nor HELM has written there."""
    known = (*_SIGNS_OF_A_RUN, *_MADE_BY_SUMMARIZE)
    return sorted(path.name for path in folder.iterdir() if path.name not in known and not path.name.startswith("."))


def read_spec(folder: Path) -> Stored | None:
    """None for a folder that is no run, such as HELM's eval_cache."""
    is_broken_link = folder.is_symlink() and not folder.exists()
    if not is_broken_link and not any((folder / name).exists() for name in _SIGNS_OF_A_RUN):
        return None
    with reading_run(folder, SPEC_FILE):
        spec = read_object(folder / SPEC_FILE)
        if not isinstance(spec["scenario_spec"]["class_name"], str) or not isinstance(spec["adapter_spec"], dict):
            raise ValueError("it is not a run spec")
        return spec


def read_manifest(folder: Path) -> Manifest | None:
    """None for another plugin's run, a dry run, or a folder that is no run."""
    spec = read_spec(folder)
    if spec is None:
        return None
    with reading_run(folder, SPEC_FILE):
        if arguments := _annotators_arguments(spec):
            manifest = Manifest.from_json(upgrade.manifest(arguments["manifest"], folder / SPEC_FILE))
            if manifest.benchmark not in BENCHMARKS:
                raise ValueError(f"'{manifest.benchmark}' is no benchmark")
            return manifest
    if spec["scenario_spec"]["class_name"].startswith(_OUR_CLASSES) and _has_verdicts(folder):
        with reading_run(folder, SPEC_FILE):
            raise ValueError("it lacks the run's manifest")
    return None


def _annotators_arguments(spec: Stored) -> Json | None:
    """Those that hold the manifest."""
    for annotator in spec.get("annotators") or ():
        if annotator["class_name"].startswith(_OUR_CLASSES) and "manifest" in annotator["args"]:
            arguments: Json = annotator["args"]
            return arguments
    return None


def rewrite_manifest(draft: Path, manifest: Manifest) -> None:
    """For a run that is not in its place yet."""
    spec = read_object(draft / SPEC_FILE)
    arguments = _annotators_arguments(spec)
    assert arguments is not None
    arguments["manifest"] = manifest.to_json()
    write_file(draft / SPEC_FILE, json_bytes(spec))


def _has_verdicts(folder: Path) -> bool:
    with reading_run(folder, STATES_FILE):
        return any(state.get("annotations") for state in read_states(folder))


def is_dry_run(folder: Path) -> bool:
    """Whether the folder holds the requests of one of our entries, and no answers."""
    spec = read_spec(folder)
    is_ours = spec is not None and spec["scenario_spec"]["class_name"].startswith(_OUR_CLASSES)
    return is_ours and read_manifest(folder) is None


def read_states(folder: Path) -> Iterator[Stored]:
    """One at a time. Damage can lie anywhere, so nothing may be concluded before the last has been read."""
    with reading_run(folder, STATES_FILE):
        yield from states_in(folder / STATES_FILE)


@dataclass
class _Totals:
    """What a run's states add up to, beside their records."""

    tokens: Counter[str] = field(default_factory=Counter)
    reused: int = 0
    dropped: set[str] = field(default_factory=set)
    """The settings that the server rejected."""

    def add(self, annotation: Stored) -> None:
        add_tokens(self.tokens, annotation)
        if annotation.get("reused"):
            self.reused += 1
        for name in annotation.get("dropped", ()):
            self.dropped.add(text_of(name))


def read_run(folder: Path, with_text: bool = False, see_text: Callable[[Record], None] | None = None) -> Run | None:
    """None if the folder holds no run of this project's. A damaged one is an error.

    `see_text` is called with each record and its texts, for a caller that need not hold them all.
    """
    spec, manifest = read_spec(folder), read_manifest(folder)
    if spec is None or manifest is None:
        return None
    with reading_run(folder, SPEC_FILE):
        benchmark = _benchmark_of(manifest)
    is_graded_whole = follows_helm_protocol(manifest.arguments)

    def record_with_text(state: Stored) -> Record:
        return record_in(state, *answer_and_thinking_in(state, is_graded_whole))

    records, totals = [], _Totals()
    with reading_run(folder, STATES_FILE):
        for state in read_states(folder):
            records.append(record_with_text(state) if with_text else record_in(state))
            totals.add(annotation_in(state))
            if see_text:
                see_text(record_with_text(state))
        benchmark.check_records(records)
        if all(record.category in benchmark.left_out for record in records):
            raise ValueError("it holds no item that its judge covers")
        decoding = {} if manifest.imported else _decoding(spec["adapter_spec"], manifest, totals.dropped)
        # These two read the file again, but only for a run with repeats, or under an earlier release's rubrics.
        repeats_are_identical = _repeats_are_identical(records, read_states(folder))
        manifest = upgrade.rubrics(manifest, map(record_with_text, read_states(folder)))
    return Run(
        folder.name,
        manifest,
        records,
        decoding,
        dict(totals.tokens),
        folder,
        reused=totals.reused,
        repeats_are_identical=repeats_are_identical,
    )


def _benchmark_of(manifest: Manifest) -> Benchmark:
    """Raises `ValueError` unless the manifest's definition, filters and regions make sense together."""
    try:
        benchmark = manifest.restore_benchmark()
        benchmark.measures((), manifest.arguments, manifest.regions)
        repeats_in(manifest.arguments)
        variant_in(manifest.arguments)
    except HelmFlamesError as error:
        raise ValueError(str(error).rstrip(".")) from error
    return benchmark


def with_texts(run: Run) -> Run:
    """A stored run with its prompts, answers and reasons. It is read again unless it has them."""
    if any(record.prompt for record in run.records[:1]):
        return run
    return replace(read_run(run.path, with_text=True) or run, label=run.label)


def _repeats_are_identical(records: Sequence[Record], states: Iterable[Stored]) -> bool:
    """Whether every prompt that got several answers got the very same each time."""
    if not any(record.repeat for record in records):
        return False
    answers: dict[str, list[int]] = defaultdict(list)
    for record, state in zip(records, states, strict=True):
        if record.outcome is Outcome.GRADED:
            response = response_in(state)
            answers[record.prompt_id].append(hash((response.thinking, response.text)))
    several = [each for each in answers.values() if len(each) > 1]
    return bool(several) and all(len(set(each)) == 1 for each in several)


def _decoding(adapter: Stored, manifest: Manifest, dropped: Collection[str]) -> Json:
    """The settings that were given, and under `dropped` those that the server rejected."""
    decoding = {name: adapter[name] for name in _DECODING if adapter.get(name) not in (None, "", [])}
    if manifest.deployment and manifest.deployment.app_hash:  # HELM's settings were not sent.
        return manifest.deployment.as_decoding()
    if manifest.deployment:
        decoding |= manifest.deployment.as_decoding()
    if dropped:
        decoding["dropped"] = sorted(dropped)
    return decoding


def states_in(path: Path) -> Iterator[Stored]:
    """Raises `ValueError` or `KeyError` if the file is damaged.

    Our own writer gives each state a line, so only one need be in memory. A file in any other layout, such as HELM's,
    is read whole. So is a damaged one, which leaves it to one parser to say what is wrong.
    """
    given = 0
    with path.open("rb") as file:
        try:
            for state in _line_by_line(file):
                given += 1
                yield state
            return
        except ValueError:
            pass
    states = read_object(path)["request_states"]
    if not isinstance(states, list) or not states:
        raise ValueError("it holds no item")
    yield from islice(states, given, None)


def _line_by_line(file: IO[bytes]) -> Iterator[Stored]:
    """Raises `ValueError` at the first line that our writer would not have written."""
    first = file.readline()
    if not first.endswith(_OPENING) or "request_states" not in loads(first + _CLOSING):
        raise ValueError("another layout")
    line = file.readline()
    while line.endswith(b",\n"):
        yield loads(line[:-2])
        line = file.readline()
    yield loads(line)
    if file.read() != _CLOSING:
        raise ValueError("another ending")


def output_path_of(run: Run) -> Path:
    """The folder under which a stored run lies as runs/<suite>/<name>."""
    return run.path.parent.parent.parent


def answer_hash(answer: str) -> str:
    return digest(answer)[:_ANSWER_HASH_LENGTH]


def stamp_of(folder: Path) -> object:
    """It changes when the run is written again."""
    with reading_run(folder, STATES_FILE):
        status = (folder / STATES_FILE).stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def read_answers(folder: Path) -> Mapping[str, str]:
    """The hash of each graded answer, by its item."""
    with reading_run(folder, STATES_FILE):
        return _answers(folder.resolve(), stamp_of(folder))


@lru_cache(maxsize=64)
def _answers(folder: Path, _stamp: object) -> Mapping[str, str]:
    manifest = read_manifest(folder)
    if manifest is None:
        return {}
    is_graded_whole = follows_helm_protocol(manifest.arguments)
    return {
        sys.intern(state["instance"]["id"]): answer_hash(whole_answer_in(state, is_graded_whole))
        for state in read_states(folder)
        if annotation_in(state)["outcome"] == Outcome.GRADED
    }


def copy_labels(source: Path, target: Path) -> None:
    """From one run's folder to another's, damaged or not."""
    if (source / LABELS_FOLDER).is_dir():
        shutil.copytree(
            source / LABELS_FOLDER, target / LABELS_FOLDER, copy_function=shutil.copyfile, dirs_exist_ok=True
        )


def main_output(output_path: Path) -> Path:
    """The folder of runs that were set aside shares the labels and the lock of the one that it lies in."""
    is_set_aside = output_path.name == SET_ASIDE and (output_path.parent / "runs").is_dir()
    return output_path.parent if is_set_aside else output_path


def lock_output(output_path: Path) -> FileLock:
    """While it is held, no other process puts a run in place or adds labels there."""
    return FileLock(main_output(output_path).resolve() / ".helm_flames.lock", is_singleton=True)
