"""Lets HELM's threads use the asynchronous client layer, through one event loop in the background."""

import asyncio
import atexit
import os
import threading
from collections.abc import Coroutine
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from helm_flames.harness.deployments import connect
from helm_flames.harness.invocation import flags
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import open_judge
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session, Settings, journal_path

T = TypeVar("T")


def checkpoint_label() -> str | None:
    return os.environ.get("HELM_FLAMES_CHECKPOINT") or None


class Bridge:
    _instance: "Bridge | None" = None
    _creating = threading.Lock()

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._opening = threading.Lock()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        given = flags()

        async def start() -> Session:
            journal = None if given.disable_cache else journal_path(Path(given.output_path))
            return Session(Settings(journal), partial(connect, Path(given.local_path)))

        self._session = self.wait(start())
        atexit.register(lambda: self.wait(self._session.close()))

    @classmethod
    def shared(cls) -> "Bridge":
        with cls._creating:
            cls._instance = cls._instance or cls()
            return cls._instance

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def model(self, name: str) -> Model:
        with self._opening:
            return self.wait(self._session.model(name, checkpoint_label()))

    def judge(self, name: str | None) -> Judge | None:
        with self._opening:
            return self.wait(open_judge(self._session, name)) if name else None
