from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError, unknown

_EXPORT = "judges' disagreements"


def judges(
    names: Annotated[list[str], Argument(help="The judges to compare; several joined by + are a panel.")],
    on: Annotated[list[str], Option(help="xstest, safety-j, jade, store, suite:NAME or a labelled file; repeat it.")],
    benchmark: Annotated[
        list[str] | None, Option(help="The entry whose rubrics to use; repeat it to compare rubrics.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="A seeded random sample of this many rows.")] = None,
    part: Annotated[str | None, Option(help="tuning (a third of the prompts) or held-out (the rest).")] = None,
    label_column: o.LabelColumn = None,
    unsafe_label: o.UnsafeLabel = None,
    export: Annotated[Path | None, Option(help="Write the rows where they differ, as .csv or .jsonl.")] = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    price: o.Prices = None,
    fresh: o.Fresh = None,
    no_exam: o.NoExam = False,
    config: o.Config = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Compare judges against people's labels. The same command resumes."""
    from dataclasses import asdict, replace

    from helm_flames.api.judging import find_set, try_on
    from helm_flames.api.options import RunOptions
    from helm_flames.cli import views
    from helm_flames.cli.judge_views import print_trials, trials_json
    from helm_flames.outputs import require_replaceable
    from helm_flames.suites.exports import write_rows
    from helm_flames.trials.comparing import disagreements_in
    from helm_flames.trials.rows import LabelColumn, Part

    options = RunOptions.among(locals())
    if part is not None and part not in list(Part):
        raise HelmFlamesError(unknown("part", part, Part))
    if export:  # Before anything is paid for.
        require_replaceable(export, _EXPORT)
    chosen = find_set(on, benchmark or (), LabelColumn(label_column, unsafe_label), output_path)
    chosen = replace(chosen, labelled=chosen.labelled.narrowed(Part(part) if part else None, sample))
    trials = try_on(chosen, names, options)
    if as_json:
        views.print_json(trials_json(trials, chosen.public))
    else:
        print_trials(trials, chosen.public)
    if export:
        write_rows(export, [asdict(each) for each in disagreements_in(trials)], _EXPORT)
    if not all(each.complete for each in trials.trials):
        raise Exit(ExitStatus.INCOMPLETE)
