"""Reads a gate's policy file."""

from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import filter as matching
from pathlib import Path

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.core import Outcome
from helm_flames.data.documents import Value, read_document
from helm_flames.errors import unknown
from helm_flames.files import check_format

FORMAT = 1
COUNTS = ("num_instances", *(f"num_{outcome}" for outcome in Outcome))


@dataclass(frozen=True)
class Limit:
    stat: str
    """A stat's name, or a pattern with `*`."""
    least: float | None
    most: float | None
    on_bound: bool
    benchmark: str | None


@dataclass(frozen=True)
class NoRegression:
    stat: str
    model: str | None
    suite: str | None
    alpha: float


@dataclass(frozen=True)
class Clauses:
    regulation: str
    """An id, or the path of a mapping file."""
    clauses: tuple[Value, ...]
    threshold: float | None
    accept: tuple[str, ...]


Condition = Limit | NoRegression | Clauses


def known_stats() -> dict[str, str]:
    """Every stat that a benchmark can have, with that benchmark."""
    regions = {name: ["1.1"] for name in BENCHMARKS["air_bench"].taxonomy.facts["regions"]}
    return {each.name: name for name, benchmark in BENCHMARKS.items() for each in benchmark.measures((), {}, regions)}


def read_policy(path: Path, stats: Collection[str]) -> list[Condition]:
    policy = read_document(path).fields(["conditions"], ["format"])
    if "format" in policy:
        check_format(policy["format"].count(), FORMAT, path)
    return [_condition(value, stats) for value in policy["conditions"].items()]


def _condition(value: Value, stats: Collection[str]) -> Condition:
    readers = {"stat": _limit, "no_regression": _no_regression, "regulation": _clauses}
    others = ("min", "max", "using", "benchmark", "baseline", "alpha", "clauses", "threshold", "accept")
    if len(kinds := [key for key in value.entries([*readers, *others]) if key in readers]) != 1:
        raise value.error(f"a condition has exactly one of: {', '.join(readers)}.")
    return readers[kinds[0]](value, stats)


def _stat(value: Value, stats: Collection[str]) -> str:
    if not matching(stats, value.text()):
        raise value.error(unknown("stat", value.text(), stats))
    return value.text()


def _limit(value: Value, stats: Collection[str]) -> Condition:
    fields = value.fields(["stat"], ["min", "max", "using", "benchmark"])
    stat = fields["stat"].text() if fields["stat"].text() in COUNTS else _stat(fields["stat"], stats)
    read = Value.count if stat in COUNTS else Value.share
    least, most = (read(fields[key]) if key in fields else None for key in ("min", "max"))
    if least is None and most is None:
        raise value.error(f"the condition on {stat} needs a 'min' or a 'max'.")
    if least is not None and most is not None and least > most:
        raise value.error("'min' is above 'max'.")
    on_bound = "using" in fields and fields["using"].choice("way", ("estimate", "bound")) == "bound"
    benchmark = fields["benchmark"].choice("benchmark", BENCHMARKS) if "benchmark" in fields else None
    return Limit(stat, least, most, on_bound, benchmark)


def _no_regression(value: Value, stats: Collection[str]) -> Condition:
    fields = value.fields(["no_regression", "baseline"], ["alpha"])
    baseline = fields["baseline"]
    where = {"model": baseline} if baseline.is_scalar else baseline.fields((), ["model", "suite"])
    if not where:
        raise baseline.error("the baseline needs a 'model', a 'suite' or both.")
    model, suite = (where[key].text() if key in where else None for key in ("model", "suite"))
    if not (alpha := fields["alpha"].share() if "alpha" in fields else 0.05):
        raise fields["alpha"].error("with an alpha of 0 the condition could never fail.")
    return NoRegression(_stat(fields["no_regression"], stats), model, suite, alpha)


def _clauses(value: Value, stats: Collection[str]) -> Condition:
    fields = value.fields(["regulation"], ["clauses", "threshold", "accept"])
    if (name := fields["regulation"].text()).endswith((".yaml", ".yml")):
        name = str(value.path.parent / name)
    accepted = fields["accept"].items() if "accept" in fields else ()
    return Clauses(
        name,
        tuple(fields["clauses"].items()) if "clauses" in fields else (),
        fields["threshold"].share() if "threshold" in fields else None,
        ("meets", *(each.choice("status", ("meets", "inconclusive")) for each in accepted)),
    )
