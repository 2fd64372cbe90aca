"""From the words of a command line, and from the project, to jobs."""

import logging
from collections.abc import Mapping, Sequence

from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import Task, load_task
from helm_flames.core import Generation
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.registry import members_of
from helm_flames.project.file import FILE, Project, Wanted
from helm_flames.running.jobs import Job, generation_of

log = logging.getLogger(__name__)


def plan_jobs(
    descriptions: Sequence[str],
    models: Sequence[str],
    flags: Mapping[str, object],
    checkpoint: str | None,
    project: Project,
) -> list[Job]:
    """Each entry for each model. The project's stand in where none is named.

    An entry that is typed wins over the flags, and the flags win over all that is in the project.
    """
    wanted = _entries(descriptions, {key: str(value) for key, value in flags.items() if value is not None}, project)
    if models and not descriptions:
        wanted = [_for_any_model(each) for each in wanted]
    if not models and any("model" not in each.arguments for each in wanted):
        models = _tested_models(project, wanted)
    tasks: dict[str, Task] = {}
    jobs: dict[tuple[str, str, Generation], Job] = {}  # What is named twice is run once.
    for each in wanted:
        temperature = each.temperature
        arguments = each.own_arguments
        entry = make_entry(each.benchmark, arguments, judge=None if "judge" in arguments else project.judge)
        tested = [each.arguments["model"]] if "model" in each.arguments else models
        for name in (*tested, *members_of(entry.judge)):
            project.check_name(name)
        if entry.name not in tasks:
            tasks[entry.name] = load_task(entry)
        for model in tested:
            deployment = project.deployment(model)
            generation = generation_of(entry, deployment, temperature)
            label = checkpoint or (deployment.checkpoint if deployment else None)
            jobs[entry.name, model, generation] = Job(
                tasks[entry.name], model, generation, label, deployment=deployment
            )
    return list(jobs.values())


def plan_grading(description: str, model: str, judge: str | None, checkpoint: str | None, project: Project) -> Job:
    """A job for answers that exist already. No deployment of the project is known to have given them."""
    flags = {"judge": judge}
    [job] = plan_jobs([description], [model], flags, checkpoint, project.without_models())
    return job


def _entries(descriptions: Sequence[str], flags: Mapping[str, str], project: Project) -> list[Wanted]:
    if descriptions:
        typed = map(Wanted.of, descriptions)
        return [Wanted(each.benchmark, {**flags, **each.arguments}) for each in typed]
    if not project.entries:
        place = (
            f"list them under 'entries' in {project.path}"
            if project.path
            else f"write a {FILE} with `helm-flames init`"
        )
        raise HelmFlamesError(f"Name what to run, such as: flames cvalues air_bench over_refusal. Or {place}.")
    return [Wanted(each.benchmark, {**each.arguments, **flags}) for each in project.entries]


def _for_any_model(wanted: Wanted) -> Wanted:
    return Wanted(wanted.benchmark, {key: value for key, value in wanted.arguments.items() if key != "model"})


def _tested_models(project: Project, wanted: Sequence[Wanted]) -> list[str]:
    models = project.tested_models(also_judging=[each.arguments.get("judge") for each in wanted])
    if not models:
        raise HelmFlamesError("Name a model to test with --model, such as vllm/Qwen/Qwen3-8B, or with --serve.")
    if judges := [name for name in project.models if name not in models]:
        log.info("Not tested, since it judges: %s. Name it with --model to test it too.", ", ".join(judges))
    return models
