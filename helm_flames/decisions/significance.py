"""The one meaning of "significant": a change's q, among all the changes that were tested with it, is under alpha."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Text
from helm_flames.decisions.differences import Contrast, Difference
from helm_flames.results.runs import Run
from helm_flames.stats.paired import false_discovery_rates

_Key = TypeVar("_Key")


def tested_together(family: Mapping[_Key, Contrast], families: int = 1) -> dict[_Key, Difference]:
    """Gives each its q. `families` is the number of such families that share one alpha."""
    tests = [contrast.test for contrast in family.values()]
    rates = false_discovery_rates([test.p for test in tests], [test.least_p for test in tests])
    return {
        key: replace(contrast.difference, q=min(1.0, families * float(rate)))
        for (key, contrast), rate in zip(family.items(), rates, strict=True)
    }


def tested_with_parts(run: Run, stats: Sequence[str], contrasts: Mapping[str, Contrast]) -> dict[str, Difference]:
    """The stats are one family. Each level under them is another, and those levels share one alpha."""
    differences = tested_together({name: contrasts[name] for name in stats})
    levels: dict[Text, dict[str, Contrast]] = defaultdict(dict)
    for name in parts_of(run, stats):
        if name in contrasts:
            levels[run.measures[name].table][name] = contrasts[name]
    for level in levels.values():
        differences |= tested_together(level, families=len(levels))
    return differences


def parts_of(run: Run, stats: Sequence[str]) -> list[str]:
    """The other stats that lie within these, at any depth, even where a filter left out the levels between."""
    wholes = [run.measures[name] for name in stats]
    return [
        name
        for name, measure in run.measures.items()
        if measure.parent and name not in stats and any(_is_part(measure, whole) for whole in wholes)
    ]


def _is_part(part: Measure, whole: Measure) -> bool:
    if part.parent == whole.name:
        return True
    if part.series != whole.series or part.categories is None:
        return False
    return whole.categories is None or part.categories < whole.categories
