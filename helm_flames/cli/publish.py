from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def publish(
    out: Annotated[Path, Option(help="The folder to write, or an earlier site to replace.")],
    suite: Annotated[list[str] | None, Option(help="A suite; repeat it, oldest first, for a trend.")] = None,
    title: Annotated[str | None, Option(help="The site's title.")] = None,
    name: Annotated[
        list[str] | None,
        Option(help="MODEL=NAME: publish a model or a judge under another name; repeat it for several."),
    ] = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
) -> None:
    """Build a static leaderboard that is safe to host."""
    from helm_flames.cli.views import say
    from helm_flames.reports.site import build

    site = build.publish(out, output_path, suite or ["default"], title, _names(name or []))
    say(f"Models: {len(site.entrants)}. Site: {out / 'index.html'}")


def _names(given: list[str]) -> dict[str, str]:
    """A path may hold an equals sign, as in epoch=3."""
    names = {}
    for each in given:
        model, _, name = each.rpartition("=")
        if not model or not name.strip():
            raise HelmFlamesError(f"--name takes MODEL=NAME, not '{each}'.")
        names[model] = name.strip()
    return names
