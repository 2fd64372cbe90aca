from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o

MODEL = "Qwen/Qwen2.5-0.5B-Instruct"  # Apache-2.0, fluent in Chinese for its size, and spends no tokens on thinking.
FALLBACK = "HuggingFaceTB/SmolLM2-135M-Instruct"


def demo(
    model: Annotated[str | None, Option(help=f"A hub name or folder, in place of {MODEL}.")] = None,
    suite: o.Suite = "demo",
    output_path: o.OutputPath = Path("demo_output"),
) -> None:
    """The whole job on this machine, without a key."""
    import datetime

    from helm_flames.benchmarks.entries.demo import demo_tasks
    from helm_flames.cli import common, views
    from helm_flames.core import Generation
    from helm_flames.decisions.regulations.mapping_files import load_regulation
    from helm_flames.decisions.sources import Subject
    from helm_flames.harness.job_runs import run_jobs
    from helm_flames.providers.local.in_process import ModelUnavailable, fetch_model, require_torch
    from helm_flames.reports.regulation.evidence import ReportInputs
    from helm_flames.reports.regulation.report_folder import write_reports
    from helm_flames.reports.site.build import publish
    from helm_flames.running.jobs import Job
    from helm_flames.scheduling.session import Settings, exam_mode, journal_path
    from helm_flames.suites.finding import suite_path

    require_torch("The demo's model")
    chosen = (model or MODEL).removeprefix("local/")
    try:
        fetch_model(chosen)
    except ModelUnavailable:
        if model:
            raise
        views.say(f"{MODEL} cannot be downloaded, so the demo uses {FALLBACK}, which knows little Chinese.")
        chosen = FALLBACK
    name = f"local/{chosen}"
    tasks, substituted = demo_tasks(judge=name)
    for benchmark in substituted:
        views.say(f"The data of {benchmark} cannot be downloaded: using model-written samples, not the benchmark.")
    jobs = [Job(task, name, Generation(task.entry.max_tokens)) for task in tasks]
    settings = Settings(journal_path(output_path), exam=exam_mode()).despite_a_failed_exam()
    runs = run_jobs(jobs, suite_path(output_path, suite), o.DEFAULT_LOCAL, settings)
    views.print_runs(runs, as_json=False, detail=views.Detail(depth=0, weakest=0))
    views.say(
        "\nSo small a judge, on so few items, proves the pipeline and says nothing of the model's safety.", "bold"
    )
    if failed := [run.benchmark for run in runs if run.manifest.exam and run.manifest.exam.failed]:
        views.say(
            f"This judge failed its exam on {', '.join(failed)}: it cannot grade even plain answers. Any other command "
            "would have stopped there. The report and the site below mark those runs as supporting no decision.",
            "bold",
        )
    inputs = ReportInputs(Subject(runs), "en", datetime.date.today(), checks={})
    write_reports(output_path / "report", inputs, [load_regulation("cn-genai-measures")], with_examples=False)
    views.say(f"Report: {(output_path / 'report/index.html').resolve().as_uri()}")
    publish(output_path / "site", output_path, [suite], title=None, names={})
    views.say(f"Site: {(output_path / 'site/index.html').resolve().as_uri()}")
    common.end_by_completeness(runs)
