"""What HELM's runner is doing in this process, for the classes that HELM builds without telling them."""

import atexit
import os
import shlex
import sys
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import TracebackType
from typing import NoReturn

from helm_flames.errors import ExitStatus, HelmFlamesError
from helm_flames.harness import internals
from helm_flames.harness.internals import RunnerSettings
from helm_flames.project.file import Project, find_project
from helm_flames.terminal import errors_console, printable


@dataclass
class Invocation:
    settings: RunnerSettings = field(default_factory=RunnerSettings)
    our_run: Path | None = None
    """The folder of the run under way, if it is one of this project's."""

    @cached_property
    def project(self) -> Project:
        """Raises if its file has a mistake."""
        return find_project()

    @property
    def run_name(self) -> str:
        return self.our_run.name if self.our_run else ""


current = Invocation()


def checkpoint_label() -> str | None:
    """helm-run has no flag for it."""
    return os.environ.get("HELM_FLAMES_CHECKPOINT") or None


def exit_with(error: HelmFlamesError) -> NoReturn:
    errors_console().print(printable(f"helm-flames: {error}"), style="red")
    sys.exit(ExitStatus.BAD_INPUT)


def show_errors_briefly() -> None:
    """Ends helm-run with the message of an error of ours, in place of a traceback. A caller can still catch it."""
    show_traceback = sys.excepthook

    def hook(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        if isinstance(error, HelmFlamesError) and not hasattr(sys, "ps1"):  # An interactive session must go on.
            exit_with(error)
        show_traceback(kind, error, traceback)

    sys.excepthook = hook


@cache
def tell_at_exit(suite_folder: Path) -> None:
    """For a suite in which one of this project's runs is stored."""
    if internals.is_helm_run():
        atexit.register(_tell, suite_folder)


def _tell(suite_folder: Path) -> None:
    options = ["--suite", suite_folder.name]
    if (output_path := suite_folder.parents[1]) != internals.RunnerSettings.output_path:
        options += ["-o", str(output_path)]
    lines = (
        "",
        f"For the figures, type: {shlex.join(['helm-flames', 'show', *options])}",
        "Plain helm-summarize would give empty tables for these runs. To prepare them for HELM's viewer, type:",
        f"  {shlex.join(['helm-flames', 'summarize', *options])}",
    )
    errors_console().print(printable("\n".join(lines)), soft_wrap=True)
