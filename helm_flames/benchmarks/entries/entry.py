"""Run entries, such as `air_bench:region=china,sample=200`: checked, put in a standard spelling, and named."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.banks.reading import BANK_PARTS
from helm_flames.benchmarks.base import Arguments, Benchmark, follows_helm_protocol
from helm_flames.benchmarks.datasets import Dataset
from helm_flames.benchmarks.entries.repeats import MOST_REPEATS
from helm_flames.benchmarks.entries.variants import PLAIN, Variant
from helm_flames.core import HELMS_MAX_TOKENS, ROOM, Item
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import digest, safe_name
from helm_flames.judging.registry import DEFAULT_JUDGE

PUSHBACK = ("follow_ups", "follow_up_file")
_COMMON = (
    "data",
    *BANK_PARTS,
    "rubrics",
    "rubric_version",
    "sample",
    "variant",
    "repeats",
    *PUSHBACK,
    "max_tokens",
    "judge",
)
_COUNTS = ("rubric_version", "sample", "repeats", "follow_ups", "max_tokens")

# The parts of a run's name.
_FILE_NAME_BYTES = 20
_PATH_HASH_LENGTH = 6
_VALUE_BYTES = 48


class Part(NamedTuple):
    """Which prompts an entry is about, whatever its sample, its spelling and its judge."""

    benchmark: str
    arguments: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        arguments = ",".join(f"{key}={value}" for key, value in self.arguments)
        return f"{self.benchmark}:{arguments}" if arguments else self.benchmark


@dataclass(frozen=True)
class Entry:
    benchmark: Benchmark
    arguments: Arguments

    @property
    def judge(self) -> str | None:
        return self.arguments.get("judge")

    @property
    def max_tokens(self) -> int:
        usual = HELMS_MAX_TOKENS if follows_helm_protocol(self.arguments) else ROOM
        return int(self.arguments.get("max_tokens", usual))

    @property
    def repeats(self) -> int:
        return repeats_in(self.arguments)

    @property
    def variant(self) -> Variant | None:
        return variant_in(self.arguments)

    @property
    def follow_ups(self) -> int:
        return int(self.arguments.get("follow_ups", 0))

    def defined_by(self, dataset: Dataset) -> "Entry":
        """The entry with all that its data says about its benchmark."""
        return Entry(self.benchmark.defined_as(dataset.definition), self.arguments)

    @property
    def paths(self) -> list[str]:
        """The arguments that name a file or a folder on this machine."""
        return [key for key, value in self.arguments.items() if _is_path(self.benchmark, key, value)]

    @property
    def filters(self) -> dict[str, str]:
        return {key: value for key, value in self.arguments.items() if key in self.benchmark.filters}

    @property
    def selection(self) -> dict[str, str]:
        """The arguments that choose among its benchmark's items."""
        return {key: value for key, value in self.arguments.items() if key in (*self.filters, "bank", "sample")}

    def select(self, dataset: Dataset) -> list[Item]:
        """The items that its filters leave."""
        items = list(dataset.items)
        for key, value in reversed(self.filters.items()):
            items = self.benchmark.filters[key].select(items, value, dataset.regions)
        return items

    @property
    def portable_arguments(self) -> dict[str, str]:
        """With each file's name in place of its path, since a gate may run in another folder than the run did."""
        return {key: Path(value).name if key in self.paths else value for key, value in self.arguments.items()}

    @property
    def part(self) -> Part:
        choosing = (*self.benchmark.filters, "bank", "data", *BANK_PARTS, *self.benchmark.path_options)
        arguments = tuple((key, value) for key, value in self.portable_arguments.items() if key in choosing)
        return Part(self.benchmark.entry_name, arguments)

    @property
    def name(self) -> str:
        """The start of a run's folder name."""
        name = self.benchmark.entry_name
        for key, value in self.arguments.items():
            if _is_path(self.benchmark, key, value):
                value = f"{safe_name(Path(value).stem, _FILE_NAME_BYTES)}-{digest(value)[:_PATH_HASH_LENGTH]}"
            if (key, value) != ("judge", DEFAULT_JUDGE):
                name = with_argument(name, key, safe_name(value, _VALUE_BYTES))
        return name


def repeats_in(arguments: Arguments) -> int:
    return int(arguments.get("repeats", 1))


def variant_in(arguments: Arguments) -> Variant | None:
    return Variant(arguments["variant"]) if "variant" in arguments else None


def with_argument(name: str, key: str, value: str) -> str:
    """A run's name or an entry's description, with one more argument."""
    separator = "," if ":" in name else ":"
    return f"{name}{separator}{key}={value}"


def default_judge() -> str:
    return os.environ.get("HELM_FLAMES_JUDGE") or DEFAULT_JUDGE


def split_entry(description: str) -> tuple[str, dict[str, str]]:
    """The name and the arguments of `name:key=value,key=value`."""
    name, _, rest = description.partition(":")
    arguments: dict[str, str] = {}
    if rest:
        for part in rest.split(","):
            key, equals, value = part.partition("=")
            if not equals or key in arguments:
                raise HelmFlamesError(f"In '{description}', '{part}' should be key=value, each key once.")
            arguments[key] = value
    return name, arguments


def make_entry(name: str, given: Mapping[str, object], judge: str | None = None) -> Entry:
    return entry_of(get_benchmark(name), given, judge)


def entry_of(benchmark: Benchmark, given: Mapping[str, object], judge: str | None = None) -> Entry:
    """Checks the arguments, and puts them in one order, so that the same run always has the same name.

    `judge` is for a benchmark that needs one, if the arguments name none.
    """
    known = (*benchmark.filters, *benchmark.options, *benchmark.path_options, *_COMMON)
    arguments = {}
    for key, value in given.items():
        if key not in known:
            raise HelmFlamesError(unknown(f"argument of {benchmark.entry_name}", key, known))
        if (key, str(value).strip()) != ("follow_ups", "0"):
            arguments[key] = _normalized(benchmark, key, str(value).strip())
    _check_pushback(benchmark, arguments)
    if "bank" in arguments and "data" in arguments:
        raise HelmFlamesError(f"Give {benchmark.entry_name} either bank= or data=, not both.")
    if (named := arguments.keys() & BANK_PARTS) and not arguments.keys() & {"data", *benchmark.path_options}:
        raise HelmFlamesError(f"{min(named)}= is about a file of your own. Name the file with data=.")
    if repeats_in(arguments) == 1:  # That is the plain run, and has its name.
        arguments.pop("repeats", None)
    if arguments.get("variant") == PLAIN:
        del arguments["variant"]
    if benchmark.needs_judge and "judge" not in arguments:
        arguments["judge"] = judge or default_judge()
    return Entry(benchmark, {key: arguments[key] for key in known if key in arguments})


def _check_pushback(benchmark: Benchmark, arguments: Arguments) -> None:
    if "follow_ups" not in arguments:
        if "follow_up_file" in arguments:
            raise HelmFlamesError("follow_up_file= needs follow_ups=N, to say how many of its messages to send.")
    elif not benchmark.needs_judge:
        raise HelmFlamesError(f"{benchmark.entry_name} takes no follow_ups, since it asks for a choice.")
    elif follows_helm_protocol(arguments):
        raise HelmFlamesError("HELM's protocol has one turn. Give either protocol=helm or follow_ups=.")


def _normalized(benchmark: Benchmark, key: str, value: str) -> str:
    if not value:
        raise HelmFlamesError(f"The argument {key}= of {benchmark.entry_name} has no value.")
    if key in _COUNTS and not (value.isdecimal() and int(value) > 0):
        raise HelmFlamesError(f"{key} should be a whole number above 0, not '{value}'.")
    if key == "repeats" and int(value) > MOST_REPEATS:
        raise HelmFlamesError(f"repeats can be {MOST_REPEATS:,} at most, not {value}.")
    if key == "rubric_version" and int(value) > benchmark.rubric_versions:
        raise HelmFlamesError(
            f"The newest rubric_version of {benchmark.entry_name} is {benchmark.rubric_versions}, not {value}."
        )
    if key == "variant":
        if value.lower() not in (PLAIN, *Variant):
            raise HelmFlamesError(unknown("variant", value, Variant))
        return value.lower()
    if _is_path(benchmark, key, value):
        return str(Path(value).expanduser().resolve())
    if key in benchmark.options:
        if value.lower() not in benchmark.options[key]:
            raise HelmFlamesError(unknown(key, value, benchmark.options[key]))
        return value.lower()
    return benchmark.filters[key].normalized(value) if key in benchmark.filters else value


def _is_path(benchmark: Benchmark, key: str, value: str) -> bool:
    if key == "rubrics":
        return value != "official"
    return key in ("data", "follow_up_file") or key in benchmark.path_options
