"""A report's evidence: all that its figures follow from, apart from the mapping. It holds no prompt or answer."""

import datetime
from dataclasses import dataclass
from pathlib import Path

import orjson

from helm_flames.core import Outcome, Record
from helm_flames.decisions.assessment import assess
from helm_flames.decisions.mappings import Regulation
from helm_flames.decisions.sources import Subject
from helm_flames.files import Json, json_bytes, loads, read_json, typed
from helm_flames.reports.privacy import evidence_decoding, evidence_manifest
from helm_flames.reports.report_json import report_json
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.corrections import LabelledSample, RandomLabel
from helm_flames.results.judge_checks import JudgeCheck, JudgeChecks
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import ManualSample, Overruling, Run

FOLDER = "evidence"
_INDEX = "runs.json"


@dataclass(frozen=True)
class ReportInputs:
    subject: Subject
    language: str
    date: datetime.date
    checks: JudgeChecks

    def report_on(self, regulation: Regulation) -> Json:
        return report_json(assess(self.subject, regulation, self.date), self.language, self.checks)


def evidence_files(inputs: ReportInputs) -> dict[str, bytes]:
    """By their names inside the evidence folder."""
    subject = inputs.subject
    files = {}
    sources = []
    for number, source in enumerate(subject.sources, 1):
        entry: Json = {"judge_check": inputs.checks.get(source)}
        for role, run in (("run", source), ("baseline", subject.baselines.get(source))):
            if run:
                name = f"{role}-{number}-{run.definition.entry_name}.jsonl"
                entry[role] = {"items": name, **_about(run)}
                files[name] = _item_lines(run)
        sources.append(entry)
    others: dict[str, list[Json]] = {"baseline_only": [], "variants": []}
    for key, role, runs in (
        ("baseline_only", "baseline", subject.baseline_only),
        ("variants", "variant", subject.variants),
    ):
        for number, other in enumerate(runs, len(sources) + 1):
            name = f"{role}-{number}-{other.definition.entry_name}.jsonl"
            others[key].append({"items": name, **_about(other)})
            files[name] = _item_lines(other)
    settings = {"date": inputs.date, "language": inputs.language, "threshold": subject.threshold}
    files[_INDEX] = json_bytes({**settings, "sources": sources, **others})
    return files


def _about(run: Run) -> Json:
    return {
        "label": run.label,
        "decoding": evidence_decoding(run),
        "manifest": evidence_manifest(run).to_json(),
        "merge_caveats": [[caveat.kind.name, caveat.count, caveat.total] for caveat in run.attached_caveats],
        **({"equivalent_rubrics": run.equivalent_rubrics} if run.equivalent_rubrics else {}),
        **({"repeats_are_identical": True} if run.repeats_are_identical else {}),
        **({"manual_samples": run.manual_samples} if run.manual_samples else {}),
        **({"overrulings": {item: each.score for item, each in run.overrulings.items()}} if run.overrulings else {}),
        "samples": [
            {
                "labels": [label._asdict() for label in sample.labels],
                "population": None if sample.population is None else sorted(sample.population),
            }
            for sample in run.samples
        ],
    }


def _item_lines(run: Run) -> bytes:
    return b"".join(_item_line(record) for record in run.records)


def _item_line(record: Record) -> bytes:
    item = {"id": record.id, "category": record.category, "outcome": record.outcome, "score": record.score}
    optional = {
        "tags": dict(record.tags),
        "choice": record.choice,
        "truncated": record.truncated,
        "source": record.source,
        "repeat": record.repeat,
        "unchanged": record.unchanged,
    }
    return orjson.dumps(item | {key: value for key, value in optional.items() if value}) + b"\n"


def read_evidence(folder: Path) -> ReportInputs:
    stored = read_json(folder / _INDEX)
    sources, baselines = [], {}
    checks: dict[Run, JudgeCheck | None] = {}
    for entry in stored["sources"]:
        source = _read_run(folder, entry["run"])
        sources.append(source)
        if "baseline" in entry:
            baselines[source] = _read_run(folder, entry["baseline"])
        checks[source] = typed(JudgeCheck, entry["judge_check"]) if entry["judge_check"] else None
    baseline_only = [_read_run(folder, entry) for entry in stored.get("baseline_only", ())]
    variants = [_read_run(folder, entry) for entry in stored.get("variants", ())]
    subject = Subject(sources, baselines, stored["threshold"], baseline_only=baseline_only, variants=variants)
    return ReportInputs(subject, stored["language"], datetime.date.fromisoformat(stored["date"]), checks)


def _read_run(folder: Path, entry: Json) -> Run:
    path = folder / Path(entry["items"]).name  # An edited index must not lead out of the folder.
    items = [loads(line) for line in path.read_bytes().splitlines()]
    records = [Record(**{**item, "outcome": Outcome(item["outcome"])}) for item in items]
    return Run(
        name="",
        manifest=Manifest.from_json(entry["manifest"], folder),
        records=records,
        decoding=entry["decoding"],
        label=entry["label"],
        # Format 1 has none of these.
        equivalent_rubrics=entry.get("equivalent_rubrics"),
        repeats_are_identical=entry.get("repeats_are_identical", False),
        attached_caveats=[
            Caveat(CaveatKind[kind], count, total) for kind, count, total in entry.get("merge_caveats", ())
        ],
        samples=[_read_sample(sample) for sample in entry.get("samples", ())],
        manual_samples=[ManualSample(**sample) for sample in entry.get("manual_samples", ())],
        overrulings={item: Overruling(score) for item, score in entry.get("overrulings", {}).items()},
    )


def _read_sample(stored: Json) -> LabelledSample:
    population = None if stored["population"] is None else frozenset(stored["population"])
    return LabelledSample([RandomLabel(**label) for label in stored["labels"]], population)
