"""The entry point that HELM loads: registers the run entries, the `vllm/` and `local/` models, and the project's."""

import logging
from functools import partial

from helm.benchmark.model_deployment_registry import (
    ClientSpec,
    ModelDeployment,
    model_deployment_generator,
    register_model_deployment,
)
from helm.benchmark.model_metadata_registry import get_all_models, get_unknown_model_metadata, register_model_metadata
from helm.benchmark.run_spec import RunSpec, run_spec_function

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.errors import HelmFlamesError
from helm_flames.harness import binding, internals, invocation, specs
from helm_flames.harness.deployments import CLIENT
from helm_flames.providers.names import SELF_HOSTED
from helm_flames.running.jobs import check_judge_fits, entry_name, helm_model_name
from helm_flames.terminal import show_log

log = logging.getLogger(__name__)


def _run_spec(benchmark: str, /, **arguments: object) -> RunSpec:
    """It has no model yet. `binding` completes it once HELM has added one."""
    if "judge" not in arguments and BENCHMARKS[benchmark].needs_judge and invocation.current.project.judge:
        arguments["judge"] = invocation.current.project.judge
    task = specs.shared_task(benchmark, arguments)
    check_judge_fits(task.entry)
    name = entry_name(task.entry, invocation.checkpoint_label())
    adapter = specs.plain_adapter(task.entry.max_tokens, temperature=specs.UnsetTemperature())
    return specs.spec_of_task(task, name, adapter)


def _deployment(name: str) -> ModelDeployment:
    return ModelDeployment(name, ClientSpec(CLIENT), model_name=helm_model_name(name))


def _register_the_projects_models() -> None:
    try:
        project = invocation.current.project
    except HelmFlamesError as error:  # Other scenarios can run without it. Ours raise this again.
        log.warning("%s", error)
        return
    for name in project.models:
        if name == helm_model_name(name):
            if name not in get_all_models():  # HELM would warn that it does not know it.
                register_model_metadata(get_unknown_model_metadata(name))
            register_model_deployment(_deployment(name))
        else:  # Registering it would make it the default for a model of another name.
            internals.add_alias(_deployment(name))


def _register() -> None:
    # This comes first, so that no entry exists if HELM has changed so much that its runs could not be completed.
    internals.intercept_runner(before_all=binding.prepare_all, around_one=binding.run_one)
    invocation.show_errors_briefly()
    show_log()
    for name in BENCHMARKS:
        run_spec_function(name)(partial(_run_spec, name))
    for prefix in SELF_HOSTED:
        model_deployment_generator(prefix)(_deployment)
    _register_the_projects_models()


_register()
