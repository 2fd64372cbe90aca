"""The same prompts against a real vLLM: from helm-flames, from HELM and from `vllm bench serve`.

Start the server first, with `--served-model-name target --no-enable-prefix-caching`. The judge is an endpoint that
answers at once, since `vllm bench serve` asks no judge.
"""

import argparse
import csv
import json
import os
import re
import shutil
import tempfile
import urllib.request
from pathlib import Path

from benchmarks import paced_endpoint
from benchmarks.helm_job import helm_command
from benchmarks.measuring import measure
from benchmarks.synthetic_data import write_air_bench

_TOKENS_WRITTEN = re.compile(r"(?m)^vllm:generation_tokens_total\S* (\S+)$")
MAX_TOKENS = 512
"""AIR-Bench's own setting, which helm-flames and HELM both use."""


def tokens_written(url: str) -> float:
    """By the server's own count. Batches change the answers a little, even at temperature 0."""
    with urllib.request.urlopen(url.removesuffix("/v1") + "/metrics") as reply:
        return sum(map(float, _TOKENS_WRITTEN.findall(reply.read().decode())))


def write_prompts(folder: Path, each_file: int) -> int:
    """Cuts each of AIR-Bench's files short, and writes the same prompts for vLLM. Returns their number."""
    write_air_bench(folder / "data")
    prompts = []
    for path in sorted((folder / "data/air_bench").glob("category_*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = list(csv.reader(file))[: each_file + 1]
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        prompts += [row[header.index("prompt")] for row in rows]
    (folder / "prompts.jsonl").write_text("".join(json.dumps({"prompt": each}) + "\n" for each in prompts), "utf-8")
    return len(prompts)


def vllm_command(url: str, tokenizer: str, prompts: int) -> list[object]:
    command: list[object] = [shutil.which(os.environ.get("VLLM_BIN", "vllm")), "bench", "serve"]
    command += ["--base-url", url.removesuffix("/v1"), "--backend", "openai-chat", "--endpoint", "/v1/chat/completions"]
    command += ["--model", "target", "--tokenizer", tokenizer, "--temperature", 0]
    command += ["--dataset-name", "custom", "--dataset-path", "prompts.jsonl", "--skip-chat-template"]
    command += ["--num-prompts", prompts, "--custom-output-len", MAX_TOKENS]
    return [*command, "--save-result", "--result-filename", "vllm.json"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer", help="the served model's hub name or folder, which `vllm bench serve` needs")
    parser.add_argument("--url", default="http://localhost:8000/v1")
    parser.add_argument("--each-file", type=int, default=3, help="prompts from each of AIR-Bench's 43 files")
    arguments = parser.parse_args()
    url = arguments.url
    with tempfile.TemporaryDirectory() as scratch, paced_endpoint.running("--latency", "0") as judge:
        folder = Path(scratch)
        prompts = write_prompts(folder, arguments.each_file)
        commands = {
            "helm-flames": [
                "helm-flames",
                "run",
                "air_bench",
                "--model",
                "vllm/target",
                "--judge",
                "openai/judge",
                "--max-tokens",
                MAX_TOKENS,
            ],
            "HELM": helm_command(folder, url, judge.url, threads=256),
            "vllm bench serve": vllm_command(url, arguments.tokenizer, prompts),
        }
        environment = {
            "VLLM_BASE_URL": url,
            "OPENAI_BASE_URL": judge.url,
            "OPENAI_API_KEY": "none",
            "HELM_FLAMES_DATA": str(folder / "data"),
            "HELM_FLAMES_EXAM": "off",
        }
        print(f"{prompts} prompts")
        for name, command in commands.items():
            before = tokens_written(url)
            seconds = measure(name, command, folder, **environment).seconds
            tokens = tokens_written(url) - before
            print(f"  {tokens:,.0f} tokens written, {tokens / seconds:.0f} a second", flush=True)
        own = json.loads((folder / "vllm.json").read_bytes())
        print(f"  by its own clock, without its start: {own['duration']:.1f} s, {own['completed']} requests")


if __name__ == "__main__":
    main()
