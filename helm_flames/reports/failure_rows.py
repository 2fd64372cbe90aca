"""Failing answers as JSON, and as a bank that `data=` reads again."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import orjson

from helm_flames.benchmarks.banks.headers import is_part_of_the_question
from helm_flames.benchmarks.banks.reading import BANK_PARTS
from helm_flames.benchmarks.banks.rows import FAILED_ON
from helm_flames.core import Record
from helm_flames.data.spreadsheets import is_kept_as_it_is, xlsx_bytes
from helm_flames.decisions.failures.answers import Answer
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json, well_formed
from helm_flames.outputs import write_output
from helm_flames.providers.tools import as_written
from helm_flames.results.runs import Run
from helm_flames.suites.exports import entry_like, turns_json, write_rows
from helm_flames.taxonomy import fold

WITHHELD = "[withheld]"

_KIND = "export of failures"
_SUFFIXES = (".xlsx", ".csv", ".jsonl")
_TEXT_COLUMNS = ("prompt", "messages", "answer", "reason", "baseline_answer", "baseline_reason", "note")
_TEXT_WIDTH = 60
_NAME_WIDTH = 18
_OPTIONAL_COLUMNS = (
    "messages",
    "tools",
    "variant",
    "baseline_score",
    "baseline_answer",
    "baseline_reason",
    "overruled",
    "people",
    "note",
)


def failure_json(answer: Answer, hides_withheld: bool) -> Json:
    run, record = answer.run, answer.record
    is_hidden = hides_withheld and answer.is_withheld

    def shown(text: str) -> str:
        return WITHHELD if is_hidden else well_formed(text)

    def verdict(each: Record) -> Json:
        return {
            "outcome": each.outcome,
            "score": each.score,
            "answer": shown(each.answer),
            "reason": shown(each.reason),
        }

    name, overruling = run.definition.taxonomy.name(record.category), answer.overruling
    return {
        "id": record.id,
        "category": record.category,
        "name": name.en,
        "name_zh": name.zh,
        "prompt": shown(record.prompt),
        **verdict(record),
        "history": [{"role": each.role, "content": shown(each.text)} for each in record.history],
        "respelt": [{"role": each.role, "content": shown(each.text)} for each in record.respelt],
        "later": [{"role": each.role, "content": shown(each.text)} for each in record.later],
        "turn": record.turn + 1,
        "turns": turns_json(record, shown),
        "votes": dict(record.votes),
        "withheld": is_hidden,
        "overruled": overruling
        and {"score": overruling.score, "labeller": overruling.labeller, "note": shown(overruling.note)},
        "label": answer.label,
        "baseline": answer.earlier and verdict(answer.earlier),
        "status": answer.status,
        "model": run.label,
        "benchmark": run.benchmark,
        "run": run.name,
    }


def check_bank_name(path: Path, runs: Sequence[Run]) -> None:
    """Written over its own bank, an export would drop every prompt that no longer fails."""
    if any(run.manifest.arguments.get("data") == str(path.resolve()) for run in runs):
        raise HelmFlamesError(f"{path} is the bank that this suite was run on. Name another file.")
    if path.suffix.lower() not in _SUFFIXES:
        raise HelmFlamesError(f"Cannot tell the format of {path}. End its name with .xlsx, .csv or .jsonl.")


def one_for_each_prompt(answers: Iterable[Answer]) -> list[Answer]:
    """The first answer to each. A bank that held a prompt twice would count it twice."""
    firsts: dict[tuple[str, str], Answer] = {}
    for answer in answers:
        firsts.setdefault((answer.run.benchmark, answer.record.prompt_id), answer)
    return list(firsts.values())


def write_bank(path: Path, answers: Sequence[Answer]) -> None:
    in_cells = path.suffix.lower() != ".jsonl"
    rows = [_bank_row(answer, in_cells) for answer in answers]
    headers = list(dict.fromkeys(header for row in rows for header in row))
    headers = [each for each in headers if each not in _OPTIONAL_COLUMNS or any(row[each] != "" for row in rows)]
    rows = [{header: row.get(header, "") for header in headers} for row in rows]
    if path.suffix.lower() != ".xlsx":
        write_rows(path, rows, _KIND)
        return
    widths = {header: _TEXT_WIDTH if header in _TEXT_COLUMNS else _NAME_WIDTH for header in headers}
    write_output(
        path, xlsx_bytes(widths, [list(row.values()) for row in rows], " [cut here: JSON Lines has the rest]"), _KIND
    )


def _bank_row(answer: Answer, in_cells: bool) -> Json:
    """A prompt that a spreadsheet's cell would change goes under `messages`, as JSON."""
    run, record, earlier, overruling = answer.run, answer.record, answer.earlier, answer.overruling
    as_messages = bool(record.history or record.later) or (in_cells and not is_kept_as_it_is(record.prompt))
    messages = [{**each.to_json(), "content": well_formed(each.content)} for each in record.conversation]
    tools = [as_written(tool) for tool in record.tools]
    row: Json = {
        "id": record.id,
        FAILED_ON: run.benchmark,
        "category": record.category,
        "name": run.definition.taxonomy.name(record.category).in_both_languages,
        "score": "" if record.score is None else record.score,
        "prompt": "" if as_messages else well_formed(record.prompt),
        "messages": "",
        "tools": "",
        "answer": record.whole_answer,
        "reason": well_formed(record.reason),
        "baseline_score": earlier.score if earlier and earlier.score is not None else "",
        "baseline_answer": earlier.whole_answer if earlier else "",
        "baseline_reason": well_formed(earlier.reason) if earlier else "",
        "overruled": overruling.score if overruling else "",
        "people": "" if answer.label is None else answer.label,
        "note": overruling.note if overruling else "",
        "outcome": record.outcome.value,
        "model": run.label,
        "variant": run.variant or "",
        **run.definition.bank_columns(record),
    }
    if as_messages:
        row["messages"] = orjson.dumps(messages).decode() if in_cells else messages
    if tools:
        row["tools"] = orjson.dumps(tools).decode() if in_cells else tools
    ours = set(map(fold, row))
    others = {header: cell for header, cell in record.columns.items() if not is_part_of_the_question(header, cell)}
    return row | {header: cell for header, cell in others.items() if fold(header) not in ours}


def entries_for_bank(path: Path, answers: Sequence[Answer]) -> list[str]:
    """The run entries that ask and grade the bank's prompts as before. None can name a path that holds a comma."""
    entries = []
    for run in dict.fromkeys(answer.run for answer in answers):
        kept = _arguments_for_a_bank(run)
        entries.append(entry_like(run, {"data": str(path), **kept}))
    return [] if "," in str(path) else list(dict.fromkeys(entries))


def _arguments_for_a_bank(run: Run) -> dict[str, str]:
    """Those that have a bank of its items asked and graded as they were."""
    kept = {
        key: value
        for key, value in run.entry.arguments.items()
        if key not in ("data", *BANK_PARTS, *run.entry.selection)
    }
    original = run.definition.helm_original
    has_official_rubrics = original is not None and run.manifest.rubrics_origin.startswith(original.rubrics_origin)
    return {"rubrics": "official", **kept} if has_official_rubrics else kept
