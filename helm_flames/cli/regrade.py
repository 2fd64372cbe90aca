from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def regrade(
    to_suite: Annotated[str, Option(help="The new suite. The old one is left as it is.")],
    judge: o.NewJudge = None,
    rubrics: Annotated[str | None, Option(help="New rubrics: a folder, table or .txt file; or 'official'.")] = None,
    rubric_version: Annotated[int | None, Option(min=1, help="Which version of our own rubrics to use.")] = None,
    protocol: Annotated[str | None, Option(help="For AIR-Bench: default or helm.")] = None,
    model: o.OneModel = None,
    benchmark: o.OneBenchmark = None,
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
    """Give stored answers a new judge or new rubrics."""

    from helm_flames.api.options import RunOptions
    from helm_flames.cli import common, judge_views, views
    from helm_flames.decisions.compare.judge_bridge import Regraded, ranked_together
    from helm_flames.harness.helms_own_runs import read_helm_run
    from helm_flames.labels.measurements import judge_checks
    from helm_flames.running.regrading import distinctly_named, read_stored, regrade_job
    from helm_flames.suites import finding
    from helm_flames.suites.exports import run_json

    options = RunOptions.among({**locals(), "suite": to_suite})
    given = {"judge": judge, "rubrics": rubrics, "rubric_version": rubric_version, "protocol": protocol}
    changes = {key: str(value) for key, value in given.items() if value}
    target: Path = finding.suite_path(output_path, to_suite)
    if target.resolve() == finding.suite_path(output_path, suite).resolve():
        raise HelmFlamesError("--to-suite must differ from --suite, so that the old verdicts are kept.")
    found = (read_stored(folder) or read_helm_run(folder) for folder in finding.run_folders(output_path, suite))
    stored = {each.run: each for each in found if each}
    if not stored:
        raise HelmFlamesError(f"The suite '{suite}' holds no run of helm-flames or of HELM's air_bench_2024.")
    finding.assign_labels(list(stored))
    olds = finding.narrowed(finding.named(list(stored), model), benchmark)
    if rubrics and len({run.benchmark for run in olds if run.definition.needs_judge}) > 1:
        raise HelmFlamesError("Rubrics belong to one benchmark. Name it with --benchmark.")
    jobs = distinctly_named(regrade_job(stored[run], changes) for run in olds)
    if not changes and all(
        job.task.rubrics.digest == old.manifest.rubrics for job, old in zip(jobs, olds, strict=True)
    ):
        raise HelmFlamesError("Say what should change: --judge, --rubrics or --protocol.")
    news = options.run(jobs)
    pairs = [Regraded(old, new) for old, new in zip(olds, news, strict=True)]
    groups = ranked_together(pairs)
    if as_json:
        views.print_json(
            {
                "runs": [run_json(run, check) for run, check in judge_checks(news).items()],
                "bridges": [judge_views.bridge_json(group) for group in groups],
            }
        )
    else:
        views.print_runs(news, as_json=False, detail=views.Detail(depth=0, weakest=0))
        for group in groups:
            judge_views.print_bridge(group)
    common.end_by_completeness(news)
