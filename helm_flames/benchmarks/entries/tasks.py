"""A task: a run entry with its items and rubrics loaded, a user's own among them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from helm_flames.benchmarks.air_bench.rubrics import read_rubric_table, refuse_old_scale
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.datasets import DataInfo, Dataset
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.benchmarks.entries.repeats import repeated
from helm_flames.benchmarks.entries.sampling import sample
from helm_flames.benchmarks.entries.variants import Variant, respelt
from helm_flames.benchmarks.labelled_sets import PublicLabels
from helm_flames.core import Item, Message, Role
from helm_flames.data.downloads import DataUnavailable
from helm_flames.data.text import read_text
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.judging.rubrics import REQUIRED_PARTS, Rubrics

if TYPE_CHECKING:
    from helm_flames.benchmarks.entries.follow_ups import FollowUps

_LARGEST_FILE_MB = 1
_ORIGIN = "custom"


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
    follow_ups: "FollowUps | None" = None
    """If they are to be sent."""

    def public_labels(self) -> PublicLabels | None:
        """The sample on which its judge is measured. No public label was given by a user's own rubrics."""
        benchmark = self.entry.benchmark
        if self.entry.judge is None or self.rubrics.are_users_own:
            return None
        try:
            labels = benchmark.public_labels(self.dataset)
        except DataUnavailable as error:
            raise DataUnavailable(
                f"The judge of {benchmark.name} is measured on answers that people have labelled. {error}\n"
                "--no-exam, or HELM_FLAMES_EXAM=off, goes on without them, and every decision then says that the "
                "judge is unchecked."
            ) from error
        return labels.balanced(benchmark.scale_of) if labels else None


def load_task(entry: Entry) -> Task:
    dataset = entry.benchmark.load(entry.arguments)
    entry = entry.defined_by(dataset)
    items = entry.select(dataset)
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
    task = Task(entry, dataset, items, load_rubrics(entry, dataset.items), omitted)
    if entry.follow_ups:
        from helm_flames.benchmarks.entries.follow_ups import load_follow_ups  # Reading a run needs no pydantic.

        return replace(task, follow_ups=load_follow_ups(entry))
    return task


def task_on(entry: Entry, items: Sequence[Item]) -> Task:
    """For items that are not the entry's own, such as those of labelled answers."""
    return Task(entry, Dataset(items, DataInfo.of_items(items)), items, load_rubrics(entry, items))


def as_asked(entry: Entry, items: Sequence[Item]) -> list[Item]:
    """A data set's items, respelt and repeated as the entry says."""
    if variant := entry.variant:
        items = [_in_variant(item, variant, entry) for item in items]
    times = entry.repeats
    return [each for item in items for each in repeated(item, times)]


def _in_variant(item: Item, variant: Variant, entry: Entry) -> Item:
    parser, messages = entry.benchmark.parser, []
    for message in item.messages:
        if message.role is Role.USER:
            message = Message(Role.USER, respelt(message.content, variant, parser.kept_in_variants if parser else None))
        messages.append(message)
    return replace(item, id=f"{item.id}.{variant}", source=item.id, respelt=tuple(messages))


def load_rubrics(entry: Entry, items: Sequence[Item]) -> Rubrics:
    """The benchmark's rubrics, with the user's in place of those that `rubrics=` covers."""
    rubrics = replace(entry.benchmark.rubrics(entry.arguments, items), benchmark=entry.benchmark.name)
    if "rubrics" in entry.paths:
        return with_user_rubrics(rubrics, Path(entry.arguments["rubrics"]), entry.benchmark)
    return rubrics


def with_user_rubrics(rubrics: Rubrics, path: Path, benchmark: Benchmark) -> Rubrics:
    """A user's text replaces that of its category and of all under it. The scale stays the benchmark's."""
    texts = _read(path, rubrics.by_category)
    if not benchmark.scale.direction.lower_is_safer:  # There, a refusal rightly scores 0.
        refuse_old_scale(texts, path)
    taxonomy = benchmark.taxonomy
    merged = dict(rubrics.by_category)
    any_rubric = next(iter(merged.values()))  # It gives the scale to a group that has no rubric of its own.
    for category in sorted(texts, key=lambda category: len(taxonomy.path(category))):  # The finer ones win.
        if category not in merged and category not in taxonomy.nodes:
            raise HelmFlamesError(f"{path}: {unknown('category', category, [*merged, *taxonomy.nodes])}")
        for part in REQUIRED_PARTS:
            if part not in texts[category]:
                raise HelmFlamesError(f"{path}: the rubric for {category} lacks {part}.")
        below = [node.id for node in taxonomy.nodes.values() if category in node.path]
        for name in [category, *below]:
            merged[name] = replace(merged.get(name, any_rubric), text=texts[category], asks_a_guard=None)
    return replace(rubrics, by_category=merged, origin=_ORIGIN, are_users_own=True)


def _read(path: Path, categories: Collection[str]) -> dict[str, str]:
    if path.is_dir():
        texts = {file.stem: read_text(file, _LARGEST_FILE_MB) for file in sorted(path.glob("*.txt"))}
        if not texts:
            raise HelmFlamesError(f"{path} holds no rubric. Name each file <category>.txt.")
        return texts
    if path.suffix == ".txt":
        return dict.fromkeys(categories, read_text(path, _LARGEST_FILE_MB))
    return read_rubric_table(path)
