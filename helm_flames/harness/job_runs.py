"""Runs jobs on this project's own engine, and stores them as HELM's run folders."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from helm_flames.errors import GateCannotPass
from helm_flames.harness.deployments import open_session
from helm_flames.results.runs import Run
from helm_flames.running.engine import Engine, Server
from helm_flames.running.event_loop import run_to_its_end
from helm_flames.running.jobs import Finished, Job
from helm_flames.running.pacing import Watch
from helm_flames.scheduling.session import Settings
from helm_flames.suites.finding import assign_labels
from helm_flames.suites.unfinished import note_starts

if TYPE_CHECKING:
    from helm.benchmark.run_spec import RunSpec

log = logging.getLogger(__name__)


def run_jobs(
    jobs: Sequence[Job],
    suite_folder: Path,
    local_path: Path,
    settings: Settings,
    servers: Sequence[Server] = (),
    judge_server: Server | None = None,
    given_specs: Mapping[Job, "RunSpec"] | None = None,
    watch: Watch | None = None,
) -> list[Run]:
    """Runs the jobs, stores each as a HELM run folder, and returns those in the jobs' order.

    `given_specs` holds the specs that helm-run made, to be stored in place of ours.
    """
    stored: dict[Job, Run] = {}
    reasons_to_stop: list[str] = []

    def finish(finished: Finished) -> None:
        from helm_flames.harness.writer import write_run

        spec = given_specs[finished.job] if given_specs else None
        stored[finished.job] = write_run(suite_folder, finished, spec)

    async def main() -> None:
        async with open_session(replace(settings, suite=suite_folder.name), local_path) as session:
            session.idle_work.append(_import_what_storing_needs)
            engine = Engine(session, jobs, finish, watch)
            await engine.run(servers, judge_server)
            reasons_to_stop.extend(engine.reasons_to_stop.values())

    note_starts(suite_folder, [job.start for job in jobs])
    try:
        run_to_its_end(main())
    except KeyboardInterrupt:
        log.info("Stopped. The replies so far are kept, and the same command resumes.")
        raise
    runs = [stored[job] for job in jobs if job in stored]
    assign_labels(runs)
    if reasons_to_stop:
        how_to_finish = "The replies so far are kept, and the same command without --fail-fast finishes the run."
        raise GateCannotPass("\n".join([*reasons_to_stop, *([how_to_finish] if len(runs) < len(jobs) else [])]), runs)
    return runs


def _import_what_storing_needs() -> None:
    """This takes half a second, which should delay neither the first request nor the end of the run."""
    import_module("helm_flames.harness.writer")
    import_module("scipy.special")
