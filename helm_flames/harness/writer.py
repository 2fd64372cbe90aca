"""Writes a finished job as an ordinary HELM run folder, whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import orjson
from helm.benchmark.adaptation.request_state import RequestState
from helm.benchmark.run_spec import RunSpec

from helm_flames.core import record_of
from helm_flames.errors import HelmFlamesError
from helm_flames.files import replacing_folder
from helm_flames.harness import specs
from helm_flames.harness.conversions import helm_request, instance_of, result_of, stats_of
from helm_flames.harness.scenario import BenchmarkScenario
from helm_flames.results.folders import LABELS_FOLDER
from helm_flames.results.replacing import set_aside_other_weights
from helm_flames.results.runs import Run
from helm_flames.results.states import ANNOTATOR, annotation_of
from helm_flames.running.jobs import Finished


def _without_nones(instance: Any) -> dict[str, Any]:
    return {name: value for name in instance.__dataclass_fields__ if (value := getattr(instance, name)) is not None}


def _encode(value: Any, indent: int = 0) -> bytes:
    return orjson.dumps(value, default=_without_nones, option=orjson.OPT_PASSTHROUGH_DATACLASS | indent)


def _list_of(values: Iterable[Any]) -> Iterator[bytes]:
    """One value to a line, so that no file is ever in memory whole."""
    yield b"["
    for position, value in enumerate(values):
        yield (b",\n" if position else b"\n") + _encode(value)
    yield b"\n]"


def write_run(suite_folder: Path, finished: Finished, spec: RunSpec | None = None) -> Path:
    job, manifest = finished.job, finished.manifest
    given = spec or specs.spec_of(job)
    spec = RunSpec(
        **{**{each.name: getattr(given, each.name) for each in fields(given)}, **specs.manifest_fields(manifest)}
    )
    adapter, items = spec.adapter_spec, job.task.items
    notes = [annotation_of(r, v, r.text) for r, v in zip(finished.responses, finished.verdicts, strict=True)]
    folder: Path = suite_folder / spec.name
    run = Run(spec.name, manifest, list(map(record_of, items, finished.verdicts)))
    stats = stats_of(run, notes)

    def states() -> Iterator[RequestState]:
        for item, response, note in zip(items, finished.responses, notes, strict=True):
            request = helm_request(job.request(item), adapter.model, adapter.model_deployment)
            result = result_of(response)
            yield RequestState(instance_of(item), None, None, 0, None, request, result, 0, False, 0, {ANNOTATOR: note})

    def scenario_state() -> Iterator[bytes]:
        yield _encode({"adapter_spec": adapter, "annotator_specs": spec.annotators})[:-1] + b',"request_states":'
        yield from _list_of(states())
        yield b"}"

    contents = {
        "run_spec.json": [_encode(spec, orjson.OPT_INDENT_2)],
        "scenario.json": [_encode(_without_nones(BenchmarkScenario(**spec.scenario_spec.args)), orjson.OPT_INDENT_2)],
        "scenario_state.json": scenario_state(),
        "stats.json": _list_of(stats.aggregated_stats),
        "per_instance_stats.json": _list_of(stats.per_instance_stats),
    }
    try:
        # The draft lies outside the suite, where HELM would take it for a run.
        with replacing_folder(folder, scratch_in=suite_folder.resolve().parent) as draft:
            for name, chunks in contents.items():
                with (draft / name).open("wb") as file:
                    file.writelines(chunks)
                    file.flush()
                    os.fsync(file.fileno())
            set_aside_other_weights(folder, manifest)
            if (folder / LABELS_FOLDER).is_dir():
                shutil.copytree(folder / LABELS_FOLDER, draft / LABELS_FOLDER)
    except OSError as error:
        raise HelmFlamesError(
            f"Cannot write {folder}: {error.strerror}. The replies are in the journal, so the same command resumes."
        ) from error
    return folder
