import shlex
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def summarize(
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    verbose: Annotated[bool, Option("--verbose", help="Show HELM's log.")] = False,
) -> None:
    """Prepare a suite for helm-server."""
    from helm_flames.cli.views import say
    from helm_flames.harness.summary import summarize_suite
    from helm_flames.suites.finding import load_suite

    runs = load_suite(suite, output_path)
    schema = summarize_suite(runs, output_path, suite, verbose)
    say(f"Summarized {len(runs)} runs, with the schema {schema}.")
    say(f"Browse them with: {shlex.join(['helm-server', '--suite', suite, '-o', str(output_path)])}")
