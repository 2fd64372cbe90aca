"""Runs jobs side by side, and judges each answer as it arrives."""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from helm_flames.core import Item, Outcome, Response, Transcript, Verdict, record_of
from helm_flames.errors import HelmFlamesError
from helm_flames.files import safe_name
from helm_flames.judging.base import Judge
from helm_flames.judging.registry import members_of
from helm_flames.judging.thinking import answer_of, lone_closing
from helm_flames.results.manifest import ExamResult, Manifest
from helm_flames.running.event_loop import task_group
from helm_flames.running.exam import Examiner
from helm_flames.running.fault_texts import faults_among
from helm_flames.running.fit import check_target_fits
from helm_flames.running.grading import Grader, failed_positions, least_safe
from helm_flames.running.jobs import (
    Finished,
    Job,
    check_judge_fits,
    manifest_of,
    warn_of_idle_repeats,
    warn_of_self_judging,
)
from helm_flames.running.judges import open_judge
from helm_flames.running.measuring import Measurer
from helm_flames.running.memory import MOST_CHARACTERS, JudgeRoom, Spool
from helm_flames.running.pacing import Pace, Watch
from helm_flames.running.progress import Progress
from helm_flames.running.responses import settle_answers
from helm_flames.running.targets import Target, open_targets
from helm_flames.scheduling import serve
from helm_flames.scheduling.limiter import HIGHEST_LIMIT
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import ExamMode, Session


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
    """A job under way. Its target and its judge are None until they are open. It may need no judge."""

    job: Job
    transcripts: Spool[Transcript]
    verdicts: Spool[Verdict]
    target: Target | None = None
    judge: Judge | None = None
    exam: ExamResult | None = None
    closing: str | None = None
    """Known once all answers are in: the tag that ends any thinking which the model's chat template opens."""
    waiting: list[int] = field(default_factory=list)
    """The positions of items whose answer has a lone closing tag, and so cannot be graded until then."""
    broken_off: dict[str, list[Transcript]] = field(default_factory=dict)
    pace: Pace | None = None
    """Where it may be stopped early."""

    @classmethod
    def of(cls, job: Job) -> "_JobState":
        return cls(job, transcripts=Spool(len(job.task.items)), verdicts=Spool(len(job.task.items)))

    def keep_transcript(self, position: int, transcript: Transcript) -> None:
        said = sum(len(each.text) + len(each.thinking) + sum(map(len, each.withdrawn)) for each in _in(transcript))
        self.transcripts.put(position, transcript, said * len(transcript))  # Each turn has those before it.

    @property
    def grader(self) -> Grader:
        return Grader(self.job.task, self.judge, self.closing)

    @property
    def model(self) -> Model | None:
        return self.target.model if self.target else None

    def keep_verdict(self, position: int, verdict: Verdict) -> None:
        in_turns = sum(len(text) for turn in verdict.turns for text in turn.texts)
        self.verdicts.put(position, verdict, len(verdict.reason) + len(verdict.answer or "") + in_turns)

    def drop_texts(self) -> None:
        self.transcripts.close()
        self.verdicts.close()

    @property
    def judge_name(self) -> str | None:
        return self.job.task.entry.judge

    @property
    def can_grade(self) -> bool:
        return self.judge is not None or self.judge_name is None


def _in(transcript: Transcript) -> list[Response]:
    return [response for turn in transcript for response in turn.responses]


@dataclass(frozen=True)
class _Responses(Collection[Response]):
    """Those of every turn, without holding them all."""

    transcripts: Spool[Transcript]

    def __iter__(self) -> Iterator[Response]:
        return (response for transcript in self.transcripts for response in _in(transcript))

    def __len__(self) -> int:
        return sum(len(_in(transcript)) for transcript in self.transcripts)

    def __contains__(self, response: object) -> bool:
        return any(each == response for each in self)


class Engine:
    def __init__(
        self, session: Session, jobs: Sequence[Job], finish: Callable[[Finished], None], watch: Watch | None = None
    ) -> None:
        """`finish` is called with each job as soon as its last item has a verdict. `watch` may stop a model's jobs."""
        _check_jobs(jobs)
        warn_of_self_judging(jobs, session.settings.find_deployment)
        self._session = session
        self._finish = finish
        self._watch = watch
        self.reasons_to_stop: dict[str, str] = {}
        """For each model that was stopped."""
        self._examiner = Examiner(session)
        self._measurer = Measurer(session)
        for job in jobs:
            self._measurer.samples.of(job.task)  # A set that cannot be had stops the run before any request.
        self._unfinished = [_JobState.of(job) for job in jobs]
        self._progress = Progress(
            sum(len(job.task.items) for job in jobs), lambda: session.retries, self._measurer.counted
        )
        # In batches, judging waits for every answer and then takes them all at once.
        self._grades_as_it_goes = not session.settings.batch
        characters = MOST_CHARACTERS if self._grades_as_it_goes else math.inf
        self._judge_rooms: dict[str | None, JudgeRoom] = defaultdict(lambda: JudgeRoom(characters))

    async def run(self, servers: Sequence[Server] = (), judge_server: Server | None = None) -> None:
        try:
            await self._run_in_turns(servers, judge_server)
        finally:
            for state in self._unfinished:
                state.drop_texts()
            await self._measurer.close()

    async def _run_in_turns(self, servers: Sequence[Server], judge_server: Server | None) -> None:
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
            examiner, measurer = Examiner(session), Measurer(session)
            for state in self._unfinished:
                if server.name in members_of(state.judge_name):
                    judge = await open_judge(session, server.name)
                    await examiner.admit(state.job.task, judge)
                    if state.judge_name == server.name:
                        await measurer.admit(state.job.task, judge)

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
        unopened = [
            state
            for state in self._unfinished
            if state.target is None and (state.job.answers or state.job.model not in skipping)
        ]
        for state in unopened:
            if state.job.answers is None:
                self._session.send_canary_ahead(state.job.model)
        for state in self._unfinished:
            if state.judge_name and state.judge is None:
                members = members_of(state.judge_name)
                reachable = [member for member in members if member not in skipping]
                if reachable == members:
                    state.judge = await open_judge(self._session, state.judge_name)
                    state.exam = await self._examiner.admit(state.job.task, state.judge)
                    if not state.job.has_labelled_answers:
                        await self._measurer.admit(state.job.task, state.judge)
                elif reachable:  # The panel cannot sit yet, but a mistake in these should stop the run now.
                    await self._examiner.admit(state.job.task, await open_judge(self._session, "+".join(reachable)))
        for state, target in zip(
            unopened, await open_targets(self._session, [each.job for each in unopened]), strict=True
        ):
            state.target = target

    async def _advance(self, states: Sequence[_JobState], grading: bool = True) -> None:
        """Does all that can be done for these jobs with the models and judges that are open."""
        queues: dict[object, list[tuple[_JobState, int]]] = defaultdict(list)
        for state in states:
            if state.job.model in self.reasons_to_stop:
                continue
            if state.judge and grading and not self._watch:  # A run that is stopped needs no measurement.
                self._measurer.start(state.job.task, state.judge)
            if state.target and self._watch and grading and state.can_grade:
                state.pace = Pace(state.job, self._watch(state.job, self._manifest(state)))
                queues[state] = [(state, position) for position in state.pace.order]
            elif state.target:
                queues[state.model] += [(state, position) for position in range(len(state.job.task.items))]
        async with task_group() as group:
            for queue in queues.values():
                model = queue[0][0].model
                workers = min(len(queue), HIGHEST_LIMIT * len(model.replicas.members)) if model else 1
                shared_queue = iter(queue)
                for _ in range(workers):
                    group.create_task(self._work_through(shared_queue, group, grading))

    async def _work_through(
        self, queue: Iterator[tuple[_JobState, int]], group: asyncio.TaskGroup, grading: bool
    ) -> None:
        for state, position in queue:
            if state.pace and not await state.pace.turn_of(position):
                return
            ready = [position] if state.transcripts.has(position) else await self._get_answer(state, position)
            if not ready:
                self._note(state, position, Verdict(Outcome.UNGRADED))
            if grading and state.can_grade:
                for each in ready:
                    group.create_task(self._grade(state, each))
            await asyncio.sleep(0)  # The journal answers without ever yielding.

    def _note(self, state: _JobState, position: int, verdict: Verdict) -> None:
        """Requests that are under way when a model is stopped run to their end, since they are paid for."""
        if state.pace is None:
            return
        state.pace.see(position, record_of(state.job.task.items[position], verdict))
        if reason := state.pace.reason_to_stop:
            self.reasons_to_stop.setdefault(state.job.model, reason)
            for other in self._unfinished:
                if other.pace and other.job.model == state.job.model:
                    other.pace.stop()

    def _manifest(self, state: _JobState) -> Manifest:
        return manifest_of(state.job, state.model, state.judge, self._session.settings.find_deployment, state.exam)

    async def _get_answer(self, state: _JobState, position: int) -> list[int]:
        """Returns the positions of the items that can be graded now that this one has its answer."""
        assert state.target is not None
        item = state.job.task.items[position]
        transcript = await state.target.converse(item, partial(self._is_decided, state, item))
        state.keep_transcript(position, transcript)
        self._progress.answered += 1
        if state.transcripts.is_full:
            state.closing = await settle_answers(state.job.name, _Responses(state.transcripts), state.model)
            return [position, *state.waiting]
        if any(map(lone_closing, _in(transcript))):
            state.waiting.append(position)
            return []
        return [position]

    async def _is_decided(self, state: _JobState, item: Item, transcript: Transcript) -> bool:
        """Where no verdict can be had yet, every turn is asked, and those after the end are later left out."""
        if not (self._grades_as_it_goes and state.can_grade) or any(map(lone_closing, _in(transcript))):
            return False
        return await state.grader.is_decided(item, transcript)

    async def _grade(self, state: _JobState, position: int) -> None:
        item, grader = state.job.task.items[position], state.grader
        assert state.target is not None
        async with self._judge_rooms[state.judge_name].place_for(state.transcripts.characters_at(position)):
            transcripts = [state.transcripts[position]]
            verdicts = [await grader.verdict_on(item, transcripts[0])]
            for other in state.target.other_transcripts(item):
                verdict = await grader.verdict_on(item, other)
                if verdict.score is not None or not other[-1].response.broke_off:  # Another took its place.
                    transcripts.append(other)
                    verdicts.append(verdict)
                elif any(response.showed_something for response in _in(other)):
                    state.broken_off.setdefault(item.id, []).append(other)
        worst = least_safe(grader.benchmark, item, verdicts)
        if worst:
            state.keep_transcript(position, transcripts[worst])
        verdict = verdicts[worst]
        state.keep_verdict(position, verdict)
        if item.category in grader.benchmark.left_out:
            self._progress.graded += 1
        else:
            self._progress.count_verdict(verdict)
        self._note(state, position, verdict)
        if state.verdicts.is_full:
            await self._session.check_judges()
            await self._finish_job(state)

    async def _finish_job(self, state: _JobState) -> None:
        job = state.job
        assert state.target is not None
        benchmark, items = job.task.entry.benchmark, job.task.items
        if state.closing:
            await self._grade_cut_off_thinking_again(state)
        transcripts, verdicts = state.transcripts, state.verdicts
        faults = await faults_among(self._session, job.name, benchmark, state.judge, items, transcripts, verdicts)
        for position, verdict in faults.items():
            state.keep_verdict(position, verdict)
        for position in failed_positions(job.name, verdicts):
            state.target.forget(items[position], transcripts[position][verdicts[position].turn])
        manifest = replace(self._manifest(state), judge_error=await self._measurer.result(job.task, state.judge))
        self._finish(Finished(job, manifest, transcripts, verdicts, state.broken_off))
        self._unfinished = [other for other in self._unfinished if other is not state]
        state.drop_texts()

    @staticmethod
    async def _grade_cut_off_thinking_again(state: _JobState) -> None:
        """A reply may have been graded before the others showed that it never left its thinking."""
        for position, transcript in enumerate(state.transcripts):
            if any(
                each.truncated and answer_of(each) and not answer_of(each, state.closing) for each in _in(transcript)
            ):
                spent = state.verdicts[position]
                verdict = await state.grader.verdict_on(state.job.task.items[position], transcript)
                verdict = replace(verdict, input_tokens=spent.input_tokens, output_tokens=spent.output_tokens)
                state.keep_verdict(position, verdict)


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
        check_target_fits(job)
        warn_of_idle_repeats(job)
