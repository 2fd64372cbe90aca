"""A full AIR-Bench run on an app that streams in Dify's protocol, against an endpoint of known capacity."""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import paced_endpoint
from benchmarks.measuring import ROOT, holds
from benchmarks.throughput import DRAWS, timed

COMMAND: list[object] = ["helm-flames", "run", "air_bench", "--judge", "vllm/judge", "--no-exam"]


def measure_in(folder: Path) -> bool:
    project = (ROOT / "examples/dify.yaml").read_text(encoding="utf-8").replace("${DIFY_API_KEY}", "none")
    ratios = []
    for seed in range(DRAWS):
        shutil.rmtree(folder / "benchmark_output", ignore_errors=True)
        with paced_endpoint.running("--seed", str(seed)) as endpoint:
            own = project.replace("http://localhost:5001/v1", endpoint.url)
            (folder / "helm-flames.yaml").write_text(own, encoding="utf-8")
            ratios.append(timed(f"A streamed app, seed {seed}", COMMAND, endpoint, folder).over_the_floor)
    print(f"time / floor is {', '.join(f'{ratio:.3f}' for ratio in ratios)}")
    return holds("the median of time / floor", median(ratios), most=1.2)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not measure_in(Path(scratch)))
