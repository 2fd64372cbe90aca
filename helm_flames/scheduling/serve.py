"""Starts `vllm serve` on loopback for the length of a block, and always stops it."""

import asyncio
import contextlib
import logging
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError
from helm_flames.providers.fingerprints import fingerprint

log = logging.getLogger(__name__)

_SET_BY_US = ("--host", "--port", "--served-model-name", "--api-key", "--uds")
# Flags that change how much a server can do at once, and not what the model says.
_CAPACITY = (
    "--tensor-parallel", "--data-parallel", "--pipeline-parallel", "-tp", "-dp", "-pp", "--distributed-executor",
    "--gpu-memory", "--max-num-", "--enforce-eager", "--enable-expert-parallel",
    "--api-server-count",
)  # fmt: skip
_CONTEXT_LENGTH = "--max-model-len"
_START_SECONDS = 3600
_POLL_SECONDS = 0.25
_REPORT_SECONDS = 10
_HEALTH_SECONDS = 5
_LOG_END_BYTES = 20_000
_LOG_END_LINES = 25
_PROGRESS_CHARACTERS = 110

# Runs the server in its own process group, and ends that group when our end of the pipe closes. The pipe closes
# however this process dies, kill -9 included, so no server is ever left holding the GPUs.
_KEEPER = """
import os, signal, subprocess, sys, threading, time
server = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, start_new_session=True)
def send(number):
    try:
        os.killpg(server.pid, number)
    except OSError:
        pass
def watch():
    os.read(0, 1)
    send(signal.SIGTERM)
    time.sleep(20)
    send(signal.SIGKILL)
threading.Thread(target=watch, daemon=True).start()
code = server.wait()
send(signal.SIGKILL)
os._exit(code if code >= 0 else 128 - code)
"""


def vllm_command(arguments: Sequence[str]) -> str:
    """The program to run, once it and its arguments are known to be usable."""
    for argument in arguments:
        flag = argument.partition("=")[0]
        if flag.replace("_", "-") in _SET_BY_US:
            raise HelmFlamesError(f"helm-flames sets {flag} itself. For a key, set VLLM_API_KEY.")
    if not hasattr(signal, "SIGKILL"):
        raise HelmFlamesError("--serve needs Linux or macOS, as vLLM does.")
    wanted = os.environ.get("VLLM_BIN") or "vllm"
    if not (program := shutil.which(wanted)):
        raise HelmFlamesError(f"Cannot find the program '{wanted}'. Install vLLM, or set VLLM_BIN to its path.")
    return program


@dataclass(frozen=True)
class AnswerSettings:
    """All in a server's arguments that may change the model's answers."""

    arguments: str
    """Such as --revision or --quantization. The recipe is part of the journal's format."""
    details: str
    """The length of the context, and fingerprints of the files that the arguments name."""


def answer_settings(arguments: Sequence[str]) -> AnswerSettings:
    kept, lengths = [], []
    flag = ""  # A flag's values follow it.
    for argument in arguments:
        if argument.startswith("-"):
            flag = argument.replace("_", "-")
        if flag.startswith(_CONTEXT_LENGTH):
            lengths += re.findall(r"(?:^|=)([^-=][^=]*)$", argument)
        elif not flag.startswith(_CAPACITY):
            kept.append(argument)
    return AnswerSettings(" ".join(kept), " ".join([*lengths, *_fingerprints(kept)]))


def _fingerprints(values: Iterable[str], look_inside: bool = True) -> Iterator[str]:
    """A value may be `path`, `--flag=path` or `name=path`. A file of settings may in turn name a template."""
    for value in values:
        name = value.rpartition("=")[2]
        if name and os.path.exists(name):
            yield fingerprint(Path(name))
            if look_inside and name.endswith((".yaml", ".yml")):
                yield from _fingerprints(re.findall(r"""[^\s"',\[\]]+""", read_text(Path(name), 1)), look_inside=False)


@contextlib.asynccontextmanager
async def serving(model: str, arguments: Sequence[str], log_path: Path) -> AsyncIterator[str]:
    """Yields the server's URL once it is ready."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [vllm_command(arguments), "serve", model, "--host", "127.0.0.1", "--port", str(port), *arguments]
    log_path.parent.mkdir(parents=True, exist_ok=True)
    with log_path.open("wb") as log_file:
        keeper = subprocess.Popen(
            [sys.executable, "-I", "-c", _KEEPER, *command],
            stdin=subprocess.PIPE,
            stdout=log_file,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        await _until_ready(keeper, model, port, log_path)
        body = asyncio.current_task()
        assert body is not None
        watcher = asyncio.create_task(_cancel_on_exit(keeper, body))
        try:
            yield f"http://127.0.0.1:{port}/v1"
        except asyncio.CancelledError:
            if watcher.done():
                body.uncancel()
                raise _died(keeper, model, log_path) from None
            raise
        finally:
            watcher.cancel()
    finally:
        assert keeper.stdin is not None
        keeper.stdin.close()
        keeper.wait()
        _hide_key(log_path)


async def _cancel_on_exit(keeper: subprocess.Popen[bytes], body: asyncio.Task[object]) -> None:
    while keeper.poll() is None:
        await asyncio.sleep(_POLL_SECONDS)
    body.cancel()


async def _until_ready(keeper: subprocess.Popen[bytes], model: str, port: int, log_path: Path) -> None:
    log.info("Starting vLLM for %s. Its log: %s", model, log_path)
    started = reported = time.monotonic()
    while not await _is_healthy(port):
        if keeper.poll() is not None:
            raise _died(keeper, model, log_path)
        now = time.monotonic()
        if now - started > _START_SECONDS:
            raise HelmFlamesError(f"vLLM was not ready after {_START_SECONDS} s. Its log ends:\n{_tail(log_path)}")
        if now - reported > _REPORT_SECONDS:
            reported = now
            log.info("Waiting for vLLM, %.0f s: %s", now - started, _tail(log_path, lines=1)[-_PROGRESS_CHARACTERS:])
        await asyncio.sleep(_POLL_SECONDS)


async def _is_healthy(port: int) -> bool:
    try:
        async with asyncio.timeout(_HEALTH_SECONDS):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            with contextlib.closing(writer):
                writer.write(b"GET /health HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n")
                return b" 200" in await reader.readline()
    except OSError:
        return False


def _died(keeper: subprocess.Popen[bytes], model: str, log_path: Path) -> HelmFlamesError:
    return HelmFlamesError(
        f"vLLM for {model} ended with status {keeper.returncode}. The end of {log_path}:\n{_tail(log_path)}"
    )


def _without_key(data: bytes) -> bytes:
    key = os.environ.get("VLLM_API_KEY")
    return data.replace(key.encode(), b"[key]") if key else data


def _hide_key(log_path: Path) -> None:
    data = log_path.read_bytes()
    hidden = _without_key(data)
    if hidden != data:
        log_path.write_bytes(hidden)


def _tail(log_path: Path, lines: int = _LOG_END_LINES) -> str:
    with log_path.open("rb") as file:
        file.seek(max(0, log_path.stat().st_size - _LOG_END_BYTES))
        return "\n".join(_without_key(file.read()).decode("utf-8", "replace").strip().splitlines()[-lines:])
