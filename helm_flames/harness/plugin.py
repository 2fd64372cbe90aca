"""The entry point that HELM loads: registers the run entries and the `vllm/` and `local/` models."""

import logging
from dataclasses import dataclass, replace
from functools import cache, partial

from helm.benchmark.model_deployment_registry import (
    DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT,
    ClientSpec,
    ModelDeployment,
    get_model_deployment,
    model_deployment_generator,
)
from helm.benchmark.run_spec import RunSpec, run_spec_function

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.errors import HelmFlamesError
from helm_flames.harness import specs
from helm_flames.harness.bridge import Bridge, checkpoint_label
from helm_flames.harness.deployments import CLIENT, is_ours
from helm_flames.harness.invocation import brief_errors, flags
from helm_flames.running.jobs import check_judge_fits, entry_name, manifest_of, warn_of_self_judging
from helm_flames.terminal import show_log

log = logging.getLogger(__name__)
_warn_once = cache(log.warning)


@dataclass(frozen=True)
class _BindingRunSpec(RunSpec):
    """A run spec that completes itself once HELM has filled in the model.

    HELM adds the model by copying the spec after the run spec function has returned. Each copy passes through
    `__post_init__`, the only place where a plugin sees the model before the run starts.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        adapter = self.adapter_spec
        with brief_errors():
            if self.data_augmenter_spec.perturbation_specs or adapter.num_trials > 1 or adapter.num_outputs > 1:
                raise HelmFlamesError(
                    f"{self.name}: each item takes one answer; trials and perturbations do not apply."
                )
            if adapter.model and adapter.model_deployment and not self.annotators[0].args and _will_run(self):
                self._bind()

    def _bind(self) -> None:
        given, adapter = flags(), self.adapter_spec
        job = specs.job_in(self, checkpoint_label())
        ours = is_ours(get_model_deployment(adapter.model_deployment))
        # HELM's executor ends a run on one bad request, and its clients lose some blocks; ours does neither.
        if not ours and not given.server_url:
            # HELM filters runs by --models-to-run after this, so the model takes whichever name was given there.
            model_name = (
                adapter.model if adapter.model in (given.models_to_run or [adapter.model]) else adapter.model_deployment
            )
            alias = specs.REROUTED + job.model
            DEPLOYMENT_NAME_TO_MODEL_DEPLOYMENT[alias] = ModelDeployment(alias, ClientSpec(CLIENT), model_name)
            object.__setattr__(self, "adapter_spec", replace(adapter, model=model_name, model_deployment=alias))
            ours = True
        bridge = Bridge.shared()
        judge = bridge.judge(job.task.entry.judge)
        model = bridge.model(job.model) if ours else None
        warn_of_self_judging(job.model, job.task.entry.judge)
        object.__setattr__(self, "annotators", specs.manifest_fields(manifest_of(job, model, judge))["annotators"])


def _will_run(spec: RunSpec) -> bool:
    """Whether HELM's own runner is about to send this spec's requests."""
    given, adapter = flags(), spec.adapter_spec
    if given.dry_run or given.skip_instances or given.cache_instances_only:
        return False
    if given.models_to_run and not {adapter.model, adapter.model_deployment} & set(given.models_to_run):
        return False
    return not ((given.runner_class_name or "").startswith("helm_flames.") and specs.sends_plain_prompts(adapter))


def _run_spec(benchmark: str, **arguments: object) -> RunSpec:
    with brief_errors():
        task = specs.shared_task(benchmark, arguments)
        check_judge_fits(task.entry)
    if (most := flags().max_eval_instances) and most < len(task.items):
        _warn_once(
            f"-m {most} draws from {benchmark}'s {len(task.items)} items at random, which can drop a category or "
            f"split a pair. For a stratified sample, write {benchmark}:sample={most}."
        )
    name = entry_name(task.entry, checkpoint_label())
    return _BindingRunSpec(**specs.spec_fields(task, name, specs.plain_adapter(task.entry.max_tokens)))


def _deployment(name: str) -> ModelDeployment:
    flags()
    return ModelDeployment(name, ClientSpec(CLIENT), model_name="/".join(name.split("/")[-2:]))


show_log()
flags()
for _name in BENCHMARKS:
    run_spec_function(_name)(partial(_run_spec, _name))
for _prefix in ("vllm", "local"):
    model_deployment_generator(_prefix)(_deployment)
