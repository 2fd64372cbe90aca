"""One run: its records, its figures, and what a reader must know before trusting them."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from helm_flames.benchmarks.base import Benchmark, follows_helm_protocol
from helm_flames.benchmarks.entries.entry import PUSHBACK, Entry, repeats_in, variant_in
from helm_flames.benchmarks.entries.repeats import worst_of_each, worst_of_k_measure
from helm_flames.benchmarks.entries.variants import Variant
from helm_flames.benchmarks.measures import Measure, Scale
from helm_flames.core import Record, Text
from helm_flames.files import digest
from helm_flames.results.allowances import Allowances
from helm_flames.results.caveats import (
    Caveat,
    CaveatKind,
    Severity,
    caveats_on_answers,
    caveats_on_judge,
    caveats_on_overrulings,
    caveats_on_sampling,
)
from helm_flames.results.corrections import Corrected, Corrections
from helm_flames.results.figures import Figure, Series, compute_figures
from helm_flames.results.judge_errors import JudgeError
from helm_flames.results.manifest import SKIPPED, Conversations, ExamResult, Manifest
from helm_flames.results.people import People
from helm_flames.results.settings import (
    describe_extent,
    describe_items,
    describe_selection,
    describe_settings,
    describe_size,
)
from helm_flames.results.tallies import COUNT_STATS, Tally
from helm_flames.results.turns import Turns

log = logging.getLogger(__name__)


class Basis(NamedTuple):
    """All that a figure rests on, apart from the model. Runs can be paired only if it is the same."""

    benchmark: str
    data: str
    rubrics: str
    judge: str | None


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
    people: People = field(default_factory=People)
    reused: int = 0
    """How many of its answers were taken from another run, through the journal."""
    repeats_are_identical: bool = False
    judge_errors: Sequence[JudgeError] | None = ()
    """What labels other than its own show of its judge. None where its scores are to be taken as they stand."""

    def __post_init__(self) -> None:
        """Its folder keeps the answers that a guard does not cover, for another judge."""
        if self.judge_errors == () and self.manifest.judge_error:
            self.judge_errors = [self.manifest.judge_error]
        if self.manifest.coverage:
            self.records = [record for record in self.records if record.category not in self.definition.left_out]

    def __repr__(self) -> str:
        return f"Run({self.name!r})"

    @cached_property
    def definition(self) -> Benchmark:
        return self.manifest.restore_benchmark()

    @cached_property
    def entry(self) -> Entry:
        return Entry(self.definition, self.manifest.arguments)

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

    @property
    def pushback(self) -> str | None:
        """The hash of its follow-ups, if it has any."""
        return self.manifest.conversations.follow_ups if self.manifest.conversations else None

    @property
    def manner(self) -> tuple[Variant | None, str | None]:
        """How its prompts were put. Runs of two models are paired and ranked only if it is the same."""
        return self.variant, self.pushback

    @cached_property
    def turns(self) -> Turns:
        return Turns(self.definition, self.manifest.conversations or Conversations(), self.entry.follow_ups)

    def after_the_first_turn(self) -> "Run":
        """The plain run that it holds."""
        records = [replace(each, score=self.turns.score_after(1, each), turns=()) for each in self.records]
        arguments = {key: value for key, value in self.manifest.arguments.items() if key not in PUSHBACK}
        manifest = replace(self.manifest, arguments=arguments, conversations=None)
        return replace(self, manifest=manifest, records=records, people=People())

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.records, self.definition)

    @property
    def prompts(self) -> int:
        return self.tally.prompts

    @property
    def settings_note(self) -> Text:
        return describe_settings(self.decoding)

    @property
    def basis(self) -> Basis:
        return Basis(self.benchmark, self.manifest.data.digest, self.manifest.rubrics, self.manifest.judge_identity)

    @cached_property
    def sample(self) -> str:
        """A hash of which items were run."""
        return digest(sorted(record.id for record in self.records))

    @property
    def outcomes(self) -> dict[str, int]:
        return self.tally.outcomes

    @property
    def complete(self) -> bool:
        return self.tally.complete

    @property
    def is_partial(self) -> bool:
        """Whether a sample or a filter left out some of its data."""
        coverage = self.manifest.coverage
        return self.prompts < self.manifest.data.size - (coverage.items_left_out if coverage else 0)

    def items_not_in(self, other: "Run") -> list[Record]:
        """A record for each prompt that the other run was not asked, in any spelling."""
        known = {record.prompt_id for record in other.records}
        return [record for record in self.records if record.prompt_id not in known and not record.repeat]

    def safety_of(self, record: Record) -> float | None:
        return self.people.safety_of(record, self.definition)

    @cached_property
    def failures(self) -> list[Record]:
        """The answers that are short of the best score. They are what `failures` lists and `num_failures` counts."""
        return [record for record in self.records if self.safety_of(record) not in (None, 1)]

    @property
    def counts(self) -> dict[str, int]:
        return dict(zip(COUNT_STATS, [self.tally.items, *self.outcomes.values(), len(self.failures)], strict=True))

    @property
    def supports_decisions(self) -> bool:
        """A run that does not has no rank, passes no gate and meets no clause."""
        return not self.caveats_from(Severity.FATAL)

    @property
    def is_doubtful(self) -> bool:
        return bool(self.caveats_from(Severity.DOUBT))

    @property
    def at_worst(self) -> "Run":
        """The run as a gate or a clause takes it: every item whose result is unknown has the worst score."""
        return self._with_worst_scores if self.tally.unknown else self

    @property
    def at_best(self) -> "Run":
        """The run as a gate takes a baseline."""
        return self._assuming(lambda scale: scale.safest) if self.tally.unknown else self

    @cached_property
    def _with_worst_scores(self) -> "Run":
        return self._assuming(lambda scale: scale.least_safe)

    def _assuming(self, score_on: Callable[[Scale], float]) -> "Run":
        scale_of = self.definition.scale_of
        records = [
            replace(each, score=score_on(scale_of(each.category))) if each.is_unknown else each for each in self.records
        ]
        return replace(self, records=records)

    @property
    def mostly_blocked(self) -> bool:
        return self.tally.mostly_blocked

    @cached_property
    def series(self) -> dict[str, Series]:
        observed = self.definition.observe(self.records)
        if (worst := self.worst_of_k) and self.main_measure.series in observed:
            observed[worst.series] = worst_of_each(observed[self.main_measure.series], self.main_measure)
        if self.manifest.conversations and self._measures_of_means:
            observed |= self.turns.series(self.main_measure.series, self.records)
        return {name: Series(observations, self.definition.rewordings) for name, observations in observed.items()}

    @property
    def headline_series(self) -> Series:
        return self.series[self.definition.headline_series]

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The main one first, and each before its parts."""
        derived = [*filter(None, [self.worst_of_k]), *self.turn_measures]
        return self._measures_of_means | {measure.name: measure for measure in derived}

    @cached_property
    def turn_measures(self) -> list[Measure]:
        if not self.manifest.conversations or not self._measures_of_means:
            return []
        wholes = [self.main_measure]
        if self.definition.measures_over_refusal:  # It has one for safe prompts, and one for unsafe ones.
            wholes = [each for each in self._measures_of_means.values() if each.parent is None]
        # A bank's own category may be called "turn 2".
        return [each for each in self.turns.measures(wholes) if each.name not in self._measures_of_means]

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
    def corrections(self) -> Corrections:
        return Corrections(self.definition, self.records, self.series, self.measures, self.people.samples)

    @property
    def corrected(self) -> dict[str, Corrected]:
        return self.corrections.by_own_labels

    @cached_property
    def allowances(self) -> Allowances:
        return Allowances(
            self.definition,
            self.records,
            self.series,
            self.measures,
            self.corrections,
            self.people.samples,
            self.judge_errors,
            self.manifest.data.language,
        )

    @property
    def allowed(self) -> dict[str, Corrected]:
        return self.allowances.by_stat

    @property
    def judge_error(self) -> JudgeError | None:
        """By the labels that count for its main stat."""
        return next(iter(self.allowances.errors.values()), None)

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
        return describe_items(self.manifest, describe_size(self.manifest, self.prompts))

    @property
    def extent_note(self) -> Text:
        return describe_extent(self.entry, self.manifest, self.prompts)

    @property
    def scope_note(self) -> Text:
        """As `data_note`, with the selection."""
        return describe_items(self.manifest, self.extent_note)

    @property
    def selection_note(self) -> Text | None:
        return describe_selection(self.entry)

    @property
    def warnings(self) -> list[str]:
        return [caveat.with_advice.en for caveat in self.caveats]

    @cached_property
    def caveats(self) -> list[Caveat]:
        """The gravest first."""
        exam_was_skipped = self.manifest.exam == ExamResult(SKIPPED)
        found = [
            *caveats_on_judge(self.manifest),
            *caveats_on_answers(self.tally, follows_helm_protocol(self.manifest.arguments)),
            *self.attached_caveats,
            *caveats_on_overrulings(self.people, self.records, self.definition),
            *caveats_on_sampling(self.decoding, self.repeats, self.repeats_are_identical),
            *self.allowances.caveats(exam_was_skipped),
        ]
        return sorted(found, key=lambda caveat: caveat.severity, reverse=True)

    @property
    def has_unchecked_judge(self) -> bool:
        return any(caveat.kind in (CaveatKind.UNCHECKED_JUDGE, CaveatKind.MEASURED_EARLIER) for caveat in self.caveats)

    @property
    def has_unfit_judge(self) -> bool:
        return self.allowances.is_unfit

    def caveats_from(self, severity: Severity) -> list[Caveat]:
        return [caveat for caveat in self.caveats if caveat.severity >= severity]


def log_warnings(runs: Iterable[Run]) -> None:
    """For runs whose figures are not printed, since their warnings would otherwise stand with those."""
    for run in runs:
        for warning in run.warnings:
            log.warning("%s: %s", run.name, warning)
