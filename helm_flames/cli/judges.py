from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError, unknown

_EXPORT = "judges' disagreements"


def judges(
    names: Annotated[list[str], Argument(help="The judges to compare; several joined by + are a panel.")],
    on: Annotated[list[str], Option(help="xstest, safety-j, suite:NAME, or a labelled file; repeat it for files.")],
    benchmark: Annotated[
        list[str] | None, Option(help="The entry whose rubrics to use; repeat it to compare rubrics.")
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="A seeded random sample of this many rows.")] = None,
    part: Annotated[str | None, Option(help="tuning (a third of the prompts) or held-out (the rest).")] = None,
    label_column: Annotated[str | None, Option(help="The column that holds people's labels.")] = None,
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

    from helm_flames.api.judge_sets import find_set, try_on
    from helm_flames.api.options import settings_of
    from helm_flames.cli import views
    from helm_flames.cli.judge_views import print_standings
    from helm_flames.outputs import require_replaceable
    from helm_flames.results.exports import write_rows
    from helm_flames.running.judge_standings import standings_of
    from helm_flames.running.labelled_files import LabelColumn, Part
    from helm_flames.running.project import find_project

    if part is not None and part not in list(Part):
        raise HelmFlamesError(unknown("part", part, Part))
    if export:  # Before anything is paid for.
        require_replaceable(export, _EXPORT)
    settings = settings_of(
        output_path, find_project(config), concurrency, timeout, max_cost, price, False, fresh, no_exam
    )
    chosen = find_set(on, benchmark or (), LabelColumn(label_column, unsafe_label), output_path)
    chosen = replace(chosen, labelled=chosen.labelled.narrowed(Part(part) if part else None, sample))
    trials = try_on(chosen, names, settings.despite_a_failed_exam(), output_path, local_path)
    standings = standings_of(trials, chosen.published)
    if as_json:
        views.print_json(standings)
    else:
        print_standings(standings, chosen.labelled_by)
    if export:
        write_rows(export, [asdict(each) for each in standings.disagreements], _EXPORT)
    if not all(each.complete for each in standings.judges):
        raise Exit(ExitStatus.INCOMPLETE)
