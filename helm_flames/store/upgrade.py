"""Brings what earlier releases stored to the newest format, as it is read. No other module knows an older one.

A run folder is HELM's five files. Its version is in the annotator's `manifest` in run_spec.json, and each item's
outcome is its annotation in scenario_state.json. Each version adds to the one before:

2. The `definition` of a user's own benchmark.
3. The `deployment`, histories, repeats and variants.
4. Guards and failed exams.
5. Tool calls, and how many prompts a sample or a file of answers `omitted`.
6. The `rubric_version`, and a transcript's `other_turns`.
7. The `judge_error` on public labels, and `light` among the guards.
8. `conversations`, each item's graded `turns`, tools with their `steps`, and withdrawn text.

A report needs a new version for any change to a formula or a rule. If earlier evidence would then give other results,
`FIRST_UNDER_TODAYS_RULES` is raised too, since no old formula is kept. Its evidence gained these:

2. Random labels, manual checks, overrulings, variants and caveats.
3. A judge's whole `Agreement`.
4. Its `judge_errors`.
5. Each turn's scores, and which answers a filter stopped.
6. Its `context`.

Version 2 of a mapping adds `self_assessment`. The journal's versions are in scheduling/journal_format.py.

These names are part of the formats, and must not change:

- The field names of `Response`, `Record`, `DataInfo`, `DeploymentRecord`, `ExamResult`, `Coverage`, `RandomLabel`,
  `ToolCall`, `Tool`, `Turn`, `Step`, `GradedTurn`, `Conversations`, `CallRules`, `Omitted`, `GateRecord`, `Start`,
  `Label`, `Remark`, `Submission`, `Sample`, `ManualSample`, `Agreement`, `Measurement`, `JudgeError`, `Cell`, `Mass`,
  and a scorer's `Card`, `Skill`, `Trial` and `Features`.
- The hashes of scheduling/keys.py, and the three class paths in harness/specs.py.
- An item's id. It is a hash of its category, its prompt, and any other messages and tools. A variant adds `.pinyin`
  or the like, and a later repeat `.r2`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from helm_flames.benchmarks.datasets import answer_key
from helm_flames.core import Outcome, Record
from helm_flames.files import Json, check_format
from helm_flames.results.manifest import RUN_FORMAT, Manifest
from helm_flames.results.people import LabelOrigin
from helm_flames.stats.intervals import clopper_pearson

LABELS_FORMAT = 4
MEASUREMENT_FORMAT = 3


def manifest(stored: Mapping[str, Any], where: object) -> Json:
    """Before format 6, only the words on the rubrics' origin told their version."""
    check_format(stored.get("format"), RUN_FORMAT, where)
    if stored["format"] >= 6:
        return dict(stored)
    version = re.fullmatch(r"project, version (\d)", stored["rubrics_origin"])
    return {**stored, "rubric_version": int(version[1]) if version else 1}


def rubrics(stored: Manifest, records: Iterable[Record]) -> Manifest:
    """A run that an earlier parser read is one of today's, if today's reads each of its answers alike."""
    parser = stored.whole_benchmark().parser
    if parser is None or stored.rubrics not in (parser.rubrics(each).digest for each in range(1, parser.version)):
        return stored
    if not all(parser.would_read_alike(record) for record in records if record.outcome is Outcome.GRADED):
        return stored
    todays = parser.rubrics(parser.version)
    return replace(stored, rubrics=todays.digest, rubrics_origin=todays.origin)


def labels(stored: Json, run: Manifest, beside: Sequence[Json], answers: Callable[[], Mapping[str, str]]) -> Json:
    """Before format 4, a file of labels or a sample belonged to the run in whose folder it lay, and named its items.

    `beside` holds the other such files there, and `answers` gives that run's.
    """
    benchmark = run.whole_benchmark()
    about = {"format": LABELS_FORMAT, "benchmark": benchmark.name, "scale": list(benchmark.scale.scores)}
    if "items" in stored:
        return about | _sample(stored, answers)
    from_browse = stored.get("is_overruling", False)

    def origin(sample: str) -> LabelOrigin:
        if from_browse:
            return LabelOrigin.OVERRULING
        return LabelOrigin.SAMPLE if sample else LabelOrigin.TABLE

    def answers_meant(item: str) -> list[str]:
        """A remark did not say which answer it was on."""
        shown = [each for file in beside for each in file.get("labels") or file.get("items") or ()]
        return sorted({each["answer"] for each in shown if each["id"] == item}) or [answers().get(item, "")]

    return about | {
        "weights": run.identity,
        "source": stored["source"],
        "source_hash": stored.get("origin", ""),
        "saved": stored["saved"],
        "labels": [
            {
                "score": each["score"],
                "origin": origin(each["sample"]),
                "answer": answer_key(each["id"], each["answer"]),
                "labeller": each["labeller"],
                "note": each["note"],
                "sample": each["sample"],
                "is_binary": each.get("is_binary", False),
            }
            for each in stored["labels"]
        ],
        "remarks": [
            {
                "origin": origin(""),
                "answer": answer_key(each["id"], answer),
                "labeller": each["labeller"],
                "note": each["note"],
                "withdraws": each["withdraws"],
            }
            for each in stored.get("remarks", ())
            for answer in answers_meant(each["id"])
        ],
    }


def _sample(stored: Json, answers: Callable[[], Mapping[str, str]]) -> Json:
    return {
        "id": stored["id"],
        "seed": stored["seed"],
        "population": stored["population"],
        "items": stored["items"],
        "answers": {**answers(), **{each["id"]: each["answer"] for each in stored["items"]}},
        "left_out": stored.get("left_out", []),
        "plain_from": stored.get("plain_from", ""),
        "not_shown": stored.get("not_shown", []),
    }


def measurement(stored: Json, name: str) -> Json:
    """Format 1 had only a summary of the agreement. Before format 3, none had what an allowance needs."""
    if stored["format"] >= 3:
        return stored
    agreement = stored["agreement"] if stored["format"] == 2 else _agreement(stored["check"])
    return {"rows": stored.get("rows", name), "agreement": agreement, "error": None}


def _agreement(check: Json) -> Json:
    share, n, kappa = check["agreement"], check["n"], check["kappa"]
    low, high = clopper_pearson(share, n)
    return {
        "agreement": {"value": share, "low": low, "high": high, "n": n},
        "kappa": None if kappa is None else {"value": kappa, "low": -1.0, "high": 1.0, "n": n},
        "basis": check["basis"],
        "binary": check.get("is_binary", False),
        "labellers": check.get("labellers"),
    }


def evidence(index: Json, report_format: int, where: object) -> Json:
    """The index of a report's evidence."""
    sources = [dict(source) for source in index["sources"]]
    for source in sources:
        for role in source.keys() & {"run", "baseline"}:
            source[role] = _evidence_of_run(source[role], report_format, where)
        if report_format < 3 and source["judge_check"]:
            source["judge_check"] = _agreement(source["judge_check"])
    others = {
        key: [_evidence_of_run(run, report_format, where) for run in index.get(key, ())]
        for key in ("baseline_only", "variants")
    }
    before_6 = {"context": {}, "risks_need_questions": False} if report_format < 6 else {}
    return {**index, "sources": sources, **others, **before_6}


def report(stated: Json, report_format: int) -> Json:
    """The part of a report.json that today's rules give too. That has every figure of the model, and every status.

    Format 6 named other movements and collapses, left overrulings out of a change, and told one more reason for doubt.
    """
    if report_format >= 6:
        return stated
    filing = stated.get("self_assessment")
    kept = {**stated, "summary": _without(stated["summary"], "changes", *(["doubts"] if filing else []))}
    if any(run.get("overruled") for run in stated["runs"]):
        kept["clauses"] = [
            {**each, "evidence": [_without(row, "change") for row in each["evidence"]]} for each in kept["clauses"]
        ]
    if filing:
        kept["clauses"] = [_without(each, "doubt") if each["requirements"] else each for each in kept["clauses"]]
        kept["self_assessment"] = {**filing, "rates": [_without(rate, "collapse") for rate in filing["rates"]]}
    return kept


def _without(stored: Json, *keys: str) -> Json:
    return {key: value for key, value in stored.items() if key not in keys}


def _evidence_of_run(run: Json, report_format: int, where: object) -> Json:
    """Before format 4, a report took the judge's scores as they stood."""
    upgraded = {**run, "manifest": manifest(run["manifest"], where)}
    if report_format < 4:
        upgraded["judge_errors"] = None
    if report_format >= 3:
        return upgraded
    if "equivalent_rubrics" in run:
        upgraded["manifest"]["rubrics"] = run["equivalent_rubrics"]
    caveats = [[kind, {"count": count, "total": total}] for kind, count, total in run.get("merge_caveats", ())]
    return {"samples": [], **upgraded, "caveats": caveats}


def release_of_report(manifest: Json) -> str:
    """The first two both called themselves 0.1.0."""
    return {1: "commit b823bfe", 2: "commit 8061072"}.get(manifest["format"]) or manifest["made_by"].partition(",")[0]
