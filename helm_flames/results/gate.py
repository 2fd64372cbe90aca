"""Checks a model's runs against limits and baselines. Whatever cannot be shown to hold, fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from helm_flames.results.comparison import Difference, compare, pair_runs, worst_first
from helm_flames.results.figures import Figure
from helm_flames.results.policy import COUNTS, Limit, NoRegression
from helm_flames.results.runs import MOST_UNSCORED, Run
from helm_flames.stats.paired import false_discovery_rates


@dataclass(frozen=True)
class Check:
    model: str
    condition: str
    passed: bool
    detail: str
    run: str = ""


def check_completeness(runs: Sequence[Run]) -> Iterator[Check]:
    for run in runs:
        counts = ", ".join(f"{count} {outcome}" for outcome, count in run.outcomes.items())
        blocked = ". Mostly blocked by the provider's filter" * run.mostly_blocked
        detail = f"{'' if run.complete else 'Incomplete: '}{counts}; {run.data_note.en}{blocked}"
        yield Check(run.label, f"{run.benchmark} is complete", run.complete, detail, run.name)


def _stats_of(run: Run, pattern: str) -> list[str]:
    """Includes a stat whose items all went unscored, which must not slip by."""
    return [
        name
        for name, measure in run.measures.items()
        if fnmatchcase(name, pattern)
        and (series := run.series.get(measure.series))
        and all(len(series.within(stratum)) for stratum in measure.strata)
    ]


def check_limit(runs: Sequence[Run], limit: Limit) -> list[Check]:
    bounds = [f"{sign} {value:g}" for sign, value in ((">=", limit.least), ("<=", limit.most)) if value is not None]
    wanted = " and ".join(bounds) + " (95% bound)" * limit.on_bound
    checks = []
    for run in runs:
        if limit.benchmark not in (None, run.benchmark):
            continue
        if limit.stat in COUNTS:
            count = run.outcomes.get(limit.stat.removeprefix("num_"), len(run.records))
            checks.append(
                Check(run.label, f"{limit.stat} {wanted}", _within(count, count, limit), str(count), run.name)
            )
        for name in _stats_of(run, limit.stat):
            passed, detail = _judge_figure(run.figures.get(name), limit)
            if not run.complete:
                passed, detail = False, f"The run is incomplete. {detail}"
            checks.append(Check(run.label, f"{name} {wanted}", passed, detail, run.name))
    return checks or [Check(runs[0].label, f"{limit.stat} {wanted}", False, "Missing: no run has this stat.")]


def _within(low: float, high: float, limit: Limit) -> bool:
    return (limit.least is None or low >= limit.least) and (limit.most is None or high <= limit.most)


def _judge_figure(figure: Figure | None, limit: Limit) -> tuple[bool, str]:
    if figure is None:
        return False, "Missing: none of its items has a score."
    ends = [figure.low, figure.high] if limit.on_bound else [figure.value]
    detail = f"{figure.value:.4f} [{figure.low:.4f}, {figure.high:.4f}], n = {figure.n}"
    if figure.unscored > MOST_UNSCORED * (figure.n + figure.unscored):
        # A run can be complete while its faults gather in one category.
        ends += [figure.worst, figure.best]
        detail += f"; {figure.unscored} unscored, so the worst case {figure.worst:.4f} counts"
    return _within(min(ends), max(ends), limit), detail


def check_regression(runs: Sequence[Run], baseline: Sequence[Run], rule: NoRegression) -> list[Check]:
    relevant = [run for run in runs if _stats_of(run, rule.stat)]
    counterparts = {run: old for old, run in pair_runs(baseline, relevant)}
    condition = f"{rule.stat} has not regressed from {baseline[0].label}"
    checks = []
    for run in relevant:
        if (old := counterparts.get(run)) is None:
            passed, detail = False, "Missing: the baseline has no such run."
        elif not (old.complete and run.complete):
            passed, detail = False, f"The {'run' if old.complete else 'baseline'} is incomplete."
        else:
            passed, detail = _judge_change(run, compare(old, run), rule)
        checks.append(Check(run.label, condition, passed, detail, run.name))
    return checks or [Check(runs[0].label, condition, False, "Missing: no run has this stat.")]


def _judge_change(run: Run, found: dict[str, Difference], rule: NoRegression) -> tuple[bool, str]:
    """Tests the named stats, and the finest categories under them, since a mean can hide one category's collapse."""
    named = _stats_of(run, rule.stat)
    if unpaired := [name for name in named if name not in found]:
        return False, f"Missing: no item of {unpaired[0]} is scored in both runs."
    below = set(named)
    for name, measure in run.measures.items():
        if measure.parent in below:
            below.add(name)
    finest = sorted(found.keys() & below - {measure.parent for measure in run.measures.values()} - set(named))
    regressed: dict[str, Difference] = {}
    for family in (named, finest):
        rates = false_discovery_rates(np.array([found[name].p for name in family]))
        regressed |= {
            name: found[name] for name, q in zip(family, rates, strict=True) if q < rule.alpha and found[name].worse
        }
    shown = worst_first(run, regressed or {name: found[name] for name in named})
    details = [
        f"{name} {each.difference:+.4f} [{each.low:+.4f}, {each.high:+.4f}], p = {each.p:.2g}, n = {each.n}"
        for name in shown[: 3 if regressed else 1]
        if (each := found[name])
    ]
    return not regressed, "; ".join(details) + f"; and {len(regressed) - 3} more" * (len(regressed) > 3)
