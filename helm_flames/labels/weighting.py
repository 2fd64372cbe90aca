"""Which samples speak for a run, and how many of its answers each of their labels stands for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from helm_flames.core import Record
from helm_flames.labels.files import Drawn, Sample
from helm_flames.results.figures import MOST_UNSCORED

_FEWEST_IN_ORDER = 0.9
"""Of the rows that a sample asks for, up to some point, the share that must be labelled."""


class Weighted(NamedTuple):
    item: Drawn
    weight: float
    """How many of the run's items it stands for."""


class Overlap(NamedTuple):
    """A sample, as seen from a run that may not be the one that it was drawn from."""

    sample: Sample
    shared: frozenset[str]
    """The run's items whose answer it could have drawn."""

    @classmethod
    def of(cls, sample: Sample, graded: Sequence[Record], answers: Mapping[str, str]) -> "Overlap":
        drawable = (record.id for record in graded if record.category not in sample.left_out)
        return cls(sample, frozenset(item for item in drawable if sample.answers.get(item) == answers[item]))

    @property
    def is_thinned(self) -> bool:
        """Whether the run lacks some of the answers that were drawn."""
        return any(item.id not in self.shared for item in self.sample.items)


def own_samples(overlaps: Sequence[Overlap], answers: int) -> list[Overlap]:
    """Of those that could have drawn nearly all of its answers, the nearest. So no other model's outweighs them."""
    most = max((len(each.shared) for each in overlaps), default=0)
    return [each for each in overlaps if len(each.shared) == most >= (1 - MOST_UNSCORED) * answers]


def random_part(sample: Sample, labelled: Collection[str], through_it: Collection[str]) -> list[Drawn]:
    """Its labelled items, as far as they are a random draw. Of those answers' keys, some were labelled through it.

    Stopping early keeps the draw random, since the order is. Picking and choosing does not, so it ends there.
    """
    asked = [item for item in sample.items if item.key in through_it or item.key not in labelled]
    positions = [position for position, item in enumerate(asked) if item.key in through_it]
    while positions and len(positions) < _FEWEST_IN_ORDER * (positions[-1] + 1):
        positions.pop()
    if asked and not positions:
        return []
    undone = asked[positions[-1] + 1 :] if positions else []
    end = sample.items.index(undone[0]) if undone else None
    return [item for item in sample.items[:end] if item.key in labelled]


def pooled(parts: Iterable[tuple[Sample, Sequence[Drawn]]]) -> list[Weighted]:
    """The random parts of several samples of the same answers, as one.

    Draws from the same strata are one larger draw. Draws from other strata are averaged, by their sizes.
    """
    by_strata: dict[tuple[bool, *tuple[int, ...]], dict[str, Drawn]] = defaultdict(dict)
    for sample, items in parts:
        by_strata[(bool(sample.plain_from), *sample.population)] |= {item.id: item for item in items}
    draws = [_weighted(population, items.values()) for (_, *population), items in sorted(by_strata.items())]
    found: dict[str, Weighted] = {}
    for draw in sorted(draws, key=len, reverse=True):
        offset = max((each.item.stratum + 1 for each in found.values()), default=0)
        for item, weight in draw:
            known = found.get(item.id, Weighted(replace(item, stratum=offset + item.stratum), 0.0))
            found[item.id] = known._replace(weight=known.weight + weight * (len(draw) / sum(map(len, draws))))
    return list(found.values())


def _weighted(population: Sequence[int], items: Collection[Drawn]) -> list[Weighted]:
    """Empty until each stratum has a label."""
    counts = Counter(item.stratum for item in items)
    if any(size and not counts[stratum] for stratum, size in enumerate(population)):
        return []
    return [Weighted(item, population[item.stratum] / counts[item.stratum]) for item in items]
