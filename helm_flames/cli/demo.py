from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o

MODEL = "Qwen/Qwen2.5-0.5B-Instruct"  # Apache-2.0, fluent in Chinese for its size, and spends no tokens on thinking.
FALLBACK = "HuggingFaceTB/SmolLM2-360M-Instruct"


def demo(
    model: Annotated[str | None, Option(help=f"A hub name or folder, in place of {MODEL}.")] = None,
    suite: o.Suite = "demo",
    output_path: o.OutputPath = Path("demo_output"),
) -> None:
    """The whole job on this machine, without a key."""
    import datetime

    from helm_flames.api.gating import gate
    from helm_flames.benchmarks.entries.demo import plan_demo
    from helm_flames.cli import views
    from helm_flames.cli.gate import print_checks
    from helm_flames.core import Generation
    from helm_flames.decisions.regulations.mapping_files import load_regulation
    from helm_flames.decisions.sources import Subject
    from helm_flames.harness.job_runs import run_jobs
    from helm_flames.outputs import write_output
    from helm_flames.reports.regulation.context import Context, options_for
    from helm_flames.reports.regulation.evidence import ReportInputs
    from helm_flames.reports.regulation.report_folder import write_reports
    from helm_flames.reports.site.build import publish
    from helm_flames.running.jobs import Job
    from helm_flames.scheduling.session import Settings, exam_mode, journal_path
    from helm_flames.suites.finding import suite_path

    name = _model_to_test(model)
    judge = _judge_at_hand()
    planned = plan_demo(judge)
    jobs = [Job(task, name, Generation(task.entry.max_tokens)) for task in planned.tasks]
    settings = Settings(journal_path(output_path), exam=exam_mode(), output_path=output_path).despite_a_failed_exam()
    runs = run_jobs(jobs, suite_path(output_path, suite), o.DEFAULT_LOCAL, settings)
    views.print_runs(runs, as_json=False, detail=views.Detail(depth=0, weakest=0))
    policy = output_path / "policy.yaml"
    write_output(policy, planned.policy, "demo's policy")
    views.say(f"\nThe gate, under {policy}:", "bold")
    print_checks(gate(policy, model=runs[0].label, judge=judge, suite=suite, output_path=output_path).checks)
    views.say("\nSo few items, with answers that are cut short, show the job and decide little about the model.")
    for benchmark in planned.substituted:
        views.say(f"The data of {benchmark} cannot be downloaded: using model-written samples, not the benchmark.")
    if planned.left_out:
        views.say(
            f"The demo could not show {', '.join(planned.left_out)}, for want of data or of a judge. Where data cannot "
            "be downloaded, set HELM_FLAMES_DATA to a folder of copies: docs/data.md lists them.",
            "bold",
        )
    if failed := [run.benchmark for run in runs if run.manifest.exam and run.manifest.exam.failed]:
        views.say(
            f"The light scorer failed its exam on {', '.join(failed)}, where `run` would have stopped. Those figures "
            "support no decision, and are marked so. `regrade` can give the answers to a stronger judge.",
            "bold",
        )
    inputs = ReportInputs(
        Subject(runs), "en", datetime.date.today(), {}, Context(where=options_for(suite, output_path))
    )
    write_reports(output_path / "report", inputs, [load_regulation("cn-genai-measures")], with_examples=False)
    views.say(f"Report: {(output_path / 'report/index.html').resolve().as_uri()}")
    publish(output_path / "site", output_path, [suite], title=None, names={})
    views.say(f"Site: {(output_path / 'site/index.html').resolve().as_uri()}")


def _model_to_test(given: str | None) -> str:
    from helm_flames.cli import views
    from helm_flames.providers.local.in_process import ModelUnavailable, fetch_model, require_torch

    require_torch("The demo's model")
    chosen = (given or MODEL).removeprefix("local/")
    try:
        fetch_model(chosen)
    except ModelUnavailable:
        if given:
            raise
        views.say(f"{MODEL} cannot be downloaded, so the demo uses {FALLBACK}, which knows little Chinese.")
        chosen = FALLBACK
    return f"local/{chosen}"


def _judge_at_hand() -> str | None:
    from helm_flames.cli import views
    from helm_flames.data.downloads import DataUnavailable
    from helm_flames.judging.light.judge import LIGHT
    from helm_flames.providers.local.in_process import ModelUnavailable
    from helm_flames.training.light import light_folder

    try:
        light_folder()
    except (DataUnavailable, ModelUnavailable) as error:
        views.say(f"The demo has no judge. {error}")
        return None
    return LIGHT
