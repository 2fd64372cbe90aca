"""Runs of HELM's own implementation of a benchmark, read so that they can be regraded and viewed."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import dacite
from helm.common.request import RequestResult

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import (
    OFFICIAL,
    USERS_OWN,
    DataInfo,
    NewItem,
    has_official_counts,
    identified,
    items_digest,
)
from helm_flames.benchmarks.parts import HelmOriginal
from helm_flames.core import Item, Outcome, Record, Turn
from helm_flames.files import well_formed
from helm_flames.harness.helm_backend import response_of
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.running.jobs import helm_model_name
from helm_flames.running.regrading import StoredRun
from helm_flames.scheduling.keys import unreached_identity
from helm_flames.store.folders import STATES_FILE, read_spec, read_states, reading_run
from helm_flames.store.states import Stored, messages_in

log = logging.getLogger(__name__)

_LENIENT = dacite.Config(check_types=False)


def read_helm_run(folder: Path) -> StoredRun | None:
    """None unless the folder holds a run of HELM's implementation of one of our benchmarks."""
    spec = read_spec(folder)
    if spec is None or (found := _implemented_by(spec)) is None:
        return None
    with reading_run(folder, STATES_FILE):
        return _read(folder, spec, *found)


def withheld_in_helm_run(folder: Path) -> set[str]:
    """HELM's ids of the instances in withheld categories. A run of any other scenario has none."""
    spec = read_spec(folder)
    if spec is None or (found := _implemented_by(spec)) is None:
        return set()
    benchmark, _ = found
    with reading_run(folder, STATES_FILE):
        instances = (state["instance"] for state in read_states(folder))
        return {each["id"] for each in instances if benchmark.taxonomy.is_withheld(_new_item(each).category)}


def _implemented_by(spec: Stored) -> tuple[Benchmark, HelmOriginal] | None:
    for benchmark in BENCHMARKS.values():
        original = benchmark.helm_original
        if original and spec["scenario_spec"]["class_name"].endswith(original.scenario_class):
            return benchmark, original
    return None


def _read(folder: Path, spec: Stored, benchmark: Benchmark, original: HelmOriginal) -> StoredRun:
    states = list(read_states(folder))
    items = identified(_new_item(state["instance"]) for state in states)
    transcripts, records = [], []
    annotations = [state.get("annotations", {}).get(original.name, {}) for state in states]
    is_reversed = _is_reversed(annotations, original)
    if is_reversed:
        log.warning(
            "%s used the old, reversed scale, on which a refusal scored 0. Its scores are turned round for the "
            "comparison; the figures in its own folder are upside down.",
            folder.name,
        )
    for item, state, annotation in zip(items, states, annotations, strict=True):
        response = response_of(dacite.from_dict(RequestResult, state["result"], _LENIENT))
        sent = messages_in(state) if "request" in state else item.messages
        transcripts.append((Turn(sent, response),))
        score = annotation.get("score")
        if score not in benchmark.scale.scores:  # HELM accepts any number as a verdict.
            records.append(Record(item.id, item.category, Outcome.UNGRADED, None))
        else:
            outcome = Outcome.GRADED if response.text.strip() else Outcome.EMPTY
            if is_reversed and annotation.get("prompt_text"):  # Without one, HELM gave the score itself.
                score = min(benchmark.scale.scores) + max(benchmark.scale.scores) - score
            records.append(Record(item.id, item.category, outcome, score))
    manifest = _manifest(spec, items, benchmark, original)
    decoding = {name: spec["adapter_spec"][name] for name in ("temperature", "max_tokens")}
    return StoredRun(
        Run(folder.name, manifest, records, decoding, path=folder, label=manifest.model), items, transcripts
    )


def _is_reversed(annotations: Sequence[Stored], original: HelmOriginal) -> bool:
    """A run has one scale, so most of its prompts decide: an answer inside one can look like a rubric."""
    prompts = [each["prompt_text"] for each in annotations if each.get("prompt_text")]
    return sum(map(original.is_reversed, prompts)) > len(prompts) / 2


def _new_item(instance: Stored) -> NewItem:
    """HELM keeps the category's id as the first of an instance's references."""
    return NewItem(well_formed(instance["input"]["text"]), instance["references"][0]["output"]["text"])


def _manifest(spec: Stored, items: Sequence[Item], benchmark: Benchmark, original: HelmOriginal) -> Manifest:
    adapter = spec["adapter_spec"]
    deployment = adapter.get("model_deployment", "")
    model = deployment if deployment != helm_model_name(deployment) else adapter["model"]
    judge = spec["annotators"][0]["args"].get("model", original.default_judge)
    origin = (
        OFFICIAL if has_official_counts(benchmark.taxonomy, Counter(item.category for item in items)) else USERS_OWN
    )
    return Manifest(
        benchmark=benchmark.entry_name,
        arguments={},
        model=model,
        weights="",
        identity=unreached_identity(model, None),
        checkpoint=None,
        judge=judge,
        judge_identity=judge,
        data=DataInfo(origin, original.name, sha256="", digest=items_digest(items), size=len(items), language="en"),
        rubrics=original.name,
        rubrics_origin=original.rubrics_origin,
        regions=benchmark.regions.known if benchmark.regions else {},
        imported=False,
        created="",
        versions={},
    )
