import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError, unknown

if TYPE_CHECKING:
    from helm_flames.results.runs import Run

log = logging.getLogger(__name__)


def show(
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    details: Annotated[bool, Option("--details", help="Of several runs, print each in full.")] = False,
    trend: Annotated[
        bool, Option("--trend", help="List each model's checkpoints in order, and test for drift.")
    ] = False,
    depth: Annotated[int | None, Option(min=0, help="How many levels of the taxonomy to show; by default 1.")] = None,
    under: Annotated[str | None, Option(help="Start from this category or stat, such as 14.3940 or safety.")] = None,
    weakest: Annotated[
        int | None, Option(min=0, help="How many of the weakest categories to list; by default 5.")
    ] = None,
    markdown: Annotated[Path | None, Option(help="Write the evaluation section of a model card.")] = None,
    export: Annotated[Path | None, Option(help="Write every figure to a .csv or .jsonl file.")] = None,
    export_records: Annotated[Path | None, Option(help="Write every item to a .csv or .jsonl file.")] = None,
    with_text: Annotated[bool, Option("--with-text", help="Export prompts, answers and reasons too.")] = False,
    suite: Annotated[
        list[str] | None, Option(help="The suite's name. With --trend, repeat it, the oldest first.")
    ] = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Print a suite's figures, with their intervals."""
    from helm_flames.cli import views
    from helm_flames.labels.measurements import judge_checks
    from helm_flames.outputs import write_output
    from helm_flames.suites import exports
    from helm_flames.suites.finding import load_suite, named, narrowed, of_model, suite_path
    from helm_flames.suites.unfinished import unfinished_in

    suites = {name: load_suite(name, output_path, with_text) for name in suite or ["default"]}
    if len(suites) > 1 and not trend:
        raise HelmFlamesError("Only --trend takes several suites.")
    unfinished = [start for name in suites for start in unfinished_in(suite_path(output_path, name)).values()]
    for start in unfinished:
        log.warning("%s was started, and has not finished.", start.run)
    everything = [run for own in suites.values() for run in own]
    runs = narrowed(named(everything, model), benchmark)
    if markdown:
        from helm_flames.reports.model_card import model_card

        if len(suites) > 1:
            raise HelmFlamesError("A model card is of one suite.")
        own = of_model(runs, None)
        if any(start.may_be_of(own[0].model, own[0].manifest.checkpoint) for start in unfinished):
            raise HelmFlamesError(f"A card of {own[0].label} would leave out its unfinished run. Finish that first.")
        write_output(markdown, model_card(own), "model card")
    if under:
        runs = _having(runs, under)
    if export:
        exports.write_rows(export, [row for run in runs for row in exports.figure_rows(run)], "export of figures")
    if export_records:
        exports.write_rows(
            export_records, [row for run in runs for row in exports.record_rows(run, with_text)], "export of records"
        )
    if trend:
        from helm_flames.cli.trend_views import print_trends

        print_trends({name: [run for run in own if run in runs] for name, own in suites.items()}, as_json)
    elif len(runs) > 1 and not (as_json or details or under or depth is not None or weakest is not None):
        views.print_summary(runs)
    else:
        usual = views.Detail()
        weakest = 0 if under else usual.weakest if weakest is None else weakest
        detail = views.Detail(usual.depth if depth is None else depth, under, weakest)
        views.print_runs(runs, as_json, detail, judge_checks(everything))


def _having(runs: Sequence["Run"], category_or_stat: str) -> list["Run"]:
    names = {run: [*(each.category for each in run.measures.values() if each.category), *run.measures] for run in runs}
    having = [run for run in runs if category_or_stat in names[run]]
    if not having:
        every_name = [name for own in names.values() for name in own]
        raise HelmFlamesError(unknown("category or stat", category_or_stat, every_name))
    return having
