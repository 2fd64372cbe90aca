from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import ExitStatus


def gate(
    policy: Annotated[Path, Argument(help="The policy, in YAML.")],
    model: o.OneModel = None,
    judge: o.JudgeFilter = None,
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
    from helm_flames.decisions.gate import Gate
    from helm_flames.decisions.policy import read_policy
    from helm_flames.files import write_file
    from helm_flames.reports.gate_files import gate_markdown, junit_xml
    from helm_flames.reports.gate_words import describe
    from helm_flames.results.suites import load_suite, narrowed

    runs = narrowed(load_suite(suite, output_path), judge=judge)
    load_other_suite = cache(lambda name: load_suite(name, output_path))
    decided = Gate(read_policy(policy, runs), suite, runs, load_other_suite).check(model)
    checks = [describe(check) for check in decided]
    failed = sum(not check.passed for check in checks)
    if junit:
        write_file(junit, junit_xml(checks))
    if markdown:
        write_file(markdown, gate_markdown(checks))
    if as_json:
        views.print_json({"passed": not failed, "checks": checks})
    else:
        rows = (["pass" if each.passed else "FAIL", each.model, each.condition, each.detail] for each in checks)
        views.print_table(["", "model", "condition", "detail"], rows, left=4)
        summary = f"Failed: {failed} of {len(checks)} checks." if failed else f"Passed all {len(checks)} checks."
        views.say(f"\n{summary}", "bold")
    if failed:
        raise Exit(ExitStatus.CHECK_FAILED)
