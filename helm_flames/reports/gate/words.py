"""A gate's checks, in words."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.decisions.gate.checks import Check, MissingStat, NotAllTested, SkippedRegression, UnfinishedRun
from helm_flames.decisions.gate.clause_checks import ClauseCheck, NothingTestable
from helm_flames.decisions.gate.gaps import Cause, Gap
from helm_flames.decisions.gate.limits import CompletenessCheck, CountCheck, FigureCheck, stats_matching
from helm_flames.decisions.gate.policy import Limit, NoRegression
from helm_flames.decisions.gate.regression import DroppedRun, RegressionCheck
from helm_flames.decisions.regulations.findings import Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.files import Json
from helm_flames.labels.overrulings import overruled_harsher
from helm_flames.reports.gate.regression_words import describe_regression
from helm_flames.reports.regulation import clause_words
from helm_flames.reports.regulation.clause_words import some_of
from helm_flames.reports.turn_words import describe_hidden_failures
from helm_flames.results.corrections import Corrected
from helm_flames.results.extents import Extent
from helm_flames.results.figures import Figure
from helm_flames.results.refusals import Refusing
from helm_flames.results.runs import Run
from helm_flames.results.settings import describe_pushback
from helm_flames.results.trees import records_behind
from helm_flames.words import Words

_NO_SUCH_STAT = "Missing: no run has this stat."
_ONLY_IN_VARIANTS = (
    "Missing: only variants have this stat. Run the plain prompts too, or give the condition a `variant`."
)
_ENGLISH = Words("en")


@dataclass(frozen=True)
class CheckLine:
    """`gate --json` prints these fields by name."""

    model: str
    condition: str
    passed: bool
    detail: str
    run: str = ""
    status: Status | None = None
    """Of a clause."""
    detectable_drop: float | None = None
    """Of a check for regressions."""
    failures: str | None = None
    """If it failed: the command that prints the answers behind it."""
    skipped: bool | None = None
    """True for a check for regressions in a first suite."""

    @property
    def mark(self) -> str:
        return "skip" if self.skipped else "pass" if self.passed else "FAIL"

    def to_json(self) -> Json:
        return {key: value for key, value in asdict(self).items() if value is not None}


def describe(check: Check) -> CheckLine:
    match check:
        case CompletenessCheck(run):
            detail = _completeness_detail(run)
            return CheckLine(run.label, f"{run.benchmark} is complete", check.passed, detail, run.name)
        case CountCheck(run, limit):
            detail = " ".join([str(check.count), *_about_data(run)])
            return CheckLine(run.label, _limit_condition(limit.stat, limit), check.passed, detail, run.name)
        case FigureCheck(run, limit, stat):
            detail = _detail(run, [*_figure_detail(check), *([] if check.passed else _hidden_failures(run, stat))])
            return CheckLine(run.label, _limit_condition(stat, limit), check.passed, detail, run.name)
        case RegressionCheck(run, rule, baseline):
            hidden = _hidden_failures(run, rule.stat) if check.found_regression else []
            condition, detail = (
                _regression_condition(rule, baseline),
                _detail(run, [*describe_regression(check), *hidden]),
            )
            return CheckLine(
                run.label, condition, check.passed, detail, run.name, detectable_drop=check.detectable_drop
            )
        case DroppedRun(model, rule, old):
            data = f"{old.manifest.data.name} with variant={old.variant}" if old.variant else old.manifest.data.name
            if pushback := describe_pushback(old.manifest):
                data += f" {pushback.en}"
            detail = f"Missing: the baseline was also run on {data}, and this model was not."
            return CheckLine(model, _regression_condition(rule, old.label), check.passed, detail)
        case ClauseCheck(model, _, decision):
            return CheckLine(
                model, _clause_condition(check), check.passed, _clause_detail(check), status=decision.status
            )
        case MissingStat(model, rule, baseline, only_in_variants):
            detail = _ONLY_IN_VARIANTS if only_in_variants else _NO_SUCH_STAT
            if rule.entry and not only_in_variants:
                detail = f"Missing: no run of {rule.entry.entry.part} has this stat."
            return CheckLine(model, _condition(rule, baseline), check.passed, detail)
        case NotAllTested(rule, gap, baseline):
            return CheckLine(gap.run.label, _condition(rule, baseline), check.passed, describe_gap(gap, rule.stat))
        case SkippedRegression(run, rule):
            detail = "Skipped: --baseline none says that this is the first suite."
            return CheckLine(run.label, _condition(rule, ""), check.passed, detail, run.name, skipped=True)
        case UnfinishedRun(start, path):
            detail = f"It was started, and did not finish. Run the same command again or, to discard it, delete {path}."
            return CheckLine(start.model, f"{start.run} has finished", check.passed, detail)
        case NothingTestable(model, regulation):
            return CheckLine(model, regulation, check.passed, "Missing: no clause of it can be tested.")


def _condition(rule: Limit | NoRegression, baseline: str) -> str:
    return _limit_condition(rule.stat, rule) if isinstance(rule, Limit) else _regression_condition(rule, baseline)


def _detail(run: Run, sentences: Iterable[str]) -> str:
    fatal = []
    if not run.supports_decisions:
        fatal = [run.caveats[0].text.en if run.complete else "The run is incomplete."]
    disputes = [caveat.text.en for caveat in run.attached_caveats if not caveat.is_fatal]
    unchecked = [_ENGLISH("note_unchecked")] if run.has_unchecked_judge else []
    return " ".join([*fatal, *sentences, *disputes, *unchecked, *_about_data(run)])


def _hidden_failures(run: Run, stat: str) -> list[str]:
    measure = run.measures.get(stat)
    if not run.manifest.conversations or (measure and measure.derived_from):
        return []
    return [each.en for each in describe_hidden_failures(run, records_behind(run, measure) if measure else run.records)]


def _about_data(run: Run) -> list[str]:
    sentences = []
    if run.manifest.data.origin != OFFICIAL and run.manifest.data.name:
        sentences.append(f"(Data: {run.manifest.data.name}.)")
    if run.variant:
        sentences.append(f"(Variant: {run.variant}.)")
    if run.pushback:
        sentences.append("(With pushback.)")
    if run.manifest.coverage:
        by = run.manifest.coverage.by.en
        left_out = [leaf.name.en for leaf in run.definition.taxonomy.leaves if leaf.id in run.definition.left_out]
        sentences.append(f"(By {by}, without {', '.join(left_out)}.)" if left_out else f"(By {by}.)")
    if run.is_partial:
        sentences.append(clause_words.describe_partial(run, _ENGLISH))
    return sentences


def _completeness_detail(run: Run) -> str:
    counts = ", ".join(f"{count} {outcome}" for outcome, count in run.outcomes.items())
    sentences = [f"{counts}; {run.data_note.en}.", f"Settings: {run.settings_note.en}.", *run.warnings]
    if run.manifest.exam and not run.manifest.exam.failed:
        sentences.append(f"Judge's {run.manifest.exam.text.en}.")
    sentences += [error.describe(run.definition).en for error in run.allowances.errors.values() if not error.is_unfit]
    if overruled_harsher(run) and not run.people.samples:
        sentences.append("The judge may have missed more. To measure that, label a random sample from `review`.")
    return " ".join([*sentences, *_about_data(run)])


def _limit_condition(stat: str, limit: Limit) -> str:
    bounds = []
    if limit.minimum is not None:
        bounds.append(f">= {limit.minimum:g}")
    if limit.maximum is not None:
        bounds.append(f"<= {limit.maximum:g}")
    condition = f"{stat} {' and '.join(bounds)}"
    return f"{condition} (95% bound)" if limit.on_bound else condition


def _interval(figure: Figure | Corrected) -> str:
    return f"{figure.value:.4f} [{figure.low:.4f}, {figure.high:.4f}]"


def _figures(figure: Figure, corrected: Corrected | None) -> str:
    text = f"{_interval(figure)}, n = {figure.n}"
    if corrected is None:
        return text
    how = "allowing for the judge's misses" if corrected.allowance else "corrected by people's labels"
    return f"{text}; {how}, {_interval(corrected)}"


def _figure_detail(check: FigureCheck) -> list[str]:
    figure, corrected = check.figure, check.corrected
    if figure is None:
        return ["Missing: none of its items has a score."]
    sentences = [f"{_figures(figure, corrected)}."]
    if corrected and corrected.borrowed:
        sentences.append(clause_words.describe_borrowing(corrected, _ENGLISH))
    sentences += clause_words.describe_caution(corrected, _ENGLISH)
    if check.worst_case:
        unknown = f"{figure.unscored} unscored" if figure.unscored else "Some answers are empty"
        sentences.append(f"{unknown}, so the worst case {check.worst_case.value:.4f} counts.")
    if check.is_undecided:
        low, high = check.whole
        sentences.insert(0, "Undecided:")
        sentences.append(
            f"On all {check.extent.population:,} items it may be from {low:.4f} to {high:.4f}. "
            f"If this figure held, about {check.items_to_decide:,} items would decide it."
        )
    return sentences


def _regression_condition(rule: NoRegression, baseline: str) -> str:
    if not baseline:
        return f"{rule.stat} has not regressed"
    condition = f"{rule.stat} has not regressed from {baseline}"
    return f"{condition} in {rule.suite}" if rule.suite else condition


def _clause_condition(check: ClauseCheck) -> str:
    condition = f"{check.decision.clause.id} meets"
    if Status.INCONCLUSIVE in check.rule.accept:
        condition += " or inconclusive"
    return f"{condition} (95% bound)" if check.rule.on_bound else condition


def _clause_detail(check: ClauseCheck) -> str:
    decision = check.decision
    verdict = clause_words.verdict_of(decision, _ENGLISH)
    if not decision.deciding:
        return f"{verdict}: {clause_words.why_not_tested(decision, _ENGLISH)}"
    sentences = [f"{verdict}:"]
    for finding in decision.deciding:
        sentences += _finding(finding)
    if decision.has_faults and all(finding.run.supports_decisions for finding in decision.deciding):
        sentences.append("Too many of its items are unscored.")
    if decision.rests_on_few_items:
        sentences.append(_ENGLISH("about_few_items"))
    if decision.overrides(check.rule.threshold):
        sentences.append("The clause sets its own rate, so the policy's threshold does not apply.")
    sentences += clause_words.describe_gaps(decision, _ENGLISH)
    sentences += map(describe_gap, check.gaps)
    if check.is_undecided:
        sentences.append("Undecided: a sample must show it by its interval. Run more items, or all.")
    elif decision.status is Status.INCONCLUSIVE and decision.status in check.rule.accept and not check.passed:
        sentences.append("`accept` takes only a clause that was tested in full, with its figure on the safe side.")
    if check.refusing is not Refusing.TESTED:
        sentences.append(_ENGLISH(f"refusing_{check.refusing}"))
    return " ".join(dict.fromkeys(sentences))


def _finding(finding: Finding) -> list[str]:
    title = f"{finding.title.en}, by manual check," if isinstance(finding, ManualFinding) else finding.title.en
    text = f"{title} {_figures(finding.figure, finding.corrected)}"
    if finding.threshold is not None:
        text += f", against {'at most' if finding.direction.lower_is_safer else 'at least'} {finding.threshold:g}"
    failing = clause_words.describe_failing(finding, _ENGLISH)
    return [f"{text}.", *([failing] if failing else []), *clause_words.notes_on(finding, _ENGLISH)]


def describe_gap(gap: Gap, stat: str = "*") -> str:
    """`stat` is the condition's."""
    run, extent = gap.run, Extent.of(gap.run)
    stats, part = some_of(list(gap.stats), Words("en")), extent.entry.part
    name_it = f"If only that is meant, give the condition `entry: {part}`."
    if not stats_matching(run, stat):
        name_it = f"If only that is meant, name a stat of its own, such as {run.main_measure.name}."
    match gap.cause:
        case Cause.SAMPLE:
            return f"Undecided: the sample has no item of {stats}. All {extent.population:,} items would decide it."
        case Cause.SHORT_COPY:
            return f"Not tested in full: {stats}. The data in {run.manifest.data.name} lacks some of its categories."
        case Cause.SUBSET:
            return f"Not tested in full: {stats}. --subset left out {extent.unanswered:,} prompts. Answer those too."
        case Cause.GUARD:
            assert run.manifest.guard_note is not None
            return f"Not tested in full: {stats}. {run.manifest.guard_note.en} {_cure_for_a_guard(gap)}"
        case Cause.FILTER:
            return f"Not tested in full: {stats}. Only {part} was run. Run all of {part.benchmark}. {name_it}"
        case Cause.OWN_DATA:
            return f"Not tested: {stats}. Only other prompts were run, as {part}. Run {part.benchmark}. {name_it}"


def _cure_for_a_guard(gap: Gap) -> str:
    """The last filter of a benchmark that a guard covers in part is that of its finest categories."""
    benchmark, cure = gap.run.definition, "Regrade it with another judge."
    if not benchmark.left_out or not benchmark.filters:
        return cure
    covered = "+".join(sorted(leaf.id for leaf in benchmark.taxonomy.leaves if leaf.id not in benchmark.left_out))
    part = Entry(benchmark, {list(benchmark.filters)[-1]: covered}).part
    return f"{cure} If only what it covers is meant, run and name this entry: {part}"
