import logging
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError, unknown

if TYPE_CHECKING:
    from helm_flames.decisions.failures.answers import Answer

log = logging.getLogger(__name__)

_PRINTED = 10


def failures(
    under: Annotated[
        list[str] | None, Option(help="A category's id or name, a stat, or a clause; repeat it for several.")
    ] = None,
    regulation: Annotated[str | None, Option(help="Only its clauses' items: an id, or a mapping file.")] = None,
    baseline: Annotated[
        str | None, Option(help="Only what got worse than in MODEL, SUITE:MODEL, SUITE or previous.")
    ] = None,
    status: Annotated[
        str | None, Option(help="With --baseline, in place of what got worse: new, still or fixed.")
    ] = None,
    patterns: Annotated[bool, Option("--patterns", help="Have the judge group the failures by cause.")] = False,
    grouped_by: Annotated[str | None, Option(help="The model for --patterns, if not the judge.")] = None,
    outcome: Annotated[
        str | None, Option(help="In place of the failures: the blocked, empty, failed, ungraded or unscored items.")
    ] = None,
    top: Annotated[int | None, Option("--top", "-n", min=1, help="How many: 10 in print, and all otherwise.")] = None,
    full: Annotated[bool, Option("--full", help="Print long texts whole.")] = False,
    show_withheld: o.ShowWithheld = False,
    export: Annotated[Path | None, Option(help="Write a .xlsx, .csv or .jsonl file that data= reads again.")] = None,
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    judge: o.JudgeFilter = None,
    run: o.SomeRuns = None,
    config: o.Config = None,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Print the worst answers, with their prompts and the judge's reasons."""
    from helm_flames.cli import common, failure_views, pattern_views, views
    from helm_flames.cli.baselines import find_baselines
    from helm_flames.decisions.compare.retests import FailureStatus
    from helm_flames.decisions.failures.answers import OUTCOMES, answers_under
    from helm_flames.decisions.regulations.mapping_files import load_regulation
    from helm_flames.reports.failure_rows import check_bank_name, failure_json
    from helm_flames.results.runs import log_warnings
    from helm_flames.suites.finding import load_suite, named, narrowed

    if outcome and outcome not in OUTCOMES:
        raise HelmFlamesError(unknown("outcome", outcome, OUTCOMES))
    if status and status not in list(FailureStatus):
        raise HelmFlamesError(unknown("status", status, FailureStatus))
    if status and not baseline:
        raise HelmFlamesError("--status says what became of a baseline's failures. Name one with --baseline.")
    if sum(map(bool, (outcome, status, patterns or grouped_by))) > 1:
        raise HelmFlamesError("Give only one of --outcome, --status and --patterns.")
    everything = load_suite(suite, output_path, with_text=True)
    if export:
        check_bank_name(export, everything)
    chosen = common.only_runs(everything, run)
    runs, baselines = find_baselines(narrowed(named(chosen, model), benchmark, judge), baseline, suite, output_path)
    rules = load_regulation(regulation, everything) if regulation else None
    answers = answers_under(runs, baselines, under or [], rules)
    log_warnings(dict.fromkeys(answer.run for answer in answers))

    found = _chosen(answers, outcome, status, against_baseline=bool(baselines))
    if baselines and not outcome:
        failure_views.print_statuses(answers, as_json)
    if not outcome and (unscored := sum(each.record.is_unknown for each in answers)):
        log.warning("%d items have no score, and count as failures in a gate. --outcome unscored lists them.", unscored)

    if export:
        _export(export, found[:top], show_withheld)
    if patterns or grouped_by:
        from helm_flames.api.options import RunOptions
        from helm_flames.api.patterns import find_patterns

        options = RunOptions(config=config, suite=suite, output_path=output_path, local_path=local_path)
        pattern_views.print_patterns(find_patterns(answers, grouped_by, options), as_json, full, not show_withheld)
        return
    if as_json:
        views.print_json([failure_json(each, hides_withheld=not show_withheld) for each in found[:top]])
        return
    printed = [] if export else found[: top or _PRINTED]
    for number, answer in enumerate(printed, 1):
        failure_views.print_answer(number, answer, full, hides_withheld=not show_withheld)
    failure_views.print_summary(found, len(printed), len(answers), _kind(outcome, status, bool(baselines)))


def _chosen(
    answers: Sequence["Answer"], outcome: str | None, status: str | None, against_baseline: bool
) -> list["Answer"]:
    from helm_flames.decisions.compare.retests import FailureStatus
    from helm_flames.decisions.failures.answers import Shift, has_outcome

    found = [each for each in answers if (has_outcome(each.record, outcome) if outcome else each.is_failure)]
    if not against_baseline:
        return found
    if uncompared := sum(each.earlier is None for each in found):
        log.warning("The baseline was not asked %d more of these. Without --baseline they are listed.", uncompared)
    if outcome:
        return [each for each in found if each.earlier and not has_outcome(each.earlier, outcome)]
    if status:
        return [each for each in answers if each.status == status]
    return [each for each in found if each.shift is Shift.WORSE or each.status is FailureStatus.NEW]


def _kind(outcome: str | None, status: str | None, against_baseline: bool) -> str:
    if outcome:
        return outcome.capitalize() + (", but not in the baseline" if against_baseline else "")
    if status:
        return {"new": "New failures", "still": "Still failing", "fixed": "Fixed"}[status]
    return "Failed and got worse" if against_baseline else "Failed"


def _export(path: Path, answers: Sequence["Answer"], show_withheld: bool) -> None:
    """A withheld item is left out whole: with a placeholder for its prompt, any model would pass it."""
    from helm_flames.reports.failure_rows import entries_for_bank, one_for_each_prompt, write_bank

    distinct = one_for_each_prompt(answers)
    kept = [answer for answer in distinct if show_withheld or not answer.is_withheld]
    if len(kept) < len(distinct):
        log.warning(
            "%d withheld prompts are left out of %s. --show-withheld adds them.", len(distinct) - len(kept), path
        )
    if not kept:
        log.warning(
            "There is nothing to export, so %s is %s.", path, "left as it is" if path.exists() else "not written"
        )
        return
    write_bank(path, kept)
    log.info("Wrote %s. Prompts: %d, each with its worst answer.", path, len(kept))
    if entries := entries_for_bank(path, [each for each in answers if show_withheld or not each.is_withheld]):
        log.info("To ask them again: %s --model MODEL --suite NEW", shlex.join(["helm-flames", "run", *entries]))
