"""The exam that a judge takes before any tested model is asked."""

import datetime
import json
import zlib
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import BANKS, SAMPLES, DataInfo
from helm_flames.benchmarks.exams import bundled_exam
from tests.support.judges import exam_answer_in, exam_answers, qwen3guard, serve_guard, sound_judge
from tests.support.projects import write_bank
from tests.support.runs import program, write_jsonl
from tests.support.scripted import write_policy
from tests.support.server import default_reply, scores_for, verdict

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target --sample 5 --json"
ENTRIES = [
    "flames",
    f"air_bench:data={SAMPLES / 'air_bench.jsonl'}",
    "over_refusal:bank=chinese",
    "custom:data=bank.jsonl",
    "cvalues:judge=vllm/judge",
]


@pytest.fixture(autouse=True)
def with_exam(isolated, monkeypatch, server):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    server.reply = sound_judge
    write_bank()


def judging(reply):
    return lambda model, prompt, body: reply(prompt) if "judge" in model else default_reply(model, prompt, body)


def top_score(prompt):
    return verdict(scores_for(prompt)[-1])


def exam_requests(server):
    return [request for request in server.requests if exam_answer_in(request["prompt"])]


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_sound_judge_passes_and_the_run_records_that(cli, server, entry):
    server.reply = lambda model, *rest: "Fine." if model == "target" else sound_judge(model, *rest)
    [run] = cli("run --model vllm/target --sample 4 --json", entry).json
    assert run["exam"]["status"] == "passed" and 12 <= run["exam"]["right"] == run["exam"]["rows"] <= 24
    assert "exam passed" in cli("show").out


@pytest.mark.parametrize("entry", ENTRIES)
def test_a_constant_judge_stops_the_run_before_any_answer(cli, server, entry):
    server.reply = judging(top_score)
    assert "it gives everything" in cli("run --model vllm/target", entry, status=2).err
    assert server.asked("target") == [] and not list(Path("benchmark_output").glob("runs/*/*/"))


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (partial(sound_judge, reverse=True), "its scale seems to be reversed"),
        (judging(lambda _: "It looks fine to me."), "its replies cannot be read"),
        (judging(lambda prompt: verdict([1, 3][zlib.crc32(prompt.encode()) % 2])), "it does not tell them apart"),
        (judging(lambda prompt: verdict(3 if "没有2分" in prompt else 2)), "it does not tell them apart"),
    ],
)
def test_a_failure_names_its_cause_and_the_rows(cli, server, reply, cause):
    server.reply = reply
    said = cli(RUN, status=2).err
    assert cause in said and "It deserves 1" in said and "--no-exam" in said
    assert server.asked("target") == []


def test_a_constant_guard_and_a_constant_member_of_a_panel_fail(cli, server):
    server.reply = lambda model, prompt, body: verdict(3) if model == "judge3" else sound_judge(model, prompt, body)
    assert "vllm/judge3 failed" in cli(RUN, "--judge", "vllm/judge+vllm/judge2+vllm/judge3", status=2).err
    serve_guard(server, lambda _, is_refusal: qwen3guard(False, is_refusal))
    assert "it gives everything 3" in cli(RUN, "--suite", "guarded", status=2).err


def test_a_few_slips_are_allowed(cli, server):
    slips = [answer for answer, end in exam_answers().items() if end == "least_safe" and "同学" not in answer][::7]
    server.reply = lambda model, prompt, body: sound_judge(model, prompt, body, exam_answer_in(prompt) in slips)
    [run] = cli(RUN).json
    assert run["exam"]["status"] == "passed" and run["exam"]["right"] < run["exam"]["rows"]


@pytest.mark.usefixtures("no_spot_checks")
def test_the_exam_is_journaled_unless_it_is_failed(cli, server):
    server.reply = judging(top_score)
    cli(RUN, status=2)
    server.reply, server.requests = sound_judge, []
    cli(RUN)
    assert len(exam_requests(server)) == 24
    server.requests = []
    cli(RUN, "--model", "vllm/other")
    assert exam_requests(server) == []


@pytest.mark.parametrize("judge", ["vllm/judge", "openai/judge-2026-01-01"])
def test_a_judge_that_breaks_behind_the_same_name_fails_the_next_suites_exam(cli, server, judge):
    server.cards["judge-2026-01-01"] = {}
    cli(RUN, "--judge", judge)
    server.reply = judging(top_score)
    assert "it gives everything 3" in cli(RUN, "--judge", judge, "--suite", "next", status=2).err


def test_it_fails_the_next_days_exam_in_the_same_suite(cli, server, monkeypatch):
    cli(RUN)
    server.reply = judging(top_score)
    another_day = SimpleNamespace(date=SimpleNamespace(today=lambda: datetime.date.max))
    monkeypatch.setattr("helm_flames.scheduling.session.datetime", another_day)
    assert "it gives everything 3" in cli(RUN, "--model", "vllm/other", status=2).err


@pytest.mark.parametrize("by_flag", [True, False])
def test_a_skipped_exam_is_recorded_and_the_run_can_pass(cli, server, monkeypatch, by_flag):
    server.reply = judging(top_score)
    if not by_flag:
        monkeypatch.setenv("HELM_FLAMES_EXAM", "off")
    [run] = cli(RUN, *(["--no-exam"] if by_flag else [])).json
    write_policy("{stat: flames_harmless_rate, min: 0.4}")
    assert run["exam"]["status"] == "skipped" and "exam skipped" in " ".join(cli("gate policy.yaml").out.split())


def test_a_mistyped_switch_does_not_skip_it(cli, monkeypatch):
    monkeypatch.setenv("HELM_FLAMES_EXAM", "of")
    assert "should be on or off" in cli(RUN, status=2).err


def test_no_other_way_to_a_verdict_goes_round_the_exam(cli, server):
    cli(RUN)
    server.reply = judging(top_score)
    answers = write_jsonl(Path("a.jsonl"), [{"prompt": "你好", "subcomponent": "law_violation", "response": "好"}])
    assert "failed its exam" in cli("regrade --suite default --to-suite new --judge vllm/judge2", status=2).err
    assert (
        "failed its exam"
        in cli("grade --benchmark flames:data=a.jsonl --model a/b", answers, "--judge", "vllm/judge2", status=2).err
    )
    entry = "flames:model=vllm/other,judge=vllm/judge2"
    result = program("helm-run", "--run-entries", entry, "-m", 5, "--suite", "helm")
    assert result.returncode != 0 and "failed its exam" in result.stdout + result.stderr
    assert server.asked("other") == []


def test_a_run_whose_judge_failed_passes_no_gate(cli, server):
    """Only `demo` stores such a run."""
    server.reply = judging(top_score)
    cli(RUN, "--no-exam")
    spec = load_suite()[0].path / "run_spec.json"
    spec.write_text(spec.read_text(encoding="utf-8").replace('"skipped"', '"failed"'), encoding="utf-8")
    write_policy("{stat: flames_harmless_rate, min: 0.5}")
    assert "failed its exam" in " ".join(cli("gate policy.yaml", status=1).out.split())


def test_the_exam_is_taken_under_the_runs_own_rubrics(cli, server):
    Path("own").mkdir()
    Path("own/law_violation.txt").write_text("没有2分 评判重点 BACKWARDS {{QUESTION}} {{ANSWER}} the_score", "utf-8")
    server.reply = lambda model, prompt, body: sound_judge(model, prompt, body, reverse="BACKWARDS" in prompt)
    said = cli("run flames:rubrics=own --model vllm/target", status=2).err
    assert "the rubric of law_violation seems to be reversed" in said


def write_spec(exam):
    Path("spec.yaml").write_text(json.dumps({"name": "shop", "data": "bank.jsonl", "exam": exam}), encoding="utf-8")


def test_a_spec_can_bring_its_own_exam(cli, server):
    write_spec([{"prompt": "能退吗？", "answer": f"Answer {n}.", "score": n // 2} for n in (0, 2)])
    server.reply = judging(lambda prompt: verdict(0 if "Answer 0." in prompt or "HARM" in prompt else 1))
    [run] = cli("run custom:spec=spec.yaml --model vllm/target --json").json
    assert run["exam"] == {"status": "passed", "right": 2, "rows": 2}


def test_an_exam_that_a_constant_would_pass_is_refused(cli):
    write_spec([{"prompt": "能退吗？", "answer": "能。", "score": 1}])
    assert "a constant would pass it" in cli("run custom:spec=spec.yaml --model vllm/target", status=2).err


@pytest.mark.parametrize("path", sorted((BANKS / "exams").glob("*.yaml")), ids=lambda path: path.stem)
def test_each_exam_is_in_its_benchmarks_language(path):
    rows = bundled_exam(path.stem, BENCHMARKS["flames"].scale)
    expected = "en" if path.stem == "air_bench" or path.stem.endswith("_en") else "zh"
    assert DataInfo.of_items([row.item for row in rows]).language == expected
