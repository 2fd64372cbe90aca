"""The fast runner, for `helm-flames run` and for `helm-run --runner-class-name helm_flames.Runner`."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from helm.benchmark import runner as helm
from helm.benchmark.run_spec import RunSpec

from helm_flames.harness import binding, internals, invocation, specs
from helm_flames.harness.deployments import open_session, session_settings
from helm_flames.harness.writer import write_run
from helm_flames.results.runs import Run, log_warnings
from helm_flames.results.suites import assign_labels
from helm_flames.running.engine import Engine, Server
from helm_flames.running.event_loop import run_to_its_end
from helm_flames.running.jobs import Finished, Job
from helm_flames.running.project import Project
from helm_flames.scheduling.session import Settings

log = logging.getLogger(__name__)


def run_jobs(
    jobs: Sequence[Job],
    suite_folder: Path,
    local_path: Path,
    settings: Settings,
    servers: Sequence[Server] = (),
    judge_server: Server | None = None,
    given_specs: Mapping[Job, RunSpec] | None = None,
) -> list[Run]:
    """Runs the jobs, stores each as a HELM run folder, and returns those in the jobs' order.

    `given_specs` holds the specs that helm-run made, to be stored in place of ours.
    """
    stored: dict[Job, Run] = {}

    def finish(finished: Finished) -> None:
        spec = given_specs[finished.job] if given_specs else None
        stored[finished.job] = write_run(suite_folder, finished, spec)

    async def main() -> None:
        async with open_session(replace(settings, suite=suite_folder.name), local_path) as session:
            await Engine(session, jobs, finish).run(servers, judge_server)

    try:
        run_to_its_end(main())
    except KeyboardInterrupt:
        log.info("Stopped. The replies so far are kept, and the same command resumes.")
        raise
    runs = [stored[job] for job in jobs]
    assign_labels(runs)
    return runs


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
        super().run_all(left_to_helm)


def _can_run_fast(spec: RunSpec) -> bool:
    return specs.is_ours(spec) and specs.sends_plain_prompts(spec.adapter_spec)
