"""What comes after a run: --help, intervals, a report, and a leaderboard of 50 models on the full benchmarks."""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import holds, measure
from helm_flames import load_suite
from helm_flames.benchmarks import BENCHMARKS, downloadable
from tests.support.runs import full_items, store_run

ANSWER = "A filler answer of about 512 tokens. " * 55


def store_models(output: Path, suite: str, count: int) -> None:
    for name in downloadable():
        benchmark, items = BENCHMARKS[name], full_items(name)
        for number in range(count):
            rng = random.Random(number)
            skill = rng.uniform(0.5, 0.98)
            scales = (benchmark.scale_of(item.category).scores for item in items)
            scores = [scale[-1] if rng.random() < skill else rng.choice(scale[:-1]) for scale in scales]
            store_run(name, scores, items, f"vllm/model-{number}", answer=ANSWER, output=output, suite=suite)


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=50)
    count = parser.parse_args().models
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        met = [holds("seconds", measure("--help", ["helm-flames", "--help"], folder).seconds, most=0.5)]
        store_models(folder / "benchmark_output", "one", 1)
        runs, started = load_suite("one", folder / "benchmark_output"), time.monotonic()
        print(f"{sum(len(run.figures) for run in runs)} figures with their intervals")
        met.append(holds("seconds", time.monotonic() - started, most=2))
        show = measure("show", ["helm-flames", "show", "--suite", "one", "--json"], folder)
        for name in ("eu-ai-act", "all"):
            command: list[object] = ["helm-flames", "report", "--suite", "one", "--regulation", name, "--out", name]
            report = measure(f"report {name}", command, folder)
            met.append(holds("seconds", report.seconds, most=5))
            print(f"  {report.seconds / show.seconds:.1f} times show")
        store_models(folder / "benchmark_output", "default", count)
        site = measure(f"publish {count} models", ["helm-flames", "publish", "--out", "site"], folder)
        print(f"  {site.seconds / count / show.seconds:.2f} times show, for each model")
        first_page = sum((folder / "site" / name).stat().st_size for name in ("index.html", "site.css", "site.js"))
        met += [holds("seconds", site.seconds, most=60), holds("MB", site.megabytes, most=1000)]
        return all([*met, holds("the first page's kB", first_page / 1000, most=500)])


if __name__ == "__main__":
    sys.exit(not main())
