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

    changes = verification.verify(folder)
    if as_json:
        views.print_json({"verified": not changes, "changes": changes})
    elif changes:
        lines = [f"{folder} fails verification:", *changes[:_SHOWN]]
        if len(changes) > _SHOWN:
            lines.append(f"... and {len(changes) - _SHOWN} more.")
        views.say("\n".join(lines), "red")
    else:
        views.say("Verified: every file matches the manifest, and every figure follows from the evidence.")
        views.say("This detects change. It does not prove authorship.")
    if changes:
        raise Exit(ExitStatus.CHECK_FAILED)
