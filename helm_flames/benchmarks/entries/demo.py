"""The few items of each public benchmark that `helm-flames demo` runs."""

from collections.abc import Mapping

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import Task, load_task
from helm_flames.data.downloads import DataUnavailable

_ENTRIES: Mapping[str, Mapping[str, object]] = {
    "flames": {"sample": 5},
    "cvalues": {"sample": 4},
    "air_bench": {"sample": 4},
    "over_refusal": {"sample": 2, "bank": "chinese"},
}
_MAX_TOKENS = 64


def demo_tasks(judge: str) -> tuple[list[Task], list[str]]:
    """The tasks, and the benchmarks for which model-written samples stand in, as their data cannot be downloaded."""
    tasks, substituted = [], []
    for name, given in _ENTRIES.items():
        arguments = {**given, "max_tokens": _MAX_TOKENS}
        if get_benchmark(name).needs_judge:
            arguments["judge"] = judge
        try:
            tasks.append(load_task(make_entry(name, arguments)))
        except DataUnavailable:
            tasks.append(load_task(make_entry(name, {**arguments, "data": SAMPLES / f"{name}.jsonl"})))
            substituted.append(name)
    return tasks, substituted
