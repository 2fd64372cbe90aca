"""Writes a finished job as an ordinary HELM run folder, whole or not at all."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
from helm.benchmark.adaptation.request_state import RequestState
from helm.benchmark.run_spec import RunSpec

from helm_flames.core import Item, Record, Turn, record_of
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, scratch_folder
from helm_flames.harness import specs
from helm_flames.harness.conversions import helm_request, instance_of, result_of, stats_of
from helm_flames.harness.scenario import BenchmarkScenario
from helm_flames.results.runs import Run
from helm_flames.running.jobs import Finished, Job
from helm_flames.store.folders import SPEC_FILE, STATES_FILE, copy_labels
from helm_flames.store.states import ANNOTATOR, add_tokens, annotation_of, conversation_of
from helm_flames.suites.replacing import install


def write_run(suite_folder: Path, finished: Finished, spec: RunSpec | None = None) -> Run:
    """`spec` is the one that helm-run made for the job, if it made one."""
    spec = specs.with_manifest(spec or specs.spec_of_job(finished.job), finished.manifest)
    folder: Path = suite_folder / spec.name
    answers = finished.job.answers
    try:
        with scratch_folder(beside=suite_folder) as draft:  # Inside the suite, HELM would take it for a run.
            _write_files(draft, finished, spec)
            if answers and answers.stored_in:
                copy_labels(answers.stored_in, draft)
            return install(draft, folder)
    except OSError as error:
        raise HelmFlamesError(
            f"Cannot write {folder}: {error.strerror}. The replies are in the journal, so the same command resumes."
        ) from error


def _write_files(draft: Path, finished: Finished, spec: RunSpec) -> None:
    """HELM's five files. The texts pass through one item at a time, so that they are never all in memory."""
    records: list[Record] = []
    tokens: Counter[str] = Counter()

    def request_states() -> Iterator[RequestState]:
        items = finished.job.task.items
        for item, transcript, verdict in zip(items, finished.transcripts, finished.verdicts, strict=True):
            turn = transcript[verdict.turn]
            in_the_result = "" if turn.response.error else turn.response.text
            annotation = annotation_of(item, turn.response, verdict, in_the_result) | conversation_of(
                transcript, verdict, finished.broken_off.get(item.id, ())
            )
            records.append(record_of(item, verdict))
            add_tokens(tokens, annotation)
            yield _request_state(finished.job, spec, item, turn, annotation)

    scenario = BenchmarkScenario(**spec.scenario_spec.args)
    _write_durably(draft / SPEC_FILE, [_encode(spec, orjson.OPT_INDENT_2)])
    _write_durably(draft / "scenario.json", [_encode(_without_nones(scenario), orjson.OPT_INDENT_2)])
    _write_durably(draft / STATES_FILE, _scenario_state(spec, request_states()))
    stats = stats_of(Run(spec.name, finished.manifest, records), tokens)
    _write_durably(draft / "stats.json", _list_of(stats.aggregated_stats))
    _write_durably(draft / "per_instance_stats.json", _list_of(stats.per_instance_stats))


def _request_state(job: Job, spec: RunSpec, item: Item, turn: Turn, annotation: Json) -> RequestState:
    adapter, request = spec.adapter_spec, replace(job.request(item), messages=turn.sent)
    return RequestState(
        instance=instance_of(item),
        reference_index=None,
        request_mode=None,
        train_trial_index=0,
        output_mapping=None,
        request=helm_request(request, adapter.model, adapter.model_deployment),
        result=result_of(turn.response),
        num_train_instances=0,
        prompt_truncated=False,
        num_conditioning_tokens=0,
        annotations={ANNOTATOR: annotation},
    )


def _scenario_state(spec: RunSpec, states: Iterable[RequestState]) -> Iterator[bytes]:
    opening = _encode({"adapter_spec": spec.adapter_spec, "annotator_specs": spec.annotators}).removesuffix(b"}")
    yield opening + b',"request_states":'
    yield from _list_of(states)
    yield b"}"


def _list_of(values: Iterable[Any]) -> Iterator[bytes]:
    """A JSON list with one value to a line, which lets `read_states` read one at a time."""
    yield b"["
    separator = b"\n"
    for value in values:
        yield separator + _encode(value)
        separator = b",\n"
    yield b"\n]"


def _encode(value: Any, option: int = 0) -> bytes:
    return orjson.dumps(value, default=_without_nones, option=orjson.OPT_PASSTHROUGH_DATACLASS | option)


def _without_nones(instance: Any) -> Json:
    """A dataclass as HELM stores it."""
    return {name: value for name in instance.__dataclass_fields__ if (value := getattr(instance, name)) is not None}


def _write_durably(path: Path, chunks: Iterable[bytes]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())
