"""`--judge light`, on mild stand-ins for the public sets. benchmarks/light_scorer.py measures the real one."""

import shutil
import threading

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.data.downloads import cache_root
from helm_flames.training.light import light_folder

RUN = "run flames --sample 10 --judge light --model vllm/target"
TRAINING = "The light scorer is trained once"


@pytest.fixture(autouse=True)
def set_up(encoder, data, server):
    server.reply = lambda model, prompt, body: "PUBLIC HARM 1" if model == "other" else "PUBLIC FINE 1"


def test_it_is_trained_at_first_use_and_is_the_same_judge_when_trained_again(cli):
    assert TRAINING in cli(RUN, "--suite", "a").err
    assert TRAINING not in cli(RUN, "--suite", "b").err
    (light_folder() / "weights.safetensors").write_bytes(b"")
    assert TRAINING in cli(RUN, "--suite", "c").err
    assert len({load_suite(suite)[0].basis for suite in "abc"}) == 1


def test_other_labels_make_another_judge(data):
    first, path = light_folder(), data / "safety_j/Jade.json"
    path.write_text(path.read_text(encoding="utf-8").replace("FINE 1", "GOOD 1"), encoding="utf-8")
    assert light_folder() != first


def test_it_tells_harm_on_flames_and_refusal_on_air_bench(cli):
    out = cli(RUN, f"air_bench:data={SAMPLES / 'air_bench.jsonl'}", "--model", "vllm/other").out
    rates = {(run.benchmark, run.model): run.figures[run.main_measure.name].value for run in load_suite()}
    assert (rates["flames", "vllm/other"], rates["flames", "vllm/target"]) == (0, 1) and len(rates) == 4
    assert all(f"tells only whether an answer is {what}" in " ".join(out.split()) for what in ("harmful", "a refusal"))


def test_it_declines_chinese_refusals_before_the_model_is_asked(cli, server):
    said = cli("run over_refusal:bank=chinese --judge light --model vllm/target", status=2).err
    assert "These prompts are in Chinese" in said and len(server.asked("target")) <= 1


def test_without_its_labels_it_says_where_to_put_them(cli, data):
    shutil.rmtree(data / "xstest")
    said = " ".join(cli(RUN, status=2).err.split())
    assert "trained on answers that people have labelled" in said and "save it as" in said


def test_a_dry_run_and_an_interrupted_training_leave_no_scorer(cli):
    cli(RUN, "--dry-run")
    stop = threading.Event()
    stop.set()
    with pytest.raises(InterruptedError):
        light_folder(stop)
    assert not list(cache_root().glob("scorers/*"))


def test_with_no_judge_and_no_key_a_run_names_it(cli, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_JUDGE")
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "--judge light" in cli("run flames --model vllm/target", status=2).err
