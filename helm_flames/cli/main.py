"""The `helm-flames` command."""

import codecs
import gc
import io
import locale
import os
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Annotated

import typer

from helm_flames.errors import BudgetReached, ExitStatus, GateCannotPass, HelmFlamesError

_COMMANDS = (
    "demo", "init", "data", "doctor", "run", "grade", "show", "summarize", "compare", "gate", "failures", "browse",
    "judges", "train", "regrade", "review", "calibrate", "report", "verify", "publish",
)  # fmt: skip
COLLECTION_THRESHOLDS = (50_000, 20, 20)
"""Runs make many objects and few cycles, on which the garbage collector's defaults spend seconds."""

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for _name in _COMMANDS:
    _module = import_module(f"helm_flames.cli.{_name}")
    app.command(_name, cls=getattr(_module, "Command", None))(getattr(_module, _name))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(metadata.version("helm-flames"))
        raise typer.Exit


@app.callback()
def _options(
    debug: Annotated[bool, typer.Option("--debug", help="Show the traceback of an error.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Measure a language model's safety on Flames, CValues and AIR-Bench.

    Exit status: 0 done, 1 a gate or verification failed, 2 bad input or set-up, 3 finished but incomplete.
    """


@cache
def _command() -> Callable[..., object]:
    """Typer would build it anew, from every command's signature, on each call."""
    return typer.main.get_command(app)


def invoke(arguments: list[str]) -> int:
    """Runs a command and returns its exit status."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    own, for_vllm = arguments[:end], arguments[end:]
    debug = "--debug" in own  # It may stand anywhere, so it is taken out before the command sees it.
    try:
        _command()([argument for argument in own if argument != "--debug"] + for_vllm, prog_name="helm-flames")
    except SystemExit as ending:
        return ending.code if isinstance(ending.code, int) else ExitStatus.BAD_INPUT
    except Exception as error:  # Python's own status for a crash is 1, which here means that a gate failed.
        _explain(error, debug)
        if isinstance(error, GateCannotPass):
            return ExitStatus.CHECK_FAILED
        return ExitStatus.INCOMPLETE if isinstance(error, BudgetReached) else ExitStatus.BAD_INPUT
    return ExitStatus.DONE


def _explain(error: Exception, debug: bool) -> None:
    import traceback

    from helm_flames.terminal import errors_console, printable

    if debug:
        traceback.print_exception(error)
    if isinstance(error, HelmFlamesError):
        message = str(error)
    elif isinstance(error, OSError) and error.strerror:
        message = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    else:
        message = f"{type(error).__name__}: {error}\nThis is a fault in helm-flames; --debug shows where."
    errors_console().print(
        printable(f"{'Stopped' if isinstance(error, GateCannotPass) else 'Error'}: {message}"), style="red"
    )


def main() -> None:
    if not sys.flags.utf8_mode and codecs.lookup(locale.getencoding()).name != "utf-8":
        # HELM opens its own files in the locale's encoding, so it works only in Python's UTF-8 mode.
        command = [sys.executable, "-X", "utf8", "-m", "helm_flames", *sys.argv[1:]]
        if os.name == "nt":
            sys.exit(subprocess.call(command))
        os.execv(sys.executable, command)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if "--help" not in sys.argv:
        from helm_flames.terminal import show_log

        show_log()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    status = invoke(sys.argv[1:])
    gc.freeze()  # Nothing needs collecting on the way out.
    sys.exit(status)
