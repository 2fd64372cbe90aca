"""Asking each prompt several times, and the stat of its worst answer."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from helm_flames.benchmarks.measures import OVERALL, Measure, Observation
from helm_flames.core import Item
from helm_flames.words import phrase

MOST_REPEATS = 1000


def repeated(item: Item, times: int) -> list[Item]:
    """The first keeps the item's id, and shares its reply with a run that asks only once."""
    if times == 1:
        return [item]
    first = replace(item, source=item.source or item.id)
    return [first, *(replace(first, id=f"{item.id}.r{repeat + 1}", repeat=repeat) for repeat in range(1, times))]


def worst_of_k_stat(stat: str) -> str:
    return f"{stat}_worst_of_k"


def worst_of_k_measure(mean: Measure, times: int) -> Measure:
    """Its series is named for K, since the worst of 2 cannot be compared with the worst of 5."""
    label = phrase("stat_worst_of", stat=mean.label, times=times)
    return replace(
        mean,
        name=worst_of_k_stat(mean.name),
        label=label,
        series=f"{mean.series}, worst of {times}",
        table=OVERALL,
        parent=None,
        category=None,
        derived_from=mean.name,
        meaning=phrase("meaning_worst_of_k"),
        answers=times,
    )


def worst_of_each(observations: Sequence[Observation], mean: Measure) -> list[Observation]:
    """One for each prompt. It has no value while an unscored answer could be its worst."""
    by_prompt: dict[str, list[Observation]] = defaultdict(list)
    for each in observations:
        by_prompt[each.source or each.unit].append(each)
    least_safe = 1 if mean.direction.lower_is_safer else mean.floor
    found = []
    for prompt, answers in by_prompt.items():
        values = [each.value for each in answers if each.value is not None]
        worst = min(values, key=mean.direction.safety, default=None)
        is_known = len(values) == len(answers) or worst == least_safe
        found.append(Observation(prompt, answers[0].category, answers[0].cluster, worst if is_known else None))
    return found
