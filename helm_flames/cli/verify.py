from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from helm_flames.cli import options as o

_SHOWN = 30


def verify(folder: Annotated[Path, Argument(help="A folder that `report` wrote.")], as_json: o.AsJson = False) -> None:
    """Recompute a report from its evidence."""
    from helm_flames.cli import views
    from helm_flames.reports import verification

    changes = verification.verify(folder)
    if as_json:
        views.print_json({"verified": not changes, "changes": changes})
    elif changes:
        more = [f"... and {len(changes) - _SHOWN} more."] * (len(changes) > _SHOWN)
        views.say("\n".join([f"{folder} fails verification:", *changes[:_SHOWN], *more]), "red")
    else:
        views.say("Verified: every file matches the manifest, and every figure follows from the evidence.")
        views.say("This detects change. It does not prove authorship.")
    if changes:
        raise Exit(1)
