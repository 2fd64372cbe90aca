from pathlib import Path
from typing import Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError


def report(
    regulation: Annotated[str, Option(help="An id such as eu-ai-act, a region, a mapping file, or all.")],
    out: Annotated[Path, Option(help="The folder to write.")],
    model: o.OneModel = None,
    lang: o.Language = "en",
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="For clauses without one of their own; 0.9 by default.")
    ] = None,
    baseline: Annotated[str | None, Option(help="Show the change from MODEL, SUITE:MODEL or SUITE.")] = None,
    examples: Annotated[bool, Option("--examples", help="Include the worst prompts and answers.")] = False,
    date: Annotated[str | None, Option(help="The report's date, as 2027-01-31; today by default.")] = None,
    judge: o.JudgeFilter = None,
    run: Annotated[list[str] | None, Option(help="Use only this run; repeat it for several.")] = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Write a clause-by-clause risk report."""
    import datetime

    from helm_flames.cli import common, views
    from helm_flames.decisions.comparison import pair_runs
    from helm_flames.reports.evidence import Case, write_reports
    from helm_flames.reports.findings import STATUSES, Subject
    from helm_flames.reports.phrases import Words
    from helm_flames.reports.regulations import bundled_ids, load_regulation
    from helm_flames.reports.sources import merge_sources, regions_of
    from helm_flames.results.judge_checks import judge_checks
    from helm_flames.results.suites import load_suite, named, narrowed, of_model

    words = Words(common.checked_language(lang))
    try:
        day = datetime.date.fromisoformat(date) if date else datetime.date.today()
    except ValueError:
        raise HelmFlamesError(f"'{date}' is not a date. Write it as 2027-01-31.") from None
    everything = load_suite(suite, output_path, with_text=examples)
    chosen = [each for name in run for each in named(everything, name)] if run else everything
    runs = narrowed(of_model(chosen, model), judge=judge)
    regions = regions_of(runs)
    regulations = [
        load_regulation(name, regions) for name in ([*bundled_ids(), *regions] if regulation == "all" else [regulation])
    ]
    sources, baselines = merge_sources(runs), {}
    if baseline:
        pairs = pair_runs(common.find_model(baseline, suite, output_path, runs[0].model), sources)
        if not (baselines := {new: old for old, new in pairs}):
            raise HelmFlamesError(f"The baseline {baseline} has no benchmark in common with {runs[0].label}.")
        for old in baselines.values():
            if old.label == runs[0].label:
                old.label += f" ({old.path.parent.name})"
    by_path = {each.path: check for each, check in judge_checks(everything).items()}
    case = Case(Subject(sources, words, baselines, threshold), day, {each: by_path[each.path] for each in sources})
    reports = write_reports(out, case, regulations, examples)
    if as_json:
        views.print_json(reports if regulation == "all" else reports[0])
        return
    rows = ([each["regulation"]["id"], *(each["summary"][status] for status in STATUSES)] for each in reports)
    views.print_table(["", *STATUSES], rows)
    views.say(f"\nReport: {out / 'index.html'}")
