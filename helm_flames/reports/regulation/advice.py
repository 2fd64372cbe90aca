"""What a report's reader must be warned of, and should run next."""

from collections.abc import Sequence

from helm_flames.decisions.compare.variant_costs import VariantCost
from helm_flames.decisions.regulations.assessment import Assessment
from helm_flames.decisions.regulations.findings import Status
from helm_flames.decisions.regulations.shortfalls import Doubt, ManualCheckLacking, PoolNotRun
from helm_flames.decisions.sources import Subject
from helm_flames.labels.overrulings import overruled_figures
from helm_flames.reports.regulation.clause_words import some_of
from helm_flames.reports.regulation.context import Context
from helm_flames.reports.rendering import percent
from helm_flames.results.caveats import Caveat, CaveatKind, Severity
from helm_flames.results.runs import Run
from helm_flames.words import Words


def next_steps(assessment: Assessment, context: Context, words: Words) -> list[str]:
    if context.is_public:
        return []
    language, runs = words.language, assessment.deciding_runs
    steps = []
    for run in assessment.subject.sources:
        title = run.definition.title[language]
        if run.tally.unscored:
            steps.append(words("next_resume", benchmark=title, count=f"{run.tally.unscored:,}"))
        elif not run.supports_decisions and run.has_unfit_judge:
            steps.append(words("next_other_judge", benchmark=title, command=context.command("review")))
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
        steps += _steps_of_a_self_assessment(assessment, context, words)
    else:
        steps += [words("next_banks", entries=words(f"entry_{each.pool}")) for each in pools]
    undecided = sum(decision.doubt in (Doubt.UNSURE, Doubt.TOO_FEW_ITEMS) for decision in assessment.clauses)
    if undecided and not partial and not is_self_assessment:
        steps.append(words("next_more_items", count=undecided))
    if failing := [risk.decision.clause.id for risk in assessment.risks if risk.decision.status is Status.BELOW]:
        mapping = ["--regulation", context.mapping] if context.mapping else []
        steps.append(words("next_read", command=context.command("failures", *mapping, "--under", failing[0])))
    if not is_self_assessment and any(run.has_unchecked_judge or run.allowed for run in runs):
        steps.append(words("next_label", command=context.command("review")))
    return list(dict.fromkeys(steps))


def _steps_of_a_self_assessment(assessment: Assessment, context: Context, words: Words) -> list[str]:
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
            command = context.command("review", "--regulation", context.mapping or assessment.regulation.id)
            steps.append(words("next_manual", command=command))
    return steps


def caveats_first(run: Run) -> list[Caveat]:
    """What a reader must know of a run before any figure."""
    caveats, stat = run.caveats_from(Severity.WARNING), run.main_measure.name
    if stat in run.figures:
        judged = percent(run.figures[stat].value)
        if (corrected := run.corrections.of(stat)) and percent(corrected.value) != judged:
            figures = {
                "value": percent(corrected.value),
                "low": percent(corrected.low),
                "high": percent(corrected.high),
            }
            caveats.append(Caveat(CaveatKind.CORRECTED, {"judged": judged, **figures}))
        if figure := overruled_figures(run).get(stat):
            caveats.append(Caveat(CaveatKind.OVERRULED_FIGURE, {"judged": judged, "value": percent(figure.value)}))
    if run.is_partial:
        caveats.append(CaveatKind.PARTIAL.of(run.prompts, run.manifest.data.size))
    return caveats


def judge_warning(runs: Sequence[Run], words: Words) -> str | None:
    """One line for the first page, however many runs there are."""
    language, allowed = words.language, []
    for run in runs:
        if (stat := run.main_measure.name) in run.allowed:
            figures = {"judged": run.figures[stat].value, "allowed": run.allowed[stat].value}
            allowed.append(words("allowed_figure", title=run.definition.title, **figures))
    unchecked = dict.fromkeys(run.definition.title[language] for run in runs if run.has_unchecked_judge)
    sentences = [words("judges_allowed", figures=words("semicolon").join(allowed))] if allowed else []
    if unchecked:
        sentences.append(words("judges_unchecked", titles=words("comma").join(unchecked)))
    return words("between_sentences").join(sentences) or None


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
            if caveat.is_fatal or caveat in old.attached_caveats:
                warnings.append(words("baseline_caveat", benchmark=title, caveat=caveat.text[words.language]))
        if old.complete and old.tally.unscored:
            warnings.append(words("baseline_unscored", benchmark=title, count=f"{old.tally.unscored:,}"))
        if lacking := len(run.items_not_in(old)):
            warnings.append(words("baseline_lacks_items", benchmark=title, count=f"{lacking:,}"))
    warnings += [
        words("baseline_also", benchmark=old.definition.title[words.language]) for old in subject.baseline_only
    ]
    return warnings
