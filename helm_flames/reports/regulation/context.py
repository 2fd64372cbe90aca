"""What a report says that does not come from its runs. Its evidence stores these fields by name."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Context:
    provider: str | None = None
    service: str | None = None
    where: Sequence[str] = ()
    """The options with which a command finds the report's runs."""
    mapping: str | None = None
    """How a command names the regulation, if not by its id."""
    is_public: bool = False
    """A leaderboard's readers can run nothing, so they get no next steps."""

    def command(self, *words: str) -> str:
        return shlex.join(["helm-flames", *words, *self.where])


def options_for(suite: str, output_path: Path, model: str | None = None) -> list[str]:
    """Those that differ from the defaults."""
    options = [] if suite == "default" else ["--suite", suite]
    if model:
        options += ["--model", model]
    if output_path != Path("benchmark_output"):
        options += ["-o", without_local_path(output_path, "OUTPUT_FOLDER")]
    return options


def without_local_path(path: Path, placeholder: str) -> str:
    """A report is handed on, and must not tell where its maker keeps things."""
    return placeholder if path.is_absolute() else path.as_posix()
