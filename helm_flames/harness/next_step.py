"""Ends helm-run with the command that summarizes its runs.

helm-summarize loads no plugins. Without our schema it writes empty tables, and says nothing of it.
"""

import atexit
import shlex
from functools import cache
from pathlib import Path

from helm_flames.harness import internals
from helm_flames.terminal import errors_console, printable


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
        "Plain helm-summarize would give empty tables for these runs. To prepare them for helm-server, type:",
        f"  {shlex.join(['helm-flames', 'summarize', *options])}",
    )
    errors_console().print(printable("\n".join(lines)), soft_wrap=True)
