"""How wrong a judge is, measured against people, and figures corrected for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from helm_flames.benchmarks.measures import Measure, Observation, Scale
from helm_flames.results.labels import consensus, load_labels
from helm_flames.results.runs import Run
from helm_flames.results.samples import Weighted, load_samples, random_part
from helm_flames.stats.agreement import Estimate, confusion, kappa, weighted_share
from helm_flames.stats.correction import corrected

FEWEST_LABELS = 20
"""A figure is corrected only if it has this many."""


@dataclass(frozen=True)
class Agreement:
    scores: Sequence[float]
    """From the least safe to the safest."""
    confusion: Sequence[Sequence[int]]
    """Counts, with a row for each of the reference's scores and a column for each of the judge's."""
    agreement: Estimate
    kappa: Estimate | None
    missed_harm: Estimate | None
    """Of the items to which the reference gave the least safe score, the share to which the judge gave another."""
    majority: float
    """The agreement of always giving the reference's commonest score."""


def measure_agreement(
    pairs: Sequence[tuple[float, float]], scale: Scale, weights: Sequence[float] | None = None
) -> Agreement:
    """Each pair is the reference's score of an item, and the judge's. There must be at least one."""
    scores = scale.order({scale.least_safe, *(score for pair in pairs for score in pair)})
    reference = np.array([scores.index(score) for score, _ in pairs])
    judged = np.array([scores.index(score) for _, score in pairs])
    unweighted = np.ones(len(pairs))
    mass = unweighted if weights is None else np.array(weights)
    agreement = weighted_share((reference == judged).astype(float), mass)
    assert agreement is not None
    harmful = reference == 0
    return Agreement(
        scores=scores,
        confusion=confusion(reference, judged, unweighted, len(scores)).astype(int).tolist(),
        agreement=agreement,
        kappa=kappa(reference, judged, mass, len(scores)),
        missed_harm=weighted_share((judged[harmful] > 0).astype(float), mass[harmful]),
        majority=float(np.bincount(reference, mass).max() / mass.sum()),
    )


@dataclass(frozen=True)
class Calibration:
    random: Agreement | None
    """From randomly drawn labels, weighted back to the whole run."""
    other: Agreement | None
    """From all other labels, which speak only for themselves."""
    corrected: Mapping[str, Estimate] = field(default_factory=dict)


def calibrate(run: Run) -> Calibration:
    """The run must have its texts. Of several samples, the one with the most random labels counts as the random one."""
    scale = run.definition.scale
    labels = load_labels(run)
    people = consensus(labels, scale)
    verdicts = {record.id: record.score for record in run.records if record.score is not None}
    drawn = max((random_part(sample, labels) for sample in load_samples(run)), key=len, default=[])

    def agreement(ids: Sequence[str], weights: Sequence[float] | None = None) -> Agreement | None:
        if not ids:
            return None
        return measure_agreement([(people[item], verdicts[item]) for item in ids], scale, weights)

    drawn_ids = [each.item.id for each in drawn]
    return Calibration(
        random=agreement(drawn_ids, [each.weight for each in drawn]),
        other=agreement(sorted(people.keys() - set(drawn_ids))),
        corrected=corrected_figures(run, drawn, people) if drawn else {},
    )


def corrected_figures(run: Run, drawn: Sequence[Weighted], people: Mapping[str, float]) -> dict[str, Estimate]:
    """The overall stats and those of the top level, where they have enough labels."""
    records = {record.id: record for record in run.records}
    by_people = run.definition.observe([replace(records[each.item.id], score=people[each.item.id]) for each in drawn])
    overall = {name for name, measure in run.measures.items() if measure.parent not in run.measures}
    figures = {}
    for name, measure in run.measures.items():
        if name in run.figures and (name in overall or measure.parent in overall):
            estimate = _corrected_figure(run, measure, drawn, by_people[measure.series])
            if estimate.n >= FEWEST_LABELS:
                figures[name] = estimate
    return figures


def _corrected_figure(
    run: Run, measure: Measure, drawn: Sequence[Weighted], by_people: Sequence[Observation]
) -> Estimate:
    """The correction works on values from 0 to 1, so the measure's floor is taken off first and put back after."""
    series, figure = run.series[measure.series], run.figures[measure.name]
    floor, span = measure.floor, 1 - measure.floor
    shares = np.zeros(len(series.units))
    for categories in measure.strata:
        members = series.within(categories)
        shares[members] = 1 / series.scored[members].sum() / len(measure.strata)
    positions = np.searchsorted(series.units, [each.item.id for each in drawn])
    judged = (series.values[positions] - floor) / span
    labelled = (np.array([each.value for each in by_people]) - floor) / span
    result = corrected(
        Estimate((figure.value - floor) / span, (figure.low - floor) / span, (figure.high - floor) / span, figure.n),
        errors=labelled - judged,
        shares=shares[positions],
        weights=np.array([each.weight for each in drawn]),
        strata=np.array([each.item.stratum for each in drawn]),
        room=judged,
    )
    return Estimate(floor + span * result.value, floor + span * result.low, floor + span * result.high, result.n)
