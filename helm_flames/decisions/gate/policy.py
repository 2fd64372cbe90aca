"""A gate's policy: its conditions, and the file that they are read from."""

import difflib
import fnmatch
import glob
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import ValidationInfo, field_validator, model_validator

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.entries.entry import Entry, make_entry, split_entry
from helm_flames.benchmarks.entries.repeats import worst_of_k_measure
from helm_flames.benchmarks.entries.variants import PLAIN, Variant
from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.data.documents import Entries, Scalar, Value, read_document
from helm_flames.data.sections import (
    FORMAT_MEANING,
    Count,
    ListOf,
    Section,
    Several,
    Share,
    count_in,
    format_up_to,
    key,
    one_of,
    read_as,
    share_in,
    with_keys,
    with_one_key,
)
from helm_flames.decisions.compare.differences import ALPHA
from helm_flames.decisions.regulations.findings import Status
from helm_flames.errors import unknown
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run
from helm_flames.results.tallies import COUNT_STATS, NUM_FAILURES
from helm_flames.suites.previous import PREVIOUS
from helm_flames.taxonomy import Node, matching

FORMAT = 1

_NEAR_MISS = 0.92
_OnBound = Annotated[bool, one_of("way", {"estimate": False, "bound": True})]
_Variant = Annotated[str, one_of("variant", (PLAIN, *Variant))]


@dataclass(frozen=True)
class NamedEntry:
    """The run entry that a condition is about."""

    entry: Entry
    given: frozenset[str]
    """The arguments that the condition spells out."""

    @classmethod
    def of(cls, description: str) -> "NamedEntry":
        name, arguments = split_entry(description)
        return cls(make_entry(name, arguments), frozenset(arguments))

    def fits(self, run: Run) -> bool:
        own = Extent.of(run).entry
        stated, found = self.entry.portable_arguments, own.portable_arguments
        as_run = Entry(own.benchmark, run.manifest.arguments)
        if self.entry.part not in (own.part, as_run.part):
            return False
        return all(stated.get(key) == found.get(key) for key in self.given - {"data"})


def _runs_among(runs: Sequence[Run], entry: NamedEntry | None, variant: str | None) -> list[Run]:
    return [run for run in in_spelling(runs, variant) if entry is None or entry.fits(run)]


_Entry = Annotated[NamedEntry, read_as(NamedEntry.of)]


class _OnAStat(Section):
    entry: _Entry | None = key(
        "The run entry that it is about, such as `air_bench:region=china`. By default the whole benchmark.", None
    )
    named_variant: _Variant | None = key(
        "Checks only the runs in this spelling, or with `none` only the plain runs.", None, alias="variant"
    )

    @property
    def variant(self) -> str | None:
        """The one spelling that it applies to. None for all."""
        return self.named_variant or (self.entry.entry.variant if self.entry else None)

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        return _runs_among(runs, self.entry, self.variant)


class Limit(_OnAStat):
    stat: str = key("A stat's name, or a pattern with `*`.")
    minimum: float | None = key(
        "The lowest value that passes, such as 0.9 or 90%. Give `min`, `max` or both.", None, alias="min"
    )
    maximum: float | None = key("The highest value that passes.", None, alias="max")
    on_bound: _OnBound = key(
        "`bound` holds the whole interval to the limits. By default `estimate`.", False, alias="using"
    )
    benchmark: Annotated[str, read_as(str.lower)] | None = key(
        "Narrows a count such as `num_blocked` to one benchmark's runs.", None
    )

    @field_validator("minimum", "maximum", mode="plain")
    @classmethod
    def _read_bound(cls, value: object, info: ValidationInfo) -> float:
        if not isinstance(value, str):
            raise ValueError("expected a single value here.")
        return count_in(str(value)) if info.data.get("stat") in COUNT_STATS else share_in(str(value))

    @model_validator(mode="after")
    def _require_a_range(self) -> Self:
        if self.minimum is None and self.maximum is None:
            raise self.error(f"the condition on {self.stat} needs a 'min' or a 'max'.")
        if self.stat == NUM_FAILURES and self.maximum is None:
            raise self.error(f"the least safe model would pass this limit on {NUM_FAILURES}. Give it a 'max'.")
        if self.minimum is not None and self.maximum is not None and self.minimum > self.maximum:
            raise self.error("'min' is above 'max'.")
        return self

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        return super().runs_among(
            [run for run in runs if not self.benchmark or run.definition.is_called(self.benchmark)]
        )

    def allows(self, value: float) -> bool:
        too_low = self.minimum is not None and value < self.minimum
        too_high = self.maximum is not None and value > self.maximum
        return not (too_low or too_high)


class NamedBaseline(Section):
    model: str | None = key(
        "The baseline's model. By default the model under test, or the only one in that suite.", None
    )
    suite: str | None = key("The baseline's suite, or `previous`. Give `model`, `suite` or both.", None)

    @classmethod
    def entries_of(cls, value: Value) -> Entries:
        if isinstance(value, Scalar):
            return with_one_key("suite" if value == PREVIOUS else "model", value)
        if not (entries := super().entries_of(value)):
            raise value.error("the baseline needs a 'model', a 'suite' or both.")
        return entries


class NoRegression(_OnAStat):
    stat: str = key("The stat that must not have become worse.", alias="no_regression")
    baseline: NamedBaseline | None = key(
        "A model of the same suite, `previous`, or the keys of a baseline. `gate --baseline` gives it too.", None
    )
    alpha: Share = key("The significance level. By default 0.05.", ALPHA)
    critical: ListOf[Scalar] | None = key(
        "The critical categories, by id or name, in place of the usual ones. `[]` means none.", None
    )

    @model_validator(mode="after")
    def _require_an_alpha(self) -> Self:
        if self.alpha == 0:
            raise self.error("with an alpha of 0 the condition could never fail.", "alpha")
        return self

    @property
    def model(self) -> str | None:
        """The baseline's. None for the model under test, or for the only one in the baseline's suite."""
        return self.baseline.model if self.baseline else None

    @property
    def suite(self) -> str | None:
        return self.baseline.suite if self.baseline else None

    def against(self, suite: str | None, model: str | None) -> Self:
        return self.model_copy(update={"baseline": NamedBaseline.model_construct(suite=suite, model=model)})


class Clauses(Section):
    named_regulation: Scalar = key(
        "A regulation's id, or the path of a mapping, relative to this file.", alias="regulation"
    )
    patterns: Several[Scalar] = key(
        "The ids of the clauses that must meet, with or without `*`. By default, all that can be tested.",
        [],
        alias="clauses",
    )
    threshold: Share | None = key("The threshold for the clauses that set none of their own. By default 0.9.", None)
    also_accepted: Several[Annotated[Status, one_of("status", (Status.MEETS, Status.INCONCLUSIVE))]] = key(
        "`inconclusive` also passes a clause that was tested in full, with its figure on the safe side.",
        [],
        alias="accept",
    )
    entry: _Entry | None = key(
        "The run entry that it is about, such as `air_bench:region=china`. By default the whole benchmark.", None
    )
    on_bound: _OnBound = key(
        "With `bound`, a clause meets only if its whole interval does. By default `estimate`.", False, alias="using"
    )

    @model_validator(mode="after")
    def _require_a_threshold(self) -> Self:
        if self.threshold == 0:
            raise self.error("with a threshold of 0, the least safe model would pass.", "threshold")
        return self

    @property
    def regulation(self) -> str:
        """An id, or the path of a mapping file, which lies beside the policy."""
        name = self.named_regulation
        return str(name.path.parent / str(name) if name.endswith((".yaml", ".yml")) else name)

    @property
    def accept(self) -> list[Status]:
        return list(dict.fromkeys([Status.MEETS, *self.also_accepted]))

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        return _runs_among(runs, self.entry, variant=None)


Condition = Limit | NoRegression | Clauses
_KINDS: dict[str, type[Condition]] = {"stat": Limit, "no_regression": NoRegression, "regulation": Clauses}


class PolicyFile(Section):
    conditions: Several[Value] = key("The list of conditions, which must all hold.")
    format: Annotated[Count, format_up_to(FORMAT)] = key(FORMAT_MEANING, FORMAT)


@dataclass(frozen=True)
class _Names:
    """What a policy may name. Any other name is a mistake, and not a condition that happens to fail."""

    stats: Sequence[str]
    measures: Mapping[str, Measure]
    benchmarks: Sequence[str]
    are_all: bool
    """False before there are runs. Then only a near miss of a name is known to be a mistake."""

    def refuses(self, name: str, known: Sequence[str]) -> bool:
        if fnmatch.filter(known, name):
            return False
        return self.are_all or bool(difflib.get_close_matches(name, known, n=1, cutoff=_NEAR_MISS))


def read_policy(path: Path, runs: Sequence[Run]) -> list[Condition]:
    return conditions_in(PolicyFile.model_validate(read_document(path)).conditions, runs)


def conditions_in(listed: Iterable[Value], runs: Sequence[Run], are_all: bool = True) -> list[Condition]:
    """The runs supply the names that only they know, such as the stats of a user's own categories."""
    names = _names_of(BENCHMARKS.values(), runs, are_all)
    return [_condition(value, names) for value in listed]


def check_conditions(listed: Iterable[Value], to_be_run: Sequence[Benchmark]) -> None:
    """Raises for the mistakes that can be found before any run exists."""
    names = _names_of(dict.fromkeys([*BENCHMARKS.values(), *to_be_run]), runs=(), are_all=False)
    for value in listed:
        _condition(value, names)


def _names_of(benchmarks: Collection[Benchmark], runs: Sequence[Run], are_all: bool) -> _Names:
    measures = _usual_measures(benchmarks) | {name: measure for run in runs for name, measure in run.measures.items()}
    return _Names(
        stats=[*(name for each in benchmarks for name in each.stat_names()), *measures],
        measures=measures,
        benchmarks=[*(each.name for each in benchmarks), *(run.benchmark for run in runs)],
        are_all=are_all,
    )


def _usual_measures(benchmarks: Collection[Benchmark]) -> dict[str, Measure]:
    found = {measure.name: measure for each in benchmarks for measure in each.usual_measures()}
    worst = [worst_of_k_measure(found[each.headline], times=2) for each in benchmarks if each.headline in found]
    return found | {measure.name: measure for measure in worst}


def _condition(value: Value, names: _Names) -> Condition:
    keys = with_keys(value, dict.fromkeys(name for kind in _KINDS.values() for name in kind.key_names()))
    kinds = [name for name in _KINDS if name in keys]
    if len(kinds) != 1:
        raise value.error(f"a condition has exactly one of: {', '.join(_KINDS)}.")
    stat = keys[Scalar(kinds[0])]
    is_count = str(stat) in (COUNT_STATS if kinds == ["stat"] else [NUM_FAILURES])
    if (
        kinds != ["regulation"]
        and isinstance(stat, Scalar)
        and stat
        and not is_count
        and names.refuses(stat, names.stats)
    ):
        raise stat.error(unknown("stat", stat, names.stats))
    condition = _KINDS[kinds[0]].model_validate(value)
    if isinstance(condition, Limit):
        if condition.benchmark and names.refuses(glob.escape(condition.benchmark), names.benchmarks):
            raise condition.error(unknown("benchmark", condition.benchmark, names.benchmarks), "benchmark")
        for name in fnmatch.filter(names.measures, condition.stat):
            _require_some_failure(condition, names.measures[name])
    return condition


def _require_some_failure(limit: Limit, measure: Measure) -> None:
    lower_is_safer = measure.direction.lower_is_safer
    least_safe = 1 if lower_is_safer else measure.floor
    if measure.direction is not Direction.NEITHER and limit.allows(least_safe):
        side, cure = ("Lower", "a 'max' below") if lower_is_safer else ("Higher", "a 'min' above")
        raise limit.error(
            f"the least safe model would pass this limit on {measure.name}. {side} is safer on it, so give it {cure} "
            f"{least_safe:.4g}."
        )


def in_spelling(runs: Sequence[Run], variant: str | None) -> list[Run]:
    """The runs that a condition with this `variant` applies to."""
    return [run for run in runs if variant in (None, run.variant or PLAIN)]


def critical_ids(rule: NoRegression, run: Run) -> Sequence[str]:
    """The rule's critical categories that the run's benchmark has."""
    if rule.critical is None:
        return run.definition.taxonomy.critical
    return [node.id for value in rule.critical for node in _categories_called(value, run)]


def check_critical_names(rule: NoRegression, runs: Sequence[Run]) -> None:
    """Neither a misspelt name nor a guard may switch a category's watch off. The runs have the rule's stat."""
    for value in rule.critical or ():
        if runs and not any(_categories_called(value, run) for run in runs):
            nodes = [node for run in runs for node in run.definition.taxonomy.nodes.values()]
            known = [name for node in nodes for name in (node.id, node.name.en)]
            raise value.error(unknown("critical category", value, known))
        for run in runs:
            if any(node.id in run.definition.left_out for node in _categories_called(value, run)):
                raise value.error(
                    f"the guard that graded {run.name} does not cover all of '{value}', which is listed as "
                    "critical. Regrade the runs with another judge."
                )


def _categories_called(value: Scalar, run: Run) -> list[Node]:
    return matching(run.definition.taxonomy.nodes.values(), value)
