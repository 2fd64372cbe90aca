from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus

_SHOWN = 30


def verify(folder: Annotated[Path, Argument(help="A folder that `report` wrote.")], as_json: o.AsJson = False) -> None:
    """Recompute a report from its evidence."""
    from helm_flames.cli import views
    from helm_flames.reports import verification

    result = verification.verify(folder)
    changes = result.changes
    if as_json:
        added = {"added": result.added} if result.added else {}
        views.print_json({"verified": not changes, "changes": changes, **added})
    else:
        if changes:
            lines = [f"{folder} fails verification:", *changes[:_SHOWN]]
            if len(changes) > _SHOWN:
                lines.append(f"... and {len(changes) - _SHOWN} more.")
            views.say("\n".join(lines), "red")
        else:
            views.say("Verified: every file in the manifest matches it, and every figure follows from the evidence.")
            views.say("This detects change. It does not prove authorship.")
        for name in result.added:
            views.say(f"{name} was added beside the report, and is not checked.")
    if changes:
        raise Exit(ExitStatus.CHECK_FAILED)
