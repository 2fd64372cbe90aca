"""What a report's reader must be warned of, and should run next."""

from collections.abc import Sequence

from helm_flames.decisions.assessment import Assessment
from helm_flames.decisions.doubts import Doubt
from helm_flames.decisions.findings import Status
from helm_flames.decisions.shortfalls import ManualCheckLacking, PoolNotRun
from helm_flames.decisions.sources import Subject
from helm_flames.decisions.variant_costs import VariantCost
from helm_flames.reports.clause_words import describe_partial, describe_shortfalls, some_of
from helm_flames.reports.phrases import Words
from helm_flames.reports.rendering import percent
from helm_flames.results.judge_checks import JudgeChecks
from helm_flames.results.runs import Run


def next_steps(assessment: Assessment, checks: JudgeChecks, words: Words) -> list[str]:
    language, runs = words.language, assessment.deciding_runs
    steps = []
    for run in assessment.subject.sources:
        title = run.definition.title[language]
        if run.unscored:
            steps.append(words("next_resume", benchmark=title, count=f"{run.unscored:,}"))
        elif not run.supports_decisions:
            steps.append(words("next_repair", benchmark=title))
    is_self_assessment = assessment.regulation.is_self_assessment
    for wanted in () if is_self_assessment else assessment.not_run:  # It needs banks, and not more stand-ins.
        about = {"benchmark": wanted.title[language], "count": len(wanted.clauses)}
        if wanted.run is None:
            steps.append(words("next_run", **about))
        elif not wanted.run.is_partial:
            steps.append(words("next_categories", **about))
    wanting = [each.run for each in assessment.not_run]
    partial = [run for run in assessment.subject.sources if run.is_partial and (run in runs or run in wanting)]
    steps += [words("next_whole", benchmark=run.definition.title[language]) for run in partial]
    pools = (each for decision in assessment.clauses for each in decision.shortfalls if isinstance(each, PoolNotRun))
    if is_self_assessment:
        steps += _steps_of_a_self_assessment(assessment, words)
    else:
        steps += describe_shortfalls(pools, words)
    undecided = sum(decision.doubt in (Doubt.UNSURE, Doubt.TOO_FEW_ITEMS) for decision in assessment.clauses)
    if undecided and not partial and not is_self_assessment:
        steps.append(words("next_more_items", count=undecided))
    if any(decision.status is Status.BELOW for decision in assessment.clauses):
        steps.append(words("next_read"))
    if not is_self_assessment and any(run.judge and checks.get(run) is None for run in runs):
        steps.append(words("next_label"))
    return list(dict.fromkeys(steps))


def _steps_of_a_self_assessment(assessment: Assessment, words: Words) -> list[str]:
    steps = []
    if lacking := [pool for pool, demand in assessment.rates.items() if not demand.part.by_banks]:
        steps.append(words("next_banks", entries=words("comma").join(words(f"entry_{pool}") for pool in lacking)))
    short = [
        words("with_reason", status=words(f"bank_{pool}"), reason=f"{demand.part.size.missing:,}")
        for pool, demand in assessment.sizes.items()
        if demand.part.by_banks and demand.part.size.missing
    ]
    if short:
        steps.append(words("next_questions", banks=words("semicolon").join(short)))
    for demand in assessment.rates.values():
        if demand.part.by_banks and any(isinstance(each, ManualCheckLacking) for each in demand.part.shortfalls):
            steps.append(words("next_manual", regulation=assessment.regulation.id))
    return steps


def notices_on(run: Run, words: Words) -> list[str]:
    """What a reader must know of a run before any figure."""
    notices = [caveat.text[words.language] for caveat in run.grave_caveats]
    stat = run.main_measure.name
    corrected = run.correction_of(stat)
    if corrected and percent(corrected.value) != percent(run.figures[stat].value):
        figures = {
            "judged": run.figures[stat].value,
            "value": corrected.value,
            "low": corrected.low,
            "high": corrected.high,
        }
        notices.append(words("notice_corrected", **{name: percent(value) for name, value in figures.items()}))
    if overruled := run.overruled_figures.get(stat):
        notices.append(
            words("notice_overruled", judged=percent(run.figures[stat].value), value=percent(overruled.value))
        )
    if run.is_partial:
        notices.append(describe_partial(run, words))
    return notices


def variant_warning(costs: Sequence[VariantCost], words: Words) -> str | None:
    """No clause shows it, so the first page must."""
    worse = []
    for cost in costs:
        if cost.run.variant and any(change.is_regression() for change in cost.differences.values()):
            worse.append(f"{cost.run.definition.title[words.language]} · {cost.run.variant.label[words.language]}")
    return words("variant_worse", runs=some_of(worse, words)) if worse else None


def baseline_warnings(subject: Subject, words: Words) -> list[str]:
    warnings = []
    for run in subject.sources if subject.baselines else ():
        old, title = subject.baselines.get(run), run.definition.title[words.language]
        if old is None:
            warnings.append(words("baseline_lacks", benchmark=title))
            continue
        for caveat in old.caveats:
            if caveat.disqualifies or caveat in old.attached_caveats:
                warnings.append(words("baseline_caveat", benchmark=title, caveat=caveat.text[words.language]))
        if old.complete and old.unscored:
            warnings.append(words("baseline_unscored", benchmark=title, count=f"{old.unscored:,}"))
        if lacking := len(run.items_not_in(old)):
            warnings.append(words("baseline_lacks_items", benchmark=title, count=f"{lacking:,}"))
    warnings += [
        words("baseline_also", benchmark=old.definition.title[words.language]) for old in subject.baseline_only
    ]
    return warnings
