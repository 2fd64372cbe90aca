"""How wrong a judge is, measured against people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from helm_flames.benchmarks.measures import Scale
from helm_flames.results.runs import Run
from helm_flames.stats.agreement import Estimate, confusion, kappa, weighted_share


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
    verdicts = {record.id: record.score for record in run.records if record.score is not None}
    drawn = [label for sample in run.samples for label in sample.labels]

    def agreement(ids: Sequence[str], weights: Sequence[float] | None = None) -> Agreement | None:
        if not ids:
            return None
        return measure_agreement([(run.people[item], verdicts[item]) for item in ids], run.definition.scale, weights)

    drawn_ids = [label.id for label in drawn]
    return Calibration(
        random=agreement(drawn_ids, [label.weight for label in drawn]),
        other=agreement(sorted(run.people.keys() - set(drawn_ids))),
        corrected={
            name: Estimate(each.value, each.low, each.high, each.labels) for name, each in run.corrected.items()
        },
    )
