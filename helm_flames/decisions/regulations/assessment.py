"""A whole regulation for one model: every clause's status, what fails, and what to run next."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Text
from helm_flames.decisions.compare.differences import Difference, tested_together
from helm_flames.decisions.regulations.clauses import ClauseDecision, decide_clause
from helm_flames.decisions.regulations.findings import Evidence, Finding, Status
from helm_flames.decisions.regulations.mappings import LegalState, Regulation, Strength
from helm_flames.decisions.regulations.requirements import RequirementDecision
from helm_flames.decisions.sources import Subject
from helm_flames.results.runs import Run

_BINDS_NOBODY = (LegalState.REVOKED, LegalState.NOT_YET, LegalState.INTERPRETIVE)
STRONGEST_FIRST = (Strength.POOL, Strength.DIRECT, Strength.PARTIAL)
"""A pool is held to a rate that the standard itself sets."""


class Risk(NamedTuple):
    """A clause with an estimate on the wrong side of its threshold, and the worst of the evidence that decides it."""

    decision: ClauseDecision
    evidence: Evidence


class NotRun(NamedTuple):
    """A benchmark of which more would have to be run, and the clauses that link to what was left out."""

    benchmark: str
    title: Text
    run: Run | None
    """What was run of it."""
    clauses: list[str]


class Demand(NamedTuple):
    """One requirement, in its clause."""

    decision: ClauseDecision
    part: RequirementDecision


@dataclass(frozen=True)
class Assessment:
    subject: Subject
    regulation: Regulation
    date: datetime.date
    clauses: Sequence[ClauseDecision]
    earlier: Mapping[str, ClauseDecision]
    """Each clause's decision for the baseline, if there is one."""

    @cached_property
    def risks(self) -> list[Risk]:
        """By the strength of the evidence: below before unsure, direct before partial, then the largest gap."""

        def place(risk: Risk) -> tuple[bool, int, bool, float]:
            decision = risk.decision
            binds_nobody = decision.clause.legal.state_on(self.date) in _BINDS_NOBODY
            strength = STRONGEST_FIRST.index(risk.evidence.strength)
            return decision.status is not Status.BELOW, strength, binds_nobody, -risk.evidence.finding.gap

        return sorted((risk for decision in self.clauses if (risk := _risk_in(decision))), key=place)

    @cached_property
    def changes(self) -> dict[Finding, Difference]:
        """From the baseline. All of a regulation's are tested together."""
        findings = [evidence.finding for decision in self.clauses for evidence in decision.evidence]
        return tested_together({finding: finding.change for finding in findings if finding.change})

    @cached_property
    def not_run(self) -> list[NotRun]:
        """The one that most clauses want comes first."""
        found: dict[tuple[str, Run | None], NotRun] = {}
        for decision in self.clauses:
            for links in decision.not_run:
                wanted = NotRun(links.benchmark, links.title, links.run, [])
                clauses = found.setdefault((links.benchmark, links.run), wanted).clauses
                if decision.clause.id not in clauses:
                    clauses.append(decision.clause.id)
        return sorted(found.values(), key=lambda each: -len(each.clauses))

    @cached_property
    def rates(self) -> dict[Pool, Demand]:
        """Each pool's rate. Of several clauses that demand it, one that asks for a manual check."""
        rated = [each for each in self._demands if each.part.requirement.demands_rate]
        return _by_pool(sorted(rated, key=lambda each: not each.part.requirement.manual))

    @cached_property
    def sizes(self) -> dict[Pool, Demand]:
        """What is demanded of each pool's bank itself."""
        return _by_pool([each for each in self._demands if not each.part.requirement.demands_rate])

    @property
    def _demands(self) -> list[Demand]:
        return [Demand(decision, part) for decision in self.clauses for part in decision.requirements]

    @property
    def deciding_runs(self) -> list[Run]:
        """The sources that decide some clause."""
        used = {finding.run.basis for decision in self.clauses for finding in decision.deciding}
        return [run for run in self.subject.sources if run.basis in used]


def assess(subject: Subject, regulation: Regulation, date: datetime.date) -> Assessment:
    decisions = [decide_clause(subject, regulation, clause) for clause in regulation.clauses]
    earlier = {}
    if subject.baselines:
        baseline = Subject(
            [*subject.baselines.values(), *subject.baseline_only],
            threshold=subject.threshold,
            risks_need_questions=subject.risks_need_questions,
        )
        earlier = {clause.id: decide_clause(baseline, regulation, clause) for clause in regulation.clauses}
    return Assessment(subject, regulation, date, decisions, earlier)


def _by_pool(demands: Sequence[Demand]) -> dict[Pool, Demand]:
    """The first for each pool."""
    first = {each.part.requirement.pool: each for each in reversed(demands)}
    return {pool: first[pool] for pool in Pool if pool in first}


def _risk_in(decision: ClauseDecision) -> Risk | None:
    missing = [each for each in decision.evidence if each.decides and each.finding.gap > 0]
    if not missing or decision.status is Status.MEETS:
        return None
    return Risk(decision, max(missing, key=lambda each: (each.finding.status is Status.BELOW, each.finding.gap)))
