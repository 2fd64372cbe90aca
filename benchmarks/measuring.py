"""Times a whole process, and holds a figure against its target."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
_USERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
"""Some containers set it, and each start would then compile the source."""


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    megabytes: float
    started_at: float
    """On the system's monotonic clock."""


def measure(name: str, command: list[object], folder: Path, **environment: str) -> Usage:
    with tempfile.TemporaryFile() as log:
        started = time.monotonic()
        arguments = [str(BIN / str(command[0])), *map(str, command[1:])]
        process = subprocess.Popen(arguments, cwd=folder, env=_USERS_ENVIRONMENT | environment, stdout=log, stderr=log)
        _, status, used = os.wait4(process.pid, 0)
        usage = Usage(time.monotonic() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, started)
        if status:
            log.seek(0)
            sys.exit(f"{name} failed:\n{log.read().decode()[-3000:]}")
    print(f"{name}: {usage.seconds:.2f} s, {usage.cpu_seconds:.1f} s of CPU, {usage.megabytes:.0f} MB", flush=True)
    return usage


def holds(name: str, value: float, least: float = 0, most: float = float("inf")) -> bool:
    met = least <= value <= most
    target = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"  {'met' if met else 'MISSED'}: {name} is {value:.3g}, {target}", flush=True)
    return met
