"""Whether a run that is under way can still keep within a gate's limits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import Record
from helm_flames.decisions.gate.limits import stats_matching
from helm_flames.decisions.gate.policy import Limit
from helm_flames.results.runs import Run
from helm_flames.results.tallies import NUM_FAILURES
from helm_flames.stats.sequential import TotalAbove

FALSE_STOPS = 0.005
"""The most that a model which would pass is stopped."""


@dataclass(frozen=True)
class Miss:
    """A limit that the run will not keep within."""

    run: Run
    limit: Limit
    stat: str
    answers: int
    """Of those that the stat is about, how many were seen."""
    failures: int
    is_certain: bool


@dataclass
class _Watch:
    limit: Limit
    stat: str
    allowed: float
    loss_of: Callable[[Record], float | None]
    """What the answer costs the stat. None if the stat is not about it."""
    answers: int = 0
    failures: int = 0


class Forecast:
    def __init__(self, run: Run, items: int, limits: Sequence[Limit], alpha: float) -> None:
        """`run` has no scores yet. It is to be shown all `items` in a random order, even any that a guard skips."""
        self._run = run
        watches = [watch for limit in limits if limit.runs_among([run]) for watch in _watches(run, limit)]
        self._tests = [(each, TotalAbove(items, each.allowed, alpha / len(watches))) for each in watches]

    @property
    def is_idle(self) -> bool:
        return not self._tests

    def see(self, record: Record) -> Miss | None:
        """An unknown result costs nothing here, since the next try may mend it."""
        left_out = self._run.definition.left_out
        for watch, test in self._tests:
            loss = None if record.is_unknown or record.category in left_out else watch.loss_of(record)
            test.add(loss or 0.0)
            watch.answers += loss is not None
            watch.failures += bool(loss)
            if test.is_shown:
                return Miss(self._run, watch.limit, watch.stat, watch.answers, watch.failures, test.is_certain)
        return None


def _watches(run: Run, limit: Limit) -> Iterator[_Watch]:
    if limit.stat == NUM_FAILURES and limit.maximum is not None:
        yield _Watch(limit, limit.stat, limit.maximum, lambda record: float(run.definition.safety_of(record) < 1))
        return
    items = {record.id for record in run.records}
    for stat in stats_matching(run, limit.stat):
        measure = run.measures[stat]
        bound = limit.maximum if measure.direction.lower_is_safer else limit.minimum
        is_a_mean_of_items = not measure.derived_from and items.issuperset(run.series[measure.series].units)
        if bound is not None and measure.direction is not Direction.NEITHER and is_a_mean_of_items:
            yield _Watch(limit, stat, 1 - measure.direction.safety(bound), _loss_to(run, measure))


def _loss_to(run: Run, measure: Measure) -> Callable[[Record], float | None]:
    series = run.series[measure.series]
    weights: dict[str, float] = {}
    for members in map(series.within, measure.strata):
        weights |= {series.units[position]: 1 / len(members) / len(measure.strata) for position in members.tolist()}

    def loss_of(record: Record) -> float | None:
        observed = run.definition.observe([record]).get(measure.series, ()) if record.id in weights else ()
        values = [each.value for each in observed if each.value is not None]
        return weights[record.id] * (1 - measure.direction.safety(values[0])) if values else None

    return loss_of
