"""Runs jobs side by side, and judges each answer as it arrives."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from helm_flames.core import Response, Verdict
from helm_flames.errors import HelmFlamesError
from helm_flames.files import safe_name
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import members_of, open_judge
from helm_flames.running.grading import grade, reconsider
from helm_flames.running.jobs import Finished, Job, check_judge_fits, manifest_of, warn_of_self_judging
from helm_flames.running.progress import Progress
from helm_flames.scheduling import serve
from helm_flames.scheduling.limiter import HIGHEST_LIMIT
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session


@dataclass(frozen=True)
class Server:
    """A vLLM server to start."""

    model: str
    arguments: tuple[str, ...]
    log_folder: Path

    @property
    def name(self) -> str:
        return f"vllm/{self.model}"


@dataclass(eq=False)
class _Work:
    job: Job
    model: Model | None = None
    judge: Judge | None = None
    responses: dict[int, Response] = field(default_factory=dict)
    verdicts: dict[int, Verdict] = field(default_factory=dict)


@asynccontextmanager
async def task_group() -> AsyncIterator[asyncio.TaskGroup]:
    """A task group that ends with the first error itself, rather than a bundle of its echoes."""
    try:
        async with asyncio.TaskGroup() as group:
            yield group
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


class Engine:
    def __init__(self, session: Session, jobs: Sequence[Job], finish: Callable[[Finished], None]) -> None:
        self._session, self._finish = session, finish
        self._work = [_Work(job) for job in jobs]
        self._progress = Progress(sum(len(job.task.items) for job in jobs), lambda: session.retries)
        # Each judge gets more answers than it can take at once, but not all of them: each holds a long prompt.
        room = self._progress.total if session.settings.batch else 2 * HIGHEST_LIMIT
        self._judge_room: dict[str | None, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(room))
        if len(names := {job.name: job for job in jobs}) < len(jobs):
            twice = next(job for job in jobs if names[job.name] is not job)
            raise HelmFlamesError(
                f"{twice.model} and {names[twice.name].model} would both be saved as {twice.name}. "
                "Run them one after the other, each with its own --checkpoint."
            )
        for job in jobs:
            check_judge_fits(job.task.entry)
        for model, judge in dict.fromkeys((job.model, job.task.entry.judge) for job in jobs):
            warn_of_self_judging(model, judge)

    async def run(self, servers: Sequence[Server] = (), judge_server: Server | None = None) -> None:
        """Servers take turns on the GPUs: each tested model's, then the judge's."""
        later = {server.name for server in (*servers, judge_server) if server}
        await self._open(self._work, without=later)
        async with self._progress.shown():
            judges = {name for work in self._work for name in self._judges_of(work)}
            in_order = sorted(servers, key=lambda server: server.name in judges)  # A judge needs the others' answers.
            turns = [(server, [work for work in self._work if work.job.model == server.name]) for server in in_order]
            if rest := [work for work in self._work if work.job.model not in {server.name for server in servers}]:
                await self._pass(rest, grading=not self._session.settings.batch)
            for server, work in turns:
                async with self._serving(server):
                    await self._open(self._work, without=later - {server.name})
                    await self._pass(work, grading=not self._session.settings.batch)
                    await self._pass([each for each in self._work if server.name in self._judges_of(each)])
            async with AsyncExitStack() as stack:
                if judge_server and self._work:
                    await stack.enter_async_context(self._serving(judge_server))
                    await self._open(self._work, without=set())
                await self._pass(self._work)

    @asynccontextmanager
    async def _serving(self, server: Server) -> AsyncIterator[None]:
        log_path = server.log_folder / f"vllm-{safe_name(server.model)}.log"
        async with serve.serving(server.model, server.arguments, log_path) as url:
            self._session.serve(server.name, url, serve.answer_settings(server.arguments))
            yield

    @staticmethod
    def _judges_of(work: _Work) -> list[str]:
        return members_of(work.job.task.entry.judge) if work.job.task.entry.judge else []

    async def _open(self, work: Sequence[_Work], without: set[str]) -> None:
        """Checks every judge, and then every model, that can be reached by now."""
        for each in work:
            if (name := each.job.task.entry.judge) and each.judge is None:
                if not without.intersection(members := self._judges_of(each)):
                    each.judge = await open_judge(self._session, name)
                elif others := [member for member in members if member not in without]:
                    await open_judge(self._session, "+".join(others))
        for each in work:
            if each.model is None and each.job.answers is None and each.job.model not in without:
                each.model = await self._session.model(each.job.model, each.job.checkpoint)

    async def _pass(self, work: Sequence[_Work], grading: bool = True) -> None:
        """Does all that can be done for this work with the models and judges that are open."""
        lanes: dict[Model | None, list[tuple[_Work, int]]] = defaultdict(list)
        for each in work:
            if each.model or each.job.answers:
                lanes[each.model] += [(each, index) for index in range(len(each.job.task.items))]
        async with task_group() as group:
            for model, lane in lanes.items():
                queue = iter(lane)
                for _ in range(min(len(lane), HIGHEST_LIMIT * len(model.replicas.members)) if model else 1):
                    group.create_task(self._answer(queue, group, grading))

    async def _answer(self, queue: Iterator[tuple[_Work, int]], group: asyncio.TaskGroup, grading: bool) -> None:
        for work, index in queue:
            job, item = work.job, work.job.task.items[index]
            if index not in work.responses:
                if job.answers:
                    work.responses[index] = job.answers.by_item[item.id]
                else:
                    assert work.model is not None
                    work.responses[index] = await work.model.ask(job.request(item))
                self._progress.answered += 1
            if grading and (work.judge or not job.task.entry.judge):
                group.create_task(self._grade(work, index))
            await asyncio.sleep(0)  # The journal answers without ever yielding.

    async def _grade(self, work: _Work, index: int) -> None:
        task = work.job.task
        async with self._judge_room[task.entry.judge]:
            work.verdicts[index] = verdict = await grade(task, task.items[index], work.responses[index], work.judge)
        self._progress.graded += 1
        self._progress.faults += verdict.score is None
        if len(work.verdicts) == len(task.items):
            order = range(len(task.items))
            responses, verdicts = [work.responses.pop(at) for at in order], [work.verdicts.pop(at) for at in order]
            verdicts = reconsider(task, responses, verdicts)
            self._work = [each for each in self._work if each is not work]
            self._finish(Finished(work.job, manifest_of(work.job, work.model, work.judge), responses, verdicts))
