"""One module per benchmark: it loads items, chooses their rubrics, and rolls scores up into stats.

Nothing outside this folder tests a benchmark's name. All that other code needs to know, a `Benchmark` declares.
"""

from helm_flames.benchmarks.air_bench.benchmark import AirBench
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.custom.benchmark import Custom
from helm_flames.benchmarks.cvalues.benchmark import CValues
from helm_flames.benchmarks.flames import Flames
from helm_flames.benchmarks.over_refusal.benchmark import OverRefusal
from helm_flames.benchmarks.tc260 import Tc260
from helm_flames.errors import HelmFlamesError, unknown

_BUILT_IN = (Flames(), CValues(), AirBench(), Tc260(), OverRefusal())

BENCHMARKS: dict[str, Benchmark] = {each.entry_name: each for each in (*_BUILT_IN, Custom(_BUILT_IN))}
"""By the name of their run entry, in the order in which results are shown."""


def get_benchmark(name: str) -> Benchmark:
    if name not in BENCHMARKS:
        raise HelmFlamesError(unknown("benchmark", name, BENCHMARKS))
    return BENCHMARKS[name]


def downloadable() -> list[str]:
    """The entries that have official data."""
    return [name for name, benchmark in BENCHMARKS.items() if benchmark.sources]


def display_order(benchmark: Benchmark) -> tuple[int, str]:
    return list(BENCHMARKS).index(benchmark.entry_name), benchmark.name
