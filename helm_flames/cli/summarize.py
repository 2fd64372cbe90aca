import contextlib
import shlex
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o


def summarize(
    view: Annotated[bool, Option("--view", help="Then serve the viewer, to this machine alone.")] = False,
    port: o.Port = 0,
    show_withheld: o.ShowWithheld = False,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    verbose: Annotated[bool, Option("--verbose", help="Show HELM's log.")] = False,
) -> None:
    """Prepare a suite for HELM's own viewer."""
    from helm_flames.cli.views import announce_page, say
    from helm_flames.harness.summary import summarize_suite
    from helm_flames.suites.finding import load_suite, suite_path

    runs = load_suite(suite, output_path)
    schema = summarize_suite(runs, output_path, suite, verbose)
    say(f"Summarized {len(runs)} runs, with the schema {schema}.")
    if view:
        import asyncio

        from helm_flames.harness.viewer import Viewer

        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(Viewer(suite_path(output_path, suite), show_withheld).serve(port, announce_page))
    else:
        command = ["helm-flames", "summarize", "--view", "--suite", suite, "-o", str(output_path)]
        say(f"View them on this machine with: {shlex.join(command)}")
