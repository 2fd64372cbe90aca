"""`gate`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.entries import make_entry
from helm_flames.data.variables import expanded
from helm_flames.decisions.gate import Baseline, Gate, with_baselines
from helm_flames.decisions.policy import Condition, conditions_in, read_policy
from helm_flames.errors import HelmFlamesError
from helm_flames.reports.gate_files import write_gate_files, write_unfinished
from helm_flames.reports.gate_words import CheckLine, describe
from helm_flames.results.runs import Run
from helm_flames.results.suites import Suites, load_suite, narrowed
from helm_flames.running.project import FILE, Project, find_project

log = logging.getLogger(__name__)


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
    inputs = [Path(name) for name in (policy, config, FILE) if name]
    # An earlier run's files may say that all passed. They go first, in case this process is killed.
    write_unfinished("The gate has not finished.", junit_file, markdown_file, inputs)
    try:
        runs = narrowed(load_suite(suite, output_path), judge=judge)
        conditions = _conditions(policy, config, runs, model)
        suites = Suites(suite, Path(output_path))
        conditions = with_baselines(conditions, _baseline(baseline), suites)
        checks = [describe(check) for check in Gate(conditions, suite, runs, suites).check(model)]
        write_gate_files(checks, junit_file, markdown_file)
    except Exception as error:
        write_unfinished(f"Error: {error}", junit_file, markdown_file, inputs)
        raise
    return GateResult(checks)


def _conditions(
    policy: str | Path | None, config: str | Path | None, runs: Sequence[Run], model: str | None
) -> list[Condition]:
    if policy == "":  # An unset variable in a CI job must not bring back other conditions.
        raise HelmFlamesError("The policy's name is empty.")
    if policy and Path(policy).name != FILE:
        return read_policy(Path(policy), runs)
    project = find_project(policy or config)
    if project.path is None:
        raise HelmFlamesError(f"Name a policy file, or write a {FILE} with `helm-flames init`.")
    if project.conditions is None:
        raise HelmFlamesError(f"{project.path} has no conditions, so any model would pass. Add some, or name a policy.")
    if model is None:
        _require_the_projects_models(project, runs)
    _warn_of_entries_not_run(project, runs)
    return conditions_in(expanded(project.conditions), runs)


def _require_the_projects_models(project: Project, runs: Sequence[Run]) -> None:
    """A run that stopped half way may have left one model's results and not another's."""
    present = {run.model for run in runs}
    wanted = project.tested_models()
    missing = [name for name in wanted if name not in present]
    if missing and len(missing) < len(wanted):
        raise HelmFlamesError(
            f"The suite has no run of {', '.join(missing)}, which {project.path} lists. Run it, or name the model to "
            "check with --model."
        )
    if missing:
        log.warning(
            "None of the models of %s is in this suite. Its conditions are held to those that are.", project.path
        )


def _warn_of_entries_not_run(project: Project, runs: Sequence[Run]) -> None:
    """A condition fails if no run has its stat. It cannot know that a variant was meant to have it too."""
    for wanted in project.known_entries():
        entry = make_entry(wanted.benchmark, wanted.own_arguments)
        kind = wanted.benchmark, entry.variant, entry.repeats
        if not any((run.manifest.benchmark, run.variant, run.repeats) == kind for run in runs):
            log.warning("%s is among the project's entries, but has no run in this suite.", wanted)


def _baseline(given: str | None) -> Baseline | None:
    if given is None:
        return None
    suite, _, model = given.partition(":")
    if not suite:  # An unset variable in a CI job must not bring back the policy's baseline.
        raise HelmFlamesError("--baseline names no suite.")
    return Baseline(suite, model or None)
