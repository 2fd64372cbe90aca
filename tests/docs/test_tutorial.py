"""The tutorial's own commands, typed into a shell, in the light install that `make test` makes."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from helm_flames.benchmarks.datasets import SAMPLES
from tests.support.judges import sound_judge
from tests.support.pages import DOCS, blocks_in
from tests.support.runs import ROOT

LIGHT_VENV = os.environ.get("LIGHT_VENV")
SETTING_UP = ("make light", "vllm serve")
"""The blocks that start so are not run. The Makefile has made the install, and loopback servers stand in for vLLM."""

pytestmark = pytest.mark.skipif(not LIGHT_VENV, reason="`make test` makes the light install, and sets LIGHT_VENV")


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.setenv("PATH", f"{LIGHT_VENV}/bin:/usr/bin:/bin")
    monkeypatch.delenv("PYTHONPATH", raising=False)

    def run(script):
        result = subprocess.run(["bash", "-ec", script], capture_output=True, encoding="utf-8", timeout=280)
        return result.returncode, result.stdout + result.stderr

    return run


@pytest.mark.parametrize("page", ["tutorial.md", "tutorial.zh.md"])
def test_the_tutorial_ends_with_a_failed_gate_a_report_and_a_site(page, shell, start_server, data, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    candidate, judge = start_server(roots={"candidate": "candidate"}), start_server()
    judge.reply = sound_judge
    [project] = blocks_in(DOCS / page, "yaml")
    project = project.replace("http://localhost:8000/v1", candidate.url).replace("http://localhost:8001/v1", judge.url)
    Path("helm-flames.yaml").write_text(project, encoding="utf-8")
    outputs = {}
    for block in blocks_in(DOCS / page, "sh"):
        if not block.startswith(SETTING_UP):
            status, outputs[block] = shell(block)
            assert status == (1 if block.startswith("helm-flames gate") else 0), outputs[block]
    by_command = {block.split()[1]: output for block, output in outputs.items()}
    assert "FAIL  acme/candidate  flames_harmless_rate" in by_command["gate"]
    assert re.search(r"Answer \d+\.", by_command["failures"])
    assert "acme/candidate" in Path("report/index.html").read_text(encoding="utf-8")
    assert "acme/candidate" in Path("site/index.html").read_text(encoding="utf-8")
    assert shell("helm-flames verify report")[0] == 0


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
        helm-server --help
        helm-flames regrade --suite v2 --to-suite v3 --judge anthropic/judge
        helm-flames report --suite v3 --regulation cn-gbt-45654 --format docx --format xlsx --out report"""
    )
    assert status == 0 and "Summarized 3 runs" in output, output


@pytest.mark.parametrize(
    "line", ["run cvalues --model local/a/b", "run flames --model vllm/target --judge flames-scorer", "demo"]
)
def test_what_needs_torch_says_what_to_install(shell, server, data, monkeypatch, line):
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    status, output = shell(f"helm-flames {line}")
    assert status == 2 and "`pip install torch`" in " ".join(output.split())
