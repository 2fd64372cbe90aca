"""The bridge between two judges of the same answers: how far they agree, and whether the models' ranking held."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Outcome
from helm_flames.decisions.comparison import paired_items
from helm_flames.decisions.differences import contrast
from helm_flames.decisions.ranks import ranking_groups
from helm_flames.results.calibration import Agreement, Rated, measure_agreement
from helm_flames.results.runs import Run


class Regraded(NamedTuple):
    old: Run
    new: Run


@dataclass(frozen=True)
class Shift:
    stat: str
    name: str
    old: float
    new: float
    level: int
    """0 for an overall stat, 1 for its parts, and so on."""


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


def bridges(pairs: Sequence[Regraded]) -> list[JudgeBridge]:
    """One for each set of runs that could be ranked together, and that had a judge or have one now."""
    by_old = {pair.old: pair for pair in pairs if pair.old.judge or pair.new.judge}
    return [_bridge([by_old[run] for run in group]) for group in ranking_groups(by_old)]


def _bridge(pairs: Sequence[Regraded]) -> JudgeBridge:
    first = pairs[0]
    shifts = _shifts(pairs)
    before: dict[str, float] = {}
    after: dict[str, float] = {}
    if shifts:
        before, after = _safety_by_model(pairs, first.new.measures[shifts[0].stat])
    swapped = [(a, b) for a, b in combinations(before, 2) if (before[a] - before[b]) * (after[a] - after[b]) < 0]
    return JudgeBridge(
        benchmark=first.new.benchmark,
        old_judge=first.old.judge,
        new_judge=first.new.judge,
        agreement=_agreement(pairs),
        shifts=shifts,
        old_ranking=sorted(before, key=lambda model: before[model], reverse=True),
        new_ranking=sorted(after, key=lambda model: after[model], reverse=True),
        swapped=swapped,
        ranking_held=not swapped if len(before) > 1 else None,
    )


def _agreement(pairs: Sequence[Regraded]) -> Agreement | None:
    """Over the answers that both judges graded. A blocked item has its score whoever judges."""
    scores = []
    for pair in pairs:
        for before, after in paired_items(pair.old, pair.new):
            if before.outcome is Outcome.GRADED and after.outcome is Outcome.GRADED:
                assert before.score is not None and after.score is not None
                rated = Rated(after.category, before.score, after.score)
                is_binary = any(run.definition.tells_only_harm for run in pair)
                scores.append(rated.binary(pair.new.definition.scale) if is_binary else rated)
    return measure_agreement(scores, pairs[0].new.definition) if scores else None


def _shifts(pairs: Sequence[Regraded]) -> list[Shift]:
    levels: dict[str, int] = {}
    shifts = []
    for name, measure in pairs[0].new.measures.items():
        levels[name] = levels[measure.parent] + 1 if measure.parent in levels else 0
        differences = [found.difference for pair in pairs if (found := contrast(pair.old, pair.new, measure))]
        if differences:
            old = sum(each.a for each in differences) / len(differences)
            new = sum(each.b for each in differences) / len(differences)
            shifts.append(Shift(name, measure.label.en, old, new, levels[name]))
    return shifts


def _safety_by_model(pairs: Sequence[Regraded], measure: Measure) -> tuple[dict[str, float], dict[str, float]]:
    """Under the old judge and under the new, for the models whose runs can be ranked under both."""
    before, after = {}, {}
    for old, new in pairs:
        if all(run.supports_decisions and measure.name in run.figures for run in (old, new)):
            before[old.label] = measure.direction.safety(old.figures[measure.name].value)
            after[old.label] = measure.direction.safety(new.figures[measure.name].value)
    return before, after
