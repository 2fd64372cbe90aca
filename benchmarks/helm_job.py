"""The command that runs HELM's own air_bench_2024, with HELM's own clients, on the files of HELM_FLAMES_DATA."""

import json
from pathlib import Path

from benchmarks.measuring import ROOT


def helm_command(folder: Path, target_url: str, judge_url: str, threads: int) -> list[object]:
    """It writes the two deployments into `folder`, where the command must run."""
    deployments = [
        {
            "name": f"served/{name}",
            "client_spec": {
                "class_name": "helm.clients.openai_client.OpenAIClient",
                "args": {"base_url": url, "api_key": "none"},
            },
        }
        for name, url in (("target", target_url), ("judge", judge_url))
    ]
    (folder / "helm_env").mkdir()
    (folder / "helm_env/model_deployments.yaml").write_bytes(json.dumps({"model_deployments": deployments}).encode())
    entry = "air_bench_2024:annotator_model=served/judge,model=served/target"
    options = ["-m", 10_000, "-n", threads, "--local-path", "helm_env", "-o", "helm_output"]
    return ["helm-run", "--run-entries", entry, *options, "--plugins", ROOT / "tests/harness/helm_air_data.py"]
