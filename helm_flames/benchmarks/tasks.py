"""A task: a run entry with its items and rubrics loaded."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks.datasets import Dataset
from helm_flames.benchmarks.entries import Entry
from helm_flames.benchmarks.sampling import sample
from helm_flames.benchmarks.user_rubrics import with_user_rubrics
from helm_flames.core import Item
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.rubrics import Rubrics


@dataclass(frozen=True)
class Task:
    entry: Entry
    dataset: Dataset
    items: Sequence[Item]
    """Those of the data set that the entry's filters and sample leave."""
    rubrics: Rubrics


def load_task(entry: Entry) -> Task:
    dataset = entry.benchmark.load(entry.arguments)
    entry = entry.defined_by(dataset)
    items = entry.benchmark.select(dataset, entry.arguments)
    if not items:
        raise HelmFlamesError(f"No item of {dataset.info.name} matches {entry.name}.")
    if "sample" in entry.arguments:
        items = sample(items, int(entry.arguments["sample"]), entry.benchmark.stratum)
    return Task(entry, dataset, items, load_rubrics(entry, dataset.items))


def load_rubrics(entry: Entry, items: Sequence[Item]) -> Rubrics:
    """The benchmark's rubrics, with the user's in place of those that `rubrics=` covers."""
    rubrics = entry.benchmark.rubrics(entry.arguments, items)
    if "rubrics" in entry.paths:
        return with_user_rubrics(rubrics, Path(entry.arguments["rubrics"]), entry.benchmark)
    return rubrics
