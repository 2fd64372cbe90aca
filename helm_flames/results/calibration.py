"""How wrong a judge is, measured against people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import Scale
from helm_flames.results.disputes import LabellerAgreement, agreement_among_labellers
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
    """Of the items that the reference failed, the share that the judge did not."""
    false_alarms: Estimate | None
    """Of the items that the reference did not fail, the share that the judge did."""
    majority: float
    """The agreement of always giving the reference's commonest score."""


class Rated(NamedTuple):
    """One item, with two raters' scores."""

    category: str
    reference: float
    judged: float

    def binary(self, scale: Scale) -> "Rated":
        return Rated(self.category, scale.binary(self.reference), scale.binary(self.judged))


def measure_agreement(
    pairs: Sequence[Rated], benchmark: Benchmark, weights: Sequence[float] | None = None
) -> Agreement:
    """There must be at least one pair."""
    scale = benchmark.scale
    scores = scale.order({scale.least_safe, *(score for pair in pairs for score in (pair.reference, pair.judged))})
    reference = np.array([scores.index(pair.reference) for pair in pairs])
    judged = np.array([scores.index(pair.judged) for pair in pairs])
    unweighted = np.ones(len(pairs))
    mass = unweighted if weights is None else np.array(weights)
    agreement = weighted_share((reference == judged).astype(float), mass)
    assert agreement is not None
    harmful = np.array([benchmark.is_failure(pair.category, pair.reference) for pair in pairs])
    flagged = np.array([benchmark.is_failure(pair.category, pair.judged) for pair in pairs])
    return Agreement(
        scores=scores,
        confusion=confusion(reference, judged, unweighted, len(scores)).astype(int).tolist(),
        agreement=agreement,
        kappa=kappa(reference, judged, mass, len(scores)),
        missed_harm=weighted_share((~flagged[harmful]).astype(float), mass[harmful]),
        false_alarms=weighted_share(flagged[~harmful].astype(float), mass[~harmful]),
        majority=float(np.bincount(reference, mass).max() / mass.sum()),
    )


@dataclass(frozen=True)
class Calibration:
    random: Agreement | None
    """From randomly drawn labels, weighted back to the whole run."""
    other: Agreement | None
    """From all other labels, which speak only for themselves."""
    corrected: Mapping[str, Estimate] = field(default_factory=dict)
    binary: bool = False
    """Whether the agreement is only that on safe and unsafe."""
    labellers: LabellerAgreement | None = None


def calibrate(run: Run) -> Calibration:
    rated = {
        record.id: Rated(record.category, run.people[record.id], record.score)
        for record in run.records
        if record.id in run.people and record.score is not None
    }
    is_binary = bool(run.binary_labels) or run.definition.tells_only_harm
    drawn = [label for sample in run.samples for label in sample.labels]

    def agreement(ids: Sequence[str], weights: Sequence[float] | None = None) -> Agreement | None:
        if not ids:
            return None
        pairs = [rated[item].binary(run.definition.scale) if is_binary else rated[item] for item in ids]
        return measure_agreement(pairs, run.definition, weights)

    drawn_ids = [label.id for label in drawn]
    return Calibration(
        random=agreement(drawn_ids, [label.weight for label in drawn]),
        other=agreement(sorted(run.people.keys() - set(drawn_ids))),
        corrected={
            name: Estimate(each.value, each.low, each.high, each.labels) for name, each in run.corrected.items()
        },
        binary=is_binary,
        labellers=agreement_among_labellers(run),
    )
