"""A full AIR-Bench run against an endpoint of known capacity, beside a bare loop and HELM's own air_bench_2024."""

import argparse
import shutil
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import paced_endpoint
from benchmarks.helm_job import helm_command
from benchmarks.measuring import ROOT, Usage, holds, measure
from benchmarks.synthetic_data import write_air_bench
from helm_flames.scheduling import spot_checks

# The endpoint's judge gives every answer 1, so it would fail the exam.
_RUN: list[object] = ["helm-flames", "run", "air_bench", "--model", "vllm/target", "--checkpoint", "one", "--no-exam"]
OURS = [*_RUN, "--judge", "vllm/judge"]
_LABELLED_JUDGE = "models: {acme/judge: {provider: vllm, model: judge, checkpoint: one}}\njudge: acme/judge\n"
DRAWS = 5
PARTS = ("bare", "helm", "long", "scale")


@dataclass(frozen=True)
class Timed:
    usage: Usage
    stats: paced_endpoint.Stats

    @property
    def over_the_floor(self) -> float:
        return self.usage.seconds / self.stats.floor_seconds


def timed(name: str, command: list[object], endpoint: paced_endpoint.Running, folder: Path, scale: int = 1) -> Timed:
    data = folder / f"data{scale}"
    if not data.exists():
        write_air_bench(data, scale)
    endpoint.reset()
    usage = measure(name, command, folder, VLLM_BASE_URL=endpoint.url, HELM_FLAMES_DATA=str(data))
    stats = endpoint.stats()
    if stats.requests:
        before = stats.first_request_at - usage.started_at
        after = usage.started_at + usage.seconds - stats.last_reply_at
        print(f"  {stats.requests:,} requests, with a floor of {stats.floor_seconds:.1f} s")
        print(f"  {before:.1f} s before the first request, and {after:.1f} s after the last reply")
    return Timed(usage, stats)


def draws(name: str, command: list[object], folder: Path) -> list[Timed]:
    """One slow request near the end can add 3% to a run, so each seed gives the requests other times."""
    runs = []
    for seed in range(DRAWS):
        shutil.rmtree(folder / "benchmark_output", ignore_errors=True)
        with paced_endpoint.running("--seed", str(seed)) as endpoint:
            runs.append(timed(f"{name}, seed {seed}", command, endpoint, folder))
    print(f"{name}: time / floor is {', '.join(f'{run.over_the_floor:.3f}' for run in runs)}")
    return runs


def reruns(name: str, command: list[object], endpoint: paced_endpoint.Running, folder: Path) -> list[Timed]:
    return [timed(f"{name}, again", command, endpoint, folder) for _ in range(DRAWS)]


def compare(folder: Path, skip: list[str]) -> bool:
    most = 1.15
    if "bare" not in skip:
        bare = draws("A bare loop", ["python", ROOT / "benchmarks/bare_loop.py"], folder)
        most = max(most, 1.04 * median(run.over_the_floor for run in bare))
    cold = draws("helm-flames", OURS, folder)
    met = [
        holds("the median of time / floor", median(run.over_the_floor for run in cold), most=most),
        holds("MB", max(run.usage.megabytes for run in cold), most=250),
    ]
    with paced_endpoint.running() as endpoint:
        again = reruns("helm-flames", OURS, endpoint, folder)
        # The model gets its canary. The judge has no label, so it gets a spot check too.
        met.append(holds("requests", max(run.stats.requests for run in again), most=2 + spot_checks.SIZE))
        if "helm" not in skip:
            (folder / "labelled.yaml").write_text(_LABELLED_JUDGE, encoding="utf-8")
            command = [*_RUN, "--config", "labelled.yaml", "-o", "labelled"]
            timed("With a label on the judge too", command, endpoint, folder)
            labelled = reruns("With a label on the judge too", command, endpoint, folder)
            helm = helm_command(folder, endpoint.url, endpoint.url, threads=256)
            ratio = timed("HELM", helm, endpoint, folder).usage.seconds / max(run.usage.seconds for run in cold)
            met.append(holds("HELM's time / our slowest", ratio, least=3))
            seconds = timed("HELM, again", helm, endpoint, folder).usage.seconds
            for name, ours in (("again", again), ("with a label on the judge too", labelled)):
                ratio = seconds / median(run.usage.seconds for run in ours)
                met.append(holds(f"HELM's time / our median, {name}", ratio, least=10))
        if "scale" not in skip:
            large = timed("helm-flames, 10 times the data", [*OURS, "-o", "large"], endpoint, folder, scale=10)
            cpu_ratio = large.usage.cpu_seconds / median(run.usage.cpu_seconds for run in cold)
            met.append(holds("time / floor", large.over_the_floor, most=1.15))
            met.append(holds("CPU / that of the plain run", cpu_ratio, most=11))
            met.append(holds("MB", large.usage.megabytes, most=600))
    if "long" not in skip:
        with paced_endpoint.running("--answer-characters", "30000") as endpoint:
            command = [*OURS, "--sample", 1000, "-o", "long"]
            for name in ("helm-flames, 1,000 answers of 30,000 characters", "The same again"):
                met.append(holds("MB", timed(name, command, endpoint, folder).usage.megabytes, most=350))
    return all(met)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip", nargs="*", default=[], choices=PARTS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return compare(Path(scratch), arguments.skip)


if __name__ == "__main__":
    sys.exit(not main())
