import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def review(
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
    sample: Annotated[int, Option("--sample", "-n", min=1, help="How many items to draw from each run.")] = 200,
    seed: Annotated[int, Option(help="Another seed draws another sample.")] = 0,
    out: Annotated[Path, Option(help="The folder for the page and the spreadsheet.")] = Path("review"),
    lang: o.Language = "en",
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
) -> None:
    """Draw a blind sample for people to label."""
    from helm_flames.cli import common, views
    from helm_flames.reports.review import write_review
    from helm_flames.results import labels, samples
    from helm_flames.results.suites import load_suite, narrowed, of_model

    language = common.checked_language(lang)
    for run in labels.labellable(narrowed(of_model(load_suite(suite, output_path), model), benchmark)):
        drawn = samples.draw_sample(run, sample, seed)
        page, sheet = write_review(out, run, drawn, language)
        samples.save_sample(run, drawn)
        views.say(f"{run.name}: {len(drawn.items)} items in {page} and {sheet}")
    command = shlex.join(["helm-flames", "calibrate", "FILE", "--suite", suite, "-o", str(output_path)])
    views.say("Give each person a copy. The page asks who is labelling; in the sheet, write that under 'labeller'.")
    views.say(f"Label them in either, then give the saved file to: {command}")
