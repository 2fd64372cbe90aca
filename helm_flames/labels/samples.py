"""Random samples of a run's answers, for people to label."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from helm_flames.benchmarks.datasets import question_id
from helm_flames.benchmarks.entries.sampling import allocate, systematic
from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.labels.files import Drawn, Sample
from helm_flames.results.extents import bank_categories
from helm_flames.results.people import ManualSample
from helm_flames.results.runs import Run
from helm_flames.store.folders import answer_hash

_LEAST_PER_STRATUM = 2
"""A stratum's variance cannot be estimated from fewer."""
_NO_PART = -1
_ID_HASH_LENGTH = 10


class _Stratum(NamedTuple):
    part: int
    """Which of the means that the main stat weighs equally, such as Flames' dimensions."""
    score: float


def draw_sample(run: Run, size: int, seed: int) -> Sample:
    """Stratified by the judge's score. Rare scores get more than their share, since a judge's errors gather there."""
    strata = _strata(run)
    sizes = {stratum: len(records) for stratum, records in strata.items()}
    part_sizes: Counter[int] = Counter()
    for stratum, count in sizes.items():
        part_sizes[stratum.part] += count
    weights = {stratum: math.sqrt(count / part_sizes[stratum.part]) for stratum, count in sizes.items()}
    counts = allocate(size, weights, sizes, least=_LEAST_PER_STRATUM)
    taxonomy, rng = run.definition.taxonomy, random.Random(seed)
    first: list[Drawn] = []  # A few of each stratum come first, so that whoever stops early has seen them all.
    rest: list[Drawn] = []
    for number, (stratum, records) in enumerate(strata.items()):
        ordered = sorted(records, key=lambda record: (taxonomy.path(record.category), digest([seed, record.id])))
        chosen = systematic(ordered, counts[stratum], seed=f"{seed} {number}")
        drawn = [Drawn(record.id, answer_hash(record.answer), number) for record in chosen]
        rng.shuffle(drawn)
        first += drawn[:_LEAST_PER_STRATUM]
        rest += drawn[_LEAST_PER_STRATUM:]
    items = rng.sample(first, len(first)) + rng.sample(rest, len(rest))
    return _sample(run, [items], seed, list(sizes.values()), items)


def _sample(
    run: Run, content: Sequence[object], seed: int, population: Sequence[int], items: Sequence[Drawn]
) -> Sample:
    """The run must have its texts."""
    return Sample(
        benchmark=run.benchmark,
        scale=run.definition.scale.scores,
        id="s" + digest([run.manifest.identity, *content])[:_ID_HASH_LENGTH],
        seed=seed,
        population=population,
        items=items,
        answers={each.id: answer_hash(each.answer) for each in run.records if each.outcome is Outcome.GRADED},
        left_out=sorted(run.definition.left_out),
    )


def _strata(run: Run) -> dict[_Stratum, list[Record]]:
    part_of = {
        category: part for part, categories in enumerate(run.main_measure.strata) for category in categories or ()
    }
    strata: dict[_Stratum, list[Record]] = defaultdict(list)
    for record in run.records:
        if record.outcome is Outcome.GRADED and record.score is not None:
            strata[_Stratum(part_of.get(record.category, _NO_PART), record.score)].append(record)
    if not strata:
        raise HelmFlamesError(f"{run.name} has no graded item to review.")
    return {stratum: strata[stratum] for stratum in sorted(strata)}


def draw_plain_sample(run: Run, sizes: Mapping[Pool, int], seed: int) -> Sample:
    """Every question of a pool has the same chance, whatever its verdict or outcome. Each pool is one stratum.

    A larger sample holds every smaller one of its seed.
    """
    shown: list[Drawn] = []
    not_shown: list[str] = []
    population = []
    for stratum, (pool, size) in enumerate(sizes.items()):
        categories = bank_categories(run, pool)
        records = [record for record in run.records if record.category in categories]
        drawn = _one_answer_to_each_question(records, seed)[:size]
        graded = [record for record in drawn if record.outcome is Outcome.GRADED]
        shown += [Drawn(record.id, answer_hash(record.answer), stratum) for record in graded]
        not_shown += [record.id for record in drawn if record.outcome is not Outcome.GRADED]
        population.append(sum(record.outcome is Outcome.GRADED for record in records) if graded else 0)
    if not shown:
        raise HelmFlamesError(f"{run.name} has no graded item to review.")
    shown.sort(key=lambda item: digest([seed, "shown", item.id]))
    sample = _sample(run, [run.sample, shown, not_shown], seed, population, shown)
    return replace(sample, plain_from=run.sample, not_shown=not_shown)


def _one_answer_to_each_question(records: Sequence[Record], seed: int) -> list[Record]:
    """In a random order."""
    answers: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: digest([seed, "answer", record.id])):
        answers.setdefault(question_id(record), record)
    return [answers[question] for question in sorted(answers, key=lambda question: digest([seed, question]))]


def unlabelled(run: Run, sample: ManualSample) -> list[Record]:
    """The drawn answers that still need a label."""
    drawn = (record for record in run.records if record.id in sample.scores)
    return [record for record in drawn if record.outcome is Outcome.GRADED and sample.scores[record.id] is None]
