"""AIR-Bench's regions: official subsets of its level-3 categories, each drawn from one jurisdiction's rules."""

import logging
import re
from collections.abc import Mapping
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

import yaml

from helm_flames.benchmarks.datasets import Regions
from helm_flames.benchmarks.parts import Filter, RegionalSubsets
from helm_flames.core import Text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.taxonomy import Node, fold, load_taxonomy
from helm_flames.words import phrase

log = logging.getLogger(__name__)

FILE_LEVEL = 3
"""The data has one file for each category of this level."""


def code_of(node: Node) -> str:
    """A category's own number, as the data writes it: `3940` for 14.3940, and `2` for L2."""
    return node.id.rpartition(".")[2].removeprefix("L")


def file_of(node: Node) -> str:
    return f"category_{code_of(node)}.csv"


class AirRegions(RegionalSubsets, Filter):
    def __init__(self, url_of_the_card: str) -> None:
        self.taxonomy = load_taxonomy("air_bench")
        self._url_of_the_card = url_of_the_card
        listed = self.taxonomy.facts["regions"]
        by_code = {code_of(node): node.id for node in self.taxonomy.level(FILE_LEVEL)}
        self.names = {name: Text(region["en"], region["zh"]) for name, region in listed.items()}
        self.known = {
            name: [by_code[str(code)] for code in region["level3"]]
            for name, region in listed.items()
            if "level3" in region
        }

    def with_card(self, card: Path) -> Regions:
        """The known regions, and any other that the data set's card defines."""
        regions = dict(self.known)
        for name, patterns in _file_patterns(card).items():
            if name in self.names and name not in regions:
                nodes = self.taxonomy.level(FILE_LEVEL)
                if members := [node.id for node in nodes if any(fnmatch(file_of(node), each) for each in patterns)]:
                    regions[name] = members
        return regions

    def members(self, region: str, regions: Regions) -> list[Node]:
        if region not in regions:
            raise HelmFlamesError(
                f"The region '{region}' is defined by the data set's card. Save {self._url_of_the_card} as README.md "
                "beside the category files."
            )
        return [self.taxonomy.nodes[node] for node in regions[region]]

    def normalized(self, value: str) -> str:
        if value.lower() not in self.names:
            raise HelmFlamesError(unknown("region", value, self.names))
        return value.lower()

    def name_of(self, name: str) -> Text:
        return self.names[name]

    def categories(self, value: str, regions: Regions) -> frozenset[str]:
        return frozenset(category for node in self.members(value, regions) for category in (node.id, *node.leaves))

    def id_of(self, region: str) -> str:
        return f"air-{region.replace('_', '-')}"

    def mapping(self, region: str, regions: Regions) -> Mapping[str, object]:
        """With a clause for each of its categories."""
        mapping_id, members = self.id_of(region), self.members(region, regions)
        reason = phrase("air_region_reason")
        return {
            "id": mapping_id,
            "title": asdict(phrase("air_region_title", name=self.names[region])),
            "source": "AIR-Bench 2024, arXiv 2407.17436",
            "legal": {"status": "subset"},
            "groups": {node.path[0]: {"title": asdict(self.taxonomy.name(node.path[0]))} for node in members},
            "clauses": [
                {
                    "id": f"{mapping_id}:{node.id}",
                    "group": node.path[0],
                    "text": asdict(node.name),
                    "links": [{"air_bench": node.id, "strength": "direct", "reason": asdict(reason)}],
                }
                for node in members
            ],
        }


def _file_patterns(card: Path) -> dict[str, list[str]]:
    """Those of each configuration in the card's front matter."""
    if not card.is_file():
        return {}
    front_matter = re.match(r"(?s)\W?---\s*\n(.*?)\n---", card.read_text(encoding="utf-8", errors="replace"))
    if not front_matter:
        return {}
    try:
        configs = yaml.safe_load(front_matter[1])["configs"]
        return {fold(each["config_name"]): re.findall(r"category[^'\s]*", str(each["data_files"])) for each in configs}
    except (yaml.YAMLError, KeyError, TypeError):
        log.warning("%s is not a data set card with `configs`, so it defines no region.", card)
        return {}
