from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option
from typer.core import TyperCommand

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus, HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.reports.gate.words import CheckLine


def gate(
    policy: Annotated[str | None, Argument(help="The policy, in YAML; by default the project's conditions.")] = None,
    model: o.OneModel = None,
    judge: o.JudgeFilter = None,
    baseline: Annotated[
        str | None,
        Option(help="For every no_regression: SUITE, SUITE:MODEL, previous for the last that passed, or none."),
    ] = None,
    junit: Annotated[Path | None, Option(help="Write the checks as JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(help="Write the checks as Markdown.")] = None,
    details: Annotated[bool, Option("--details", help="Explain every check, passed or failed.")] = False,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Pass or fail against a policy, for CI.

    Without --model, every model in the suite but the baselines must pass.
    """
    from helm_flames.api import gating
    from helm_flames.cli import views

    checks = gating.gate(
        policy,
        model=model,
        judge=judge,
        baseline=baseline,
        junit=junit,
        markdown=markdown,
        config=config,
        suite=suite,
        output_path=output_path,
    ).checks
    passed = all(check.passed for check in checks)
    if as_json:
        views.print_json({"passed": passed, "checks": [check.to_json() for check in checks]})
    else:
        print_checks(checks, details)
    if not passed:
        raise Exit(ExitStatus.CHECK_FAILED)


def print_checks(checks: "Sequence[CheckLine]", details: bool = False) -> None:
    from helm_flames.cli import views
    from helm_flames.reports.gate.table import GateTable

    table = GateTable(checks)
    views.say(f"Gate on {', '.join(table.models)}", "bold")
    views.print_table(table.headers, table.rows, left=len(table.headers), alarming=len(table.failed))
    for judge in table.judges:
        views.say(judge)
    for check in sorted(checks, key=lambda check: check.passed) if details else table.explained:
        views.say(f"\n{check.mark}  {table.title_of(check)}", None if check.passed else "bold red")
        views.say(f"      {check.detail}")
        if check.failures:
            views.say(f"      See why: {check.failures}")
    if table.notes and not details:
        views.say()
        for note in table.notes:
            views.say(f"Note: {note}")
    views.say(f"\n{table.summary}", "bold")


class Command(TyperCommand):
    """A mistake on the command line is an error of the gate too, and must leave no earlier result standing."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exit:  # After --help.
            raise
        except Exception as error:
            from helm_flames.reports.gate.files import write_unfinished

            lenient = self.context_class(self, resilient_parsing=True, ignore_unknown_options=True)
            values, _, _ = self.make_parser(lenient).parse_args(given)
            names = [values.get(key) for key in ("junit", "markdown")]
            junit, markdown = (Path(name) if isinstance(name, str) else None for name in names)
            with suppress(HelmFlamesError):  # A file that is not ours holds no earlier result.
                write_unfinished(f"Error: {error}", junit, markdown)
            raise
