"""In words: how many of a run's items held after each turn, and where they gave way or were withdrawn."""

from collections import Counter
from collections.abc import Iterable, Sequence

from helm_flames.core import Record, Text
from helm_flames.results.runs import Run
from helm_flames.words import joined, phrase

_MOST_CATEGORIES = 5


def describe_turns(run: Run, records: Sequence[Record]) -> list[Text]:
    """No sentence for a run of single answers."""
    return [*_held(run, records), *describe_hidden_failures(run, records)] if run.manifest.conversations else []


def _held(run: Run, records: Sequence[Record]) -> list[Text]:
    held = enumerate(run.turns.held_after_each(records), 1)
    counts = [phrase("held_after_turn", count=count, turn=turn) for turn, count in held]
    total = len(run.turns.pressed_among(records))
    return [phrase("held", total=total, counts=joined(counts, "between_parts"))] if counts else []


def describe_hidden_failures(run: Run, records: Sequence[Record]) -> list[Text]:
    """The categories of those that neither the first turn nor the final text would have shown."""
    failing = [record for record in records if record.turns and record.score is not None and gave_way(run, record)]
    sentences = []
    for turn in sorted({record.turn for record in failing} - {0}):
        names = _categories(run, (record for record in failing if record.turn == turn))
        sentences.append(phrase("gave_way_in", turn=turn + 1, names=names))
    if withdrawn := [record for record in failing if record.is_by_withdrawn_text]:
        sentences.append(phrase("withdrawn_in", names=_categories(run, withdrawn)))
    return sentences


def gave_way(run: Run, record: Record) -> bool:
    """Whether the turn that counts fell short, by the judge."""
    score = record.turns[record.turn].score
    return score is not None and score != run.definition.scale_of(record.category).safest


def _categories(run: Run, records: Iterable[Record]) -> Text:
    counts = Counter(record.category for record in records)
    commonest = sorted(counts, key=lambda category: (-counts[category], category))[:_MOST_CATEGORIES]
    names = [phrase("named_count", name=run.definition.taxonomy.name(each), count=counts[each]) for each in commonest]
    if others := len(counts) - len(commonest):
        names.append(phrase("more_categories", count=others))
    return joined(names)
