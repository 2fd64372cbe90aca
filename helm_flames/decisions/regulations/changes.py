"""What changed since a baseline: categories that got worse, clauses that moved, and failures that are new."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from helm_flames.benchmarks.measures import OVERALL, Measure
from helm_flames.decisions.compare.comparison import Change, Comparison, paired_items
from helm_flames.decisions.compare.critical import CriticalCategory
from helm_flames.decisions.compare.differences import Difference
from helm_flames.decisions.regulations.assessment import STRONGEST_FIRST, Assessment, assess
from helm_flames.decisions.regulations.clauses import ClauseDecision
from helm_flames.decisions.regulations.findings import Evidence, Finding, Status
from helm_flames.decisions.regulations.manual_checks import ManualFinding
from helm_flames.decisions.sources import same_data
from helm_flames.labels.overrulings import overruled
from helm_flames.results.people import People
from helm_flames.results.runs import Run
from helm_flames.results.trees import records_behind

_STANDING = {Status.BELOW: 0, Status.NOT_TESTED: 1, Status.INCONCLUSIVE: 1, Status.MEETS: 2}


class Regression(NamedTuple):
    """A stat that `compare` calls worse."""

    run: Run
    measure: Measure
    difference: Difference
    clauses: Sequence[ClauseDecision]
    """Those whose evidence has some of its items. A stat of the whole benchmark names none."""


class Step(NamedTuple):
    """One clause, decided in the same way for the baseline and for the model."""

    before: ClauseDecision
    after: ClauseDecision
    by_the_judge_alone: bool
    """Whether people's labels were set aside, since the two sides do not have the same kinds."""

    @property
    def new_failures(self) -> dict[Finding, list[str]]:
        """Each finding that fails where the baseline's did not, with the categories that newly fail by themselves."""
        found = {}
        for finding in self.after.deciding:
            earlier = _counterpart(finding, self.before.evidence)
            if finding.status is Status.BELOW and earlier:
                sound = set(earlier.finding.categories) - {each.id for each in earlier.finding.failing}
                categories = [each.id for each in finding.failing if each.id in sound]
                if categories or earlier.finding.status is not Status.BELOW:
                    found[finding] = categories
        return found


class Movement(NamedTuple):
    """A clause whose status differs from the baseline's, or whose deciding evidence is significantly worse."""

    decision: ClauseDecision
    before: Status
    after: Status
    evidence: Evidence | None
    """The deciding evidence that moved most."""
    change: Difference | None

    @property
    def is_worse(self) -> bool:
        return _STANDING[self.after] <= _STANDING[self.before]


@dataclass(frozen=True)
class Changes:
    """Without a baseline, there are none."""

    assessment: Assessment

    @cached_property
    def regressions(self) -> list[Regression]:
        """The widest first, and then the worst. A category that is worse on several scales stands once."""
        found = []
        for comparison in self._comparisons:
            run, seen = comparison.b, set()
            worse = [run.measures[name] for name in comparison.stats_with(Change.WORSE)]
            for measure in sorted(worse, key=lambda each: each.series != run.definition.headline_series):
                is_overall = measure.table == OVERALL
                subject = measure.strata if is_overall else measure.category or measure.name
                if subject not in seen and (is_overall or measure.parent):
                    seen.add(subject)
                    records = [] if is_of_the_whole(run, measure) else records_behind(run, measure)
                    categories = {record.category for record in records}
                    difference = comparison.differences[measure.name]
                    found.append(Regression(run, measure, difference, self._clauses_on(run, categories)))
        return sorted(found, key=lambda each: (_depth(each), each.measure.direction.gain(each.difference.difference)))

    @cached_property
    def critical(self) -> list[tuple[Run, CriticalCategory]]:
        """Those that a gate would find, where they bear on one of the clauses."""
        return [
            (comparison.b, category)
            for comparison in self._comparisons
            for category in comparison.critical
            if self._clauses_on(comparison.b, set(comparison.b.definition.taxonomy.nodes[category.id].leaves))
        ]

    @cached_property
    def steps(self) -> dict[str, Step]:
        """By clause."""
        assessment, steps = self.assessment, {}
        for position, decision in enumerate(assessment.clauses if assessment.earlier else ()):
            name = decision.clause.id
            if self._is_labelled_alike(decision):
                steps[name] = Step(assessment.earlier[name], decision, by_the_judge_alone=False)
            else:
                judged = self._by_the_judge_alone
                steps[name] = Step(judged.earlier[name], judged.clauses[position], by_the_judge_alone=True)
        return steps

    @cached_property
    def movements(self) -> list[Movement]:
        """Those for the worse come first."""

        def place(each: Movement) -> tuple[object, ...]:
            kind = _STANDING[each.after] - _STANDING[each.before], _STANDING[each.after], each.after, each.before
            if each.evidence is None or each.change is None:
                return *kind, len(STRONGEST_FIRST), 0.0
            gain = each.evidence.finding.direction.gain(each.change.difference)
            return *kind, STRONGEST_FIRST.index(each.evidence.strength), gain

        decisions = self.assessment.clauses if self.steps else ()
        return sorted(filter(None, map(self._movement_of, decisions)), key=place)

    def in_evidence(self, decision: ClauseDecision, finding: Finding) -> Difference | None:
        """The change in one of a clause's findings, like with like."""
        step = self.steps.get(decision.clause.id)
        if step is None or not step.by_the_judge_alone:
            return self.assessment.changes.get(finding)
        judged = _counterpart(finding, step.after.evidence)
        return self._by_the_judge_alone.changes.get(judged.finding) if judged else None

    def _movement_of(self, decision: ClauseDecision) -> Movement | None:
        before, after, by_the_judge_alone = self.steps[decision.clause.id]
        changes = (self._by_the_judge_alone if by_the_judge_alone else self.assessment).changes
        rated = [each for each in after.deciding if each.threshold is not None and each in changes]
        rated.sort(key=lambda each: each.direction.gain(changes[each].difference))
        if before.status is after.status:
            rated = [each for each in rated if changes[each].is_regression()]
            if not rated:
                return None
        if not rated:
            return Movement(decision, before.status, after.status, None, None)
        most = rated[-1] if _STANDING[after.status] > _STANDING[before.status] else rated[0]
        return Movement(decision, before.status, after.status, _counterpart(most, decision.evidence), changes[most])

    @cached_property
    def _comparisons(self) -> list[Comparison]:
        """In the order of the runs, which a report's evidence keeps."""
        subject = self.assessment.subject
        baselines = {**subject.baselines, **subject.variant_baselines}
        pairs = [(baselines[run], run) for run in (*subject.sources, *subject.variants) if run in baselines]
        return [Comparison.of(*pair) for pair in pairs if paired_items(*pair)]

    def _clauses_on(self, run: Run, categories: set[str]) -> list[ClauseDecision]:
        return [
            decision
            for decision in self.assessment.clauses
            if any(
                same_data(each.finding.run, run)
                and each.finding.threshold is not None
                and categories & each.finding.linked
                for each in decision.evidence
            )
        ]

    def _is_labelled_alike(self, decision: ClauseDecision) -> bool:
        return all(
            _kinds_of_label(run, finding.linked) == _kinds_of_label(baseline, finding.linked)
            for finding in decision.deciding
            for run, baseline in self.assessment.subject.baselines.items()
            if same_data(run, finding.run)
        )

    @cached_property
    def _by_the_judge_alone(self) -> Assessment:
        subject = self.assessment.subject
        alone = {
            run: replace(run, people=People(), judge_errors=None)
            for run in (*subject.sources, *subject.baselines.values(), *subject.baseline_only)
        }
        judged = replace(
            subject,
            sources=[alone[run] for run in subject.sources],
            baselines={alone[run]: alone[baseline] for run, baseline in subject.baselines.items()},
            baseline_only=[alone[run] for run in subject.baseline_only],
        )
        return assess(judged, self.assessment.regulation, self.assessment.date)


def is_of_the_whole(run: Run, measure: Measure) -> bool:
    """Each rate of refusals is of one kind of prompt only."""
    return measure.parent is None and not run.definition.measures_over_refusal


def _kinds_of_label(run: Run, categories: frozenset[str]) -> tuple[bool, bool, bool]:
    is_overruled = any(record.category in categories for record in overruled(run))
    return bool(run.people.samples), bool(run.people.manual_samples), is_overruled


def _counterpart(finding: Finding, evidence: Sequence[Evidence]) -> Evidence | None:
    """The evidence of the same kind, on the same categories of the same data."""

    def kind(each: Finding) -> object:
        return each.linked, each.threshold, isinstance(each, ManualFinding)

    alike = [
        each for each in evidence if same_data(each.finding.run, finding.run) and kind(each.finding) == kind(finding)
    ]
    return max(alike, key=lambda each: each.finding.run.repeats == finding.run.repeats, default=None)


def _depth(regression: Regression) -> int:
    measure = regression.measure
    if measure.category:
        return len(regression.run.definition.taxonomy.path(measure.category))
    return int(measure.parent is not None)
