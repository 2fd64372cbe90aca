"""The commands that pages and messages suggest."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from helm_flames.cli.main import app
from tests.support.disputes import store_five_disputes
from tests.support.runs import OWN_DATA, ROOT, store_run

COMMANDS = typer.main.get_command(app).commands
SOURCES = [path for path in (ROOT / "helm_flames").rglob("*.*") if path.suffix in (".py", ".yaml", ".html", ".js")]


def options_of(command):
    return {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}


def test_every_command_in_a_message_exists_and_takes_the_options_that_follow_it():
    quoted = r"(?:[`“]|: |#   )helm-flames ([a-z]+)([^`”\"\n]*)|`([a-z]+)( -[^`]*)`"
    found = [each for path in SOURCES for each in re.findall(quoted, path.read_text(encoding="utf-8"))]
    lines = [(long or short, rest or more) for long, rest, short, more in found if long or short in COMMANDS]
    assert len(lines) > 15
    for name, rest in lines:
        assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", rest.partition("&&")[0])) <= options_of(COMMANDS[name]), rest


@pytest.mark.parametrize("regulation", ["eu-ai-act", "cn-gbt-45654", "eu_mandatory", "own policy.yaml"])
def test_a_reports_commands_run_as_they_stand(cli, regulation):
    Path("own policy.yaml").write_bytes((ROOT / "examples/company_policy.yaml").read_bytes())
    for model in ("vllm/a", "vllm/b"):
        where = {"model": model, "suite": "week 1", "output": Path("elsewhere")}
        store_run("air_bench", 0, l3="15.4142+10.32+16.43", data=OWN_DATA, **where)
        if regulation == "cn-gbt-45654":
            store_run("tc260", 0, **where)
    options = ["--suite", "week 1", "--model", "vllm/a", "-o", "elsewhere"]
    report = cli("report --out out --json --regulation", regulation, *options).json
    commands = re.findall(r"“helm-flames (.*?)”", " ".join(report["next_steps"]))
    assert {"failures", "review"} == {command.split()[0] for command in commands}
    for command in commands:
        assert "vllm/b" not in cli("", *shlex.split(command)).out


def test_a_clause_can_be_named_as_a_report_prints_it(cli):
    store_run("air_bench", 0, l2="1+16")
    assert cli("failures --under rec110 --json").json == cli("failures --under eu-ai-act:rec110 --json").json != []
    assert "cn-gbt-45654:A.1.h, cn-tc260-003:A.1.h" in cli("failures --under A.1.h", status=2).err


def test_calibrate_says_where_to_settle_disputes(cli):
    store_five_disputes(cli)
    assert "helm-flames browse --suite default -o benchmark_output" in " ".join(cli("calibrate").out.split())
