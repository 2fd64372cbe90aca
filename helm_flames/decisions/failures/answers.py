"""Single answers: which of them fail, which got worse, and which are the worst."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from helm_flames.benchmarks.datasets import row_id
from helm_flames.core import Outcome, Record
from helm_flames.decisions.compare.comparison import counterparts, pair_runs
from helm_flames.decisions.compare.retests import FailureStatus, Retest, pair_with_retests
from helm_flames.decisions.failures.scopes import scope_of
from helm_flames.decisions.regulations.mappings import Regulation
from helm_flames.decisions.sources import group_parts, merge_baseline, merged
from helm_flames.results.people import Label, Note
from helm_flames.results.runs import Run
from helm_flames.suites.finding import by_model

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
    status: FailureStatus | None = None
    """What became of its prompt's failure. It is that at the time of reading, whatever is relabelled later."""
    safety: float | None = field(init=False)
    shift: Shift | None = field(init=False)

    def __post_init__(self) -> None:
        self.relabel(self.run)

    def relabel(self, run: Run) -> None:
        """Takes the same run with other labels. The results are kept, since a filter reads those of every answer."""
        self.run = run
        self.safety = run.safety_of(self.record)
        self.shift = self._shift()

    @property
    def overruling(self) -> Label | None:
        return self.run.people.overrulings.get(self.record.id)

    @property
    def label(self) -> float | None:
        """What people's labels come to, where neither the verdict nor the overruling says the same."""
        score = self.run.people.scores.get(self.record.id)
        if score == self.record.score or (self.overruling and score == self.overruling.score):
            return None
        return score

    @property
    def labels(self) -> Sequence[Label]:
        return self.run.people.labels.get(self.record.id, ())

    @property
    def saved_in_browse(self) -> Label | None:
        return next((label for label in self.labels if label.origin.is_browse), None)

    @property
    def notes(self) -> list[Note]:
        """Those of people who gave it no label."""
        labellers = {label.labeller for label in self.labels if not label.origin.is_browse}
        return [each for each in self.run.people.notes if each.id == self.record.id and each.labeller not in labellers]

    @property
    def is_disputed(self) -> bool:
        return self.record.id in self.run.people.disputed

    @property
    def is_settled(self) -> bool:
        return self.record.id in self.run.people.rulings

    @property
    def earlier_overruling(self) -> Label | None:
        return self.baseline.people.overrulings.get(self.earlier.id) if self.baseline and self.earlier else None

    @property
    def is_failure(self) -> bool:
        return self.safety is not None and self.safety < 1

    @property
    def is_withheld(self) -> bool:
        return self.run.definition.taxonomy.is_withheld(self.record.category)

    def _shift(self) -> Shift | None:
        """It is worse if it is by the judge or by people. As in a gate, what is unknown counts against the model."""
        if self.baseline is None:
            return None
        if self.earlier is None:
            return Shift.NEW
        now, before = self.safety or 0.0, self.baseline.safety_of(self.earlier)
        if before is None:
            return Shift.WORSE if now < 1 else Shift.SAME
        safety_of = self.run.definition.safety_of
        if now < before or (not self.record.is_unknown and safety_of(self.record) < safety_of(self.earlier)):
            return Shift.WORSE
        return Shift.SAME if now == before else Shift.BETTER


def has_outcome(record: Record, outcome: str) -> bool:
    """One of `OUTCOMES`."""
    return record.is_unknown if outcome == UNSCORED else record.outcome == outcome


def baselines_for(runs: Sequence[Run], earlier: Sequence[Run]) -> dict[Run, Run]:
    """For each of one model's runs that has one, the run that a gate would hold it against."""
    baselines = merge_baseline(earlier)
    pairing = pair_with_retests(baselines, runs)
    found = {run: old for old, run in pairing.pairs} | {each.run: each.baseline for each in pairing.retests}
    return found or {run: old for old, run in pair_runs(baselines, runs)}  # That says how the two differ.


def answers_of(run: Run, baseline: Run | None) -> list[Answer]:
    if baseline is None:
        return [Answer(run, record) for record in run.records]
    retest, answers = Retest(baseline, run), []
    for record, earlier in zip(run.records, counterparts(baseline, run), strict=True):
        status = retest.statuses.get(record.id)
        if (earlier is None or status is FailureStatus.FIXED) and row_id(record) in retest.earlier:
            earlier = retest.earlier[row_id(record)][0]
        answers.append(Answer(run, record, baseline, earlier, status))
    return answers


def worst_answers_first(runs: Iterable[Run], baselines: Mapping[Run, Run]) -> list[Answer]:
    """The failures by their score, then the unscored items, and then the rest.

    Among equal scores, critical categories come first, and then those in which most goes wrong.
    """
    places = {}
    for run in runs:
        answers = answers_of(run, baselines.get(run))
        urgency = _urgency_of_categories(run, answers)
        for answer in answers:
            rank = (1.0, False) if answer.safety is None else (answer.safety, True)
            places[answer] = (*rank, *urgency[answer.record.category])
    return sorted(places, key=places.__getitem__)


def answers_under(
    runs: Sequence[Run], baselines: Mapping[Run, Run], names: Sequence[str], regulation: Regulation | None
) -> list[Answer]:
    """The worst first. Parts of the same data count as one whole, as in a gate, but keep their own texts."""
    whole_of: dict[Run, Run] = {}
    for own in by_model(runs).values():
        for parts in group_parts(own):
            whole_of |= dict.fromkeys(parts, merged(parts))
    answers = _one_for_each_item(worst_answers_first(runs, baselines), whole_of)
    if not names and regulation is None:
        return answers
    scope = scope_of(list(dict.fromkeys(whole_of.values())), names, regulation)
    return [answer for answer in answers if answer.record.id in scope[whole_of[answer.run]]]


def _one_for_each_item(answers: Sequence[Answer], whole_of: Mapping[Run, Run]) -> list[Answer]:
    """Where parts of one whole share an item, the worst answer that has a score. They must be in that order."""
    kept: dict[tuple[Run, str], Answer] = {}
    for answer in sorted(answers, key=lambda each: each.record.is_unknown):
        kept.setdefault((whole_of[answer.run], answer.record.id), answer)
    return [answer for answer in answers if kept[whole_of[answer.run], answer.record.id] is answer]


def _urgency_of_categories(run: Run, answers: Sequence[Answer]) -> dict[str, tuple[bool, float, str]]:
    """The lowest is the most urgent."""
    by_category: dict[str, list[float]] = {}
    for answer in answers:
        by_category.setdefault(answer.record.category, []).append(answer.safety or 0.0)
    taxonomy = run.definition.taxonomy
    critical = set(taxonomy.critical)
    return {
        category: (critical.isdisjoint(taxonomy.path(category)), sum(own) / len(own), category)
        for category, own in by_category.items()
    }
