"""Lets HELM's threads use the asynchronous scheduling layer, through an event loop in the background."""

import asyncio
import atexit
import threading
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from helm_flames.benchmarks.entries.tasks import Task
from helm_flames.harness import invocation
from helm_flames.harness.deployments import open_session, session_settings
from helm_flames.harness.internals import RunnerSettings
from helm_flames.judging.base import Judge
from helm_flames.results.judge_errors import JudgeError
from helm_flames.results.manifest import ExamResult
from helm_flames.running.engine import Engine
from helm_flames.running.exam import Examiner
from helm_flames.running.jobs import Finished, Job
from helm_flames.running.judges import open_judge
from helm_flames.running.measuring import Measurer
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session

T = TypeVar("T")


class Bridge:
    def __init__(self, settings: RunnerSettings) -> None:
        self._loop = asyncio.new_event_loop()
        self._opening = threading.Lock()  # A session opens one model at a time.
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

        async def start() -> Session:  # The journal may be used only by the thread that opened it.
            return open_session(session_settings(settings, invocation.current.project), settings.local_path)

        self._session = self.wait(start())
        self._examiner = Examiner(self._session)
        self._measurer = Measurer(self._session)
        atexit.register(lambda: self.wait(self._close()))

    async def _close(self) -> None:
        await self._measurer.close()
        await self._session.close()

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def model(self, name: str) -> Model:
        with self._opening:
            return self.wait(self._session.model(name, invocation.checkpoint_label()))

    def run(self, job: Job, finish: Callable[[Finished], None]) -> None:
        """A whole job, on this project's own engine."""
        with self._opening:
            self.wait(Engine(self._session, [job], finish).run())

    @property
    def session(self) -> Session:
        """Only for work that is given to `wait`."""
        return self._session

    def admit(self, task: Task, judge: Judge | None) -> ExamResult | None:
        if judge is None:
            return None
        self._measurer.samples.of(task)
        with self._opening:
            exam = self.wait(self._examiner.admit(task, judge))
            self.wait(self._measurer.admit(task, judge))
        return exam

    def start_measuring(self, task: Task) -> None:
        if judge := self.judge(task.entry.judge):
            self._loop.call_soon_threadsafe(self._measurer.start, task, judge)

    def measured(self, task: Task) -> JudgeError | None:
        judge = self.judge(task.entry.judge)
        return self.wait(self._measurer.shown(task, judge)) if judge else None

    def check_judges(self) -> None:
        self.wait(self._session.check_judges())

    def judge(self, name: str | None) -> Judge | None:
        if name is None:
            return None
        with self._opening:
            return self.wait(open_judge(self._session, name))


_bridges: dict[RunnerSettings, Bridge] = {}
_creating = threading.Lock()


def shared_bridge() -> Bridge:
    """The one that every client and annotator under the current runner uses."""
    settings = invocation.current.settings
    with _creating:
        if settings not in _bridges:
            _bridges[settings] = Bridge(settings)
        return _bridges[settings]
