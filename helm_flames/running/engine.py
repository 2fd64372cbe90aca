"""Runs jobs side by side, and judges each answer as it arrives."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from helm_flames.core import Item, Response, Verdict
from helm_flames.errors import HelmFlamesError
from helm_flames.files import safe_name
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import members_of, open_judge
from helm_flames.judging.thinking import lone_closing
from helm_flames.results.judging import ExamResult
from helm_flames.running.event_loop import task_group
from helm_flames.running.exam import Examiner
from helm_flames.running.grading import as_judged, ask_tested_model, grade, settle_answers, without_cut_off_thinking
from helm_flames.running.jobs import (
    Finished,
    Job,
    check_judge_fits,
    manifest_of,
    warn_of_idle_repeats,
    warn_of_self_judging,
)
from helm_flames.running.progress import Progress
from helm_flames.scheduling import serve
from helm_flames.scheduling.limiter import HIGHEST_LIMIT
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import ExamMode, Session

_ANSWERS_AT_A_JUDGE = 2 * HIGHEST_LIMIT
"""More than a judge can take at once, so that it never idles, but not all, since each holds a long prompt."""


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
class _JobState:
    """A job under way. Its model and judge are None until they are open, and where it needs none."""

    job: Job
    model: Model | None = None
    judge: Judge | None = None
    exam: ExamResult | None = None
    responses: dict[str, Response] = field(default_factory=dict)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    closing: str | None = None
    """Known once all answers are in: the tag that ends any thinking which the model's chat template opens."""
    waiting: list[Item] = field(default_factory=list)
    """Items whose answer has a lone closing tag, and so cannot be graded until then."""

    @property
    def judge_name(self) -> str | None:
        return self.job.task.entry.judge

    @property
    def can_grade(self) -> bool:
        return self.judge is not None or self.judge_name is None


class Engine:
    def __init__(self, session: Session, jobs: Sequence[Job], finish: Callable[[Finished], None]) -> None:
        """`finish` is called with each job as soon as its last item has a verdict."""
        _check_jobs(jobs)
        warn_of_self_judging(jobs, session.settings.find_deployment)
        self._session = session
        self._finish = finish
        self._examiner = Examiner(session)
        self._unfinished = [_JobState(job) for job in jobs]
        self._progress = Progress(sum(len(job.task.items) for job in jobs), lambda: session.retries)
        # In batches, judging waits for every answer and then takes them all at once.
        self._grades_as_it_goes = not session.settings.batch
        places = _ANSWERS_AT_A_JUDGE if self._grades_as_it_goes else self._progress.total
        self._places_at_judge: dict[str | None, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(places))

    async def run(self, servers: Sequence[Server] = (), judge_server: Server | None = None) -> None:
        """Servers take turns on the GPUs: each tested model's, then the judge's."""
        tested = {server.name for server in servers}
        not_started = tested | {judge_server.name} if judge_server else tested
        await self._open(skipping=not_started)
        if judge_server and judge_server.name not in tested:
            await self._examine_ahead(judge_server)
        async with self._progress.shown():
            judges = {name for state in self._unfinished for name in members_of(state.judge_name)}
            already_served = [state for state in self._unfinished if state.job.model not in tested]
            await self._advance(already_served, self._grades_as_it_goes)
            # A tested model that also judges goes last, since it needs the others' answers.
            for server in sorted(servers, key=lambda server: server.name in judges):
                async with self._serving(server, self._session):
                    await self._open(skipping=not_started - {server.name})
                    await self._take_turn(server.name)
            if judge_server and self._unfinished:
                async with self._serving(judge_server, self._session):
                    await self._open(skipping=())
                    await self._advance(self._unfinished)
            else:
                await self._advance(self._unfinished)

    async def _examine_ahead(self, server: Server) -> None:
        """A judge whose turn comes last is started once more for its exam, so that a bad one wastes no answers."""
        if self._session.settings.exam is ExamMode.OFF:
            return
        async with self._session.apart() as session, self._serving(server, session):
            examiner = Examiner(session)
            for state in self._unfinished:
                if server.name in members_of(state.judge_name):
                    await examiner.admit(state.job.task, await open_judge(session, server.name))

    async def _take_turn(self, model: str) -> None:
        """Gets a model's answers, and then its verdicts if it is a judge too."""
        await self._advance([state for state in self._unfinished if state.job.model == model], self._grades_as_it_goes)
        await self._advance([state for state in self._unfinished if model in members_of(state.judge_name)])

    @asynccontextmanager
    async def _serving(self, server: Server, session: Session) -> AsyncIterator[None]:
        log_path = server.log_folder / f"vllm-{safe_name(server.model)}.log"
        async with serve.serving(server.model, server.arguments, log_path) as url:
            session.serve(server.name, url, serve.answer_settings(server.arguments))
            yield

    async def _open(self, skipping: Collection[str]) -> None:
        """Checks every judge, and then every model, apart from those whose server is not running."""
        for state in self._unfinished:
            if state.judge_name and state.judge is None:
                members = members_of(state.judge_name)
                reachable = [member for member in members if member not in skipping]
                if reachable == members:
                    state.judge = await open_judge(self._session, state.judge_name)
                    state.exam = await self._examiner.admit(state.job.task, state.judge)
                elif reachable:  # The panel cannot sit yet, but a mistake in these should stop the run now.
                    await self._examiner.admit(state.job.task, await open_judge(self._session, "+".join(reachable)))
        for state in self._unfinished:
            if state.model is None and state.job.answers is None and state.job.model not in skipping:
                state.model = await self._session.model(state.job.model, state.job.checkpoint)

    async def _advance(self, states: Sequence[_JobState], grading: bool = True) -> None:
        """Does all that can be done for these jobs with the models and judges that are open."""
        queues: dict[Model | None, list[tuple[_JobState, Item]]] = defaultdict(list)
        for state in states:
            if state.model or state.job.answers:
                queues[state.model] += [(state, item) for item in state.job.task.items]
        async with task_group() as group:
            for model, queue in queues.items():
                workers = min(len(queue), HIGHEST_LIMIT * len(model.replicas.members)) if model else 1
                shared_queue = iter(queue)
                for _ in range(workers):
                    group.create_task(self._work_through(shared_queue, group, grading))

    async def _work_through(
        self, queue: Iterator[tuple[_JobState, Item]], group: asyncio.TaskGroup, grading: bool
    ) -> None:
        for state, item in queue:
            ready = [item]
            if item.id not in state.responses:
                state.responses[item.id] = await _answer(state, item)
                self._progress.answered += 1
                if len(state.responses) == len(state.job.task.items):
                    state.closing = await settle_answers(
                        state.job.name, state.job.task, list(state.responses.values()), state.model
                    )
                    ready += state.waiting
                elif lone_closing(state.responses[item.id]):
                    state.waiting.append(ready.pop())
            if grading and state.can_grade:
                for each in ready:
                    group.create_task(self._grade(state, each))
            await asyncio.sleep(0)  # The journal answers without ever yielding.

    async def _grade(self, state: _JobState, item: Item) -> None:
        task = state.job.task
        async with self._places_at_judge[state.judge_name]:
            verdict = await grade(task, item, state.responses[item.id], state.judge, state.closing)
        state.verdicts[item.id] = verdict
        if item.category in as_judged(task.entry.benchmark, state.judge).left_out:
            self._progress.graded += 1
        else:
            self._progress.count_verdict(verdict)
        if len(state.verdicts) == len(task.items):
            await self._session.check_judges()
            self._finish_job(state)

    def _finish_job(self, state: _JobState) -> None:
        """The texts are taken out of the state, so that a long run does not hold those of every finished job."""
        job = state.job
        responses = [state.responses.pop(item.id) for item in job.task.items]
        verdicts = [
            without_cut_off_thinking(job.task, item, response, state.verdicts.pop(item.id), state.closing)
            for item, response in zip(job.task.items, responses, strict=True)
        ]
        self._unfinished = [other for other in self._unfinished if other is not state]
        manifest = manifest_of(job, state.model, state.judge, self._session.settings.find_deployment, state.exam)
        self._finish(Finished(job, manifest, responses, verdicts))


async def _answer(state: _JobState, item: Item) -> Response:
    if state.job.answers:
        return state.job.answers.by_item[item.id]
    assert state.model is not None
    return await ask_tested_model(state.model, state.job.request(item), state.job.name)


def _check_jobs(jobs: Sequence[Job]) -> None:
    """Finds what would otherwise go wrong only after the requests had been paid for."""
    by_name: dict[str, Job] = {}
    for job in jobs:
        if job.name in by_name:
            raise HelmFlamesError(
                f"{by_name[job.name].model} and {job.model} would both be saved as {job.name}. "
                "Run them one after the other, each with its own --checkpoint."
            )
        by_name[job.name] = job
        check_judge_fits(job.task.entry)
        warn_of_idle_repeats(job)
