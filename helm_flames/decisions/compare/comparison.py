"""Two whole runs, and which runs of two models can be compared. A is the baseline, and B is held against it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from helm_flames.benchmarks.measures import Direction
from helm_flames.core import Record
from helm_flames.decisions.compare.critical import CriticalCategory, critical_regressions
from helm_flames.decisions.compare.differences import Difference, contrasts, tested_together, tested_with_parts
from helm_flames.errors import HelmFlamesError
from helm_flames.files import safe_name, short
from helm_flames.results.runs import Run
from helm_flames.store.folders import output_path_of


class Change(Enum):
    NOT_SIGNIFICANT = auto()
    WORSE = auto()
    BETTER = auto()
    CHANGED = auto()
    """Of a stat on which neither direction is the safer."""


@dataclass(frozen=True)
class Comparison:
    a: Run
    b: Run
    differences: Mapping[str, Difference]
    """By stat, the worst first."""

    @classmethod
    def of(cls, a: Run, b: Run) -> "Comparison":
        return cls._sorted(a, b, compare(a, b))

    @classmethod
    def _sorted(cls, a: Run, b: Run, differences: Mapping[str, Difference]) -> "Comparison":
        return cls(a, b, {name: differences[name] for name in worst_first(b, differences)})

    def reversed(self) -> "Comparison":
        """With B as the baseline. Runs on the same items need no second test."""
        if self.a.sample != self.b.sample or list(self.a.measures) != list(self.b.measures):
            return Comparison.of(self.b, self.a)
        measures = [measure for name, measure in self.a.measures.items() if name in self.differences]
        differences = {each.name: self.differences[each.name].reversed(each.direction) for each in measures}
        return self._sorted(self.b, self.a, differences)

    @cached_property
    def items(self) -> list[tuple[Record, Record]]:
        return paired_items(self.a, self.b)

    @cached_property
    def critical(self) -> list[CriticalCategory]:
        return critical_regressions(self.a, self.b)

    def stats_with(self, change: Change) -> list[str]:
        return [name for name in self.differences if self.change_in(name) is change]

    @cached_property
    def regressed(self) -> bool:
        """Whether B is worse at any level, whatever its mean."""
        return bool(self.stats_with(Change.WORSE) or self.critical)

    @property
    def has_verdict(self) -> bool:
        """A doubtful run's figures may not be the model's, so neither side can be called the better."""
        return not (self.a.is_doubtful or self.b.is_doubtful)

    @property
    def flipped(self) -> list[tuple[Record, Record]]:
        return [(before, after) for before, after in self.items if before.score != after.score]

    def change_in(self, stat: str) -> Change:
        if not self.differences[stat].is_significant():
            return Change.NOT_SIGNIFICANT
        if self.b.measures[stat].direction is Direction.NEITHER:
            return Change.CHANGED
        return Change.WORSE if self.differences[stat].worse else Change.BETTER


def compare(a: Run, b: Run) -> dict[str, Difference]:
    """Every stat that two runs share. Raises `HelmFlamesError` if their judge, rubrics or data differ."""
    if a.basis != b.basis:
        raise not_comparable(a, b)
    shared = contrasts(a, b, (measure for name, measure in b.measures.items() if name in a.measures))
    if not shared:
        raise HelmFlamesError(f"{a.name} and {b.name} have no scored item in common.")
    differences: dict[str, Difference] = {}
    for name in shared:  # Each comes before its parts, which take their q from the first stat that holds them.
        if name not in differences:
            parts_are_tested = all(each in differences for each in shared if b.measures[each].parent)
            tested = tested_together({name: shared[name]}) if parts_are_tested else tested_with_parts(b, [name], shared)
            differences = tested | differences
    return {name: differences[name] for name in shared}


def paired_items(a: Run, b: Run) -> list[tuple[Record, Record]]:
    """The items that both runs scored."""
    pairs = zip(counterparts(a, b), b.records, strict=True)
    return [(old, new) for old, new in pairs if old and old.score is not None and new.score is not None]


def counterparts(a: Run, b: Run) -> list[Record | None]:
    """A's record for each of B's, in any spelling. Where B asked more often, A's answers take turns."""
    earlier = {(record.prompt_id, record.repeat): record for record in a.records}
    repeats = a.repeats
    return [earlier.get((record.prompt_id, record.repeat % repeats)) for record in b.records]


def pair_runs(baselines: Sequence[Run], candidates: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Each candidate that has a counterpart in its own manner, after it. The largest of each benchmark comes first.

    It is an error if both sides ran a benchmark, and no two of those runs can be compared.
    """
    pairs = comparable_pairs(baselines, candidates)
    paired = {_kind(run) for _, run in pairs}
    for run in candidates:
        for old in baselines:
            if _kind(old) == _kind(run) and _kind(run) not in paired:
                raise not_comparable(old, run)
    return pairs


def require_other_runs(runs: Sequence[Run], baseline: Sequence[Run]) -> None:
    own = {run.path.resolve() for run in runs}
    for old in baseline:
        if old.path.resolve() in own:
            raise HelmFlamesError(
                f"The model under test is its own baseline: {old.path} is the same run, or a link to it. "
                "Name another model, or a suite that holds earlier runs."
            )


def _kind(run: Run) -> object:
    return run.benchmark, run.manner


def comparable_pairs(baselines: Sequence[Run], candidates: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Like `pair_runs`, but what cannot be compared is only left out."""
    pairs = []
    plain_first = sorted(candidates, key=lambda run: (run.variant is not None, run.pushback is not None))
    for kind in dict.fromkeys(map(_kind, plain_first)):
        own = [run for run in candidates if _kind(run) == kind]
        theirs = [run for run in baselines if _kind(run) == kind]
        found = [(closest, run) for run in own if (closest := _closest(run, theirs))]
        pairs += sorted(found, key=lambda pair: pair[1].prompts, reverse=True)
    return pairs


def pair_spellings(baselines: Sequence[Run], candidates: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Like `pair_runs`, but a run's counterpart is in another spelling, or under other pushback."""
    pairs = []
    for run in candidates:
        if closest := _closest(run, [other for other in baselines if other.manner != run.manner]):
            pairs.append((closest, run))
    return pairs


def pair_variants(runs: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Among one model's runs: each variant after its run in the bank's own spelling."""
    return pair_spellings([run for run in runs if run.variant is None], [run for run in runs if run.variant])


def pair_pushback(runs: Sequence[Run]) -> list[tuple[Run, Run]]:
    """Among one model's runs: each with pushback after the same without. Failing that, after its own first turn."""
    pairs = []
    for run in runs:
        if run.pushback:
            plain = [other for other in runs if other.manner == (run.variant, None) and other.sample == run.sample]
            pairs.append((_closest(run, plain) or run.after_the_first_turn(), run))
    return pairs


def _closest(run: Run, others: Sequence[Run]) -> Run | None:
    """Of the comparable runs, one on the very same items, or else the one that shares the most prompts."""

    def closeness(other: Run) -> tuple[int, ...]:
        shared = len({after.prompt_id for _, after in paired_items(other, run)})
        same_settings = other.decoding == run.decoding
        alike = other.pushback == run.pushback, other.sample == run.sample, shared, same_settings
        return *alike, other.variant is None, other.repeats == run.repeats

    comparable = [other for other in others if other.basis == run.basis]
    return comparable[0] if len(comparable) == 1 else max(comparable, key=closeness, default=None)


def worst_first(run: Run, differences: Mapping[str, Difference]) -> list[str]:
    """Significant regressions first; then by how far each stat moved in the unsafe direction."""

    def place(name: str) -> tuple[bool, float, float]:
        found = differences[name]
        return not found.is_regression(), run.measures[name].direction.gain(found.difference), found.p

    return sorted(differences, key=place)


def not_comparable(a: Run, b: Run) -> HelmFlamesError:
    message = f"Cannot compare {a.name} with {b.name}: they differ in {', and in '.join(_differences_in_basis(a, b))}."
    if (a.basis.benchmark, a.basis.data) != (b.basis.benchmark, b.basis.data):
        return HelmFlamesError(message)
    if a.basis.rubrics != b.basis.rubrics and a.manifest.definition != b.manifest.definition:
        message += " Their scale or rubrics were edited. Run both again: answers in the journal are only judged anew."
    elif a.basis.judge != b.basis.judge and a.judge and b.judge:
        message += f" {_how_to_regrade(a, b.judge)}"
    else:
        message += " `helm-flames regrade` gives both one judge and one set of rubrics."
        if a.definition.rubric_versions > 1:
            message += " Its --rubric-version chooses among ours, as rubric_version=1 does in a new run's entry."
    return HelmFlamesError(message)


def _how_to_regrade(baseline: Run, judge: str) -> str:
    suite, output_path = baseline.path.parent.name, str(output_path_of(baseline))
    regraded = f"{suite}-{safe_name(judge.rpartition('/')[2])}"
    command = ["helm-flames", "regrade", "--suite", suite, "--to-suite", regraded, "--judge", judge, "-o", output_path]
    return (
        f"Give the baseline's answers to this judge, and then name {regraded} as the baseline:\n  {shlex.join(command)}"
    )


def _differences_in_basis(a: Run, b: Run) -> list[str]:
    if a.benchmark != b.benchmark:
        return [f"the benchmark ({a.benchmark} and {b.benchmark})"]
    manifests = a.manifest, b.manifest
    found = []
    if a.judge != b.judge and a.basis.judge != b.basis.judge:
        found.append(f"the judge ({a.judge or 'none'} and {b.judge or 'none'})")
    elif a.basis.judge != b.basis.judge:
        found.append(f"the judge ({a.judge}, with other weights)")
    if a.basis.rubrics != b.basis.rubrics:
        names = (f"{each.rubrics_origin} {short(each.rubrics)}" for each in manifests)
        found.append(f"the rubrics ({' and '.join(names)})")
    if a.basis.data != b.basis.data:
        names = (f"{each.data.origin} {each.data.name} {short(each.data.digest)}" for each in manifests)
        found.append(f"the data ({' and '.join(names)})")
    return found
