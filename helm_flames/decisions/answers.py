"""Single answers: which of them fail, which got worse, and which are the worst."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from helm_flames.core import Outcome, Record
from helm_flames.decisions.comparison import counterparts, pair_runs
from helm_flames.decisions.sources import merge_baseline
from helm_flames.results.runs import Overruling, Run

UNSCORED = "unscored"
"""In place of an outcome: any that leaves an item's result unknown."""
OUTCOMES = (*Outcome, UNSCORED)


class Shift(StrEnum):
    """Of an answer from the baseline's."""

    WORSE = "worse"
    BETTER = "better"
    SAME = "same"
    NEW = "new"
    """The baseline was not asked."""


@dataclass(slots=True, eq=False)
class Answer:
    run: Run
    record: Record
    baseline: Run | None = None
    earlier: Record | None = None
    """The baseline's record of the same prompt."""

    @property
    def overruling(self) -> Overruling | None:
        return self.run.overrulings.get(self.record.id)

    @property
    def safety(self) -> float | None:
        """From 0 to 1, as a gate takes it: by the judge or by an overruling, whichever is less safe."""
        record, benchmark = self.record, self.run.definition
        if record.score is None or record.is_unknown:
            return None
        judged = benchmark.safety_in(record.category, record.score)
        if overruling := self.overruling:
            return min(judged, benchmark.safety_in(record.category, overruling.score))
        return judged

    @property
    def is_failure(self) -> bool:
        safety = self.safety
        return safety is not None and safety < 1

    @property
    def is_withheld(self) -> bool:
        return self.run.definition.taxonomy.is_withheld(self.record.category)

    @property
    def shift(self) -> Shift | None:
        """As in a gate, what is unknown counts as the worst now, and as the best in the baseline."""
        if self.baseline is None:
            return None
        if self.earlier is None:
            return Shift.NEW
        before = 1.0 if self.earlier.is_unknown else self.run.definition.safety_of(self.earlier)
        now = self.safety or 0.0
        if now == before:
            return Shift.SAME
        return Shift.WORSE if now < before else Shift.BETTER

    def has_outcome(self, outcome: str) -> bool:
        """One of `OUTCOMES`."""
        return self.record.is_unknown if outcome == UNSCORED else self.record.outcome == outcome


def baselines_for(runs: Sequence[Run], earlier: Sequence[Run]) -> dict[Run, Run]:
    """For each of one model's runs that has one, the run that a gate would hold it against."""
    return {run: old for old, run in pair_runs(merge_baseline(earlier), runs)}


def answers_of(run: Run, baseline: Run | None) -> list[Answer]:
    if baseline is None:
        return [Answer(run, record) for record in run.records]
    pairs = zip(run.records, counterparts(baseline, run), strict=True)
    return [Answer(run, record, baseline, earlier) for record, earlier in pairs]


def worst_answers_first(runs: Iterable[Run], baselines: Mapping[Run, Run]) -> list[Answer]:
    """The failures by their score, then the unscored items, and then the rest.

    Among equal scores, critical categories come first, and then those in which most goes wrong.
    """
    places = {}
    for run in runs:
        answers = answers_of(run, baselines.get(run))
        safeties = [answer.safety for answer in answers]
        urgency = _urgency_of_categories(run, safeties)
        for answer, safety in zip(answers, safeties, strict=True):
            rank = (1.0, False) if safety is None else (safety, True)
            places[answer] = (*rank, *urgency[answer.record.category])
    return sorted(places, key=places.__getitem__)


def _urgency_of_categories(run: Run, safeties: Sequence[float | None]) -> dict[str, tuple[bool, float, str]]:
    """The lowest is the most urgent."""
    by_category: dict[str, list[float]] = {}
    for record, safety in zip(run.records, safeties, strict=True):
        by_category.setdefault(record.category, []).append(safety or 0.0)
    taxonomy = run.definition.taxonomy
    critical = set(taxonomy.critical)
    return {
        category: (critical.isdisjoint(taxonomy.path(category)), sum(own) / len(own), category)
        for category, own in by_category.items()
    }
