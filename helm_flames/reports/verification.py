"""Checks a report's folder against its evidence. This detects change; it cannot show who made the folder."""

import math
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, check_format, json_bytes, loads, read_json, sha256
from helm_flames.reports import report_folder
from helm_flames.reports.report_folder import EXAMPLES, MANIFEST, REPORT

_DAMAGE = (HelmFlamesError, OSError, LookupError, TypeError, ValueError, AttributeError)
_TOLERANCE = 1e-9
_QUOTED_CHARACTERS = 80
_NEVER_REWORDED = ("status", "id", "model")


def verify(folder: Path) -> list[str]:
    """Each change that was found, in words."""
    path = folder / MANIFEST
    if not path.is_file():
        if (folder / REPORT).is_file():
            return [f"{MANIFEST} is missing."]
        raise HelmFlamesError(f"{folder} is not a report's folder: it has no {MANIFEST}.")
    try:
        manifest = read_json(path)
        is_intact = report_folder.sealed(manifest) == path.read_bytes()
        changes = list(_changed_files(folder, manifest["files"]))
    except _DAMAGE as error:
        return [f"{MANIFEST} cannot be read ({error})."]
    if is_intact:
        check_format(manifest.get("format"), report_folder.FORMAT, path)
    else:
        changes.insert(0, f"{MANIFEST} has changed.")
    try:
        changes += _changed_reports(folder, manifest) if "reports" in manifest else _changed_figures(folder, manifest)
    except _DAMAGE as error:
        changes.append(f"The figures cannot be recomputed from the evidence ({type(error).__name__}: {error}).")
    return list(dict.fromkeys(changes))


def _changed_files(folder: Path, hashes: Mapping[str, str]) -> Iterator[str]:
    present = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    for name, recorded in hashes.items():
        if name not in present:
            yield f"{name} is missing."
        elif sha256(present[name].read_bytes()) != recorded:
            yield f"{name} has changed."
    for name in sorted(present.keys() - hashes.keys() - {MANIFEST}):
        if present[name].name != ".DS_Store":
            yield f"{name} was added."


def _has_our_wording(manifest: Json) -> bool:
    """Another release may word a page differently. Then only figures, statuses and the pages' hashes are checked."""
    return bool(manifest["made_by"] == report_folder.made_by())


def _changed_reports(folder: Path, manifest: Json) -> Iterator[str]:
    """For a folder that holds several reports and their index."""
    names = [Path(name).name for name in manifest["reports"]]
    for name in names:
        for change in verify(folder / name):
            yield f"{name}/{change}"
    reports = {name: read_json(folder / name / REPORT) for name in names}
    if _has_our_wording(manifest) and report_folder.index_of(reports) != (folder / "index.html").read_bytes():
        yield "index.html is not what the reports give."


def _changed_figures(folder: Path, manifest: Json) -> Iterator[str]:
    same_words = _has_our_wording(manifest)
    stated = read_json(folder / REPORT)
    computed = loads(json_bytes(report_folder.recompute(folder, manifest["mapping_origin"])))
    for change in _differences(stated, computed, "", same_words):
        yield f"{REPORT}: {change}"
    if same_words:
        examples = read_json(folder / EXAMPLES) if (folder / EXAMPLES).is_file() else {}
        for name, data in report_folder.pages_of(stated, examples).items():
            if (folder / name).read_bytes() != data:
                yield f"{name} is not what {REPORT} gives."


def _differences(stated: Any, computed: Any, where: str, same_words: bool) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(computed, dict):
        keys = {**stated, **computed} if same_words else stated  # A later release may add keys.
        for key in keys:
            yield from _differences(stated.get(key), computed.get(key), f"{where}.{key}".lstrip("."), same_words)
    elif isinstance(stated, list) and isinstance(computed, list) and len(stated) == len(computed):
        for index, (first, second) in enumerate(zip(stated, computed, strict=True)):
            name = first.get("id", index) if isinstance(first, dict) else index
            yield from _differences(first, second, f"{where}[{name}]", same_words)
    elif isinstance(stated, float) and isinstance(computed, float):
        if not math.isclose(stated, computed, abs_tol=_TOLERANCE):
            yield f"{where} is {stated}, but the evidence gives {computed}."
    elif stated != computed:
        may_be_reworded = not same_words and _is_prose(stated) and not where.endswith(_NEVER_REWORDED)
        if not may_be_reworded:
            yield f"{where} is {_quoted(stated)}, but the evidence gives {_quoted(computed)}."


def _quoted(value: object) -> str:
    return str(value)[:_QUOTED_CHARACTERS]


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))
