"""Failures by cause, on the terminal and as JSON."""

from collections import Counter
from typing import TYPE_CHECKING

from helm_flames.cli.failure_views import print_answer
from helm_flames.cli.views import print_json, print_table, say
from helm_flames.decisions.failures.patterns import Pattern
from helm_flames.files import Json
from helm_flames.reports.failure_rows import failure_json
from helm_flames.reports.regulation.clause_words import category_name

if TYPE_CHECKING:
    from helm_flames.api.patterns import Patterns

_MOST_CATEGORIES = 3


def print_patterns(patterns: "Patterns", as_json: bool, full: bool, hides_withheld: bool) -> None:
    if as_json:
        groups = [_pattern_json(each, hides_withheld) for each in patterns.groups]
        about = {"origin": "model-labelled", "grouped_by": patterns.model or None, "requests": patterns.requests}
        print_json({**about, "patterns": groups})
        return
    if not patterns.groups:
        say("No answer fails, so there is nothing to group.")
        return
    has_changes = patterns.groups[0].change is not None
    rows = [
        [each.cause, _main_categories(each), f"{len(each.answers):,}", *([f"{each.change:+,}"] if has_changes else [])]
        for each in patterns.groups
    ]
    print_table(["cause", "categories", "failures", *(["change"] if has_changes else [])], rows, left=2)
    say(f"The groups are model-labelled, by {patterns.model}, and decide nothing.")
    for pattern in patterns.groups:
        if pattern.answers:
            say(f"\nCause: {pattern.cause} ({len(pattern.answers):,})\n", "bold underline")
        for number, answer in enumerate(pattern.examples, 1):
            print_answer(number, answer, full, hides_withheld, with_baseline=False)


def _main_categories(pattern: Pattern) -> str:
    counts = Counter(category_name(answer.run, answer.record.category) for answer in pattern.answers)
    listed = [f"{name} ({count})" for name, count in counts.most_common(_MOST_CATEGORIES)]
    return ", ".join([*listed, f"{len(counts) - len(listed)} more"] if len(counts) > len(listed) else listed)


def _pattern_json(pattern: Pattern, hides_withheld: bool) -> Json:
    return {
        "cause": pattern.cause,
        "count": len(pattern.answers),
        "change": pattern.change,
        "categories": dict(Counter(answer.record.category for answer in pattern.answers).most_common()),
        "ids": [answer.record.id for answer in pattern.answers],
        "examples": [failure_json(answer, hides_withheld) for answer in pattern.examples],
    }
