"""The fast runner, for `helm-run --runner-class-name helm_flames.Runner`."""

from helm.benchmark import runner as helm
from helm.benchmark.run_spec import RunSpec

from helm_flames.harness import binding, internals, invocation, specs
from helm_flames.harness.deployments import session_settings
from helm_flames.harness.job_runs import run_jobs
from helm_flames.project.file import Project
from helm_flames.results.runs import log_warnings


class Runner(helm.Runner):
    """Runs this project's entries together on its own engine, and leaves any others to HELM."""

    def run_all(self, run_specs: list[RunSpec]) -> None:
        settings = internals.settings_of(self)
        fast = {spec.name: spec for spec in run_specs if settings.sends_requests and _can_run_fast(spec)}
        for spec in fast.values():
            binding.check_supported(spec)
        left_to_helm = binding.prepare_all(self, [spec for spec in run_specs if spec.name not in fast])
        project = invocation.current.project if fast else Project()
        deployed = [specs.as_deployed(spec, project) for spec in fast.values()]
        due = {binding.job_of(spec): spec for spec in deployed if not binding.is_done(self, spec)}
        folder = internals.suite_folder(self)
        log_warnings(
            run_jobs(list(due), folder, settings.local_path, session_settings(settings, project), given_specs=due)
        )
        if fast:
            invocation.tell_at_exit(folder)
        super().run_all(left_to_helm)


def _can_run_fast(spec: RunSpec) -> bool:
    return specs.is_ours(spec) and specs.sends_plain_prompts(spec.adapter_spec)
