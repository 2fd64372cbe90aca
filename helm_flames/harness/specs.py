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
from helm_flames.benchmarks.entries import make_entry
from helm_flames.benchmarks.tasks import Task, load_task
from helm_flames.core import Generation
from helm_flames.harness.invocation import flags
from helm_flames.results.manifest import Manifest
from helm_flames.running.jobs import Job

# Run folders store these names, so they stay importable.
SCENARIO = "helm_flames.harness.scenario.BenchmarkScenario"
ANNOTATOR_CLASS = "helm_flames.harness.annotator.VerdictAnnotator"
METRIC = "helm_flames.harness.metric.BenchmarkMetric"
REROUTED = "helm-flames/"


def shared_task(benchmark: str, arguments: Mapping[str, object]) -> Task:
    """Loaded once, though HELM builds the spec, the scenario and the annotator apart, for each model."""
    return _task(benchmark, tuple(make_entry(benchmark, arguments).arguments.items()))


@cache
def _task(benchmark: str, arguments: tuple[tuple[str, str], ...]) -> Task:
    return load_task(make_entry(benchmark, dict(arguments)))


def plain_adapter(max_tokens: int, **settings: Any) -> AdapterSpec:
    """Sends each prompt as it is."""
    bare = dict.fromkeys(("input_prefix", "input_suffix", "output_prefix", "output_suffix", "instance_prefix"), "")
    fixed = {"method": ADAPT_GENERATION, "max_train_instances": 0, "num_outputs": 1, "max_tokens": max_tokens}
    return AdapterSpec(**{"temperature": 0.0, **bare, **fixed, **settings})


def spec_fields(task: Task, name: str, adapter: AdapterSpec) -> dict[str, Any]:
    info = task.dataset.info
    # HELM titles its tables with the scenario's arguments, so that is where other data gets its label.
    origin = {} if info.origin == OFFICIAL else {"origin": f"{info.origin}-{info.digest[:8]}"}
    benchmark = task.entry.benchmark.name
    return {
        "name": name,
        "scenario_spec": ScenarioSpec(SCENARIO, {"benchmark": benchmark, **origin, **task.entry.arguments}),
        "adapter_spec": adapter,
        "metric_specs": [MetricSpec(METRIC)],
        "annotators": [AnnotatorSpec(ANNOTATOR_CLASS)],
        "groups": [benchmark],
    }


def manifest_fields(manifest: Manifest) -> dict[str, Any]:
    return {"annotators": [AnnotatorSpec(ANNOTATOR_CLASS, {"manifest": manifest.to_json()})]}


def spec_of(job: Job) -> RunSpec:
    model = "/".join(job.model.split("/")[-2:])
    settings = {"temperature": job.generation.temperature, "stop_sequences": list(job.generation.stop), **job.framing}
    adapter = plain_adapter(job.generation.max_tokens, model=model, model_deployment=job.model, **settings)
    return RunSpec(**spec_fields(job.task, job.name, adapter))


def task_in(spec: RunSpec) -> Task:
    arguments = {name: value for name, value in spec.scenario_spec.args.items() if name != "origin"}
    return shared_task(arguments.pop("benchmark"), arguments)


def typed_model(adapter: AdapterSpec) -> str:
    """The name that the user gave, which HELM has split into a model and a deployment."""
    deployment = adapter.model_deployment.removeprefix(REROUTED)
    named_outright = deployment.count("/") > 1 and adapter.model not in (flags().models_to_run or ())
    if named_outright or deployment != adapter.model_deployment:
        return str(deployment)
    default = get_default_model_deployment_for_model(adapter.model)
    return str(adapter.model if deployment in (default, adapter.model) else deployment)


def job_in(spec: RunSpec, checkpoint: str | None) -> Job:
    adapter = spec.adapter_spec
    generation = Generation(adapter.max_tokens, float(adapter.temperature), tuple(adapter.stop_sequences))
    return Job(task_in(spec), typed_model(adapter), generation, checkpoint, given_name=spec.name)


def sends_plain_prompts(adapter: AdapterSpec) -> bool:
    free = ("model", "model_deployment", "temperature", "stop_sequences", "max_eval_instances")
    return bool(
        adapter == replace(plain_adapter(adapter.max_tokens), **{name: getattr(adapter, name) for name in free})
    )
