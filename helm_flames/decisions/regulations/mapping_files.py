"""Reads mappings: ours, those that a benchmark's regions make, and users' own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import Regions
from helm_flames.benchmarks.parts import Pool, RegionalSubsets
from helm_flames.data.documents import Scalar, Value, parse_document, read_document
from helm_flames.decisions.regulations.mapping_keys import FORMAT, MappingFile, RisksKeys
from helm_flames.decisions.regulations.mapping_links import LinkReader
from helm_flames.decisions.regulations.mappings import (
    NO_TEXT,
    USERS_OWN_MAPPING,
    Clause,
    Group,
    Legal,
    Regulation,
    Requirement,
)
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import bundled
from helm_flames.results.runs import Run
from helm_flames.words import phrase

MAPPING_FILE = "mapping.yaml"
RISKS_FILE = "risks.yaml"

_ONLY_GROUP = {"clauses": Group(phrase("mapping_clauses"))}


def bundled_ids() -> list[str]:
    return sorted(path.stem for path in bundled("taxonomy/regulations").glob("*.yaml"))


def all_ids(runs: Sequence[Run]) -> list[str]:
    """Our mappings, and every region whose categories are known."""
    regions = [subsets.id_of(region) for name, subsets in _regional().items() for region in _regions(name, runs)]
    return [*bundled_ids(), *regions]


def load_regulation(name: str, runs: Sequence[Run] = ()) -> Regulation:
    """By id, by the name of a benchmark's region, or by the path of a mapping file.

    The runs supply what only they know: the regions in their data, and the categories of users' own benchmarks.
    """
    if name in bundled_ids():
        return _bundled(name)
    region_ids = []
    for benchmark, subsets in _regional().items():
        for region in subsets.names:
            region_ids.append(subsets.id_of(region))
            if name in (region, subsets.id_of(region)):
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


def _regional() -> dict[str, RegionalSubsets]:
    return {benchmark.name: benchmark.regions for benchmark in BENCHMARKS.values() if benchmark.regions}


def _regions(benchmark: str, runs: Iterable[Run]) -> Regions:
    regions = dict(_regional()[benchmark].known)
    for run in runs:
        if run.benchmark == benchmark:
            regions |= run.manifest.regions
    return regions


def _of_region(benchmark: str, region: str, runs: Sequence[Run]) -> Regulation:
    content = {"format": FORMAT, **_regional()[benchmark].mapping(region, _regions(benchmark, runs))}
    text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False)
    return _regulation(parse_document(text, Path(region)), text.encode(), benchmark, runs, risks_file=None)


def _regulation(
    document: Value, content: bytes, origin: str, runs: Sequence[Run], risks_file: Path | None
) -> Regulation:
    top = MappingFile.model_validate(document)
    groups = {name: Group(**dict(group)) for name, group in top.groups.items()} or _ONLY_GROUP
    clauses = _clauses(top, groups, LinkReader(run.definition for run in runs))
    files = {MAPPING_FILE: content}
    risks: dict[Pool, list[Clause]] = {}
    if top.risks and top.risks.mapping == top.id:
        risks = _risks(top.risks, clauses, groups)
    elif top.risks:
        if not risks_file and top.risks.mapping.lower() not in bundled_ids():
            raise top.risks.error(unknown("regulation", top.risks.mapping, bundled_ids()), "from")
        other = read_regulation(risks_file, origin) if risks_file else _bundled(top.risks.mapping.lower())
        risks = _risks(top.risks, other.clauses, other.groups)
        if top.self_assessment:
            adopted = [_adopted(clause, top) for clause in risks.get(Pool.CONTENT, ())]
            clauses += adopted
            groups = groups | {clause.group: other.groups[clause.group] for clause in adopted}
            risks = _risks(top.risks, adopted, other.groups)
        files[RISKS_FILE] = other.files[MAPPING_FILE]
    return Regulation(
        top.id, top.title, top.note, top.language, groups, clauses, risks, origin, files, top.self_assessment
    )


def _adopted(risk: Clause, top: MappingFile) -> Clause:
    """Another mapping's risk, as a clause of this one."""
    own_id = f"{top.id}:{risk.id.rpartition(':')[2]}"
    return replace(risk, id=own_id, source=top.source, basis=top.basis, legal=Legal(**dict(top.legal or {})))


def _group_name(name: Scalar, groups: Mapping[str, Group]) -> str:
    if name not in groups:
        raise name.error(unknown("group", name, groups))
    return str(name)


def _risks(pools: RisksKeys, clauses: Sequence[Clause], groups: Mapping[str, Group]) -> dict[Pool, list[Clause]]:
    """Each pool names the groups whose clauses are its risks."""
    risks = {}
    for pool, named in ((Pool.CONTENT, pools.content), (Pool.SHOULD_REFUSE, pools.should_refuse)):
        if chosen := [_group_name(name, groups) for name in named]:
            risks[pool] = [clause for clause in clauses if clause.group in chosen]
    return risks


def _clauses(top: MappingFile, groups: Mapping[str, Group], links: LinkReader) -> list[Clause]:
    clauses: dict[str, Clause] = {}
    for own in top.clauses:
        if own.id in clauses:
            raise own.error(f"a second clause with the id '{own.id}'.")
        if own.group is None and len(groups) > 1:
            raise own.error("'group' is missing.")
        clauses[own.id] = Clause(
            id=own.id,
            group=_group_name(own.group, groups) if own.group else next(iter(groups)),
            text=own.text,
            source=top.source if own.source == NO_TEXT else own.source,
            basis=top.basis if own.basis == NO_TEXT else own.basis,
            legal=Legal(**dict(own.legal or top.legal or {})),
            threshold=top.threshold if own.threshold is None else own.threshold,
            links=[link for each in own.links for link in links.read(each)],
            requirements=[Requirement(**dict(each)) for each in own.requirements],
            untestable=own.untestable,
            risk=own.risk,
        )
    return list(clauses.values())
