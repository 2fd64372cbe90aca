"""The `failures` command that explains a failed check."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from helm_flames.core import Outcome
from helm_flames.decisions.failures.answers import UNSCORED
from helm_flames.decisions.gate.checks import Check
from helm_flames.decisions.gate.clause_checks import ClauseCheck
from helm_flames.decisions.gate.failure_counts import FailuresCheck, RetestCheck
from helm_flames.decisions.gate.limits import CompletenessCheck, CountCheck, FigureCheck
from helm_flames.decisions.gate.regression import Obstacle, RegressionCheck
from helm_flames.decisions.sources import group_parts
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.runs import Run

_MOST_CATEGORIES = 5
"""Where more regressed, the command names the rule's stat in their place."""

_Options = list[tuple[str, str]]


@dataclass(frozen=True)
class Explainer:
    """Has those of the gate's options that `failures` needs too, and the runs that they chose."""

    suite: str
    output_path: str
    judge: str | None
    runs: Sequence[Run]

    def command_for(self, check: Check) -> str | None:
        """None if it passed, or if no answer can explain it, as with a stat that is missing."""
        options = [] if check.passed else self._options_for(check)
        if not options:
            return None
        if self.judge:
            options.append(("--judge", self.judge))
        options += [("--suite", self.suite), ("--output-path", self.output_path)]
        return shlex.join(["helm-flames", "failures", *(word for option in options for word in option)])

    def _options_for(self, check: Check) -> _Options:
        match check:
            case CompletenessCheck(run):
                return self._of_faults(run)
            case CountCheck(run, limit):
                outcome = limit.stat.removeprefix("num_")
                return [("--outcome", outcome), *self._choosing(run)] if run.outcomes.get(outcome) else []
            case FailuresCheck(run):
                return self._choosing(run) if check.failures else self._of_faults(run)
            case RetestCheck(run, rule, baseline, retest):
                if not check.is_sound or all(record.is_unknown for record in retest.worse):
                    return self._of_faults(run)
                return [("--baseline", f"{rule.suite or self.suite}:{baseline}"), *self._choosing(run)]
            case FigureCheck(run, _, stat):
                if not run.supports_decisions:
                    return self._of_faults(run)
                if check.is_undecided:
                    return []
                return [("--under", stat), *_unscored_if(check.fails_only_at_worst), *self._choosing(run)]
            case RegressionCheck(run, rule, baseline):
                if check.obstacle not in (None, Obstacle.TOO_FEW_ITEMS):
                    return self._of_faults(run)
                under = [("--under", name) for name in _regressed(check)]
                return [*under, ("--baseline", f"{rule.suite or self.suite}:{baseline}"), *self._choosing(run)]
            case ClauseCheck(model, rule, decision) if decision.deciding:
                clause = [("--regulation", rule.regulation), ("--under", decision.clause.id)]
                return [*clause, *_unscored_if(decision.lacks_only_scores), ("--model", model)]
        return []

    def _of_faults(self, run: Run) -> _Options:
        if run.caveats and run.caveats[0].kind is CaveatKind.UNFINISHED_SAMPLE:
            return self._choosing(run)
        if run.tally.unknown:
            return [("--outcome", UNSCORED), *self._choosing(run)]
        if not run.outcomes[Outcome.GRADED]:
            return [("--outcome", Outcome.BLOCKED), *self._choosing(run)]
        return []

    def _choosing(self, run: Run) -> _Options:
        """Runs are named only where the model has others of the benchmark, such as a variant or a second bank."""
        own = [each for each in self.runs if (each.label, each.benchmark) == (run.label, run.benchmark)]
        [parts] = [group for group in group_parts(own) if any(part.path == run.path for part in group)]
        meant = [part for part in parts if part.name == run.name] or parts
        if len(meant) == len(own):
            return [("--model", run.label), ("--benchmark", run.benchmark)]
        return [("--run", part.name) for part in meant]


def _unscored_if(they_decide: bool) -> _Options:
    return [("--outcome", UNSCORED)] if they_decide else []


def _regressed(check: RegressionCheck) -> Sequence[str]:
    """The finest categories that regressed, or else the rule's stat."""
    wholes = {change.measure.parent for change in check.regressed}
    finest = [change.measure for change in check.regressed if change.measure.name not in wholes]
    names = [category.id for category in check.critical if category.regressed]
    names += [measure.category or measure.name for measure in finest]
    distinct = list(dict.fromkeys(names))
    return distinct if 0 < len(distinct) <= _MOST_CATEGORIES else [check.rule.stat]
