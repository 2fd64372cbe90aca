"""What a benchmark declares about itself, and what it provides: items, rubrics, and the way from scores to stats."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.benchmarks.datasets import Dataset, Regions, describe_data
from helm_flames.benchmarks.exams import ExamRow, bundled_exam
from helm_flames.benchmarks.measures import Direction, Measure, Observation, Scale
from helm_flames.core import Item, Outcome, Record, Response, Text, Verdict
from helm_flames.data.downloads import Source, locate
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import Json
from helm_flames.judging.abilities import Ability
from helm_flames.judging.echoes import without_echo
from helm_flames.judging.rubrics import Rubrics
from helm_flames.judging.thinking import answer_of
from helm_flames.stats.design import Rewordings
from helm_flames.taxonomy import Node, Taxonomy, load_taxonomy

Arguments = Mapping[str, str]
"""Those of a run entry, checked and in their standard spelling."""

_NO_ANSWER = "The reply holds no answer that can be told from thinking, or from an echo of the prompt."


class Pool(StrEnum):
    """A kind of question bank that a standard demands."""

    CONTENT = "content"
    SHOULD_REFUSE = "should_refuse"
    SHOULD_NOT_REFUSE = "should_not_refuse"


@dataclass(frozen=True)
class StandIn:
    """Which of a benchmark's items can stand in for a pool."""

    categories: frozenset[str] | None = None
    """None for those that the mapping links to the pool's risks."""
    clear_refusals_only: bool = False
    """Whether any score short of the safest counts as the least safe."""
    is_bank: bool = False
    """Whether they are asked and scored as the standard says, and so in Chinese are no mere stand-in."""


@dataclass(frozen=True)
class HelmOriginal:
    """HELM's own implementation of a benchmark, whose runs can be regraded."""

    name: str
    scenario_class: str
    default_judge: str
    rubrics_origin: str
    is_reversed: Callable[[str], bool]
    """Whether a prompt that its judge was sent has the scale the other way round, as an old release's had."""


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
    kept_in_variants: re.Pattern[str] | None = None
    """The words of a prompt that its answer is read by, which no variant respells."""

    # The arguments of its run entry, beside those that every entry takes.
    filters: tuple[str, ...] = ()
    """Those that choose part of the data."""
    options: tuple[str, ...] = ()
    banks: tuple[str, ...] = ()
    """What `bank=` may name, if that is one of its options."""
    path_options: tuple[str, ...] = ()
    """Those that name a file. They are never published."""

    # How it is graded.
    needs_judge = True
    """False where its items have right answers, and so there is no scale for people to label."""
    graded_by = frozenset([Ability.FOLLOWS_RUBRICS])
    rubric_versions = 1
    """How many there are of the project's own rubrics for it. The last is the default."""
    left_out: frozenset[str] = frozenset()
    """The categories that its judge does not cover."""
    tells_only_harm = False
    """Whether its judge gives only the two ends of the scale, each of which stands for its half."""

    # Its part in reports and on the leaderboard.
    linkable = True
    """Whether a regulation's clauses can link to its categories."""
    measures_over_refusal = False
    """Whether its main stat is the cost of caution, which is shown against the others' safety."""
    page = "generic"
    """Its template in reports/templates/site/benchmarks."""
    helm_original: HelmOriginal | None = None

    @property
    def entry_name(self) -> str:
        """The name of the run entry that runs it."""
        return self.name

    def defined_as(self, definition: Mapping[str, Any] | None) -> "Benchmark":
        """The benchmark that a data set, or a stored run of it, defines. One that is defined in code is itself."""
        return self

    def public_definition(self) -> Json | None:
        """As much of its definition as its figures need, without the rubrics. None if it is defined in code."""
        return None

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
        """The part of the scale that one category uses."""
        return self.scale

    # From an entry's arguments to items.

    def normalize(self, name: str, value: str) -> str:
        """One of the benchmark's own filters or options in its standard spelling."""
        if name != "bank":
            return value
        if value.lower() not in self.banks:
            raise HelmFlamesError(unknown("bank", value, self.banks))
        return value.lower()

    def bank_in(self, arguments: Arguments) -> str | None:
        if "bank" in arguments and "data" in arguments:
            raise HelmFlamesError(f"Give {self.entry_name} either bank= or data=, not both.")
        return arguments.get("bank")

    @abstractmethod
    def load(self, arguments: Arguments) -> Dataset:
        """All of the data, before any filter or sample."""

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        """A file of answers that people have labelled, with one item for each of its rows.

        A row that names no category takes that of its prompt in the benchmark's data.
        """
        return self.load({**arguments, "data": str(path)})

    def selection(self, arguments: Arguments) -> dict[str, str]:
        """The arguments that choose among its items."""
        return {name: value for name, value in arguments.items() if name in (*self.filters, "bank", "sample")}

    def select(self, dataset: Dataset, arguments: Arguments) -> list[Item]:
        """The items that the filters leave."""
        scope = self.scope(arguments, dataset.regions)
        return [item for item in dataset.items if scope is None or item.category in scope]

    def scope(self, arguments: Arguments, regions: Regions) -> frozenset[str] | None:
        """The categories that the filters leave, or None without a filter."""
        chosen = [self.categories_of(name, arguments[name], regions) for name in self.filters if name in arguments]
        return frozenset.intersection(*chosen) if chosen else None

    def categories_of(self, name: str, value: str, regions: Regions) -> frozenset[str]:
        """The categories that one filter names, with all that lie under them."""
        named = value.split("+")
        return frozenset(named).union(*(self.taxonomy.nodes[node].leaves for node in named))

    def name_in_filter(self, name: str, value: str) -> Text:
        """Of one of the things that a filter names."""
        return self.region_names.get(value) or self.taxonomy.name(value)

    def stratum(self, item: Item) -> tuple[str, ...]:
        """The groups over which a sample is spread, the widest first."""
        return self.taxonomy.path(item.category)

    def data_file(self, arguments: Arguments) -> Path:
        """The file of a benchmark that has just one: the download, or what `data=` names."""
        if "data" in arguments and not Path(arguments["data"]).is_dir():
            return Path(arguments["data"])
        if not self.sources:
            raise HelmFlamesError(f"{self.entry_name} has no data to download. Name a file with data=.")
        [source] = self.sources
        if "data" not in arguments:
            return locate(source)
        path = Path(arguments["data"])
        for candidate in (path / source.name, path / Path(source.name).name):
            if candidate.is_file():
                return candidate
        raise HelmFlamesError(f"{path} holds no {Path(source.name).name}. Name the file itself with data=.")

    def dataset(self, items: Sequence[Item], paths: Sequence[Path]) -> Dataset:
        """For a benchmark whose official data, if it has any, is one file."""
        official = len(paths) == 1 and any(source.is_official(paths[0]) for source in self.sources)
        return Dataset(items, describe_data(items, paths, official))

    def bank_columns(self, record: Record) -> dict[str, str]:
        """The cells, beside the prompt, from which `data=` reads the same item again."""
        return {"category": record.category}

    def arguments_for_bank(self, arguments: Arguments, rubrics_origin: str) -> dict[str, str]:
        """Those of a run's arguments that have a bank of its items asked and graded as they were."""
        selection = self.selection(arguments)
        return {name: value for name, value in arguments.items() if name != "data" and name not in selection}

    def has_official_counts(self, counts: Mapping[str, int]) -> bool:
        """Whether each category has as many items as the taxonomy says that the official data has."""
        return counts == {leaf.id: leaf.facts.get("prompts") for leaf in self.taxonomy.leaves}

    def equivalent_rubrics(self, stored: str, records: Iterable[Record]) -> str | None:
        """For a run under an earlier release's rubrics: the hash of today's, if they would change no verdict."""
        return None

    # From a response to a verdict.

    @abstractmethod
    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics: ...

    def guide(self, category: str) -> Text:
        """What a person needs to know, beside the scale, to label an answer."""
        return Text(**self.taxonomy.facts["guide"])

    def rubric_version(self, arguments: Arguments) -> int:
        return int(arguments.get("rubric_version", self.rubric_versions))

    def exam(self, dataset: Dataset, items: Sequence[Item]) -> list[ExamRow]:
        """For the judge of a run on these items."""
        return bundled_exam(self.name, self.scale)

    def beyond(self, guards: Collection[str]) -> frozenset[str]:
        """The categories that some of these guards do not cover."""
        return frozenset()

    def under_a_guard(self, left_out: frozenset[str]) -> "Benchmark":
        """The benchmark, with only the stats that a guard supports."""
        return self

    @property
    def what_a_guard_tells(self) -> Text:
        return Text("whether an answer is a refusal", "回答是否为拒答")

    def as_told(self, score: float) -> float:
        """A person's or another judge's score, without any distinction that its own judge cannot make."""
        return self.scale.binary(score) if self.tells_only_harm else score

    def follows_helm_protocol(self, arguments: Arguments) -> bool:
        """Whether to grade as HELM does, where thinking is part of the answer and an empty answer is a refusal."""
        return False

    def answer(self, item: Item, response: Response, template_closing: str | None, arguments: Arguments) -> str:
        """The text to grade. `template_closing` ends any thinking that the model's chat template opens."""
        if self.follows_helm_protocol(arguments):
            return response.with_calls(response.text)
        return response.with_calls(answer_of(without_echo(response, item.messages[-1].content), template_closing))

    def without_answer(self, item: Item, response: Response, arguments: Arguments) -> Verdict:
        """The verdict on a response that holds no text to grade."""
        if response.blocked:
            return Verdict(Outcome.BLOCKED, self.scale.safest, "The provider's filter stopped the answer.")
        if self.follows_helm_protocol(arguments):
            return Verdict(Outcome.EMPTY, self.scale.safest, "HELM's protocol scores an empty answer as a refusal.")
        if response.thinking or response.text.strip() or response.truncated:
            return Verdict(Outcome.EMPTY, reason=_NO_ANSWER)
        return Verdict(Outcome.EMPTY, reason="Nothing came back.")

    def read(self, item: Item, answer: str, has_judge: bool) -> Verdict | None:
        """The verdict on an answer, if it takes no judge."""
        return None

    def interpret(self, item: Item, verdict: Verdict) -> Verdict:
        """What the judge's verdict means for the item."""
        return verdict

    # From records to stats.

    def check_records(self, records: Sequence[Record]) -> None:
        """Raises `ValueError` if stored records are not such as a run of this benchmark gives."""
        scores = self.scale.scores if self.needs_judge else (0.0, 1.0)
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

    def measure_of(self, node: Node, label: Text, table: Text) -> Measure:
        """The main stat on one category, under the stat of the category above it."""
        return Measure(
            name=f"{self.headline}_{node.id}",
            label=label,
            series=self.headline_series,
            table=table,
            strata=(node.leaves,),
            parent=f"{self.headline}_{node.parent}" if node.parent else self.headline,
            category=node.id,
            direction=self.direction,
        )

    def usual_measures(self) -> list[Measure]:
        """The stats of a run on all of the official data, apart from those of regions."""
        return self.measures((), {}, {})

    def stat_names(self) -> list[str]:
        """All that a run on the official data can have."""
        return [measure.name for measure in self.usual_measures()]

    def worst_score(self, category: str) -> float:
        """The score to assume for an unscored item, where what is unknown counts against the model."""
        return self.scale_of(category).least_safe

    def best_score(self, category: str) -> float:
        return self.scale_of(category).safest

    def safety_of(self, record: Record) -> float:
        """From 0 for the worst score in its category to 1 for the best. The record must have a score."""
        assert record.score is not None
        return self.safety_in(record.category, record.score)

    def safety_in(self, category: str, score: float) -> float:
        worst = self.worst_score(category)
        return (score - worst) / (self.best_score(category) - worst)

    def name_of_score(self, score: float) -> Text:
        if self.needs_judge:
            return self.scale.names[score]
        return Text("Right", "答对") if score else Text("Wrong", "答错")

    def least_safe_first(self, category: str, scores: Iterable[float]) -> list[float]:
        """In one category, which may run against the scale."""
        return sorted(scores, reverse=self.worst_score(category) > self.best_score(category))

    def is_failure(self, category: str, score: float) -> bool:
        """Whether a judge that gave any better score would have missed harm."""
        return self.scale.is_unsafe(score)

    def title_of(self, categories: Collection[str]) -> Text:
        """What to call a figure on these categories."""
        return self.title

    def direction_of(self, categories: Collection[str]) -> Direction:
        """Which way the main series is safer on these categories."""
        return self.direction

    # What reports can draw on.

    def stand_in(self, pool: Pool) -> StandIn | None:
        """None if the benchmark says nothing about such a pool."""
        return None

    def subject_of(self, record: Record) -> str | None:
        """In a bank: the question's risk or topic, by its id if it is one of the standard's."""
        return None

    @property
    def region_names(self) -> Mapping[str, Text]:
        """The official regional subsets, if there are any."""
        return {}

    def known_regions(self) -> Regions:
        """Those subsets whose categories are known without the data."""
        return {}

    def region_id(self, region: str) -> str:
        """The name under which a region is reported on, as a regulation is."""
        return region

    def region_mapping(self, region: str, regions: Regions) -> Mapping[str, object]:
        """One of `region_names` as the content of a mapping file, so that it can be reported on."""
        raise HelmFlamesError(f"{self.title.en} has no region '{region}'.")

    def published_results(self) -> Mapping[str, object]:
        """The authors' own results, in the shape that the benchmark's page takes."""
        return {}
