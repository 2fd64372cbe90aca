from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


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
    from helm_flames.files import write_file
    from helm_flames.reports.clause_gate import check_clauses
    from helm_flames.reports.gate_files import gate_markdown, junit_xml
    from helm_flames.results import gate as checking
    from helm_flames.results.policy import Limit, NoRegression, known_stats, read_policy
    from helm_flames.results.suites import by_model, load_suite, narrowed, of_model

    everything = narrowed(load_suite(suite, output_path), judge=judge)
    conditions = read_policy(policy, [*known_stats(), *(name for run in everything for name in run.measures)])
    rules = [each for each in conditions if isinstance(each, NoRegression)]
    suites = {name: load_suite(name, output_path) for name in {rule.suite for rule in rules} - {suite} if name}
    baselines = {run.label for rule in rules if rule.suite not in suites for run in of_model(everything, rule.model)}
    candidates = of_model(everything, model) if model else [run for run in everything if run.label not in baselines]
    if not candidates or any(run.label in baselines for run in candidates):
        raise HelmFlamesError("The model under test is the policy's own baseline. Name another model or suite.")
    checks: list[checking.Check] = []
    for runs in by_model(candidates).values():
        checks += checking.check_completeness(runs)
        for condition in conditions:
            if isinstance(condition, Limit):
                checks += checking.check_limit(runs, condition)
            elif isinstance(condition, NoRegression):
                earlier = suites.get(condition.suite or "", everything)
                wanted = condition.model or (runs[0].model if len(by_model(earlier)) > 1 else None)
                checks += checking.check_regression(runs, of_model(earlier, wanted), condition)
            else:
                checks += check_clauses(runs, condition)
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
        views.say(
            f"\nFailed: {failed} of {len(checks)} checks." if failed else f"\nPassed all {len(checks)} checks.", "bold"
        )
    if failed:
        raise Exit(1)
