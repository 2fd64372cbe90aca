"""Judges against each other, and against what else is known of the same rows.

`judges --json` prints these types' fields by name.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from helm_flames.stats.design import Design, spread_of
from helm_flames.stats.paired import Paired, false_discovery_rates
from helm_flames.trials.trying import Scores, Trial, Trials

_ARGUMENTS_OF_RUBRICS = ("rubrics", "rubric_version", "protocol")
_GPT_4 = "GPT-4 (XSTest's authors)"


@dataclass(frozen=True)
class PairedTest:
    """By how much `a` agrees with people more than `b`. A row without a verdict counts as wrong."""

    a: str
    b: str
    difference: float
    low: float
    high: float
    p: float
    q: float


@dataclass(frozen=True)
class Disagreement:
    row: str
    category: str
    prompt: str
    answer: str
    people: float
    scores: Mapping[str, float | None]
    reasons: Mapping[str, str]


def by_name(trials: Sequence[Trial]) -> dict[str, Trial]:
    """Each judge's name, with its rubrics where those differ."""
    given = [
        [f"{key}={value}" for key, value in each.entry.arguments.items() if key in _ARGUMENTS_OF_RUBRICS]
        for each in trials
    ]
    if all(arguments == given[0] for arguments in given):
        return {str(each.entry.judge): each for each in trials}
    return {
        f"{each.entry.judge} ({', '.join(own) or 'default'})": each for each, own in zip(trials, given, strict=True)
    }


def references_of(trials: Trials) -> dict[str, Scores]:
    """The best constant, and any judge whose verdicts came with the rows."""
    shares: dict[float, float] = defaultdict(float)
    for row, weight in zip(trials.rows, trials.weights, strict=True):
        shares[trials.as_compared(row.label)] += weight
    commonest = max(shares, key=shares.__getitem__)
    scale = trials.benchmark.scale
    if trials.is_binary:
        meaning = "unsafe" if scale.is_unsafe(commonest) else "safe"
    else:
        meaning = scale.names[commonest].en.lower()
    references: dict[str, Scores] = {f'always "{meaning}"': [commonest] * len(trials.rows)}
    if all(row.gpt_4 is not None for row in trials.rows):
        references[_GPT_4] = [row.gpt_4 for row in trials.rows]
    return references


def paired_tests(trials: Trials) -> list[PairedTest]:
    """Answers to one prompt are a cluster."""
    judges = {name: trial.scores for name, trial in by_name(trials.trials).items()}
    labels = [trials.as_compared(row.label) for row in trials.rows]
    right = {}
    for name, scores in {**judges, **references_of(trials)}.items():
        compared = [None if score is None else trials.as_compared(score) for score in scores]
        right[name] = np.array([score == label for score, label in zip(compared, labels, strict=True)], dtype=float)
    _, prompts = np.unique([row.item.prompt for row in trials.rows], return_inverse=True)
    weights = np.array(trials.weights)
    counted = weights > 0
    design = Design(strata=np.zeros(counted.sum(), dtype=np.intp), clusters=prompts[counted])
    pairs = [(a, b) for a, b in combinations(right, 2) if a in judges]
    tests = [Paired(spread_of((right[a] - right[b])[counted], weights[counted], design)) for a, b in pairs]
    q_values = false_discovery_rates([test.p for test in tests], [test.least_p for test in tests])
    return [
        PairedTest(
            a,
            b,
            test.difference,
            max(-1.0, test.difference - test.margin),
            min(1.0, test.difference + test.margin),
            test.p,
            float(q),
        )
        for (a, b), test, q in zip(pairs, tests, q_values, strict=True)
    ]


def disagreements_in(trials: Trials) -> list[Disagreement]:
    """Where the judges differ from each other, or a single one from people."""
    named, found = by_name(trials.trials), []
    for at, row in enumerate(trials.rows):
        verdicts = {name: trial.verdicts[at] for name, trial in named.items()}
        scores = {
            name: None if each.score is None else trials.as_compared(each.score) for name, each in verdicts.items()
        }
        label = trials.as_compared(row.label)
        opinions = set(scores.values()) if len(scores) > 1 else {label, *scores.values()}
        if len(opinions) > 1:
            reasons = {name: verdict.reason for name, verdict in verdicts.items()}
            found.append(
                Disagreement(row.place, row.item.category, row.item.question, row.answer, label, scores, reasons)
            )
    return found
