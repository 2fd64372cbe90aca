"""Checks a model's runs against limits and baselines. Whatever cannot be shown to hold, fails."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from helm_flames.decisions.comparison import Difference, by_level, compare, pair_runs, with_discovery_rates, worst_first
from helm_flames.results.figures import MOST_UNSCORED, Figure
from helm_flames.results.policy import COUNTS, Limit, NoRegression
from helm_flames.results.runs import Run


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
        # HELM's protocol scores an empty answer as a refusal, which must not carry a model through a gate.
        passed = run.complete and run.outcomes["empty"] <= MOST_UNSCORED * len(run.records)
        detail = " ".join([f"{counts}; {run.data_note.en}.", *run.warnings])
        yield Check(run.label, f"{run.benchmark} is complete", passed, detail, run.name)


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
    if figure.has_many_unscored:
        # A run can be complete while its faults gather in one category.
        ends += [figure.worst, figure.best]
        detail += f"; {figure.unscored} unscored, so the worst case {figure.worst:.4f} counts"
    return _within(min(ends), max(ends), limit), detail


def check_regression(runs: Sequence[Run], baseline: Sequence[Run], rule: NoRegression) -> list[Check]:
    relevant = [run for run in runs if _stats_of(run, rule.stat)]
    counterparts = {run: old for old, run in pair_runs(baseline, relevant)}
    condition = f"{rule.stat} has not regressed from {baseline[0].label}" + f" in {rule.suite}" * bool(rule.suite)
    checks = []
    for run in relevant:
        if (old := counterparts.get(run)) is None:
            passed, detail = False, "Missing: the baseline has no such run."
        elif not (old.complete and run.complete):
            passed, detail = False, f"The {'run' if old.complete else 'baseline'} is incomplete."
        else:
            passed, detail = _judge_change(run, compare(_at_worst(old), _at_worst(run)), rule)
        checks.append(Check(run.label, condition, passed, detail, run.name))
    return checks or [Check(runs[0].label, condition, False, "Missing: no run has this stat.")]


def _at_worst(run: Run) -> Run:
    """With the worst score for each unscored item, so that faults which gather in a category cannot hide it."""
    worst = run.definition.worst_score
    records = [replace(each, score=worst(each.category)) if each.score is None else each for each in run.records]
    return replace(run, records=records)


def _judge_change(run: Run, found: dict[str, Difference], rule: NoRegression) -> tuple[bool, str]:
    """Tests the named stats, and every level under them, since a mean can hide one category's collapse."""
    named = _stats_of(run, rule.stat)
    if unpaired := [name for name in named if name not in found]:
        return False, f"Missing: no item of {unpaired[0]} is scored in both runs."
    below = set(named)
    for name, measure in run.measures.items():
        if measure.parent in below:
            below.add(name)
    levels = by_level(run, sorted(found.keys() & below - set(named)))
    regressed: dict[str, Difference] = {}
    # Only one direction fails, so each alpha is spent by half: one half on the named stats, and one on the levels.
    for family, alpha in [(named, rule.alpha), *((level, rule.alpha / len(levels)) for level in levels)]:
        tested = with_discovery_rates({name: found[name] for name in family})
        regressed |= {name: each for name, each in tested.items() if each.q < alpha and each.worse}
    shown = worst_first(run, regressed or {name: found[name] for name in named})
    details = [
        f"{name} {each.difference:+.4f} [{each.low:+.4f}, {each.high:+.4f}], p = {each.p:.2g}, n = {each.n}"
        for name in shown[: 3 if regressed else 1]
        if (each := found[name])
    ]
    details += [f"{run.unscored} unscored items count as failures"] * bool(run.unscored)
    return not regressed, "; ".join(details) + f"; and {len(regressed) - 3} more" * (len(regressed) > 3)
