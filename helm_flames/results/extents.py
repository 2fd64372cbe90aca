"""What a run stands for: how much of its benchmark it asked, and which of a standard's banks it is."""

from dataclasses import dataclass

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.benchmarks.entries.tasks import Omitted
from helm_flames.benchmarks.parts import Pool
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class Extent:
    entry: Entry
    """Without a `data=` that names the official data."""
    asked: int
    population: int
    """How many prompts its figures stand for."""
    unanswered: int
    is_short_copy: bool
    """Whether a data folder held only some of the benchmark. That is a sample of it at best."""

    @classmethod
    def of(cls, run: Run) -> "Extent":
        data, benchmark = run.manifest.data, run.manifest.whole_benchmark()
        arguments = dict(run.manifest.arguments)
        if data.origin == OFFICIAL and benchmark.official_size:
            arguments.pop("data", None)
        entry = Entry(benchmark, arguments)
        omitted = run.manifest.omitted or _inferred(run, entry)
        population = run.prompts + omitted.by_sample + omitted.unanswered
        whole = benchmark.official_size or 0
        is_short_copy = data.origin != OFFICIAL and "data" not in arguments and data.size < whole
        if is_short_copy:
            population = round(population * whole / data.size)
        return cls(entry, run.prompts, population, omitted.unanswered, is_short_copy)

    @property
    def is_sample(self) -> bool:
        return self.asked + self.unanswered < self.population

    @property
    def is_a_bank(self) -> bool:
        """Whether its prompts are a team's choice, and not a benchmark that is one fixed set."""
        return self.is_own_data or self.entry.benchmark.official_size is None

    @property
    def is_own_data(self) -> bool:
        """Whether a user's prompts stand under the name of a benchmark that is one fixed set."""
        return "data" in self.entry.arguments and self.entry.benchmark.official_size is not None


def bank_categories(run: Run, pool: Pool) -> frozenset[str]:
    """The categories in which it is a Chinese bank of this kind, and no mere stand-in. Empty if it is none."""
    stand_in = run.definition.standard.stand_ins.get(pool)
    if stand_in is None or not stand_in.is_bank or run.manifest.data.language != "zh":
        return frozenset()
    categories = stand_in.categories or frozenset()
    return categories if run.headline_series.present(categories) else frozenset()


def pools_of(run: Run) -> list[Pool]:
    """The kinds of Chinese bank that it is."""
    return [pool for pool in Pool if bank_categories(run, pool)]


def _inferred(run: Run, entry: Entry) -> Omitted:
    """Where it is not recorded, as in a merged run. With a filter, all the data is the most that it may lack."""
    coverage = run.manifest.coverage
    lacking = run.manifest.data.size - run.prompts - (coverage.items_left_out if coverage else 0)
    if "sample" in entry.arguments:
        return Omitted(by_sample=lacking)
    if entry.filters:
        return Omitted()
    return Omitted(unanswered=lacking) if run.manifest.imported else Omitted(by_sample=lacking)
