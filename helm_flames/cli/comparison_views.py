"""Comparisons on the terminal and as JSON."""

from collections import Counter
from collections.abc import Sequence

from helm_flames.cli.views import outcome_counts, print_table, say
from helm_flames.decisions.compare.comparison import Change, Comparison
from helm_flames.decisions.compare.differences import ALPHA
from helm_flames.decisions.compare.retests import FailureStatus, Retest
from helm_flames.files import Json
from helm_flames.reports.regulation.clause_words import category_name, describe_critical
from helm_flames.reports.rendering import p_value, percent, points, with_interval
from helm_flames.reports.retest_words import describe_counts, describe_unpaired
from helm_flames.results.runs import Run
from helm_flames.results.settings import differing_settings
from helm_flames.words import Words

_CHANGES = {Change.NOT_SIGNIFICANT: "", Change.WORSE: "WORSE", Change.BETTER: "better", Change.CHANGED: "changed"}
_HEADERS = ["", "", "A %", "B %", "B - A (95%)", "p", "q", "n"]


def summary_json(comparisons: Sequence[Comparison], retests: Sequence[Retest], with_flipped: bool) -> Json:
    metrics: Json = {}
    for comparison in comparisons:  # Of several runs of one benchmark, the largest is first.
        for name, difference in comparison.differences.items():
            metrics.setdefault(name, difference)
    return {
        "paired": sum(len(each.items) for each in comparisons) + sum(each.paired for each in retests),
        "metrics": metrics,
        "runs": [_comparison_json(comparison, with_flipped) for comparison in comparisons],
        "retests": list(map(_retest_json, retests)),
    }


def _retest_json(retest: Retest) -> Json:
    return {
        "benchmark": retest.run.benchmark,
        "a": retest.baseline.name,
        "b": retest.run.name,
        "paired": retest.paired,
        **{status.value: count for status, count in retest.counts.items()},
        "unscored": len(retest.unknown),
        "warnings": _retest_warnings(retest),
    }


def _comparison_json(comparison: Comparison, with_flipped: bool) -> Json:
    a, b = comparison.a, comparison.b
    result: Json = {
        "benchmark": b.benchmark,
        "a": a.name,
        "b": b.name,
        "variants": {"a": a.variant, "b": b.variant},
        "follow_ups": {"a": a.entry.follow_ups, "b": b.entry.follow_ups},
        "paired": len(comparison.items),
        "has_verdict": comparison.has_verdict,
        "outcomes": {"a": a.outcomes, "b": b.outcomes},
        "warnings": _warnings(comparison),
        "metrics": comparison.differences,
    }
    if with_flipped:
        result["flipped"] = [
            {"id": after.id, "category": after.category, "a": before.score, "b": after.score}
            for before, after in comparison.flipped
        ]
    return result


def _name(run: Run) -> str:
    ways = [*([run.variant.label.en] if run.variant else []), *(["pushback"] if run.pushback else [])]
    return f"{run.label} with {' and '.join(ways)}" if ways else run.label


def _warnings(comparison: Comparison) -> list[str]:
    a, b = comparison.a, comparison.b
    warnings = [f"{_name(run)}: {warning}" for run in (a, b) for warning in run.warnings]
    warnings += [describe_critical(b, category, Words("en")) for category in comparison.critical]
    for run in (a, b):
        stat = run.main_measure.name
        if stat in run.corrected:
            warnings.append(
                f"{run.label}: people's labels correct {stat} from {percent(run.figures[stat].value)}% to "
                f"{with_interval(run.corrected[stat])}. The differences are of the judge's verdicts."
            )
    return [*warnings, *_other_settings(a, b)]


def _other_settings(a: Run, b: Run) -> list[str]:
    differing = differing_settings(a.decoding, b.decoding)
    return [f"The decoding settings differ: {', '.join(differing)}."] if differing else []


def print_comparison(comparison: Comparison, top: int, with_flipped: bool) -> None:
    a, b = comparison.a, comparison.b
    say(f"{b.definition.title.en}: A is {_name(a)}, B is {_name(b)}", "bold")
    say(
        f"Paired {len(comparison.items):,} items, of {len(a.records):,} and {len(b.records):,}; "
        f"{b.manifest.data.origin} data."
    )
    for side, run in (("A", a), ("B", b)):
        repeats = f"; each prompt asked {run.repeats} times" if run.repeats > 1 else ""
        say(f"Settings of {side}: {run.settings_note.en}{repeats}")
    say(f"Outcomes of A: {outcome_counts(a)}")
    say(f"Outcomes of B: {outcome_counts(b)}")
    for warning in _warnings(comparison):
        say(f"Warning: {warning}", "yellow")
    if not comparison.has_verdict:
        say(Words("en")("compare_no_verdict"), "yellow")
    overall = [name for name, measure in b.measures.items() if name in comparison.differences and not measure.parent]
    print_table(_HEADERS, [_row(comparison, name) for name in overall], left=2)
    categories = [name for name in comparison.differences if name not in overall]
    if top and categories:
        regressed = sum(comparison.change_in(name) is Change.WORSE for name in categories)
        count = f"{regressed} of {len(categories)} categories regressed at a false-discovery rate of {ALPHA:.0%}. "
        say(f"\n{count if comparison.has_verdict else ''}Worst first:")
        print_table(_HEADERS, [_row(comparison, name) for name in categories[:top]], left=2)
    if with_flipped:
        rows = [[after.id, after.category, before.score, after.score] for before, after in comparison.flipped]
        say(f"\n{len(rows):,} items flipped.")
        print_table(["item", "category", "A", "B"], rows, left=2)
    say()


def _retest_warnings(retest: Retest) -> list[str]:
    a, b = retest.baseline, retest.run
    warnings = dict.fromkeys(f"{_name(run)}: {warning}" for run in (a, b) for warning in run.warnings)
    return [*warnings, *_other_settings(a, b)]


def print_retest(retest: Retest, top: int, with_flipped: bool) -> None:
    a, b = retest.baseline, retest.run
    say(f"{b.definition.title.en}: A is {_name(a)}, B is {_name(b)} on {b.manifest.data.name}", "bold")
    say(f"Paired {retest.paired:,} items by prompt: {describe_counts(retest.counts)}.")
    say("The data differ, so these are counts and no test: prompts that were chosen for failing improve by chance too.")
    for sentence in describe_unpaired(retest):
        say(sentence)
    for warning in _retest_warnings(retest):
        say(f"Warning: {warning}", "yellow")
    changed = [(record, retest.statuses[record.id]) for record in b.records if record.id in retest.statuses]
    counts = Counter((record.category, status) for record, status in changed)
    table = {category_name(b, name): [counts[name, status] for status in FailureStatus] for name, _ in counts}
    if rows := sorted(([name, *own] for name, own in table.items()), key=lambda row: row[1:], reverse=True)[:top]:
        print_table(["", "new", "still failing", "fixed"], rows)
    if with_flipped:
        flipped = [[each.id, each.category, status] for each, status in changed if status is not FailureStatus.STILL]
        print_table(["item", "category", ""], flipped, left=3)
    say()


def _row(comparison: Comparison, stat: str) -> list[object]:
    found, measure = comparison.differences[stat], comparison.b.measures[stat]
    return [
        measure.title(measure.label.en),
        _CHANGES[comparison.change_in(stat)] if comparison.has_verdict else "",
        percent(found.a),
        percent(found.b),
        f"{points(found.difference)} ({points(found.low)} to {points(found.high)})",
        p_value(found.p),
        p_value(found.q),
        found.n,
    ]
