"""`failures --patterns`."""

import asyncio
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.api.options import RunOptions
from helm_flames.core import Record, Request
from helm_flames.decisions.failures.answers import Answer
from helm_flames.decisions.failures.patterns import Failures, Pattern
from helm_flames.errors import HelmFlamesError
from helm_flames.harness.deployments import open_session
from helm_flames.judging import causes
from helm_flames.judging.chat import ChatJudge
from helm_flames.judging.registry import kind_of, members_of
from helm_flames.judging.thinking import verdict_text
from helm_flames.running.event_loop import run_to_its_end
from helm_flames.running.judges import open_judge
from helm_flames.scheduling.model import Model
from helm_flames.suites.finding import of_model, suite_path
from helm_flames.suites.groupings import Grouping, grouping_path, read_grouping, write_grouping

log = logging.getLogger(__name__)

_LEAST_ANSWERED = 0.9
_ANOTHER = "Name a chat model with --grouped-by."


@dataclass(frozen=True)
class Patterns:
    groups: Sequence[Pattern]
    model: str = ""
    """The one that made them."""
    requests: int = 0
    """0 where they were stored already."""


def find_patterns(answers: Sequence[Answer], grouped_by: str | None, options: RunOptions) -> Patterns:
    runs = of_model(list(dict.fromkeys(answer.run for answer in answers)), None)
    failures = Failures(answers)
    if not failures.by_key:
        return Patterns([])
    judges = (member for run in runs for member in members_of(run.judge) if kind_of(member) is ChatJudge)
    name = grouped_by or next(judges, None)
    if name is None:
        raise HelmFlamesError(f"No judge of these runs can write, so none can name causes. {_ANOTHER}")
    folder = suite_path(Path(options.output_path), options.suite)
    path = grouping_path(folder, name, causes.version(), failures.by_key)
    if stored := read_grouping(path):
        return Patterns(failures.in_groups(stored.causes), name)
    requests = 1 + math.ceil(len(failures.by_key) / causes.BATCH)
    log.info("Grouping %d failing answers takes %d requests to %s.", len(failures.by_key), requests, name)
    grouper = _Grouper(name, failures.by_key)
    run_to_its_end(grouper.run(options))
    if grouper.fault:
        log.warning("%s Those are under 'other', and nothing is stored. %s", grouper.fault, _ANOTHER)
    else:
        write_grouping(path, Grouping(name, grouper.found))
    return Patterns(failures.in_groups(grouper.found), name, grouper.requests)


class _Grouper:
    def __init__(self, name: str, failures: Mapping[str, Record]) -> None:
        self._name = name
        self._failures = failures
        self.found: dict[str, str | None] = {}
        self.requests = 0
        self.fault: str | None = None

    async def run(self, options: RunOptions) -> None:
        async with open_session(replace(options.settings, suite=options.suite), Path(options.local_path)) as session:
            judge = await open_judge(session, self._name)
            if not isinstance(judge, ChatJudge):
                raise HelmFlamesError(f"{self._name} only gives verdicts, so it cannot name causes. {_ANOTHER}")
            keys = list(self._failures)
            batches = [keys[start : start + causes.BATCH] for start in range(0, len(keys), causes.BATCH)]
            named = causes.read_causes(await self._ask(judge.model, causes.ask_for_causes(self._records(batches[0]))))
            if named:
                await asyncio.gather(*(self._assign(judge.model, batch, named) for batch in batches))
            left_out = len(keys) - sum(map(bool, self.found.values()))
            if left_out > len(keys) / 2 or len(self.found) < _LEAST_ANSWERED * len(keys):
                self.fault = self.fault or f"{self._name} gave no cause for {left_out:,} of {len(keys):,} failures."

    def _records(self, keys: Sequence[str]) -> list[Record]:
        return [self._failures[key] for key in keys]

    async def _assign(self, model: Model, keys: Sequence[str], named: Sequence[str]) -> None:
        reply = await self._ask(model, causes.ask_to_assign(self._records(keys), named))
        self.found |= {keys[at]: cause for at, cause in causes.read_assignments(reply, len(keys), named).items()}

    async def _ask(self, model: Model, request: Request) -> str:
        self.requests += 1
        reply = await model.ask(model.as_deployed(request))
        if reply.error or reply.blocked or reply.truncated:
            cause = reply.error or ("its provider's filter stopped it" if reply.blocked else "it ran out of tokens")
            self.fault = f"A request to {self._name} failed: {cause}."
        return verdict_text(reply, request.text)
