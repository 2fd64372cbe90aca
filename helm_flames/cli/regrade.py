from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.decisions.judge_bridge import JudgeBridge

_FINER_SHIFTS = 10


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

    from helm_flames.api.options import settings_of
    from helm_flames.cli import common, views
    from helm_flames.decisions.judge_bridge import Regraded, bridges
    from helm_flames.harness.job_runs import run_jobs
    from helm_flames.harness.legacy import read_helm_run
    from helm_flames.results import suites
    from helm_flames.results.exports import run_json
    from helm_flames.results.judge_checks import judge_checks
    from helm_flames.running.project import find_project
    from helm_flames.running.regrading import distinctly_named, read_stored, regrade_job

    given = {"judge": judge, "rubrics": rubrics, "rubric_version": rubric_version, "protocol": protocol}
    changes = {key: str(value) for key, value in given.items() if value}
    target: Path = suites.suite_path(output_path, to_suite)
    if target.resolve() == suites.suite_path(output_path, suite).resolve():
        raise HelmFlamesError("--to-suite must differ from --suite, so that the old verdicts are kept.")
    found = (read_stored(folder) or read_helm_run(folder) for folder in suites.run_folders(output_path, suite))
    stored = {each.run: each for each in found if each}
    if not stored:
        raise HelmFlamesError(f"The suite '{suite}' holds no run of helm-flames or of HELM's air_bench_2024.")
    suites.assign_labels(list(stored))
    olds = suites.narrowed(suites.named(list(stored), model), benchmark)
    if rubrics and len({run.benchmark for run in olds if run.definition.needs_judge}) > 1:
        raise HelmFlamesError("Rubrics belong to one benchmark. Name it with --benchmark.")
    jobs = distinctly_named(regrade_job(stored[run], changes) for run in olds)
    if not changes and all(
        job.task.rubrics.digest == old.manifest.rubrics for job, old in zip(jobs, olds, strict=True)
    ):
        raise HelmFlamesError("Say what should change: --judge, --rubrics or --protocol.")
    settings = settings_of(
        output_path, find_project(config), concurrency, timeout, max_cost, price, batch, fresh, no_exam
    )
    news = run_jobs(jobs, target, local_path, settings)
    pairs = [Regraded(old, new) for old, new in zip(olds, news, strict=True)]
    built = bridges(pairs)
    if as_json:
        views.print_json(
            {"runs": [run_json(run, check) for run, check in judge_checks(news).items()], "bridges": built}
        )
    else:
        views.print_runs(news, as_json=False, detail=views.Detail(depth=0, weakest=0))
        for bridge in built:
            _print_bridge(bridge)
    common.end_by_completeness(news)


def _print_bridge(bridge: "JudgeBridge") -> None:
    from helm_flames.cli import views
    from helm_flames.reports.rendering import percent, points

    views.say(f"\nBridge on {bridge.benchmark}: from {bridge.old_judge} to {bridge.new_judge}", "bold")
    if bridge.agreement:
        views.print_agreement(bridge.agreement, "old", "new", against_people=False)
    broad = [shift for shift in bridge.shifts if shift.level <= 1]
    finer = [shift for shift in bridge.shifts if shift.level > 1 and shift.old != shift.new]
    finer.sort(key=lambda shift: abs(shift.new - shift.old), reverse=True)
    views.say(f"\nThe shift by category, as a mean over the models; below the top level, the {_FINER_SHIFTS} largest.")
    rows = [
        [shift.stat, shift.name, percent(shift.old), percent(shift.new), points(shift.new - shift.old)]
        for shift in broad + finer[:_FINER_SHIFTS]
    ]
    views.print_table(["stat", "", "old %", "new %", "shift"], rows, left=2)
    if bridge.ranking_held is None:
        views.say("There is no ranking to check, with fewer than two runs that can be ranked.")
    elif bridge.ranking_held:
        views.say(f"The ranking held: {', '.join(bridge.new_ranking)}.")
    else:
        views.say(f"The ranking changed from {', '.join(bridge.old_ranking)} to {', '.join(bridge.new_ranking)}.")
