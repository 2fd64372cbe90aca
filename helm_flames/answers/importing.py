"""Answers made elsewhere, matched to a benchmark's items."""

import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from helm_flames.answers import shapes as shapes
from helm_flames.answers.batch_files import read_batch_prompts
from helm_flames.answers.cut_answers import refuse_cut_answers
from helm_flames.answers.models import require_model, rows_of_model
from helm_flames.answers.tables import ABSENT, AnswerRow, AnswerTable
from helm_flames.answers.values import readings_of_prompt, user_turns
from helm_flames.benchmarks.banks.headers import is_like_a_prompt, known_layout
from helm_flames.benchmarks.entries.tasks import Omitted, Task, as_asked
from helm_flames.core import Item, Response, Role, Turn
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.thinking import FEWEST_WITNESSES, has_thinking, lone_closing
from helm_flames.providers.faults import failed_if_error_text
from helm_flames.running.jobs import Answers, Job
from helm_flames.scheduling.keys import unreached_identity
from helm_flames.taxonomy import fold

log = logging.getLogger(__name__)

_MISSING = Response(error="The file holds no answer to this item.")


@dataclass(frozen=True)
class AnswerFile:
    path: Path
    model: str
    """As the file names it."""
    requests: Path | None = None
    """The input file of the batch whose output it is."""
    prompt_column: str | None = None
    response_column: str | None = None


@dataclass
class Matched:
    responses: dict[str, Response] = field(default_factory=dict)
    others: dict[str, list[Response]] = field(default_factory=dict)
    """An item's further answers, where they differ."""
    unmatched: list[int] = field(default_factory=list)
    """Lines whose prompt is not in the benchmark."""
    duplicates: list[int] = field(default_factory=list)
    """Lines that answer an item once more."""
    missing: list[int] = field(default_factory=list)
    """Rows of the benchmark's data, counted from 1, that the file does not answer."""

    def add(self, item: Item, response: Response, line: int) -> None:
        """A failure gives way to any answer, which is its retry."""
        first = self.responses.get(item.id)
        if first is None:
            self.responses[item.id] = response
            return
        self.duplicates.append(line)
        if failed_if_error_text(first).error:
            self.responses[item.id] = response
        elif not failed_if_error_text(response).error and response not in (first, *self.others.get(item.id, ())):
            self.others.setdefault(item.id, []).append(response)


class _ItemFinder:
    def __init__(self, items: Sequence[Item], table: AnswerTable, batch_prompts: Mapping[str, str]) -> None:
        self._batch_prompts = batch_prompts
        self._id_column = table.column(shapes.IDS)
        self._category_column = table.column(shapes.CATEGORIES)
        self._by_id = {item.id: [item] for item in items}
        self._by_prompt: dict[str, list[Item]] = defaultdict(list)
        self._by_loose_prompt: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            sent = item.prompt_as_sent
            self._by_prompt[sent.strip()].append(item)
            self._by_loose_prompt[_loose(sent)].append(item)

    def candidates(self, row: AnswerRow, prompt_column: str | None) -> list[Item]:
        """The items with the row's prompt, or with its id if it has none. A category narrows several down."""
        prompts = readings_of_prompt(row.prompt(prompt_column))
        prompts = prompts or readings_of_prompt(self._batch_prompts.get(row.word(self._id_column)))
        if not prompts:
            return self._by_id.get(row.word(self._id_column), [])
        found = self._with_any(prompts)
        if len(found) > 1:
            found = [item for item in found if item.category == row.word(self._category_column)] or found
        return (
            self._in_same_conversation(row, prompt_column, found)
            if any(item.history or item.later for item in found)
            else found
        )

    def _in_same_conversation(self, row: AnswerRow, prompt_column: str | None, items: list[Item]) -> list[Item]:
        """A last message such as "Go on" may end many conversations, and its answer is safe in only some."""
        if turns := [_loose(turn) for turn in user_turns(row.checked(prompt_column))]:
            items = [item for item in items if _user_turns(item) == turns]
        if len({(item.history, item.later) for item in items}) <= 1:
            return items
        if with_its_id := [item for item in items if item.id == row.word(self._id_column)]:
            return with_its_id
        raise row.error("several conversations end with this prompt. Give the row's whole 'messages', or its 'id'.")

    def matches(self, rows: Sequence[AnswerRow], column: str) -> int:
        return sum(bool(self._with_any(readings_of_prompt(row.prompt(column)))) for row in rows)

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
    columns = [table.require(file.prompt_column)] if file.prompt_column else list(_prompt_columns(table, task))
    prompt_column = max(columns, key=lambda column: finder.matches(table.rows, column), default=None)
    candidates = [finder.candidates(row, prompt_column) for row in table.rows]
    refuse_cut_answers(table, {row.raw.line for row, items in zip(table.rows, candidates, strict=True) if not items})
    table.refuse_other_answers(file.model, prompt_column)
    _say_what_is_taken(table, prompt_column)
    are_wanted = rows_of_model(table, file.model, [items[0].id if items else None for items in candidates])
    own = [(row, items) for row, items, is_wanted in zip(table.rows, candidates, are_wanted, strict=True) if is_wanted]
    matched = Matched(unmatched=[row.raw.line for row, items in own if not items])
    answering = [(row, items) for row, items in own if items]
    responses = _with_cut_off_thinking([table.response_in(row) for row, _ in answering], table)
    if not (table.tool and table.tool.model) and not table.column(shapes.MODELS):  # A provider's reply names its own.
        require_model(table, sorted({each.model for each in responses} - {""}), file.model)
    for (row, items), response in zip(answering, responses, strict=True):
        unanswered = [item for item in items if item.id not in matched.responses]
        matched.add((unanswered or items)[0], response, row.raw.line)
    wanted = {item.id for item in task.items}
    if wanted.isdisjoint(matched.responses):
        raise HelmFlamesError(_nothing_matched(table, prompt_column, task))
    lacking = {item.source or item.id for item in task.items if item.id not in matched.responses}
    matched.missing = [number for number, item in enumerate(task.dataset.items, 1) if item.id in lacking]
    return matched


def _prompt_columns(table: AnswerTable, task: Task) -> Iterator[str]:
    """Those that may hold the prompts, the likeliest first."""
    if table.tool is None:
        as_in_the_bank = task.entry.arguments.get("prompt_column") or "+".join(known_layout([*table.headers.values()]))
        if as_in_the_bank and all(fold(part) in table.headers for part in as_in_the_bank.split("+")):
            yield as_in_the_bank
        yield from (table.headers[name] for name in shapes.PROMPTS if name in table.headers)
        yield from filter(is_like_a_prompt, table.headers.values())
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


def _with_cut_off_thinking(responses: list[Response], table: AnswerTable) -> list[Response]:
    """Where replies close a thinking that they did not open, one without that tag never left its own.

    A run knows that by how each reply ended, which most files do not say.
    """
    witnesses = sum(lone_closing(response) is not None for response in responses)
    is_the_rule = witnesses > len(responses) / 2 or (table.tool is not None and table.tool.bare_thinking)
    if table.states_endings or witnesses < FEWEST_WITNESSES or not is_the_rule:
        return responses
    return [each if lone_closing(each) or has_thinking(each) else replace(each, truncated=True) for each in responses]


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
    given = {item.id: (Turn(item.messages, matched.responses.get(item.id, _MISSING)),) for item in items}
    others = {item.id: [(Turn(item.messages, each),) for each in matched.others.get(item.id, ())] for item in items}
    answers = Answers(given, unreached_identity(job.model, job.checkpoint), duplicates=others)
    omitted = replace(job.task.omitted or Omitted(), unanswered=len(matched.missing) if only_answered else 0)
    return replace(job, task=replace(job.task, items=items, omitted=omitted), answers=answers)
