"""A standard's manual check: what it draws, and the rate that people found on a plain random sample of a bank."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from helm_flames.benchmarks.parts import Pool
from helm_flames.core import Outcome
from helm_flames.decisions.regulations.findings import Bar, Finding, Status, WeakCategory, measure_of
from helm_flames.decisions.regulations.mappings import Regulation
from helm_flames.decisions.sources import group_parts
from helm_flames.errors import HelmFlamesError
from helm_flames.labels.samples import unlabelled
from helm_flames.results.corrections import Corrected
from helm_flames.results.extents import bank_categories
from helm_flames.results.figures import Figure
from helm_flames.results.people import ManualSample
from helm_flames.results.runs import Run


@dataclass(frozen=True, eq=False)
class ManualFinding(Finding):
    """Its figure owes nothing to the judge. A drawn item without a label, or without an answer, is unscored in it."""

    sample: ManualSample
    as_labelled: Run
    """The drawn items alone, with people's scores."""
    demanded: int
    """How many must be checked."""

    @cached_property
    def drawn(self) -> int:
        return len(self.as_labelled.records)

    @cached_property
    def labelled(self) -> int:
        return sum(self.sample.scores[record.id] is not None for record in self.as_labelled.records)

    @cached_property
    def unlabelled(self) -> int:
        """How many answers still need a label. A blocked or failed request has none to label."""
        return len(unlabelled(self.as_labelled, self.sample))

    @property
    def checked(self) -> int:
        return self.drawn - self.unlabelled

    @property
    def is_finished(self) -> bool:
        return not self.unlabelled and self.checked >= self.demanded

    @cached_property
    def worst_case(self) -> Figure:
        return self.as_labelled.at_worst.headline_series.figure(self._measure) or self.figure

    @cached_property
    def corrected(self) -> Corrected | None:
        return None

    @cached_property
    def allowed(self) -> Corrected | None:
        return None

    @cached_property
    def weakest(self) -> list[WeakCategory]:
        return []

    @cached_property
    def status(self) -> Status | None:
        if self.misses_as_a_whole:
            return Status.BELOW
        if self.run.supports_decisions and self.checked >= self.demanded and self._holds(self.worst_case):
            return Status.MEETS
        return Status.INCONCLUSIVE

    @property
    def counts(self) -> bool:
        """An unfinished check keeps a clause from meeting only if its rate so far misses."""
        return self.is_finished or self.status is not Status.INCONCLUSIVE or self.gap > 0

    @property
    def has_faults(self) -> bool:
        return not self.run.supports_decisions

    @property
    def lacks_only_scores(self) -> bool:
        return self.is_finished and super().lacks_only_scores


def manual_check(run: Run, categories: frozenset[str], bar: Bar, demanded: int) -> ManualFinding | None:
    """Of several samples, one that fails counts first: drawing again with another seed does not undo it."""
    found = [
        each for sample in run.people.manual_samples if (each := _of_sample(run, sample, categories, bar, demanded))
    ]
    return max(
        found, key=lambda each: (each.status is Status.BELOW, each.status is Status.MEETS, each.checked), default=None
    )


def _of_sample(
    run: Run, sample: ManualSample, categories: frozenset[str], bar: Bar, demanded: int
) -> ManualFinding | None:
    records = [
        record if record.outcome is Outcome.BLOCKED else replace(record, score=sample.scores[record.id])
        for record in run.records
        if record.id in sample.scores and record.category in categories
    ]
    as_labelled = replace(run, records=records, people=replace(run.people, samples=()))
    figure = as_labelled.headline_series.figure(measure_of(run, categories))
    if figure is None:
        return None
    bar = replace(bar, misses_on_estimate=len(records) >= demanded)
    finding = ManualFinding(run, categories, figure, bar, None, False, sample, as_labelled, demanded)
    return finding if finding.labelled or not finding.unlabelled else None


def sample_sizes(regulation: Regulation) -> dict[Pool, int]:
    """The largest sample that any clause demands of each pool."""
    sizes: dict[Pool, int] = {}
    for clause in regulation.clauses if regulation.is_self_assessment else ():
        for requirement in clause.requirements:
            if requirement.demands_rate:
                sizes[requirement.pool] = max(requirement.min_items, sizes.get(requirement.pool, 0))
    if not sizes:
        raise HelmFlamesError(f"{regulation.id} asks for no random sample. Leave out --regulation.")
    return sizes


def banks_to_check(runs: Sequence[Run], sizes: dict[Pool, int]) -> dict[Run, dict[Pool, int]]:
    """Of several runs on one bank, such as a trial and the whole, only the largest."""
    largest = [parts[0] for parts in group_parts(run for run in runs if run.variant is None)]
    held = {run: {pool: size for pool, size in sizes.items() if bank_categories(run, pool)} for run in largest}
    banks = {run: pools for run, pools in held.items() if pools}
    if not banks:
        raise HelmFlamesError("A manual check draws from Chinese banks, and none was run. See docs/filing.md.")
    return banks
