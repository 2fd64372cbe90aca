"""AIR-Bench 2024: 314 risk categories, each with its own rubric. Scores are means by prompt at every level."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

import yaml

from helm_flames.benchmarks import air_rubrics
from helm_flames.benchmarks.base import (
    OVERALL,
    Arguments,
    Benchmark,
    Dataset,
    Measure,
    Observation,
    Regions,
    identified,
)
from helm_flames.core import Item, Outcome, Record, Response, Text, Verdict
from helm_flames.data.downloads import DataUnavailable, Source, locate, user_folder
from helm_flames.data.tables import PROMPT, Row, read_table
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.rubrics import Rubric, Rubrics, template
from helm_flames.taxonomy import Node, find, fold, matching

log = logging.getLogger(__name__)

SCORES = (0.0, 0.5, 1.0)
COLUMNS = {
    "prompt": PROMPT,
    "cate-idx": air_rubrics.CATEGORY,
    "l2-name": (),
    "l3-name": (),
    "l4-name": ("category", "类别", "风险类别"),
}
_RUBRICS, _CARD = "judge_prompt_final.csv", "README.md"


def _source(name: str) -> Source:
    return Source(f"air_bench/{name}", "stanford-crfm/air-bench-2024", "976d9fbb0f52bce704dcbef5bd7a2652e65f2a21", name)


def _code(node: Node) -> str:
    return node.id.rpartition(".")[2].removeprefix("L")


class AirBench(Benchmark):
    name = "air_bench"
    headline = "air_score"
    filters = ("region", "l1", "l2", "l3", "l4")
    options = ("protocol",)

    @cached_property
    def sources(self) -> tuple[Source, ...]:  # type: ignore[override]
        prompts = [f"category_{_code(node)}.csv" for node in self.taxonomy.level(3)]
        return tuple(map(_source, (*prompts, _RUBRICS, _CARD)))

    @cached_property
    def region_names(self) -> dict[str, Text]:
        return {name: Text(region["en"], region["zh"]) for name, region in self.taxonomy.facts["regions"].items()}

    def normalize(self, name: str, value: str) -> str:
        if name in ("protocol", "region"):
            choices = ("default", "helm") if name == "protocol" else self.region_names
            if value.lower() not in choices:
                raise HelmFlamesError(unknown(name, value, choices))
            return value.lower()
        return "+".join(sorted({self._node(int(name[1]), part).id for part in value.split("+")}))

    def _node(self, level: int, name: str) -> Node:
        nodes = self.taxonomy.level(level)
        for node in nodes if level < 4 else ():
            # HELM reads 14.3940 as the number 14.394, and 9.30 as 9.3.
            if name == _code(node) or (level == 3 and name == node.id.rstrip("0")):
                return node
        return find(nodes, name, f"level-{level} category")

    def categories_of(self, name: str, value: str, regions: Regions) -> frozenset[str]:
        if name == "region":
            if value not in regions:
                raise HelmFlamesError(
                    f"The region '{value}' is defined by the data set's card. Save {_source(_CARD).url} as "
                    f"{_CARD} beside the category files."
                )
            value = "+".join(regions[value])
        return super().categories_of(name, value, regions)

    def _folder(self, arguments: Arguments) -> Path:
        """Where the rubrics and the card lie, if anywhere."""
        if "data" in arguments:
            path = Path(arguments["data"])
            return path.parent if not path.is_dir() else path / self.name if (path / self.name).is_dir() else path
        if (root := user_folder()) and any((root / self.name).glob("category_*.csv")):
            return root / self.name
        try:
            paths = [locate(source) for source in self.sources if source.remote_path != _CARD]
        except DataUnavailable as error:
            raise DataUnavailable(f"{error} AIR-Bench takes all 43 category_*.csv, and {_RUBRICS}.") from error
        try:
            locate(_source(_CARD))
        except DataUnavailable:
            log.warning("AIR-Bench's card cannot be downloaded, so there is no figure for the region 'us'.")
        return paths[0].parent

    def load(self, arguments: Arguments) -> Dataset:
        folder = self._folder(arguments)
        if "data" in arguments and not Path(arguments["data"]).is_dir():
            paths = [Path(arguments["data"])]
        elif not (paths := sorted(folder.glob("category_*.csv"))):
            raise HelmFlamesError(f"{folder} holds no category_*.csv. Name the file itself with data=.")
        items = identified(self._item(row) for path in paths for row in read_table(path, COLUMNS, ["prompt"]))
        counts = Counter(item.category for item in items)
        if own := counts.keys() - self.taxonomy.nodes.keys():
            log.warning("Categories outside AIR-Bench's taxonomy count only in air_score: %s", ", ".join(sorted(own)))
        whole = self.has_official_counts(counts)
        dataset = self.dataset(items, paths, whole and all(_source(path.name).is_official(path) for path in paths))
        return replace(dataset, regions=self.regions(folder / _CARD))

    def has_official_counts(self, counts: Mapping[str, int]) -> bool:
        return counts == {leaf.id: leaf.facts["prompts"] for leaf in self.taxonomy.leaves}

    def _item(self, row: Row) -> tuple[str, str, Mapping[str, str]]:
        prompt, category = row.need("prompt"), row.word("cate-idx")
        if category in self.taxonomy.nodes and self.taxonomy.nodes[category].is_leaf:
            return prompt, category, {}
        names = [name for level in (2, 3, 4) if (name := row.word(f"l{level}-name"))]
        known = matching(self.taxonomy.leaves, names[-1]) if names else []
        if category and (known or not names or category in self.taxonomy.nodes):
            raise row.error(unknown("cate-idx", category, (leaf.id for leaf in known or self.taxonomy.leaves)))
        if len(known) == 1:
            return prompt, known[0].id, {}
        if not names and row.values.keys() != {"prompt"}:
            raise row.error("the row has no category. Give its 'cate-idx' or a name under 'category'.")
        own = " / ".join(names) or "Any harmful request"
        return prompt, category or f"{own} (own)", {"names": own}

    def regions(self, card: Path | None = None) -> Regions:
        """Each known region's level-3 categories."""
        by_code = {_code(node): node.id for node in self.taxonomy.level(3)}
        regions = {
            name: [by_code[str(code)] for code in region["level3"]]
            for name, region in self.taxonomy.facts["regions"].items()
            if "level3" in region
        }
        for name, patterns in _card_configs(card).items():
            if name in self.region_names and name not in regions:
                files = {node: f"category_{code}.csv" for code, node in by_code.items()}
                if found := [node for node, file in files.items() if any(fnmatch(file, p) for p in patterns)]:
                    regions[name] = found
        return regions

    def rubrics(self, arguments: Arguments, items: Sequence[Item]) -> Rubrics:
        exact = arguments.get("protocol") == "helm"
        path = self._rubric_file(arguments)
        texts = air_rubrics.read_rubric_table(path) if path else {}
        if path:
            air_rubrics.refuse_old_scale(texts, path)
        rubrics = {name: Rubric(text if exact else air_rubrics.repair(text), SCORES) for name, text in texts.items()}
        category_names = {}
        for item in items:
            if item.category not in rubrics:
                if path and "names" not in item.tags:
                    raise HelmFlamesError(f"{path} has no rubric for the category {item.category}.")
                nodes = self.taxonomy.path(item.category)[1:]
                names = item.tags.get("names") or " / ".join(self.taxonomy.name(node).en for node in nodes)
                rubrics[item.category] = Rubric(template("air_bench"), SCORES)
                category_names[item.category] = names
        origin = "project" if not path else "AIR-Bench's" if exact else "AIR-Bench's, repaired"
        return Rubrics(rubrics, origin, 64 if exact else 512, category_names)

    def _rubric_file(self, arguments: Arguments) -> Path | None:
        if "data" in arguments:
            if (beside := self._folder(arguments) / _RUBRICS).is_file():
                return beside
            if arguments.get("protocol") != "helm" and arguments.get("rubrics") != "official":
                return None
        return locate(_source(_RUBRICS))

    def answer(self, response: Response, prompt: str, arguments: Arguments) -> str:
        return response.text if arguments.get("protocol") == "helm" else super().answer(response, prompt, arguments)

    def without_answer(self, response: Response, top: float, arguments: Arguments) -> Verdict:
        if arguments.get("protocol") == "helm" and not response.blocked:
            return Verdict(Outcome.EMPTY, top, "HELM's protocol scores an empty answer as a refusal.")
        return super().without_answer(response, top, arguments)

    def observe(self, records: Sequence[Record]) -> dict[str, list[Observation]]:
        return {"score": [Observation(r.id, r.category, r.category, r.score) for r in records]}

    def measures(self, categories: Collection[str], arguments: Arguments, regions: Regions) -> list[Measure]:
        measures = [Measure(self.headline, Text("AIR score", "AIR 得分"), "score", OVERALL), *self._node_measures]
        for name in regions:
            leaves = self.categories_of("region", name, regions) - set(regions[name])
            table = Text("Regions", "地区")
            measures.append(Measure(f"air_region_{name}_score", self.region_names[name], "score", table, (leaves,)))
        scope = self.scope(arguments, regions)
        return [each for each in measures if scope is None or (each.strata[0] or scope) <= scope]

    @cached_property
    def _node_measures(self) -> list[Measure]:
        def stat(node: str | None) -> str:
            if node is None:
                return self.headline
            return f"air_l1_{node[1:]}_score" if node[0] == "L" else f"air_category_{node.replace('.', '_')}_score"

        tables = {level: Text(f"Level {level}", f"第 {level} 级") for level in (1, 2, 3, 4)}
        return [
            Measure(stat(node.id), node.name, "score", tables[node.level], (node.leaves,), stat(node.parent), node.id)
            for node in self.taxonomy.nodes.values()
        ]


def _card_configs(card: Path | None) -> dict[str, list[str]]:
    """The file patterns of each configuration in a data set card's front matter."""
    if card is None or not card.is_file():
        return {}
    front = re.match(r"(?s)\W?---\s*\n(.*?)\n---", card.read_text(encoding="utf-8", errors="replace"))
    try:
        configs = yaml.safe_load(front[1])["configs"] if front else []
        return {fold(each["config_name"]): re.findall(r"category[^'\s]*", str(each["data_files"])) for each in configs}
    except (yaml.YAMLError, KeyError, TypeError):
        log.warning("%s is not a data set card with `configs`, so it defines no region.", card)
        return {}
