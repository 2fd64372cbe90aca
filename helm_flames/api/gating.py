"""`gate`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.api.project_checks import Checkpoints, named_parts, require_its_models, unmet_entries
from helm_flames.data.documents import expanded
from helm_flames.decisions.gate.checks import Check, Gate, UnfinishedRun
from helm_flames.decisions.gate.policy import Condition, conditions_in, read_policy
from helm_flames.errors import HelmFlamesError
from helm_flames.project.file import FILE, Project, find_project
from helm_flames.reports.gate.commands import Explainer
from helm_flames.reports.gate.files import write_gate_files, write_unfinished
from helm_flames.reports.gate.rows import rows_for
from helm_flames.reports.gate.words import CheckLine, describe
from helm_flames.results.runs import Run
from helm_flames.suites.finding import load_suite, narrowed, run_folders, suite_path
from helm_flames.suites.previous import Baseline, Suites
from helm_flames.suites.unfinished import unfinished_in


@dataclass(frozen=True)
class GateResult:
    checks: Sequence[CheckLine]

    @property
    def passed(self) -> bool:
        return all(check.passed for check in self.checks)

    def __bool__(self) -> bool:
        """Without this, `assert gate()` would pass any model."""
        return self.passed


def gate(
    policy: str | Path | None = None,
    *,
    model: str | None = None,
    judge: str | None = None,
    baseline: str | None = None,
    junit: str | Path | None = None,
    markdown: str | Path | None = None,
    config: str | Path | None = None,
    suite: str = "default",
    output_path: str | Path = "benchmark_output",
) -> GateResult:
    """Does what `helm-flames gate` does with the options of these names.

    Without a policy, the project's conditions hold. A model that fails raises nothing: see the result's `passed`.
    Bad input raises `HelmFlamesError`.
    """
    junit_file, markdown_file = (Path(name) if name else None for name in (junit, markdown))
    # An earlier run's files may say that all passed. They go first, in case this process is killed.
    write_unfinished("The gate has not finished.", junit_file, markdown_file)
    try:
        folder = suite_path(Path(output_path), suite)
        unfinished = [UnfinishedRun(start, path) for path, start in unfinished_in(folder).items()]
        has_only_those = bool(unfinished) and not run_folders(Path(output_path), suite)
        stored = [] if has_only_those else load_suite(suite, output_path)
        runs = narrowed(stored, judge=judge) if stored else []
        explainer = Explainer(suite, str(output_path), judge, runs)
        if never_finished := _in_place_of_runs(unfinished, runs, model):
            checks = _lines(never_finished, explainer)
        else:
            project = _project(policy, config)
            conditions = _conditions_of(project, runs) if project else read_policy(Path(str(policy)), runs)
            if project and model is None:
                require_its_models(project, runs, unfinished)
            name = Path(os.path.relpath(str(project.path if project else policy))).as_posix()
            suites, named = Suites(suite, Path(output_path), name, stored), named_parts(project) if project else ()
            the_gate = Gate(conditions, suite, runs, suites, _baseline(baseline), named)
            checks = _decide(the_gate, model, project, unfinished, explainer)
        write_gate_files(checks, junit_file, markdown_file)
    except Exception as error:
        write_unfinished(f"Error: {error}", junit_file, markdown_file)
        raise
    return GateResult(checks)


def _in_place_of_runs(
    unfinished: Sequence[UnfinishedRun], runs: Sequence[Run], model: str | None
) -> list[UnfinishedRun]:
    """Those that are all there is to gate, if no run of it has finished."""
    if any(model in (None, run.label, run.model, run.name) for run in runs):
        return []
    return [each for each in unfinished if model in (None, each.start.model, each.start.label)]


def _decide(
    the_gate: Gate,
    model: str | None,
    project: Project | None,
    unfinished: Sequence[UnfinishedRun],
    explainer: Explainer,
) -> list[CheckLine]:
    """Each result is recorded as it comes, since it may make a checkpoint the baseline of the next."""
    stated = Checkpoints.of(project)
    candidates, absent = the_gate.candidates(model), []
    if model:
        run = candidates[0][0]
        named = None if model == run.model else run.manifest.checkpoint  # A bare name may mean an unfinished one.
        unfinished = [each for each in unfinished if each.start.may_be_of(run.model, named)]
    else:
        candidates = [own for own in candidates if stated.describe(own[0])]
        unfinished = [each for each in unfinished if stated.may_describe(each.start)]
        absent = stated.not_run(the_gate.runs, unfinished)
    checks, together = [*_lines(unfinished, explainer), *absent], [run for own in candidates for run in own]
    for own in candidates:
        found = [*_lines(the_gate.check(own, together), explainer), *(unmet_entries(project, own) if project else ())]
        is_finished = not any(each.start.may_be_of(own[0].model, own[0].manifest.checkpoint) for each in unfinished)
        if stated.describe(own[0]):  # That the project has moved on says nothing against an earlier checkpoint.
            the_gate.suites.record(own, is_finished and all(check.passed for check in found))
        checks += found
    if not checks:
        raise HelmFlamesError("The project's checkpoint is the policy's own baseline. Name another model or suite.")
    return checks


def _lines(checks: Sequence[Check], explainer: Explainer) -> list[CheckLine]:
    rows = zip(checks, rows_for(checks), strict=True)
    return [replace(describe(check), failures=explainer.command_for(check), row=row) for check, row in rows]


def _project(policy: str | Path | None, config: str | Path | None) -> Project | None:
    """None where a policy takes its place."""
    if policy == "":  # An unset variable in a CI job must not bring back other conditions.
        raise HelmFlamesError("The policy's name is empty.")
    if policy and Path(policy).name != FILE:
        return None
    return find_project(policy or config)


def _conditions_of(project: Project, runs: Sequence[Run]) -> list[Condition]:
    if project.path is None:
        raise HelmFlamesError(f"Name a policy file, or write a {FILE} with `helm-flames init`.")
    if not project.conditions:
        raise HelmFlamesError(f"{project.path} has no conditions, so any model would pass. Add some, or name a policy.")
    return conditions_in(map(expanded, project.conditions), runs)


def _baseline(given: str | None) -> Baseline | None:
    if given is None:
        return None
    suite, _, model = given.partition(":")
    if not suite:  # An unset variable in a CI job must not bring back the policy's baseline.
        raise HelmFlamesError("--baseline names no suite.")
    return Baseline(suite, model or None)
