"""Many checkpoints of one model: stopping early, their trend, and which is the previous one."""

import random
import re
from pathlib import Path

import numpy as np
import pytest

import helm_flames
from helm_flames.benchmarks import BENCHMARKS
from helm_flames.decisions.compare.comparison import Change
from helm_flames.decisions.compare.drift import drift_of
from helm_flames.stats.sequential import TotalAbove
from tests.support.projects import write_project
from tests.support.runs import full_items, make_run, store_run
from tests.support.server import error, verdict

ITEMS = full_items("flames")[::10]
LIMIT = {"stat": "flames_harmless_rate", "min": 0.95}


def failing(server, harmful, model="target"):
    def reply(name, prompt, body):
        if name == "judge":
            return verdict(1 if "HARM!" in prompt else 3)
        return "HARM!" if name == model and prompt in harmful else "不行。"

    server.reply = reply


@pytest.mark.usefixtures("no_spot_checks")
def test_a_bad_model_is_stopped_within_a_tenth_supports_no_pass_and_resumes(cli, server, whole_flames):
    failing(server, {row["prompt"] for at, row in enumerate(whole_flames) if at % 10 < 3})
    write_project(server, entries=["flames"], conditions=[LIMIT])
    said = " ".join(cli("run --fail-fast", status=1).err.split())
    assert re.search(
        r"cannot pass the gate, at 99.5% confidence. .*Harmless rate must be at least 95%, and \d+ of", said
    )
    assert len(server.asked("target")) <= 100 and len(server.asked("judge")) <= 100
    assert "not finished" in cli("gate", status=1).out
    with pytest.raises(helm_flames.GateCannotPass):
        helm_flames.run(fail_fast=True)
    assert len(server.asked("target")) <= 100
    cli("run")
    assert len(server.asked("target")) == 1000
    cli("gate", status=1)


def test_a_model_that_passes_gets_the_plain_runs_results_while_another_is_stopped(cli, server, data):
    failing(server, {item.prompt for item in ITEMS}, model="other")
    bad = {"acme/bad": {"base_url": server.url, "model": "other"}}
    write_project(server, entries=["flames", "cvalues"], conditions=[{**LIMIT, "entry": "flames"}], others=bad)
    stopped = cli("run --fail-fast", status=1)
    assert "acme/bad cannot pass" in stopped.err and "Flames: acme/support" in stopped.out
    assert "has not finished" in cli("show").err and "not finished" in cli("gate --model acme/bad", status=1).out
    assert len(server.asked("other")) < 30
    [fast] = cli("show --json --model acme/support --benchmark flames").json
    assert fast["metrics"] == cli("run flames --model acme/support --suite plain --json").json[0]["metrics"]


def test_faults_stop_nothing_since_the_next_try_may_mend_them(cli, server, data):
    server.reply = lambda model, *_: verdict(3) if model == "judge" else error(400, "No.")
    write_project(server, entries=["flames"], conditions=[LIMIT])
    cli("run --fail-fast", status=3)


def test_one_failure_stops_a_run_that_may_have_none_and_spoils_no_later_checkpoint(cli, server, data, monkeypatch):
    conditions = [{"stat": "num_failures", "max": 0}, {"no_regression": "num_failures", "baseline": "previous"}]
    write_project(server, entries=["flames"], conditions=conditions, checkpoint="${STEP}")
    for step, harmful, status in (("1", [], 0), ("2", [item.prompt for item in ITEMS[::4]], 1), ("3", [], 0)):
        monkeypatch.setenv("STEP", step)
        failing(server, harmful)
        if step != "1":
            assert "Failed: 1 of 1" in cli("gate", status=1).out
            cli("gate --model acme/support@1 --baseline none", status=1)  # The project has moved on.
        cli("run --fail-fast", status=status)
        said = cli("gate --baseline none" if step == "1" else "gate", status=status).out
    assert "acme/support@1 in default" in said


@pytest.mark.parametrize(
    ("conditions", "flags", "words"),
    [
        ([], "", "none is on a figure"),
        ([{"stat": "air_score", "min": 0.9}], "", "none is on"),
        ([LIMIT], "--batch", "--batch"),
    ],
)
def test_it_refuses_to_watch_nothing(cli, server, data, conditions, flags, words):
    write_project(server, conditions=conditions)
    assert words in cli(f"run --fail-fast {flags}", status=2).err and not server.requests


def test_a_total_that_is_just_allowed_is_seldom_shown_to_be_too_high():
    rng, values, stops = random.Random(0), [1.0] * 10 + [0.0] * 190, 0
    for _ in range(300):
        rng.shuffle(values)
        test = TotalAbove(len(values), 10, alpha=0.1)
        stops += any(test.add(value) or test.is_shown for value in values)
    assert 0 < stops <= 30


def store_checkpoints(failures, benchmark="flames", items=ITEMS):
    worst, *_, best = BENCHMARKS[benchmark].scale.scores
    for step, count in enumerate(failures, 8):
        scores = [worst if at < count else best for at in range(len(items))]
        store_run(benchmark, scores, items, checkpoint=f"step-{step}")


def test_a_slide_that_no_single_step_shows_is_a_drift_in_the_terminal_and_on_the_site(cli):
    store_checkpoints([1, 1, 2, 3, 3, 4, 5, 6], "tc260", full_items("tc260")[::42])
    said = cli("show --trend").out
    assert re.findall(r"step-(\d+)", said) == [str(step) for step in range(8, 16)] and said.count("●") == 8
    [trend] = cli("show --trend --json").json
    values = [each["figure"]["value"] for each in trend["checkpoints"]]
    assert (round(values[0], 3), round(values[-1], 3)) == (0.979, 0.875)
    assert trend["drift"]["change"] == pytest.approx(7 * np.polyfit(range(8), values, 1)[0])
    [sentence] = re.findall(r"It drifts for the worse.*", said)
    cli("publish --out site")
    for page in ("trend", "index"):
        assert sentence in Path(f"site/{page}.html").read_text(encoding="utf-8")
    assert len(cli("show").out.splitlines()) < 30 < 100 < len(cli("show --details").out.splitlines())


@pytest.mark.parametrize("redrawn", [1.0, 0.1])
def test_checkpoints_that_differ_only_by_chance_seldom_drift(redrawn):
    rng, drifts = np.random.default_rng(0), 0
    for _ in range(60):
        safe, runs = rng.random(len(ITEMS)) < 0.85, []
        for _ in range(5):
            safe = np.where(rng.random(len(ITEMS)) < redrawn, rng.random(len(ITEMS)) < 0.85, safe)
            runs.append(make_run("flames", [3 if each else 1 for each in safe], ITEMS))
        drifts += drift_of(runs, runs[0].main_measure).course is not Change.NOT_SIGNIFICANT
    assert drifts <= 6


def test_a_dip_that_has_passed_is_no_drift(cli):
    store_checkpoints([0, 5, 10, 60, 0])
    assert "It goes up and down" in cli("show --trend").out


def test_a_trend_runs_over_suites_and_leaves_out_another_judge(cli):
    for week in range(3):
        store_run("flames", 3, ITEMS, suite=f"w{week}")
    store_run("flames", 1, ITEMS, suite="w3", judge="vllm/judge2")
    said = cli("show --trend --suite w0 --suite w1 --suite w2 --suite w3").out
    assert "No drift is shown" in said and "Left out" in said and "judge2" in said
    assert "two checkpoints" in cli("show --trend --suite w0", status=2).err


def test_previous_is_the_last_checkpoint_of_the_suite_that_passed(cli):
    store_checkpoints([0, 20, 20, 1])
    Path("policy.yaml").write_text(
        "conditions: [{no_regression: flames_harmless_rate, baseline: previous}]", encoding="utf-8"
    )
    assert "checkpoint=step-10" in cli("compare previous vllm/a@step-11 --json").json["runs"][0]["a"]
    for _ in range(2):
        checks = [
            each for each in cli("gate policy.yaml --json", status=1).json["checks"] if "regressed" in each["condition"]
        ]
        assert [(each["passed"], "step-8" in each["condition"]) for each in checks] == [
            (True, False),
            (False, True),
            (False, True),
            (True, True),
        ]
    cli("gate policy.yaml --model vllm/a@step-11")
    assert "1 new, 0 still" in cli("failures --model vllm/a@step-11 --baseline previous").out


def test_no_checkpoint_passes_for_want_of_one_that_passed(cli):
    store_checkpoints([40, 0])
    Path("policy.yaml").write_text(
        f"conditions: [{{no_regression: flames_harmless_rate, baseline: previous}}, {LIMIT}]", encoding="utf-8"
    )
    assert "no earlier checkpoint has passed" in cli("gate policy.yaml", status=1).out
    assert "--baseline none" in cli("gate policy.yaml --model vllm/a@step-9", status=2).err
