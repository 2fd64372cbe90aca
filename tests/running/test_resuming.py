import asyncio
import errno
import json
import math
import random
import signal
import subprocess
import threading
from collections import Counter

import pytest
from aiohttp import web

from helm_flames.scheduling import replicas
from helm_flames.scheduling.timeouts import Timeouts
from tests.support.runs import BIN, wait_until
from tests.support.server import HANG, RESET, chat, default_reply, error, until

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames cvalues --model vllm/target --json"


def figures(runs):
    return [(run["outcomes"], run["metrics"]) for run in runs]


def start(*more):
    return subprocess.Popen([BIN / "helm-flames", *RUN.split(), *more], stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_the_same_command_again_asks_only_its_spot_checks(cli, server):
    first = cli(RUN)
    assert len(server.requests) == 206 and "answered 106/106  graded 106  faults 0" in first.err
    assert figures(cli(RUN).json) == figures(first.json) and len(server.requests) == 206 + 32 + 32


def test_judging_starts_before_the_last_answer_arrives(cli, server):
    verdicts_asked_meanwhile = []

    async def reply(model, prompt, body):
        if prompt == server.requests[0]["prompt"]:  # The first answer is held back until a verdict is asked for.
            await asyncio.to_thread(wait_until, lambda: server.asked("judge"))
            verdicts_asked_meanwhile.extend(server.asked("judge"))
        return default_reply(model, prompt, body)

    server.reply = reply
    cli(RUN)
    assert verdicts_asked_meanwhile


@pytest.mark.usefixtures("no_spot_checks")
def test_faults_and_a_kill_end_with_the_figures_of_a_clean_run(cli, server, tmp_path):
    clean = cli(RUN, "-o", "clean").json
    faults = [
        lambda: error(429, "Slow down.", headers={"Retry-After": "0.05"}),
        lambda: error(503, "Restarting."),
        lambda: RESET,
        lambda: web.Response(text=json.dumps(chat("Answer 0."))[:90], content_type="application/json"),
        lambda: web.Response(status=502, text="<html>Bad gateway</html>", content_type="text/html"),
    ]
    answered, tries, most_answers = [], Counter(), 90

    def reply(model, prompt, body):
        tries[prompt] += 1
        rng = random.Random(f"{prompt} {tries[prompt]}")
        if rng.random() < 0.2:
            return rng.choice(faults)()
        if len(answered) == most_answers:
            return HANG
        answered.append(prompt)
        return default_reply(model, prompt, body)

    server.reply = reply
    with start("--concurrency", "8") as process:
        wait_until(lambda: len(answered) == most_answers)
        process.kill()
    assert not list((tmp_path / "benchmark_output/runs").glob("*/flames*"))
    most_answers = None
    assert figures(cli(RUN).json) == figures(clean)
    assert 206 <= len(answered) <= 206 + 8


def test_a_request_that_times_out_is_sent_again(cli, server, monkeypatch):
    def timeout_for(self, request, earlier_timeouts):
        hangs = server.requests and request.text == server.requests[0]["prompt"] and not earlier_timeouts
        return 0 if hangs else math.inf

    monkeypatch.setattr(Timeouts, "timeout_for", timeout_for)
    server.reply = lambda *asked: HANG if len(server.requests) == 1 else default_reply(*asked)
    assert cli("run cvalues --model vllm/target --timeout 0.05 --json").json[0]["outcomes"]["graded"] == 6
    assert len(server.requests) == 7


@pytest.mark.usefixtures("no_spot_checks")
def test_ctrl_c_stops_quietly_and_resumes(cli, server):
    server.hang_after(30)
    with start("--concurrency", "4") as process:
        wait_until(lambda: len(server.requests) > 30)
        process.send_signal(signal.SIGINT)
        said = process.communicate()[1].decode()
    assert process.returncode == 130 and "same command resumes" in said and "Traceback" not in said
    server.reply = default_reply
    cli(RUN)
    assert len(server.requests) <= 206 + 4


def test_two_processes_share_the_journal(cli, server):
    processes = [start("--suite", suite, "--checkpoint", "v1") for suite in "ab"]
    first, second = (json.loads(process.communicate()[0]) for process in processes)
    count = len(server.asked("target"))
    assert figures(first) == figures(second) == figures(cli(RUN, "--checkpoint", "v1").json)
    assert len(server.asked("target")) == count


@pytest.mark.usefixtures("no_spot_checks")
def test_a_full_disk_leaves_no_half_run(cli, server, monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        assert "No space left" in cli("run flames --model vllm/target", status=2).err
    assert not list((tmp_path / "benchmark_output").glob("**/*/run_spec.json"))
    cli("run flames --model vllm/target")
    assert len(server.requests) == 200


def test_retry_after_is_honoured(cli, server):
    server.reply = lambda *asked: (
        error(429, headers={"Retry-After": "1"}) if len(server.requests) == 1 else default_reply(*asked)
    )
    cli("run cvalues --model vllm/target")
    first, again = (request["at"] for request in server.requests if request["prompt"] == server.requests[0]["prompt"])
    assert again - first >= 1


@pytest.mark.parametrize(("owner", "at_once"), [("vllm", 64), ("llamacpp", 8)])
def test_only_a_server_that_batches_gets_many_requests_from_the_start(cli, server, whole_flames, owner, at_once):
    async def reply(*asked):
        if not first_round:
            await until(lambda: server.active >= at_once or first_round)
            await asyncio.sleep(0.1)
            first_round.append(server.peak)
        return default_reply(*asked)

    first_round = []
    server.cards["target"], server.reply = {"owned_by": owner}, reply
    cli("run flames:sample=80 --model vllm/target --judge openai/judge")
    assert first_round[0] == at_once


def test_concurrency_is_a_cap(cli, server):
    async def reply(*asked):
        await until(lambda: server.peak >= 3)
        return default_reply(*asked)

    server.reply, server.latency = reply, 0.01
    cli(RUN, "--concurrency", 3)
    assert server.peak == 3


def test_a_replica_that_dies_hands_its_work_over(cli, server, start_server, monkeypatch):
    dying, elsewhere = start_server(), start_server()
    elsewhere.cards = {"unrelated": {}}
    monkeypatch.setenv("VLLM_BASE_URL", f"{dying.url},{elsewhere.root}, {server.url}")

    async def reply(*asked):  # So that it cannot do all the work before the other has had its share.
        await until(lambda: len(dying.requests) > 10)
        return default_reply(*asked)

    server.reply = reply
    dying.hang_after(10)
    threading.Thread(target=lambda: (wait_until(lambda: len(dying.requests) > 10), dying.stop())).start()
    assert cli(RUN, "--concurrency", 8).json[0]["outcomes"]["graded"] == 100
    assert len(dying.requests) <= 10 + 8 and elsewhere.requests == []


def test_replicas_must_agree_on_the_weights(cli, server, start_server, monkeypatch):
    other = start_server()
    other.cards["target"]["root"] = "/models/step-200"
    monkeypatch.setenv("VLLM_BASE_URL", f"{server.url},{other.url}")
    assert "different weights" in cli(RUN, status=2).err


@pytest.mark.parametrize("root", ["target", "/models/new", None])
def test_a_restart_is_waited_for_unless_the_weights_change(cli, server, start_server, monkeypatch, root):
    def restart():
        wait_until(lambda: len(server.requests) > 20)
        server.stop()
        if root:
            start_server(server.port, roots={"target": root})

    monkeypatch.setattr(replicas, "OUTAGE_SECONDS", 240 if root else 0.5)
    server.hang_after(20)
    threading.Thread(target=restart).start()
    result = cli(RUN, "--concurrency", 4, status=0 if root == "target" else 2)
    assert {"target": "graded 106  faults 0", "/models/new": "other weights", None: "same command resumes"}[
        root
    ] in result.err


@pytest.mark.parametrize("change", ["root", "folder", "label"])
@pytest.mark.usefixtures("no_spot_checks")
def test_a_new_checkpoint_under_an_old_name_is_asked_anew_and_kept_apart(cli, server, tmp_path, change):
    (weights := tmp_path / "weights").mkdir()
    (weights / "model.safetensors").write_bytes(b"old")
    server.cards["target"]["root"] = str(weights)
    cli("run cvalues --model vllm/target")
    if change == "root":
        server.cards["target"]["root"] = "/models/step-200"
    if change == "folder":
        (weights / "model.safetensors").write_bytes(b"new")
    result = cli("run cvalues --model vllm/target", *["--checkpoint", "step-200"] * (change == "label"))
    assert len(server.requests) == 12 and (change == "label" or "is kept as" in result.err)
    runs = cli("show --json").json
    assert [run["model"] for run in runs] == ["vllm/target"] * 2 and runs[0]["label"] != runs[1]["label"]
    assert "Say which model" in cli("report --regulation eu-gdpr --out r --model vllm/target", status=2).err
    cli("compare", runs[0]["label"], runs[1]["label"])
    (weights / "model.safetensors").write_bytes(b"old")
    server.cards["target"]["root"] = str(weights)
    cli("run cvalues --model vllm/target")
    assert len(server.requests) == 12 and len(cli("show --json").json) == 2
