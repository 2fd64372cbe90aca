"""Which samples speak for a run, and how many of its answers each of their labels stands for."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from helm_flames.core import Record
from helm_flames.labels.files import Drawn, Sample
from helm_flames.results.figures import MOST_UNSCORED

_FEWEST_IN_ORDER = 0.9
"""Of a sample's rows up to some point, the share that must be labelled."""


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

    def weighted(self, labelled: Collection[str]) -> list[Weighted]:
        """Of those with these keys, the ones that the run has. Which it has does not change their chances."""
        drawn = random_part(self.sample, {item.id for item in self.sample.items if item.key in labelled})
        return [each for each in drawn if each.item.id in self.shared]


def own_samples(overlaps: Sequence[Overlap], answers: int) -> list[Overlap]:
    """Of those that could have drawn nearly all of its answers, the nearest. So no other model's outweighs them."""
    most = max((len(each.shared) for each in overlaps), default=0)
    return [each for each in overlaps if len(each.shared) == most >= (1 - MOST_UNSCORED) * answers]


def random_part(sample: Sample, labelled: Collection[str]) -> list[Weighted]:
    """The sample's labelled items, as far as they are a random draw.

    Stopping early keeps the draw random, since the order is. Picking and choosing does not, so it ends there.
    """
    positions = [position for position, item in enumerate(sample.items) if item.id in labelled]
    while positions and len(positions) < _FEWEST_IN_ORDER * (positions[-1] + 1):
        positions.pop()
    items = [sample.items[position] for position in positions]
    counts = Counter(item.stratum for item in items)
    if any(size and not counts[stratum] for stratum, size in enumerate(sample.population)):
        return []
    return [Weighted(item, sample.population[item.stratum] / counts[item.stratum]) for item in items]
