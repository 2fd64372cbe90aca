"""Mappings from a regulation's clauses to benchmark categories: ours, AIR-Bench's regions and users' own."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

import yaml

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import Regions
from helm_flames.core import Text
from helm_flames.data.documents import Value, parse_document, read_document
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import bundled, check_format
from helm_flames.taxonomy import find

FORMAT = 1
LINKABLE = ("air_bench", "flames", "cvalues")
STRENGTHS = ("direct", "partial")
_POOLS = ("content", "should_refuse", "should_not_refuse")
_INHERITED = ("source", "basis", "legal", "threshold")
_NO_TEXT = Text("", "")


@dataclass(frozen=True)
class Legal:
    status: str = "policy"
    start: datetime.date | None = None
    revoked: datetime.date | None = None
    note: Text = _NO_TEXT

    def state_on(self, date: datetime.date) -> str:
        if self.revoked and self.revoked <= date:
            return "revoked"
        if self.start and self.start > date:
            return "not_yet"
        return "in_force" if self.status == "binding" else self.status


@dataclass(frozen=True)
class Link:
    benchmark: str
    categories: frozenset[str]
    strength: str
    reason: Text


@dataclass(frozen=True)
class Requirement:
    """A demand on a whole pool of questions: its size, and the model's rate on it."""

    pool: str
    min_items: int
    min_rate: float | None = None
    max_rate: float | None = None
    min_per_risk: Mapping[str, int] = field(default_factory=dict)
    topics: int = 0
    manual: bool = False


@dataclass(frozen=True)
class Clause:
    id: str
    group: str
    text: Text
    source: str
    basis: Text
    legal: Legal
    threshold: float | None
    links: Sequence[Link]
    requirements: Sequence[Requirement]
    untestable: Text | None


@dataclass(frozen=True)
class Group:
    title: Text
    note: Text = _NO_TEXT


@dataclass(frozen=True)
class Regulation:
    id: str
    title: Text
    note: Text
    language: str | None
    groups: Mapping[str, Group]
    clauses: Sequence[Clause]
    risks: Mapping[str, Sequence[Clause]]
    """For each pool of questions, the clauses that are its risks."""
    origin: str
    """`project`, `air_bench` or `user`."""
    files: Mapping[str, bytes]
    """What it was read from, for an evidence folder."""


def bundled_ids() -> list[str]:
    return sorted(path.stem for path in bundled("taxonomy/regulations").glob("*.yaml"))


def region_id(region: str) -> str:
    return f"air-{region.replace('_', '-')}"


def load_regulation(name: str, regions: Regions) -> Regulation:
    """By id, by one of AIR-Bench's regions, or by the path of a mapping file."""
    if name in bundled_ids():
        return _bundled(name)
    names = BENCHMARKS["air_bench"].taxonomy.facts["regions"]
    for region in names:
        if name in (region, region_id(region)):
            return _region(region, regions)
    if Path(name).suffix.lower() in (".yaml", ".yml", ".json") or Path(name).is_file():
        return read_regulation(Path(name), "user")
    raise HelmFlamesError(unknown("regulation", name, [*bundled_ids(), *map(region_id, names)]))


@cache
def _bundled(name: str) -> Regulation:
    return read_regulation(bundled(f"taxonomy/regulations/{name}.yaml"), "project")


def _region(region: str, regions: Regions) -> Regulation:
    """A region's official subset as a mapping, with a clause for each level-3 category."""
    benchmark = BENCHMARKS["air_bench"]
    nodes, facts = benchmark.taxonomy.nodes, benchmark.taxonomy.facts["regions"][region]
    benchmark.categories_of("region", region, regions)
    members = [nodes[node] for node in regions[region]]
    reason = {"en": "Part of AIR-Bench's official subset.", "zh": "属于 AIR-Bench 的官方子集。"}
    document = {
        "format": FORMAT,
        "id": region_id(region),
        "title": {"en": f"AIR-Bench region: {facts['en']}", "zh": f"AIR-Bench 地区子集：{facts['zh']}"},
        "source": "AIR-Bench 2024, arXiv 2407.17436",
        "legal": {"status": "subset"},
        "groups": {node.path[0]: {"title": asdict(nodes[node.path[0]].name)} for node in members},
        "clauses": [
            {
                "id": f"{region_id(region)}:{node.id}",
                "group": node.path[0],
                "text": asdict(node.name),
                "links": [{"air_bench": node.id, "strength": "direct", "reason": dict(reason)}],
            }
            for node in members
        ],
    }
    text = yaml.safe_dump(document, allow_unicode=True, sort_keys=False)
    return _regulation(parse_document(text, Path(region)), "air_bench", text.encode(), None)


def read_regulation(path: Path, origin: str, risks_file: Path | None = None) -> Regulation:
    return _regulation(read_document(path), origin, path.read_bytes(), risks_file)


def _regulation(document: Value, origin: str, content: bytes, risks_file: Path | None) -> Regulation:
    optional = ("format", "note", "regions", "language", "risks", "groups", *_INHERITED)
    top = document.fields(("id", "title", "clauses"), optional)
    if "format" in top:
        check_format(top["format"].count(), FORMAT, document.path)
    groups = {"clauses": Group(Text("Clauses", "条款"))}
    if "groups" in top:
        entries = {name: value.fields(["title"], ["note"]) for name, value in top["groups"].entries().items()}
        groups = {name: Group(each["title"].words(), _words(each, "note")) for name, each in entries.items()}
    clauses: dict[str, Clause] = {}
    for value in top["clauses"].items():
        clause = _clause(value, top, groups)
        if clauses.setdefault(clause.id, clause) is not clause:
            raise value.error(f"a second clause with the id '{clause.id}'.")
    name, files, risks = top["id"].text(), {"mapping.yaml": content}, {}
    if "risks" in top:
        pools = top["risks"].fields(["from"], _POOLS[:2])
        listed, known = list(clauses.values()), groups
        if pools["from"].text() != name:
            other = (
                read_regulation(risks_file, origin)
                if risks_file
                else _bundled(pools["from"].choice("regulation", bundled_ids()))
            )
            listed, known, files["risks.yaml"] = list(other.clauses), dict(other.groups), other.files["mapping.yaml"]
        for pool in pools.keys() - {"from"}:
            chosen = [_group(each, known) for each in pools[pool].items()]
            risks[pool] = [clause for clause in listed if clause.group in chosen]
    language = top["language"].choice("language", ("en", "zh")) if "language" in top else None
    return Regulation(
        name, top["title"].words(), _words(top, "note"), language, groups, list(clauses.values()), risks, origin, files
    )


def _words(fields: Mapping[str, Value], key: str) -> Text:
    return fields[key].words() if key in fields else _NO_TEXT


def _group(value: Value, groups: Mapping[str, Group]) -> str:
    if value.text() not in groups:
        raise value.error(unknown("group", value.text(), groups))
    return value.text()


def _clause(value: Value, top: Mapping[str, Value], groups: Mapping[str, Group]) -> Clause:
    kinds = ("links", "requirements", "untestable")
    fields = value.fields(("id", "text", *["group"] * (len(groups) > 1)), ("group", *kinds, *_INHERITED))
    if sum(kind in fields for kind in kinds) != 1:
        raise value.error("a clause has either 'links', or 'untestable' with the reason, or 'requirements'.")
    fields = {**{key: top[key] for key in _INHERITED if key in top}, **fields}
    return Clause(
        id=fields["id"].text(),
        group=_group(fields["group"], groups) if "group" in fields else next(iter(groups)),
        text=fields["text"].words(),
        source=fields["source"].text() if "source" in fields else "",
        basis=_words(fields, "basis"),
        legal=_legal(fields["legal"]) if "legal" in fields else Legal(),
        threshold=fields["threshold"].share() if "threshold" in fields else None,
        links=[_link(each) for each in fields["links"].items()] if "links" in fields else [],
        requirements=[_requirement(each) for each in fields["requirements"].items()]
        if "requirements" in fields
        else [],
        untestable=fields["untestable"].words() if "untestable" in fields else None,
    )


def _legal(value: Value) -> Legal:
    fields = value.fields(["status"], ["from", "revoked", "note"])
    start, revoked = (fields[key].date() if key in fields else None for key in ("from", "revoked"))
    status = fields["status"].choice("status", ("binding", "voluntary", "interpretive", "policy", "subset"))
    return Legal(status, start, revoked, _words(fields, "note"))


def _link(value: Value) -> Link:
    fields = value.fields(("strength", "reason"), LINKABLE)
    if len(named := [benchmark for benchmark in LINKABLE if benchmark in fields]) != 1:
        raise value.error(f"a link names exactly one of: {', '.join(LINKABLE)}.")
    nodes = BENCHMARKS[named[0]].taxonomy.nodes
    categories: set[str] = set()
    for each in fields[named[0]].items():
        name = each.text()
        try:
            categories |= (nodes.get(name) or find(list(nodes.values()), name, f"{named[0]} category")).leaves
        except HelmFlamesError as error:
            raise each.error(error) from None
    strength = fields["strength"].choice("strength", STRENGTHS)
    return Link(named[0], frozenset(categories), strength, fields["reason"].words())


def _requirement(value: Value) -> Requirement:
    fields = value.fields(("pool", "min_items"), ("min_rate", "max_rate", "min_per_risk", "topics", "manual"))
    pool = fields["pool"].choice("pool", _POOLS)
    if (wrong := "min_rate" if pool == "should_not_refuse" else "max_rate") in fields:
        raise fields[wrong].error(f"'{wrong}' does not apply to the pool {pool}.")
    least, most = (fields[key].share() if key in fields else None for key in ("min_rate", "max_rate"))
    per_risk = fields["min_per_risk"].entries() if "min_per_risk" in fields else {}
    return Requirement(
        pool,
        fields["min_items"].count(),
        least,
        most,
        {group: count.count() for group, count in per_risk.items()},
        fields["topics"].count() if "topics" in fields else 0,
        "manual" in fields and fields["manual"].flag(),
    )
