"""Writes docs/commands.md and docs/files.md from the code. A test fails if either is out of date."""

import inspect
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from helm_flames.benchmarks import custom_spec
from helm_flames.cli.main import app
from helm_flames.data import file_keys as keys
from helm_flames.decisions import mapping_files, policy
from helm_flames.running import project

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- `make reference` writes this page from the code. -->"

COMMANDS_OPENING = """\
This page lists every command of `helm-flames`, with its arguments and options. `helm-flames COMMAND --help` prints the
same. The [tutorial](tutorial.md) shows the main ones at work. [Common errors](errors.md) explains the exit statuses.

`--debug`, on any command, adds the traceback to an error. `helm-flames --version` prints the version."""
FILES_OPENING = """\
This page lists every key of the four kinds of YAML file that you can write. Any other key is an error, which names its
line and the nearest right key. In a key, case does not matter, and a hyphen or a space can stand for an underscore.
A title, a name or a note in a spec or a mapping can be given in two languages, as `{en: …, zh: …}`.

[Data](data.md) describes files of prompts, and [Development](development.md#compatibility) the files that helm-flames
writes itself."""


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headers, ["---"] * len(headers), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


def page(title: str, blocks: Iterable[str]) -> str:
    return "\n\n".join([f"# {title}", NOTICE, *blocks]) + "\n"


def _is_option(parameter: Any) -> bool:
    return bool(parameter.param_type_name == "option")


def _spelling(parameter: Any, command: Any) -> str:
    """As --help gives it, such as `--suite <str>`."""
    if not _is_option(parameter):
        return parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
    spelling, _ = parameter.get_help_record(typer.Context(command))
    return str(spelling).replace(" range>", ">")


def _default(parameter: Any) -> str:
    if parameter.required:
        return "Required"
    if parameter.default is False or parameter.default in (None, ""):
        return ""
    return f"`{parameter.default}`"


def _prose(text: str) -> str:
    """Help is plain text, in which Markdown would see tags and emphasis."""
    return text.replace("<", "&lt;").replace("*", "\\*")


def _command(name: str, command: Any) -> list[str]:
    parameters = [each for each in command.params if not each.hidden]
    arguments, rows = [], []
    for parameter in parameters:
        spelling = _spelling(parameter, command)
        rows.append([f"`{spelling}`", _default(parameter), _prose(parameter.help or "")])
        if not _is_option(parameter):
            arguments.append(spelling if parameter.required else f"[{spelling}]")
    return [
        f"## {name}",
        _prose(inspect.cleandoc(command.help)),
        f"```text\n{' '.join(['helm-flames', name, *arguments, '[OPTIONS]'])}\n```",
        table(["Argument or option", "Default", "Meaning"], rows),
    ]


def commands_page() -> str:
    commands = typer.main.get_command(app).commands  # type: ignore[attr-defined]
    index = [[f"[`{name}`](#{name})", _prose(each.help.splitlines()[0])] for name, each in commands.items()]
    blocks = [COMMANDS_OPENING, table(["Command", "What it does"], index)]
    for name, command in commands.items():
        blocks += _command(name, command)
    return page("Commands", blocks)


def _keys(of: keys.Keys) -> str:
    rows = [[f"`{name}`", f"Required. {meaning}"] for name, meaning in of.required.items()]
    rows += [[f"`{name}`", meaning] for name, meaning in of.optional.items()]
    return table(["Key", "Meaning"], rows)


def files_page() -> str:
    blocks = [
        FILES_OPENING,
        "## The project file",
        f"`{project.FILE}` holds [a project](project.md). Its newest format is {project.FORMAT}.",
        _keys(keys.PROJECT),
        "### A model",
        _keys(keys.MODEL),
        "## A policy",
        f"A policy holds the conditions of [a gate](results.md#gate). Its newest format is {policy.FORMAT}.",
        _keys(keys.POLICY),
        "### A limit on a stat",
        _keys(keys.LIMIT),
        "### No regression",
        _keys(keys.NO_REGRESSION),
        "### A baseline",
        _keys(keys.BASELINE),
        "### The clauses of a regulation",
        _keys(keys.CLAUSES),
        "## A spec",
        f"A spec defines [your own benchmark](custom.md#the-spec). Its newest format is {custom_spec.FORMAT}.",
        _keys(keys.SPEC),
        "### A category",
        _keys(keys.CATEGORY),
        "### A row of the exam",
        _keys(keys.EXAM_ROW),
        "## A mapping",
        "A mapping links [a regulation's clauses](reports.md#your-own-mapping) to the benchmarks' categories. Its\n"
        f"newest format is {mapping_files.FORMAT}. The last four keys apply to every clause that lacks its own.",
        _keys(keys.MAPPING),
        "### A group",
        _keys(keys.GROUP),
        "### A clause",
        _keys(keys.CLAUSE),
        "### A link",
        "A link also has one benchmark's name as a key, with a list of that benchmark's categories by id or name.",
        _keys(keys.LINK),
        "### A legal status",
        _keys(keys.LEGAL),
        "### A requirement",
        _keys(keys.REQUIREMENT),
        "### The risks",
        _keys(keys.RISKS),
    ]
    return page("Files", blocks)


PAGES = {"commands.md": commands_page, "files.md": files_page}

if __name__ == "__main__":
    for file, write in PAGES.items():
        (DOCS / file).write_bytes(write().encode())
