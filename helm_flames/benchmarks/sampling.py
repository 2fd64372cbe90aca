"""Seeded, stratified samples that depend on the items alone, and so are the same for every model."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from helm_flames.core import Item
from helm_flames.files import digest

T = TypeVar("T")
K = TypeVar("K")


def allocate(total: int, weights: Mapping[K, float], sizes: Mapping[K, int], least: int = 1) -> dict[K, int]:
    """Shares a total in proportion to the weights, giving each group `least` while the total lasts."""
    counts = dict.fromkeys(weights, 0)
    for _ in range(min(total, sum(sizes.values()))):
        open_ = (key for key in counts if counts[key] < sizes[key])
        counts[max(open_, key=lambda key: (max(0, least - counts[key]), weights[key] / (counts[key] + 0.5)))] += 1
    return counts


def systematic(ordered: Sequence[T], count: int, seed: str) -> list[T]:
    """Evenly spaced members from a seeded start: each has the same chance, and each stretch gets its share."""
    start = int(digest(seed), 16) % len(ordered)
    return [ordered[(start + step * len(ordered)) // count] for step in range(count)]


def sample(items: Sequence[Item], size: int, stratum: Callable[[Item], tuple[str, ...]]) -> list[Item]:
    """At most `size` items, in the data's order. A pair is taken whole, even by a sample of one."""
    if size >= len(items):
        return list(items)
    units: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        units[item.tags.get("pair", item.id)].append(item)
    tops: dict[str, list[str]] = defaultdict(list)
    for unit in sorted(units, key=lambda unit: (stratum(units[unit][0]), digest(unit))):
        tops[stratum(units[unit][0])[0]].append(unit)
    sizes = {top: len(members) for top, members in tops.items()}
    counts = allocate(max(1, size * len(units) // len(items)), sizes, sizes)
    chosen = {item.id for top in tops for unit in systematic(tops[top], counts[top], top) for item in units[unit]}
    return [item for item in items if item.id in chosen]
