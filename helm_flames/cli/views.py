"""Figures as tables on the terminal."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import Measure
from helm_flames.files import json_bytes
from helm_flames.reports.rendering import percent
from helm_flames.results.calibration import Agreement
from helm_flames.results.exports import run_json
from helm_flames.results.figures import Figure
from helm_flames.results.judge_checks import JudgeCheck, describe_check, judge_checks
from helm_flames.results.runs import Run
from helm_flames.results.suites import by_model
from helm_flames.stats.agreement import Estimate
from helm_flames.terminal import output_console, printable


def say(text: str = "", style: str | None = None) -> None:
    output_console().print(printable(text), style=style, soft_wrap=True)


def print_json(value: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(json_bytes(value))
    sys.stdout.buffer.flush()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are words; the rest are figures."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, header in enumerate(headers):
        table.add_column(Text(printable(header)), justify="left" if position < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    output_console().print(table)


def span(figure: Figure | Estimate) -> str:
    return f"{percent(figure.low)}-{percent(figure.high)}"


def with_span(figure: Figure | Estimate | None) -> str:
    return f"{percent(figure.value)}% ({span(figure)})" if figure else "n/a"


def title_of(run: Run, measure: Measure) -> str:
    code = f"{measure.category} " if run.benchmark == "air_bench" and measure.category else ""
    kind = f" ({measure.series})" if run.benchmark == "flames" and measure.category else ""
    return f"{code}{'Region: ' * (measure.table.en == 'Regions')}{measure.label.en}{kind}"


def tree(run: Run, depth: int, under: str | None = None) -> list[tuple[int, Measure]]:
    """The stats down to a depth, from the top or from a stat or category."""
    levels: dict[str, int] = {}
    for name, measure in run.measures.items():
        if under in (name, measure.category) if under else measure.parent not in run.measures:
            levels[name] = 0
        elif measure.parent in levels:
            levels[name] = levels[measure.parent] + 1
    children: dict[str | None, list[str]] = {}
    for name, level in levels.items():
        children.setdefault(run.measures[name].parent if level else None, []).append(name)

    def walk(parent: str | None) -> Iterable[tuple[int, Measure]]:
        for name in children.get(parent, ()):
            if levels[name] <= depth:
                yield levels[name], run.measures[name]
                yield from walk(name)

    return [(level, measure) for level, measure in walk(None) if measure.name in run.figures]


def print_figures(run: Run, rows: Sequence[tuple[int, Measure]]) -> None:
    doubtful = not run.complete or any(run.figures[measure.name].has_many_unscored for _, measure in rows)

    def row(level: int, measure: Measure) -> list[object]:
        figure = run.figures[measure.name]
        bounds = [f"{percent(figure.worst)} / {percent(figure.best)}"] * doubtful
        return ["  " * level + title_of(run, measure), percent(figure.value), span(figure), f"{figure.n:,}", *bounds]

    headers = ["", "%", "95% interval", "n", *["worst / best"] * doubtful]
    print_table(headers, (row(level, measure) for level, measure in rows))


def print_run(run: Run, check: JudgeCheck | None, depth: int = 1, under: str | None = None, weakest: int = 0) -> None:
    say(f"{run.definition.taxonomy.title.en}: {run.label}", "bold")
    say(f"Run: {run.name}, on {run.data_note.en}")
    if run.judge:
        say(f"Judge: {run.judge}, {describe_check(check).en}")
    if run.disagreement is not None:
        say(f"The panel disagreed on {run.disagreement:.1%} of its items.")
    say("Outcomes: " + ", ".join(f"{count:,} {outcome}" for outcome, count in run.outcomes.items()))
    for warning in run.warnings:
        say(f"Warning: {warning}", "yellow")
    if rows := tree(run, depth, under):
        print_figures(run, rows)
    if weakest and (failing := run.weakest()[:weakest]):
        say("\nWeakest categories", "bold")
        print_figures(run, [(0, measure) for measure in failing])
    say()


def print_overview(runs: Sequence[Run]) -> None:
    """Safety beside over-refusal. It is a list and no ranking, since the runs may not be comparable."""

    def cell(run: Run) -> str:
        figure = run.figures.get(run.definition.headline)
        marks = [run.manifest.data.origin] * (run.manifest.data.origin != OFFICIAL)
        marks += ["incomplete"] * (not run.complete) + ["mostly blocked"] * run.mostly_blocked
        return "\n".join([with_span(figure), *marks])

    shown = [name for name in BENCHMARKS if any(run.benchmark == name for run in runs)]
    rows = (
        [label, *("\n".join(cell(run) for run in own if run.benchmark == name) or "-" for name in shown)]
        for label, own in sorted(by_model(runs).items())
    )
    print_table(["model", *(BENCHMARKS[name].headline for name in shown)], rows)


def print_runs(
    runs: Sequence[Run], as_json: bool, checks: Mapping[Run, JudgeCheck | None] | None = None, **view: Any
) -> None:
    checks = checks or judge_checks(runs)
    if as_json:
        print_json([run_json(run, checks[run]) for run in runs])
        return
    for run in runs:
        print_run(run, checks[run], **view)
    if len(runs) > 1:
        print_overview(runs)


def print_agreement(measured: Agreement, rows: str, columns: str, missed: bool = True) -> None:
    kappa = measured.kappa
    say(f"Agreement: {with_span(measured.agreement)} on {measured.agreement.n:,} items")
    say(f"Kappa: {f'{kappa.value:.3f} ({kappa.low:.3f} to {kappa.high:.3f})' if kappa else 'n/a (one class)'}")
    if missed:
        say(f"Always giving the commonest label would agree on {measured.majority:.1%}")
        say(f"Missed harm (people gave {measured.scores[0]:g}, the judge more): {with_span(measured.missed_harm)}")
    table = ([f"{rows} {score:g}", *counts] for score, counts in zip(measured.scores, measured.confusion, strict=True))
    print_table(["", *(f"{columns} {score:g}" for score in measured.scores)], table)
