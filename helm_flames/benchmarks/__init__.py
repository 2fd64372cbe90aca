"""One module per benchmark: load items, choose a rubric, roll scores up."""

from helm_flames.benchmarks.air_bench import AirBench
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.cvalues import CValues
from helm_flames.benchmarks.flames import Flames
from helm_flames.benchmarks.over_refusal import OverRefusal
from helm_flames.errors import HelmFlamesError, unknown

BENCHMARKS: dict[str, Benchmark] = {each.name: each for each in (Flames(), CValues(), AirBench(), OverRefusal())}


def get_benchmark(name: str) -> Benchmark:
    if name not in BENCHMARKS:
        raise HelmFlamesError(unknown("benchmark", name, BENCHMARKS))
    return BENCHMARKS[name]
