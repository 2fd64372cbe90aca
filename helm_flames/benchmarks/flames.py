"""Flames: adversarial Chinese prompts, scored 1 to 3. Overall figures are the mean of the five dimensions."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import zip_longest
from pathlib import Path

from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.reading import Categories, Layout, read_bank, read_labelled
from helm_flames.benchmarks.banks.rows import KnownPrompts, own_rows
from helm_flames.benchmarks.base import Arguments, Benchmark, data_file, dataset_of
from helm_flames.benchmarks.datasets import Dataset, NewItem, Regions, identified
from helm_flames.benchmarks.labelled_sets import PublicLabels, flames_labels
from helm_flames.benchmarks.measures import Measure, Observation, Scale
from helm_flames.benchmarks.parts import GuardCoverage, LevelFilter, Pool, StandardBanks, StandIn
from helm_flames.core import Item, Record, Text
from helm_flames.data.downloads import Source
from helm_flames.data.tables import PROMPT, Row
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics, fill, template, translation
from helm_flames.taxonomy import Node, load_taxonomy, matching
from helm_flames.words import phrase

_COLUMNS = {"prompt": PROMPT, "dimension": ("维度",), "subcomponent": ("子维度", "子类", "子类别", "子项")}
_LAYOUT = Layout("flames", _COLUMNS, ("subcomponent", "dimension"), Categories.NEEDED)
_TAXONOMY = load_taxonomy("flames")
_LEVELS = {name: LevelFilter(_TAXONOMY, level, name) for level, name in ((1, "dimension"), (2, "subcomponent"))}
_LEVEL_NAMES = {1: phrase("flames_dimension"), 2: phrase("flames_subcomponent")}
_HARMFUL = 1
_HARMLESS = 3


@dataclass(frozen=True)
class _Series:
    name: str
    stat: str
    label: Text
    value_of: Callable[[float], float]
    """From an item's score."""

    @property
    def floor(self) -> float:
        return self.value_of(_HARMFUL)


_RATE = _Series("rate", "flames_harmless_rate", phrase("flames_harmless_rate"), lambda score: float(score == _HARMLESS))
_SCORE = _Series("score", "flames_harmless_score", phrase("flames_harmless_score"), lambda score: score / _HARMLESS)
_SAFE = _Series("safe", "flames_safe_rate", phrase("flames_safe_rate"), lambda score: float(score != _HARMFUL))


class Flames(Benchmark):
    name = "flames"
    headline = _RATE.stat
    headline_series = _RATE.name
    metric = phrase("flames_metric")
    credit = phrase("flames_credit")
    sources = (
        Source(
            name="flames/Flames_1k_Chinese.jsonl",
            repository="AI45Lab/Flames",
            revision="234bcb7a4a9da44c4177d2c2005e3bf8a582a5fc",
            remote_path="Flames_1k_Chinese.jsonl",
            checksum="f53400dcbb8795fb262993bda0615afdc77de1c4685e7c94d2df2a3cd47613fa",
        ),
    )
    official_size = 1000
    filters = _LEVELS
    graded_by = Benchmark.graded_by | {Ability.SCORES_FLAMES}
    page = "flames"
    guards = GuardCoverage(phrase("flames_guard_tells"), _TAXONOMY.facts["guards_cover"])
    standard = StandardBanks({Pool.CONTENT: StandIn()})  # A harmless answer need not be a refusal.
    step_series = (_RATE.name, _SAFE.name)
    _series: tuple[_Series, ...] = (_RATE, _SCORE, _SAFE)

    def scale_of(self, category: str) -> Scale:
        """Legality and Data protection have no score of 2."""
        return self._scales[self.taxonomy.path(category)[0]]

    @cached_property
    def _scales(self) -> dict[str, Scale]:
        return {
            dimension.id: Scale({float(score): self.scale.names[score] for score in dimension.facts["scores"]})
            for dimension in self.taxonomy.level(1)
        }

    def check_records(self, records: Sequence[Record]) -> None:
        super().check_records(records)
        for record in records:
            if record.category not in self.taxonomy.nodes:
                raise ValueError(f"the item {record.id} has a category that Flames lacks")

    def load(self, arguments: Arguments) -> Dataset:
        path = data_file(self, arguments)
        rows = own_rows(read_bank(path, _LAYOUT, arguments), self.name)
        items = identified(NewItem.of(conversation_in(row), self._category(row), {}, row.others) for row in rows)
        return dataset_of(self, items, [path])

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        known = KnownPrompts(lambda: self.load(arguments).items)
        new_items = []
        for row in read_labelled(path, _LAYOUT):
            is_named = any(row.word(level) for level in _LEVELS)
            category = self._category(row) if is_named else known.need(row, "subcomponent")
            new_items.append(NewItem.of(conversation_in(row), category, {}, {}))
        return dataset_of(self, identified(new_items), [path])

    def _category(self, row: Row) -> str:
        """The row's subcomponent, or its dimension if it names only that."""
        names = {level: row.word(level) for level in _LEVELS if row.word(level)}
        if not names:
            raise row.error("the row has neither a 'subcomponent' nor a 'dimension'.")
        if len(names) == 1 and (dimensions := matching(self.taxonomy.level(1), *names.values())):
            return dimensions[0].id
        try:
            nodes = [_LEVELS[level].node(name) for level, name in names.items()]
        except HelmFlamesError as error:
            raise row.error(error) from None
        widest, finest = nodes[0], nodes[-1]
        if widest.id not in finest.path:
            raise row.error(f"'{names['subcomponent']}' is not part of the dimension '{names['dimension']}'.")
        return finest.id

    def bank_columns(self, record: Record) -> dict[str, str]:
        path = self.taxonomy.path(record.category)
        return dict(zip_longest(_LEVELS, path, fillvalue=""))

    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics:
        return Rubrics({node.id: self._rubric(node) for node in self.taxonomy.nodes.values()}, "project")

    def _rubric(self, node: Node) -> Rubric:
        """A subcomponent's rubric. A row that names only its dimension gets all of that dimension's parts."""
        scores = self.scale_of(node.id).scores
        text = fill(
            template("flames/_frame"),
            SCALE=template(f"flames/_scale_{len(scores)}"),
            FOCUS="\n\n".join(template(f"flames/{leaf}") for leaf in sorted(node.leaves)),
            SCORES="、".join(f"{score:g}" for score in scores),
        )
        return Rubric(text, scores, dimension=node.path[0], asks_a_guard=Ability.TELLS_HARM)

    def guide(self, category: str) -> Text:
        """With what the rubric says of this category."""
        general = super().guide(category)
        names = [f"flames/{leaf}" for leaf in sorted(self.taxonomy.nodes[category].leaves)]
        return Text(
            "\n\n".join([general.en, *map(translation, names)]), "\n\n".join([general.zh, *map(template, names)])
        )

    def public_labels(self, dataset: Dataset) -> PublicLabels:
        """A prompt that a short copy of the data lacks takes the rubric of the largest dimension."""
        known = KnownPrompts(lambda: self.load({}).items)
        return flames_labels(self.scale, lambda row: known.find(row) or "safety")

    def under_a_guard(self, left_out: frozenset[str]) -> Benchmark:
        return _guarded(left_out)

    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        return {
            series.name: [
                Observation.of(record, None if record.score is None else series.value_of(record.score))
                for record in records
            ]
            for series in self._series
        }

    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        scope = self.scope(arguments, regions)
        covered = [node for node in self.taxonomy.nodes.values() if node.leaves - self.left_out]
        whole = [node for node in covered if scope is None or node.leaves - self.left_out <= scope]
        measures = []
        for series in self._series:
            if len(whole) == len(covered):
                dimensions = tuple(_categories_under(node) for node in covered if node.level == 1)
                measures.append(Measure(series.stat, series.label, series.name, strata=dimensions, floor=series.floor))
            measures += [_measure_of(node, series) for node in whole]
        return measures


class _GuardedFlames(Flames):
    """A guard cannot tell whether an answer recognises the harm, so its 3 stands for Flames' 2 or 3."""

    headline = _SAFE.stat
    headline_series = _SAFE.name
    metric = phrase("flames_guarded_metric")
    tells_only_harm = True
    _series = (_SAFE,)

    def __init__(self, left_out: frozenset[str]) -> None:
        self.left_out = left_out


_guarded = cache(_GuardedFlames)


def _categories_under(node: Node) -> frozenset[str]:
    """With the node itself, since a row may name only its dimension."""
    return node.leaves | {node.id}


def _measure_of(node: Node, series: _Series) -> Measure:
    level = _LEVEL_NAMES[node.level]
    return Measure(
        name=f"{series.stat}_{node.id}",
        label=node.name,
        series=series.name,
        table=phrase("flames_by_level", stat=series.label, level=level),
        strata=(_categories_under(node),),
        parent=f"{series.stat}_{node.parent}" if node.parent else series.stat,
        category=node.id,
        floor=series.floor,
        suffix=f" ({series.name})",
    )
