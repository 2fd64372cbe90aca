from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from helm_flames.cli import options as o


def grade(
    file: Annotated[Path, Argument(help="A table of answers, another tool's log, or batch output.")],
    benchmark: Annotated[str, Option(help="The run entry that they answer, such as flames.")],
    model: Annotated[str, Option(help="A name for the model that gave them.")],
    judge: o.NewJudge = None,
    requests: Annotated[Path | None, Option(help="For batch output: the batch's input file.")] = None,
    prompt_column: Annotated[str | None, Option(help="Where the prompts are, such as doc.question.")] = None,
    response_column: Annotated[str | None, Option(help="Where the model's answers are.")] = None,
    answers_as: Annotated[str | None, Option(help="The model's name in the file, if that is another.")] = None,
    subset: Annotated[bool, Option("--subset", help="Leave unanswered items out, instead of failing them.")] = False,
    checkpoint: o.Checkpoint = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    price: o.Prices = None,
    batch: o.Batch = False,
    fresh: o.Fresh = None,
    no_exam: o.NoExam = False,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Grade answers made elsewhere into an ordinary run."""
    from helm_flames.answers.importing import AnswerFile
    from helm_flames.api.grading import answered
    from helm_flames.api.options import RunOptions
    from helm_flames.cli import common, views
    from helm_flames.project.planning import plan_grading

    options = RunOptions.among(locals())
    planned = plan_grading(benchmark, model, judge, checkpoint, options.project)
    job = answered(planned, AnswerFile(file, answers_as or model, requests, prompt_column, response_column), subset)
    runs = options.run([job])
    views.print_runs(runs, as_json)
    common.end_by_completeness(runs)
