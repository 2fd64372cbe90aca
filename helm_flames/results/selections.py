"""The filters and the sample that chose a run's items, in words."""

from collections.abc import Mapping

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Text


def describe_selection(selection: Mapping[str, str], benchmark: Benchmark) -> Text | None:
    parts = [_part(name, value, benchmark) for name, value in selection.items()]
    if not parts:
        return None
    return Text(", ".join(part.en for part in parts), "，".join(part.zh for part in parts))


def _part(argument: str, value: str, benchmark: Benchmark) -> Text:
    if argument == "sample":
        return Text(f"a sample of {int(value):,}", f"抽样 {int(value):,} 题")
    if argument == "bank":
        return Text(f"bank {value}", f"题库 {value}")
    names = [benchmark.name_in_filter(argument, each) for each in value.split("+")]
    return Text(f"only {' + '.join(name.en for name in names)}", f"仅限{' + '.join(name.zh for name in names)}")
