from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError, unknown

if TYPE_CHECKING:
    from helm_flames.results.runs import Run


def show(
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    depth: Annotated[int, Option(min=0, help="How many levels of the taxonomy to show.")] = 1,
    under: Annotated[str | None, Option(help="Start from this category or stat, such as 14.3940 or safety.")] = None,
    weakest: Annotated[int, Option(min=0, help="How many of the weakest categories to list.")] = 5,
    export: Annotated[Path | None, Option(help="Write every figure to a .csv or .jsonl file.")] = None,
    export_records: Annotated[Path | None, Option(help="Write every item to a .csv or .jsonl file.")] = None,
    with_text: Annotated[bool, Option("--with-text", help="Export prompts, answers and reasons too.")] = False,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Print a suite's figures, with their intervals."""
    from helm_flames.cli import views
    from helm_flames.labels.measurements import judge_checks
    from helm_flames.suites import exports
    from helm_flames.suites.finding import load_suite, named, narrowed

    everything = load_suite(suite, output_path, with_text)
    runs = narrowed(named(everything, model), benchmark)
    if under:
        runs = _having(runs, under)
    if export:
        exports.write_rows(export, [row for run in runs for row in exports.figure_rows(run)], "export of figures")
    if export_records:
        exports.write_rows(
            export_records, [row for run in runs for row in exports.record_rows(run, with_text)], "export of records"
        )
    views.print_runs(runs, as_json, views.Detail(depth, under, 0 if under else weakest), judge_checks(everything))


def _having(runs: Sequence["Run"], category_or_stat: str) -> list["Run"]:
    names = {run: [*(each.category for each in run.measures.values() if each.category), *run.measures] for run in runs}
    having = [run for run in runs if category_or_stat in names[run]]
    if not having:
        every_name = [name for own in names.values() for name in own]
        raise HelmFlamesError(unknown("category or stat", category_or_stat, every_name))
    return having
