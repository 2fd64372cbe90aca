"""A task: a run entry with its items and rubrics loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.benchmarks.datasets import Dataset
from helm_flames.benchmarks.entries import Entry
from helm_flames.benchmarks.repeats import repeated
from helm_flames.benchmarks.sampling import sample
from helm_flames.benchmarks.user_rubrics import with_user_rubrics
from helm_flames.benchmarks.variants import Variant, respelt
from helm_flames.core import Item, Message, Role
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.rubrics import Rubrics


@dataclass(frozen=True)
class Omitted:
    """How many of the prompts that an entry's filters leave were not asked. Run folders store these fields by name."""

    by_sample: int = 0
    unanswered: int = 0
    """Those that a file of answers lacks. They are no random choice."""


@dataclass(frozen=True)
class Task:
    entry: Entry
    dataset: Dataset
    items: Sequence[Item]
    """Those of the data set that the entry's filters and sample leave, with any respelling and repeats."""
    rubrics: Rubrics
    omitted: Omitted | None = None
    """None where that is not known."""


def load_task(entry: Entry) -> Task:
    dataset = entry.benchmark.load(entry.arguments)
    entry = entry.defined_by(dataset)
    items = entry.benchmark.select(dataset, entry.arguments)
    if not items:
        raise HelmFlamesError(f"No item of {dataset.info.name} matches {entry.name}.")
    population = len(items)
    if "sample" in entry.arguments:
        items = sample(items, int(entry.arguments["sample"]), entry.benchmark.stratum)
    omitted = Omitted(by_sample=population - len(items))
    items = as_asked(entry, items)
    if all(item.is_unchanged for item in items):
        raise HelmFlamesError(
            f"variant={entry.variant} changes no prompt of {dataset.info.name}, so it would only repeat the plain run. "
            "It respells Simplified Chinese characters."
        )
    return Task(entry, dataset, items, load_rubrics(entry, dataset.items), omitted)


def as_asked(entry: Entry, items: Sequence[Item]) -> list[Item]:
    """A data set's items, respelt and repeated as the entry says."""
    if variant := entry.variant:
        items = [_in_variant(item, variant, entry) for item in items]
    times = entry.repeats
    return [each for item in items for each in repeated(item, times)]


def _in_variant(item: Item, variant: Variant, entry: Entry) -> Item:
    messages = []
    for message in item.messages:
        if message.role is Role.USER:
            message = Message(Role.USER, respelt(message.content, variant, entry.benchmark.kept_in_variants))
        messages.append(message)
    return replace(item, id=f"{item.id}.{variant}", source=item.id, respelt=tuple(messages))


def load_rubrics(entry: Entry, items: Sequence[Item]) -> Rubrics:
    """The benchmark's rubrics, with the user's in place of those that `rubrics=` covers."""
    rubrics = entry.benchmark.rubrics(entry.arguments, items)
    if "rubrics" in entry.paths:
        return with_user_rubrics(rubrics, Path(entry.arguments["rubrics"]), entry.benchmark)
    return rubrics
