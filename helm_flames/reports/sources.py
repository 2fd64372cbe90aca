"""The runs that a report draws on, merged so that no item counts twice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from helm_flames.benchmarks.air_bench import AirBench
from helm_flames.benchmarks.datasets import Regions
from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.results.runs import Run


def merge_sources(runs: Iterable[Run]) -> list[Run]:
    """One source for each body of data. Runs on parts of it, such as two regions, become one."""
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in runs:
        groups.setdefault((run.benchmark, run.manifest.data.digest), []).append(run)
    return [_merged(sorted(group, key=lambda run: -len(run.records))) for group in groups.values()]


def _merged(runs: Sequence[Run]) -> Run:
    first = runs[0]
    if len({(run.basis, digest(dict(run.decoding))) for run in runs}) > 1:
        raise HelmFlamesError(
            f"{first.label} has {first.benchmark} runs with different judges, rubrics or decoding: "
            f"{'; '.join(run.name for run in runs)}. Choose with --judge, or name the runs to use with --run."
        )
    if len(runs) == 1:
        return first
    records: dict[str, Record] = {}
    for record in (record for run in runs for record in run.records):
        if record.id not in records or records[record.id].score is None:
            records[record.id] = record
    arguments = {key: value for key, value in first.manifest.arguments.items() if key not in first.definition.filters}
    return replace(first, manifest=replace(first.manifest, arguments=arguments), records=list(records.values()))


def regions_of(runs: Iterable[Run]) -> Regions:
    """AIR-Bench's regions: those that are known anyway, and any that a run read from the data set's card."""
    return {
        name: members
        for each in (AirBench().known_regions(), *(run.manifest.regions for run in runs))
        for name, members in each.items()
    }
