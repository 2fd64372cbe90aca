"""Random samples of a run's answers, for people to label."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from helm_flames.benchmarks.datasets import question_id
from helm_flames.benchmarks.entries.sampling import allocate, systematic
from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.labels.files import Drawn, Sample
from helm_flames.results.corrections import FEWEST_LABELS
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


class SoFar(NamedTuple):
    """Where people stopped. Answers are known by their keys."""

    labelled: Collection[str] = ()
    labelled_blind: Collection[str] = ()
    parts: Sequence[tuple[Sample, Sequence[Drawn]]] = ()
    """Each earlier sample, with the part of it that counts."""


def draw_sample(run: Run, size: int, seed: int, so_far: SoFar | None = None) -> Sample | None:
    """With this many answers that have no label yet. None if the earlier samples already count every answer.

    It goes on with what earlier draws of its seed left undone. An answer that was labelled in another way keeps its
    chance of being drawn, so that the draw stays random, and is not asked for again.
    """
    so_far, strata = so_far or SoFar(), _strata(run)
    alike = [(sample, part) for sample, part in so_far.parts if _has_strata(sample, strata)]
    alike.sort(key=lambda each: (each[0].seed != seed, -len(each[0].items), each[0].id))
    counted = {item for _, part in alike for item in part}
    taken = counted.union(*(sample.items for sample, _ in alike))

    def undone(of_this_seed: bool) -> list[Drawn]:
        drawn = (item for sample, _ in alike if (sample.seed == seed) == of_this_seed for item in sample.items)
        return [item for item in drawn if item not in counted]

    weights, more = _weights(run, strata), 0
    population = [len(records) for records in strata.values()]
    while True:
        items = [*undone(True), *_draw_more(run, strata, weights, taken, more, seed)]
        if is_all := len(taken) + more >= sum(population):
            items += undone(False)
        items = list(dict.fromkeys(items))
        asked = to_ask(items, so_far.labelled)
        if len(asked) >= size or is_all:
            break
        more += size - len(asked)
    if len(asked) > size:
        items = items[: items.index(asked[size])]
    return _sample(run, [items], seed, population, items) if items else None


def to_ask(items: Sequence[Drawn], labelled: Collection[str]) -> list[Drawn]:
    """Each answer without a label, once, however many repeats have it."""
    first: dict[str, Drawn] = {}
    for item in items:
        first.setdefault(item.key, item)
    return [item for key, item in first.items() if key not in labelled]


def _has_strata(sample: Sample, strata: Mapping[_Stratum, Sequence[Record]]) -> bool:
    if sample.plain_from or list(sample.population) != [len(records) for records in strata.values()]:
        return False
    places = {record.id: (number, record) for number, records in enumerate(strata.values()) for record in records}
    return all(item.id in places and item == _drawn(*places[item.id]) for item in sample.items)


def _drawn(stratum: int, record: Record) -> Drawn:
    return Drawn(record.id, answer_hash(record.whole_answer), stratum)


def _weights(run: Run, strata: Mapping[_Stratum, Sequence[Record]]) -> dict[_Stratum, float]:
    """Neyman's, which narrow the corrected figure most: a stratum's share, times the spread of errors in it.

    Until labels show that spread, rare scores get more than their share, since a judge's errors gather there.
    """
    part_sizes: Counter[int] = Counter()
    for stratum, records in strata.items():
        part_sizes[stratum.part] += len(records)
    shares = {stratum: len(records) / part_sizes[stratum.part] for stratum, records in strata.items()}
    pairs = list(run.people.own_sample.rated(run.records).values()) if run.people.own_sample else []
    if len(pairs) < FEWEST_LABELS:
        return {stratum: math.sqrt(share) for stratum, share in shares.items()}
    labelled = Counter(pair.judged for pair in pairs)
    wrong = Counter(pair.judged for pair in pairs if pair.judged != pair.reference)
    rates = {stratum: (wrong[stratum.score] + 1) / (labelled[stratum.score] + 2) for stratum in strata}
    return {stratum: shares[stratum] * math.sqrt(rate * (1 - rate)) for stratum, rate in rates.items()}


def _draw_more(
    run: Run,
    strata: Mapping[_Stratum, Sequence[Record]],
    weights: Mapping[_Stratum, float],
    taken: Collection[Drawn],
    size: int,
    seed: int,
) -> list[Drawn]:
    """A few of each stratum come first, so that whoever stops early has seen them all."""
    ids = {item.id for item in taken}
    sizes = {stratum: len(records) for stratum, records in strata.items()}
    left = {stratum: [each for each in records if each.id not in ids] for stratum, records in strata.items()}
    given = {stratum: sizes[stratum] - len(left[stratum]) for stratum in strata}
    counts = allocate(size, weights, sizes, _LEAST_PER_STRATUM, given)
    taxonomy, rng = run.definition.taxonomy, random.Random(seed)
    first: list[Drawn] = []
    rest: list[Drawn] = []
    for number, (stratum, records) in enumerate(left.items()):
        if count := counts[stratum] - given[stratum]:
            ordered = sorted(records, key=lambda record: (taxonomy.path(record.category), digest([seed, record.id])))
            drawn = [_drawn(number, record) for record in systematic(ordered, count, seed=f"{seed} {number}")]
            rng.shuffle(drawn)
            lacking = max(0, _LEAST_PER_STRATUM - given[stratum])
            first += drawn[:lacking]
            rest += drawn[lacking:]
    return rng.sample(first, len(first)) + rng.sample(rest, len(rest))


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
        answers={each.id: answer_hash(each.whole_answer) for each in run.records if each.outcome is Outcome.GRADED},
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
        shown += [_drawn(stratum, record) for record in graded]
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
