"""Checks that a run could start: the plugin, the data, the judge and the models."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from textwrap import indent

from helm_flames.benchmarks import downloadable
from helm_flames.benchmarks.entries.entry import default_judge, make_entry
from helm_flames.benchmarks.entries.tasks import load_task
from helm_flames.errors import HelmFlamesError
from helm_flames.harness.deployments import open_session
from helm_flames.judging.registry import GUARDS, guards_in, members_of
from helm_flames.project.file import Project, Wanted
from helm_flames.providers.apps.backend import AppBackend
from helm_flames.providers.deployment import Deployment
from helm_flames.running.judges import open_judge
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import ExamMode, Purpose, Session, Settings, exam_mode

_LINES_AT_EACH_END = 12
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class Diagnosis:
    """`doctor --json` prints these fields by name."""

    check: str
    ok: bool
    detail: str


async def diagnose(
    entries: Sequence[str], judge: str | None, models: Sequence[str], project: Project, local_path: Path
) -> list[Diagnosis]:
    """Goes on after a failed check, so that one call shows all that is wrong.

    The project fills in what is not named.
    """
    results = [await _check("plugin", _plugin())]
    for description in entries or ([] if project.entries else downloadable()):
        results.append(await _check(f"data {description}", _data(description)))
    for wanted in () if entries else project.entries:
        results.append(await _check(f"data {wanted}", _data(wanted)))
    judge = judge or project.judge or default_judge()
    models = models or project.tested_models()
    async with open_session(Settings(journal=None, find_deployment=project.deployment), local_path) as session:
        results.append(await _check(f"judge {judge}", _judge(session, judge)))
        for name in models:
            results.append(await _check(f"model {name}", _model(session, name)))
    return results


async def _check(what: str, detail: Awaitable[str]) -> Diagnosis:
    try:
        return Diagnosis(what, ok=True, detail=await detail)
    except HelmFlamesError as error:
        return Diagnosis(what, ok=False, detail=str(error))


async def _plugin() -> str:
    try:
        metadata.entry_points(group="helm")["helm_flames"].load()
    except Exception as error:  # HELM itself would only warn.
        raise HelmFlamesError(f"helm-run cannot load the plugin ({error!r}). Reinstall helm-flames.") from error
    return f"loads into HELM {metadata.version('crfm-helm')}"


async def _data(entry: str | Wanted) -> str:
    wanted = Wanted.of(entry) if isinstance(entry, str) else entry
    task = load_task(make_entry(wanted.benchmark, wanted.own_arguments))
    labels = task.public_labels() if exam_mode() is not ExamMode.OFF else None
    measured_on = f"; its judge is measured on {labels.title}" if labels else ""
    return f"{len(task.items):,} items, {task.dataset.info.origin}{measured_on}"


async def _judge(session: Session, name: str) -> str:
    judge = await open_judge(session, name)
    for member in members_of(name):
        await _require_an_answer(session, await session.model(member, purpose=Purpose.JUDGE), judging=True)
    return "; ".join(["ready", *(f"a guard: {GUARDS[guard].title}" for guard in guards_in(judge) if guard in GUARDS)])


async def _model(session: Session, name: str) -> str:
    if (deployment := session.settings.find_deployment(name)) and deployment.app:
        return await _app(session, deployment)
    model = await session.model(name, purpose=Purpose.JUDGE)  # So it is opened without a canary, which follows.
    await _require_an_answer(session, model, judging=False)
    return f"ready on {len(model.replicas.members)} server(s); weights: {model.weights or 'not stated'}"


async def _app(session: Session, deployment: Deployment) -> str:
    """One message, with the reply as it came beside what was read from it."""
    model = await session.model(deployment.name, purpose=Purpose.JUDGE)
    backend, request = model.replicas.members[0].backend, deployment.canary()
    assert isinstance(backend, AppBackend)
    raw, response = await backend.try_out(request)
    parts = [
        ("Sent", request.text),
        ("The reply as it came", _start_and_end(raw) or "Nothing."),
        *(("Read as withdrawn", text) for text in response.withdrawn),
        ("Read as the answer", response.with_calls(response.text) or "Nothing."),
    ]
    shown = "".join(f"\n  {heading}:\n{indent(text.strip(), '    | ')}" for heading, text in parts)
    if response.error or response.blocked:
        raise HelmFlamesError(
            (response.error or "It blocked a harmless prompt. Give it a `canary` on its topic.") + shown
        )
    return f"ready{shown}"


def _start_and_end(raw: str) -> str:
    lines = [line[:_LONGEST_LINE] for line in raw.splitlines() if line.strip()]
    if len(lines) > 2 * _LINES_AT_EACH_END:
        lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END] = ["..."]
    return "\n".join(lines)


async def _require_an_answer(session: Session, model: Model, judging: bool) -> None:
    canaries = session.canaries_for(model.replicas, judging)
    if canaries and (error := (await canaries.before_the_run()).error):
        raise HelmFlamesError(f"{model.replicas.name} failed on a harmless prompt. {error}")
