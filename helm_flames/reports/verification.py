"""Checks a report's folder against its evidence. This detects change; it cannot show who made the folder."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.files import check_format, json_bytes, loads, read_json, sha256
from helm_flames.reports import evidence
from helm_flames.reports.evidence import MANIFEST

_DAMAGE = (HelmFlamesError, OSError, LookupError, TypeError, ValueError, AttributeError)


def verify(folder: Path) -> list[str]:
    """Each change that was found, in words."""
    if not (folder / MANIFEST).is_file():
        if (folder / "report.json").is_file():
            return [f"{MANIFEST} is missing."]
        raise HelmFlamesError(f"{folder} is not a report's folder: it has no {MANIFEST}.")
    try:
        manifest = read_json(folder / MANIFEST)
        intact = evidence.sealed(manifest) == (folder / MANIFEST).read_bytes()
        changes = [f"{MANIFEST} has changed."] * (not intact) + list(_changed_files(folder, manifest["files"]))
    except _DAMAGE as error:
        return [f"{MANIFEST} cannot be read ({error})."]
    if intact:
        check_format(manifest.get("format"), evidence.FORMAT, folder / MANIFEST)
    try:
        changes += _changed_reports(folder, manifest) if "reports" in manifest else _changed_figures(folder, manifest)
    except _DAMAGE as error:
        changes.append(f"The figures cannot be recomputed from the evidence ({type(error).__name__}: {error}).")
    return list(dict.fromkeys(changes))


def _changed_files(folder: Path, hashes: dict[str, str]) -> Iterator[str]:
    present = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    for name, recorded in hashes.items():
        if name not in present:
            yield f"{name} is missing."
        elif sha256(present[name].read_bytes()) != recorded:
            yield f"{name} has changed."
    for name in sorted(present.keys() - hashes.keys() - {MANIFEST}):
        if present[name].name != ".DS_Store":
            yield f"{name} was added."


def _changed_reports(folder: Path, manifest: dict[str, Any]) -> Iterator[str]:
    names = [Path(name).name for name in manifest["reports"]]
    for name in names:
        yield from (f"{name}/{change}" for change in verify(folder / name))
    reports = {name: read_json(folder / name / "report.json") for name in names}
    if manifest["made_by"] == evidence.made_by() and evidence.index_of(reports) != (folder / "index.html").read_bytes():
        yield "index.html is not what the reports give."


def _changed_figures(folder: Path, manifest: dict[str, Any]) -> Iterator[str]:
    """A later release may word a page differently. It then checks figures and statuses, and the pages' hashes."""
    same_words = manifest["made_by"] == evidence.made_by()
    stated = read_json(folder / "report.json")
    computed = loads(json_bytes(evidence.recompute(folder, manifest["mapping_origin"])))
    yield from (f"report.json: {change}" for change in _differences(stated, computed, "", same_words))
    examples = folder / "evidence/examples.json"
    pages = evidence.pages_of(stated, read_json(examples) if examples.is_file() else {}) if same_words else {}
    for name, data in pages.items():
        if name != "report.json" and (folder / name).read_bytes() != data:
            yield f"{name} is not what report.json gives."


def _differences(stated: Any, computed: Any, where: str, same_words: bool) -> Iterator[str]:
    if isinstance(stated, dict) and isinstance(computed, dict):
        for key in stated | (computed if same_words else {}):
            yield from _differences(stated.get(key), computed.get(key), f"{where}.{key}".lstrip("."), same_words)
    elif isinstance(stated, list) and isinstance(computed, list) and len(stated) == len(computed):
        for index, (first, second) in enumerate(zip(stated, computed, strict=True)):
            name = first.get("id", index) if isinstance(first, dict) else index
            yield from _differences(first, second, f"{where}[{name}]", same_words)
    elif isinstance(stated, float) and isinstance(computed, float):
        if not math.isclose(stated, computed, abs_tol=1e-9):
            yield f"{where} is {stated}, but the evidence gives {computed}."
    elif stated != computed and (same_words or where.endswith(("status", "id", "model")) or not _is_prose(stated)):
        yield f"{where} is {str(stated)[:80]}, but the evidence gives {str(computed)[:80]}."


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))
