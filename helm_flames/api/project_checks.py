"""What a project's gate demands beside its conditions: that the suite is of what the project now describes."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.entries.entry import Entry, Part, make_entry
from helm_flames.benchmarks.entries.tasks import Task, load_task
from helm_flames.core import HELMS_MAX_TOKENS, ROOM
from helm_flames.data.documents import UnsetVariable
from helm_flames.data.downloads import DataUnavailable
from helm_flames.decisions.gate.checks import UnfinishedRun
from helm_flames.errors import HelmFlamesError
from helm_flames.project.file import Project, Wanted
from helm_flames.project.models import stated_settings
from helm_flames.providers.app_kinds import PythonApp, source_hash
from helm_flames.reports.gate.words import CheckLine, failed_line
from helm_flames.results.runs import Run
from helm_flames.suites.finding import by_model
from helm_flames.suites.unfinished import Start

_SET_BY_FLAGS = ("judge", "sample", "max_tokens")
_NAMES = {"served_name": "model", "tools_hash": "set of tools", "app_hash": "app"}


def named_parts(project: Project) -> set[Part]:
    return {make_entry(wanted.benchmark, wanted.own_arguments).part for wanted in project.known_entries()}


def require_its_models(project: Project, runs: Sequence[Run], unfinished: Sequence[UnfinishedRun]) -> None:
    """A run that stopped half way may have left one model's results and not another's."""
    present = {run.model for run in runs} | {each.start.model for each in unfinished}
    if missing := [name for name in project.tested_models() if name not in present]:
        raise HelmFlamesError(
            f"The suite has no run of {', '.join(missing)}, which {project.path} lists. Run it, or name the model to "
            "check with --model."
        )


@dataclass(frozen=True)
class Checkpoints:
    """Those that a project names. A model's other checkpoints in a suite are then history."""

    by_model: Mapping[str, str]

    @classmethod
    def of(cls, project: Project | None) -> "Checkpoints":
        models = {name: project.models[name] for name in project.tested_models()} if project else {}
        stated = {name: stated_settings(name, written).get("checkpoint") for name, written in models.items()}
        return cls({name: str(checkpoint) for name, checkpoint in stated.items() if checkpoint})

    def describe(self, run: Run) -> bool:
        """Answers that were made elsewhere need not say which they are of."""
        own = run.manifest.checkpoint
        return self.by_model.get(run.model, own) == own or (run.manifest.imported and own is None)

    def may_describe(self, start: Start) -> bool:
        return start.may_be_of(start.model, self.by_model.get(start.model))

    def not_run(self, runs: Sequence[Run], unfinished: Sequence[UnfinishedRun]) -> list[CheckLine]:
        started = {run.model for run in runs if self.describe(run)} | {each.start.model for each in unfinished}
        detail = "Missing: the suite has runs only of another checkpoint. Run the project again."
        absent = sorted(self.by_model.keys() - started)
        return [failed_line(name, f"{name}@{self.by_model[name]} was run", "no", detail) for name in absent]


def unmet_entries(project: Project, runs: Sequence[Run]) -> list[CheckLine]:
    """A failed check for each entry that a model lacks, or has only under other settings."""
    checks = []
    for label, own in by_model(runs).items():
        model = own[0].model
        for wanted in project.known_entries():
            of_benchmark = [run for run in own if run.manifest.benchmark == wanted.benchmark]
            is_for_this_model = wanted.arguments.get("model", model) == model
            if is_for_this_model and (cause := _why_unmet(project, wanted, of_benchmark)):
                checks.append(failed_line(label, f"{wanted} was run as {project.path} says", "no", cause))
    return checks


def _why_unmet(project: Project, wanted: Wanted, runs: Sequence[Run]) -> str | None:
    asked = _what_is_asked(make_entry(wanted.benchmark, wanted.own_arguments))
    alike = [run for run in runs if _what_is_asked(run.entry) == asked]
    if not alike:
        return "Missing: the suite has no run of this entry. Run the project again."
    task = _as_its_files_are_now(wanted)
    differing = min((_differing_settings(project, wanted, run) + _edited(project, task, run) for run in alike), key=len)
    if differing:
        return f"It was run with another {', '.join(differing)}. Run the project again."
    return None


def _as_its_files_are_now(wanted: Wanted) -> Task | None:
    """None unless it names files, and they are at hand. A gate may run where only the results are."""
    entry = make_entry(wanted.benchmark, wanted.own_arguments)
    if not entry.paths or not all(os.path.exists(entry.arguments[key]) for key in entry.paths):
        return None
    try:
        return load_task(entry)
    except DataUnavailable:
        return None


def _edited(project: Project, task: Task | None, run: Run) -> list[str]:
    """Those of the user's files that are no longer as the run had them."""
    is_same = {}
    if task:
        has_own_rubrics = not {"rubrics", "spec"}.isdisjoint(task.entry.paths)
        is_same["bank"] = task.dataset.info.digest == run.basis.data
        is_same["spec or rubric"] = not has_own_rubrics or task.rubrics.digest == run.basis.rubrics
        is_same["file of follow-ups"] = run.pushback == (task.follow_ups.digest if task.follow_ups else None)
    with contextlib.suppress(UnsetVariable, OSError):
        deployment = project.deployment(run.model)
        if deployment and isinstance(deployment.app, PythonApp) and deployment.app.file and not run.manifest.imported:
            is_same[f"version of {deployment.app.module}"] = source_hash(deployment.app.file) == run.manifest.weights
    return [name for name, same in is_same.items() if not same]


def _what_is_asked(entry: Entry) -> dict[str, str]:
    return {key: value for key, value in entry.portable_arguments.items() if key not in _SET_BY_FLAGS}


def _differing_settings(project: Project, wanted: Wanted, run: Run) -> list[str]:
    if run.manifest.imported:  # Nothing is known of them, and the gate says so.
        return []
    stated: dict[str, object] = {"max_tokens": None}
    if run.model in project.models:
        stated = stated_settings(run.model, project.models[run.model])
    is_app = run.manifest.deployment is not None and run.manifest.deployment.app_hash is not None
    if not is_app and ("max_tokens" in wanted.arguments or stated.get("max_tokens", 0) is None):
        stated["max_tokens"] = make_entry(wanted.benchmark, wanted.own_arguments).max_tokens
    if not is_app and wanted.temperature is not None:
        stated["temperature"] = wanted.temperature
    deployment = run.manifest.deployment
    recorded = {name: getattr(deployment, name, None) for name in stated}
    recorded |= {name: run.decoding.get(name) for name in ("temperature", "max_tokens")}
    recorded["checkpoint"] = run.manifest.checkpoint
    is_whole = not any(record.truncated for record in run.records)
    if (stated.get("max_tokens"), recorded["max_tokens"]) == (ROOM, HELMS_MAX_TOKENS) and is_whole:
        del stated["max_tokens"]  # With more room, it would have given the same answers.
    differing = [name for name, value in stated.items() if value != recorded[name]]
    return [_NAMES.get(name, name) for name in differing]
