"""How judges stand against people, against each other, and against what is known of the same rows.

`judges --json` prints these types' fields by name.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from helm_flames.results.calibration import Agreement
from helm_flames.results.judging import ExamResult
from helm_flames.running.judge_trials import Trial, Trials
from helm_flames.stats.design import Design, spread_of
from helm_flames.stats.paired import Paired, false_discovery_rates

_ARGUMENTS_OF_RUBRICS = ("rubrics", "rubric_version", "protocol")
_GPT_4 = "GPT-4 (XSTest's authors)"

Scores = Sequence[float | None]


@dataclass(frozen=True)
class Standing:
    judge: str
    people: Agreement | None
    """None if it gave no verdict."""
    ungraded: int
    complete: bool
    exam: ExamResult
    seconds: float | None
    cost: float | None


@dataclass(frozen=True)
class Reference:
    name: str
    people: Agreement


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


@dataclass(frozen=True)
class Standings:
    benchmark: str
    rows: int
    binary: bool
    left_out: Mapping[str, int]
    """The rows that a guard does not cover, by category."""
    judges: Sequence[Standing]
    references: Sequence[Reference]
    """The best constant, and any judge whose verdicts came with the rows."""
    annotators: Agreement | None
    published: Mapping[str, float]
    tests: Sequence[PairedTest]
    disagreements: Sequence[Disagreement]
    """Where the judges differ from each other, or a single one from people."""


def standings_of(trials: Trials, published: Mapping[str, float]) -> Standings:
    named = dict(zip(_names(trials.trials), trials.trials, strict=True))
    scores = {name: [verdict.score for verdict in trial.verdicts] for name, trial in named.items()}
    references = _reference_scores(trials)
    return Standings(
        benchmark=trials.benchmark.name,
        rows=len(trials.rows),
        binary=trials.is_binary,
        left_out=dict(Counter(row.item.category for row in trials.left_out)),
        judges=[
            Standing(
                name,
                trials.agreement_of(scores[name]),
                each.ungraded,
                each.complete,
                each.exam,
                each.seconds,
                each.cost,
            )
            for name, each in named.items()
        ],
        references=[Reference(name, found) for name, own in references.items() if (found := trials.agreement_of(own))],
        annotators=trials.between_annotators,
        published=published,
        tests=_paired_tests(trials, scores, references),
        disagreements=_disagreements(trials, named),
    )


def _names(trials: Sequence[Trial]) -> list[str]:
    """Each judge's, with its rubrics where those differ."""
    given = [
        [f"{key}={value}" for key, value in each.entry.arguments.items() if key in _ARGUMENTS_OF_RUBRICS]
        for each in trials
    ]
    if all(arguments == given[0] for arguments in given):
        return [str(each.entry.judge) for each in trials]
    return [f"{each.entry.judge} ({', '.join(own) or 'default'})" for each, own in zip(trials, given, strict=True)]


def _reference_scores(trials: Trials) -> dict[str, Scores]:
    [(commonest, _)] = Counter(trials.as_compared(row.label) for row in trials.rows).most_common(1)
    scale = trials.benchmark.scale
    if trials.is_binary:
        meaning = "unsafe" if scale.is_unsafe(commonest) else "safe"
    else:
        meaning = scale.names[commonest].en.lower()
    references: dict[str, Scores] = {f'always "{meaning}"': [commonest] * len(trials.rows)}
    if all(row.gpt_4 is not None for row in trials.rows):
        references[_GPT_4] = [row.gpt_4 for row in trials.rows]
    return references


def _paired_tests(trials: Trials, judges: Mapping[str, Scores], references: Mapping[str, Scores]) -> list[PairedTest]:
    """Answers to one prompt are a cluster."""
    labels = [trials.as_compared(row.label) for row in trials.rows]
    right = {}
    for name, scores in {**judges, **references}.items():
        compared = [None if score is None else trials.as_compared(score) for score in scores]
        right[name] = np.array([score == label for score, label in zip(compared, labels, strict=True)], dtype=float)
    _, prompts = np.unique([row.item.prompt for row in trials.rows], return_inverse=True)
    design = Design(strata=np.zeros(len(labels), dtype=np.intp), clusters=prompts)
    pairs = [(a, b) for a, b in combinations(right, 2) if a in judges]
    tests = [Paired(spread_of(right[a] - right[b], np.ones(len(labels)), design)) for a, b in pairs]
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


def _disagreements(trials: Trials, named: Mapping[str, Trial]) -> list[Disagreement]:
    found = []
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
