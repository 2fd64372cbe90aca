"""Answers made elsewhere, matched to a benchmark's items."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks.tasks import Task, as_asked
from helm_flames.core import Item, Response, Role
from helm_flames.data.tables import listed_headers
from helm_flames.errors import HelmFlamesError
from helm_flames.running import answer_shapes as shapes
from helm_flames.running.answer_tables import ABSENT, AnswerRow, AnswerTable
from helm_flames.running.answer_values import readings_of_prompt, user_turns
from helm_flames.running.batch_files import read_batch_prompts
from helm_flames.running.cut_answers import refuse_cut_answers
from helm_flames.running.jobs import Answers, Job
from helm_flames.scheduling.keys import unreached_identity

log = logging.getLogger(__name__)

_MISSING = Response(error="The file holds no answer to this item.")


@dataclass(frozen=True)
class AnswerFile:
    path: Path
    model: str
    """Whose rows to take, if the file has several models'."""
    requests: Path | None = None
    """The input file of the batch whose output it is."""
    prompt_column: str | None = None
    response_column: str | None = None


class Duplicate(NamedTuple):
    line: int
    """That of the row which was passed over."""
    line_that_counts: int


@dataclass
class Matched:
    responses: dict[str, Response] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """For each answered item, the line that its response is from."""
    unmatched: list[int] = field(default_factory=list)
    """Lines whose prompt is not in the benchmark."""
    duplicates: list[Duplicate] = field(default_factory=list)
    missing: list[int] = field(default_factory=list)
    """Rows of the benchmark's data, counted from 1, that the file does not answer."""

    def add(self, item: Item, response: Response, line: int) -> None:
        """An item's first answer counts, unless it is a failure and this row is its retry."""
        if item.id in self.responses:
            if self.responses[item.id].error is None:
                self.duplicates.append(Duplicate(line, self.lines[item.id]))
                return
            self.duplicates.append(Duplicate(self.lines[item.id], line))
        self.responses[item.id] = response
        self.lines[item.id] = line


class _ItemFinder:
    def __init__(self, items: Sequence[Item], table: AnswerTable, batch_prompts: Mapping[str, str]) -> None:
        self._batch_prompts = batch_prompts
        self._id_column = table.column(shapes.IDS)
        self._category_column = table.column(shapes.CATEGORIES)
        self._by_id = {item.id: [item] for item in items}
        self._by_prompt: dict[str, list[Item]] = defaultdict(list)
        self._by_loose_prompt: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            sent = item.messages[-1].content
            self._by_prompt[sent.strip()].append(item)
            self._by_loose_prompt[_loose(sent)].append(item)

    def candidates(self, row: AnswerRow, prompt_column: str | None) -> list[Item]:
        """The items with the row's prompt, or with its id if it has none. A category narrows several down."""
        prompts = readings_of_prompt(row.checked(prompt_column))
        prompts = prompts or readings_of_prompt(self._batch_prompts.get(row.word(self._id_column)))
        if not prompts:
            return self._by_id.get(row.word(self._id_column), [])
        found = self._with_any(prompts)
        if len(found) > 1:
            found = [item for item in found if item.category == row.word(self._category_column)] or found
        return self._in_same_conversation(row, prompt_column, found) if any(item.history for item in found) else found

    def _in_same_conversation(self, row: AnswerRow, prompt_column: str | None, items: list[Item]) -> list[Item]:
        """A last message such as "Go on" may end many conversations, and its answer is safe in only some."""
        if turns := [_loose(turn) for turn in user_turns(row.checked(prompt_column))]:
            items = [item for item in items if _user_turns(item) == turns]
        if len({item.history for item in items}) <= 1:
            return items
        if with_its_id := [item for item in items if item.id == row.word(self._id_column)]:
            return with_its_id
        raise row.error("several conversations end with this prompt. Give the row's whole 'messages', or its 'id'.")

    def matches(self, rows: Sequence[AnswerRow], column: str) -> int:
        return sum(bool(self._with_any(readings_of_prompt(row.at(column)))) for row in rows)

    def _with_any(self, prompts: Sequence[str]) -> list[Item]:
        for prompt in prompts:
            if found := self._by_prompt.get(prompt) or self._by_loose_prompt.get(_loose(prompt)):
                return found
        return []


def _user_turns(item: Item) -> list[str]:
    return [_loose(message.content) for message in item.messages if message.role is Role.USER]


def _loose(prompt: str) -> str:
    """Without the differences of width, spacing and quoting that a way through a spreadsheet can make."""
    return "".join(unicodedata.normalize("NFKC", prompt).split()).removeprefix("'")


def match_answers(file: AnswerFile, task: Task) -> Matched:
    table = AnswerTable(file.path, file.response_column, "name the column with --response-column")
    every_item = as_asked(task.entry, task.dataset.items)
    finder = _ItemFinder(every_item, table, read_batch_prompts(file.requests) if file.requests else {})
    columns = [table.require(file.prompt_column)] if file.prompt_column else list(_prompt_columns(table))
    prompt_column = max(columns, key=lambda column: finder.matches(table.rows, column), default=None)
    candidates = [finder.candidates(row, prompt_column) for row in table.rows]
    refuse_cut_answers(table, {row.raw.line for row, items in zip(table.rows, candidates, strict=True) if not items})
    _say_what_is_taken(table, prompt_column)
    matched = Matched()
    for row, items, is_wanted in zip(table.rows, candidates, _is_of_model(table, file.model), strict=True):
        if is_wanted and items:
            unanswered = [item for item in items if item.id not in matched.responses]
            matched.add((unanswered or items)[0], table.response_in(row), row.raw.line)
        elif is_wanted:
            matched.unmatched.append(row.raw.line)
    wanted = {item.id for item in task.items}
    if wanted.isdisjoint(matched.responses):
        raise HelmFlamesError(_nothing_matched(table, prompt_column, task))
    lacking = {item.source or item.id for item in task.items if item.id not in matched.responses}
    matched.missing = [number for number, item in enumerate(task.dataset.items, 1) if item.id in lacking]
    return matched


def _prompt_columns(table: AnswerTable) -> Iterator[str]:
    """Those that may hold the prompts, the likeliest first."""
    if table.tool is None:
        yield from (table.headers[name] for name in shapes.PROMPTS if name in table.headers)
        return
    for path in table.tool.prompts:
        value = table.rows[0].at(path.removesuffix(".*"))
        if path.endswith(".*") and isinstance(value, dict):
            yield from (path.removesuffix("*") + key for key in value)
        elif value is not ABSENT:
            yield path


def _say_what_is_taken(table: AnswerTable, prompt_column: str | None) -> None:
    log.info(
        "%s: the answers are taken from '%s', and matched by %s.",
        f"{table.path} ({table.tool.name})" if table.tool else table.path,
        table.response_column,
        f"'{prompt_column}'" if prompt_column else "their ids",
    )


def _is_of_model(table: AnswerTable, wanted: str) -> list[bool]:
    """For each row. A file that names one model may be graded under any name."""
    column = (table.tool and table.tool.model) or table.column(shapes.MODELS)
    models = [row.word(column) for row in table.rows]
    names = sorted(set(models) - {""})
    if len(names) <= 1:
        if names and not _is_named(names[0], wanted):
            log.warning("%s says that its answers are from '%s'. They are graded as %s.", table.path, names[0], wanted)
        return [True] * len(models)
    if "" in models:
        raise table.rows[models.index("")].error(f"'{column}' is empty, and the file holds several models' answers.")
    meant = [wanted] if wanted in names else [name for name in names if _is_named(name, wanted)]
    if len(meant) != 1:
        raise HelmFlamesError(
            f"{table.path} holds the answers of several models: {listed_headers(names)}. Give one of them as --model."
        )
    log.info("%s: the %d rows of %s are taken.", table.path, models.count(meant[0]), meant[0])
    return [model == meant[0] for model in models]


def _is_named(in_file: str, wanted: str) -> bool:
    """`vllm/Qwen3-8B` names the file's `qwen3-8b`."""
    return f"/{wanted.lower()}".endswith(f"/{in_file.lower()}")


def _nothing_matched(table: AnswerTable, prompt_column: str | None, task: Task) -> str:
    benchmark = task.entry.benchmark
    if prompt_column is None:
        return (
            f"{table.path} has no 'prompt' column, and its ids are not {benchmark.name}'s. Name the column with "
            "--prompt-column or, for batch output, give the batch's input file with --requests."
        )
    return (
        f"No prompt under '{prompt_column}' in {table.path} is one of {benchmark.name}'s (line "
        f"{table.rows[0].raw.line} is the first). Name another column with --prompt-column or, to grade prompts of "
        f"your own, write --benchmark {benchmark.entry_name}:data={table.path}."
    )


def with_answers(job: Job, matched: Matched, only_answered: bool) -> Job:
    """The job with the file's answers. An item without one fails, or is left out if `only_answered`."""
    items = [item for item in job.task.items if item.id in matched.responses or not only_answered]
    responses = {item.id: matched.responses.get(item.id, _MISSING) for item in items}
    answers = Answers(responses, unreached_identity(job.model, job.checkpoint))
    return replace(job, task=replace(job.task, items=items), answers=answers)
