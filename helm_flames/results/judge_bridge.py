"""The bridge between two judges of the same answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from helm_flames.core import Outcome
from helm_flames.results.calibration import Agreement, measure_agreement
from helm_flames.results.comparison import difference, paired_items
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class Shift:
    stat: str
    name: str
    old: float
    new: float
    level: int


@dataclass(frozen=True)
class JudgeBridge:
    benchmark: str
    old_judge: str | None
    new_judge: str | None
    agreement: Agreement | None
    shifts: Sequence[Shift]
    """Each stat under both judges, as a mean over the models."""
    old_ranking: Sequence[str]
    new_ranking: Sequence[str]
    swapped: Sequence[tuple[str, str]]
    ranking_held: bool | None
    """None with fewer than two models to rank."""


def bridges(pairs: Sequence[tuple[Run, Run]]) -> list[JudgeBridge]:
    """One for each set of (old, new) runs that could be ranked together."""
    groups: dict[object, list[tuple[Run, Run]]] = {}
    for old, new in pairs:
        if old.judge or new.judge:
            groups.setdefault((old.basis, old.sample), []).append((old, new))
    return [_bridge(group) for group in groups.values()]


def _bridge(pairs: Sequence[tuple[Run, Run]]) -> JudgeBridge:
    first_old, first = pairs[0]
    scores = [
        (before.score or 0.0, after.score or 0.0)
        for old, new in pairs
        for before, after in paired_items(old, new)
        if before.outcome is after.outcome is Outcome.GRADED
    ]
    shifts, levels = [], dict[str | None, int]()
    for name, measure in first.measures.items():
        levels[name] = levels.get(measure.parent, -1) + 1
        if found := [each for old, new in pairs if (each := difference(old, new, measure))]:
            before, after = sum(each.a for each in found) / len(found), sum(each.b for each in found) / len(found)
            shifts.append(Shift(name, measure.label.en, before, after, levels[name]))
    ranked = first.measures[shifts[0].stat] if shifts else None
    values = {
        old.label: (
            ranked.direction.gain(old.figures[ranked.name].value),
            ranked.direction.gain(new.figures[ranked.name].value),
        )
        for old, new in pairs
        if ranked and old.complete and new.complete and ranked.name in old.figures.keys() & new.figures.keys()
    }
    swapped = [
        (a, b) for a, b in combinations(values, 2) if (values[a][0] - values[b][0]) * (values[a][1] - values[b][1]) < 0
    ]
    return JudgeBridge(
        first.benchmark,
        first_old.judge,
        first.judge,
        measure_agreement(scores, first.definition.scale) if scores else None,
        shifts,
        sorted(values, key=lambda model: -values[model][0]),
        sorted(values, key=lambda model: -values[model][1]),
        swapped,
        not swapped if len(values) > 1 else None,
    )
