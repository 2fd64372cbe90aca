"""HELM's run-entry files: the user's, or the ready ones in run_specs/."""

from pathlib import Path

from helm.common.general import parse_hocon

from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import bundled

_LARGEST_FILE_MB = 2


def read_entries(name: str) -> list[str]:
    ready = {path.stem: path for path in sorted(bundled("run_specs").glob("*.conf"))}
    path = ready.get(name, Path(name))
    if not path.is_file():
        raise HelmFlamesError(unknown("run-entry file", name, ready))
    text = read_text(path, _LARGEST_FILE_MB)
    try:
        return [str(entry["description"]) for entry in parse_hocon(text)["entries"]]
    except Exception as error:  # pyhocon passes on its parser's errors.
        raise HelmFlamesError(f"{path} is not a list of HELM run entries: {error}") from error
