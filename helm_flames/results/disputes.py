"""How far the people who labelled a run agree with each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from helm_flames.core import Text
from helm_flames.results.runs import Run
from helm_flames.stats.agreement import Estimate, kappa, weighted_share


@dataclass(frozen=True)
class LabellerAgreement:
    """On the items that several people labelled. A report's evidence stores these fields by name."""

    people: int
    agreement: Estimate
    """The share of those items on which all gave the same score."""
    kappa: float | None
    """Cohen's. With more than two people, its mean over their pairs, weighted by the items that each pair shares."""
    disputed: Sequence[str]

    @property
    def text(self) -> Text:
        share, count = self.agreement, len(self.disputed)
        kappa = "n/a" if self.kappa is None else f"{self.kappa:.2f}"
        return Text(
            f"{self.people} labellers agree with each other on {share.value:.1%} of {share.n:,} items (kappa {kappa}), "
            f"and dispute {count:,}",
            f"{self.people} 名标注人在 {share.n:,} 题上的一致率为 {share.value:.1%}（kappa {kappa}），"
            f"有分歧的共 {count:,} 题",
        )


def shared_opinions(run: Run) -> dict[str, Mapping[str, float]]:
    """For each item that several people labelled, their scores. If one said only safe or unsafe, so do all."""
    shared: dict[str, Mapping[str, float]] = {}
    for item, given in sorted(run.opinions.items()):
        if len(given) > 1 and item in run.binary_labels:
            shared[item] = {person: run.definition.scale.binary(score) for person, score in given.items()}
        elif len(given) > 1:
            shared[item] = given
    return shared


def agreement_among_labellers(run: Run) -> LabellerAgreement | None:
    """None unless some item was labelled twice."""
    shared = shared_opinions(run)
    is_unanimous = {item: len(set(given.values())) == 1 for item, given in shared.items()}
    agreement = weighted_share(np.array(list(is_unanimous.values()), dtype=float), np.ones(len(shared)))
    if agreement is None:
        return None
    return LabellerAgreement(
        people=len({person for given in shared.values() for person in given}),
        agreement=agreement,
        kappa=_mean_kappa(list(shared.values()), run.definition.scale.scores),
        disputed=[item for item, unanimous in is_unanimous.items() if not unanimous],
    )


def _mean_kappa(opinions: Sequence[Mapping[str, float]], scores: Sequence[float]) -> float | None:
    by_pair: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for given in opinions:
        for a, b in combinations(sorted(given), 2):
            by_pair[a, b].append((scores.index(given[a]), scores.index(given[b])))
    kappas = []
    for classes in by_pair.values():
        first, second = np.array(classes).T
        if found := kappa(first, second, np.ones(len(classes)), len(scores)):
            kappas.append(found)
    if not kappas:
        return None
    return float(np.average([each.value for each in kappas], weights=[each.n for each in kappas]))
