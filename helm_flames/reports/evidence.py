"""A report's folder: its pages, the evidence that they follow from, and a manifest of hashes."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

import orjson

from helm_flames.core import Outcome, Record
from helm_flames.files import json_bytes, loads, read_json, replacing_folder, require_own_folder, sha256, write_file
from helm_flames.reports.assessment import assess
from helm_flames.reports.examples import pick_examples
from helm_flames.reports.findings import Json, Subject
from helm_flames.reports.phrases import Words
from helm_flames.reports.regulations import Regulation, read_regulation
from helm_flames.reports.rendering import render, report_look
from helm_flames.reports.site.privacy import public_name
from helm_flames.results.judge_checks import JudgeCheck
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run

FORMAT = 1
MANIFEST = "manifest.json"
KIND = "report"


@dataclass(frozen=True)
class Case:
    """All that a report is computed from, apart from the mapping."""

    subject: Subject
    date: datetime.date
    checks: Mapping[Run, JudgeCheck | None]


def pages_of(report: Json, examples: Mapping[str, Any]) -> dict[str, bytes]:
    context = {"report": report, "examples": examples, "back": None}
    return {
        "report.json": json_bytes(report),
        "index.html": render("report/report.html", report["language"], **context),
        "report.md": render("report/report.md", report["language"], **context),
    }


def index_of(reports: Mapping[str, Json]) -> bytes:
    first = next(iter(reports.values()))
    return render("report/index.html", first["language"], reports=reports, report=first)


def write_reports(out: Path, case: Case, regulations: Sequence[Regulation], with_examples: bool) -> list[Json]:
    """One regulation fills the folder itself; several get a folder each, and an index."""
    require_own_folder(out, MANIFEST, KIND)
    evidence = dict(_evidence_files(case))
    reports: dict[str, Json] = {}
    files: dict[str, bytes] = {}
    for regulation in regulations:
        reports[regulation.id] = report = assess(case.subject, regulation, case.date, case.checks)
        examples = pick_examples(report, case.subject.sources) if with_examples else {}
        own = (
            pages_of(report, examples)
            | evidence
            | {f"evidence/{name}": data for name, data in regulation.files.items()}
        )
        own |= {"evidence/examples.json": json_bytes(examples)} if examples else {}
        own[MANIFEST] = _manifest(own, mapping_origin=regulation.origin)
        prefix = f"{regulation.id}/" * (len(regulations) > 1)
        files |= {prefix + name: data for name, data in own.items()}
    if len(regulations) > 1:
        files["index.html"] = index_of(reports)
        files[MANIFEST] = _manifest(files, reports=list(reports))
    with replacing_folder(out) as draft:
        for name, data in files.items():
            write_file(draft / name, data)
    return list(reports.values())


def _manifest(files: Mapping[str, bytes], **more: object) -> bytes:
    content = {
        "kind": f"helm-flames {KIND}",
        "format": FORMAT,
        "made_by": made_by(),
        **more,
        "files": {name: sha256(data) for name, data in sorted(files.items())},
    }
    return sealed(content)


def sealed(manifest: Mapping[str, object]) -> bytes:
    """The manifest with a hash of its own entries, so that a change to those shows too."""
    entries = {key: value for key, value in manifest.items() if key != "sha256"}
    return json_bytes({**entries, "sha256": sha256(json_bytes(entries))})


def made_by() -> str:
    return f"helm-flames {metadata.version('helm-flames')}, pages {report_look()}"


def _evidence_files(case: Case) -> Iterator[tuple[str, bytes]]:
    subject, stored = case.subject, []
    for number, source in enumerate(subject.sources, 1):
        entry: Json = {"judge_check": case.checks.get(source)}
        for role, run in (("run", source), ("baseline", subject.baselines.get(source))):
            if run:
                name = f"{role}-{number}-{run.benchmark}.jsonl"
                arguments = {
                    key: value for key, value in run.manifest.arguments.items() if key not in ("data", "rubrics")
                }
                manifest = replace(
                    run.manifest, arguments=arguments, weights=public_name(run.manifest.weights)
                ).to_json()
                entry[role] = {"items": name, "label": run.label, "decoding": run.decoding, "manifest": manifest}
                yield f"evidence/{name}", b"".join(map(_item_line, run.records))
        stored.append(entry)
    settings = {"date": case.date, "language": subject.words.language, "threshold": subject.threshold}
    yield "evidence/runs.json", json_bytes({**settings, "sources": stored})


def _item_line(record: Record) -> bytes:
    extra = {"tags": dict(record.tags), "choice": record.choice, "truncated": record.truncated}
    item = {"id": record.id, "category": record.category, "outcome": record.outcome, "score": record.score}
    return orjson.dumps(item | {key: value for key, value in extra.items() if value}) + b"\n"


def recompute(folder: Path, mapping_origin: str) -> Json:
    """The report that a folder's evidence gives."""
    evidence = folder / "evidence"
    stored = read_json(evidence / "runs.json")

    def run_of(entry: Json) -> Run:
        items = map(loads, (evidence / Path(entry["items"]).name).read_bytes().splitlines())
        records = [Record(**{**item, "outcome": Outcome(item["outcome"])}) for item in items]
        return Run("", Manifest.from_json(entry["manifest"], folder), records, entry["decoding"], label=entry["label"])

    sources = {run_of(each["run"]): each for each in stored["sources"]}
    baselines = {run: run_of(each["baseline"]) for run, each in sources.items() if "baseline" in each}
    checks = {run: each["judge_check"] and JudgeCheck(**each["judge_check"]) for run, each in sources.items()}
    subject = Subject(list(sources), Words(stored["language"]), baselines, stored["threshold"])
    regulation = read_regulation(evidence / "mapping.yaml", mapping_origin, evidence / "risks.yaml")
    return assess(subject, regulation, datetime.date.fromisoformat(stored["date"]), checks)
