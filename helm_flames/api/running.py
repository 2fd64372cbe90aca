"""`run`."""

import contextlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helm_flames.api.options import OneOrMore, RunOptions, checkpoint_label, listed
from helm_flames.data.documents import UnsetVariable, expanded
from helm_flames.decisions.gate.policy import check_conditions
from helm_flames.errors import HelmFlamesError
from helm_flames.harness.entry_files import read_entries
from helm_flames.project.planning import plan_jobs
from helm_flames.results.runs import Run, log_warnings
from helm_flames.running.engine import Server
from helm_flames.running.jobs import Job
from helm_flames.running.pacing import Watch
from helm_flames.scheduling.serve import vllm_command


@dataclass(frozen=True)
class Selection:
    """What to run on what, as the options of those names give it."""

    entries: Sequence[str]
    conf: Sequence[str]
    models: Sequence[str]
    judge: str | None
    sample: int | None
    max_tokens: int | None
    checkpoint: str | None
    serve: Sequence[str]
    serve_judge: str | None
    vllm_args: Sequence[str]
    judge_args: str | None
    fail_fast: bool


@dataclass(frozen=True)
class Plan:
    jobs: Sequence[Job]
    servers: Sequence[Server]
    judge_server: Server | None
    watch: Watch | None

    def carry_out(self, options: RunOptions) -> list[Run]:
        for server in (*self.servers, self.judge_server):
            if server:
                vllm_command(server.arguments)  # A mistake stops the run now, and not when that server's turn comes.
        return options.run(self.jobs, self.servers, self.judge_server, self.watch)


def plan(selection: Selection, options: RunOptions) -> Plan:
    project = options.project
    arguments, judge = tuple(selection.vllm_args), selection.judge
    if arguments and not (selection.serve or selection.serve_judge):
        raise HelmFlamesError(f"'{arguments[0]}' would go to vLLM, but there is no --serve.")
    if judge and selection.serve_judge:
        raise HelmFlamesError("Give either --judge or --serve-judge.")
    if selection.fail_fast and selection.serve_judge:
        raise HelmFlamesError("--fail-fast needs each verdict as its answer comes, so it cannot go with --serve-judge.")
    logs = Path(options.output_path) / "logs"
    servers = [Server(name, arguments, logs) for name in dict.fromkeys(selection.serve)]
    judge_server = None
    if selection.serve_judge:
        judge_arguments = arguments if selection.judge_args is None else tuple(shlex.split(selection.judge_args))
        judge_server = Server(selection.serve_judge, judge_arguments, logs)
        judge = judge_server.name
    descriptions = [*selection.entries, *(entry for name in selection.conf for entry in read_entries(name))]
    models = [*selection.models, *(server.name for server in servers)]
    flags = {"judge": judge, "sample": selection.sample, "max_tokens": selection.max_tokens}
    jobs = plan_jobs(descriptions, models, flags, selection.checkpoint, project)
    if project.conditions:  # A slip there would otherwise show only after the run has been paid for.
        with contextlib.suppress(UnsetVariable):
            check_conditions(map(expanded, project.conditions), [job.task.entry.benchmark for job in jobs])
    if not selection.fail_fast:
        return Plan(jobs, servers, judge_server, watch=None)
    from helm_flames.api.failing_fast import watch_for  # It imports all of the gate, which would delay every run.

    return Plan(jobs, servers, judge_server, watch_for(jobs, options))


def run(
    entries: OneOrMore = None,
    model: OneOrMore = None,
    *,
    judge: str | None = None,
    sample: int | None = None,
    max_tokens: int | None = None,
    conf: OneOrMore = None,
    serve: OneOrMore = None,
    serve_judge: str | None = None,
    vllm_args: Sequence[str] = (),
    judge_args: str | None = None,
    checkpoint: str | None = None,
    fail_fast: bool = False,
    **options: Any,
) -> list[Run]:
    """Does what `helm-flames run` does with the options of these names, and returns the stored runs.

    `options` are the fields of `RunOptions`, such as `suite` and `max_cost`.
    An incomplete run is returned too, with a warning: see its `complete`. Bad input raises `HelmFlamesError`.
    A run that `fail_fast` stops raises `GateCannotPass`, which is one.
    """
    given = RunOptions(**options)
    selection = Selection(
        entries=listed(entries),
        conf=listed(conf),
        models=listed(model),
        judge=judge,
        sample=sample,
        max_tokens=max_tokens,
        checkpoint=checkpoint_label(checkpoint),
        serve=listed(serve),
        serve_judge=serve_judge,
        vllm_args=vllm_args,
        judge_args=judge_args,
        fail_fast=fail_fast,
    )
    runs = plan(selection, given).carry_out(given)
    log_warnings(runs)
    return runs
