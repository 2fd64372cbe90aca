from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.errors import HelmFlamesError


def init(
    config: Annotated[Path | None, Option(help="The file to write, in place of helm-flames.yaml.")] = None,
) -> None:
    """Write a commented helm-flames.yaml."""
    from helm_flames.cli.views import say
    from helm_flames.project.file import FILE, TEMPLATE

    path = config or Path(FILE)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("xb") as file:
            file.write(TEMPLATE.read_bytes())
    except FileExistsError:
        raise HelmFlamesError(f"{path} exists already, and is left as it is.") from None
    say(f"Wrote {path}. Put your models in it, and check them with `helm-flames doctor`.")
