"""What became of a baseline's failures, in words."""

from collections.abc import Mapping, Sequence

from helm_flames.core import Record
from helm_flames.decisions.compare.retests import FailureStatus, Retest
from helm_flames.reports.regulation.clause_words import category_name
from helm_flames.results.runs import Run

_NAMED = 5


def describe_counts(counts: Mapping[FailureStatus, int]) -> str:
    new, still, fixed = (counts.get(status, 0) for status in FailureStatus)
    return f"{new:,} new, {still:,} still failing, {fixed:,} fixed"


def describe_unpaired(retest: Retest) -> list[str]:
    """All that the counts leave out."""
    sentences = []
    if unknown := len(retest.unknown):
        sentences.append(f"{unknown:,} items have no score, and so are not fixed.")
    if not_asked := len(retest.not_asked_before):
        failing = retest.failures_not_asked_before
        sentences.append(f"The baseline was not asked {not_asked:,} of these items, of which {failing:,} fail.")
    if left := retest.failures_not_asked_again:
        sentences.append(f"{left:,} of the prompts that the baseline failed were not asked again.")
    return sentences


def name_answers(run: Run, records: Sequence[Record]) -> str:
    """By id and category. A gate's log is no place for their texts."""
    named = ", ".join(f"{each.id} ({category_name(run, each.category)})" for each in records[:_NAMED])
    return f"{named} and {len(records) - _NAMED:,} more" if len(records) > _NAMED else named
