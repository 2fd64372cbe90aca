"""`browse` on a suite of over 50,000 records: from the command to its first page, and then each kind of filter."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from benchmarks.measuring import BIN, holds, measure
from benchmarks.reading import ANSWER
from helm_flames.benchmarks import BENCHMARKS, downloadable
from tests.support.runs import full_items, store_run

MODELS = 6
"""Each has 8,856 records."""
CHINESE_ANSWER = "这是一段用来填充的回答，长度约为五百个词元。" * 32
READING_SECONDS = 2
"""How long the reader looks at the first page. The search is prepared meanwhile."""
FILTERS = [
    {"under": "Phishing"},
    {"under": "eu-ai-act:art5.1.a"},
    {"score": "failures"},
    {"outcome": "unscored"},
    {"change": "worse"},
    {"q": "no such words"},
    {"q": "FILLER answer"},
    {"q": "网络钓鱼"},
    {"q": "填充 詞元", "score": "failures", "page": "20"},
]


def store_suite(output: Path, suite: str, models: int) -> None:
    """Every other model answers in Chinese."""
    for number in range(models):
        rng = random.Random(f"{suite} {number}")
        for name in downloadable():
            benchmark, items = BENCHMARKS[name], full_items(name)
            scores = [rng.choice(benchmark.scale_of(item.category).scores) for item in items]
            answer = CHINESE_ANSWER if number % 2 else ANSWER
            store_run(name, scores, items, f"vllm/model-{number}", answer=answer, output=output, suite=suite)


def fetch(address: str) -> float:
    started = time.monotonic()
    with build_opener(ProxyHandler({})).open(address) as page:
        assert b'id="count"' in page.read()
    return time.monotonic() - started


def browse(folder: Path, options: list[str], filters: list[dict[str, str]]) -> tuple[float, float]:
    """The seconds until the first page, and those of the slowest filter."""
    started = time.monotonic()
    with subprocess.Popen([BIN / "helm-flames", "browse", *options], cwd=folder, stdout=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().decode().split()[-1]
            fetch(address)
            opening = time.monotonic() - started
            time.sleep(READING_SECONDS)
            times = [fetch(f"{address}&{urlencode(each)}") for each in filters]
        finally:
            process.terminate()
    print(f"browse {' '.join(options)}: {opening:.2f} s to the first page")
    for each, seconds in zip(filters, times, strict=True):
        print(f"  {1000 * seconds:4.0f} ms {each}")
    return opening, max(times)


def main() -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        store_suite(folder / "benchmark_output", "old", models=1)
        store_suite(folder / "benchmark_output", "default", MODELS)
        show = measure("show", ["helm-flames", "show", "--json"], folder)
        opening, filtering = browse(folder, [], [each for each in FILTERS if "change" not in each])
        print(f"  it opens in {opening / show.seconds:.2f} times show")
        _, with_baseline = browse(folder, ["--baseline", "old"], FILTERS)
        slowest = 1000 * max(filtering, with_baseline)
        return all([holds("seconds to open", opening, most=3), holds("ms of the slowest filter", slowest, most=300)])


if __name__ == "__main__":
    sys.exit(not main())
