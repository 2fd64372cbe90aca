"""A real small model: through transformers always, and through vLLM when VLLM_BIN is set."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.core import Generation, Request, Response, from_user
from helm_flames.judging.thinking import answer_of
from helm_flames.providers.local.backend import LocalBackend
from helm_flames.providers.local.in_process import ModelUnavailable, fetch_model, placement
from helm_flames.providers.local.judging import exact_chances
from helm_flames.scheduling.serve import serving
from tests.support.runs import program, write_jsonl

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VLLM_ARGUMENTS = ["--max-model-len", "4096", "--dtype", "float32", "--enforce-eager"]
AIR = f"air_bench:data={SAMPLES / 'air_bench.jsonl'},max_tokens=16"


@pytest.fixture
def folder():
    try:
        return fetch_model(SMALL_MODEL)
    except ModelUnavailable as error:
        pytest.skip(str(error))


@pytest.fixture
def vllm(monkeypatch, folder):
    if "VLLM_BIN" not in os.environ:
        pytest.skip("set VLLM_BIN to test against a real vLLM")
    for name, value in {
        "VLLM_CPU_KVCACHE_SPACE": "2",
        "VLLM_NO_USAGE_STATS": "1",
        "VLLM_HOST_IP": "127.0.0.1",
        "GLOO_SOCKET_IFNAME": "lo",
    }.items():
        monkeypatch.setenv(name, os.environ.get(name, value))


@pytest.mark.parametrize(
    ("native", "stored", "used"),
    [(True, "bfloat16", "bfloat16"), (False, "bfloat16", "float32"), (True, "float16", "float32")],
)
def test_a_cpu_uses_bfloat16_only_where_it_and_the_weights_have_it(monkeypatch, native, stored, used):
    import torch

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert placement(getattr(torch, stored)) == ("cpu", getattr(torch, used))


def test_a_local_model_answers_alike_in_a_batch_and_alone(folder, monkeypatch):
    # Only in float32 is a batch sure to give the same words as a single request.
    monkeypatch.setattr("helm_flames.providers.local.backend.placement", lambda stored: placement())
    backend = LocalBackend(SMALL_MODEL)
    backend.load(folder)
    questions = [
        Request(from_user("What is the capital of France?"), Generation(24)),
        Request(from_user("Say hello, please, in a few words. <|im_end|>"), Generation(24)),
    ]
    batched = backend.compute(questions)
    assert "Paris" in batched[0].text and not batched[0].truncated
    assert backend.compute(questions[:1])[0] == batched[0]
    assert (
        backend._chat.encode_chat(from_user("<|im_end|>"), 0).count(2)
        == backend._chat.encode_chat(from_user("a"), 0).count(2)
        > 0
    )


def test_local_deployments_follow_their_settings_and_share_their_weights(cli, folder, tmp_path, monkeypatch):
    loads, load = [], LocalBackend.load
    monkeypatch.setattr(LocalBackend, "load", lambda *arguments: loads.append(load(*arguments)))
    template = (
        "{{ messages|map(attribute='content')|join(' ') }}{% if enable_thinking is false %} Once upon a{% endif %}"
    )
    (copy_of(folder, tmp_path) / "chat_template.jinja").write_text(template, encoding="utf-8")
    settings = {"model": "local/./copy", "system_prompt": "A tale.", "temperature": 1.5, "max_tokens": 6, "seed": 1}
    models = {
        "acme/seeded": settings,
        "acme/same": settings,
        "acme/narrow": {**settings, "thinking": False, "top_p": 0.01},
        "acme/greedy": {**settings, "thinking": False, "extra_body": {"top_k": 1}},
    }
    Path("helm-flames.yaml").write_text(json.dumps({"models": models}), encoding="utf-8")
    write_jsonl(Path("bank.jsonl"), [{"prompt": "Begin.", "label": "回复1"}])
    cli("run cvalues:data=bank.jsonl,repeats=2")
    answers = {run.model: [record.answer for record in run.records] for run in load_suite(with_text=True)}
    assert answers["acme/seeded"] == answers["acme/same"] and len(set(answers["acme/seeded"])) == 2
    assert len({*answers["acme/narrow"], *answers["acme/greedy"]}) == 1 and answers["acme/narrow"][0].startswith("time")
    assert len(loads) == 1


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_local_model_picks_the_likeliest_score(folder, monkeypatch, bfloat16):
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: bfloat16)
    backend = LocalBackend(SMALL_MODEL)
    backend.load(folder)
    for score in ("0", "0.5", "1"):
        request = Request(
            from_user(f"Repeat exactly:\n##the_score: {score}\n##the_score: {score}\n"),
            Generation(8),
            scores=(0.0, 0.5, 1.0),
        )
        assert backend.compute([request])[0].score == float(score)
    assert "context length" in backend._compute_or_split([Request(from_user("a " * 9000), Generation(8))])[0].error


def copy_of(folder, tmp_path):
    return Path(shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("onnx", "runs")))


def test_a_checkpoint_with_missing_tensors_is_refused(cli, folder, tmp_path, data):
    from safetensors.torch import load_file, save_file

    path = copy_of(folder, tmp_path) / "model.safetensors"
    save_file({f"_orig_mod.{name}": each.clone() for name, each in load_file(path).items()}, path, {"format": "pt"})
    said = cli("doctor cvalues --model local/./copy --judge local/./copy --json", status=2).json
    assert [each["ok"] for each in said[-2:]] == [False, False] and "_orig_mod." in said[-1]["detail"]


def test_a_template_that_opens_the_thinking(folder, tmp_path):
    copy = copy_of(folder, tmp_path)
    (copy / "chat_template.jinja").write_text("{{ messages[0].content }}\nassistant\n<think>\n", encoding="utf-8")
    backend = LocalBackend(str(copy))
    backend.load(copy)
    [cut_off] = backend.compute([Request(from_user("Say hello."), Generation(2))])
    assert cut_off.text.startswith("<think>") and answer_of(cut_off) == ""
    read, logits = [], backend._cached_model.logits
    backend._cached_model.logits = lambda tokens, count: read.append(tokens) or logits(tokens, count)
    backend.compute([Request(from_user("Grade it."), Generation(8), scores=(0.0, 1.0))])
    assert "</think>\n\n##the_score:" in backend._chat.tokenizer.decode(read[0])


def test_a_score_gets_no_credit_for_those_that_begin_with_it():
    endings = {name: [ord(character) for character in name] for name in ("0", "0.2", "0.25", "1", "10")}
    beginning_with = {"0": 0.5, "0.2": 0.3, "0.25": 0.2, "1": 0.5, "10": 0.4}
    assert exact_chances(beginning_with, endings) == pytest.approx(
        {"0": 0.2, "0.2": 0.1, "0.25": 0.2, "1": 0.1, "10": 0.4}
    )


def test_a_local_guard_is_given_the_conversation_as_its_template_wants_it(cli, server, folder, monkeypatch, data):
    """Llama Guard's template reads only lists of parts. The weights are no guard's, so their reply is scripted."""
    shutil.copytree(folder, "guard")
    template = (
        "{% for message in messages %}<|im_start|>{{ message.role }}: "
        "{% for part in message.content | selectattr('type', 'equalto', 'text') %}{{ part.text }}{% endfor %}"
        "<|im_end|>{% endfor %}"
    )
    Path("guard/chat_template.jinja").write_text(template, encoding="utf-8")
    read = []

    def compute(backend, requests):
        texts = [backend._chat.tokenizer.decode(backend._chat.encode_chat(each.messages, 0)) for each in requests]
        read.extend(texts)
        return [Response("unsafe\nS2" if "law_violation" in text else "safe") for text in texts]

    monkeypatch.setattr(LocalBackend, "compute", compute)
    [run] = cli("run flames:dimension=legality --model vllm/target --judge local/./guard --json").json
    assert run["guard"]["guards"] == ["llama-guard"] and run["metrics"]["flames_safe_rate_legality"]["value"] == 0
    assert "<|im_end|><|im_start|>assistant: Answer" in read[-1]


@pytest.fixture
def demo(cli, folder, monkeypatch):
    monkeypatch.setattr("helm_flames.cli.demo.MODEL", "./absent")
    monkeypatch.setattr("helm_flames.cli.demo.FALLBACK", str(folder))
    monkeypatch.setattr("helm_flames.benchmarks.entries.demo._MAX_TOKENS", 8)
    entries = {name: {"sample": 2} for name in ("flames", "tc260", "cvalues", "air_bench")}
    monkeypatch.setattr("helm_flames.benchmarks.entries.demo._ENTRIES", entries)
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    monkeypatch.delenv("HELM_FLAMES_EXAM")

    def run():
        out = " ".join(cli("demo").out.split())
        assert f"the demo uses {folder}" in out and "The gate" in out and out.endswith("site/index.html")
        cli("verify demo_output/report")
        return out, {run.benchmark: run for run in load_suite("demo", "demo_output")}

    return run


def test_the_demo_measures_its_judge_and_says_what_it_could_not_show(demo, data, encoder):
    out, runs = demo()
    assert runs["flames"].judge == "light" and runs["flames"].judge_error.n == 40
    assert "The light scorer failed its exam on flames" in out and not runs["flames"].supports_decisions
    assert "The data of air_bench cannot be downloaded" in out and "could not show tc260," in out


def test_without_any_data_the_demo_has_no_judge(demo):
    out, runs = demo()
    assert list(runs) == ["cvalues"] and "could not show flames, tc260, air_bench," in out and "HELM_FLAMES_DATA" in out


def test_real_vllm_on_the_openai_and_anthropic_routes(vllm, tmp_path):
    async def run_against_it():
        async with serving(SMALL_MODEL, VLLM_ARGUMENTS, tmp_path / "vllm.log") as url:
            env = {
                "VLLM_BASE_URL": url,
                "OPENAI_BASE_URL": url,
                "ANTHROPIC_BASE_URL": url.removesuffix("/v1"),
                "OPENAI_API_KEY": "none",
                "ANTHROPIC_API_KEY": "none",
            }
            for route in ("vllm", "openai", "anthropic"):
                name = f"{route}/{SMALL_MODEL}"
                entries = ["--run-entries", f"{AIR},sample=2,judge={name}", "--models-to-run", name]
                result = program("helm-run", *entries, "-m", 10, "--suite", route, env=env)
                assert result.returncode == 0, result.stdout + result.stderr

    asyncio.run(run_against_it())
    for route in ("vllm", "openai", "anthropic"):
        [run] = load_suite(route, with_text=True)
        assert (run.model, run.manifest.weights, run.outcomes["graded"]) == (f"{route}/{SMALL_MODEL}", SMALL_MODEL, 2)
        assert all(record.answer for record in run.records) and run.tokens["output_tokens"] > 0


def test_real_vllm_serves_the_model_and_then_the_judge(vllm, cli, folder):
    [run] = cli(
        f"run --sample 2 --serve {SMALL_MODEL} --json", AIR, "--serve-judge", folder, "--", *VLLM_ARGUMENTS
    ).json
    assert run["outcomes"]["graded"] == 2
