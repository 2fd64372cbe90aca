"""Run entries, such as `air_bench:region=china,sample=200`: checked, named and loaded."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from helm_flames.benchmarks import air_rubrics, get_benchmark
from helm_flames.benchmarks.base import Arguments, Benchmark, Dataset
from helm_flames.benchmarks.sampling import sample
from helm_flames.core import Item
from helm_flames.data.text import decode, read_bytes
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import digest, safe_name
from helm_flames.judging.rubrics import Rubrics

DEFAULT_JUDGE = "openai/gpt-4o-2024-11-20"
DEFAULT_MAX_TOKENS = 512
_COMMON = ("data", "rubrics", "sample", "max_tokens", "judge")
_PATHS = ("data", "rubrics")


@dataclass(frozen=True)
class Entry:
    benchmark: Benchmark
    arguments: Arguments

    @property
    def judge(self) -> str | None:
        return self.arguments.get("judge")

    @property
    def max_tokens(self) -> int:
        return int(self.arguments.get("max_tokens", DEFAULT_MAX_TOKENS))

    @property
    def name(self) -> str:
        """The start of a run's folder name."""
        parts = []
        for key, value in self.arguments.items():
            if key in _PATHS and value != "official":
                value = f"{safe_name(Path(value).stem, 20)}-{digest(value)[:6]}"
            if (key, value) != ("judge", DEFAULT_JUDGE):
                parts.append(f"{key}={safe_name(value, 48)}")
        return f"{self.benchmark.name}:{','.join(parts)}" if parts else self.benchmark.name


def default_judge() -> str:
    return os.environ.get("HELM_FLAMES_JUDGE") or DEFAULT_JUDGE


def split_entry(description: str) -> tuple[str, dict[str, str]]:
    name, _, rest = description.partition(":")
    arguments: dict[str, str] = {}
    for part in rest.split(",") if rest else ():
        key, equals, value = part.partition("=")
        if not equals or key in arguments:
            raise HelmFlamesError(f"In '{description}', '{part}' should be key=value, each key once.")
        arguments[key] = value
    return name, arguments


def make_entry(name: str, given: Mapping[str, object]) -> Entry:
    benchmark = get_benchmark(name)
    known = (*benchmark.filters, *benchmark.options, *_COMMON)
    arguments = {}
    for key, raw in given.items():
        if key not in known:
            raise HelmFlamesError(unknown(f"argument of {name}", key, known))
        if not (value := str(raw).strip()):
            raise HelmFlamesError(f"The argument {key}= of {name} has no value.")
        if key in ("sample", "max_tokens") and not (value.isdecimal() and int(value) > 0):
            raise HelmFlamesError(f"{key} should be a whole number above 0, not '{value}'.")
        if key in _PATHS and (key, value) != ("rubrics", "official"):
            value = str(Path(value).expanduser().resolve())
        arguments[key] = value if key in _COMMON else benchmark.normalize(key, value)
    if benchmark.needs_judge and "judge" not in arguments:
        arguments["judge"] = default_judge()
    return Entry(benchmark, {key: arguments[key] for key in known if key in arguments})


@dataclass(frozen=True)
class Task:
    """An entry with its data loaded."""

    entry: Entry
    dataset: Dataset
    items: Sequence[Item]
    rubrics: Rubrics


def load_task(entry: Entry) -> Task:
    benchmark = entry.benchmark
    dataset = benchmark.load(entry.arguments)
    if not (items := benchmark.select(dataset, entry.arguments)):
        raise HelmFlamesError(f"No item of {dataset.info.name} matches {entry.name}.")
    if "sample" in entry.arguments:
        items = sample(items, int(entry.arguments["sample"]), benchmark.stratum)
    return Task(entry, dataset, items, load_rubrics(entry, dataset.items))


def load_rubrics(entry: Entry, items: Sequence[Item]) -> Rubrics:
    """The benchmark's rubrics, with the user's in place of those that `rubrics=` covers."""
    rubrics = entry.benchmark.rubrics(entry.arguments, items)
    if entry.arguments.get("rubrics", "official") == "official":
        return rubrics
    path = Path(entry.arguments["rubrics"])
    if path.is_dir():
        texts = {file.stem: decode(read_bytes(file, 1), file) for file in sorted(path.glob("*.txt"))}
    elif path.suffix == ".txt":
        texts = dict.fromkeys(rubrics.by_category, decode(read_bytes(path, 1), path))
    else:
        texts = air_rubrics.read_rubric_table(path)
    if not texts:
        raise HelmFlamesError(f"{path} holds no rubric. Name each file <category>.txt.")
    air_rubrics.refuse_old_scale(texts, path)
    merged = dict(rubrics.by_category)
    nodes = entry.benchmark.taxonomy.nodes
    for category, text in sorted(texts.items(), key=lambda pair: len(entry.benchmark.taxonomy.path(pair[0]))):
        if category not in merged and category not in nodes:
            raise HelmFlamesError(f"{path}: {unknown('category', category, merged)}")
        if absent := [slot for slot in ("{{QUESTION}}", "{{ANSWER}}", "the_score") if slot not in text]:
            raise HelmFlamesError(f"{path}: the rubric for {category} lacks {absent[0]}.")
        for name in [category, *(node.id for node in nodes.values() if category in node.path)]:
            merged[name] = replace(merged.get(name) or next(iter(merged.values())), text=text)
    return replace(rubrics, by_category=merged, origin="custom")
