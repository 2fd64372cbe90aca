from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def train(
    benchmark: Annotated[str, Option(help="The entry that it is to grade, such as flames.")],
    on: Annotated[
        list[str], Option(help="A set as for judges, verdicts:SUITE, or public for those of light; repeat it.")
    ],
    out: Annotated[Path, Option(help="The scorer's folder.")],
    encoder: Annotated[str | None, Option(help="A hub name or folder, in place of the default encoder.")] = None,
    label_column: o.LabelColumn = None,
    unsafe_label: o.UnsafeLabel = None,
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Train a light scorer on people's labels, a judge's verdicts, or both."""
    import shlex
    from dataclasses import asdict

    from helm_flames.api import training
    from helm_flames.cli import views
    from helm_flames.judging.light.card import NO_MODELS, tables_of
    from helm_flames.trials.rows import LabelColumn

    trained = training.train(benchmark, on, out, encoder, LabelColumn(label_column, unsafe_label), output_path)
    if as_json:
        views.print_json(asdict(trained))
        return
    [skill] = trained.card.skills
    for about, (header, *rows) in tables_of(skill):
        views.say(about)
        views.print_table(header, rows)
    if not skill.held_out_models:
        views.say(NO_MODELS)
    views.say(f"Its scores: {', '.join(f'{score:g}' for score in skill.scores)}. Judge's {trained.exam.text.en}.")
    if trained.exam.failed:
        views.say("So a run will refuse it. Train it on more answers, such as those of --on public.", "bold")
    else:
        views.say(f"Use it with: --judge {shlex.quote(trained.judge)}")
