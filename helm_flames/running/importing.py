"""Answers made elsewhere, matched to a benchmark's items."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Item, Response
from helm_flames.data.tables import Row
from helm_flames.errors import HelmFlamesError
from helm_flames.running.answer_files import read_answers, read_batch_prompts, response_in
from helm_flames.running.jobs import Answers, Job
from helm_flames.scheduling.keys import unreached_identity

_MISSING = Response(error="The file holds no answer to this item.")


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

    def add(self, item: Item, row: Row) -> None:
        """An item's first answer counts, unless it is a failure and this row is its retry."""
        response = response_in(row)
        if item.id in self.responses:
            if self.responses[item.id].error is None:
                self.duplicates.append(Duplicate(row.line, self.lines[item.id]))
                return
            self.duplicates.append(Duplicate(self.lines[item.id], row.line))
        self.responses[item.id] = response
        self.lines[item.id] = row.line


class _ItemFinder:
    def __init__(self, items: Sequence[Item], batch_prompts: Mapping[str, str]) -> None:
        self._batch_prompts = batch_prompts
        self._by_id = {item.id: [item] for item in items}
        self._by_prompt: dict[str, list[Item]] = defaultdict(list)
        self._by_loose_prompt: dict[str, list[Item]] = defaultdict(list)
        for item in items:
            self._by_prompt[item.prompt.strip()].append(item)
            self._by_loose_prompt[_loose(item.prompt)].append(item)

    def candidates(self, row: Row) -> list[Item]:
        """The items with the row's prompt, or with its id if it has none. A category narrows several down."""
        prompt = row.text("prompt").strip() or self._batch_prompts.get(row.word("custom_id"), "").strip()
        if not prompt:
            return self._by_id.get(row.word("custom_id"), [])
        found = self._by_prompt.get(prompt) or self._by_loose_prompt.get(_loose(prompt), [])
        if len(found) > 1:
            return [item for item in found if item.category == row.word("cate-idx")] or found
        return found


def _loose(prompt: str) -> str:
    """Without the differences of width, spacing and quoting that a way through a spreadsheet can make."""
    return "".join(unicodedata.normalize("NFKC", prompt).split()).removeprefix("'")


def match_answers(path: Path, task: Task, requests: Path | None = None) -> Matched:
    """`requests` is the input file of the batch whose output `path` is."""
    finder = _ItemFinder(task.dataset.items, read_batch_prompts(requests) if requests else {})
    rows = read_answers(path)
    matched = Matched()
    for row in rows:
        if candidates := finder.candidates(row):
            unanswered = [item for item in candidates if item.id not in matched.responses]
            matched.add((unanswered or candidates)[0], row)
        else:
            matched.unmatched.append(row.line)
    wanted = {item.id for item in task.items}
    if wanted.isdisjoint(matched.responses):
        raise HelmFlamesError(_nothing_matched(path, rows, task))
    lacking = wanted - matched.responses.keys()
    matched.missing = [number for number, item in enumerate(task.dataset.items, 1) if item.id in lacking]
    return matched


def _nothing_matched(path: Path, rows: Sequence[Row], task: Task) -> str:
    benchmark = task.entry.benchmark
    if not any("prompt" in row.values for row in rows):
        return (
            f"{path} has no 'prompt' column, and its ids are not {benchmark.name}'s. "
            "For batch output, give the batch's input file with --requests."
        )
    return (
        f"No prompt in {path} is one of {benchmark.name}'s (line {rows[0].line} is the first). "
        f"To grade prompts of your own, write --benchmark {benchmark.entry_name}:data={path}."
    )


def with_answers(job: Job, matched: Matched, only_answered: bool) -> Job:
    """The job with the file's answers. An item without one fails, or is left out if `only_answered`."""
    items = [item for item in job.task.items if item.id in matched.responses or not only_answered]
    responses = {item.id: matched.responses.get(item.id, _MISSING) for item in items}
    answers = Answers(responses, unreached_identity(job.model, job.checkpoint))
    return replace(job, task=replace(job.task, items=items), answers=answers)
