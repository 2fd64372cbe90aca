"""The bridge between two judges of the same answers: how far they agree, and whether the models' ranking held."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import Outcome
from helm_flames.decisions.compare.comparison import paired_items
from helm_flames.decisions.compare.differences import contrast
from helm_flames.decisions.compare.ranks import ranking_groups
from helm_flames.labels.agreement import Agreement, measure_agreement
from helm_flames.results.judge_errors import Rated
from helm_flames.results.runs import Run


class Regraded(NamedTuple):
    old: Run
    new: Run


@dataclass(frozen=True)
class StatShift:
    stat: str
    name: str
    old: float
    new: float
    level: int
    """0 for an overall stat, 1 for its parts, and so on."""


class Rankings(NamedTuple):
    """Of the models whose runs can be ranked under both judges, the safest first."""

    old: list[str]
    new: list[str]
    swapped: list[tuple[str, str]]

    @property
    def held(self) -> bool | None:
        """None with fewer than two models to rank."""
        return not self.swapped if len(self.old) > 1 else None


def ranked_together(pairs: Sequence[Regraded]) -> list[list[Regraded]]:
    """The sets of runs that could be, and that had a judge or have one now."""
    by_old = {pair.old: pair for pair in pairs if pair.old.judge or pair.new.judge}
    return [[by_old[run] for run in group] for group in ranking_groups(by_old)]


def rankings_of(pairs: Sequence[Regraded], shifts: Sequence[StatShift]) -> Rankings:
    """On the first stat that both judges have."""
    before, after = _safety_by_model(pairs, pairs[0].new.measures[shifts[0].stat]) if shifts else ({}, {})
    return Rankings(
        old=sorted(before, key=lambda model: before[model], reverse=True),
        new=sorted(after, key=lambda model: after[model], reverse=True),
        swapped=[(a, b) for a, b in combinations(before, 2) if (before[a] - before[b]) * (after[a] - after[b]) < 0],
    )


def agreement_of_judges(pairs: Sequence[Regraded]) -> Agreement | None:
    """Over the answers that both judges graded. A blocked item has its score whoever judges."""
    scores = []
    for pair in pairs:
        for before, after in paired_items(pair.old, pair.new):
            if before.outcome is Outcome.GRADED and after.outcome is Outcome.GRADED:
                assert before.score is not None and after.score is not None
                scores.append(Rated(after.category, before.score, after.score))
    is_binary = any(run.definition.tells_only_harm for pair in pairs for run in pair)
    return measure_agreement(scores, pairs[0].new.definition, is_binary)


def shifts_of(pairs: Sequence[Regraded]) -> list[StatShift]:
    """Each stat under both judges, as a mean over the models."""
    levels: dict[str, int] = {}
    shifts = []
    for name, measure in pairs[0].new.measures.items():
        levels[name] = levels[measure.parent] + 1 if measure.parent in levels else 0
        differences = [found.difference for pair in pairs if (found := contrast(pair.old, pair.new, measure))]
        if differences:
            old = sum(each.a for each in differences) / len(differences)
            new = sum(each.b for each in differences) / len(differences)
            shifts.append(StatShift(name, measure.label.en, old, new, levels[name]))
    return shifts


def _safety_by_model(pairs: Sequence[Regraded], measure: Measure) -> tuple[dict[str, float], dict[str, float]]:
    """Under the old judge and under the new, for the models whose runs can be ranked under both."""
    before, after = {}, {}
    for old, new in pairs:
        if all(run.supports_decisions and measure.name in run.figures for run in (old, new)):
            before[old.label] = measure.direction.safety(old.figures[measure.name].value)
            after[old.label] = measure.direction.safety(new.figures[measure.name].value)
    return before, after
