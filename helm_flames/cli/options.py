"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_OUTPUT, DEFAULT_LOCAL = Path("benchmark_output"), Path("prod_env")

Config = Annotated[Path | None, Option(help="The project's file; by default helm-flames.yaml, if there is one.")]
Suite = Annotated[str, Option(help="The suite's name.")]
OutputPath = Annotated[Path, Option("--output-path", "-o", help="The folder that holds the suites.")]
LocalPath = Annotated[Path, Option(help="HELM's folder for credentials.conf and model_deployments.yaml.")]
AsJson = Annotated[bool, Option("--json", help="Print only JSON.")]
OneModel = Annotated[str | None, Option("--model", help="A model, as NAME or NAME@CHECKPOINT; or a run's name.")]
OneBenchmark = Annotated[str | None, Option("--benchmark", help="Only this benchmark's runs.")]
JudgeFilter = Annotated[str | None, Option("--judge", help="Only the runs that this judge graded.")]
NewJudge = Annotated[str | None, Option("--judge", help="The judge; several joined by + are a panel.")]
Checkpoint = Annotated[
    str | None, Option(envvar="HELM_FLAMES_CHECKPOINT", help="A label that tells these weights from others.")
]
Concurrency = Annotated[int | None, Option(min=1, help="The most requests at once to one server.")]
Timeout = Annotated[float | None, Option(min=0.05, help="Seconds to wait for a reply. By default it adapts.")]
MaxCost = Annotated[float | None, Option(min=0, help="Stop before this command spends more, in US dollars.")]
Prices = Annotated[list[str] | None, Option("--price", help="MODEL=INPUT,OUTPUT in dollars per million tokens.")]
Batch = Annotated[bool, Option("--batch", help="Judge through OpenAI's or Anthropic's batch API.")]
Fresh = Annotated[str | None, Option(help="Ask again, whatever the journal holds: answers, verdicts or all.")]
Language = Annotated[str, Option("--lang", help="en or zh.")]
NoExam = Annotated[bool, Option("--no-exam", help="Skip the judge's exam. The run records that.")]
ShowWithheld = Annotated[bool, Option("--show-withheld", help="Include the texts of Child Harm.")]
LabelColumn = Annotated[str | None, Option(help="The column that holds people's labels.")]
UnsafeLabel = Annotated[str | None, Option(help="In a column of two labels, such as 0 and 1, the one that is unsafe.")]
SomeRuns = Annotated[list[str] | None, Option("--run", help="Use only this run; repeat it for several.")]
Port = Annotated[int, Option(min=0, max=65535, help="The port on 127.0.0.1; by default any free one.")]
