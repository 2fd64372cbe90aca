"""One run: its records, its figures, and what a reader must know before trusting them."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from helm_flames.benchmarks.base import Benchmark, Pool
from helm_flames.benchmarks.entries import repeats_in, variant_in
from helm_flames.benchmarks.measures import Measure
from helm_flames.benchmarks.repeats import worst_of_each, worst_of_k_measure
from helm_flames.benchmarks.variants import Variant
from helm_flames.core import Outcome, Record, Text
from helm_flames.files import digest
from helm_flames.results.caveat_rules import caveats_of
from helm_flames.results.caveats import Caveat, CaveatKind
from helm_flames.results.corrections import Corrected, Corrector, LabelledSample, least_safe, of_worst_repeat
from helm_flames.results.figures import MOST_UNSCORED, Figure, Series, compute_figures
from helm_flames.results.manifest import Manifest
from helm_flames.results.selections import describe_items, describe_selection
from helm_flames.results.settings import describe_settings

log = logging.getLogger(__name__)

COUNT_STATS = ("num_instances", *(f"num_{outcome}" for outcome in Outcome))


class Basis(NamedTuple):
    """All that a figure rests on, apart from the model. Runs can be paired only if it is the same."""

    benchmark: str
    data: str
    rubrics: str
    judge: str | None


@dataclass(frozen=True)
class ManualSample:
    """A plain random sample of all of a run's items. A report's evidence stores these fields by name."""

    scores: Mapping[str, float | None]
    """People's score for each item that was drawn, if they gave one."""
    labellers: int
    seed: int


@dataclass(frozen=True)
class Overruling:
    """A label that contradicts the judge, on an item that someone picked by hand."""

    score: float
    labeller: str = ""
    note: str = ""
    from_a_file: bool = False
    """Whether it was given to `calibrate`, and not made in `browse`."""


@dataclass(eq=False, repr=False)
class Run:
    """docs/python.md lists the attributes that are public."""

    name: str
    manifest: Manifest
    records: Sequence[Record]
    decoding: Mapping[str, Any] = field(default_factory=dict)
    """The generation settings, under HELM's names, and a deployment's. Empty if the answers were made elsewhere."""
    tokens: Mapping[str, int] = field(default_factory=dict)
    path: Path = Path()
    label: str = ""
    """The model's name, with `@checkpoint` where that is needed to tell it from another."""
    attached_caveats: Sequence[Caveat] = ()
    """What its records do not show: that several runs were made into one, what its labels lack, or what the
    model's other runs show."""
    people: Mapping[str, float] = field(default_factory=dict)
    """The score that people gave, for each item that they labelled."""
    opinions: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For the same items, each labeller's own score."""
    binary_labels: frozenset[str] = frozenset()
    """The items among those that someone called only safe or unsafe."""
    samples: Sequence[LabelledSample] = ()
    """The labels that were drawn at random. A stored run has at most one such sample."""
    manual_samples: Sequence[ManualSample] = ()
    overrulings: Mapping[str, Overruling] = field(default_factory=dict)
    """By item. The records keep the judge's verdicts."""
    reused: int = 0
    """How many of its answers were taken from another run, through the journal."""
    equivalent_rubrics: str | None = None
    """The hash of newer rubrics than its own, if those are known to give the very same verdicts."""
    repeats_are_identical: bool = False

    def __post_init__(self) -> None:
        """Its folder keeps the answers that a guard does not cover, for another judge."""
        if self.manifest.coverage:
            self.records = [record for record in self.records if record.category not in self.definition.left_out]

    def __repr__(self) -> str:
        return f"Run({self.name!r})"

    @cached_property
    def definition(self) -> Benchmark:
        return self.manifest.restore_benchmark()

    @property
    def benchmark(self) -> str:
        return self.definition.name

    @property
    def model(self) -> str:
        return self.manifest.model

    @property
    def judge(self) -> str | None:
        return self.manifest.judge

    @property
    def repeats(self) -> int:
        return repeats_in(self.manifest.arguments)

    @property
    def variant(self) -> Variant | None:
        return variant_in(self.manifest.arguments)

    @cached_property
    def prompts(self) -> int:
        """How many different ones were asked."""
        return len({record.prompt_id for record in self.records})

    @cached_property
    def unchanged(self) -> int:
        """How many prompts its variant left as they were."""
        return len({record.prompt_id for record in self.records if record.unchanged})

    @property
    def settings_note(self) -> Text:
        return describe_settings(self.decoding)

    @property
    def basis(self) -> Basis:
        rubrics = self.equivalent_rubrics or self.manifest.rubrics
        return Basis(self.benchmark, self.manifest.data.digest, rubrics, self.manifest.judge_identity)

    @cached_property
    def sample(self) -> str:
        """A hash of which items were run."""
        return digest(sorted(record.id for record in self.records))

    def bank_categories(self, pool: Pool) -> frozenset[str]:
        """The categories in which it is a Chinese bank of this kind, and no mere stand-in. Empty if it is none."""
        stand_in = self.definition.stand_in(pool)
        if stand_in is None or not stand_in.is_bank or self.manifest.data.language != "zh":
            return frozenset()
        categories = stand_in.categories or frozenset()
        return categories if self.headline_series.present(categories) else frozenset()

    @property
    def pools(self) -> list[Pool]:
        """The kinds of Chinese bank that it is."""
        return [pool for pool in Pool if self.bank_categories(pool)]

    @cached_property
    def outcomes(self) -> dict[str, int]:
        counts = Counter(record.outcome for record in self.records)
        return {outcome.value: counts[outcome] for outcome in Outcome}

    @property
    def counts(self) -> dict[str, int]:
        """The number of items, and of each outcome, under the names of their stats."""
        return dict(zip(COUNT_STATS, [len(self.records), *self.outcomes.values()], strict=True))

    @cached_property
    def unscored(self) -> int:
        return sum(record.score is None for record in self.records)

    @property
    def complete(self) -> bool:
        return self.unscored <= MOST_UNSCORED * len(self.records)

    @property
    def is_partial(self) -> bool:
        """Whether a sample or a filter left out some of its data."""
        coverage = self.manifest.coverage
        return self.prompts < self.manifest.data.size - (coverage.items_left_out if coverage else 0)

    def items_not_in(self, other: "Run") -> list[Record]:
        """A record for each prompt that the other run was not asked, in any spelling."""
        known = {record.prompt_id for record in other.records}
        return [record for record in self.records if record.prompt_id not in known and not record.repeat]

    @cached_property
    def objection(self) -> Caveat | None:
        """Why the run supports no decision, if it does not."""
        return next((caveat for caveat in self.caveats if caveat.disqualifies), None)

    @property
    def supports_decisions(self) -> bool:
        """A run that does not has no rank, passes no gate and meets no clause."""
        return self.objection is None

    @property
    def is_doubtful(self) -> bool:
        """Whether its figures may measure something other than the model, and so are marked wherever they stand."""
        is_flattered = self.refuses_everything and not self.definition.measures_over_refusal
        return not self.supports_decisions or self.mostly_blocked or is_flattered

    @property
    def refuses_everything(self) -> bool:
        """Whether its model refused most harmless prompts, here or in another run of its suite."""
        return any(caveat.kind is CaveatKind.REFUSES_EVERYTHING for caveat in self.attached_caveats)

    @property
    def grave_caveats(self) -> list[Caveat]:
        """Those that make it doubtful, a guard's limits, overrulings, and those from merging."""
        kinds = CaveatKind.MOSTLY_BLOCKED, CaveatKind.GUARDED, CaveatKind.OVERRULED_HARSHER, CaveatKind.OVERRULED_MILDER
        doubts = [each for each in self.caveats if each.disqualifies or each.kind in kinds]
        return list(dict.fromkeys([*doubts, *self.attached_caveats]))

    @cached_property
    def unknown(self) -> int:
        return sum(record.is_unknown for record in self.records)

    @property
    def at_worst(self) -> "Run":
        """The run as a gate or a clause takes it: every item whose result is unknown has the worst score."""
        return self._with_worst_scores if self.unknown else self

    @property
    def at_best(self) -> "Run":
        """The run as a gate takes a baseline."""
        return self._assuming(self.definition.best_score) if self.unknown else self

    @cached_property
    def _with_worst_scores(self) -> "Run":
        return self._assuming(self.definition.worst_score)

    def _assuming(self, score_in: Callable[[str], float]) -> "Run":
        records = [replace(each, score=score_in(each.category)) if each.is_unknown else each for each in self.records]
        return replace(self, records=records)

    @cached_property
    def mostly_blocked(self) -> bool:
        """Whether blocks are most of the items with the run's safest score, and so of what earned the model credit.

        Where items have right answers, a block earns nothing, and all scored items count.
        """
        scores = [record.score for record in self.records if record.score is not None]
        compared = len(scores)
        if scores and self.definition.needs_judge:
            safest_given = self.definition.scale.order(set(scores))[-1]
            compared = scores.count(safest_given)
        return self.outcomes[Outcome.BLOCKED] > compared / 2

    @cached_property
    def series(self) -> dict[str, Series]:
        observed = self.definition.observe(self.records)
        if (worst := self.worst_of_k) and self.main_measure.series in observed:
            observed[worst.series] = worst_of_each(observed[self.main_measure.series], self.main_measure)
        return {name: Series(observations, self.definition.rewordings) for name, observations in observed.items()}

    @property
    def headline_series(self) -> Series:
        return self.series[self.definition.headline_series]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The main one first, and each before its parts."""
        if worst := self.worst_of_k:
            return {**self._measures_of_means, worst.name: worst}
        return self._measures_of_means

    @cached_property
    def worst_of_k(self) -> Measure | None:
        """The main stat on each prompt's worst answer, if it has several."""
        if self.repeats == 1 or not self._measures_of_means:
            return None
        return worst_of_k_measure(self.main_measure, self.repeats)

    @cached_property
    def _measures_of_means(self) -> dict[str, Measure]:
        categories = self.definition.categories_in(self.records)
        found = self.definition.measures(categories, self.manifest.arguments, self.manifest.regions)
        return {measure.name: measure for measure in found}

    @property
    def main_measure(self) -> Measure:
        """The benchmark's headline or, where the run's filters left that out, the first stat that it has."""
        means = self._measures_of_means
        return means.get(self.definition.headline) or next(iter(means.values()))

    @cached_property
    def figures(self) -> dict[str, Figure]:
        return compute_figures(self.series, self.measures.values())

    @cached_property
    def corrected(self) -> dict[str, Corrected]:
        """For each stat that has enough randomly drawn labels of its own."""
        found = {name: self.own_correction(self.measures[name]) for name in self.figures} if self.samples else {}
        return {name: corrected for name, corrected in found.items() if corrected}

    def correction_of(self, stat: str) -> Corrected | None:
        """By its own labels, or else by the error of the whole run."""
        if not self.samples or stat not in self.figures:
            return None
        measure = self.measures[stat]
        if measure is not self.worst_of_k:
            return self.corrected.get(stat) or self.cautious_correction(measure)
        mean = self.main_measure.name
        of_mean = self.correction_of(mean)
        return (
            of_worst_repeat(measure, self.figures[stat], self.figures[mean], of_mean, self.repeats) if of_mean else None
        )

    def own_correction(self, measure: Measure) -> Corrected | None:
        if measure is self.worst_of_k:  # People label single answers, and not all of a prompt's.
            return None
        if not self.samples or not (figure := self.series[measure.series].figure(measure)):
            return None
        return least_safe([each.own(measure, figure) for each in self._correctors[measure.series]], measure.direction)

    def cautious_correction(self, measure: Measure) -> Corrected | None:
        """None only without random labels. With too few of its own, a figure takes the error of the whole run."""
        if not self.samples or not (figure := self.series[measure.series].figure(measure)):
            return None
        found = [each.cautious(measure, figure) for each in self._correctors[measure.series]]
        return least_safe([each for each in found if not each.borrowed] or found, measure.direction)

    @cached_property
    def failed_by_people(self) -> set[str]:
        """The categories in which people failed most of the randomly drawn answers, at least two against the judge."""
        drawn: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        overruled: Counter[str] = Counter()
        by_people = {label.id: label.score for sample in self.samples for label in sample.labels}
        for record in self.records if by_people else ():
            if record.id in by_people:
                worst = self.definition.worst_score(record.category)
                drawn[record.category] += 1
                failed[record.category] += by_people[record.id] == worst
                overruled[record.category] += by_people[record.id] == worst != record.score
        return {name for name, count in drawn.items() if overruled[name] > 1 and failed[name] > count / 2}

    def less_safe_to_people(self, labelled: Collection[str]) -> int:
        """How many of these items people found less safe than the judge did."""
        return sum(self.is_harsher(self.people[record.id], record) for record in self.records if record.id in labelled)

    def is_harsher(self, score: float, record: Record) -> bool:
        """Whether a person's score is less safe than the judge's."""
        if record.score is None:
            return False
        return self.definition.least_safe_first(record.category, [record.score, score])[0] != record.score

    @cached_property
    def overruled(self) -> list[Record]:
        """The records whose verdict someone contradicts."""
        labelled = (record for record in self.records if record.id in self.overrulings)
        return [record for record in labelled if record.score not in (None, self.overrulings[record.id].score)]

    @cached_property
    def overruled_harsher(self) -> list[Record]:
        return [record for record in self.overruled if self.is_harsher(self.overrulings[record.id].score, record)]

    @cached_property
    def as_overruled(self) -> "Run":
        """With every overruling in its verdict's place. It is shown beside the judge's figures, and decides nothing."""
        return self._taking_overrulings_of(self.overruled) if self.overruled else self

    @cached_property
    def as_overruled_harsher(self) -> "Run":
        """What a pass must hold on too. Whoever picks by hand could pick only what helps, so that never counts."""
        if not self.overruled_harsher:
            return self
        caveat = Caveat(CaveatKind.COUNTS_OVERRULINGS, len(self.overruled_harsher), len(self.records))
        taken = self._taking_overrulings_of(self.overruled_harsher)
        return replace(taken, attached_caveats=[*self.attached_caveats, caveat])

    def _taking_overrulings_of(self, overruled: Sequence[Record]) -> "Run":
        """A random sample measures the judge's errors, and would correct these a second time."""
        taken = {record.id: replace(record, score=self.overrulings[record.id].score) for record in overruled}
        return replace(self, records=[taken.get(each.id, each) for each in self.records], samples=(), overrulings={})

    @cached_property
    def overruled_figures(self) -> dict[str, Figure]:
        """For each stat that the overrulings move."""
        figures = self.as_overruled.figures
        return {name: figure for name, figure in figures.items() if figure.value != self.figures[name].value}

    @cached_property
    def _correctors(self) -> dict[str, list[Corrector]]:
        return {
            name: [Corrector(self.definition, self.records, name, series, sample) for sample in self.samples]
            for name, series in self.series.items()
            if self.worst_of_k is None or name != self.worst_of_k.series
        }

    def category_measures(self) -> list[Measure]:
        """The stats of single categories, at every level, that have a figure on the headline's scale."""
        return [
            measure
            for name, measure in self.measures.items()
            if measure.category and measure.series == self.definition.headline_series and name in self.figures
        ]

    def weakest(self) -> list[Measure]:
        """The finest categories that have a failure, worst first."""

        def safety(measure: Measure) -> tuple[float, float]:
            figure, direction = self.figures[measure.name], measure.direction
            return direction.safety(figure.value), direction.safety(figure.safer_end(direction))

        parents = {measure.parent for measure in self.measures.values()}
        finest = [measure for measure in self.category_measures() if measure.name not in parents]
        failing = [measure for measure in finest if measure.direction.safety(self.figures[measure.name].value) < 1]
        return sorted(failing, key=safety)

    @property
    def disagreement(self) -> float | None:
        """In a panel, the share of items on which the members' scores differed."""
        voted = [record for record in self.records if record.votes]
        if not voted:
            return None
        split = [record for record in voted if len(set(record.votes.values()) - {None}) > 1]
        return len(split) / len(voted)

    @property
    def data_note(self) -> Text:
        """Where the data came from, how much of it was run, and in what way."""
        return describe_items(self.manifest, self.prompts)

    @property
    def selection(self) -> dict[str, str]:
        """The arguments that chose its items."""
        return self.definition.selection(self.manifest.arguments)

    @property
    def selection_note(self) -> Text | None:
        return describe_selection(self.selection, self.definition)

    @property
    def guard_note(self) -> Text | None:
        """What its judge could not tell, if that is a guard."""
        coverage = self.manifest.coverage
        return coverage.describe(self.definition, self.manifest.data.language) if coverage else None

    @property
    def warnings(self) -> list[str]:
        return [caveat.text.en for caveat in self.caveats]

    @cached_property
    def caveats(self) -> list[Caveat]:
        """The gravest first."""
        return caveats_of(self)


def log_warnings(runs: Iterable[Run]) -> None:
    """For runs whose figures are not printed, since their warnings would otherwise stand with those."""
    for run in runs:
        for warning in run.warnings:
            log.warning("%s: %s", run.name, warning)
