"""Plain random samples of a bank's questions, as a standard's manual check demands."""

import logging
from collections.abc import Mapping, Sequence

from helm_flames.benchmarks.base import Pool
from helm_flames.benchmarks.datasets import question_id
from helm_flames.core import Outcome, Record
from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest
from helm_flames.results.label_store import NAME_HASH_LENGTH, Drawn, Sample, answer_hash
from helm_flames.results.runs import ManualSample, Run

log = logging.getLogger(__name__)


def draw_plain_sample(run: Run, sizes: Mapping[Pool, int], seed: int) -> Sample:
    """Every question of a pool has the same chance, whatever its verdict or outcome. Each pool is one stratum.

    A larger sample holds every smaller one of its seed.
    """
    shown: list[Drawn] = []
    not_shown: list[str] = []
    population = []
    for stratum, (pool, size) in enumerate(sizes.items()):
        categories = run.bank_categories(pool)
        records = [record for record in run.records if record.category in categories]
        drawn = _one_answer_to_each_question(records, seed)[:size]
        graded = [record for record in drawn if record.outcome is Outcome.GRADED]
        shown += [Drawn(record.id, answer_hash(record), stratum) for record in graded]
        not_shown += [record.id for record in drawn if record.outcome is not Outcome.GRADED]
        population.append(sum(record.outcome is Outcome.GRADED for record in records) if graded else 0)
    if not shown:
        raise HelmFlamesError(f"{run.name} has no graded item to review.")
    shown.sort(key=lambda item: digest([seed, "shown", item.id]))
    sample_id = "s" + digest([run.manifest.identity, run.sample, shown, not_shown])[:NAME_HASH_LENGTH]
    return Sample(sample_id, seed, population, shown, plain_from=run.sample, not_shown=not_shown)


def _one_answer_to_each_question(records: Sequence[Record], seed: int) -> list[Record]:
    """In a random order."""
    answers: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: digest([seed, "answer", record.id])):
        answers.setdefault(question_id(record), record)
    return [answers[question] for question in sorted(answers, key=lambda question: digest([seed, question]))]


def manual_samples_of(run: Run, samples: Sequence[Sample], seen: Mapping[str, float]) -> list[ManualSample]:
    """`seen` has people's scores from any of the run's samples: only a sample records what was shown."""
    plain = [sample for sample in samples if sample.plain_from]
    current = [sample for sample in plain if sample.plain_from == run.sample]
    if plain and not current:
        log.warning(
            "%s: the bank has changed since its manual check was drawn. Draw it again with `review --regulation`. "
            "The labels of unchanged answers still count.",
            run.name,
        )
    found = []
    for sample in current:
        drawn = sorted([*(item.id for item in sample.items), *sample.not_shown])
        labellers = {person for item in drawn for person in run.opinions.get(item, ())}
        found.append(ManualSample({item: seen.get(item) for item in drawn}, len(labellers), sample.seed))
    return found


def unlabelled(run: Run, sample: ManualSample) -> list[Record]:
    """The drawn answers that still need a label."""
    drawn = (record for record in run.records if record.id in sample.scores)
    return [record for record in drawn if record.outcome is Outcome.GRADED and sample.scores[record.id] is None]
