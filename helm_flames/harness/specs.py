"""A task as HELM's run spec, and back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from helm.benchmark.adaptation.adapter_spec import ADAPT_GENERATION, AdapterSpec
from helm.benchmark.annotation.annotator import AnnotatorSpec
from helm.benchmark.metrics.metric import MetricSpec
from helm.benchmark.model_deployment_registry import get_default_model_deployment_for_model
from helm.benchmark.run_spec import RunSpec
from helm.benchmark.scenarios.scenario import ScenarioSpec

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import Task, load_task
from helm_flames.core import Generation
from helm_flames.files import short
from helm_flames.harness import internals, invocation
from helm_flames.project.file import Project
from helm_flames.results.manifest import Manifest
from helm_flames.running.jobs import Job, entry_name, generation_of, helm_model_name

# Run folders store these names, so they must stay importable.
SCENARIO = "helm_flames.harness.scenario.BenchmarkScenario"
ANNOTATOR_CLASS = "helm_flames.harness.annotator.VerdictAnnotator"
METRIC = "helm_flames.harness.metric.BenchmarkMetric"

REROUTED = "helm-flames/"
"""Goes before a model's name to make that of the deployment through which our client answers for it."""

_PLAIN = {
    "method": ADAPT_GENERATION,
    "max_train_instances": 0,
    "num_outputs": 1,
    "temperature": 0.0,
    "input_prefix": "",
    "input_suffix": "",
    "output_prefix": "",
    "output_suffix": "",
    "instance_prefix": "",
}
_LEAVE_THE_PROMPT_ALONE = ("model", "model_deployment", "temperature", "stop_sequences", "max_eval_instances")


class UnsetTemperature(float):
    """A 0 that can be told from the one that HELM's `temperature=0` puts in its place without a trace."""


def shared_task(benchmark: str, arguments: Mapping[str, object]) -> Task:
    """Loaded once, though HELM builds the spec, the scenario and the annotator apart, for each model."""
    return _task(benchmark, tuple(make_entry(benchmark, arguments).arguments.items()))


@cache
def _task(benchmark: str, arguments: tuple[tuple[str, str], ...]) -> Task:
    return load_task(make_entry(benchmark, dict(arguments)))


def plain_adapter(max_tokens: int, **settings: Any) -> AdapterSpec:
    """Sends each prompt as it is."""
    return AdapterSpec(**{**_PLAIN, "max_tokens": max_tokens, **settings})


def sends_plain_prompts(adapter: AdapterSpec) -> bool:
    """False if one of HELM's run expanders has changed how a prompt is put."""
    settings = {name: getattr(adapter, name) for name in _LEAVE_THE_PROMPT_ALONE}
    return bool(adapter == plain_adapter(adapter.max_tokens, **settings))


def spec_of_task(task: Task, name: str, adapter: AdapterSpec) -> RunSpec:
    benchmark, info = task.entry.benchmark, task.dataset.info
    arguments = {"benchmark": benchmark.entry_name}
    if info.origin != OFFICIAL:  # HELM titles its tables with the scenario's arguments, so other data is marked there.
        arguments["origin"] = f"{info.origin}-{short(info.digest)}"
    return RunSpec(
        name=name,
        scenario_spec=ScenarioSpec(SCENARIO, {**arguments, **task.entry.arguments}),
        adapter_spec=adapter,
        metric_specs=[MetricSpec(METRIC)],
        annotators=[AnnotatorSpec(ANNOTATOR_CLASS)],
        groups=[benchmark.name],
    )


def spec_of_job(job: Job) -> RunSpec:
    adapter = plain_adapter(
        job.generation.max_tokens,
        model=helm_model_name(job.model),
        model_deployment=job.model,
        temperature=job.generation.temperature,
        stop_sequences=list(job.generation.stop),
        **job.framing,
    )
    return spec_of_task(job.task, job.name, adapter)


def with_manifest(spec: RunSpec, manifest: Manifest) -> RunSpec:
    return replace(spec, annotators=[AnnotatorSpec(ANNOTATOR_CLASS, {"manifest": manifest.to_json()})])


def has_manifest(spec: RunSpec) -> bool:
    return "manifest" in spec.annotators[0].args


def is_ours(spec: RunSpec) -> bool:
    return bool(spec.scenario_spec.class_name == SCENARIO)


def task_in(spec: RunSpec) -> Task:
    arguments = dict(spec.scenario_spec.args)
    arguments.pop("origin", None)
    benchmark = arguments.pop("benchmark")
    return shared_task(benchmark, arguments)


def as_deployed(spec: RunSpec, project: Project) -> RunSpec:
    """With the temperature, longest answer and checkpoint of the project's model, unless the entry sets its own."""
    adapter, entry = spec.adapter_spec, task_in(spec).entry
    deployment = project.deployment(typed_model(adapter.model, adapter.model_deployment))
    given = None if isinstance(adapter.temperature, UnsetTemperature) else adapter.temperature
    own = generation_of(entry, deployment, given)
    max_tokens = own.max_tokens if adapter.max_tokens == entry.max_tokens else adapter.max_tokens
    name = spec.name
    if deployment and deployment.checkpoint and not invocation.checkpoint_label():
        rest = name.removeprefix(entry.name)[1:]
        name = f"{entry_name(entry, deployment.checkpoint)},{rest}" if not rest.startswith("checkpoint=") else name
    return replace(spec, name=name, adapter_spec=replace(adapter, temperature=own.temperature, max_tokens=max_tokens))


def job_in(spec: RunSpec, checkpoint: str | None, project: Project) -> Job:
    adapter = spec.adapter_spec
    generation = Generation(adapter.max_tokens, float(adapter.temperature), tuple(adapter.stop_sequences))
    model = typed_model(adapter.model, adapter.model_deployment)
    deployment = project.deployment(model)
    checkpoint = checkpoint or (deployment.checkpoint if deployment else None)
    return Job(task_in(spec), model, generation, checkpoint, given_name=spec.name, deployment=deployment)


def typed_model(model: str, deployment: str) -> str:
    """The name that the user gave, which HELM has split into a model and a deployment."""
    if deployment.startswith(REROUTED):
        return deployment.removeprefix(REROUTED)
    if deployment not in (model, get_default_model_deployment_for_model(model)):
        return deployment  # HELM would not have chosen it, so the user did.
    names_its_host = deployment != helm_model_name(deployment)
    if names_its_host and model not in internals.models_to_run():
        return deployment
    return model
