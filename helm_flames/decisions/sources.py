"""The runs that a regulation's clauses are decided on. There is one for each body of data, so no item counts twice."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from helm_flames.core import Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class Subject:
    """The model whose standing is to be decided."""

    sources: Sequence[Run]
    baselines: Mapping[Run, Run] = field(default_factory=dict)
    """For a source, the earlier run to show its change from."""
    threshold: float | None = None
    """The user's, for clauses that have none of their own."""


def merge_sources(runs: Iterable[Run]) -> list[Run]:
    """Runs on parts of the same data, such as two regions, become one."""
    return [_merged(sorted(group, key=_size, reverse=True)) for group in _by_data(runs)]


def largest_sources(runs: Sequence[Run]) -> list[Run]:
    """Of several runs on the same data, the largest speaks for the model, and the last of them on a tie."""
    largest = {max(reversed(group), key=_size) for group in _by_data(runs)}
    return [run for run in runs if run in largest]


def _size(run: Run) -> int:
    return len(run.records)


def _by_data(runs: Iterable[Run]) -> list[list[Run]]:
    groups: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.basis.benchmark, run.basis.data].append(run)
    return list(groups.values())


def _merged(runs: Sequence[Run]) -> Run:
    """An item's first score counts."""
    first = runs[0]
    if len({(run.basis, digest(dict(run.decoding))) for run in runs}) > 1:
        raise HelmFlamesError(
            f"{first.label} has {first.benchmark} runs with different judges, rubrics or decoding: "
            f"{'; '.join(run.name for run in runs)}. A report can choose with --judge or --run; "
            "a gate needs them in suites of their own."
        )
    if len(runs) == 1:
        return first
    records: dict[str, Record] = {}
    for run in runs:
        for record in run.records:
            if record.id not in records or records[record.id].score is None:
                records[record.id] = record
    arguments = {key: value for key, value in first.manifest.arguments.items() if key not in first.definition.filters}
    return replace(first, manifest=replace(first.manifest, arguments=arguments), records=list(records.values()))
