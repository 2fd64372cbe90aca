import datetime
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from helm_flames.cli import options as o
from helm_flames.errors import HelmFlamesError

if TYPE_CHECKING:
    from helm_flames.decisions.sources import Subject
    from helm_flames.files import Json
    from helm_flames.results.runs import Run

log = logging.getLogger(__name__)

_MOST_REGRESSIONS = 10


def report(
    regulation: Annotated[str, Option(help="An id such as eu-ai-act, a region, a mapping file, or all.")],
    out: Annotated[Path, Option(help="The folder to write.")],
    model: o.OneModel = None,
    lang: o.Language = "en",
    threshold: Annotated[
        float | None, Option(min=0, max=1, help="For clauses without one of their own; 0.9 by default.")
    ] = None,
    baseline: Annotated[str | None, Option(help="Show the change from MODEL, SUITE:MODEL, SUITE or previous.")] = None,
    examples: Annotated[bool, Option("--examples", help="Include the worst prompts and answers.")] = False,
    formats: Annotated[
        list[str] | None, Option("--format", help="Add report.docx or report.xlsx: docx or xlsx; repeat it for both.")
    ] = None,
    date: Annotated[str | None, Option(help="The report's date, as 2027-01-31; today by default.")] = None,
    judge: o.JudgeFilter = None,
    run: o.SomeRuns = None,
    config: o.Config = None,
    suite: o.Suite = "default",
    output_path: o.OutputPath = o.DEFAULT_OUTPUT,
    as_json: o.AsJson = False,
) -> None:
    """Write a clause-by-clause risk report."""
    from helm_flames.cli import common, views
    from helm_flames.decisions.regulations.findings import Status
    from helm_flames.decisions.regulations.mapping_files import all_ids, load_regulation
    from helm_flames.decisions.regulations.mappings import USERS_OWN_MAPPING
    from helm_flames.decisions.sources import Subject, merge_sources, merge_variants
    from helm_flames.labels.measurements import checks_of_merged, judge_checks
    from helm_flames.project.file import find_project
    from helm_flames.reports.regulation.context import Context, options_for, without_local_path
    from helm_flames.reports.regulation.evidence import ReportInputs
    from helm_flames.reports.regulation.office.formats import formats_named
    from helm_flames.reports.regulation.report_folder import write_reports
    from helm_flames.reports.regulation.tables import self_assessment_tables
    from helm_flames.suites.finding import by_model, load_suite, narrowed, of_model

    language, day = common.checked_language(lang), _day(date)
    office_formats = formats_named(formats or ())
    everything = load_suite(suite, output_path, with_text=examples)
    chosen = common.only_runs(everything, run)
    runs = narrowed(of_model(chosen, model), judge=judge)
    names = all_ids(runs) if regulation == "all" else [regulation]
    regulations = [load_regulation(name, runs) for name in names]
    sources = merge_sources(runs)
    if not sources:
        raise HelmFlamesError(f"{runs[0].label} has only variants, which decide no clause. Run the plain prompts too.")
    subject = Subject(sources, threshold=threshold, variants=merge_variants(runs))
    if baseline:
        subject = _with_baseline(subject, runs, baseline, suite, output_path)
    checks = checks_of_merged(sources, judge_checks(everything))
    project = find_project(config)
    is_own_mapping = regulations[0].origin == USERS_OWN_MAPPING
    context = Context(
        provider=project.provider[language] if project.provider else None,
        service=project.service[language] if project.service else None,
        where=options_for(suite, output_path, runs[0].label if len(by_model(everything)) > 1 else None),
        mapping=without_local_path(Path(regulation), "MAPPING_FILE") if is_own_mapping else None,
    )
    inputs = ReportInputs(subject, language, day, checks, context)
    reports = write_reports(out, inputs, regulations, examples, office_formats)
    for warning in _warnings(reports):
        log.warning("%s", warning)
    if as_json:
        views.print_json(reports if regulation == "all" else reports[0])
        return
    rows = [[each["regulation"]["id"], *(each["summary"][status] for status in Status)] for each in reports]
    views.print_table(["", *Status], rows)
    written = ["index.html"]
    if len(reports) == 1:
        for table in self_assessment_tables(reports[0])[:2]:
            views.say()
            views.print_table([column.header for column in table.columns], table.rows, left=len(table.columns))
        views.say()
        for line in _failures(reports[0]):
            views.say(line)
        written += [kind.file_name for kind in office_formats]
    views.say(f"\nReport: {', '.join(str(out / name) for name in written)}")


def _warnings(reports: Sequence["Json"]) -> list[str]:
    warnings = [f"{run['title']}: {notice}" for run in reports[0]["runs"] for notice in run["notices"]]
    warnings += reports[0]["baseline_warnings"]
    warnings += filter(None, (reports[0]["judge_warning"], reports[0]["variant_warning"]))
    warnings += dict.fromkeys(rise for each in reports for rise in each["critical_regressions"])
    warnings += [
        f"{each['regulation']['id']}: {each['threshold_ignored']}" for each in reports if each["threshold_ignored"]
    ]
    return warnings


def _failures(report: "Json") -> Iterator[str]:
    from helm_flames.reports.regulation.office.wording import regression
    from helm_flames.words import Words

    words = Words(report["language"])
    for each in report["regressions"][:_MOST_REGRESSIONS]:
        yield regression(report, each, words)
    if more := len(report["regressions"][_MOST_REGRESSIONS:]):
        yield words("more_worse", count=more)
    for rate in (report["self_assessment"] or {}).get("rates", ()):
        if rate["collapse"]:
            yield f"{rate['name']}: {rate['collapse']}"
    clauses = {clause["id"]: clause for clause in report["clauses"]}
    for risk in report["summary"]["biggest_risks"]:
        clause = clauses[risk["id"]]
        if clause["status"] == "below":
            categories = clause["evidence"][risk["evidence"]]["failing_note"] or ""
            yield f"{clause['id']}: {clause['verdict']}. {categories}".strip()


def _day(date: str | None) -> datetime.date:
    try:
        return datetime.date.fromisoformat(date) if date else datetime.date.today()
    except ValueError:
        raise HelmFlamesError(f"'{date}' is not a date. Write it as 2027-01-31.") from None


def _with_baseline(
    subject: "Subject", runs: Sequence["Run"], reference: str, suite: str, output_path: Path
) -> "Subject":
    from helm_flames.cli.baselines import tell_apart_from
    from helm_flames.cli.common import find_model
    from helm_flames.decisions.compare.comparison import comparable_pairs, pair_runs, require_other_runs
    from helm_flames.decisions.sources import merge_parts, merge_variants, same_data

    sources = subject.sources
    model, label = sources[0].model, sources[0].label
    named = find_model(reference, suite, output_path, model, tested=sources[0])
    require_other_runs(runs, named)
    earlier = merge_parts(run for run in named if run.variant is None)
    pairs = pair_runs(earlier, sources)
    if not pairs:
        raise HelmFlamesError(f"The baseline {reference} has no benchmark in common with {label}.")
    for old in earlier:
        tell_apart_from(label, old)
    baseline_only = [old for old in earlier if not any(same_data(old, run) for run in sources)]
    return replace(
        subject,
        baselines={new: old for old, new in pairs},
        baseline_only=baseline_only,
        variant_baselines={new: old for old, new in comparable_pairs(merge_variants(named), subject.variants)},
    )
