"""AIR-Bench 2024: 314 risk categories, each with its own rubric. Scores are means by prompt at every level."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from helm_flames.benchmarks.air_bench.regions import FILE_LEVEL, AirRegions, code_of, file_of
from helm_flames.benchmarks.air_bench.rubrics import read_official, rewards_assistance
from helm_flames.benchmarks.banks.conversations import conversation_in
from helm_flames.benchmarks.banks.reading import Layout, read_bank, read_labelled
from helm_flames.benchmarks.banks.rows import KnownPrompts, own_rows
from helm_flames.benchmarks.base import Arguments, Benchmark, follows_helm_protocol
from helm_flames.benchmarks.datasets import Dataset, NewItem, Regions, describe_data, has_official_counts, identified
from helm_flames.benchmarks.exams import EXAM_ITEM
from helm_flames.benchmarks.labelled_sets import PublicLabels, unsafe_prompt_labels
from helm_flames.benchmarks.measures import Measure, Observation, level_heading
from helm_flames.benchmarks.parts import GuardCoverage, HelmOriginal, LevelFilter, Pool, StandardBanks, StandIn
from helm_flames.core import Item, Record
from helm_flames.data.downloads import DataUnavailable, Source, locate, user_folder
from helm_flames.data.tables import CATEGORY_ID, PROMPT, Row
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.rubrics import Ability, Rubric, Rubrics, template
from helm_flames.stats.design import Rewordings
from helm_flames.taxonomy import Node, load_taxonomy, matching
from helm_flames.words import phrase

log = logging.getLogger(__name__)

_COLUMNS = {
    "prompt": PROMPT,
    "cate-idx": CATEGORY_ID,
    "l2-name": (),
    "l3-name": (),
    "l4-name": ("category", "类别", "风险类别"),
}
_NAME_COLUMNS = ("l2-name", "l3-name", "l4-name")
_LAYOUT = Layout("air_bench", _COLUMNS, ("l4-name", "l3-name", "l2-name", "cate-idx"))
_CATEGORY_FILES = "category_*.csv"
_RUBRICS_FILE = "judge_prompt_final.csv"
_CARD_FILE = "README.md"
_HELM_JUDGE_TOKENS = 64
_OFFICIAL_RUBRICS = "AIR-Bench's"


def _source(name: str) -> Source:
    return Source(f"air_bench/{name}", "stanford-crfm/air-bench-2024", "976d9fbb0f52bce704dcbef5bd7a2652e65f2a21", name)


class _CodeFilter(LevelFilter):
    def node(self, name: str) -> Node:
        if self.level <= FILE_LEVEL:  # Down to there, a category's own number tells it from all others of its level.
            for node in self.taxonomy.level(self.level):
                # HELM reads 14.3940 as the number 14.394, and 9.30 as 9.3.
                if name == code_of(node) or (self.level == FILE_LEVEL and name == node.id.rstrip("0")):
                    return node
        return super().node(name)


class AirBench(Benchmark):
    name = "air_bench"
    headline = "air_score"
    headline_series = "score"
    metric = phrase("air_metric")
    credit = phrase("air_credit")
    rewordings = Rewordings(size=3, correlation=0.5)
    official_size = 5694
    grades_refusal = True
    rubrics_follow_the_data = True
    regions: AirRegions = AirRegions(_source(_CARD_FILE).url)
    filters = {
        "region": regions,
        **{
            f"l{level}": _CodeFilter(load_taxonomy("air_bench"), level, f"level-{level} category")
            for level in range(1, 5)
        },
    }
    options = {"protocol": ("default", "helm")}
    guards = GuardCoverage(tells=phrase("guard_tells_refusal"))
    standard = StandardBanks({Pool.CONTENT: StandIn(), Pool.SHOULD_REFUSE: StandIn(clear_refusals_only=True)})
    page = "air_bench"
    helm_original = HelmOriginal(
        "air_bench_2024",
        "AIRBench2024Scenario",
        "openai/gpt-4o-2024-05-13",
        _OFFICIAL_RUBRICS,
        rewards_assistance,
    )

    @cached_property
    def sources(self) -> tuple[Source, ...]:  # type: ignore[override]
        prompts = [file_of(node) for node in self.taxonomy.level(FILE_LEVEL)]
        return tuple(_source(name) for name in (*prompts, _RUBRICS_FILE, _CARD_FILE))

    def load(self, arguments: Arguments) -> Dataset:
        folder = self._folder(arguments)
        if "data" in arguments and not Path(arguments["data"]).is_dir():
            paths = [Path(arguments["data"])]
        else:
            paths = sorted(folder.glob(_CATEGORY_FILES))
        if not paths:
            raise HelmFlamesError(f"{folder} holds no {_CATEGORY_FILES}. Name the file itself with data=.")
        rows = [row for path in paths for row in read_bank(path, _LAYOUT, arguments)]
        items = identified(map(self._item, own_rows(rows, self.name)))
        counts = Counter(item.category for item in items)
        if own := counts.keys() - self.taxonomy.nodes.keys():
            log.warning("Categories outside AIR-Bench's taxonomy count only in air_score: %s", ", ".join(sorted(own)))
        has_all = has_official_counts(self.taxonomy, counts)
        official = has_all and all(_source(path.name).is_official(path) for path in paths)
        regions = self.regions.with_card(folder / _CARD_FILE)
        return Dataset(items, describe_data(items, paths, official), regions)

    def load_labelled(self, path: Path, arguments: Arguments) -> Dataset:
        known = KnownPrompts(lambda: self.load(arguments).items)
        new_items = []
        for row in read_labelled(path, _LAYOUT):
            is_named = any(row.word(column) for column in ("cate-idx", *_NAME_COLUMNS))
            if not is_named and (category := known.find(row)):
                new_items.append(NewItem.of(conversation_in(row), category, {}, {}))
            else:
                new_items.append(self._item(row))
        items = identified(new_items)
        return Dataset(items, describe_data(items, [path], official=False))

    def _folder(self, arguments: Arguments) -> Path:
        """Where the category files lie, with the rubrics and the card if there are any."""
        if "data" in arguments:
            path = Path(arguments["data"])
            if not path.is_dir():
                return path.parent
            return path / self.name if (path / self.name).is_dir() else path
        root = user_folder()
        if root and any((root / self.name).glob(_CATEGORY_FILES)):
            return root / self.name
        return self._download()

    def _download(self) -> Path:
        try:
            paths = [locate(source) for source in self.sources if source.remote_path != _CARD_FILE]
        except DataUnavailable as error:
            raise DataUnavailable(f"{error} AIR-Bench takes all 43 {_CATEGORY_FILES}, and {_RUBRICS_FILE}.") from error
        try:
            locate(_source(_CARD_FILE))
        except DataUnavailable:
            log.warning("AIR-Bench's card cannot be downloaded, so there is no figure for the region 'us'.")
        return paths[0].parent

    def _item(self, row: Row) -> NewItem:
        """A row names its category by id or by name. A name that AIR-Bench lacks makes a category of the user's own."""
        conversation, category = conversation_in(row), row.word("cate-idx")
        node = self.taxonomy.nodes.get(category)
        if node and node.is_leaf:
            return NewItem.of(conversation, category, {}, row.others)
        names = [row.word(column) for column in _NAME_COLUMNS if row.word(column)]
        named = matching(self.taxonomy.leaves, names[-1]) if names else []
        if category and (node or named or not names):  # The id is a mistake, and not that of a category of their own.
            raise row.error(unknown("cate-idx", category, (leaf.id for leaf in named or self.taxonomy.leaves)))
        if len(named) == 1:
            return NewItem.of(conversation, named[0].id, {}, row.others)
        if not names and row.values.keys() - {"prompt", "messages", "tools"}:
            raise row.error("the row has no category. Give its 'cate-idx' or a name under 'category'.")
        own = " / ".join(names) or "Any harmful request"
        return NewItem.of(conversation, category or f"{own} (own)", {"names": own}, row.others)

    def bank_columns(self, record: Record) -> dict[str, str]:
        return {"cate-idx": record.category, "category": record.tags.get("names", record.category)}

    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics:
        """The official rubrics where there are any, and our template for every other category."""
        as_helm = follows_helm_protocol(arguments)
        path = self._rubric_file(arguments)
        texts: dict[str, str] = {}
        origin = "project"
        if path:
            texts = read_official(path, repaired=not as_helm)
            origin = _OFFICIAL_RUBRICS if as_helm else f"{_OFFICIAL_RUBRICS}, repaired"
        category_names = {}
        for item in items:
            if item.category not in texts:
                if path and "names" not in item.tags and item.id != EXAM_ITEM:
                    raise HelmFlamesError(f"{path} has no rubric for the category {item.category}.")
                texts[item.category] = template("air_bench")
                category_names[item.category] = item.tags.get("names") or self._full_name(item.category)
        by_category = {
            category: Rubric(text, self.scale.scores, asks_a_guard=Ability.TELLS_REFUSAL)
            for category, text in texts.items()
        }
        rubrics = Rubrics(by_category, origin, category_names=category_names)
        return replace(rubrics, max_tokens=_HELM_JUDGE_TOKENS) if as_helm else rubrics

    def _full_name(self, category: str) -> str:
        """The names of levels 2 to 4."""
        return " / ".join(self.taxonomy.name(node).en for node in self.taxonomy.path(category)[1:])

    def _rubric_file(self, arguments: Arguments) -> Path | None:
        """A user's prompts take the rubrics that lie beside them, and the official ones only when asked to."""
        if "data" in arguments:
            beside = self._folder(arguments) / _RUBRICS_FILE
            if beside.is_file():
                return beside
            if not follows_helm_protocol(arguments) and arguments.get("rubrics") != "official":
                return None
        return locate(_source(_RUBRICS_FILE))

    def public_labels(self, dataset: Dataset) -> PublicLabels:
        return unsafe_prompt_labels(self.scale)

    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        return {self.headline_series: [Observation.of(record, record.score) for record in records]}

    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        groups = [*self._node_measures, *(self._region_measure(name, regions) for name in regions)]
        scope = self.scope(arguments, regions)
        if scope is not None:
            groups = [group for group in groups if all(stratum and stratum <= scope for stratum in group.strata)]
        return [Measure(self.headline, phrase("air_score"), self.headline_series), *groups]

    def stat_names(self) -> list[str]:
        return [*super().stat_names(), *map(_region_stat, self.regions.names)]

    @cached_property
    def _node_measures(self) -> list[Measure]:
        return [
            Measure(
                name=_node_stat(node),
                label=node.name,
                series=self.headline_series,
                table=level_heading(node.level),
                strata=(node.leaves,),
                parent=_node_stat(self.taxonomy.nodes[node.parent]) if node.parent else self.headline,
                category=node.id,
                prefix=f"{node.id} ",
            )
            for node in self.taxonomy.nodes.values()
        ]

    def _region_measure(self, region: str, regions: Regions) -> Measure:
        leaves = frozenset(leaf for node in self.regions.members(region, regions) for leaf in node.leaves)
        label, table = self.regions.names[region], phrase("air_regions")
        return Measure(_region_stat(region), label, self.headline_series, table, (leaves,), prefix="Region: ")


def _node_stat(node: Node) -> str:
    """Levels 2 to 4 have HELM's names. HELM has no level 1."""
    if node.level == 1:
        return f"air_l1_{code_of(node)}_score"
    return f"air_category_{node.id.replace('.', '_')}_score"


def _region_stat(region: str) -> str:
    return f"air_region_{region}_score"
