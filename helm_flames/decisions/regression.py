"""A gate's check that a model has not become worse than its baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from helm_flames.decisions.comparison import pair_runs, worst_first
from helm_flames.decisions.differences import Difference, contrasts
from helm_flames.decisions.limits import stats_matching
from helm_flames.decisions.policy import NoRegression
from helm_flames.decisions.significance import tested_with_parts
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
    shared = contrasts(_at_worst(old), _at_worst(run), run.measures.values())
    stats = stats_matching(run, rule.stat)
    if unshared := [name for name in stats if name not in shared]:
        return replace(blank, obstacle=Obstacle.NO_SHARED_ITEMS, unshared=unshared)
    differences = tested_with_parts(run, stats, shared)
    named = {name: differences[name] for name in stats}
    regressed = {name: change for name, change in differences.items() if change.is_regression(rule.alpha)}
    return replace(blank, named=_in_order(run, named), regressed=_in_order(run, regressed))


def _at_worst(run: Run) -> Run:
    """With the worst score for each unscored item, so that faults which gather in a category cannot hide it."""
    records = [
        replace(record, score=run.definition.worst_score(record.category)) if record.score is None else record
        for record in run.records
    ]
    return replace(run, records=records)


def _in_order(run: Run, differences: Mapping[str, Difference]) -> dict[str, Difference]:
    return {name: differences[name] for name in worst_first(run, differences)}
