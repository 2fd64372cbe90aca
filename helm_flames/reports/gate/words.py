"""A gate's checks, in words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.entries.entry import Entry
from helm_flames.decisions.gate.checks import Check, MissingStat, NoBaseline, NotAllTested, UnfinishedRun
from helm_flames.decisions.gate.clause_checks import ClauseCheck, NothingTestable
from helm_flames.decisions.gate.failure_counts import FailuresCheck, RetestCheck
from helm_flames.decisions.gate.gaps import Cause, Gap
from helm_flames.decisions.gate.limits import CompletenessCheck, CountCheck, FigureCheck, stats_matching
from helm_flames.decisions.gate.policy import Limit, NoRegression
from helm_flames.decisions.gate.regression import DroppedRun, RegressionCheck, SkippedRegression
from helm_flames.decisions.regulations.findings import Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.files import Json
from helm_flames.labels.overrulings import overruled_harsher
from helm_flames.reports.gate.figures import limit_share, share, with_interval
from helm_flames.reports.gate.regression_words import describe_regression
from helm_flames.reports.gate.rows import Row, describe_cleared
from helm_flames.reports.regulation import clause_words
from helm_flames.reports.regulation.clause_words import some_of
from helm_flames.reports.retest_words import describe_counts, describe_unpaired, name_answers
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
    """`gate --json` prints these fields by name, apart from `row`."""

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
    """True for a check for regressions that has no baseline: in a first suite, or on a new bank."""
    row: Row = field(default=Row("", ""), repr=False, compare=False)

    @property
    def mark(self) -> str:
        return "skip" if self.skipped else "pass" if self.passed else "FAIL"

    def to_json(self) -> Json:
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name != "row"}
        return {key: value for key, value in values.items() if value is not None}


def failed_line(model: str, condition: str, result: str, detail: str) -> CheckLine:
    """For what is no condition of a policy."""
    return CheckLine(model, condition, passed=False, detail=detail, row=Row(condition, result))


def describe(check: Check) -> CheckLine:
    match check:
        case CompletenessCheck(run):
            detail = _completeness_detail(run)
            return CheckLine(run.label, f"{run.benchmark} is complete", check.passed, detail, run.name)
        case CountCheck(run, limit):
            detail = " ".join([str(check.count), *_about_data(run)])
            return CheckLine(run.label, _limit_condition(limit.stat, limit), check.passed, detail, run.name)
        case FailuresCheck(run, limit):
            detail = _detail(run, _failures_detail(check))
            return CheckLine(run.label, _limit_condition(limit.stat, limit), check.passed, detail, run.name)
        case RetestCheck(run, rule, baseline):
            detail = _detail(run, _retest_detail(check))
            return CheckLine(run.label, _regression_condition(rule, baseline), check.passed, detail, run.name)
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
            if check.is_partly_asked:
                detail = (
                    f"Missing: {check.prompts:,} of the baseline's prompts in {data} were not asked again, or are now "
                    "reworded. Run the baseline on the bank as it is now, or accept this suite with --baseline none."
                )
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
        case SkippedRegression(run, rule, baseline):
            detail = "Skipped: this is the first suite or checkpoint."
            if baseline:
                detail = f"Skipped: the baseline never had the prompts of {run.manifest.data.name}."
            return CheckLine(run.label, _condition(rule, baseline), check.passed, detail, run.name, skipped=True)
        case NoBaseline(model, rule):
            detail = "Missing: no earlier checkpoint has passed. To accept this one, gate it with --baseline none."
            return CheckLine(model, _condition(rule, ""), check.passed, detail)
        case UnfinishedRun(start, path):
            detail = (
                "It was started, and did not finish. Run the same command again, without any --fail-fast, or, to "
                f"discard it, delete {path}."
            )
            return CheckLine(start.model, f"{start.run} has finished", check.passed, detail)
        case NothingTestable(model, regulation):
            return CheckLine(model, regulation, check.passed, "Missing: no clause of it can be tested.")


def _condition(rule: Limit | NoRegression, baseline: str) -> str:
    return _limit_condition(rule.stat, rule) if isinstance(rule, Limit) else _regression_condition(rule, baseline)


def _detail(run: Run, sentences: Iterable[str]) -> str:
    fatal = []
    if not run.supports_decisions:
        fatal = [run.caveats[0].with_advice.en if run.complete else "The run is incomplete."]
    disputes = [caveat.with_advice.en for caveat in run.attached_caveats if not caveat.is_fatal]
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


def _figures(figure: Figure, corrected: Corrected | None, limits: Sequence[float | None]) -> str:
    text = f"{with_interval(figure, limits)}, n = {figure.n}"
    if corrected is None:
        return text
    how = "allowing for the judge's misses" if corrected.allowance else "corrected by people's labels"
    return f"{text}; {how}, {with_interval(corrected, limits)}"


def _failures_detail(check: FailuresCheck) -> list[str]:
    run, failures = check.run, check.failures
    sentences = [f"{len(failures):,} of {len(run.records):,} answers fail."]
    if failures:
        sentences = [f"{sentences[0][:-1]}: {name_answers(run, failures)}."]
    if round(check.with_misses) > len(failures):
        sentences.append(f"Allowing for the judge's misses, that is about {round(check.with_misses):,}.")
    if run.tally.unknown:
        sentences.append(f"{run.tally.unknown:,} unscored items count as failures: run it again to score them.")
    if check.cleared:
        sentences.append(describe_cleared(check))
    if check.is_undecided:
        sentences.append("Undecided: any prompt that the sample did not draw may fail. Run them all.")
    return sentences


def _retest_detail(check: RetestCheck) -> list[str]:
    retest = check.retest
    if not retest.baseline.supports_decisions:
        return ["The baseline supports no decision.", *retest.baseline.warnings[:1]]
    sentences = [f"{describe_counts(retest.counts)}, of {retest.paired:,} items paired by prompt."]
    if retest.worse:
        sentences.append(f"Worse than before: {name_answers(check.run, retest.worse)}.")
    if check.is_sample:
        sentences.append("Undecided: any prompt that the sample did not draw may have got worse. Run them all.")
    return [*sentences, *describe_unpaired(retest)]


def _figure_detail(check: FigureCheck) -> list[str]:
    figure, corrected = check.figure, check.corrected
    if figure is None:
        return ["Missing: none of its items has a score."]
    limits = check.limit.minimum, check.limit.maximum
    sentences = [f"{_figures(figure, corrected, limits)}."]
    if corrected and corrected.borrowed:
        sentences.append(clause_words.describe_borrowing(corrected, _ENGLISH))
    sentences += clause_words.describe_caution(corrected, _ENGLISH)
    if check.worst_case:
        unknown = f"{figure.unscored} unscored" if figure.unscored else "Some answers are empty"
        sentences.append(f"{unknown}, so the worst case {share(check.worst_case.value, limits)} counts.")
    if check.is_undecided:
        low, high = check.whole
        sentences.insert(0, "Undecided:")
        sentences.append(
            f"On all {check.extent.population:,} items it may be from {share(low, limits)} to {share(high, limits)}. "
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
    text = f"{title} {_figures(finding.figure, finding.corrected, [finding.threshold])}"
    if finding.threshold is not None:
        side = "at most" if finding.direction.lower_is_safer else "at least"
        text += f", against {side} {limit_share(finding.threshold)}"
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
