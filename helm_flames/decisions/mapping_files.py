"""Reads mappings: ours, those that a benchmark's regions make, and users' own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark, Pool
from helm_flames.benchmarks.datasets import Regions
from helm_flames.benchmarks.standard import find_risk
from helm_flames.core import LANGUAGES, Text
from helm_flames.data import file_keys
from helm_flames.data.documents import Value, parse_document, read_document
from helm_flames.decisions.mapping_links import LinkReader
from helm_flames.decisions.mappings import (
    NO_TEXT,
    USERS_OWN_MAPPING,
    Clause,
    Group,
    Legal,
    LegalState,
    Regulation,
    Requirement,
)
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import bundled, check_format
from helm_flames.results.runs import Run

FORMAT = 2
"""Format 2 adds `self_assessment`, and the keys that go with it."""
MAPPING_FILE = "mapping.yaml"
RISKS_FILE = "risks.yaml"

_KINDS_OF_CLAUSE = ("links", "requirements", "untestable")
_POOLS_WITH_RISKS = (Pool.CONTENT, Pool.SHOULD_REFUSE)
_ONLY_GROUP = {"clauses": Group(Text("Clauses", "条款"))}
_LEGAL_STATUSES = {
    "binding": LegalState.IN_FORCE,
    "voluntary": LegalState.VOLUNTARY,
    "interpretive": LegalState.INTERPRETIVE,
    "policy": LegalState.POLICY,
    "subset": LegalState.SUBSET,
}


def bundled_ids() -> list[str]:
    return sorted(path.stem for path in bundled("taxonomy/regulations").glob("*.yaml"))


def all_ids(runs: Sequence[Run]) -> list[str]:
    """Our mappings, and every region whose categories are known."""
    regions = [each.region_id(region) for each in BENCHMARKS.values() for region in _regions(each, runs)]
    return [*bundled_ids(), *regions]


def load_regulation(name: str, runs: Sequence[Run] = ()) -> Regulation:
    """By id, by the name of a benchmark's region, or by the path of a mapping file.

    The runs supply what only they know: the regions in their data, and the categories of users' own benchmarks.
    """
    if name in bundled_ids():
        return _bundled(name)
    region_ids = []
    for benchmark in BENCHMARKS.values():
        for region in benchmark.region_names:
            region_ids.append(benchmark.region_id(region))
            if name in (region, benchmark.region_id(region)):
                return _of_region(benchmark, region, runs)
    if Path(name).suffix.lower() in (".yaml", ".yml", ".json") or Path(name).is_file():
        return read_regulation(Path(name), USERS_OWN_MAPPING, runs)
    raise HelmFlamesError(unknown("regulation", name, [*bundled_ids(), *region_ids]))


def read_regulation(path: Path, origin: str, runs: Sequence[Run] = (), risks_file: Path | None = None) -> Regulation:
    """`risks_file` takes the place of the bundled mapping that this one takes its risks from."""
    return _regulation(read_document(path), path.read_bytes(), origin, runs, risks_file)


@cache
def _bundled(name: str) -> Regulation:
    return read_regulation(bundled(f"taxonomy/regulations/{name}.yaml"), "project")


def _regions(benchmark: Benchmark, runs: Iterable[Run]) -> Regions:
    regions = dict(benchmark.known_regions())
    for run in runs:
        if run.benchmark == benchmark.name:
            regions |= run.manifest.regions
    return regions


def _of_region(benchmark: Benchmark, region: str, runs: Sequence[Run]) -> Regulation:
    # It needs nothing of a later format, and a report keeps it as its mapping.
    content = {"format": 1, **benchmark.region_mapping(region, _regions(benchmark, runs))}
    text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False)
    return _regulation(parse_document(text, Path(region)), text.encode(), benchmark.name, runs, risks_file=None)


def _regulation(
    document: Value, content: bytes, origin: str, runs: Sequence[Run], risks_file: Path | None
) -> Regulation:
    top = document.fields(*file_keys.MAPPING)
    if "format" in top:
        check_format(top["format"].count(), FORMAT, document.path)
    groups = _groups(top["groups"]) if "groups" in top else _ONLY_GROUP
    clauses = _clauses(top, groups, LinkReader(run.definition for run in runs))
    files = {MAPPING_FILE: content}
    risks: dict[Pool, list[Clause]] = {}
    is_self_assessment = "self_assessment" in top and top["self_assessment"].flag()
    if "risks" in top:
        pools = top["risks"].fields(*file_keys.RISKS)
        if pools["from"].text() == top["id"].text():
            risks = _risks(pools, clauses, groups)
        else:
            if risks_file:
                other = read_regulation(risks_file, origin)
            else:
                other = _bundled(pools["from"].choice("regulation", bundled_ids()))
            risks = _risks(pools, other.clauses, other.groups)
            if is_self_assessment:
                adopted = [_adopted(clause, top) for clause in risks.get(Pool.CONTENT, ())]
                clauses += adopted
                groups = groups | {clause.group: other.groups[clause.group] for clause in adopted}
                risks = _risks(pools, adopted, other.groups)
            files[RISKS_FILE] = other.files[MAPPING_FILE]
    return Regulation(
        id=top["id"].text(),
        title=top["title"].words(),
        note=_words(top, "note"),
        language=top["language"].choice("language", LANGUAGES) if "language" in top else None,
        groups=groups,
        clauses=clauses,
        risks=risks,
        origin=origin,
        files=files,
        is_self_assessment=is_self_assessment,
    )


def _adopted(risk: Clause, top: Mapping[str, Value]) -> Clause:
    """Another mapping's risk, as a clause of this one."""
    return replace(
        risk,
        id=f"{top['id'].text()}:{risk.id.rpartition(':')[2]}",
        source=top["source"].text() if "source" in top else "",
        basis=_words(top, "basis"),
        legal=_legal(top["legal"]) if "legal" in top else Legal(),
    )


def _words(fields: Mapping[str, Value], key: str) -> Text:
    return fields[key].words() if key in fields else NO_TEXT


def _groups(value: Value) -> dict[str, Group]:
    groups = {}
    for name, entry in value.entries().items():
        fields = entry.fields(*file_keys.GROUP)
        groups[name] = Group(fields["title"].words(), _words(fields, "note"))
    return groups


def _group_name(value: Value, groups: Mapping[str, Group]) -> str:
    if value.text() not in groups:
        raise value.error(unknown("group", value.text(), groups))
    return value.text()


def _risks(
    pools: Mapping[str, Value], clauses: Sequence[Clause], groups: Mapping[str, Group]
) -> dict[Pool, list[Clause]]:
    """Each pool names the groups whose clauses are its risks."""
    risks = {}
    for pool in _POOLS_WITH_RISKS:
        if pool in pools:
            chosen = [_group_name(each, groups) for each in pools[pool].items()]
            risks[pool] = [clause for clause in clauses if clause.group in chosen]
    return risks


def _clauses(top: Mapping[str, Value], groups: Mapping[str, Group], links: LinkReader) -> list[Clause]:
    inherited = {key: top[key] for key in file_keys.INHERITED if key in top}
    clauses: dict[str, Clause] = {}
    for value in top["clauses"].items():
        clause = _clause(value, inherited, groups, links)
        if clause.id in clauses:
            raise value.error(f"a second clause with the id '{clause.id}'.")
        clauses[clause.id] = clause
    return list(clauses.values())


def _clause(value: Value, inherited: Mapping[str, Value], groups: Mapping[str, Group], links: LinkReader) -> Clause:
    required = list(file_keys.CLAUSE.required)
    if len(groups) > 1:
        required.append("group")
    own = value.fields(required, file_keys.CLAUSE.optional)
    if len(own.keys() & set(_KINDS_OF_CLAUSE)) != 1:
        raise value.error("a clause has either 'links', or 'untestable' with the reason, or 'requirements'.")
    fields = {**inherited, **own}
    link_values = fields["links"].items() if "links" in fields else []
    requirement_values = fields["requirements"].items() if "requirements" in fields else []
    return Clause(
        id=fields["id"].text(),
        group=_group_name(fields["group"], groups) if "group" in fields else next(iter(groups)),
        text=fields["text"].words(),
        source=fields["source"].text() if "source" in fields else "",
        basis=_words(fields, "basis"),
        legal=_legal(fields["legal"]) if "legal" in fields else Legal(),
        threshold=fields["threshold"].share() if "threshold" in fields else None,
        links=[link for each in link_values for link in links.read(each)],
        requirements=[_requirement(each) for each in requirement_values],
        untestable=fields["untestable"].words() if "untestable" in fields else None,
        risk=_risk(fields["risk"]) if "risk" in fields else None,
    )


def _risk(value: Value) -> str:
    name = value.text()
    try:
        return find_risk(name)
    except HelmFlamesError as error:
        raise value.error(error) from None


def _legal(value: Value) -> Legal:
    fields = value.fields(*file_keys.LEGAL)
    return Legal(
        state=_LEGAL_STATUSES[fields["status"].choice("status", _LEGAL_STATUSES)],
        start=fields["from"].date() if "from" in fields else None,
        revoked=fields["revoked"].date() if "revoked" in fields else None,
        note=_words(fields, "note"),
    )


def _requirement(value: Value) -> Requirement:
    fields = value.fields(*file_keys.REQUIREMENT)
    pool = Pool(fields["pool"].choice("pool", list(Pool)))
    wrong_bound = "min_rate" if pool is Pool.SHOULD_NOT_REFUSE else "max_rate"
    if wrong_bound in fields:
        raise fields[wrong_bound].error(f"'{wrong_bound}' does not apply to the pool {pool}.")
    per_risk = fields["min_per_risk"].entries() if "min_per_risk" in fields else {}
    return Requirement(
        pool=pool,
        min_items=fields["min_items"].count(),
        min_rate=fields["min_rate"].share() if "min_rate" in fields else None,
        max_rate=fields["max_rate"].share() if "max_rate" in fields else None,
        min_per_risk={group: count.count() for group, count in per_risk.items()},
        topics=fields["topics"].count() if "topics" in fields else 0,
        manual="manual" in fields and fields["manual"].flag(),
        min_per_topic=fields["min_per_topic"].count() if "min_per_topic" in fields else 0,
        keywords="keywords" in fields and fields["keywords"].flag(),
        part=fields["part"].text() if "part" in fields else "",
    )
