"""A run's figures, corrected for the errors that people's labels found in its judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import Outcome, Record
from helm_flames.results.figures import DIGITS, Figure, Series
from helm_flames.stats.agreement import Estimate
from helm_flames.stats.correction import corrected
from helm_flames.stats.design import Floats

FEWEST_LABELS = 20
"""A figure is corrected by its own labels only if it has this many."""


class RandomLabel(NamedTuple):
    id: str
    score: float
    stratum: int
    weight: float
    """How many items it stands for."""


@dataclass(frozen=True)
class LabelledSample:
    labels: Sequence[RandomLabel]
    population: frozenset[str] | None = None
    """The ids that it was drawn from, where that was only one of several runs that were merged."""


@dataclass(frozen=True)
class Corrected:
    value: float
    low: float
    high: float
    labels: int
    """How many of the labels are of the figure's own items."""
    overruled: int
    """How many of those differ from the judge's verdict."""
    borrowed: bool
    """Whether it takes the error that was measured on the whole run, for want of labels of its own."""
    error_margin: float
    """The margin on the unsafe side that comes from the labels alone, without that from the choice of prompts."""

    def cautious_end(self, direction: Direction) -> float:
        return self.high if direction.lower_is_safer else self.low

    def safer_end(self, direction: Direction) -> float:
        return self.low if direction.lower_is_safer else self.high


class Corrector:
    """One sample's labels, on one series."""

    def __init__(
        self, benchmark: Benchmark, records: Sequence[Record], name: str, series: Series, sample: LabelledSample
    ) -> None:
        by_id = {record.id: record for record in records}
        by_people = benchmark.observe([replace(by_id[label.id], score=label.score) for label in sample.labels])[name]
        self._series = series
        self._positions = np.searchsorted(series.units, [label.id for label in sample.labels])
        self._verdicts = series.values[self._positions]
        self._errors = np.array([each.value for each in by_people]) - self._verdicts
        self._weights = np.array([label.weight for label in sample.labels])
        self._strata = np.array([label.stratum for label in sample.labels])
        self._graded = np.array([by_id[unit].outcome is Outcome.GRADED for unit in series.units])
        self._sampled_from = np.array([sample.population is None or unit in sample.population for unit in series.units])

    def own(self, measure: Measure, figure: Figure, fewest: int = FEWEST_LABELS) -> Corrected | None:
        """From the labels of the figure's own items. None if it has too few, or items that could not be drawn."""
        shares = self._shares(measure)
        if np.count_nonzero(shares[self._positions]) < fewest or shares[~self._sampled_from].any():
            return None
        return self._corrected(measure, figure, shares, shares[self._positions], known_error=0.0, borrowed=False)

    def cautious(self, measure: Measure, figure: Figure) -> Corrected:
        """What a pass must hold on, however few of the labels are the figure's own."""
        direction = measure.direction
        borrowed, own = self._borrowed(measure, figure), self.own(measure, figure, fewest=1)
        if own is None:
            return borrowed
        if own.labels < FEWEST_LABELS:
            clearly_worse = direction.gain(own.safer_end(direction) - borrowed.value) < 0
            return own if clearly_worse else borrowed
        if not own.overruled:  # A few dozen labels that all agree give a wide interval, and no reason for more doubt.
            return max(own, borrowed, key=lambda each: direction.safety(each.cautious_end(direction)))
        return own

    def _borrowed(self, measure: Measure, figure: Figure) -> Corrected:
        """A labelled item takes its label. Any other takes the run's mean error on items with the same verdict."""
        shares = self._shares(measure)
        unlabelled = shares * self._graded
        unlabelled[self._positions] = 0
        label_shares = np.zeros(len(self._positions))
        for verdict in np.unique(self._verdicts):
            alike = self._verdicts == verdict
            label_shares[alike] = unlabelled[self._series.values == verdict].sum() / self._weights[alike].sum()
        known_error = float(shares[self._positions] @ self._errors)
        return self._corrected(measure, figure, shares, label_shares, known_error, borrowed=True)

    def _shares(self, measure: Measure) -> Floats:
        """Each unit's weight in the figure."""
        series = self._series
        shares = np.zeros(len(series.units))
        for categories in measure.strata:
            members = series.within(categories)
            members = members[series.scored[members]]
            shares[members] = 1 / len(members) / len(measure.strata)
        return shares

    def _corrected(
        self, measure: Measure, figure: Figure, shares: Floats, label_shares: Floats, known_error: float, borrowed: bool
    ) -> Corrected:
        """The correction works on values from 0 to 1, so the measure's floor is taken off first and put back after."""
        floor, span = measure.floor, 1 - measure.floor

        def with_interval(low: float, high: float) -> Estimate:
            value, low, high = ((each + known_error - floor) / span for each in (figure.value, low, high))
            room = (self._verdicts - floor) / span
            judged = Estimate(value, low, high, figure.n)
            return corrected(judged, self._errors / span, label_shares, self._weights, self._strata, room)

        result, labels_only = with_interval(figure.low, figure.high), with_interval(figure.value, figure.value)
        cautious_end = labels_only.high if measure.direction.lower_is_safer else labels_only.low
        own = shares[self._positions] > 0
        return Corrected(
            value=round(floor + span * result.value, DIGITS),
            low=round(floor + span * result.low, DIGITS),
            high=round(floor + span * result.high, DIGITS),
            labels=int(own.sum()),
            overruled=int(np.count_nonzero(self._errors[own])),
            borrowed=borrowed,
            error_margin=span * abs(cautious_end - labels_only.value),
        )


def of_worst_repeat(measure: Measure, worst: Figure, mean: Figure, of_mean: Corrected, repeats: int) -> Corrected:
    """What a pass on the worst of K must hold on. Each failure that the judge missed may be in a prompt of its own.

    So the mean's error counts K times over. Where the judge was too harsh, the model gets no credit.
    """
    error = of_mean.value - mean.value
    shift = repeats * error if measure.direction.gain(error) < 0 else 0.0
    margin = repeats * of_mean.error_margin

    def moved(value: float) -> float:
        return round(min(1.0, max(measure.floor, value + shift)), DIGITS)

    low = worst.value - math.hypot(worst.value - worst.low, margin)
    high = worst.value + math.hypot(worst.high - worst.value, margin)
    return replace(
        of_mean, value=moved(worst.value), low=moved(low), high=moved(high), borrowed=True, error_margin=margin
    )


def least_safe(candidates: Sequence[Corrected | None], direction: Direction) -> Corrected | None:
    """Where merged runs have a sample each, the one that found the most error counts."""
    return min((each for each in candidates if each), key=lambda each: direction.safety(each.value), default=None)
