"""`grade`."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helm_flames.answers.importing import AnswerFile, Matched, match_answers, with_answers
from helm_flames.api.options import RunOptions, checkpoint_label
from helm_flames.project.planning import plan_grading
from helm_flames.results.runs import Run, log_warnings
from helm_flames.running.jobs import Job

log = logging.getLogger(__name__)

_MOST_LISTED = 200


def grade(
    file: str | Path,
    benchmark: str,
    model: str,
    *,
    judge: str | None = None,
    requests: str | Path | None = None,
    prompt_column: str | None = None,
    response_column: str | None = None,
    answers_as: str | None = None,
    subset: bool = False,
    checkpoint: str | None = None,
    **options: Any,
) -> Run:
    """Does what `helm-flames grade` does with the options of these names, and returns the stored run.

    `options` are the fields of `RunOptions`, such as `suite` and `max_cost`.
    An incomplete run is returned too, with a warning: see its `complete`. Bad input raises `HelmFlamesError`.
    """
    given = RunOptions(**options)
    planned = plan_grading(benchmark, model, judge, checkpoint_label(checkpoint), given.project)
    answers = AnswerFile(
        Path(file), answers_as or model, Path(requests) if requests else None, prompt_column, response_column
    )
    [run] = given.run([answered(planned, answers, subset)])
    log_warnings([run])
    return run


def answered(planned: Job, file: AnswerFile, subset: bool) -> Job:
    """The job with the file's answers, after a warning of each that does not fit."""
    matched = match_answers(file, planned.task)
    _warn_of_mismatches(matched, file.path, subset)
    return with_answers(planned, matched, only_answered=subset)


def _warn_of_mismatches(matched: Matched, file: Path, subset: bool) -> None:
    if matched.unmatched:
        lines = _listed(_ranges(matched.unmatched))
        log.warning("%d rows of %s match no item, and are left out: lines %s.", len(matched.unmatched), file, lines)
    if matched.duplicates:
        lines = _listed(_ranges(matched.duplicates))
        log.info(
            "%d rows of %s are duplicates, of which the worst counts: lines %s.", len(matched.duplicates), file, lines
        )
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
