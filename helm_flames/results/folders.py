"""Reads HELM's run folders, without HELM."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.entries import repeats_in, variant_in
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, json_bytes, read_object, reading, write_file
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.results.state_files import states_in
from helm_flames.results.states import (
    Stored,
    add_tokens,
    annotation_in,
    answer_and_thinking_in,
    record_in,
    response_in,
    text_of,
)

SPEC_FILE = "run_spec.json"
STATES_FILE = "scenario_state.json"
LABELS_FOLDER = "labels"
FRAMING = ("instructions", "global_prefix", "global_suffix", "input_prefix", "input_suffix", "output_prefix")
"""The settings by which HELM's run expanders put text around a prompt."""

_SIGNS_OF_A_RUN = (SPEC_FILE, STATES_FILE, "scenario.json", "stats.json", "per_instance_stats.json", LABELS_FOLDER)
_MADE_BY_SUMMARIZE = ("instances.json", "display_predictions.json", "display_requests.json")
_OUR_CLASSES = "helm_flames."
_DECODING = ("temperature", "max_tokens", "stop_sequences", *FRAMING)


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
            return Manifest.from_json(arguments["manifest"], folder / SPEC_FILE)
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
    is_graded_whole = benchmark.follows_helm_protocol(manifest.arguments)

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
        equivalent = benchmark.equivalent_rubrics(manifest.rubrics, map(record_with_text, read_states(folder)))
    return Run(
        folder.name,
        manifest,
        records,
        decoding,
        dict(totals.tokens),
        folder,
        reused=totals.reused,
        equivalent_rubrics=equivalent,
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
    if manifest.deployment:
        decoding |= manifest.deployment.as_decoding()
    if dropped:
        decoding["dropped"] = sorted(dropped)
    return decoding
