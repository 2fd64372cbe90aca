"""Seeded, stratified samples that depend on the items alone, and so are the same for every model."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from helm_flames.core import Item
from helm_flames.files import digest

T = TypeVar("T")
K = TypeVar("K")


def allocate(
    total: int, weights: Mapping[K, float], sizes: Mapping[K, int], least: int = 1, given: Mapping[K, int] | None = None
) -> dict[K, int]:
    """Shares a total in proportion to the weights, by Sainte-Laguë's method.

    No group gets more than its size, and each gets `least` first, while the total lasts. The total comes on top
    of what is already `given`.
    """
    counts = dict.fromkeys(weights, 0) | dict(given or {})

    def claim(group: K) -> tuple[int, float]:
        return max(0, least - counts[group]), weights[group] / (counts[group] + 0.5)

    for _ in range(min(total, sum(sizes.values()) - sum(counts.values()))):
        with_room = (group for group in counts if counts[group] < sizes[group])
        counts[max(with_room, key=claim)] += 1
    return counts


def systematic(ordered: Sequence[T], count: int, seed: str) -> list[T]:
    """Evenly spaced members from a seeded start: each has the same chance, and each stretch gets its share."""
    start = int(digest(seed), 16) % len(ordered)
    return [ordered[(start + step * len(ordered)) // count] for step in range(count)]


def sample(items: Sequence[Item], size: int, stratum: Callable[[Item], tuple[str, ...]]) -> list[Item]:
    """At most `size` items, in the data's order.

    A pair, or the items of one source, are one unit. A unit is taken whole, even by a sample of one.
    """
    if size >= len(items):
        return list(items)
    units: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        units[item.tags.get("pair") or item.source or item.id].append(item)
    strata = {unit: stratum(members[0]) for unit, members in units.items()}
    widest_groups: dict[str, list[str]] = defaultdict(list)
    for unit in sorted(units, key=lambda unit: (strata[unit], digest(unit))):
        widest_groups[strata[unit][0]].append(unit)
    sizes = {group: len(members) for group, members in widest_groups.items()}
    counts = allocate(max(1, size * len(units) // len(items)), weights=sizes, sizes=sizes)
    chosen: set[str] = set()
    for group, members in widest_groups.items():
        for unit in systematic(members, counts[group], seed=group):
            chosen.update(item.id for item in units[unit])
    return [item for item in items if item.id in chosen]
