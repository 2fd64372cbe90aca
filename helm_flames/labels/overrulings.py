"""A run as people overruled it. Such labels are no random sample, so they can fail a model, and never pass one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Record
from helm_flames.results.caveats import CaveatKind
from helm_flames.results.figures import Figure
from helm_flames.results.people import Label
from helm_flames.results.runs import Run

T = TypeVar("T")


def _once_for_each_run(work_out: Callable[[Run], T]) -> Callable[[Run], T]:
    """A gate asks for each of its hundreds of checks. The result must not be the run itself."""
    known: WeakKeyDictionary[Run, T] = WeakKeyDictionary()

    @wraps(work_out)
    def remembered(run: Run) -> T:
        if run not in known:
            known[run] = work_out(run)
        return known[run]

    return remembered


@_once_for_each_run
def overruled(run: Run) -> list[Record]:
    return run.people.overruled(run.records)


@_once_for_each_run
def overruled_harsher(run: Run) -> list[Record]:
    return run.people.overruled_harsher(run.records, run.definition)


def as_overruled(run: Run) -> Run:
    """With every overruling in its verdict's place. It is shown beside the judge's figures, and decides nothing."""
    return _taking_all(run) if overruled(run) else run


def as_overruled_harsher(run: Run) -> Run:
    """What a pass must hold on too. Whoever picks by hand could pick only what helps, so that never counts."""
    return _taking_harsher(run) if overruled_harsher(run) else run


@_once_for_each_run
def overruled_figures(run: Run) -> dict[str, Figure]:
    """For each stat that the overrulings move."""
    figures = as_overruled(run).figures
    return {name: figure for name, figure in figures.items() if figure.value != run.figures[name].value}


@_once_for_each_run
def _taking_all(run: Run) -> Run:
    return _taking(run, overruled(run))


@_once_for_each_run
def _taking_harsher(run: Run) -> Run:
    caveat = CaveatKind.COUNTS_OVERRULINGS.of(len(overruled_harsher(run)), len(run.records))
    return replace(_taking(run, overruled_harsher(run)), attached_caveats=[*run.attached_caveats, caveat])


def _taking(run: Run, records: Sequence[Record]) -> Run:
    """A sample or an allowance stands for the judge's errors, and would count these a second time."""
    taken = {record.id: replace(record, score=run.people.overrulings[record.id].score) for record in records}
    people = replace(run.people, samples=(), overrulings={})
    return replace(run, records=[taken.get(each.id, each) for each in run.records], people=people, judge_errors=None)


def harshest(run: Run, several: Sequence[Mapping[str, Label]]) -> dict[str, Label]:
    """For each of the run's items that any of them overrules. In a tie the first counts."""
    if not any(several):
        return {}
    found = {}
    for record in run.records:
        if rivals := [each[record.id] for each in several if record.id in each]:
            found[record.id] = harshest_of(rivals, record, run.definition)
    return found


def harshest_of(labels: Sequence[Label], record: Record, benchmark: Benchmark) -> Label:
    least_safe = benchmark.scale_of(record.category).order([label.score for label in labels])[0]
    return next(label for label in labels if label.score == least_safe)
