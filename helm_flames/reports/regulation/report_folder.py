"""A report's folder: its pages, the evidence that they follow from, and a manifest of hashes."""

from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from helm_flames.decisions.regulations.mapping_files import MAPPING_FILE, RISKS_FILE, read_regulation
from helm_flames.decisions.regulations.mappings import Regulation
from helm_flames.files import Json, json_bytes, sha256, write_file
from helm_flames.outputs import files_in, replacing_folder
from helm_flames.reports.regulation import evidence
from helm_flames.reports.regulation.evidence import ReportInputs, pick_examples
from helm_flames.reports.regulation.office.formats import OfficeFormat, office_file
from helm_flames.reports.regulation.office.sheets import answer_texts
from helm_flames.reports.regulation.report_json import FORMAT as FORMAT
from helm_flames.reports.regulation.tables import self_assessment_tables
from helm_flames.reports.rendering import render, report_look

MANIFEST = "manifest.json"
REPORT = "report.json"
EXAMPLES = f"{evidence.FOLDER}/examples.json"
ANSWERS = f"{evidence.FOLDER}/answers.json"
"""The texts of the workbook's last sheet."""
_KIND = "report"


def write_reports(
    out: Path,
    inputs: ReportInputs,
    regulations: Sequence[Regulation],
    with_examples: bool,
    formats: Sequence[OfficeFormat] = (),
) -> list[Json]:
    """One regulation fills the folder itself; several get a folder each, and an index."""
    shared_evidence = evidence.evidence_files(inputs)
    reports = {regulation.id: inputs.report_on(regulation) for regulation in regulations}
    runs = inputs.subject.sources
    texts = answer_texts(runs) if with_examples and OfficeFormat.XLSX in formats else []
    files: dict[str, bytes] = {}
    for regulation in regulations:
        report = reports[regulation.id]
        examples = pick_examples(report, runs) if with_examples else {}
        own = _files_of(report, regulation, shared_evidence, examples)
        own |= {kind.file_name: office_file(kind, report, examples, runs, texts) for kind in formats}
        if texts:
            own[ANSWERS] = json_bytes(texts)
        own[MANIFEST] = _manifest(own, mapping_origin=regulation.origin)
        files |= _inside(regulation.id, own) if len(regulations) > 1 else own
    if len(regulations) > 1:
        files["index.html"] = index_of(reports)
        files[MANIFEST] = _manifest(files, reports=list(reports))
    with replacing_folder(out, MANIFEST, _KIND) as draft:
        for name, data in files.items():
            write_file(draft / name, data)
    return list(reports.values())


def _files_of(
    report: Json, regulation: Regulation, shared_evidence: Mapping[str, bytes], examples: Mapping[str, Any]
) -> dict[str, bytes]:
    files = {REPORT: json_bytes(report), **pages_of(report, examples)}
    files |= _inside(evidence.FOLDER, {**shared_evidence, **regulation.files})
    if examples:
        files[EXAMPLES] = json_bytes(examples)
    return files


def _inside(folder: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": data for name, data in files.items()}


def pages_of(report: Json, examples: Mapping[str, Any]) -> dict[str, bytes]:
    context = {"report": report, "examples": examples, "back": None, "tables": self_assessment_tables(report)}
    return {
        "index.html": render("report/report.html", report["language"], **context),
        "report.md": render("report/report.md", report["language"], **context),
    }


def index_of(reports: Mapping[str, Json]) -> bytes:
    any_report = next(iter(reports.values()))  # For the model, the date and the runs, which they all share.
    return render("report/index.html", any_report["language"], reports=reports, report=any_report, back=None)


def _manifest(files: Mapping[str, bytes], **more: object) -> bytes:
    hashes = {name: sha256(data) for name, data in sorted(files.items())}
    return sealed({"kind": f"helm-flames {_KIND}", "format": FORMAT, "made_by": made_by(), **more, "files": hashes})


def sealed(manifest: Mapping[str, object]) -> bytes:
    """The manifest with a hash of its own entries, so that a change to those shows too."""
    entries = {key: value for key, value in manifest.items() if key != "sha256"}
    return json_bytes({**entries, "sha256": sha256(json_bytes(entries))})


def made_by() -> str:
    return f"helm-flames {metadata.version('helm-flames')}, pages {report_look()}"


def read_inputs(folder: Path, manifest: Json) -> tuple[ReportInputs, Regulation]:
    """All that a folder's report follows from."""
    stored = folder / evidence.FOLDER
    inputs = evidence.read_evidence(stored, manifest["format"])
    origin, runs = manifest["mapping_origin"], inputs.subject.sources
    return inputs, read_regulation(stored / MAPPING_FILE, origin, runs, stored / RISKS_FILE)


def added_files(folder: Path, manifest: Json) -> list[str]:
    """Those that the manifest does not list."""
    return sorted(files_in(folder) - set(manifest["files"]) - {MANIFEST})


def is_evidence(name: str, manifest: Json) -> bool:
    folders = [evidence.FOLDER, *(f"{report}/{evidence.FOLDER}" for report in manifest.get("reports", ()))]
    return any(name.startswith(f"{folder}/") for folder in folders)
