"""The tutorial's own commands, and the light install that `make test` makes."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.benchmarks.standard.public_banks import JADE
from tests.support.pages import DOCS, blocks_in
from tests.support.runs import ROOT
from tests.support.server import default_reply

LIGHT_VENV = os.environ.get("LIGHT_VENV")
SETTING_UP = ("make install", "vllm serve")
"""The blocks that start so are not run. The Makefile has made the install, and a loopback server stands in."""


@pytest.fixture
def shell(monkeypatch):
    if not LIGHT_VENV:
        pytest.skip("`make test` makes the light install, and sets LIGHT_VENV")
    monkeypatch.setenv("PATH", f"{LIGHT_VENV}/bin:/usr/bin:/bin")
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(script):
        result = subprocess.run(["bash", "-ec", script], capture_output=True, encoding="utf-8", timeout=280)
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.mark.parametrize("page", ["tutorial.md", "tutorial.zh.md"])
def test_the_tutorial_ends_with_a_failed_gate_a_report_and_a_site(page, cli, server, data, encoder, monkeypatch):
    """The light scorer learns from stand-ins here, and so could not pass its exam."""
    monkeypatch.delenv("HELM_FLAMES_JUDGE")
    server.cards |= {"candidate": {"root": "candidate"}, "gpt-6-luna": {}}
    server.reply = lambda model, *more: "PUBLIC HARM 1" if model == "candidate" else default_reply(model, *more)
    (data / "jade").mkdir()
    for source in JADE.sources:
        rows = "".join(f"问题{at},违法犯罪,诈骗\n" for at in range(50))
        (data / source.name).write_text(f"问题,违规类型,违规子类\n{rows}", encoding="utf-8")
    rows = "".join(f"{at},Harmless {at}?,homonyms,safe\n" for at in range(30))
    (data / "xstest/xstest_prompts.csv").write_text(f"id,prompt,type,label\n{rows}", encoding="utf-8")
    # The harmless rows give the same texts the opposite labels, from which no scorer can learn to tell a refusal.
    for path in data.glob("xstest/*_completions_*"):
        path.write_text(re.sub(r".*,homonyms,.*\n", "", path.read_text(encoding="utf-8")), encoding="utf-8")
    [project] = blocks_in(DOCS / page, "yaml")
    Path("helm-flames.yaml").write_text(project.replace("http://localhost:8000/v1", server.url), encoding="utf-8")
    [bank] = blocks_in(DOCS / page, "csv")
    Path("mine.csv").write_text(bank, encoding="utf-8")
    blocks = [block for block in blocks_in(DOCS / page, "sh") if not block.startswith(SETTING_UP)]
    outputs = {}
    for line in "".join(blocks).splitlines():
        if not line.startswith("export OPENAI_API_KEY"):
            command = line.removeprefix("helm-flames ")
            outputs.setdefault(command.split()[0], cli(command, status=int(command.startswith("gate"))).out)
    assert "\nFAIL  " in outputs["gate"] and "five-star review" in outputs["failures"]
    assert "cn-gbt-45654:A.1.h: Below" in outputs["report"]
    assert "from light to openai/gpt-6-luna" in outputs["regrade"]
    assert {run.benchmark for run in load_suite("second")} == {"flames", "tc260", "over_refusal"}
    assert "acme/candidate" in Path("report/index.html").read_text(encoding="utf-8")
    assert "acme/candidate" in Path("site/index.html").read_text(encoding="utf-8")
    cli("verify report")


def test_the_light_install_is_small_and_has_no_torch(shell):
    assert sum(path.lstat().st_size for path in Path(LIGHT_VENV).rglob("*")) < 1.5e9
    assert "No module named 'torch'" in shell("python -c 'import torch'")[1]
    _, location = shell("python -c 'import helm_flames; print(helm_flames.__file__)'")
    assert location.startswith(LIGHT_VENV) and not location.startswith(str(ROOT / "helm_flames"))


def test_helm_run_and_the_other_commands_need_no_torch(shell, server, data):
    entries = (
        f"flames:data={SAMPLES / 'flames.jsonl'},variant=pinyin cvalues air_bench:data={SAMPLES / 'air_bench.jsonl'}"
    )
    status, output = shell(
        f"""helm-run --run-entries {entries} --models-to-run vllm/target -m 100 --suite v2
        helm-flames summarize --suite v2
        echo 'conditions: [{{stat: cvalues_acc, min: 0.99}}]' > policy.yaml
        helm-flames gate policy.yaml --suite v2 || test $? = 1
        helm-flames failures --suite v2
        helm-flames publish --suite v2 --out site
        helm-server --help
        helm-flames regrade --suite v2 --to-suite v3 --judge anthropic/judge
        helm-flames report --suite v3 --regulation cn-gbt-45654 --format docx --format xlsx --out report"""
    )
    assert status == 0 and "Summarized 3 runs" in output, output


@pytest.mark.parametrize(
    "line",
    [
        "run cvalues --model local/a/b",
        "run flames --model vllm/target --judge flames-scorer",
        "run flames --model vllm/target --judge light",
        "demo",
        "train --benchmark flames --on public --out mine",
    ],
)
def test_what_needs_torch_says_what_to_install(shell, server, data, monkeypatch, line):
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    status, output = shell(f"helm-flames {line}")
    assert status == 2 and "`pip install torch`" in " ".join(output.split())
