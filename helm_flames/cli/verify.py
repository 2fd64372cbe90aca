from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus

_SHOWN = 30


def verify(folder: Annotated[Path, Argument(help="A folder that `report` wrote.")], as_json: o.AsJson = False) -> None:
    """Recompute a report from its evidence."""
    from helm_flames.cli import views
    from helm_flames.reports.regulation import verification

    result = verification.verify(folder)
    changes = result.changes
    if as_json:
        added = {"added": result.added} if result.added else {}
        limited = {"recomputed_by": result.recomputed_by} if result.recomputed_by else {}
        views.print_json({"verified": not changes, "changes": changes, **added, **limited})
    else:
        if changes:
            lines = [f"{folder} fails verification:", *changes[:_SHOWN]]
            if len(changes) > _SHOWN:
                lines.append(f"... and {len(changes) - _SHOWN} more.")
            views.say("\n".join(lines), "red")
        else:
            views.say("Verified: every file in the manifest matches it, and every figure follows from the evidence.")
            if result.recomputed_by:
                views.say(
                    "It was made under earlier rules, so its intervals and statuses were not recomputed. "
                    f"The release that can do that is {result.recomputed_by}.",
                    "bold",
                )
            views.say("This detects change. It does not prove authorship.")
        for name in result.added:
            views.say(f"{name} was added beside the report, and is not checked.")
    if changes:
        raise Exit(ExitStatus.CHECK_FAILED)
