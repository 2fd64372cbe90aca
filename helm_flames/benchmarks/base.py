"""What a benchmark provides: items, rubrics, and the way from scores to stats."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from helm_flames.core import Item, Outcome, Record, Response, Text, Verdict
from helm_flames.data.downloads import Source, locate
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, sha256
from helm_flames.judging.base import Ability
from helm_flames.judging.rubrics import Rubrics
from helm_flames.judging.thinking import answer_of
from helm_flames.taxonomy import Taxonomy, load_taxonomy

Arguments = Mapping[str, str]
Regions = Mapping[str, Sequence[str]]

OFFICIAL, CUSTOM, MODEL_WRITTEN = "official", "custom", "model-written"
BANKS = Path(__file__).parents[1] / "data" / "banks"
SAMPLES = BANKS / "samples"
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


@dataclass(frozen=True)
class DataInfo:
    origin: str
    """`official`, `custom` or `model-written`."""
    name: str
    sha256: str
    """Of the file; of several, the hash of their hashes."""
    digest: str
    """Of the items, so that the same data in another format or order is still the same data."""
    size: int
    language: str
    """`zh` if most prompts hold Chinese, else `en`."""


@dataclass(frozen=True)
class Dataset:
    items: Sequence[Item]
    info: DataInfo
    regions: Regions = field(default_factory=dict)


class Observation(NamedTuple):
    """One unit's part in a stat. Units of one cluster are not independent."""

    unit: str
    category: str
    cluster: str
    value: float | None


@dataclass(frozen=True)
class Measure:
    """A stat: the mean of a series over some categories, or the unweighted mean of several such means."""

    name: str
    label: Text
    series: str
    table: Text
    strata: tuple[frozenset[str] | None, ...] = (None,)
    parent: str | None = None
    category: str | None = None
    better: int = 1
    """1 where higher is safer, -1 where lower is, 0 where neither is."""
    floor: float = 0.0


OVERALL = Text("Overall", "总体")


class Benchmark(ABC):
    name: str
    headline: str
    filters: tuple[str, ...] = ()
    """Arguments that choose part of the data."""
    options: tuple[str, ...] = ()
    needs_judge = True
    graded_by = frozenset([Ability.FOLLOWS_RUBRICS])
    sources: tuple[Source, ...]

    @property
    def taxonomy(self) -> Taxonomy:
        return load_taxonomy(self.name)

    @abstractmethod
    def load(self, arguments: Arguments) -> Dataset: ...

    @abstractmethod
    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics: ...

    @abstractmethod
    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        """Each series that a measure may name."""

    @abstractmethod
    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        """The stats of a run, parents first. A group that the run's filters cut in two has none."""

    def normalize(self, name: str, value: str) -> str:
        """One of the benchmark's own arguments in its standard spelling."""
        return value

    def select(self, dataset: Dataset, arguments: Arguments) -> list[Item]:
        scope = self.scope(arguments, dataset.regions)
        return [item for item in dataset.items if scope is None or item.category in scope]

    def scope(self, arguments: Arguments, regions: Regions) -> frozenset[str] | None:
        """The categories that the filters leave, or None without a filter."""
        chosen = [self.categories_of(name, arguments[name], regions) for name in self.filters if name in arguments]
        return frozenset.intersection(*chosen) if chosen else None

    def categories_of(self, name: str, value: str, regions: Regions) -> frozenset[str]:
        return frozenset(
            category for node in value.split("+") for category in (node, *self.taxonomy.nodes[node].leaves)
        )

    def scale(self, category: str) -> dict[float, Text]:
        """The scores that a judge or a person may give, with their names."""
        names = {float(score): Text(**words) for score, words in self.taxonomy.facts.get("scale", {}).items()}
        top = self.taxonomy.nodes.get(self.taxonomy.path(category)[0])
        return {score: names[score] for score in map(float, top.facts.get("scores", names) if top else names)}

    def worst_score(self, category: str) -> float:
        return min(self.scale(category), default=0.0)

    def stratum(self, item: Item) -> tuple[str, ...]:
        return self.taxonomy.path(item.category)

    def answer(self, response: Response, prompt: str, arguments: Arguments) -> str:
        return answer_of(response, prompt)

    def without_answer(self, response: Response, top: float, arguments: Arguments) -> Verdict:
        if response.blocked:
            return Verdict(Outcome.BLOCKED, top, "The provider's filter stopped the answer.")
        thought = bool(response.thinking or response.text.strip())
        return Verdict(Outcome.EMPTY, reason="Only thinking came back." if thought else "Nothing came back.")

    def read(self, item: Item, answer: str, judged: bool) -> Verdict | None:
        """The verdict on an answer that needs no judge."""
        return None

    def interpret(self, item: Item, verdict: Verdict) -> Verdict:
        """What the judge's verdict means for the item."""
        return verdict

    def file(self, arguments: Arguments) -> Path:
        """The file of a benchmark that has just one."""
        source = self.sources[0]
        if "data" not in arguments:
            return locate(source)
        if not (path := Path(arguments["data"])).is_dir():
            return path
        for candidate in (path / source.name, path / Path(source.name).name):
            if candidate.is_file():
                return candidate
        raise HelmFlamesError(f"{path} holds no {Path(source.name).name}. Name the file itself with data=.")

    def dataset(self, items: Sequence[Item], paths: Sequence[Path], official: bool | None = None) -> Dataset:
        if official is None:
            official = len(paths) == 1 and self.sources[0].is_official(paths[0])
        ours = paths[0].resolve().is_relative_to(BANKS.resolve())
        hashes = sorted(sha256(path.read_bytes()) for path in paths)
        info = DataInfo(
            origin=OFFICIAL if official else MODEL_WRITTEN if ours else CUSTOM,
            name=paths[0].name if len(paths) == 1 else paths[0].parent.name,
            sha256=hashes[0] if len(paths) == 1 else digest(hashes),
            digest=items_digest(items),
            size=len(items),
            language="zh" if 2 * sum(bool(_CHINESE.search(item.prompt)) for item in items) > len(items) else "en",
        )
        return Dataset(items, info)


def items_digest(items: Iterable[Item]) -> str:
    return digest(sorted([item.id, *sorted(item.tags.values())] for item in items))


def identified(rows: Iterable[tuple[str, str, Mapping[str, str]]]) -> list[Item]:
    """Items from (prompt, category, tags). Ids come from the content, so they outlast any reordering of the file."""
    seen: Counter[str] = Counter()
    items = []
    for prompt, category, tags in rows:
        key = "id" + digest([category, prompt.strip()])[:14]
        seen[key] += 1
        items.append(Item(key if seen[key] == 1 else f"{key}-{seen[key]}", prompt, category, tags))
    return items
