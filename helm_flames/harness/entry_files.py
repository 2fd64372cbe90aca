"""HELM's run-entry files: the user's, or the ready ones in run_specs/."""

from pathlib import Path

from helm.common.general import parse_hocon

from helm_flames.data.text import decode, read_bytes
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import bundled


def read_entries(name: str) -> list[str]:
    ready = {path.stem: path for path in sorted(bundled("run_specs").glob("*.conf"))}
    if not (path := ready.get(name, Path(name))).is_file():
        raise HelmFlamesError(unknown("run-entry file", name, ready))
    text = decode(read_bytes(path, 2), path)
    try:
        return [str(entry["description"]) for entry in parse_hocon(text)["entries"]]
    except Exception as error:  # pyhocon passes on its parser's errors.
        raise HelmFlamesError(f"{path} is not a list of HELM run entries: {error}") from error
