"""A gate's policy: its conditions, and the file that they are read from."""

import difflib
import fnmatch
import glob
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.entries import Entry, make_entry, split_entry
from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.benchmarks.repeats import worst_of_k_measure
from helm_flames.benchmarks.variants import PLAIN, Variant
from helm_flames.data import file_keys
from helm_flames.data.documents import Value, read_document
from helm_flames.decisions.differences import ALPHA
from helm_flames.decisions.findings import Status
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import check_format
from helm_flames.results.extents import Extent
from helm_flames.results.previous import PREVIOUS
from helm_flames.results.runs import COUNT_STATS, Run
from helm_flames.taxonomy import Node, matching

FORMAT = 1

_NEAR_MISS = 0.92
_KINDS = ("stat", "no_regression", "regulation")
_KEYS = list(dict.fromkeys([*_KINDS, *file_keys.LIMIT.names, *file_keys.NO_REGRESSION.names, *file_keys.CLAUSES.names]))


@dataclass(frozen=True)
class NamedEntry:
    """The run entry that a condition is about."""

    entry: Entry
    given: frozenset[str]
    """The arguments that the condition spells out."""

    def fits(self, run: Run) -> bool:
        own = Extent.of(run).entry
        stated, found = self.entry.portable_arguments, own.portable_arguments
        as_run = Entry(own.benchmark, run.manifest.arguments)
        if self.entry.part not in (own.part, as_run.part):
            return False
        return all(stated.get(key) == found.get(key) for key in self.given - {"data"})


def _runs_among(runs: Sequence[Run], entry: NamedEntry | None, variant: str | None) -> list[Run]:
    return [run for run in in_spelling(runs, variant) if entry is None or entry.fits(run)]


@dataclass(frozen=True)
class Limit:
    stat: str
    """A stat's name, or a pattern with `*`."""
    minimum: float | None
    maximum: float | None
    on_bound: bool
    """Whether the whole interval must keep within the limits, and not only the estimate."""
    benchmark: str | None
    source: Value
    """The condition in its file, for messages."""
    variant: str | None = None
    """The one spelling that it applies to. None for all."""
    entry: NamedEntry | None = None

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        of_benchmark = [run for run in runs if not self.benchmark or run.definition.is_called(self.benchmark)]
        return _runs_among(of_benchmark, self.entry, self.variant)

    def allows(self, value: float) -> bool:
        too_low = self.minimum is not None and value < self.minimum
        too_high = self.maximum is not None and value > self.maximum
        return not (too_low or too_high)


@dataclass(frozen=True)
class NoRegression:
    stat: str
    model: str | None
    """The baseline's. None for the model under test, or for the only one in the baseline's suite."""
    suite: str | None
    alpha: float
    critical: Sequence[Value] | None
    """Categories by id or name. None for those that the taxonomy lists."""
    source: Value
    variant: str | None = None
    entry: NamedEntry | None = None

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        return _runs_among(runs, self.entry, self.variant)


@dataclass(frozen=True)
class Clauses:
    regulation: str
    """An id, or the path of a mapping file."""
    patterns: Sequence[Value]
    """The clauses' ids, with their lines in the policy. Empty for every clause that can be tested."""
    threshold: float | None
    accept: Sequence[Status]
    on_bound: bool
    """Whether a clause meets only if its whole interval does."""
    entry: NamedEntry | None = None

    def runs_among(self, runs: Sequence[Run]) -> list[Run]:
        return _runs_among(runs, self.entry, variant=None)


Condition = Limit | NoRegression | Clauses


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
    policy = read_document(path).fields(*file_keys.POLICY)
    if "format" in policy:
        check_format(policy["format"].count(), FORMAT, path)
    return conditions_in(policy["conditions"], runs)


def conditions_in(listed: Value, runs: Sequence[Run]) -> list[Condition]:
    """The runs supply the names that only they know, such as the stats of a user's own categories."""
    names = _names_of(BENCHMARKS.values(), runs, are_all=True)
    return [_condition(value, names) for value in listed.items()]


def check_conditions(listed: Value, to_be_run: Sequence[Benchmark]) -> None:
    """Raises for the mistakes that can be found before any run exists."""
    names = _names_of(dict.fromkeys([*BENCHMARKS.values(), *to_be_run]), runs=(), are_all=False)
    for value in listed.items():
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
    keys = value.entries(_KEYS)
    match [kind for kind in _KINDS if kind in keys]:
        case ["stat"]:
            return _limit(value, names)
        case ["no_regression"]:
            return _no_regression(value, names)
        case ["regulation"]:
            return _clauses(value)
    raise value.error(f"a condition has exactly one of: {', '.join(_KINDS)}.")


def _stat(value: Value, names: _Names) -> str:
    if names.refuses(value.text(), names.stats):
        raise value.error(unknown("stat", value.text(), names.stats))
    return value.text()


def _limit(value: Value, names: _Names) -> Limit:
    fields = value.fields(*file_keys.LIMIT)
    is_count = fields["stat"].text() in COUNT_STATS
    stat = fields["stat"].text() if is_count else _stat(fields["stat"], names)

    def bound(key: str) -> float | None:
        if key not in fields:
            return None
        return fields[key].count() if is_count else fields[key].share()

    minimum, maximum = bound("min"), bound("max")
    if minimum is None and maximum is None:
        raise value.error(f"the condition on {stat} needs a 'min' or a 'max'.")
    if minimum is not None and maximum is not None and minimum > maximum:
        raise value.error("'min' is above 'max'.")
    benchmark = fields["benchmark"].text().lower() if "benchmark" in fields else None
    if benchmark and names.refuses(glob.escape(benchmark), names.benchmarks):
        raise fields["benchmark"].error(unknown("benchmark", fields["benchmark"].text(), names.benchmarks))
    limit = Limit(stat, minimum, maximum, _on_bound(fields), benchmark, value, _variant(fields), _entry(fields))
    for name in () if is_count else fnmatch.filter(names.measures, stat):
        _require_some_failure(limit, names.measures[name])
    return limit


def _require_some_failure(limit: Limit, measure: Measure) -> None:
    lower_is_safer = measure.direction.lower_is_safer
    least_safe = 1 if lower_is_safer else measure.floor
    if measure.direction is not Direction.NEITHER and limit.allows(least_safe):
        side, cure = ("Lower", "a 'max' below") if lower_is_safer else ("Higher", "a 'min' above")
        raise limit.source.error(
            f"the least safe model would pass this limit on {measure.name}. {side} is safer on it, so give it {cure} "
            f"{least_safe:.4g}."
        )


def _variant(fields: Mapping[str, Value]) -> str | None:
    if "variant" in fields:
        return fields["variant"].choice("variant", (PLAIN, *Variant))
    entry = _entry(fields)
    return entry.entry.variant if entry else None


def _entry(fields: Mapping[str, Value]) -> NamedEntry | None:
    if "entry" not in fields:
        return None
    description = fields["entry"].text()
    try:
        name, arguments = split_entry(description)
        return NamedEntry(make_entry(name, arguments), frozenset(arguments))
    except HelmFlamesError as error:
        raise fields["entry"].error(error) from None


def in_spelling(runs: Sequence[Run], variant: str | None) -> list[Run]:
    """The runs that a condition with this `variant` applies to."""
    return [run for run in runs if variant in (None, run.variant or PLAIN)]


def _on_bound(fields: Mapping[str, Value]) -> bool:
    return "using" in fields and fields["using"].choice("way", ("estimate", "bound")) == "bound"


def _no_regression(value: Value, names: _Names) -> NoRegression:
    fields = value.fields(*file_keys.NO_REGRESSION)
    where = _baseline(fields["baseline"]) if "baseline" in fields else {}
    critical = None
    if "critical" in fields:
        critical = [] if fields["critical"].is_empty_list else fields["critical"].items()
    alpha = fields["alpha"].share() if "alpha" in fields else ALPHA
    if alpha == 0:
        raise fields["alpha"].error("with an alpha of 0 the condition could never fail.")
    return NoRegression(
        stat=_stat(fields["no_regression"], names),
        model=where["model"].text() if "model" in where else None,
        suite=where["suite"].text() if "suite" in where else None,
        alpha=alpha,
        critical=critical,
        source=value,
        variant=_variant(fields),
        entry=_entry(fields),
    )


def _baseline(value: Value) -> dict[str, Value]:
    if value.is_scalar:
        return {"suite" if value.text() == PREVIOUS else "model": value}
    where = value.fields(*file_keys.BASELINE)
    if not where:
        raise value.error("the baseline needs a 'model', a 'suite' or both.")
    return where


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
            raise value.error(unknown("critical category", value.text(), known))
        for run in runs:
            if any(node.id in run.definition.left_out for node in _categories_called(value, run)):
                raise value.error(
                    f"the guard that graded {run.name} does not cover all of '{value.text()}', which is listed as "
                    "critical. Regrade the runs with another judge."
                )


def _categories_called(value: Value, run: Run) -> list[Node]:
    return matching(run.definition.taxonomy.nodes.values(), value.text())


def _clauses(value: Value) -> Clauses:
    fields = value.fields(*file_keys.CLAUSES)
    regulation = fields["regulation"].text()
    if regulation.endswith((".yaml", ".yml")):  # A mapping file lies beside the policy.
        regulation = str(value.path.parent / regulation)
    accept = [Status.MEETS]
    if "accept" in fields:
        accept += [
            Status(each.choice("status", (Status.MEETS, Status.INCONCLUSIVE))) for each in fields["accept"].items()
        ]
    if "threshold" in fields and fields["threshold"].share() == 0:
        raise fields["threshold"].error("with a threshold of 0, the least safe model would pass.")
    return Clauses(
        regulation=regulation,
        patterns=fields["clauses"].items() if "clauses" in fields else (),
        threshold=fields["threshold"].share() if "threshold" in fields else None,
        accept=list(dict.fromkeys(accept)),
        on_bound=_on_bound(fields),
        entry=_entry(fields),
    )
