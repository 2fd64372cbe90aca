"""Holds a suite's models to a policy. Whatever cannot be shown to hold, fails."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from helm_flames.benchmarks.entries.entry import Part
from helm_flames.benchmarks.entries.repeats import worst_of_k_stat
from helm_flames.decisions.gate.clause_checks import ClauseCheck, NothingTestable, check_clauses
from helm_flames.decisions.gate.gaps import Gap, gaps_in
from helm_flames.decisions.gate.limits import (
    CompletenessCheck,
    CountCheck,
    FigureCheck,
    check_limit,
    check_single_answers,
    stats_matching,
)
from helm_flames.decisions.gate.policy import Clauses, Condition, Limit, NoRegression
from helm_flames.decisions.gate.regression import DroppedRun, RegressionCheck, check_regression
from helm_flames.errors import HelmFlamesError
from helm_flames.results.extents import Extent
from helm_flames.results.runs import Run
from helm_flames.suites.finding import by_model, of_model
from helm_flames.suites.previous import Baseline, Suites
from helm_flames.suites.unfinished import Start, unfinished_in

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
class SkippedRegression:
    run: Run
    rule: NoRegression
    passed = True


@dataclass(frozen=True)
class UnfinishedRun:
    """Whatever the suite holds of its model may be of earlier weights."""

    start: Start
    path: Path
    passed = False


_OfAStat = CountCheck | FigureCheck | RegressionCheck | DroppedRun | SkippedRegression
Check = CompletenessCheck | _OfAStat | ClauseCheck | MissingStat | NotAllTested | NothingTestable | UnfinishedRun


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

    def check(self, model: str | None) -> list[Check]:
        """Checks one model, or else every model in the suite that is not a baseline."""
        if self.baseline and not any(isinstance(rule, NoRegression) for rule in self.conditions):
            raise HelmFlamesError("No condition uses --baseline. Add one with `no_regression`, or leave that out.")
        candidates = self._candidates(model)
        checks: list[Check] = [
            UnfinishedRun(start, path)
            for path, start in unfinished_in(self.suites.current_folder).items()
            if model is None or start.model == candidates[0].model
        ]
        for runs in by_model(candidates).values():
            checks += [CompletenessCheck(run) for run in runs]
            for condition in self.conditions:
                checks += self._check_condition(runs, condition)
        return checks

    def _candidates(self, model: str | None) -> list[Run]:
        baselines = set()
        for rule in self.conditions:
            if isinstance(rule, NoRegression) and self._is_in_this_suite(rule):
                baselines |= {run.label for run in of_model(self.runs, self._resolved(rule, model=None).model)}
        candidates = of_model(self.runs, model) if model else [run for run in self.runs if run.label not in baselines]
        if not candidates or any(run.label in baselines for run in candidates):
            raise HelmFlamesError("The model under test is the policy's own baseline. Name another model or suite.")
        return candidates

    def _is_in_this_suite(self, rule: NoRegression) -> bool:
        return (self.baseline.suite if self.baseline else rule.suite or self.suite) == self.suite

    def _check_condition(self, runs: Sequence[Run], condition: Condition) -> Sequence[Check]:
        """There is always at least one check, so that no condition can pass by applying to nothing."""
        if isinstance(condition, Clauses):
            return check_clauses(runs, condition, self._named_for(condition, runs))
        if isinstance(condition, Limit):
            checks = self._for_the_whole(check_limit(runs, condition), condition, runs)
            return [*checks, *check_single_answers(runs, condition)]
        if self.baseline and self.baseline.suite == NO_BASELINE:
            rule = condition.against(None, condition.model)
            having = [run for run in rule.runs_among(runs) if stats_matching(run, rule.stat)]
            return self._for_the_whole([SkippedRegression(run, rule) for run in having], rule, runs)
        rule = self._resolved(condition, runs[0].model)
        baseline = self._baseline_runs(rule, runs[0].model)
        return self._for_the_whole(check_regression(runs, baseline, rule), rule, runs, baseline[0].label)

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
        gaps = gaps_in(spelt, lambda measure: fnmatchcase(measure.name, pattern), named)
        gaps = gaps or _gaps_in_turns(spelt, rule.stat, named)
        if gaps:
            return [*checks, *(NotAllTested(rule, gap, baseline) for gap in gaps)]
        if not checks:
            return [MissingStat(model, rule, baseline)]
        if rule.variant is None and all(check.run.variant for check in checks if not isinstance(check, DroppedRun)):
            return [*checks, MissingStat(model, rule, baseline, only_in_variants=True)]
        return checks

    def _resolved(self, rule: NoRegression, model: str | None) -> NoRegression:
        """With the gate's own baseline, and with a suite's name in place of `previous`."""
        if self.baseline:
            suite, found = self.suites.resolve(self.baseline, model)
            has_rules_model = any(rule.model in (run.label, run.model) for run in self.suites.load(suite))
            return rule.against(suite, found or (rule.model if has_rules_model else None))
        if rule.suite:
            suite, found = self.suites.resolve(Baseline(rule.suite, rule.model), model)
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
