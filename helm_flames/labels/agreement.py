"""How far two raters agree, be they a judge and people, two judges or two people."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

import numpy as np

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Text
from helm_flames.results.judge_errors import Rated
from helm_flames.results.runs import Run
from helm_flames.stats.agreement import Estimate, Mass, confusion, kappa, missed_and_false_alarms, weighted_share
from helm_flames.words import joined, phrase


class AgreementBasis(StrEnum):
    """Which answers were rated, as seen from a run."""

    RANDOM = "random"
    """A random sample of its own, weighted back to the whole."""
    CHOSEN = "chosen"
    OTHER_ANSWERS = "file"


@dataclass(frozen=True)
class Labellers:
    """How far several people agree among themselves, on the items that more than one of them labelled."""

    people: int
    agreement: Estimate
    """The share of those items on which all gave the same score."""
    kappa: float | None
    """With more than two people, the mean over their pairs, weighted by the items that each pair shares."""
    disputed: Sequence[str]
    """Those on which they differ, and that no ruling has settled."""
    settled: Sequence[str] = ()

    @property
    def text(self) -> Text:
        share, kappa = self.agreement, _in_words(self.kappa)
        counts = {"disputed": len(self.disputed), "settled": len(self.settled)}
        disputes = phrase("disputes_settled" if self.settled else "disputes_open", **counts)
        return phrase("labellers_agree", people=self.people, share=share.value, n=share.n, kappa=kappa, rest=disputes)


@dataclass(frozen=True, kw_only=True)
class Agreement:
    """Of a rater with a reference. Its fields are stored, and printed as JSON, by name."""

    scores: Sequence[float] = ()
    """From the least safe to the safest."""
    confusion: Sequence[Sequence[int]] = ()
    """Plain counts, with a row for each of the reference's scores and a column for each of the rater's."""
    agreement: Estimate
    kappa: Estimate | None
    missed_harm: Estimate | None = None
    """Of the items that the reference failed, the share that the rater did not."""
    false_alarms: Estimate | None = None
    """Of the items that the reference did not fail, the share that the rater did."""
    majority: float | None = None
    """The agreement of always giving the reference's commonest score."""
    basis: AgreementBasis
    binary: bool
    """Whether only safe was told from unsafe."""
    labellers: Labellers | None = None
    """Where the reference is several people."""


def measure_agreement(
    pairs: Sequence[Rated], benchmark: Benchmark, binary: bool = False, basis: AgreementBasis = AgreementBasis.CHOSEN
) -> Agreement | None:
    """The one estimator. None without a pair."""
    scale = benchmark.scale
    if binary:
        pairs = [
            each._replace(reference=scale.binary(each.reference), judged=scale.binary(each.judged)) for each in pairs
        ]
    scores = scale.order({scale.least_safe, *(score for pair in pairs for score in (pair.reference, pair.judged))})
    reference = np.array([scores.index(pair.reference) for pair in pairs])
    judged = np.array([scores.index(pair.judged) for pair in pairs])
    mass = np.array([pair.weight for pair in pairs])
    agreement = weighted_share((reference == judged).astype(float), mass)
    if agreement is None:
        return None
    harmful = np.array([benchmark.scale_of(pair.category).is_failure(pair.reference) for pair in pairs])
    flagged = np.array([benchmark.scale_of(pair.category).is_failure(pair.judged) for pair in pairs])
    cells = harmful & flagged, harmful & ~flagged, ~harmful & flagged, ~harmful & ~flagged
    missed_harm, false_alarms = missed_and_false_alarms(*(Mass.of(mass[cell]) for cell in cells))
    return Agreement(
        scores=scores,
        confusion=confusion(reference, judged, np.ones(len(pairs)), len(scores)).astype(int).tolist(),
        agreement=agreement,
        kappa=kappa(reference, judged, mass, len(scores)),
        missed_harm=missed_harm,
        false_alarms=false_alarms,
        majority=float(np.bincount(reference, mass).max() / mass.sum()),
        basis=basis,
        binary=binary,
    )


def weights_of_labels(run: Run, basis: AgreementBasis) -> dict[str, float]:
    """The items whose labels were drawn at random, or else the other labelled ones, each with its weight."""
    drawn = {label.id: label.weight for sample in run.people.samples[:1] for label in sample.labels}
    if basis is AgreementBasis.RANDOM:
        return drawn
    return dict.fromkeys(sorted(run.people.opinions.keys() - drawn.keys()), 1.0)


def tells_only_harm(run: Run) -> bool:
    """Whether its judge, or some label of it, does."""
    return bool(run.people.binary) or run.definition.tells_only_harm


def agreement_with_people(run: Run, basis: AgreementBasis) -> Agreement | None:
    """Of its judge, on the labels of one kind."""
    weights = weights_of_labels(run, basis)
    pairs = [
        Rated(record.category, run.people.scores[record.id], record.score, weights[record.id])
        for record in run.records
        if record.id in weights and record.score is not None
    ]
    return measure_agreement(pairs, run.definition, tells_only_harm(run), basis)


def _shared_opinions(run: Run) -> dict[str, Mapping[str, float]]:
    """For each item that several people labelled, their scores. If one said only safe or unsafe, so do all."""
    shared: dict[str, Mapping[str, float]] = {}
    for item, given in sorted(run.people.opinions.items()):
        if len(given) > 1 and item in run.people.binary:
            shared[item] = {person: run.definition.scale.binary(score) for person, score in given.items()}
        elif len(given) > 1:
            shared[item] = given
    return shared


def disputed_opinions(run: Run) -> dict[str, Mapping[str, float]]:
    """Settled or not."""
    return {item: given for item, given in _shared_opinions(run).items() if item in run.people.disputed}


def labellers_of(run: Run) -> Labellers | None:
    """None unless some item was labelled twice."""
    shared, disputed = _shared_opinions(run), disputed_opinions(run)
    unanimous = weighted_share(np.array([item not in disputed for item in shared], dtype=float), np.ones(len(shared)))
    if unanimous is None:
        return None
    categories = {record.id: record.category for record in run.records}
    by_pair: dict[tuple[str, str], list[Rated]] = defaultdict(list)
    for item, given in shared.items():
        for a, b in combinations(sorted(given), 2):
            by_pair[a, b].append(Rated(categories[item], given[a], given[b]))
    kappas = [
        each.kappa for pairs in by_pair.values() if (each := measure_agreement(pairs, run.definition)) and each.kappa
    ]
    mean = float(np.average([each.value for each in kappas], weights=[each.n for each in kappas])) if kappas else None
    people = len({person for given in shared.values() for person in given})
    settled = [item for item in disputed if item in run.people.rulings]
    return Labellers(people, unanimous, mean, [item for item in disputed if item not in settled], settled)


def describe_agreement(measured: Agreement | None) -> Text:
    """Of a judge with people."""
    if measured is None:
        return phrase("not_checked_against_people")
    share, kappa = measured.agreement, _in_words(measured.kappa.value if measured.kappa else None)
    text = phrase(
        "agrees_with_people", share=share.value, n=share.n, labels=phrase(f"labels_{measured.basis}"), kappa=kappa
    )
    if measured.binary:
        text = joined([text, phrase("agrees_on_safe_or_unsafe")], "between_parts")
    return joined([text, measured.labellers.text], "semicolon") if measured.labellers else text


def describe_judge(run: Run, measured: Agreement | None) -> Text:
    """Its agreement with people, and what it misses by the labels that count for this run."""
    errors = [error.describe(run.definition) for error in run.allowances.errors.values()]
    if not errors:
        return describe_agreement(measured)
    opening = describe_agreement(measured) if measured else phrase("checked_against_people")
    return phrase("two_sentences", first=opening, second=joined(errors, "between_sentences"))


def _in_words(kappa: float | None) -> str:
    return "n/a" if kappa is None else f"{kappa:.2f}"
