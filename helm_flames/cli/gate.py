from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option
from typer.core import TyperCommand

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus

if TYPE_CHECKING:
    from helm_flames.reports.gate_words import CheckLine


def gate(
    policy: Annotated[Path, Argument(help="The policy, in YAML.")],
    model: o.OneModel = None,
    judge: o.JudgeFilter = None,
    baseline: Annotated[
        str | None, Option(help="For every no_regression: SUITE, SUITE:MODEL, or previous for the suite before this.")
    ] = None,
    junit: Annotated[Path | None, Option(help="Write the checks as JUnit XML.")] = None,
    markdown: Annotated[Path | None, Option(help="Write the checks as Markdown.")] = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Pass or fail against a policy, for CI.

    Without --model, every model in the suite but the baselines must pass.
    """
    from helm_flames.cli import views

    # An earlier run's files may say that all passed. They go first, in case this process is killed.
    _write_unfinished("The gate has not finished.", junit, markdown, policy)
    try:
        checks = _decide(policy, model, judge, baseline, suite, output_path)
        _write(checks, junit, markdown)
    except Exception as error:
        _write_unfinished(f"Error: {error}", junit, markdown, policy)
        raise
    failed = sum(not check.passed for check in checks)
    if as_json:
        views.print_json({"passed": not failed, "checks": [check.to_json() for check in checks]})
    else:
        for check in checks:
            mark, style = ("pass", None) if check.passed else ("FAIL", "bold red")
            views.say(f"{mark}  {check.model}  {check.condition}", style)
            views.say(f"      {check.detail}")
        summary = f"Failed: {failed} of {len(checks)} checks." if failed else f"Passed all {len(checks)} checks."
        views.say(f"\n{summary}", "bold")
    if failed:
        raise Exit(ExitStatus.CHECK_FAILED)


def _decide(
    policy: Path, model: str | None, judge: str | None, baseline: str | None, suite: str, output_path: Path
) -> list["CheckLine"]:
    from helm_flames.decisions.gate import Baseline, Gate, with_baselines
    from helm_flames.decisions.policy import read_policy
    from helm_flames.errors import HelmFlamesError
    from helm_flames.reports.gate_words import describe
    from helm_flames.results.suites import Suites, load_suite, narrowed

    runs = narrowed(load_suite(suite, output_path), judge=judge)
    given = None
    if baseline is not None:
        named_suite, _, named_model = baseline.partition(":")
        if not named_suite:  # An unset variable in a CI job must not bring back the policy's baseline.
            raise HelmFlamesError("--baseline names no suite.")
        given = Baseline(named_suite, named_model or None)
    suites = Suites(suite, output_path)
    conditions = with_baselines(read_policy(policy, runs), given, suites)
    return [describe(check) for check in Gate(conditions, suite, runs, suites).check(model)]


def _write(checks: Sequence["CheckLine"], junit: Path | None, markdown: Path | None) -> None:
    """Tries both files, so that a fault in one leaves no stale copy of the other."""
    from helm_flames.files import write_file
    from helm_flames.reports.gate_files import gate_markdown, junit_xml

    try:
        if junit:
            write_file(junit, junit_xml(checks))
    finally:
        if markdown:
            write_file(markdown, gate_markdown(checks))


def _write_unfinished(cause: str, junit: Path | None, markdown: Path | None, policy: Path | None) -> None:
    from helm_flames.errors import HelmFlamesError
    from helm_flames.reports.gate_files import unfinished

    if policy and policy.resolve() in [path.resolve() for path in (junit, markdown) if path]:
        raise HelmFlamesError(f"{policy} is the policy. Name another file for the results.")
    _write(unfinished(cause), junit, markdown)


class Command(TyperCommand):
    """A mistake on the command line is an error of the gate too, and must leave no earlier result standing."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = list(args)
        try:
            return super().parse_args(ctx, args)
        except Exit:  # After --help.
            raise
        except Exception as error:
            lenient = self.context_class(self, resilient_parsing=True, ignore_unknown_options=True)
            values, _, _ = self.make_parser(lenient).parse_args(given)
            # With no policy on the line, what follows --junit may be the policy. That must not be overwritten.
            names = [values.get(key) for key in ("junit", "markdown")]
            junit, markdown = (Path(name) if isinstance(name, str) and not _is_yaml(name) else None for name in names)
            _write_unfinished(f"Error: {error}", junit, markdown, policy=None)
            raise


def _is_yaml(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))
