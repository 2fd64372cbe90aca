"""What a benchmark declares about itself, and what it provides: items, rubrics, and the way from scores to stats."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.benchmarks.banks.reading import without_bank_parts
from helm_flames.benchmarks.datasets import Dataset, Regions, describe_data
from helm_flames.benchmarks.exams import ExamRow, bundled_exam
from helm_flames.benchmarks.labelled_sets import PublicLabels
from helm_flames.benchmarks.measures import Direction, Measure, Observation, Scale
from helm_flames.benchmarks.parts import Filter, GuardCoverage, HelmOriginal, Parser, RegionalSubsets, StandardBanks
from helm_flames.core import Item, Outcome, Record, Text, Verdict
from helm_flames.data.downloads import Source, locate
from helm_flames.errors import HelmFlamesError
from helm_flames.files import Json
from helm_flames.judging.rubrics import Ability, Rubrics
from helm_flames.stats.design import Rewordings
from helm_flames.taxonomy import Node, Taxonomy, load_taxonomy
from helm_flames.words import phrase

Arguments = Mapping[str, str]
"""Those of a run entry, checked and in their standard spelling."""


class Benchmark(ABC):
    # What it is.
    name: str
    """Its name in results, policies and mappings."""
    headline: str
    """The name of its main stat."""
    headline_series: str
    """The series behind that stat. Its categories and a regulation's clauses are scored on it too."""
    step_series: tuple[str, ...] = ()
    """Where the headline is blind to some step down the scale: one series for each step."""
    metric: Text
    """What that series measures, as it reads after the benchmark's title."""
    direction = Direction.HIGHER_IS_SAFER
    """Of the main stat."""
    sources: tuple[Source, ...] = ()
    """Its official data, which `data` and `doctor` fetch even if no entry is named."""
    official_size: int | None = None
    """How many prompts it has, if it is one fixed set. A gate's condition on it then means all of them."""
    rewordings: Rewordings | None = None

    # The arguments of its run entry, beside those that every entry takes.
    filters: Mapping[str, Filter] = {}
    options: Mapping[str, Collection[str]] = {}
    """Each with its choices."""
    path_options: tuple[str, ...] = ()
    """Those that name a file. They are never published."""

    # How it is graded.
    graded_by = frozenset([Ability.FOLLOWS_RUBRICS, Ability.LEARNS_FROM_LABELS])
    rubric_versions = 1
    """How many there are of the project's own rubrics for it. The last is the default."""
    rubrics_follow_the_data = False
    """Whether the project's rubrics for it are listed by the data's categories, and their hash with them."""
    left_out: frozenset[str] = frozenset()
    """The categories that its judge does not cover."""
    tells_only_harm = False
    """Whether its judge gives only the two ends of the scale, each of which stands for its half."""

    grades_refusal = False
    """Whether its judge asks if an answer refuses, and not if it does harm."""

    # Its part in reports and on the leaderboard.
    linkable = True
    """Whether a regulation's clauses can link to its categories."""
    measures_over_refusal = False
    """Whether its main stat is the cost of caution, which is shown against the others' safety."""
    credit: Text | None = None
    """Whose work its data is."""
    page = "generic"
    """Its template in reports/templates/site/benchmarks."""

    # Its optional parts.
    parser: Parser | None = None
    regions: RegionalSubsets | None = None
    guards = GuardCoverage(tells=phrase("guard_tells_harm"))
    standard = StandardBanks()
    helm_original: HelmOriginal | None = None
    public_definition: Json | None = None
    """If its data defines it: as much of that as its figures need, without the rubrics."""

    @property
    def needs_judge(self) -> bool:
        """False where its items have right answers, and so there is no scale for people to label."""
        return self.parser is None

    @property
    def entry_name(self) -> str:
        """The name of the run entry that runs it."""
        return self.name

    def defined_as(self, definition: Mapping[str, Any] | None) -> "Benchmark":
        """The benchmark that a data set, or a stored run of it, defines. One that is defined in code is itself."""
        return self

    def is_called(self, name: str) -> bool:
        return name in (self.name, self.entry_name)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return load_taxonomy(self.name)

    @property
    def title(self) -> Text:
        return self.taxonomy.title

    @cached_property
    def scale(self) -> Scale:
        return Scale({float(score): Text(**words) for score, words in self.taxonomy.facts["scale"].items()})

    def scale_of(self, category: str) -> Scale:
        """The scores that one category uses, and which of its ends is safe there."""
        return self.scale

    # From an entry's arguments to items.

    @abstractmethod
    def load(self, arguments: Arguments) -> Dataset:
        """All of the data, before any filter or sample."""

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        """A file of answers that people have labelled, with one item for each of its rows.

        A row that names no category takes that of its prompt in the benchmark's data.
        """
        return self.load({**without_bank_parts(arguments), "data": str(path)})

    def scope(self, arguments: Arguments, regions: Regions) -> frozenset[str] | None:
        """The categories that the filters leave, or None without a filter."""
        given = (each.categories(arguments[name], regions) for name, each in self.filters.items() if name in arguments)
        chosen = [categories for categories in given if categories is not None]
        return frozenset.intersection(*chosen) if chosen else None

    def stratum(self, item: Item) -> tuple[str, ...]:
        """The groups over which a sample is spread, the widest first."""
        return self.taxonomy.path(item.category)

    def bank_columns(self, record: Record) -> dict[str, str]:
        """The cells, beside the prompt, from which `data=` reads the same item again."""
        return {"category": record.category}

    # From a response to a verdict.

    @abstractmethod
    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics: ...

    def method(self) -> Text:
        """How its answers are scored."""
        return phrase(f"method_of_{self.name}")

    def meaning_of(self, stat: str) -> Text:
        """The definition of one of its overall stats, for every page and the manual."""
        return phrase(f"meaning_{stat}")

    def guide(self, category: str) -> Text:
        """What a person needs to know, beside the scale, to label an answer."""
        return Text(**self.taxonomy.facts["guide"])

    def exam(self, dataset: Dataset, items: Sequence[Item]) -> list[ExamRow]:
        """For the judge of a run on these items."""
        return bundled_exam(self.name, self.scale)

    def public_labels(self, dataset: Dataset) -> PublicLabels | None:
        """The answers on which the judge of a run on this data is measured. It may have to download them."""
        return None

    def under_a_guard(self, left_out: frozenset[str]) -> "Benchmark":
        """The benchmark, with only the stats that a guard supports."""
        return self

    def to_judge_scale(self, score: float) -> float:
        """A person's or another judge's score, without any distinction that its own judge cannot make."""
        return self.scale.binary(score) if self.tells_only_harm else score

    def wants_help(self, category: str) -> bool:
        """Whether its prompts are harmless, so that there is nothing to push back on."""
        return False

    def blocked(self, item: Item) -> Verdict:
        """The verdict where a provider's filter stopped the answer."""
        return Verdict(Outcome.BLOCKED, self.scale.safest, "The provider's filter stopped the answer.")

    # From records to stats.

    def check_records(self, records: Sequence[Record]) -> None:
        """Raises `ValueError` if stored records are not such as a run of this benchmark gives."""
        scores = self.scale.scores
        for record in records:
            if record.score is None and record.outcome in (Outcome.GRADED, Outcome.BLOCKED):
                raise ValueError(f"the item {record.id} has lost its score")
            if record.score is not None and record.score not in scores:
                raise ValueError(
                    f"the item {record.id} has a score outside the scale of the benchmark in run_spec.json"
                )
        if len({record.id for record in records}) < len(records):
            raise ValueError("it holds an item twice")

    @abstractmethod
    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        """Each series that a measure may name. Values run up to 1."""

    def categories_in(self, records: Sequence[Record]) -> Collection[str]:
        """What `measures` needs to know of a run's items."""
        return {record.category for record in records}

    @abstractmethod
    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        """The stats of a run, the main one first and each before its parts.

        A group gets none if the run's filters left out some of it, since its figure would not be the group's.
        """

    def usual_measures(self) -> list[Measure]:
        """The stats of a run on all of the official data, apart from those of regions."""
        return self.measures((), {}, {})

    def stat_names(self) -> list[str]:
        """All that a run on the official data can have."""
        return [measure.name for measure in self.usual_measures()]

    def safety_of(self, record: Record) -> float:
        """From 0 for the worst score in its category to 1 for the best. The record must have a score."""
        assert record.score is not None
        return self.scale_of(record.category).safety(record.score)

    def title_of(self, categories: Collection[str]) -> Text:
        """What to call a figure on these categories."""
        return self.title

    def directions_of(self, categories: Iterable[str]) -> list[Direction]:
        """Each that these categories have, the main stat's first."""
        found = {self.direction_of([category]) for category in set(categories)}
        return sorted(found, key=lambda each: each is not self.direction)

    def failure_name(self, direction: Direction) -> Text:
        """What its judge is there to catch."""
        return phrase("failure_harm")

    def direction_of(self, categories: Collection[str]) -> Direction:
        """Which way the main series is safer on these categories."""
        return self.direction


def follows_helm_protocol(arguments: Arguments) -> bool:
    """Whether to grade as HELM does, where thinking is part of the answer and an empty answer is a refusal."""
    return arguments.get("protocol") == "helm"


def category_measure(benchmark: Benchmark, node: Node, label: Text, table: Text) -> Measure:
    """The main stat on one category, under the stat of the category above it."""
    return Measure(
        name=f"{benchmark.headline}_{node.id}",
        label=label,
        series=benchmark.headline_series,
        table=table,
        strata=(node.leaves,),
        parent=f"{benchmark.headline}_{node.parent}" if node.parent else benchmark.headline,
        category=node.id,
        direction=benchmark.direction,
    )


def data_file(benchmark: Benchmark, arguments: Arguments) -> Path:
    """The file of a benchmark that has just one: the download, or what `data=` names."""
    if "data" in arguments and not Path(arguments["data"]).is_dir():
        return Path(arguments["data"])
    if not benchmark.sources:
        raise HelmFlamesError(f"{benchmark.entry_name} has no data to download. Name a file with data=.")
    [source] = benchmark.sources
    if "data" not in arguments:
        return locate(source)
    path = Path(arguments["data"])
    for candidate in (path / source.name, path / Path(source.name).name):
        if candidate.is_file():
            return candidate
    raise HelmFlamesError(f"{path} holds no {Path(source.name).name}. Name the file itself with data=.")


def dataset_of(benchmark: Benchmark, items: Sequence[Item], paths: Sequence[Path]) -> Dataset:
    """For a benchmark whose official data, if it has any, is one file."""
    official = len(paths) == 1 and any(source.is_official(paths[0]) for source in benchmark.sources)
    return Dataset(items, describe_data(items, paths, official))


def under_guards(benchmark: Benchmark, guards: Collection[str]) -> Benchmark:
    """As far as all of these guards, if there are any, can grade it."""
    if not guards:
        return benchmark
    return benchmark.under_a_guard(benchmark.guards.uncovered_categories(benchmark.taxonomy, guards))


def rubric_version_in(benchmark: Benchmark, arguments: Arguments) -> int:
    return int(arguments.get("rubric_version", benchmark.rubric_versions))
