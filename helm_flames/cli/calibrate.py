from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def calibrate(
    files: Annotated[list[Path] | None, Argument(help="Filled review sheets or pages, or tables of labels.")] = None,
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    unsafe_label: o.UnsafeLabel = None,
    suite: Annotated[
        str | None, Option(help="By default the one that the files were drawn from, or else `default`.")
    ] = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Store people's labels, and measure the judge against them."""
    from helm_flames.cli import label_views, views
    from helm_flames.labels.at_hand import with_labels
    from helm_flames.labels.store import LabelStore
    from helm_flames.labels.tables import runs_sampled_in, store_tables
    from helm_flames.suites.finding import load_suite, named, narrowed

    folders = runs_sampled_in(files, output_path) if files and suite is None else []
    places = [(each.parent.name, each.parents[2]) if each else ("default", output_path) for each in folders]
    places = places or [(suite or "default", output_path)]
    runs = narrowed(named([run for place in dict.fromkeys(places) for run in load_suite(*place)], model), benchmark)
    if files:
        store_tables(files, runs, unsafe_label)
        store = LabelStore(output_path)
        runs = [with_labels(run, store) for run in runs]
    labelled = [run for run in runs if run.people.has_labelled]
    if not labelled:
        raise HelmFlamesError(
            "No run here has labels. Draw a sample with `helm-flames review`, and name the saved file."
        )
    if as_json:
        views.print_json([label_views.labels_json(run) for run in labelled])
        return
    for run in labelled:
        label_views.print_labels(run)
