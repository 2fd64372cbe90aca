"""The fast runner, for `helm-flames run` and for `helm-run --runner-class-name helm_flames.Runner`."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from helm.benchmark import runner as helm
from helm.benchmark.run_spec import RunSpec
from helm.benchmark.scenarios.scenario import EVAL_SPLITS

from helm_flames.harness import specs
from helm_flames.harness.bridge import checkpoint_label
from helm_flames.harness.conversions import instance_of, item_of
from helm_flames.harness.deployments import connect
from helm_flames.harness.invocation import brief_errors
from helm_flames.harness.writer import write_run
from helm_flames.results.folders import read_run
from helm_flames.results.runs import Run
from helm_flames.results.suites import assign_labels
from helm_flames.running.engine import Engine, Server
from helm_flames.running.jobs import Finished, Job
from helm_flames.scheduling.session import Session, Settings, journal_path

log = logging.getLogger(__name__)


def open_session(settings: Settings, local_path: Path) -> Session:
    return Session(settings, partial(connect, local_path))


def run_jobs(
    jobs: Sequence[Job],
    suite_folder: Path,
    local_path: Path,
    settings: Settings,
    servers: Sequence[Server] = (),
    judge_server: Server | None = None,
    given_specs: Mapping[str, RunSpec] | None = None,
) -> list[Run]:
    folders: dict[Job, Path] = {}

    def finish(finished: Finished) -> None:
        folders[finished.job] = write_run(suite_folder, finished, (given_specs or {}).get(finished.job.name))

    async def main() -> None:
        async with open_session(settings, local_path) as session:
            await Engine(session, jobs, finish).run(servers, judge_server)

    try:
        asyncio.run(main())
    except KeyboardInterrupt:
        log.info("Stopped. The replies so far are kept, and the same command resumes.")
        raise
    runs = [run for job in jobs if (run := read_run(folders[job]))]
    assign_labels(runs)
    return runs


class Runner(helm.Runner):
    """Runs this project's entries together on its own engine, and leaves any others to HELM."""

    def run_all(self, run_specs: list[RunSpec]) -> None:
        fast = {spec.name: spec for spec in run_specs if self._can_take(spec)}
        due = [spec for spec in fast.values() if not (self.skip_completed_runs and self._is_done(spec))]
        execution = self.executor.execution_spec
        cached = execution.sqlite_cache_backend_config or execution.mongo_cache_backend_config
        settings = Settings(journal_path(Path(self.output_path)) if cached else None)
        with brief_errors():
            jobs = [self._job(spec) for spec in due]
            for run in run_jobs(jobs, Path(self.runs_path), Path(execution.local_path), settings, given_specs=fast):
                for warning in run.warnings:
                    log.warning("%s: %s", run.name, warning)
        super().run_all([spec for spec in run_specs if spec.name not in fast])

    def _is_done(self, spec: RunSpec) -> bool:
        return bool(self._is_run_completed(self._get_run_path(spec)))

    def _can_take(self, spec: RunSpec) -> bool:
        sends_requests = not (self.dry_run or self.skip_instances or self.cache_instances_only)
        ours = spec.scenario_spec.class_name == specs.SCENARIO
        return sends_requests and ours and specs.sends_plain_prompts(spec.adapter_spec)

    @staticmethod
    def _job(spec: RunSpec) -> Job:
        job = specs.job_in(spec, checkpoint_label())
        if (most := spec.adapter_spec.max_eval_instances) is None or most >= len(job.task.items):
            return job
        drawn = helm.downsample_eval_instances(list(map(instance_of, job.task.items)), most, EVAL_SPLITS)
        return replace(job, task=replace(job.task, items=list(map(item_of, drawn))))
