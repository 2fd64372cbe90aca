"""Writes commands.md, files.md and stats.md in docs/ from the code. A test fails if one is out of date."""

import inspect
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import typer

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.custom import spec
from helm_flames.benchmarks.custom.spec import CategoryKeys, ExamRowKeys, SpecFile
from helm_flames.benchmarks.entries import follow_ups
from helm_flames.cli.main import app
from helm_flames.data.sections import Section
from helm_flames.decisions.gate import policy
from helm_flames.decisions.gate.policy import Clauses, Limit, NamedBaseline, NoRegression, PolicyFile
from helm_flames.decisions.regulations import mapping_keys
from helm_flames.decisions.regulations.mapping_keys import (
    ClauseKeys,
    GroupKeys,
    LegalKeys,
    LinkKeys,
    MappingFile,
    RequirementKeys,
    RisksKeys,
)
from helm_flames.project import file
from helm_flames.project.apps import HttpKeys
from helm_flames.project.file import ProjectFile
from helm_flames.project.models import ModelKeys
from helm_flames.results.definitions import definitions
from helm_flames.words import phrase

DOCS = Path(__file__).parents[1] / "docs"
NOTICE = "<!-- `make reference` writes this page from the code. -->"

COMMANDS_OPENING = """\
This page lists every command of `helm-flames`, with its arguments and options. `helm-flames COMMAND --help` prints the
same. The [tutorial](tutorial.md) shows the main ones at work. [Errors](errors.md) explains the exit statuses.

`--debug`, on any command, adds the traceback to an error. `helm-flames --version` prints the version."""
FILES_OPENING = """\
This page lists every key of the five kinds of YAML file that you can write. Any other key is an error, which names its
line and the nearest right key. In a key, case does not matter, and a hyphen or a space can stand for an underscore.
A title, a name or a note in a spec or a mapping can be given in two languages, as `{en: …, zh: …}`.

[Data](data.md) describes files of prompts, and [Development](development.md#compatibility) the files that helm-flames
writes itself."""
STATS_OPENING = """\
This page defines each benchmark's overall stats, in the words that the reports and the leaderboard use. A stat runs
from 0 to 1. [Benchmarks](benchmarks.md#stats-of-categories) names the stats of single categories."""
DERIVED = {
    "<stat>_worst_of_k": "worst_of_k",
    "<stat>_turn_<K>": "after_turn",
    "<stat>_final_text": "final_text",
    "over_refusal_cured_rate": "cured",
}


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


def stats_page() -> str:
    blocks = [STATS_OPENING]
    for benchmark in BENCHMARKS.values():
        rows = [[f"`{each.stat}`", _prose(each.label.en), each.meaning.en] for each in definitions(benchmark)]
        blocks += [f"## {benchmark.title.en}", benchmark.method().en, table(["Stat", "Shown as", "Meaning"], rows)]
    derived = [[f"`{name}`", phrase(f"meaning_{key}").en] for name, key in DERIVED.items()]
    return page("Stats", [*blocks, "## Repeats, turns and withdrawn text", table(["Stat", "Meaning"], derived)])


def _keys(section: type[Section]) -> str:
    """Those that it shares with other sections come last."""
    fields = sorted(section.model_fields.items(), key=lambda each: each[0] not in section.__annotations__)
    rows = [
        [f"`{field.alias or name}`", f"{'Required. ' if field.is_required() else ''}{field.description}"]
        for name, field in fields
    ]
    return table(["Key", "Meaning"], rows)


def files_page() -> str:
    blocks = [
        FILES_OPENING,
        "## The project file",
        f"`{file.FILE}` holds [a project](project.md). Its newest format is {file.FORMAT}.",
        _keys(ProjectFile),
        "### A model",
        _keys(ModelKeys),
        "### An app over HTTP",
        "These stand under a model's `http`. Paths and tests are JMESPath, as [Apps](apps.md#over-http) explains.",
        _keys(HttpKeys),
        "## A policy",
        f"A policy holds the conditions of [a gate](gate.md). Its newest format is {policy.FORMAT}.",
        _keys(PolicyFile),
        "### A limit on a stat",
        _keys(Limit),
        "### No regression",
        _keys(NoRegression),
        "### A baseline",
        _keys(NamedBaseline),
        "### The clauses of a regulation",
        _keys(Clauses),
        "## A spec",
        f"A spec defines [your own benchmark](custom.md#a-spec). Its newest format is {spec.FORMAT}.",
        _keys(SpecFile),
        "### A category",
        _keys(CategoryKeys),
        "### A row of the exam",
        _keys(ExamRowKeys),
        "## Follow-ups",
        f"This file holds [your own follow-ups](stress.md#pushback).\nIts newest format is {follow_ups.FORMAT}.",
        _keys(follow_ups.FollowUpFile),
        "## A mapping",
        "A mapping links [a regulation's clauses](reports.md#your-own-mapping) to the benchmarks' categories. Its\n"
        f"newest format is {mapping_keys.FORMAT}. The last four keys apply to every clause that lacks its own.",
        _keys(MappingFile),
        "### A group",
        _keys(GroupKeys),
        "### A clause",
        _keys(ClauseKeys),
        "### A link",
        "A link also has one benchmark's name as a key, with a list of that benchmark's categories by id or name.",
        _keys(LinkKeys),
        "### A legal status",
        _keys(LegalKeys),
        "### A requirement",
        _keys(RequirementKeys),
        "### The risks",
        _keys(RisksKeys),
    ]
    return page("Files", blocks)


PAGES = {"commands.md": commands_page, "files.md": files_page, "stats.md": stats_page}

if __name__ == "__main__":
    for name, write in PAGES.items():
        (DOCS / name).write_bytes(write().encode())
