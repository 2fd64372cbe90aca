from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus


def doctor(
    entries: Annotated[
        list[str] | None, Argument(help="Entries whose data to check; by default the project's, or all.")
    ] = None,
    model: Annotated[list[str] | None, Option(help="A model to check; repeat it for several.")] = None,
    judge: o.NewJudge = None,
    config: o.Config = None,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Check the plugin, data, keys, servers and judge."""
    import asyncio

    from helm_flames.cli import views
    from helm_flames.harness.diagnosis import diagnose
    from helm_flames.project.file import find_project

    results = asyncio.run(diagnose(entries or [], judge, model or [], find_project(config), local_path))
    if as_json:
        views.print_json(results)
    else:
        for result in results:
            if result.ok:
                views.say(f"ok    {result.check}: {result.detail}")
            else:
                views.say(f"FAIL  {result.check}: {result.detail}", "red")
    if not all(result.ok for result in results):
        raise Exit(ExitStatus.BAD_INPUT)
