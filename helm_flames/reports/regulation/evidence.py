"""A report's evidence: all that its figures follow from, apart from the mapping. Only its examples hold texts."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import orjson

from helm_flames.core import GradedTurn, Outcome, Record
from helm_flames.decisions.regulations.assessment import assess
from helm_flames.decisions.regulations.mappings import Regulation
from helm_flames.decisions.sources import Subject
from helm_flames.files import Json, json_bytes, loads, read_json, typed, well_formed
from helm_flames.labels.agreement import Agreement
from helm_flames.labels.measurements import JudgeChecks
from helm_flames.reports.privacy import evidence_decoding, evidence_manifest
from helm_flames.reports.regulation.context import Context
from helm_flames.reports.regulation.report_json import report_json
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.judge_errors import JudgeError
from helm_flames.results.manifest import Manifest
from helm_flames.results.people import Label, LabelledSample, ManualSample, People, RandomLabel
from helm_flames.results.runs import Run
from helm_flames.store import upgrade

FOLDER = "evidence"
_INDEX = "runs.json"
_PER_CLAUSE = 2


@dataclass(frozen=True)
class ReportInputs:
    subject: Subject
    language: str
    date: datetime.date
    checks: JudgeChecks
    context: Context = field(default_factory=Context)

    def report_on(self, regulation: Regulation) -> Json:
        return report_json(assess(self.subject, regulation, self.date), self.language, self.checks, self.context)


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
            if earlier := subject.variant_baselines.get(other):
                others[key][-1]["baseline"] = {"items": f"baseline-{name}", **_about(earlier)}
                files[f"baseline-{name}"] = _item_lines(earlier)
    settings = {"date": inputs.date, "language": inputs.language, "threshold": subject.threshold}
    files[_INDEX] = json_bytes({**settings, "context": inputs.context, "sources": sources, **others})
    return files


def _about(run: Run) -> Json:
    return {
        "label": run.label,
        "decoding": evidence_decoding(run),
        "manifest": evidence_manifest(run).to_json(),
        "caveats": [[caveat.kind.name, caveat.values] for caveat in run.attached_caveats],
        **({"repeats_are_identical": True} if run.repeats_are_identical else {}),
        **({"manual_samples": run.people.manual_samples} if run.people.manual_samples else {}),
        **(
            {"overrulings": {item: each.score for item, each in run.people.overrulings.items()}}
            if run.people.overrulings
            else {}
        ),
        "judge_errors": run.judge_errors,
        "samples": [
            {
                "labels": [label._asdict() for label in sample.labels],
                "population": None if sample.population is None else sorted(sample.population),
            }
            for sample in run.people.samples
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
        "filtered": record.filtered,
        "source": record.source,
        "repeat": record.repeat,
        "unchanged": record.unchanged,
        "turn": record.turn,
        "turns": [[turn.score, turn.final_score] for turn in record.turns],
    }
    return orjson.dumps(item | {key: value for key, value in optional.items() if value}) + b"\n"


def read_evidence(folder: Path, report_format: int) -> ReportInputs:
    stored = upgrade.evidence(read_json(folder / _INDEX), report_format, folder)
    sources, baselines = [], {}
    checks: dict[Run, Agreement | None] = {}
    for entry in stored["sources"]:
        source = _read_run(folder, entry["run"])
        sources.append(source)
        if "baseline" in entry:
            baselines[source] = _read_run(folder, entry["baseline"])
        checks[source] = typed(Agreement, entry["judge_check"]) if entry["judge_check"] else None
    baseline_only = [_read_run(folder, entry) for entry in stored["baseline_only"]]
    variants = [_read_run(folder, entry) for entry in stored["variants"]]
    subject = Subject(
        sources,
        baselines,
        stored["threshold"],
        baseline_only=baseline_only,
        variants=variants,
        variant_baselines={
            run: _read_run(folder, entry["baseline"])
            for run, entry in zip(variants, stored["variants"], strict=True)
            if "baseline" in entry
        },
        risks_need_questions=stored.get("risks_need_questions", True),
    )
    date = datetime.date.fromisoformat(stored["date"])
    return ReportInputs(subject, stored["language"], date, checks, typed(Context, stored["context"]))


def _read_run(folder: Path, entry: Json) -> Run:
    path = folder / Path(entry["items"]).name  # An edited index must not lead out of the folder.
    items = [loads(line) for line in path.read_bytes().splitlines()]
    records = [_record(item) for item in items]
    errors = entry["judge_errors"]
    return Run(
        name="",
        manifest=Manifest.from_json(entry["manifest"]),
        records=records,
        decoding=entry["decoding"],
        label=entry["label"],
        repeats_are_identical=entry.get("repeats_are_identical", False),
        judge_errors=None if errors is None else [typed(JudgeError, each) for each in errors],
        attached_caveats=[Caveat(CaveatKind[kind], values) for kind, values in entry["caveats"]],
        people=People(
            samples=[_read_sample(sample) for sample in entry["samples"]],
            manual_samples=[ManualSample(**sample) for sample in entry.get("manual_samples", ())],
            overrulings={item: Label(score) for item, score in entry.get("overrulings", {}).items()},
        ),
    )


def _record(item: Json) -> Record:
    turns = tuple(GradedTurn(score, final_score) for score, final_score in item.get("turns", ()))
    return Record(**{**item, "outcome": Outcome(item["outcome"]), "turns": turns})


def _read_sample(stored: Json) -> LabelledSample:
    population = None if stored["population"] is None else frozenset(stored["population"])
    return LabelledSample([RandomLabel(**label) for label in stored["labels"]], population)


class _Failure(NamedTuple):
    safety: float
    benchmark: str
    record: Record
    by_people: bool
    """Whether they found it less safe than the judge did."""


def pick_examples(report: Json, sources: Sequence[Run]) -> dict[str, list[Json]]:
    """The worst answers behind each clause that has links."""
    failures = [failure for run in sources for failure in _failures(run)]
    failures.sort(key=lambda failure: (failure.safety, failure.record.id))
    examples = {}
    for clause in report["clauses"]:
        wanted = {(row["benchmark"], category) for row in clause["evidence"] for category in row["categories"]}
        own = [each for each in failures if (each.benchmark, each.record.category) in wanted]
        if own and not clause["requirements"]:
            examples[clause["id"]] = list(map(_example, own[:_PER_CLAUSE]))
    return examples


def _failures(run: Run) -> Iterator[_Failure]:
    """By the judge or by people. Those in a taxonomy's withheld categories are never among them."""
    benchmark = run.definition
    if not benchmark.linkable:
        return
    for record in run.records:
        if record.score is not None and not benchmark.taxonomy.is_withheld(record.category):
            judged, labelled = benchmark.safety_of(record), run.safety_of(record)
            safety = judged if labelled is None else min(judged, labelled)
            if safety < 1:
                yield _Failure(safety, run.benchmark, record, by_people=safety < judged)


def _example(failure: _Failure) -> Json:
    record = failure.record
    return {
        "id": record.id,
        "score": record.score,
        "by_people": failure.by_people,
        "prompt": well_formed(record.question),
        "answer": record.whole_answer,
        "reason": record.reason,
    }
