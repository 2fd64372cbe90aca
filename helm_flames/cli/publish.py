from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def publish(
    out: Annotated[Path, Option(help="The folder to write, or an earlier site to replace.")],
    suite: Annotated[list[str] | None, Option(help="A suite; repeat it, oldest first, for a trend.")] = None,
    title: Annotated[str | None, Option(help="The site's title.")] = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
) -> None:
    """Build a static leaderboard that is safe to host."""
    from helm_flames.cli.views import say
    from helm_flames.reports.site import build

    site = build.publish(out, output_path, suite or ["default"], title)
    say(f"Models: {len(site.entrants)}. Site: {out / 'index.html'}")
