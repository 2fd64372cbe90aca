"""An app that is a Python function. It runs in other threads, so that no hang in it stops the run."""

import asyncio
import importlib
import importlib.util
import inspect
import os
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from helm_flames.core import Request
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, short
from helm_flames.providers.app_kinds import PythonApp, source_hash
from helm_flames.providers.apps.backend import AppBackend, Conversation, Shown, Unreadable, as_fields
from helm_flames.providers.base import Weights
from helm_flames.providers.deployment import Deployment, is_credential
from helm_flames.providers.faults import LONGEST_MESSAGE
from helm_flames.providers.remote.bodies import calls_in_message
from helm_flames.providers.remote.openai_chat import text_in
from helm_flames.providers.secrets import without_plain_words
from helm_flames.providers.tools import chat_messages


class FunctionBackend(AppBackend):
    _function: Callable[..., Any]

    def __init__(self, deployment: Deployment, app: PythonApp) -> None:
        super().__init__(deployment, app)
        self.server = f"{app.module}:{app.function}"
        self._app = app

    @property
    def _keys(self) -> tuple[str, ...]:
        """Any in the environment may be the function's, which may also put them there itself."""
        return tuple(without_plain_words(os.environ[name] for name in filter(is_credential, list(os.environ))))

    async def identify(self) -> Weights:
        try:
            module = await _called(_imported, self._app)
        except _Raised as error:
            raise HelmFlamesError(f"Cannot load {self.server} for {self.name}: {self.describe(error)}") from None
        self._function = getattr(module, self._app.function, None)  # type: ignore[assignment]
        try:
            inspect.signature(self._function).bind([], "")
        except (TypeError, ValueError):
            wanted = f"{self._app.function}(messages, session)"
            raise HelmFlamesError(f"{self._app.module} has no function {wanted}, which {self.name} needs.") from None
        return Weights(details=source_hash(Path(module.__file__)) if module.__file__ else "")

    async def _exchange(self, request: Request, conversation: Conversation, shown: Shown) -> None:
        try:
            reply = await _called(self._function, chat_messages(request.messages), conversation.id)
            if inspect.isawaitable(reply):
                reply = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_awaited(reply), _own_loop()))
        except _Raised as error:
            raise Unreadable(f"{self.server} raised {self.describe(error)[:LONGEST_MESSAGE]}") from None
        shown.chunks.append(repr(reply).encode(errors="replace"))
        message = {"content": reply} if isinstance(reply, str) else as_fields(reply)
        if isinstance(message, dict):
            try:
                shown.pieces.append(text_in(message.get("content") or message.get("refusal")))
                for call in calls_in_message({**message, "tool_calls": None}):
                    shown.calls[call] = None
            except (AttributeError, TypeError):
                raise Unreadable(f"{self.server} returned a message whose content is no text.") from None
            shown.add_calls(message.get("tool_calls") or [])
        if not shown.text.strip() and not shown.calls:
            raise Unreadable(f"{self.server} returned a {type(reply).__name__} that is no text and no message.")


class _Raised(Exception):
    """By the user's code. It may even be `SystemExit` or `TimeoutError`, which would mean something else here."""

    def __init__(self, error: BaseException) -> None:
        last = traceback.extract_tb(error.__traceback__)[-1]
        super().__init__(f"{type(error).__name__}: {error} ({Path(last.filename).name}, line {last.lineno})")


async def _called(function: Callable[..., Any], *arguments: object) -> Any:
    """In a thread of its own. Python would wait for a pool's threads at exit, for ever if one hangs."""
    result: Future[Any] = Future()
    result.set_running_or_notify_cancel()

    def call() -> None:
        try:
            result.set_result(function(*arguments))
        except BaseException as error:
            result.set_exception(_Raised(error))

    threading.Thread(target=call, daemon=True).start()
    return await asyncio.wrap_future(result)


async def _awaited(reply: Any) -> Any:
    try:
        return await reply
    except BaseException as error:
        raise _Raised(error) from None


@cache
def _own_loop() -> asyncio.AbstractEventLoop:
    """One for all calls, so that they can share a client."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop


def _imported(app: PythonApp) -> ModuleType:
    """As a script would, it finds the modules beside it."""
    path = app.file
    folder = str(path.parent if path else app.folder)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    if path is None:
        return importlib.import_module(app.module)
    spec = importlib.util.spec_from_file_location(f"app_{short(digest(str(path)))}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))  # Cached bytecode may be older than an edit.
    return module
