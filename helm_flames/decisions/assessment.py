"""A whole regulation for one model: every clause's status, and the risks that stand out."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from helm_flames.decisions.clauses import ClauseDecision, decide_clause
from helm_flames.decisions.findings import Evidence, Status
from helm_flames.decisions.mappings import LegalState, Regulation
from helm_flames.decisions.sources import Subject

_BIGGEST_RISKS = 5
_BINDS_NOBODY = (LegalState.REVOKED, LegalState.NOT_YET, LegalState.INTERPRETIVE)


class Risk(NamedTuple):
    """A clause whose estimate is on the wrong side of its threshold, with the worst of the evidence that decides it."""

    decision: ClauseDecision
    evidence: Evidence


@dataclass(frozen=True)
class Assessment:
    subject: Subject
    regulation: Regulation
    date: datetime.date
    clauses: Sequence[ClauseDecision]

    @property
    def biggest_risks(self) -> list[Risk]:
        """Those that are below come first, and among equals those in force, and then those that miss by most."""

        def place(risk: Risk) -> tuple[bool, bool, float]:
            binds_nobody = risk.decision.clause.legal.state_on(self.date) in _BINDS_NOBODY
            return risk.decision.status is not Status.BELOW, binds_nobody, -risk.evidence.finding.gap

        risks = [risk for decision in self.clauses if (risk := _risk_in(decision))]
        return sorted(risks, key=place)[:_BIGGEST_RISKS]


def assess(subject: Subject, regulation: Regulation, date: datetime.date) -> Assessment:
    decisions = [decide_clause(subject, regulation, clause) for clause in regulation.clauses]
    return Assessment(subject, regulation, date, decisions)


def _risk_in(decision: ClauseDecision) -> Risk | None:
    missing = [each for each in decision.evidence if each.decides and each.finding.gap > 0]
    if not missing:
        return None
    return Risk(decision, max(missing, key=lambda each: (each.finding.status is Status.BELOW, each.finding.gap)))
