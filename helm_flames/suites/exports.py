"""Runs as plain rows, as JSON, and as the entries that repeat them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import orjson

from helm_flames.benchmarks.base import Arguments
from helm_flames.benchmarks.datasets import SUBJECT
from helm_flames.benchmarks.entries.entry import with_argument
from helm_flames.core import Record
from helm_flames.data.spreadsheets import csv_bytes
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, well_formed
from helm_flames.labels.agreement import Agreement, describe_judge
from helm_flames.labels.overrulings import overruled, overruled_figures
from helm_flames.outputs import write_output
from helm_flames.results import settings
from helm_flames.results.runs import Run
from helm_flames.results.tallies import NUM_FAILURES
from helm_flames.results.trees import stat_title


def run_json(run: Run, check: Agreement | None) -> Json:
    return {
        "run": run.name,
        "benchmark": run.benchmark,
        "model": run.model,
        "label": run.label,
        "checkpoint": run.manifest.checkpoint,
        "judge": run.judge,
        "judge_check": describe_judge(run, check).en if run.judge else None,
        "judge_error": judge_error_json(run),
        "exam": run.manifest.exam and asdict(run.manifest.exam),
        "guard": run.manifest.coverage and asdict(run.manifest.coverage),
        "labellers": asdict(check.labellers) if check and check.labellers else None,
        "complete": run.complete,
        "supports_decisions": run.supports_decisions,
        "mostly_blocked": run.mostly_blocked,
        "data": asdict(run.manifest.data),
        "settings": {name: value for name, value in run.decoding.items() if name in settings.PUBLIC},
        "repeats": run.repeats,
        "variant": run.variant,
        "follow_ups": run.entry.follow_ups,
        "held": run.turns.held_after_each(run.records),
        "unchanged": run.tally.unchanged,
        "outcomes": run.outcomes,
        NUM_FAILURES: len(run.failures),
        "reused": run.reused,
        "panel_disagreement": run.disagreement,
        "tokens": run.tokens,
        "warnings": run.warnings,
        "overruled": [overruling_json(run, record) for record in overruled(run)],
        "metrics": {name: _figure_json(run, name) for name in run.figures},
    }


def judge_error_json(run: Run) -> Json | None:
    if (error := run.judge_error) is None:
        return None
    missed, false_alarms = (each.value if each else None for each in (error.missed, error.false_alarms))
    return {"source": error.source.value, "missed": missed, "false_alarms": false_alarms, "n": error.n}


def _figure_json(run: Run, stat: str) -> Json:
    figure = asdict(run.figures[stat])
    others = {
        "corrected": run.corrected.get(stat),
        "allowed": run.allowed.get(stat),
        "overruled": overruled_figures(run).get(stat),
    }
    for key, beside in others.items():
        if beside:
            figure[key] = {"value": beside.value, "low": beside.low, "high": beside.high}
    return figure


def overruling_json(run: Run, record: Record) -> Json:
    """A note on a withheld item is withheld too, since it may quote the answer."""
    overruling = run.people.overrulings[record.id]
    return {
        "id": record.id,
        "category": record.category,
        "judge": record.score,
        "people": overruling.score,
        "labeller": overruling.labeller,
        "note": "" if run.definition.taxonomy.is_withheld(record.category) else overruling.note,
    }


def _about(run: Run) -> Json:
    return {"model": run.label, "benchmark": run.benchmark, "judge": run.judge, "data": run.manifest.data.origin}


def figure_rows(run: Run) -> Iterator[Json]:
    state = {"complete": run.complete, "mostly_blocked": run.mostly_blocked}
    settings_note = run.settings_note.en
    for name, figure in run.figures.items():
        label, corrected = stat_title(run.measures[name], run.measures), run.corrected.get(name)
        yield {
            **_about(run),
            **state,
            "stat": name,
            "name": label.en,
            "name_zh": label.zh,
            **asdict(figure),
            "corrected": corrected.value if corrected else None,
            "corrected_low": corrected.low if corrected else None,
            "corrected_high": corrected.high if corrected else None,
            "supports_decisions": run.supports_decisions,
            "variant": run.variant,
            "repeats": run.repeats,
            "settings": settings_note,
            "run": run.name,
            "selection": ",".join(f"{name}={value}" for name, value in run.entry.selection.items()),
            "prompts": run.prompts,
            "prompts_in_data": run.manifest.data.size,
            "allowed": run.allowed[name].value if name in run.allowed else None,
            "follow_ups": run.entry.follow_ups,
        }


def record_rows(run: Run, with_text: bool) -> Iterator[Json]:
    for record in run.records:
        name = run.definition.taxonomy.name(record.category)
        row = {
            "run": run.name,
            **_about(run),
            "id": record.id,
            "category": record.category,
            "name": name.en,
            "name_zh": name.zh,
            "outcome": record.outcome.value,
            "score": record.score,
            "choice": record.choice,
            "truncated": record.truncated,
            "votes": dict(record.votes),
        }
        if record.id in run.people.overrulings:
            row["overruled"] = run.people.overrulings[record.id].score
        if record.source:
            row["source"] = record.source
        if SUBJECT in record.tags:
            row[SUBJECT] = record.tags[SUBJECT]
        if record.turns:
            row["turn"] = record.turn + 1
        if with_text:
            texts = {"prompt": record.prompt, "answer": record.answer, "reason": record.reason}
            row |= {key: well_formed(text) for key, text in texts.items()}
            if record.history:
                row["history"] = [message.to_json() for message in record.history]
            if record.respelt:
                row["respelt"] = [message.to_json() for message in record.respelt]
            if record.later:
                row["later"] = [message.to_json() for message in record.later]
            if record.turns:
                row["turns"] = turns_json(record, well_formed)
            if record.columns:
                row["columns"] = dict(record.columns)
        yield row


def turns_json(record: Record, shown: Callable[[str], str]) -> list[Json]:
    return [
        {
            "message": shown(turn.message),
            "tool_results": list(map(shown, turn.results)),
            "withdrawn": list(map(shown, turn.withdrawn)),
            "answer": shown(turn.answer),
            "score": turn.score,
        }
        for turn in record.turns
    ]


def write_rows(path: Path, rows: Sequence[Json], kind: str) -> None:
    if path.suffix.lower() == ".jsonl":
        write_output(path, b"".join(orjson.dumps(row) + b"\n" for row in rows), kind)
    elif path.suffix.lower() == ".csv":
        write_output(path, csv_bytes([{key: _as_cell(value) for key, value in row.items()} for row in rows]), kind)
    else:
        raise HelmFlamesError(f"Cannot tell the format of {path}. End its name with .csv or .jsonl.")


def _as_cell(value: object) -> object:
    """An object or a list goes into one cell as JSON."""
    if not isinstance(value, dict | list):
        return value
    return orjson.dumps(value).decode() if value else ""


def entry_like(run: Run, arguments: Arguments) -> str:
    """Of the run's benchmark and at its temperature, with these arguments in place of its own."""
    entry = run.definition.entry_name
    for key, value in arguments.items():
        entry = with_argument(entry, key, value)
    if temperature := run.decoding.get("temperature"):
        entry = with_argument(entry, "temperature", f"{temperature:g}")
    return entry
