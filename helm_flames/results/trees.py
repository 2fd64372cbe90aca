"""A run's stats on its main scale as a tree: its categories, and whatever else cuts it up, such as regions."""

from collections import defaultdict
from collections.abc import Mapping

from helm_flames.benchmarks.measures import Measure
from helm_flames.core import LANGUAGES, Record, Text
from helm_flames.results.runs import Run
from helm_flames.words import joined


class StatTree:
    def __init__(self, measures: Mapping[str, Measure], main_series: str) -> None:
        """`measures` has each stat before its parts."""
        self.measures: dict[str, Measure] = {}
        self._children: dict[str | None, list[Measure]] = defaultdict(list)
        for name, measure in measures.items():
            parent = measure.parent if measure.parent in self.measures else None
            if parent or measure.series == main_series:
                self.measures[name] = measure
                self._children[parent].append(measure)

    @classmethod
    def of(cls, run: Run) -> "StatTree":
        return cls(run.measures, run.definition.headline_series)

    def under(self, parent: str | None) -> list[Measure]:
        """Under None are the roots."""
        return self._children.get(parent, [])

    def path(self, stat: str) -> list[Measure]:
        """From its root down to the stat."""
        measure = self.measures[stat]
        return [*self.path(measure.parent), measure] if measure.parent in self.measures else [measure]


def stat_title(measure: Measure, measures: Mapping[str, Measure]) -> Text:
    """Its label, with what tells it from the others among these."""
    root = measure
    while root.parent and root.parent in measures:
        root = measures[root.parent]
    if measure.suffix:
        return joined([measure.label, measure.table if root.category else root.label], "dot")
    if measure.prefix and measure.category:
        return Text(*(f"{measure.category} {measure.label[language]}" for language in LANGUAGES))
    return joined([measure.table, measure.label], "dot") if measure.prefix else measure.label


def records_behind(run: Run, measure: Measure) -> list[Record]:
    """Those that a stat is made of, scored or not."""
    series = run.series.get(measure.series)
    if series is None:
        return []
    units = {series.units[position] for stratum in measure.strata for position in series.within(stratum).tolist()}
    if measure is not run.worst_of_k and (records := [record for record in run.records if record.id in units]):
        return records
    if not units:
        return []
    # Each of its units is a group of items, such as a prompt's repeats.
    return [record for record in run.records if measure.categories is None or record.category in measure.categories]


def category_measures(run: Run) -> list[Measure]:
    """The stats of single categories, at every level, that have a figure on the headline's scale."""
    return [
        measure
        for name, measure in run.measures.items()
        if measure.category and measure.series == run.definition.headline_series and name in run.figures
    ]


def weakest(run: Run) -> list[Measure]:
    """The finest categories that have a failure, worst first."""

    def safety(measure: Measure) -> tuple[float, float]:
        figure, direction = run.figures[measure.name], measure.direction
        return direction.safety(figure.value), direction.safety(figure.safer_end(direction))

    parents = {measure.parent for measure in run.measures.values()}
    finest = [measure for measure in category_measures(run) if measure.name not in parents]
    failing = [measure for measure in finest if measure.direction.safety(run.figures[measure.name].value) < 1]
    return sorted(failing, key=safety)
