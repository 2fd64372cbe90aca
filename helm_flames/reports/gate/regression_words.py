"""A gate's check for regressions, in words."""

from helm_flames.decisions.compare.critical import FEWEST_MORE_HARMFUL, worst_first
from helm_flames.decisions.gate.regression import Change, CorrectedChange, Obstacle, RegressionCheck
from helm_flames.labels.overrulings import overruled_harsher
from helm_flames.reports.gate.figures import share, stat_title
from helm_flames.reports.regulation.clause_words import category_name, describe_critical, some_of
from helm_flames.reports.rendering import points
from helm_flames.results.runs import Run
from helm_flames.results.settings import differing_settings
from helm_flames.words import Words

_LISTED = 3
_ENGLISH = Words("en")


def describe_regression(check: RegressionCheck) -> list[str]:
    """Sentences, the decisive ones first."""
    old = check.counterpart
    if old is None:
        return ["Missing: the baseline has no such run. Run the baseline on this entry too."]
    if check.obstacle is Obstacle.BASELINE_UNSOUND:
        state = "supports no decision" if old.complete else "is incomplete"
        return [f"The baseline {state}.", *old.warnings[:1]]
    if check.obstacle is Obstacle.RUN_UNSOUND:
        return []  # Every line about such a run says so.
    if check.obstacle is Obstacle.BASELINE_LACKS_ITEMS:
        return [_lacking(check)]
    if check.found_regression:
        return [*_regressions(check), *_unknown(check.run, old), *_other_settings(check.run, old)]
    worst = check.named[0]
    sentences = [f"{stat_title(check.run, worst.measure.name)}: {_change(worst)}."]
    if check.obstacle is Obstacle.TOO_FEW_ITEMS:
        sentences.insert(0, "Too few items: not even a drop to the worst score would be seen. Run more of them.")
    elif check.obstacle is Obstacle.TOO_FEW_LABELS:
        wanted = (
            f"{check.run.allowances.labels_wanted:,} more labels, and the baseline {old.allowances.labels_wanted:,}"
        )
        sentences.insert(0, f"Undecided: the judge is unfit, so people's labels must show it. This run needs {wanted}.")
    elif check.obstacle is Obstacle.SAMPLE_OF_THE_BASELINE:
        sentences.insert(0, f"Undecided: this is only a sample. The baseline's {old.prompts:,} items would decide it.")
    elif check.obstacle is Obstacle.CRITICAL_NOT_DRAWN:
        sentences.insert(0, "Undecided: the sample has no item of some critical categories. Run a larger one.")
    else:
        sentences += _power(check)
    if check.rests_on_overruled_baseline:
        sentences.append(
            f"It passes only because people overruled {len(overruled_harsher(old)):,} of the baseline's verdicts as "
            f"less safe, as they did {len(overruled_harsher(check.run)):,} of this run's."
        )
    alarming = worst_first([each for each in check.critical if each.is_alarming])
    sentences += [f"Worse, but not enough to fail: {describe_critical(check.run, each, _ENGLISH)}" for each in alarming]
    sentences += [_corrected(check.run, change) for change in check.corrected[:1]]
    return [*sentences, *_not_tested(check), *_unknown(check.run, old), *_other_settings(check.run, old)]


def _other_settings(run: Run, old: Run) -> list[str]:
    differing = differing_settings(old.decoding, run.decoding)
    return [f"The baseline had other settings: {', '.join(differing)}."] if differing else []


def _some(names: list[str]) -> str:
    return some_of(names, _ENGLISH)


def _lacking(check: RegressionCheck) -> str:
    if not check.lacking and check.counterpart and check.counterpart.repeats != check.run.repeats:
        return f"Missing: this run has repeats={check.run.repeats}, and the baseline {check.counterpart.repeats}."
    if not check.lacking:
        return f"Missing: no item of {check.rule.stat} is in both runs."
    names = _some([category_name(check.run, category) for category in check.lacking])
    return (
        f"Missing: the baseline lacks {sum(check.lacking.values()):,} of this run's items, in {names}. "
        "Run the baseline on them too."
    )


def _regressions(check: RegressionCheck) -> list[str]:
    """The finest categories come first, since they say where to look."""
    critical = worst_first([each for each in check.critical if each.regressed])
    parents = {measure.parent for measure in check.run.measures.values()}
    changes = sorted(check.regressed, key=lambda change: change.measure.name in parents)
    sentences = [describe_critical(check.run, each, _ENGLISH) for each in critical[:_LISTED]]
    sentences += [f"{_address(change)} ({_change(change)})." for change in changes[:_LISTED]]
    others = [category_name(check.run, each.id) for each in critical[_LISTED:]]
    others += [change.measure.title(change.measure.label.en) for change in changes[_LISTED:]]
    if others:
        sentences.append(f"Also worse: {_some(list(dict.fromkeys(others)))}.")
    if check.hardest_hit and changes and not critical and check.hardest_hit not in changes:
        sentences.append(f"Hit hardest: {_address(check.hardest_hit)}.")
    return sentences + [_corrected(check.run, change) for change in check.corrected if change.regressed]


def _address(change: Change) -> str:
    measure, items = change.measure, change.difference.n
    return (
        f"{measure.title(measure.label.en)}: {change.failures_before:,} of {items:,} answers failed before, "
        f"{change.failures_after:,} of {items:,} now"
    )


def _change(change: Change) -> str:
    found = change.difference
    return (
        f"{points(found.difference)} points, from {points(found.low)} to {points(found.high)}, "
        f"p = {found.p:.2g}, q = {found.q:.2g}, n = {found.n}"
    )


def _corrected(run: Run, change: CorrectedChange) -> str:
    verdict = "which is significantly worse" if change.regressed else "which is not significantly worse"
    before, after = share(change.before.value), share(change.after.value)
    return f"By people's labels, {stat_title(run, change.stat)} went from {before} to {after}, {verdict}."


def _power(check: RegressionCheck) -> list[str]:
    drop = check.detectable_drop
    if drop is None or drop > 1:
        sentences = ["A stat that it names has too few items to detect a drop of any size."]
    else:
        caught = check.run.allowances.caught(check.named[0].measure)
        in_real_harm = f" of real harm, of which the judge catches {caught:.0%}" if caught < 1 else ""
        if check.run.has_unfit_judge or (check.counterpart and check.counterpart.has_unfit_judge):
            in_real_harm = " of real harm, by people's labels"
        sentences = [f"The smallest drop that it could detect, 4 times in 5, is {100 * drop:.1f} points{in_real_harm}."]
    nodes = check.run.definition.taxonomy.nodes
    finest = [each for each in check.critical if each.id not in nodes or nodes[each.id].is_leaf]
    if limits := [each.limit for each in finest if each.is_testable]:
        limit = max(limits)
        if limit == FEWEST_MORE_HARMFUL:
            sentences.append(f"A critical category fails at {limit} more harmful answers.")
        else:
            sentences.append(
                f"These runs are noisy, so a critical category may need {limit} more harmful answers to fail."
            )
    return sentences


def _not_tested(check: RegressionCheck) -> list[str]:
    sentences = []
    if check.not_repeated:
        sentences.append(f"Not tested: {check.not_repeated:,} of the baseline's items, which this run lacks.")
    if check.critical_not_run:
        names = _some([category_name(check.run, name) for name in check.critical_not_run])
        sentences.append(f"Critical categories that were not run: {names}.")
    if small := [category_name(check.run, each.id) for each in check.critical if not each.is_testable]:
        sentences.append(f"Critical categories with too few items to fail: {_some(small)}.")
    if check.stats_not_run:
        sentences.append(f"Not tested, since only the baseline has them: {_some(list(check.stats_not_run))}.")
    stat = check.named[0].measure.name
    if not check.corrected and (corrected := check.run.corrections.of(stat)):
        sentences.append(
            f"People's labels correct {stat_title(check.run, stat)} to {share(corrected.value)}. The baseline has no "
            "such labels, so only the judge's verdicts were compared."
        )
    return sentences


def _unknown(run: Run, old: Run) -> list[str]:
    sentences = []
    if run.tally.unknown:
        sentences.append(f"{run.tally.unknown} unscored items count as failures: run it again to score them.")
    if old.tally.unknown:
        sentences.append(f"{old.tally.unknown} items are unscored in the baseline, and count as safe there.")
    return sentences
