"""Holds a suite's models to a policy. Whatever cannot be shown to hold, fails."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from helm_flames.benchmarks.entries.entry import Part
from helm_flames.benchmarks.entries.repeats import worst_of_k_stat
from helm_flames.decisions.gate.clause_checks import ClauseCheck, NothingTestable, check_clauses
from helm_flames.decisions.gate.failure_counts import FailuresCheck, check_failures
from helm_flames.decisions.gate.gaps import Cause, Gap, gaps_in
from helm_flames.decisions.gate.limits import (
    CompletenessCheck,
    CountCheck,
    FigureCheck,
    check_limit,
    check_single_answers,
)
from helm_flames.decisions.gate.policy import Clauses, Condition, Limit, NoRegression
from helm_flames.decisions.gate.regression import (
    AgainstBaseline,
    DroppedRun,
    SkippedRegression,
    check_regression,
    has_stat,
)
from helm_flames.errors import HelmFlamesError
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run
from helm_flames.results.tallies import NUM_FAILURES
from helm_flames.suites.finding import by_model, is_first_of_several, of_model, oldest_first
from helm_flames.suites.previous import Baseline, NoPrevious, Suites
from helm_flames.suites.unfinished import Start

NO_BASELINE = "none"


@dataclass(frozen=True)
class MissingStat:
    """A condition on a stat that none of the model's runs has."""

    model: str
    rule: Limit | NoRegression
    baseline: str = ""
    only_in_variants: bool = False
    """Whether only runs on respelt prompts have it. A model that cannot read those would pass on them alone."""
    passed = False


@dataclass(frozen=True)
class NotAllTested:
    rule: Limit | NoRegression
    gap: Gap
    baseline: str = ""
    passed = False


@dataclass(frozen=True)
class NoBaseline:
    """Of a suite's checkpoints that are gated together, none before this one has passed."""

    model: str
    rule: NoRegression
    passed = False


@dataclass(frozen=True)
class UnfinishedRun:
    """Whatever the suite holds of its model may be of earlier weights."""

    start: Start
    path: Path
    passed = False


_OfAStat = CountCheck | FailuresCheck | FigureCheck | AgainstBaseline
_Lacking = MissingStat | NotAllTested | NothingTestable | NoBaseline | UnfinishedRun
Check = CompletenessCheck | _OfAStat | ClauseCheck | _Lacking


@dataclass(frozen=True)
class Gate:
    conditions: Sequence[Condition]
    suite: str
    runs: Sequence[Run]
    """Those of the suite under test."""
    suites: Suites
    """Those that hold baselines."""
    baseline: Baseline | None = None
    """It takes the place of every rule's own."""
    named: Collection[Part] = ()
    """The project's entries."""

    def candidates(self, model: str | None) -> list[list[Run]]:
        """The runs of one model, or else of each in the suite that is not a baseline. The oldest come first."""
        if self.baseline and not any(isinstance(rule, NoRegression) for rule in self.conditions):
            raise HelmFlamesError("No condition uses --baseline. Add one with `no_regression`, or leave that out.")
        baselines = set()
        for rule in self.conditions:
            if isinstance(rule, NoRegression) and self._is_in_this_suite(rule):
                baselines |= {run.label for run in of_model(self.runs, self._resolved(rule, tested=None).model)}
        candidates = of_model(self.runs, model) if model else [run for run in self.runs if run.label not in baselines]
        if not candidates or any(run.label in baselines for run in candidates):
            raise HelmFlamesError("The model under test is the policy's own baseline. Name another model or suite.")
        return list(oldest_first(candidates).values())

    def check(self, runs: Sequence[Run], beside: Sequence[Run] = ()) -> list[Check]:
        """Checks one of the candidates. `beside` are the runs of all that are gated at this time."""
        checks: list[Check] = [CompletenessCheck(run) for run in runs]
        for condition in self.conditions:
            try:
                checks += self._check_condition(runs, condition)
            except NoPrevious:
                assert isinstance(condition, NoRegression)
                if is_first_of_several(runs[0], beside):
                    checks += self._skipped(runs, condition)
                elif any(run.model == runs[0].model and run.label != runs[0].label for run in beside):
                    checks.append(NoBaseline(runs[0].label, condition))
                else:
                    raise
        return checks

    def _is_in_this_suite(self, rule: NoRegression) -> bool:
        return (self.baseline.suite if self.baseline else rule.suite or self.suite) == self.suite

    def _check_condition(self, runs: Sequence[Run], condition: Condition) -> Sequence[Check]:
        """There is always at least one check, so that no condition can pass by applying to nothing."""
        if isinstance(condition, Clauses):
            return check_clauses(runs, condition, self._named_for(condition, runs))
        if isinstance(condition, Limit) and condition.stat == NUM_FAILURES:
            return self._for_the_whole(check_failures(runs, condition), condition, runs)
        if isinstance(condition, Limit):
            checks = self._for_the_whole(check_limit(runs, condition), condition, runs)
            return [*checks, *check_single_answers(runs, condition)]
        if self.baseline and self.baseline.suite == NO_BASELINE:
            return self._skipped(runs, condition)
        rule = self._resolved(condition, runs[0])
        baseline = self._baseline_runs(rule, runs[0].model)
        return self._for_the_whole(check_regression(runs, baseline, rule), rule, runs, baseline[0].label)

    def _skipped(self, runs: Sequence[Run], condition: NoRegression) -> Sequence[Check]:
        rule = condition.against(None, condition.model)
        having = [run for run in rule.runs_among(runs) if has_stat(run, rule)]
        return self._for_the_whole([SkippedRegression(run, rule) for run in having], rule, runs)

    def _named_for(self, rule: Condition, runs: Sequence[Run]) -> Collection[Part]:
        return {Extent.of(run).entry.part for run in rule.runs_among(runs)} if rule.entry else self.named

    def _for_the_whole(
        self, checks: Sequence[_OfAStat], rule: Limit | NoRegression, runs: Sequence[Run], baseline: str = ""
    ) -> Sequence[Check]:
        """The checks, with a failure for whatever the rule names and they do not test."""
        model = runs[0].label
        spelt = [run for run in rule.runs_among(runs) if rule.variant or run.variant is None]
        pattern = rule.stat.removesuffix(worst_of_k_stat(""))
        if pattern != rule.stat:
            spelt = [run for run in spelt if run.repeats > 1]
        named = self._named_for(rule, runs)
        if rule.stat == NUM_FAILURES:
            gaps = gaps_in(spelt, lambda measure: measure.parent is None, named)
            names_a_benchmark = isinstance(rule, Limit) and rule.benchmark
            gaps = [gap for gap in gaps if names_a_benchmark or gap.cause is not Cause.OWN_DATA]
        else:
            gaps = gaps_in(spelt, lambda measure: fnmatchcase(measure.name, pattern), named)
        gaps = gaps or _gaps_in_turns(spelt, rule.stat, named)
        if gaps:
            return [*checks, *(NotAllTested(rule, gap, baseline) for gap in gaps)]
        if not checks:
            return [MissingStat(model, rule, baseline)]
        if rule.variant is None and all(check.run.variant for check in checks if not isinstance(check, DroppedRun)):
            return [*checks, MissingStat(model, rule, baseline, only_in_variants=True)]
        return checks

    def _resolved(self, rule: NoRegression, tested: Run | None) -> NoRegression:
        """With the gate's own baseline, and with a suite's name in place of `previous`."""
        if self.baseline:
            suite, found = self.suites.resolve(self.baseline, tested)
            has_rules_model = any(rule.model in (run.label, run.model) for run in self.suites.load(suite))
            return rule.against(suite, found or (rule.model if has_rules_model else None))
        if rule.suite:
            suite, found = self.suites.resolve(Baseline(rule.suite, rule.model), tested)
            return rule.against(suite, found)
        if not rule.model:
            raise rule.error("'baseline' is missing. Write it here, or give the gate --baseline SUITE.")
        return rule

    def _baseline_runs(self, rule: NoRegression, model: str) -> list[Run]:
        """The model that the rule names; else the suite's only model; else the one with the candidate's name."""
        runs = self.suites.load(rule.suite) if rule.suite and rule.suite != self.suite else self.runs
        if rule.model or len(by_model(runs)) == 1:
            return of_model(runs, rule.model)
        return of_model(runs, model)


def _gaps_in_turns(runs: Sequence[Run], stat: str, named: Collection[Part]) -> list[Gap]:
    """A stat such as that after turn 2 is about the same items as the one that it is derived from."""
    wholes = {run: {each.derived_from for each in run.turn_measures if fnmatchcase(each.name, stat)} for run in runs}
    having = [run for run in runs if wholes[run]]
    return gaps_in(having, lambda measure: any(measure.name in wholes[run] for run in having), named)
