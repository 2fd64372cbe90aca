import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.results.calibration import Calibration
    from helm_flames.results.runs import Run
    from helm_flames.running.labelled_files import Measurement

log = logging.getLogger(__name__)


def calibrate(
    files: Annotated[list[Path] | None, Argument(help="Labels to store; or, with --judge, labelled answers.")] = None,
    model: o.OneModel = None,
    benchmark: Annotated[str | None, Option(help="Only this benchmark; with --judge, whose rubrics to use.")] = None,
    judge: Annotated[str | None, Option(help="Measure this judge on the files' prompts, responses and labels.")] = None,
    label_column: Annotated[str | None, Option(help="With --judge: the column that holds people's labels.")] = None,
    concurrency: o.Concurrency = None,
    fresh: o.Fresh = None,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Measure a judge against people's labels."""
    if not judge:
        _calibrate_runs(files or [], model, benchmark, suite, output_path, as_json)
        return
    if not files or not benchmark:
        raise HelmFlamesError("To measure a judge, name the labelled files and the --benchmark whose rubrics to use.")
    import asyncio

    from helm_flames.api.options import settings_of
    from helm_flames.harness.deployments import open_session
    from helm_flames.running.labelled_files import measure_judge
    from helm_flames.running.project import find_project

    settings = settings_of(output_path, find_project(config), concurrency, fresh=fresh)

    async def measure() -> "Measurement":
        async with open_session(settings, local_path) as session:
            return await measure_judge(session, files, benchmark, judge, label_column, output_path)

    _print_measurement(asyncio.run(measure()), as_json)


def _print_measurement(result: "Measurement", as_json: bool) -> None:
    from helm_flames.cli import views

    if as_json:
        views.print_json(result)
    else:
        views.say(f"{result.judge} against people; {result.ungraded:,} of {result.rows:,} rows got no verdict", "bold")
        views.print_agreement(result.people, "people", "judge")
        if result.annotators:
            views.say("\nThe two annotators against each other", "bold")
            views.print_agreement(result.annotators, "first", "second", against_people=False)
    if not result.complete:
        raise Exit(ExitStatus.INCOMPLETE)


def _calibrate_runs(
    files: Sequence[Path], model: str | None, benchmark: str | None, suite: str, output_path: Path, as_json: bool
) -> None:
    from dataclasses import asdict

    from helm_flames.cli import views
    from helm_flames.results import calibration, label_files, labels
    from helm_flames.results.samples import with_labels
    from helm_flames.results.suites import load_suite, named, narrowed

    runs = narrowed(named(load_suite(suite, output_path), model), benchmark)
    read = [label_files.read_labels(path, runs) for path in files]  # A mistake in any file stores none of them.
    label_files.check_no_conflict(read)
    for file in read:
        log.info("Stored %d labels in %s", len(file.labels), labels.save_labels(file.run, file.labels, file.path))
    with_new_labels = {file.run.path for file in read}
    labelled = [with_labels(run) if run.path in with_new_labels else run for run in runs if labels.has_labels(run)]
    if not labelled:
        raise HelmFlamesError(
            "No run here has labels. Draw a sample with `helm-flames review`, and name the saved file."
        )
    results = {run: calibration.calibrate(run) for run in labelled}
    if as_json:
        views.print_json(
            [{"run": run.name, "model": run.model, "judge": run.judge, **asdict(each)} for run, each in results.items()]
        )
        return
    for run, result in results.items():
        _print_calibration(run, result)


def _print_calibration(run: "Run", result: "Calibration") -> None:
    from helm_flames.cli import views
    from helm_flames.reports.rendering import percent
    from helm_flames.results.corrections import FEWEST_LABELS

    views.say(f"{run.name}: {run.judge} against people", "bold")
    if result.random:
        views.say("Randomly drawn labels. Rates are weighted back to the whole run; the table has plain counts.")
        views.print_agreement(result.random, "people", "judge")
        rows = []
        for name, corrected in result.corrected.items():
            measure, judged = run.measures[name], run.figures[name]
            title = measure.title(measure.label.en)
            rows.append([title, percent(judged.value), views.with_interval(corrected), corrected.n])
        if rows:
            views.say("\nCorrected for the judge's errors")
            views.print_table(["", "judge %", "corrected (95%)", "labels"], rows)
        else:
            views.say(f"\nA correction takes at least {FEWEST_LABELS} labels.")
    if result.other:
        views.say("Labels that were not randomly drawn, or were skipped among, count for agreement only.")
        views.print_agreement(result.other, "people", "judge")
    views.say()
