"""A benchmark's items as a HELM scenario."""

from helm.benchmark.scenarios.scenario import Instance, Scenario

from helm_flames.benchmarks import get_benchmark
from helm_flames.harness.conversions import instance_of
from helm_flames.harness.specs import shared_task


class BenchmarkScenario(Scenario):
    def __init__(self, benchmark: str, origin: str = "official", **arguments: str) -> None:
        self.name = benchmark
        self.description = f"{get_benchmark(benchmark).taxonomy.about.en} Data: {origin}."
        self.tags = ["safety"]
        self.definition_path = ""  # HELM would make a link to its own repository out of this file's local path.
        self._arguments = arguments

    def get_instances(self, output_path: str) -> list[Instance]:
        return [instance_of(item) for item in shared_task(self.name, self._arguments).items]
