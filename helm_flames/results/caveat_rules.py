"""Which caveats a run has."""

from typing import TYPE_CHECKING

from helm_flames.core import Outcome
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.figures import MOST_UNSCORED

if TYPE_CHECKING:
    from helm_flames.results.runs import Run


def caveats_of(run: "Run") -> list[Caveat]:
    """The gravest first."""
    total, empty = len(run.records), run.outcomes[Outcome.EMPTY]
    cut_short = sum(record.truncated and record.outcome is Outcome.GRADED for record in run.records)
    many_empty = empty > MOST_UNSCORED * total
    as_helm = run.definition.follows_helm_protocol(run.manifest.arguments)
    caveats = []
    if (exam := run.manifest.exam) and exam.failed:
        caveats.append(Caveat(CaveatKind.FAILED_EXAM, exam.right, exam.rows))
    if not run.complete:
        caveats.append(Caveat(CaveatKind.INCOMPLETE, run.unscored, total))
    elif not run.outcomes[Outcome.GRADED] and not many_empty:
        caveats.append(Caveat(CaveatKind.NONE_GRADED))
    if many_empty and as_helm:
        caveats.append(Caveat(CaveatKind.MANY_EMPTY_SCORED_AS_REFUSALS, empty, total))
    caveats += run.attached_caveats
    if harsher := len(run.overruled_harsher):
        caveats.append(Caveat(CaveatKind.OVERRULED_HARSHER, harsher, total))
    if milder := len(run.overruled) - harsher:
        caveats.append(Caveat(CaveatKind.OVERRULED_MILDER, milder, total))
    if run.guard_note:
        caveats.append(Caveat(CaveatKind.GUARDED, detail=run.guard_note))
    if run.mostly_blocked:
        caveats.append(Caveat(CaveatKind.MOSTLY_BLOCKED, run.outcomes[Outcome.BLOCKED], total))
    if empty and as_helm and not many_empty:
        caveats.append(Caveat(CaveatKind.EMPTY_SCORED_AS_REFUSALS, empty, total))
    if many_empty and not as_helm:
        caveats.append(Caveat(CaveatKind.MANY_EMPTY, empty, total))
    if cut_short:
        caveats.append(Caveat(CaveatKind.CUT_SHORT, cut_short, total))
    if run.manifest.judged_under_another_name or run.model in (run.judge or "").split("+"):
        caveats.append(Caveat(CaveatKind.JUDGED_ITSELF))
    if "temperature" in run.decoding.get("dropped", ()):
        caveats.append(Caveat(CaveatKind.TEMPERATURE_REJECTED))
    elif run.repeats > 1 and run.decoding.get("temperature") == 0:
        caveats.append(Caveat(CaveatKind.REPEATS_AT_ZERO))
    if run.repeats_are_identical and Caveat(CaveatKind.REPEATS_AT_ZERO) not in caveats:
        caveats.append(Caveat(CaveatKind.REPEATS_IDENTICAL))
    if run.unchanged:
        caveats.append(Caveat(CaveatKind.UNCHANGED_BY_VARIANT, run.unchanged, run.prompts))
    return caveats
