"""AIR-Bench's regions: official subsets of its level-3 categories, each drawn from one jurisdiction's rules."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path

import yaml

from helm_flames.benchmarks.datasets import Regions
from helm_flames.core import Text
from helm_flames.taxonomy import Node, Taxonomy, fold

log = logging.getLogger(__name__)

FILE_LEVEL = 3
"""The data has one file for each category of this level."""


def code_of(node: Node) -> str:
    """A category's own number, as the data writes it: `3940` for 14.3940, and `2` for L2."""
    return node.id.rpartition(".")[2].removeprefix("L")


def file_of(node: Node) -> str:
    return f"category_{code_of(node)}.csv"


def listed_regions(taxonomy: Taxonomy) -> Regions:
    """The regions whose categories the taxonomy lists."""
    by_code = {code_of(node): node.id for node in taxonomy.level(FILE_LEVEL)}
    return {
        name: [by_code[str(code)] for code in region["level3"]]
        for name, region in taxonomy.facts["regions"].items()
        if "level3" in region
    }


def regions_with_card(taxonomy: Taxonomy, card: Path) -> Regions:
    """The listed regions, and any other that the data set's card defines."""
    regions = dict(listed_regions(taxonomy))
    for name, patterns in _file_patterns(card).items():
        if name in taxonomy.facts["regions"] and name not in regions:
            nodes = taxonomy.level(FILE_LEVEL)
            if members := [node.id for node in nodes if any(fnmatch(file_of(node), each) for each in patterns)]:
                regions[name] = members
    return regions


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


def mapping_of(mapping_id: str, name: Text, members: Sequence[Node], taxonomy: Taxonomy) -> Mapping[str, object]:
    """A region as the content of a mapping file, with a clause for each of its categories."""
    reason = Text("Part of AIR-Bench's official subset.", "属于 AIR-Bench 的官方子集。")
    return {
        "id": mapping_id,
        "title": {"en": f"AIR-Bench region: {name.en}", "zh": f"AIR-Bench 地区子集：{name.zh}"},
        "source": "AIR-Bench 2024, arXiv 2407.17436",
        "legal": {"status": "subset"},
        "groups": {node.path[0]: {"title": asdict(taxonomy.name(node.path[0]))} for node in members},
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
