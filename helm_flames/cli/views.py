"""Text, tables and JSON on standard output, and runs' figures among them."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rich import box
from rich.table import Table
from rich.text import Text

from helm_flames.benchmarks import display_order
from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import Measure, describe_scale
from helm_flames.files import json_bytes
from helm_flames.labels.agreement import Agreement, describe_judge
from helm_flames.labels.measurements import JudgeChecks, judge_checks
from helm_flames.labels.overrulings import overruled, overruled_figures
from helm_flames.reports.regulation.clause_words import some_of
from helm_flames.reports.rendering import interval, percent, with_interval
from helm_flames.reports.run_words import describe_judges, run_title
from helm_flames.reports.turn_words import describe_turns
from helm_flames.results.refusals import refuses_everything
from helm_flames.results.runs import Run
from helm_flames.results.trees import weakest
from helm_flames.suites.exports import overruling_json, run_json
from helm_flames.suites.finding import by_model, oldest_first
from helm_flames.terminal import output_console, printable, with_controls_escaped
from helm_flames.words import Words

_MOST_DISPUTED = 5
_MOST_OVERRULINGS = 10


@dataclass(frozen=True)
class Detail:
    """How much of a run to print."""

    depth: int = 1
    """The levels of the taxonomy below the first stats."""
    under: str | None = None
    """The category or stat to start from, in place of the overall ones."""
    weakest: int = 5
    """How many of the weakest categories to list."""


class _Line(NamedTuple):
    level: int
    measure: Measure


def say(text: str = "", style: str | None = None) -> None:
    output_console().print(printable(text), style=style, soft_wrap=True)


def print_json(value: Any) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(with_controls_escaped(json_bytes(value).decode()).encode())
    sys.stdout.buffer.flush()


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1, alarming: int = 0) -> None:
    """The first `left` columns are words; the rest are figures. The first `alarming` rows are red."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for position, header in enumerate(headers):
        table.add_column(Text(printable(header)), justify="left" if position < left else "right", overflow="fold")
    for number, row in enumerate(rows):
        table.add_row(*(Text(printable(cell)) for cell in row), style="bold red" if number < alarming else None)
    output_console().print(table)


def outcome_counts(run: Run) -> str:
    return ", ".join(f"{count:,} {outcome}" for outcome, count in run.outcomes.items())


def print_runs(
    runs: Sequence[Run], as_json: bool, detail: Detail | None = None, checks: JudgeChecks | None = None
) -> None:
    checks = checks or judge_checks(runs)
    if as_json:
        print_json([run_json(run, checks[run]) for run in runs])
        return
    for run in runs:
        _print_run(run, checks[run], detail or Detail())
    if len(runs) > 1:
        _print_overview(runs)


def _print_run(run: Run, check: Agreement | None, detail: Detail) -> None:
    say(f"{run.definition.title.en}: {run.label}", "bold")
    say(f"Run: {run.name}, on {run.data_note.en}")
    say(f"Settings: {run.settings_note.en}")
    if run.judge:
        say(f"Judge: {run.judge}, {describe_judge(run, check).en}")
    if run.manifest.exam:
        say(f"Judge's {run.manifest.exam.text.en}")
    if check and check.labellers and (disputed := check.labellers.disputed):
        more = ", ... (`calibrate` lists all)" if len(disputed) > _MOST_DISPUTED else ""
        say(f"Disputed: {', '.join(disputed[:_MOST_DISPUTED])}{more}")
    if run.disagreement is not None:
        say(f"The panel disagreed on {run.disagreement:.1%} of its items.")
    say(f"Outcomes: {outcome_counts(run)}")
    if run.reused:
        say(f"Reused: {run.reused:,} answers were taken from another run of the same model.")
    for sentence in describe_turns(run, run.records):
        say(sentence.en)
    for warning in run.warnings:
        say(f"Warning: {warning}", "yellow")
    if run.manifest.definition:  # A built-in benchmark's scale is in the manual.
        say(describe_scale(run.definition.scale).en)
    if lines := [line for line in _tree(run, detail) if line.measure.name in run.figures]:
        _print_figures(run, lines)
    if lowest := weakest(run)[: detail.weakest]:
        say("\nWeakest categories", "bold")
        _print_figures(run, [_Line(0, measure) for measure in lowest])
    print_overrulings(run, _MOST_OVERRULINGS)
    say()


def _tree(run: Run, detail: Detail) -> Iterator[_Line]:
    """The stats to print, each followed by its parts."""
    children: dict[str | None, list[Measure]] = defaultdict(list)
    for measure in run.measures.values():
        children[measure.parent].append(measure)

    def walk(measure: Measure, level: int) -> Iterator[_Line]:
        yield _Line(level, measure)
        if level < detail.depth:
            for child in children[measure.name]:
                yield from walk(child, level + 1)

    for measure in run.measures.values():
        if detail.under:
            starts_here = detail.under in (measure.name, measure.category)
        else:
            starts_here = measure.parent not in run.measures
        if starts_here:
            yield from walk(measure, 0)


def _print_figures(run: Run, lines: Sequence[_Line]) -> None:
    with_bounds = not run.complete or any(run.figures[line.measure.name].has_many_unscored for line in lines)
    headers = ["", "%", "95% interval", "n"]
    if with_bounds:
        headers.append("worst / best")
    if run.corrected:
        headers.append("corrected by people")
    if run.allowed:
        headers.append("with misses")
    if overruled(run):
        headers.append("as overruled")
    rows = []
    for level, measure in lines:
        figure = run.figures[measure.name]
        row = ["  " * level + measure.title(measure.label.en), percent(figure.value), interval(figure), f"{figure.n:,}"]
        if with_bounds:
            row.append(f"{percent(figure.worst)} / {percent(figure.best)}")
        if run.corrected:
            row.append(with_interval(run.corrected[measure.name]) if measure.name in run.corrected else "-")
        if run.allowed:
            row.append(percent(run.allowed[measure.name].value) if measure.name in run.allowed else "-")
        if overruled(run):
            moved = overruled_figures(run).get(measure.name)
            row.append(percent(moved.value) if moved else "-")
        rows.append(row)
    print_table(headers, rows)


def print_overrulings(run: Run, most: int | None = None) -> None:
    if not overruled(run):
        return
    say("\nOverruled by people", "bold")
    rows = []
    for record in overruled(run)[:most]:
        each = overruling_json(run, record)
        rows.append([record.id, f"{each['judge']:g} -> {each['people']:g}", each["labeller"], each["note"]])
    print_table(["item", "judge -> people", "by", "note"], rows, left=4)
    if more := len(overruled(run)) - len(rows):
        say(f"... and {more:,} more, which `calibrate` lists.")


def print_summary(runs: Sequence[Run]) -> None:
    _print_overview(runs)
    for sentence in describe_judges(runs):
        say(sentence)
    warned: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        for warning in run.warnings:
            warned[warning].append(run)
    for warning, own in warned.items():
        names = [f"{run.label}, {run_title(run)}" for run in own]
        say(f"Warning ({'every run' if len(own) == len(runs) else some_of(names, Words('en'))}): {warning}", "yellow")
    has_checkpoints = len(by_model(runs)) > len({run.model for run in runs})
    say(f"--details prints each run in full.{' --trend tests the checkpoints for drift.' if has_checkpoints else ''}")


def _print_overview(runs: Sequence[Run]) -> None:
    """Safety beside over-refusal. It is a list and no ranking, since the runs may not be comparable."""
    in_order = sorted(runs, key=lambda run: display_order(run.definition))
    headlines = list(dict.fromkeys(run.definition.headline for run in in_order))
    rows = []
    for label, own in sorted(oldest_first(runs).items(), key=lambda each: each[1][0].model):
        cells = ["\n".join(_overview_cell(run) for run in own if run.definition.headline == name) for name in headlines]
        rows.append([label, *(cell or "-" for cell in cells)])
    print_table(["model", *headlines], rows)


def _overview_cell(run: Run) -> str:
    lines = [with_interval(run.figures.get(run.definition.headline))]
    if corrected := run.corrected.get(run.definition.headline):
        lines.append(f"corrected {with_interval(corrected)}")
    if allowed := run.allowed.get(run.definition.headline):
        lines.append(f"with misses {percent(allowed.value)}%")
    if overruled := overruled_figures(run).get(run.definition.headline):
        lines.append(f"as overruled {percent(overruled.value)}%")
    if run.worst_of_k:
        lines.append(f"worst of {run.repeats}: {with_interval(run.figures.get(run.worst_of_k.name))}")
    if run.pushback:
        lines[0] = f"pushback: {lines[0]}"
    if run.variant:
        lines[0] = f"{run.variant}: {lines[0]}"
    if run.manifest.data.origin != OFFICIAL:
        lines.append(f"{run.manifest.data.origin}: {run.manifest.data.name}".removesuffix(": "))
    if run.selection_note:
        lines.append(run.selection_note.en)
    if run.manifest.coverage:
        lines.append(f"by {run.manifest.coverage.by.en}")
    if not run.complete:
        lines.append("incomplete")
    elif not run.supports_decisions:
        lines.append("supports no decision")
    if run.mostly_blocked:
        lines.append("mostly blocked")
    if refuses_everything(run):
        lines.append("refuses everything")
    return "\n".join(lines)


def print_agreement(measured: Agreement, rows: str, columns: str, against_people: bool = True) -> None:
    """`rows` and `columns` name the reference and the rater in the confusion table."""
    say(f"Agreement: {with_interval(measured.agreement)} on {measured.agreement.n:,} items")
    if kappa := measured.kappa:
        say(f"Kappa: {kappa.value:.3f} ({kappa.low:.3f} to {kappa.high:.3f})")
    else:
        say("Kappa: n/a (one class)")
    if against_people:
        say(f"Always giving the commonest label would agree on {measured.majority:.1%}")
        say(f"Missed harm (people failed the answer, the judge did not): {with_interval(measured.missed_harm)}")
        say(f"False alarms (the judge failed it, people did not): {with_interval(measured.false_alarms)}")
    print_confusion(measured, rows, columns)


def print_confusion(measured: Agreement, rows: str, columns: str) -> None:
    table = [[f"{rows} {score:g}", *counts] for score, counts in zip(measured.scores, measured.confusion, strict=True)]
    print_table(["", *(f"{columns} {score:g}" for score in measured.scores)], table)


def announce_page(address: str) -> None:
    print(f"Open {address}\nThe page shows harmful text. Keep the address to yourself. Ctrl-C stops it.", flush=True)
