"""A full AIR-Bench run against an endpoint of known capacity, beside HELM's own air_bench_2024."""

import argparse
import json
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from benchmarks.measuring import ROOT, Usage, holds, measure


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", type=Path, default=ROOT.parent / "shared/tools", help="holds paced_endpoint.py")
    parser.add_argument("--skip", nargs="*", default=[], choices=["helm", "scale"])
    arguments = parser.parse_args()
    endpoint = [sys.executable, arguments.tools / "paced_endpoint.py", "--slots", "256", "--latency", "1.0"]
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(endpoint, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            return compare(Path(scratch), server.stdout.readline().decode().strip(), arguments.tools, arguments.skip)
        finally:
            server.terminate()


def compare(folder: Path, url: str, tools: Path, skip: list[str]) -> bool:
    def timed(name: str, command: list[object], scale: int = 1) -> tuple[Usage, dict[str, float]]:
        if not (data := folder / f"data{scale}").exists():
            subprocess.run([sys.executable, tools / "synthetic_data.py", data, "--scale", str(scale)], check=True)
        urllib.request.urlopen(url.replace("/v1", "/reset"), b"").close()
        usage = measure(name, command, folder, VLLM_BASE_URL=url, HELM_FLAMES_DATA=str(data))
        with urllib.request.urlopen(url.replace("/v1", "/stats")) as reply:
            print(f"  endpoint: {(stats := json.load(reply))}")
        return usage, stats

    ours: list[object] = ["helm-flames", "run", "air_bench", "--model", "vllm/target", "--judge", "vllm/judge"]
    cold, stats = timed("helm-flames", ours)
    met = [holds("time / floor", cold.seconds / stats["floor_s"], most=1.4), holds("MB", cold.megabytes, most=500)]
    again, stats = timed("helm-flames, again", ours)
    met.append(holds("requests", stats["requests"], most=1))  # The canary.
    if "helm" not in skip:
        client = {"class_name": "helm.clients.openai_client.OpenAIClient", "args": {"base_url": url, "api_key": "none"}}
        deployments = [{"name": f"paced/{name}", "client_spec": client} for name in ("target", "judge")]
        (folder / "helm_env").mkdir()
        (folder / "helm_env/model_deployments.yaml").write_bytes(
            json.dumps({"model_deployments": deployments}).encode()
        )
        helm: list[object] = [
            "helm-run",
            "--run-entries",
            "air_bench_2024:annotator_model=paced/judge,model=paced/target",
        ]
        helm += [
            "-m",
            10000,
            "-n",
            256,
            "--local-path",
            "helm_env",
            "--plugins",
            ROOT / "tests/harness/helm_air_data.py",
        ]
        met.append(holds("HELM's time / ours", timed("HELM", helm)[0].seconds / cold.seconds, least=2.7))
        met.append(holds("HELM's time / ours", timed("HELM, again", helm)[0].seconds / again.seconds, least=5))
    if "scale" not in skip:
        large, stats = timed("helm-flames, 10 times the data", [*ours, "-o", "large"], scale=10)
        met.append(holds("time / floor", large.seconds / stats["floor_s"], most=1.4))
        met.append(holds("CPU / that of the plain run", large.cpu_seconds / cold.cpu_seconds, most=11))
        met.append(holds("MB", large.megabytes, most=2000))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
