"""What the benchmarks behind a page measure, and whose they are."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from helm_flames.benchmarks.base import Benchmark
from helm_flames.benchmarks.measures import OVERALL, Measure
from helm_flames.core import Text
from helm_flames.results.runs import Run
from helm_flames.words import joined, phrase


class Definition(NamedTuple):
    stat: str
    label: Text
    meaning: Text
    is_main: bool = True
    """Whether it is on the benchmark's main series, as the figures of clauses are."""


def definitions(benchmark: Benchmark, measures: Iterable[Measure] = ()) -> list[Definition]:
    """Of its overall stats, whether or not a filter left those, and of any derived ones among the measures."""
    overall = [each for each in benchmark.usual_measures() if each.table == OVERALL and not each.parent]
    found = [
        Definition(each.name, each.label, benchmark.meaning_of(each.name), each.series == benchmark.headline_series)
        for each in overall
    ]
    return found + [Definition(each.name, each.label, each.meaning) for each in measures if each.meaning]


def main_definitions(runs: Sequence[Run]) -> list[Text]:
    """A paragraph for each benchmark: its scale, and the stats that its main series gives."""
    paragraphs = []
    for benchmark in dict.fromkeys(run.definition for run in runs):
        derived = {name: each for run in runs if run.definition is benchmark for name, each in run.measures.items()}
        shown = [each for each in definitions(benchmark, derived.values()) if each.is_main]
        sentences = [(benchmark.title, benchmark.method()), *((each.label, each.meaning) for each in shown)]
        paragraphs.append(joined([joined(each, "colon") for each in sentences], "between_sentences"))
    return list(dict.fromkeys(paragraphs))


def credit(runs: Iterable[Run]) -> Text:
    """A team's own data may be a copy of the public set, so that is credited too."""
    names = dict.fromkeys(run.definition.credit for run in runs)
    if known := [name for name in names if name]:
        return joined(
            [phrase("credit"), phrase("credit_for_data", names=joined(known, "semicolon"))], "between_sentences"
        )
    return phrase("credit")
