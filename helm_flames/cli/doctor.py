from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def doctor(
    entries: Annotated[list[str] | None, Argument(help="Entries whose data to check; all by default.")] = None,
    model: Annotated[list[str] | None, Option(help="A model to check; repeat it for several.")] = None,
    judge: o.NewJudge = None,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Check the plugin, data, keys, servers and judge."""
    import asyncio
    from collections.abc import Awaitable
    from importlib import metadata

    from helm_flames.benchmarks import BENCHMARKS
    from helm_flames.benchmarks.entries import default_judge, make_entry, split_entry
    from helm_flames.benchmarks.tasks import load_task
    from helm_flames.cli import views
    from helm_flames.harness.deployments import open_session
    from helm_flames.judging.judges import open_judge
    from helm_flames.scheduling.session import Session, Settings

    results = []

    async def check(what: str, work: Awaitable[str]) -> None:
        try:
            results.append({"check": what, "ok": True, "detail": await work})
        except HelmFlamesError as error:
            results.append({"check": what, "ok": False, "detail": str(error)})

    async def plugin() -> str:
        try:
            metadata.entry_points(group="helm")["helm_flames"].load()
        except Exception as error:  # HELM itself would only warn.
            raise HelmFlamesError(f"helm-run cannot load the plugin ({error!r}). Reinstall helm-flames.") from error
        return f"loads into HELM {metadata.version('crfm-helm')}"

    async def data(description: str) -> str:
        task = load_task(make_entry(*split_entry(description)))
        return f"{len(task.items):,} items, {task.dataset.info.origin}"

    async def judge_ready(session: Session, name: str) -> str:
        await open_judge(session, name)
        return "ready"

    async def model_ready(session: Session, name: str) -> str:
        replicas = (await session.model(name)).replicas
        return f"ready on {len(replicas.members)} server(s); weights: {replicas.weights or 'not stated'}"

    async def check_all() -> None:
        await check("plugin", plugin())
        for description in entries or BENCHMARKS:
            await check(f"data {description}", data(description))
        async with open_session(Settings(None), local_path) as session:
            await check(f"judge {judge or default_judge()}", judge_ready(session, judge or default_judge()))
            for name in model or ():
                await check(f"model {name}", model_ready(session, name))

    asyncio.run(check_all())
    if as_json:
        views.print_json(results)
    for each in () if as_json else results:
        views.say(
            f"{'ok  ' if each['ok'] else 'FAIL'}  {each['check']}: {each['detail']}", None if each["ok"] else "red"
        )
    if not all(each["ok"] for each in results):
        raise Exit(2)
