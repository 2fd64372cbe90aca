"""`run --fail-fast`: the project's limits, held to each job while it runs."""

from collections.abc import Sequence
from pathlib import Path

from helm_flames.api.options import RunOptions
from helm_flames.core import Outcome, Record, Verdict, record_of
from helm_flames.data.documents import expanded
from helm_flames.decisions.gate.forecasts import FALSE_STOPS, Forecast, Miss
from helm_flames.decisions.gate.policy import Limit, NoRegression, conditions_in
from helm_flames.errors import HelmFlamesError
from helm_flames.labels.store import LabelStore
from helm_flames.reports.gate.figures import stat_title
from helm_flames.reports.gate.rows import describe_bounds
from helm_flames.reports.run_words import run_title
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.results.tallies import NUM_FAILURES
from helm_flames.running.jobs import Job, manifest_of
from helm_flames.running.pacing import Watch, Watcher


def watch_for(jobs: Sequence[Job], options: RunOptions) -> Watch:
    if options.batch:
        raise HelmFlamesError("--fail-fast needs each verdict as its answer comes, so it cannot go with --batch.")
    planned = [_before_any_answer(job, manifest_of(job, None, None)) for job in jobs]
    conditions = conditions_in(map(expanded, options.project.conditions), planned, are_all=False)
    limits = [each for each in conditions if isinstance(each, Limit)]
    if not LabelStore(Path(options.output_path)).is_empty:  # People may have passed an answer that the judge fails.
        limits = [each for each in limits if each.stat != NUM_FAILURES]
    rules = [each for each in conditions if isinstance(each, NoRegression)]
    baselines = {rule.model for rule in rules if rule.suite in (None, options.suite)}
    if all(Forecast(run, len(run.records), limits, FALSE_STOPS).is_idle for run in planned):
        raise HelmFlamesError(
            "--fail-fast goes by the project's limits, and none is on a figure of these entries. Add a condition "
            "with `stat` and `min` or `max`."
        )

    def watch(job: Job, manifest: Manifest) -> Watcher:
        is_a_baseline = not baselines.isdisjoint([job.model, job.start.label])
        alpha = FALSE_STOPS / sum(each.model == job.model for each in jobs)
        run = _before_any_answer(job, manifest)
        forecast = Forecast(run, len(job.task.items), [] if is_a_baseline else limits, alpha)

        def watcher(record: Record) -> str | None:
            miss = forecast.see(record)
            return _describe(miss) if miss else None

        return watcher

    return watch


def _before_any_answer(job: Job, manifest: Manifest) -> Run:
    return Run(job.name, manifest, [record_of(item, Verdict(Outcome.UNGRADED)) for item in job.task.items])


def _describe(miss: Miss) -> str:
    run, confidence = miss.run, "" if miss.is_certain else f", at {1 - FALSE_STOPS:.1%} confidence"
    return (
        f"{run.model} cannot pass the gate{confidence}. {run_title(run)}: {stat_title(run, miss.stat)} must be "
        f"{describe_bounds(miss.limit)}, and {miss.failures:,} of the first {miss.answers:,} answers fail."
    )
