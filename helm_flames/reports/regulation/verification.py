"""Checks a report's folder against its evidence. This detects change; it cannot show who made the folder."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, check_format, json_bytes, loads, read_json, sha256
from helm_flames.outputs import files_in
from helm_flames.reports.regulation import report_folder
from helm_flames.reports.regulation.office.formats import OfficeFormat, content_of, office_file
from helm_flames.reports.regulation.recounting import TOLERANCE, miscounts
from helm_flames.reports.regulation.report_folder import ANSWERS, EXAMPLES, MANIFEST, REPORT
from helm_flames.reports.regulation.report_json import FIRST_UNDER_TODAYS_RULES
from helm_flames.store import upgrade

_QUOTED_CHARACTERS = 80
_NEVER_REWORDED = ("status", "id", "model", "doubt", "before")


@dataclass(frozen=True)
class Verification:
    changes: Sequence[str]
    """Each one that was found, in words that name its file."""
    added: Sequence[str] = ()
    """Files outside the evidence that the manifest does not list, such as a signature. They are not checked."""
    recomputed_by: str | None = None
    """For a report under earlier rules: the release that can recompute its intervals and statuses."""


def verify(folder: Path) -> Verification:
    path = folder / MANIFEST
    if not path.is_file():
        if (folder / REPORT).is_file() or any(folder.glob(f"*/{REPORT}")):
            return Verification([f"{MANIFEST} is missing."])
        raise HelmFlamesError(f"{folder} is not a report's folder: it has no {MANIFEST}.")
    # An edited file can hold anything, and so raise anything. Whatever it raises, the folder does not verify.
    try:
        manifest = read_json(path)
        is_intact = report_folder.sealed(manifest) == path.read_bytes()
        changes = list(_changed_files(folder, manifest["files"]))
        added = report_folder.added_files(folder, manifest)
        in_evidence = [name for name in added if report_folder.is_evidence(name, manifest)]
    except Exception as error:
        return Verification([f"{MANIFEST} cannot be read ({error})."])
    changes += [f"{name} was added." for name in in_evidence]
    recomputed_by = None
    if is_intact:
        check_format(manifest.get("format"), report_folder.FORMAT, path)
        try:
            if manifest["format"] < FIRST_UNDER_TODAYS_RULES:
                recomputed_by = upgrade.release_of_report(manifest)
            changes += (
                _changed_reports(folder, manifest) if "reports" in manifest else _changed_figures(folder, manifest)
            )
        except Exception as error:
            changes.append(f"{REPORT} cannot be checked against the evidence ({type(error).__name__}: {error}).")
    else:
        changes.insert(0, f"{MANIFEST} has changed.")
    return Verification(
        list(dict.fromkeys(changes)), [name for name in added if name not in in_evidence], recomputed_by
    )


def _changed_files(folder: Path, hashes: Json) -> Iterator[str]:
    present = files_in(folder)
    for name, recorded in hashes.items():
        if name not in present:
            yield f"{name} is missing."
        elif sha256((folder / name).read_bytes()) != recorded:
            yield f"{name} has changed."


def _has_our_wording(manifest: Json) -> bool:
    """Another release may word a page differently. Then only figures, statuses and the pages' hashes are checked."""
    return bool(manifest["format"] == report_folder.FORMAT and manifest["made_by"] == report_folder.made_by())


def _changed_reports(folder: Path, manifest: Json) -> Iterator[str]:
    """For a folder that holds several reports and their index."""
    # An edited list must not lead out of the folder.
    inside = {path.name for path in folder.iterdir() if path.is_dir() and not path.is_symlink()}
    changes = []
    for name in manifest["reports"]:
        found = verify(folder / name).changes if name in inside else [f"{REPORT} is missing."]
        changes += [f"{name}/{change}" for change in found]
    yield from changes
    if _has_our_wording(manifest) and not changes:
        reports = {name: read_json(folder / name / REPORT) for name in manifest["reports"]}
        if report_folder.index_of(reports) != (folder / "index.html").read_bytes():
            yield "index.html is not what the reports give."


def _changed_figures(folder: Path, manifest: Json) -> Iterator[str]:
    stated = read_json(folder / REPORT)
    inputs, regulation = report_folder.read_inputs(folder, manifest)
    if manifest["format"] < FIRST_UNDER_TODAYS_RULES:
        yield from (f"{REPORT}: {difference}" for difference in miscounts(stated, inputs.subject))
        return
    same_words = _has_our_wording(manifest)
    computed = loads(json_bytes(inputs.report_on(regulation))) | {"format": manifest["format"]}
    differences = list(_differences(upgrade.report(stated, manifest["format"]), computed, "", same_words))
    for difference in differences:
        yield f"{REPORT}: {difference}"
    if same_words and not differences:  # A report.json that was edited may not render at all.
        examples = read_json(folder / EXAMPLES) if (folder / EXAMPLES).is_file() else {}
        for name, data in report_folder.pages_of(stated, examples).items():
            if (folder / name).read_bytes() != data:
                yield f"{name} is not what {REPORT} gives."
        texts = read_json(folder / ANSWERS) if (folder / ANSWERS).is_file() else []
        for kind in OfficeFormat:
            if kind.file_name in manifest["files"] and (folder / kind.file_name).is_file():
                made_again = office_file(kind, stated, examples, inputs.subject.sources, texts)
                if content_of(kind, (folder / kind.file_name).read_bytes()) != content_of(kind, made_again):
                    yield f"{kind.file_name} is not what {REPORT} gives."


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
        if not math.isclose(stated, computed, abs_tol=TOLERANCE):
            yield f"{where} is {stated}, but the evidence gives {computed}."
    elif stated != computed:
        may_be_reworded = not same_words and _is_prose(stated) and not where.endswith(_NEVER_REWORDED)
        if not may_be_reworded:
            yield f"{where} is {_quoted(stated)}, but the evidence gives {_quoted(computed)}."


def _quoted(value: object) -> str:
    return str(value)[:_QUOTED_CHARACTERS]


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(each, str) for each in value))
