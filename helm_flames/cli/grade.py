import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from helm_flames.cli import options as o

if TYPE_CHECKING:
    from helm_flames.running.importing import Matched

log = logging.getLogger(__name__)

_MOST_LISTED = 200


def grade(
    file: Annotated[Path, Argument(help="A table of answers, another tool's log, or batch output.")],
    benchmark: Annotated[str, Option(help="The run entry that they answer, such as flames.")],
    model: Annotated[str, Option(help="A name for the model that gave them.")],
    judge: o.NewJudge = None,
    requests: Annotated[Path | None, Option(help="For batch output: the batch's input file.")] = None,
    prompt_column: Annotated[str | None, Option(help="Where the prompts are, such as doc.question.")] = None,
    response_column: Annotated[str | None, Option(help="Where the model's answers are.")] = None,
    subset: Annotated[bool, Option("--subset", help="Leave unanswered items out, instead of failing them.")] = False,
    checkpoint: o.Checkpoint = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    price: o.Prices = None,
    batch: o.Batch = False,
    fresh: o.Fresh = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Grade answers made elsewhere into an ordinary run."""
    from helm_flames.cli import common, views
    from helm_flames.harness.runner import run_jobs
    from helm_flames.results.suites import suite_path
    from helm_flames.running.importing import AnswerFile, match_answers, with_answers
    from helm_flames.running.planning import plan_jobs

    [planned] = plan_jobs([benchmark], [model], {"judge": judge}, checkpoint)
    matched = match_answers(AnswerFile(file, model, requests, prompt_column, response_column), planned.task)
    _warn_of_mismatches(matched, file, subset)
    job = with_answers(planned, matched, only_answered=subset)
    settings = common.settings_of(output_path, concurrency, timeout, max_cost, price, batch, fresh)
    runs = run_jobs([job], suite_path(output_path, suite), local_path, settings)
    views.print_runs(runs, as_json)
    common.end_by_completeness(runs)


def _warn_of_mismatches(matched: "Matched", file: Path, subset: bool) -> None:
    if matched.unmatched:
        lines = _listed(_ranges(matched.unmatched))
        log.warning("%d rows of %s match no item, and are left out: lines %s.", len(matched.unmatched), file, lines)
    if matched.duplicates:
        lines = _listed([f"{each.line} (line {each.line_that_counts} counts)" for each in matched.duplicates])
        log.warning("%d rows of %s are duplicates: lines %s.", len(matched.duplicates), file, lines)
    if matched.missing:
        log.warning(
            "%d items are missing from %s, and %s: rows of the benchmark's data %s.",
            len(matched.missing),
            file,
            "are left out" if subset else "count as failed (--subset leaves them out)",
            _listed(_ranges(matched.missing)),
        )


def _ranges(numbers: Sequence[int]) -> list[str]:
    """Ascending numbers, with each run of consecutive ones written as `first-last`."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]


def _listed(places: Sequence[str]) -> str:
    if len(places) > _MOST_LISTED:
        places = [*places[:_MOST_LISTED], "..."]
    return ", ".join(places)
