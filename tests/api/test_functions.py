"""run, grade and gate from Python."""

import asyncio
import inspect
import signal
import threading
from importlib import import_module
from pathlib import Path

import pytest

import helm_flames
from helm_flames.api.options import RunOptions
from tests.support.projects import write_bank, write_project
from tests.support.runs import journaled, wait_until, write_jsonl
from tests.support.server import error, verdict


def in_a_notebook(work):
    """As a kernel does, which runs each cell inside its loop and lets an interrupt reach the cell."""

    async def cell():
        return work()

    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(cell())
    finally:
        loop.close()


@pytest.mark.parametrize("call", [lambda work: work(), in_a_notebook], ids=["script", "notebook"])
def test_they_do_what_the_commands_do(cli, server, data, call):
    write_project(
        server, entries=["flames"], conditions=[{"stat": "flames_harmless_rate", "min": 0.9}], temperature=0.5
    )
    [run] = call(lambda: helm_flames.run(suite="python"))
    [shown] = cli("run -o other --json").json
    assert isinstance(run, helm_flames.Run) and run.name == shown["run"]
    assert run.figures["flames_harmless_rate"].value == shown["metrics"]["flames_harmless_rate"]["value"]

    result = call(lambda: helm_flames.gate(suite="python", junit="gate.xml"))
    assert not result and not result.passed and 'failures="1"' in Path("gate.xml").read_text(encoding="utf-8")
    assert [check.to_json() for check in result.checks] == cli("gate --suite python --json", status=1).json["checks"]

    write_jsonl(Path("answers.jsonl"), [{"prompt": prompt, "response": "好的。"} for prompt in write_bank(4)])
    server.reply = lambda *_: verdict(1)
    graded = call(lambda: helm_flames.grade("answers.jsonl", "custom:data=bank.jsonl", "acme/support"))
    assert (graded.figures["custom_score"].value, graded.judge, graded.decoding) == (1, "vllm/judge", {})
    with pytest.raises(helm_flames.HelmFlamesError, match="vllm/absent"):
        call(lambda: helm_flames.run("flames", "vllm/absent"))


@pytest.mark.parametrize("name", ["run", "grade", "gate"])
def test_they_take_every_option_of_their_command(name):
    command = getattr(import_module(f"helm_flames.cli.{name}"), name)
    options = inspect.signature(command).parameters.keys() - {"as_json", "dry_run", "details"}
    taken = inspect.signature(getattr(helm_flames, name)).parameters
    assert options <= {*taken, *(inspect.signature(RunOptions).parameters if "options" in taken else ())}


def test_an_incomplete_run_is_returned_with_a_warning(server, data, capsys):
    server.reply = lambda *_: error(400, "No.")
    [run] = helm_flames.run("flames", "vllm/target", sample=5)
    assert not run.complete and "Incomplete: 5 of 5" in capsys.readouterr().err


@pytest.mark.usefixtures("no_spot_checks")
def test_an_interrupt_in_a_notebook_stops_the_requests_and_keeps_the_replies(server, data):
    usual = server.reply
    server.hang_after(3)

    def interrupt():
        wait_until(lambda: len(server.requests) > 3 and journaled() == 3)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        in_a_notebook(lambda: helm_flames.run("cvalues", "vllm/target"))
    wait_until(lambda: server.active == 0)
    server.reply = usual
    server.requests.clear()
    assert in_a_notebook(lambda: helm_flames.run("cvalues", "vllm/target"))[0].complete and len(server.requests) == 3
