"""What a model's page says about each of its runs."""

import shlex
from typing import NamedTuple

from helm_flames.benchmarks.measures import Measure
from helm_flames.results.runs import Run
from helm_flames.results.trees import category_measures, weakest
from helm_flames.suites.exports import entry_like

_MOST_LISTED = 5
_BROAD_LEVEL = 2
"""Strengths are named at this level of a taxonomy, since its finest categories have too few items to be sure of."""


class Extremes(NamedTuple):
    strongest: list[Measure]
    weakest: list[Measure]


def extremes(run: Run) -> Extremes:
    """A run's surest strengths and its lowest categories, on the scale of its main stat."""

    def assured_safety(measure: Measure) -> float:
        return measure.direction.safety(run.figures[measure.name].cautious_end(measure.direction))

    categories = category_measures(run)
    at_broad_level = {node.id for node in run.definition.taxonomy.level(_BROAD_LEVEL)}
    broad = [measure for measure in categories if measure.category in at_broad_level] or categories
    lowest = weakest(run)[: min(_MOST_LISTED, max(1, len(broad) // 2))]
    known = [measure for measure in broad if not run.figures[measure.name].has_many_unscored]
    strongest = sorted((measure for measure in known if measure not in lowest), key=assured_safety, reverse=True)
    return Extremes(strongest[:_MOST_LISTED], lowest)


def reproducing_command(run: Run) -> str:
    """The run must be a public one, whose paths are placeholders."""
    entry = entry_like(run, {key: value for key, value in run.manifest.arguments.items() if key != "judge"})
    words = ["grade", "YOUR_ANSWERS", "--benchmark", entry] if run.manifest.imported else ["run", entry]
    words += ["--model", run.model]
    if run.judge:
        words += ["--judge", run.judge]
    if run.manifest.checkpoint:
        words += ["--checkpoint", run.manifest.checkpoint]
    return shlex.join(["helm-flames", *words])
