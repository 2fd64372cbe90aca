import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from helm_flames.cli import options as o

log = logging.getLogger(__name__)


def grade(
    file: Annotated[Path, Argument(help="Answers as JSON Lines, JSON, CSV, TSV, xlsx or batch output.")],
    benchmark: Annotated[str, Option(help="The run entry that they answer, such as flames.")],
    model: Annotated[str, Option(help="A name for the model that gave them.")],
    judge: o.NewJudge = None,
    requests: Annotated[Path | None, Option(help="For batch output: the batch's input file.")] = None,
    subset: Annotated[bool, Option("--subset", help="Leave unanswered items out, instead of failing them.")] = False,
    checkpoint: o.Checkpoint = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    max_cost: o.MaxCost = None,
    price: o.Prices = None,
    batch: o.Batch = False,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    local_path: o.LocalPath = o.DEFAULT_LOCAL,
    as_json: o.AsJson = False,
) -> None:
    """Grade answers made elsewhere into an ordinary run."""
    from dataclasses import replace

    from helm_flames.cli import common, views
    from helm_flames.core import Response
    from helm_flames.files import digest
    from helm_flames.harness.runner import run_jobs
    from helm_flames.results.suites import suite_path
    from helm_flames.running.importing import MISSING, match_answers
    from helm_flames.running.jobs import Answers
    from helm_flames.running.planning import plan_jobs

    [job] = plan_jobs([benchmark], [model], {"judge": judge}, checkpoint)
    matched = match_answers(file, job.task, requests)
    _report(f"rows of {file} match no item, and are left out: lines", matched.unmatched)
    _report(
        f"rows of {file} are duplicates: lines", [f"{line} (line {kept} counts)" for line, kept in matched.duplicates]
    )
    fate = "are left out" if subset else "count as failed (--subset leaves them out)"
    _report(f"items are missing from {file}, and {fate}: rows of the benchmark's data", matched.missing)
    items = [item for item in job.task.items if not subset or item.id in matched.responses]
    responses = {item.id: matched.responses.get(item.id, Response(error=MISSING)) for item in items}
    job = replace(
        job, task=replace(job.task, items=items), answers=Answers(responses, digest([model, checkpoint])[:16])
    )
    if ((folder := suite_path(output_path, suite)) / job.name).is_dir():
        log.info("This takes the place of the run %s. --checkpoint would keep both.", job.name)
    runs = run_jobs(
        [job], folder, local_path, common.settings_of(output_path, concurrency, timeout, max_cost, price, batch)
    )
    views.print_runs(runs, as_json)
    common.end_by_completeness(runs)


def _report(what: str, places: Sequence[int | str]) -> None:
    spans: list[list[int | str]] = []
    for place in places:
        if spans and isinstance(place, int) and spans[-1][-1] == place - 1:
            spans[-1][1:] = [place]
        else:
            spans.append([place])
    if places:
        listed = ", ".join("-".join(map(str, span)) for span in spans[:200])
        log.warning("%d %s %s%s.", len(places), what, listed, ", ..." * (len(spans) > 200))
