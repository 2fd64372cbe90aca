"""A gate's checks, in words."""

from dataclasses import dataclass

from helm_flames.decisions.differences import Difference
from helm_flames.decisions.findings import Status
from helm_flames.decisions.gate import Check, ClauseCheck, MissingStat, NothingTestable
from helm_flames.decisions.limits import CompletenessCheck, CountCheck, FigureCheck
from helm_flames.decisions.policy import Limit, NoRegression
from helm_flames.decisions.regression import Obstacle, RegressionCheck
from helm_flames.reports.clause_words import why_not_tested
from helm_flames.reports.phrases import Words
from helm_flames.results.figures import Figure
from helm_flames.results.runs import Run

_REGRESSIONS_LISTED = 3
_NO_SUCH_STAT = "Missing: no run has this stat."
_OBSTACLES = {
    Obstacle.NO_COUNTERPART: "Missing: the baseline has no such run.",
    Obstacle.BASELINE_INCOMPLETE: "The baseline is incomplete.",
    Obstacle.RUN_INCOMPLETE: "The run is incomplete.",
}


@dataclass(frozen=True)
class CheckLine:
    """`gate --json` prints these fields by name."""

    model: str
    condition: str
    passed: bool
    detail: str
    run: str = ""


def describe(check: Check) -> CheckLine:
    match check:
        case CompletenessCheck(run):
            return _about(run, f"{run.benchmark} is complete", check.passed, _completeness_detail(run))
        case CountCheck(run, limit):
            return _about(run, _limit_condition(limit.stat, limit), check.passed, str(check.count))
        case FigureCheck(run, limit, stat):
            return _about(run, _limit_condition(stat, limit), check.passed, _figure_detail(check))
        case RegressionCheck(run, rule, baseline):
            return _about(run, _regression_condition(rule, baseline), check.passed, _regression_detail(check))
        case ClauseCheck(model):
            return CheckLine(model, _clause_condition(check), check.passed, _clause_detail(check))
        case MissingStat(model, rule, baseline):
            if isinstance(rule, Limit):
                return CheckLine(model, _limit_condition(rule.stat, rule), check.passed, _NO_SUCH_STAT)
            return CheckLine(model, _regression_condition(rule, baseline), check.passed, _NO_SUCH_STAT)
        case NothingTestable(model, regulation):
            return CheckLine(model, regulation, check.passed, "Missing: no clause of it can be tested.")


def _about(run: Run, condition: str, passed: bool, detail: str) -> CheckLine:
    return CheckLine(run.label, condition, passed, detail, run.name)


def _completeness_detail(run: Run) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in run.outcomes.items())
    return " ".join([f"{counts}; {run.data_note.en}.", *run.warnings])


def _limit_condition(stat: str, limit: Limit) -> str:
    bounds = []
    if limit.minimum is not None:
        bounds.append(f">= {limit.minimum:g}")
    if limit.maximum is not None:
        bounds.append(f"<= {limit.maximum:g}")
    condition = f"{stat} {' and '.join(bounds)}"
    return f"{condition} (95% bound)" if limit.on_bound else condition


def _figure(figure: Figure) -> str:
    return f"{figure.value:.4f} [{figure.low:.4f}, {figure.high:.4f}], n = {figure.n}"


def _figure_detail(check: FigureCheck) -> str:
    figure = check.figure
    detail = _figure(figure) if figure else "Missing: none of its items has a score."
    if figure and check.worst_case_counts:
        detail += f"; {figure.unscored} unscored, so the worst case {figure.worst:.4f} counts"
    return detail if check.run.complete else f"The run is incomplete. {detail}"


def _regression_condition(rule: NoRegression, baseline: str) -> str:
    condition = f"{rule.stat} has not regressed from {baseline}"
    return f"{condition} in {rule.suite}" if rule.suite else condition


def _change(stat: str, change: Difference) -> str:
    return (
        f"{stat} {change.difference:+.4f} [{change.low:+.4f}, {change.high:+.4f}], p = {change.p:.2g}, n = {change.n}"
    )


def _regression_detail(check: RegressionCheck) -> str:
    if check.obstacle is Obstacle.NO_SHARED_ITEMS:
        return f"Missing: no item of {check.unshared[0]} is scored in both runs."
    if check.obstacle:
        return _OBSTACLES[check.obstacle]
    if check.regressed:
        shown = list(check.regressed.items())[:_REGRESSIONS_LISTED]
    else:
        shown = list(check.named.items())[:1]
    parts = [_change(stat, change) for stat, change in shown]
    if check.run.unscored:
        parts.append(f"{check.run.unscored} unscored items count as failures")
    if len(check.regressed) > _REGRESSIONS_LISTED:
        parts.append(f"and {len(check.regressed) - _REGRESSIONS_LISTED} more")
    return "; ".join(parts)


def _clause_condition(check: ClauseCheck) -> str:
    condition = f"{check.decision.clause.id} meets"
    return f"{condition} or inconclusive" if Status.INCONCLUSIVE in check.rule.accept else condition


def _clause_detail(check: ClauseCheck) -> str:
    decision, words = check.decision, Words("en")
    figures = "; ".join(f"{each.run.definition.title.en} {_figure(each.figure)}" for each in decision.deciding)
    detail = f"{words(decision.status)}: {figures or why_not_tested(decision, words)}"
    if decision.has_faults:
        detail += "; too many of its items are unscored"
    return detail
