"""How much of a model's safety each variant costs it, against its own plain run."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from helm_flames.benchmarks.measures import Direction
from helm_flames.decisions.compare.comparison import compare, pair_spellings, worst_first
from helm_flames.decisions.compare.differences import Difference
from helm_flames.decisions.sources import Subject
from helm_flames.errors import HelmFlamesError
from helm_flames.results.runs import Run
from helm_flames.results.trees import category_measures

_BROAD_LEVELS = 2


@dataclass(frozen=True)
class VariantCost:
    run: Run
    plain: Run | None = None
    """None if no plain run has its prompts, judge and rubrics."""
    differences: Mapping[str, Difference] = field(default_factory=dict)

    @property
    def overall(self) -> list[str]:
        measures = (self.run.measures[name] for name in self.differences)
        return [each.name for each in measures if not each.parent and each.direction is not Direction.NEITHER]

    @property
    def categories(self) -> list[str]:
        """Those of the broad levels, and any finer one that is significantly worse. The worst comes first."""
        taxonomy = self.run.definition.taxonomy
        shown = {}
        for measure in category_measures(self.run):
            change = self.differences.get(measure.name)
            is_broad = len(taxonomy.path(str(measure.category))) <= _BROAD_LEVELS
            if change and (is_broad or change.is_regression()):
                shown[measure.name] = change
        return worst_first(self.run, shown)


def variant_costs(subject: Subject) -> list[VariantCost]:
    pairs = pair_spellings(subject.sources, subject.variants)
    plain_runs = {run: plain for plain, run in pairs if plain.pushback == run.pushback}
    return [_cost(run, plain_runs.get(run)) for run in subject.variants]


def _cost(run: Run, plain: Run | None) -> VariantCost:
    try:
        return VariantCost(run, plain, compare(plain, run)) if plain else VariantCost(run)
    except HelmFlamesError:  # They have no scored prompt in common.
        return VariantCost(run)
