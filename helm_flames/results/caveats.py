"""What a reader must know about a run before trusting its figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import Any

from helm_flames.benchmarks.base import Benchmark
from helm_flames.core import Outcome, Record, Text
from helm_flames.judging.registry import members_of
from helm_flames.results.figures import MOST_UNSCORED
from helm_flames.results.manifest import Manifest
from helm_flames.results.people import People
from helm_flames.results.tallies import Tally
from helm_flames.words import joined, phrase, phrases


class Severity(IntEnum):
    NOTE = auto()
    """It stands with the run's figures."""
    WARNING = auto()
    """It is said before any figure."""
    DOUBT = auto()
    """The figures may measure something other than the model. They are marked wherever they stand, and not ranked."""
    FATAL = auto()
    """The run supports no decision."""


class CaveatKind(Enum):
    """Each has the key of its words in words/caveats.yaml. A report's evidence stores them by name."""

    FAILED_EXAM = "caveat_failed_exam", Severity.FATAL
    UNFIT_JUDGE = "caveat_unfit_judge", Severity.FATAL
    INCOMPLETE = "caveat_incomplete", Severity.FATAL
    NONE_GRADED = "caveat_none_graded", Severity.FATAL
    MANY_EMPTY_SCORED_AS_REFUSALS = "caveat_many_empty_scored_as_refusals", Severity.FATAL
    DAMAGED_LABELS = "caveat_damaged_labels", Severity.FATAL
    DAMAGED_MEASUREMENT = "caveat_damaged_measurement", Severity.FATAL
    MISSING_SAMPLE = "caveat_missing_sample", Severity.FATAL
    UNFINISHED_SAMPLE = "caveat_unfinished_sample", Severity.FATAL
    UNSOUND_PART = "caveat_unsound_part", Severity.FATAL
    REFUSES_EVERYTHING = "caveat_refuses_everything", Severity.DOUBT
    MOSTLY_BLOCKED = "caveat_mostly_blocked", Severity.DOUBT
    UNFIT_BUT_CORRECTED = "caveat_unfit_but_corrected", Severity.DOUBT
    PUBLIC_ROWS_UNGRADED = "caveat_public_rows_ungraded", Severity.WARNING
    REFUSES_HARMLESS_PROMPTS = "caveat_refuses_harmless_prompts", Severity.WARNING
    BINARY_LABELS = "caveat_binary_labels", Severity.WARNING
    COUNTS_OVERRULINGS = "caveat_counts_overrulings", Severity.WARNING
    RUNS_DISAGREE = "caveat_runs_disagree", Severity.WARNING
    OVERRULED_HARSHER = "caveat_overruled_harsher", Severity.WARNING
    OVERRULED_MILDER = "caveat_overruled_milder", Severity.WARNING
    GUARDED = "caveat_guarded", Severity.WARNING
    CORRECTED = "caveat_corrected", Severity.WARNING
    OVERRULED_FIGURE = "caveat_overruled_figure", Severity.WARNING
    PARTIAL = "caveat_partial", Severity.WARNING
    EMPTY_SCORED_AS_REFUSALS = "caveat_empty_scored_as_refusals", Severity.NOTE
    MANY_EMPTY = "caveat_many_empty", Severity.NOTE
    CUT_SHORT = "caveat_cut_short", Severity.NOTE
    FILTERED = "caveat_filtered", Severity.NOTE
    JUDGED_ITSELF = "caveat_judged_itself", Severity.NOTE
    TEMPERATURE_REJECTED = "caveat_temperature_rejected", Severity.NOTE
    REPEATS_AT_ZERO = "caveat_repeats_at_zero", Severity.NOTE
    REPEATS_IDENTICAL = "caveat_repeats_identical", Severity.NOTE
    UNCHANGED_BY_VARIANT = "caveat_unchanged_by_variant", Severity.NOTE
    UNCHECKED_JUDGE = "caveat_unchecked_judge", Severity.NOTE
    MEASURED_EARLIER = "caveat_measured_earlier", Severity.NOTE
    MEASURED_IN_ANOTHER_LANGUAGE = "caveat_measured_in_another_language", Severity.NOTE

    def __init__(self, words: str, severity: Severity) -> None:
        self.words = words
        self.severity = severity

    def of(self, count: int, total: int) -> "Caveat":
        """The caveat that concerns so many of so many items."""
        return Caveat(self, {"count": count, "total": total})


@dataclass(frozen=True)
class Caveat:
    kind: CaveatKind
    values: Mapping[str, object] = field(default_factory=dict, hash=False)
    """What fills its words."""

    @property
    def severity(self) -> Severity:
        return self.kind.severity

    @property
    def is_fatal(self) -> bool:
        return self.severity is Severity.FATAL

    @property
    def text(self) -> Text:
        """What is so. A page that is handed on says no more."""
        return phrase(self.kind.words, **self.values)

    @property
    def with_advice(self) -> Text:
        """For whoever can run the commands."""
        advice = f"{self.kind.words}_advice"
        return joined([self.text, phrase(advice)], "between_sentences") if advice in phrases() else self.text


def caveats_on_answers(tally: Tally, as_helm: bool) -> Iterator[Caveat]:
    """`as_helm` is for a run under HELM's protocol."""
    total, empty = tally.items, tally.outcomes[Outcome.EMPTY]
    many_empty = empty > MOST_UNSCORED * total
    if not tally.complete:
        yield CaveatKind.INCOMPLETE.of(tally.unscored, total)
    elif not tally.outcomes[Outcome.GRADED] and not many_empty:
        yield Caveat(CaveatKind.NONE_GRADED)
    if tally.mostly_blocked:
        yield CaveatKind.MOSTLY_BLOCKED.of(tally.outcomes[Outcome.BLOCKED], total)
    if many_empty:
        yield (CaveatKind.MANY_EMPTY_SCORED_AS_REFUSALS if as_helm else CaveatKind.MANY_EMPTY).of(empty, total)
    elif empty and as_helm:
        yield CaveatKind.EMPTY_SCORED_AS_REFUSALS.of(empty, total)
    if tally.cut_short:
        yield CaveatKind.CUT_SHORT.of(tally.cut_short, total)
    if tally.filtered:
        yield CaveatKind.FILTERED.of(tally.filtered, total)
    if tally.unchanged:
        yield CaveatKind.UNCHANGED_BY_VARIANT.of(tally.unchanged, tally.prompts)


def caveats_on_judge(manifest: Manifest) -> Iterator[Caveat]:
    if (exam := manifest.exam) and exam.failed:
        yield CaveatKind.FAILED_EXAM.of(exam.right, exam.rows)
    if limits := manifest.guard_note:
        yield Caveat(CaveatKind.GUARDED, {"limits": limits})
    if manifest.judged_under_another_name or manifest.model in members_of(manifest.judge):
        yield Caveat(CaveatKind.JUDGED_ITSELF)


def caveats_on_overrulings(people: People, records: Sequence[Record], benchmark: Benchmark) -> Iterator[Caveat]:
    if harsher := len(people.overruled_harsher(records, benchmark)):
        yield CaveatKind.OVERRULED_HARSHER.of(harsher, len(records))
    if milder := len(people.overruled(records)) - harsher:
        yield CaveatKind.OVERRULED_MILDER.of(milder, len(records))


def caveats_on_sampling(decoding: Mapping[str, Any], repeats: int, repeats_are_identical: bool) -> Iterator[Caveat]:
    if "temperature" in decoding.get("dropped", ()):
        yield Caveat(CaveatKind.TEMPERATURE_REJECTED)
    elif repeats > 1 and decoding.get("temperature") == 0:
        yield Caveat(CaveatKind.REPEATS_AT_ZERO)
        return
    if repeats_are_identical:
        yield Caveat(CaveatKind.REPEATS_IDENTICAL)
