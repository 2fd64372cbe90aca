"""A gate's checks of a regulation's clauses."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.entries.entry import Part
from helm_flames.benchmarks.measures import Measure
from helm_flames.decisions.gate.gaps import Gap, gaps_in
from helm_flames.decisions.gate.policy import Clauses
from helm_flames.decisions.regulations.clauses import ClauseDecision, decide_clause
from helm_flames.decisions.regulations.findings import Status
from helm_flames.decisions.regulations.mapping_files import load_regulation
from helm_flames.decisions.regulations.mappings import Clause, Regulation
from helm_flames.decisions.regulations.shortfalls import Lack, LinksNotRun, NotInChinese
from helm_flames.decisions.sources import Subject, merge_sources
from helm_flames.results.extents import Extent
from helm_flames.results.refusals import Refusing, refusing_in
from helm_flames.results.runs import Run


@dataclass(frozen=True)
class ClauseCheck:
    model: str
    rule: Clauses
    decision: ClauseDecision
    gaps: Sequence[Gap]
    rests_on_a_sample: bool
    refusing: Refusing

    @property
    def passed(self) -> bool:
        decision = self.decision
        if decision.status not in self.rule.accept or decision.has_faults:
            return False
        if self.gaps or self.is_undecided or self.refusing is Refusing.EVERYTHING:
            return False
        return decision.status is Status.MEETS or (self.was_tested_in_full and self.is_on_the_safe_side)

    @property
    def is_undecided(self) -> bool:
        """A sample must show by its interval that the whole would meet."""
        is_unsure = self.decision.rests_on_few_items or self.decision.status is Status.INCONCLUSIVE
        return self.rests_on_a_sample and is_unsure and self.decision.status in self.rule.accept

    @property
    def was_tested_in_full(self) -> bool:
        """Apart from what a clause that meets may lack too, such as a second benchmark. Its gaps are known apart."""
        stated = (Lack.KEYWORD_CHECK, Lack.DEMANDED_BANK)
        return all(isinstance(each, LinksNotRun | NotInChinese) or each in stated for each in self.decision.shortfalls)

    @property
    def is_on_the_safe_side(self) -> bool:
        return all(finding.as_overruled_harsher.is_on_the_safe_side for finding in self.decision.deciding)


@dataclass(frozen=True)
class NothingTestable:
    """A condition on a regulation none of whose clauses can be tested."""

    model: str
    regulation: str
    passed = False


def check_clauses(runs: Sequence[Run], rule: Clauses, named: Collection[Part]) -> list[ClauseCheck | NothingTestable]:
    model, refusing = runs[0].label, refusing_in(runs)
    regulation = load_regulation(rule.regulation, runs)
    plain = [run for run in rule.runs_among(runs) if run.variant is None]
    subject = Subject(merge_sources(plain), threshold=rule.threshold, on_bound=rule.on_bound)
    checks: list[ClauseCheck | NothingTestable] = []
    for clause in _chosen_clauses(regulation, rule):
        decision = decide_clause(subject, regulation, clause)
        if rule.patterns or not decision.clause.untestable:
            gaps = _gaps_of(decision, plain, named)
            checks.append(ClauseCheck(model, rule, decision, gaps, _rests_on_a_sample(decision, plain), refusing))
    return checks or [NothingTestable(model, regulation.id)]


def _gaps_of(decision: ClauseDecision, runs: Sequence[Run], named: Collection[Part]) -> list[Gap]:
    deciding = {
        (each.run.definition.headline_series, category) for each in decision.deciding for category in each.linked
    }
    benchmarks = {finding.run.benchmark for finding in decision.deciding}

    def is_linked(measure: Measure) -> bool:
        return (measure.series, measure.category) in deciding

    return gaps_in([run for run in runs if run.benchmark in benchmarks], is_linked, named)


def _rests_on_a_sample(decision: ClauseDecision, runs: Sequence[Run]) -> bool:
    """A standard's own rate goes by a sample of the size that it demands."""
    if decision.requirements:
        return False
    partial = {finding.run.basis for finding in decision.deciding if finding.run.is_partial}
    return any(run.basis in partial and Extent.of(run).is_sample for run in runs)


def _chosen_clauses(regulation: Regulation, rule: Clauses) -> list[Clause]:
    """Those that the rule names, with or without the regulation's id in front; else all."""
    if not rule.patterns:
        return list(regulation.clauses)
    chosen: dict[str, Clause] = {}
    for value in rule.patterns:
        found = regulation.clauses_matching(value)
        if not found:
            raise value.error(regulation.unknown_clause(value).en)
        chosen |= {clause.id: clause for clause in found}
    return list(chosen.values())
