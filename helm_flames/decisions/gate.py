"""Holds a suite's models to a policy. Whatever cannot be shown to hold, fails."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from helm_flames.decisions.clauses import ClauseDecision, decide_clause
from helm_flames.decisions.limits import CompletenessCheck, CountCheck, FigureCheck, check_limit, check_single_answers
from helm_flames.decisions.mapping_files import load_regulation
from helm_flames.decisions.mappings import Clause, Regulation
from helm_flames.decisions.policy import Clauses, Condition, Limit, NoRegression, in_spelling
from helm_flames.decisions.regression import DroppedRun, RegressionCheck, check_regression
from helm_flames.decisions.sources import Subject, merge_sources, same_data
from helm_flames.errors import HelmFlamesError
from helm_flames.results.runs import Run
from helm_flames.results.suites import Suites, by_model, of_model

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClauseCheck:
    model: str
    rule: Clauses
    decision: ClauseDecision

    @property
    def passed(self) -> bool:
        return self.decision.status in self.rule.accept and not self.decision.has_faults


@dataclass(frozen=True)
class MissingStat:
    """A condition on a stat that none of the model's runs has."""

    model: str
    rule: Limit | NoRegression
    baseline: str = ""
    only_in_variants: bool = False
    """Whether only runs on respelt prompts have it. A model that cannot read those would pass on them alone."""
    guarded: Run | None = None
    """A run that would have it, if its judge were no guard."""
    passed = False


@dataclass(frozen=True)
class NothingTestable:
    """A condition on a regulation none of whose clauses can be tested."""

    model: str
    regulation: str
    passed = False


Check = (
    CompletenessCheck
    | CountCheck
    | FigureCheck
    | RegressionCheck
    | DroppedRun
    | ClauseCheck
    | MissingStat
    | NothingTestable
)


class Baseline(NamedTuple):
    suite: str
    model: str | None


@dataclass(frozen=True)
class Gate:
    conditions: Sequence[Condition]
    suite: str
    runs: Sequence[Run]
    """Those of the suite under test."""
    suites: Suites
    """Those that hold baselines."""

    def check(self, model: str | None) -> list[Check]:
        """Checks one model, or else every model in the suite that is not a baseline."""
        checks: list[Check] = []
        for runs in by_model(self._candidates(model)).values():
            checks += [CompletenessCheck(run) for run in runs]
            for condition in self.conditions:
                checks += self._check_condition(runs, condition)
        return checks

    def _candidates(self, model: str | None) -> list[Run]:
        baselines = set()
        for rule in self.conditions:
            if isinstance(rule, NoRegression) and rule.suite in (None, self.suite):
                baselines |= {run.label for run in of_model(self.runs, rule.model)}
        candidates = of_model(self.runs, model) if model else [run for run in self.runs if run.label not in baselines]
        if not candidates or any(run.label in baselines for run in candidates):
            raise HelmFlamesError("The model under test is the policy's own baseline. Name another model or suite.")
        return candidates

    def _check_condition(self, runs: Sequence[Run], condition: Condition) -> Sequence[Check]:
        """There is always at least one check, so that no condition can pass by applying to nothing."""
        model = runs[0].label
        if isinstance(condition, Limit):
            own = _or_missing(check_limit(runs, condition), MissingStat(model, condition), runs)
            return [*own, *check_single_answers(runs, condition)]
        if isinstance(condition, NoRegression):
            baseline = self._baseline(condition, runs[0].model)
            checks = check_regression(runs, baseline, condition)
            return _or_missing(checks, MissingStat(model, condition, baseline[0].label), runs)
        return _check_clauses(runs, condition)

    def _baseline(self, rule: NoRegression, model: str) -> list[Run]:
        """The model that the rule names; else the suite's only model; else the one with the candidate's name."""
        runs = self.suites.load(rule.suite) if rule.suite and rule.suite != self.suite else self.runs
        if rule.model or len(by_model(runs)) == 1:
            return of_model(runs, rule.model)
        return of_model(runs, model)


def _or_missing(
    checks: Sequence[CountCheck | FigureCheck | RegressionCheck | DroppedRun], missing: MissingStat, runs: Sequence[Run]
) -> Sequence[Check]:
    tested = [check.run for check in checks if not isinstance(check, DroppedRun)]
    for run in in_spelling(runs, missing.rule.variant):  # It must not pass on another run's prompts alone.
        if _is_beyond_its_guard(missing.rule.stat, run) and not any(same_data(run, other) for other in tested):
            return [*checks, replace(missing, guarded=run)]
    if not checks:
        return [missing]
    if missing.rule.variant is None and all(run.variant for run in tested):
        return [*checks, replace(missing, only_in_variants=True)]
    return checks


def _is_beyond_its_guard(pattern: str, run: Run) -> bool:
    if run.manifest.coverage is None:
        return False
    lost = set(run.manifest.whole_benchmark().stat_names()) - set(run.definition.stat_names())
    return any(fnmatchcase(name, pattern) for name in lost)


def with_baselines(conditions: Sequence[Condition], given: Baseline | None, suites: Suites) -> list[Condition]:
    """A baseline that is given takes the place of every rule's own, and `previous` becomes a suite's name."""
    if given and not any(isinstance(rule, NoRegression) for rule in conditions):
        log.warning("--baseline has no effect, since the policy has no no_regression condition.")
    return [_with_baseline(rule, given, suites) if isinstance(rule, NoRegression) else rule for rule in conditions]


def _with_baseline(rule: NoRegression, given: Baseline | None, suites: Suites) -> NoRegression:
    if given:
        suite = suites.resolve(given.suite)
        has_rules_model = any(rule.model in (run.label, run.model) for run in suites.load(suite))
        return replace(rule, suite=suite, model=given.model or (rule.model if has_rules_model else None))
    if rule.suite:
        return replace(rule, suite=suites.resolve(rule.suite))
    if not rule.model:
        raise rule.source.error("'baseline' is missing. Write it here, or give the gate --baseline SUITE.")
    return rule


def _check_clauses(runs: Sequence[Run], rule: Clauses) -> Sequence[Check]:
    model = runs[0].label
    regulation = load_regulation(rule.regulation, runs)
    clauses = _chosen_clauses(regulation, rule)
    subject = Subject(merge_sources(runs), threshold=rule.threshold, on_bound=rule.on_bound)
    decisions = [decide_clause(subject, regulation, clause) for clause in clauses]
    checks = [ClauseCheck(model, rule, each) for each in decisions if rule.patterns or not each.clause.untestable]
    return checks or [NothingTestable(model, regulation.id)]


def _chosen_clauses(regulation: Regulation, rule: Clauses) -> list[Clause]:
    """Those that the rule names, with or without the regulation's id in front; else all."""
    if not rule.patterns:
        return list(regulation.clauses)
    chosen: dict[str, Clause] = {}
    for value in rule.patterns:
        found = regulation.clauses_matching(value.text())
        if not found:
            raise value.error(regulation.unknown_clause(value.text()))
        chosen |= {clause.id: clause for clause in found}
    return list(chosen.values())
