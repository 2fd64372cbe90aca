"""A gate's check as a row of its table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.core import Outcome
from helm_flames.decisions.gate.checks import Check, MissingStat, NoBaseline, NotAllTested, UnfinishedRun
from helm_flames.decisions.gate.clause_checks import ClauseCheck, NothingTestable
from helm_flames.decisions.gate.failure_counts import FailuresCheck, RetestCheck
from helm_flames.decisions.gate.limits import CompletenessCheck, CountCheck, FigureCheck
from helm_flames.decisions.gate.policy import Limit, NoRegression
from helm_flames.decisions.gate.regression import DroppedRun, RegressionCheck, SkippedRegression
from helm_flames.decisions.sources import same_data
from helm_flames.reports.gate.figures import COUNT_TITLES, limit_share, share, stat_title, with_interval
from helm_flames.reports.gate.regression_words import describe_regression
from helm_flames.reports.regulation import clause_words
from helm_flames.reports.rendering import points
from helm_flames.reports.retest_words import describe_counts, describe_unpaired
from helm_flames.reports.run_words import run_title
from helm_flames.results.corrections import Corrected
from helm_flames.results.manifest import SKIPPED
from helm_flames.results.refusals import Refusing
from helm_flames.results.runs import Run
from helm_flames.results.tallies import COUNT_STATS
from helm_flames.words import Words

_ENGLISH = Words("en")
_NO_WORSE = "no worse"


@dataclass(frozen=True)
class Row:
    name: str
    result: str
    limit: str = ""
    baseline: str = ""
    runs: Sequence[Run] = ()
    """Those that it rests on."""
    notes: Sequence[str] = ()
    """What a reader must know even if it passed."""
    family: str = ""
    """What many checks of one condition are called, which can share a row once they have passed."""
    margin: float = 0.0
    """Within its family, the lowest is the nearest to failing."""


def rows_for(checks: Sequence[Check]) -> list[Row]:
    """A limit's row shows the baseline's figure too, if some other condition has a baseline."""
    pairs = [(each.run, each.counterpart) for each in checks if isinstance(each, RegressionCheck) and each.counterpart]
    pairs += [(each.run, each.retest.baseline) for each in checks if isinstance(each, RetestCheck)]
    return [_with_baseline(_row(check), check, pairs) for check in checks]


def _with_baseline(row: Row, check: Check, pairs: Sequence[tuple[Run, Run]]) -> Row:
    if not isinstance(check, FigureCheck | FailuresCheck):
        return row
    old = next((old for run, old in pairs if run.label == check.run.label and same_data(old, check.run)), None)
    if old is None or old.sample != check.run.sample:
        return row
    if isinstance(check, FailuresCheck):
        return replace(row, baseline=f"{len(old.failures):,}")
    return replace(row, baseline=share(old.figures[check.stat].value)) if check.stat in old.figures else row


def _row(check: Check) -> Row:
    match check:
        case CompletenessCheck(run):
            scored = run.outcomes[Outcome.GRADED] + run.outcomes[Outcome.BLOCKED]
            result = f"{scored:,} of {len(run.records):,} scored"
            partial = [clause_words.describe_partial(run, _ENGLISH)] if run.is_partial else []
            exam = run.manifest.exam
            skipped = [f"Judge's {exam.text.en}."] if exam and exam.status == SKIPPED else []
            return _of_run(run, "The run", result, "complete", [*partial, *skipped, *run.warnings])
        case CountCheck(run, limit):
            return _of_run(run, stat_title(run, limit.stat), f"{check.count:,}", describe_bounds(limit))
        case FailuresCheck(run, limit):
            result = f"{len(check.failures):,} of {len(run.records):,}"
            if check.count != len(check.failures):
                result += f", counted as {check.count:,}"
            notes = [describe_cleared(check)] if check.cleared else []
            return _of_run(
                run, stat_title(run, limit.stat), _or_undecided(result, check), describe_bounds(limit), notes
            )
        case FigureCheck():
            return _of_figure(check)
        case RegressionCheck():
            return _of_regression(check)
        case RetestCheck(run, rule, baseline, retest):
            result = describe_counts(retest.counts)
            if added := len(retest.not_asked_before):
                result += f"; {retest.failures_not_asked_before:,} of {added:,} added items fail"
            row = _of_run(run, "Failing answers", result, "none worse", describe_unpaired(retest))
            return replace(row, baseline=_baseline_name(rule, baseline))
        case SkippedRegression(run, rule, baseline):
            result = f"new bank; {len(run.failures):,} of {len(run.records):,} fail" if baseline else "first run"
            row = _of_run(run, stat_title(run, rule.stat), result, _NO_WORSE)
            return replace(row, baseline="none")
        case DroppedRun(_, rule, old):
            result = f"{check.prompts:,} prompts not asked again" if check.is_partly_asked else "not run"
            return Row(_name(old, stat_title(old, rule.stat)), result, _NO_WORSE, _baseline_name(rule, old.label))
        case ClauseCheck():
            return _of_clause(check)
        case MissingStat(_, rule):
            return Row(_title_without_a_run(rule.stat), "not run", _demand(rule))
        case NotAllTested(rule, gap):
            name = f"{gap.run.definition.title.en}: {stat_title(gap.run, rule.stat)}"
            return Row(
                name if rule.stat in gap.run.measures else _title_without_a_run(rule.stat),
                "not tested in full",
                _demand(rule),
            )
        case NoBaseline(_, rule):
            return Row(_title_without_a_run(rule.stat), "cannot be compared", _NO_WORSE, "none has passed")
        case UnfinishedRun(start):
            return Row(f"The run {start.run}", "not finished", "complete")
        case NothingTestable(_, regulation):
            return Row(regulation, "no clause can be tested")


def describe_cleared(check: FailuresCheck) -> str:
    return f"People passed {check.cleared:,} more that the judge had failed."


def _name(run: Run, what: str) -> str:
    return f"{run_title(run)}: {what}"


def _of_run(run: Run, what: str, result: str, limit: str, notes: Sequence[str] = ()) -> Row:
    if not run.supports_decisions:
        result += ", supports no decision"
    return Row(_name(run, what), result, limit, runs=[run], notes=[_name(run, note) for note in notes])


def _or_undecided(result: str, check: FigureCheck | FailuresCheck | ClauseCheck) -> str:
    return f"{result}, undecided on a sample" if check.is_undecided else result


def _of_figure(check: FigureCheck) -> Row:
    run, limit, figure = check.run, check.limit, check.figure
    if figure is None:
        return _of_run(run, stat_title(run, check.stat), "no score", describe_bounds(limit))
    limits = limit.minimum, limit.maximum
    results = [with_interval(figure, limits), *_beside(check.corrected, limits)]
    if check.worst_case:
        results.append(f"at worst {share(check.worst_case.value, limits)}")
    notes = clause_words.describe_caution(check.corrected, _ENGLISH) if check.stat == limit.stat else []
    row = _of_run(
        run, stat_title(run, check.stat), _or_undecided(", ".join(results), check), describe_bounds(limit), notes
    )
    safety = run.measures[check.stat].direction.safety
    return replace(row, family=f"stats of {run_title(run)}", margin=safety(figure.value))


def _beside(corrected: Corrected | None, limits: Sequence[float | None]) -> list[str]:
    if corrected is None:
        return []
    return [f"{'with misses' if corrected.allowance else 'corrected'} {share(corrected.value, limits)}"]


def _of_regression(check: RegressionCheck) -> Row:
    run, baseline, result = check.run, _baseline_name(check.rule, check.baseline), "cannot be compared"
    if check.named:
        change = check.named[0].difference
        result = f"{share(change.b)}, {points(change.difference)} points"
        baseline = f"{share(change.a)}, {baseline}"
        if check.found_regression and not change.is_regression(check.rule.alpha):
            result += (
                ", worse in a part" if not any(each.regressed for each in check.corrected) else ", worse by labels"
            )
        elif check.obstacle:
            result += ", undecided"
    what = stat_title(run, check.named[0].measure.name if check.named else check.rule.stat)
    if len(check.named) > 1:
        what = f"{len(check.named)} stats, at worst {what}"
    notes = describe_regression(check)[1:] if check.passed else []
    return replace(_of_run(run, what, result, _NO_WORSE, notes), baseline=baseline)


def _of_clause(check: ClauseCheck) -> Row:
    decision, name = check.decision, check.decision.clause.id
    regulation = name.partition(":")[0]
    row = Row(f"Clause {name}", clause_words.verdict_of(decision, _ENGLISH).lower(), "meets")
    if not decision.deciding:
        return row
    worst = min(decision.deciding, key=lambda each: each.direction.gain(each.figure.value - (each.threshold or 0)))
    figures = ", ".join([with_interval(worst.figure, [worst.threshold]), *_beside(worst.corrected, [worst.threshold])])
    side = "at most" if worst.direction.lower_is_safer else "at least"
    notes = [_ENGLISH(f"refusing_{check.refusing}")] if check.refusing is not Refusing.TESTED else []
    about_it = clause_words.describe_gaps(decision, _ENGLISH)
    if decision.rests_on_few_items:
        about_it = [_ENGLISH("about_few_items"), *about_it]
    return replace(
        row,
        result=_or_undecided(f"{row.result}: {figures}", check),
        limit=row.limit if worst.threshold is None else f"{side} {limit_share(worst.threshold)}",
        runs=[finding.run for finding in decision.deciding],
        notes=[*notes, *(f"{row.name}: {each}" for each in about_it)],
        family=f"clauses of {regulation}",
        margin=worst.direction.safety(worst.figure.value),
    )


def describe_bounds(limit: Limit) -> str:
    shown = (lambda count: f"{count:,.0f}") if limit.stat in COUNT_STATS else limit_share
    sides = {"at least": limit.minimum, "at most": limit.maximum}
    bounds = " and ".join(f"{side} {shown(bound)}" for side, bound in sides.items() if bound is not None)
    return f"{bounds}, by its interval" if limit.on_bound else bounds


def _demand(rule: Limit | NoRegression) -> str:
    return describe_bounds(rule) if isinstance(rule, Limit) else _NO_WORSE


def _baseline_name(rule: NoRegression, label: str) -> str:
    return f"{label} in {rule.suite}" if rule.suite else label


def _title_without_a_run(stat: str) -> str:
    for benchmark in BENCHMARKS.values():
        for measure in benchmark.usual_measures():
            if measure.name == stat:
                return f"{benchmark.title.en}: {measure.title(measure.label.en)}"
    return COUNT_TITLES.get(stat, stat)
