"""A gate's check that a model has not become worse than its baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from helm_flames.decisions.comparison import Difference, by_level, compare, pair_runs, with_discovery_rates, worst_first
from helm_flames.decisions.limits import stats_matching
from helm_flames.decisions.policy import NoRegression
from helm_flames.results.runs import Run


class Obstacle(Enum):
    """Why a run could not be tested against the baseline."""

    NO_COUNTERPART = auto()
    BASELINE_INCOMPLETE = auto()
    RUN_INCOMPLETE = auto()
    NO_SHARED_ITEMS = auto()


@dataclass(frozen=True)
class RegressionCheck:
    run: Run
    rule: NoRegression
    baseline: str
    """Its label."""
    obstacle: Obstacle | None = None
    unshared: Sequence[str] = ()
    """The named stats of which no item is in both runs."""
    named: Mapping[str, Difference] = field(default_factory=dict)
    """The changes in the stats that the rule names, the worst first."""
    regressed: Mapping[str, Difference] = field(default_factory=dict)
    """Those stats, at any level, that are significantly worse, the worst first."""

    @property
    def passed(self) -> bool:
        return self.obstacle is None and not self.regressed


def check_regression(runs: Sequence[Run], baseline: Sequence[Run], rule: NoRegression) -> list[RegressionCheck]:
    """One check for each run that has the stat."""
    relevant = [run for run in runs if stats_matching(run, rule.stat)]
    counterparts = {run: old for old, run in pair_runs(baseline, relevant)}
    return [_check(RegressionCheck(run, rule, baseline[0].label), counterparts.get(run)) for run in relevant]


def _check(blank: RegressionCheck, old: Run | None) -> RegressionCheck:
    run, rule = blank.run, blank.rule
    if old is None:
        return replace(blank, obstacle=Obstacle.NO_COUNTERPART)
    if not old.complete:
        return replace(blank, obstacle=Obstacle.BASELINE_INCOMPLETE)
    if not run.complete:
        return replace(blank, obstacle=Obstacle.RUN_INCOMPLETE)
    differences = compare(_at_worst(old), _at_worst(run))
    stats = stats_matching(run, rule.stat)
    if unshared := [name for name in stats if name not in differences]:
        return replace(blank, obstacle=Obstacle.NO_SHARED_ITEMS, unshared=unshared)
    named = {name: differences[name] for name in stats}
    regressed = _regressed(run, stats, differences, rule.alpha)
    return replace(blank, named=_in_order(run, named), regressed=_in_order(run, regressed))


def _at_worst(run: Run) -> Run:
    """With the worst score for each unscored item, so that faults which gather in a category cannot hide it."""
    records = [
        replace(record, score=run.definition.worst_score(record.category)) if record.score is None else record
        for record in run.records
    ]
    return replace(run, records=records)


def _regressed(
    run: Run, named: Sequence[str], differences: Mapping[str, Difference], alpha: float
) -> dict[str, Difference]:
    """Tests the named stats, and every level under them, since a mean can hide one category's collapse."""
    levels = by_level(run, sorted(_parts_of(run, named) & differences.keys()))
    # Only one direction fails, so each test spends half of its alpha: one half goes to the named stats, and the levels
    # share the other.
    families = [(named, alpha)]
    families += [(level, alpha / len(levels)) for level in levels]
    regressed: dict[str, Difference] = {}
    for stats, family_alpha in families:
        tested = with_discovery_rates({name: differences[name] for name in stats})
        regressed |= {name: change for name, change in tested.items() if change.is_regression(family_alpha)}
    return regressed


def _parts_of(run: Run, stats: Sequence[str]) -> set[str]:
    """The other stats that lie under these, at any depth."""
    reached = set(stats)
    for name, measure in run.measures.items():  # Each comes after its parent.
        if measure.parent in reached:
            reached.add(name)
    return reached - set(stats)


def _in_order(run: Run, differences: Mapping[str, Difference]) -> dict[str, Difference]:
    return {name: differences[name] for name in worst_first(run, differences)}
