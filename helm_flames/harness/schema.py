"""The schema that helm-summarize needs, generated from a suite's runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from helm_flames.benchmarks import display_order
from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import OVERALL, Direction, Measure
from helm_flames.core import Text
from helm_flames.files import Json
from helm_flames.results.definitions import definitions
from helm_flames.results.runs import Run
from helm_flames.results.tallies import COUNT_STATS
from helm_flames.store.states import TOKEN_COUNTS
from helm_flames.taxonomy import fold
from helm_flames.words import phrase

Groups = Mapping[str, Sequence[Run]]
"""HELM's run groups, by name."""

_OUTCOMES = "outcomes"
_SPLIT = "test"


@dataclass
class _Table:
    """One of HELM's metric groups."""

    heading: Text
    benchmark: str | None
    stats: list[str] = field(default_factory=list)


def build_schema(groups: Groups) -> Json:
    metrics: list[Json] = [{"name": name, "display_name": "# " + name.removeprefix("num_")} for name in COUNT_STATS]
    metrics += [{"name": f"total_{name}", "display_name": name.replace("_", " ")} for name in TOKEN_COUNTS]
    tables: dict[str, _Table] = {}
    runs_by_benchmark = _by_benchmark(groups)
    for benchmark, runs in runs_by_benchmark.items():
        measures = _measures(runs)
        meanings = {each.stat: each.meaning for each in definitions(runs[0].definition, measures)}
        for measure in measures:
            metrics.append(_metric(measure, meanings.get(measure.name)))
            table = tables.setdefault(f"{benchmark}_{fold(measure.table.en)}", _Table(measure.table, benchmark))
            table.stats.append(measure.name)
    tables[_OUTCOMES] = _Table(phrase("schema_outcomes"), None, list(COUNT_STATS))
    run_groups = [_run_group(name, members, tables) for name, members in groups.items()]
    run_groups += [_parent_group(runs[0], groups) for name, runs in runs_by_benchmark.items() if name not in groups]
    run_groups.append(_overview_group(groups, taken=[group["name"] for group in run_groups]))
    metric_groups = [_metric_group(name, table) for name, table in tables.items()]
    return {"metrics": metrics, "metric_groups": metric_groups, "run_groups": run_groups}


def _by_benchmark(groups: Groups) -> dict[str, list[Run]]:
    runs = [run for members in groups.values() for run in members]
    found: dict[str, list[Run]] = {}
    for run in sorted(runs, key=lambda run: display_order(run.definition)):
        found.setdefault(run.benchmark, []).append(run)
    return found


def _measures(runs: Sequence[Run]) -> list[Measure]:
    """Those for which some run has a figure, in the benchmark's usual order, and then any others."""
    found = {name: run.measures[name] for run in runs for name in run.figures}
    usual = [measure.name for measure in runs[0].definition.usual_measures() if measure.name in found]
    return [found[name] for name in dict.fromkeys([*usual, *found])]


def _metric(measure: Measure, meaning: Text | None) -> Json:
    metric: Json = {
        "name": measure.name,
        "display_name": measure.title(measure.label.in_both_languages),
        "description": f"{measure.table.in_both_languages}: {measure.name}",
    }
    if meaning:
        metric["description"] += f". {meaning.in_both_languages}"
    if measure.direction is not Direction.NEITHER:
        metric["lower_is_better"] = measure.direction.lower_is_safer
    return metric


def _metric_group(name: str, table: _Table) -> Json:
    return {
        "name": name,
        "display_name": table.heading.in_both_languages,
        "aggregation_strategies": [],
        "metrics": [{"name": stat, "split": _SPLIT} for stat in table.stats],
    }


def _run_group(name: str, members: Sequence[Run], tables: Mapping[str, _Table]) -> Json:
    run = members[0]
    own = [key for key, table in tables.items() if table.benchmark == run.benchmark]
    own.sort(key=lambda key: tables[key].heading != OVERALL)
    return {
        "name": name,
        "display_name": _display_name(name, run),
        "description": _description(members),
        "metric_groups": [*own[:1], _OUTCOMES, *own[1:]],
        "environment": {"main_name": run.definition.headline, "main_split": _SPLIT},
    }


def _display_name(group: str, run: Run) -> str:
    name = run.definition.title.en
    if number := group.removeprefix(run.benchmark).lstrip("_"):
        name += f" #{number}"
    marks = []
    if run.manifest.data.origin != OFFICIAL:
        marks.append(run.manifest.data.origin)
    if not run.complete:
        marks.append("INCOMPLETE")
    elif not run.supports_decisions:
        marks.append("SUPPORTS NO DECISION")
    return f"{name} ({', '.join(marks)})" if marks else name


def _description(members: Sequence[Run]) -> str:
    run = members[0]
    sentences = [run.definition.taxonomy.about.in_both_languages, f"Run on {run.data_note.en}."]
    if run.judge:
        sentences.append(f"Judge: {run.judge}.")
    if run.manifest.guard_note:
        sentences.append(run.manifest.guard_note.en)
    sentences += [f"{each.label}: mostly blocked by the provider's filter." for each in members if each.mostly_blocked]
    return " ".join(sentences)


def _parent_group(run: Run, groups: Groups) -> Json:
    """A run's own page shows the group that bears its benchmark's name, so that one says nothing of data or judge."""
    return {
        "name": run.benchmark,
        "display_name": run.definition.title.en,
        "description": "Runs that cannot be ranked together. Each numbered group states its data and its judge.",
        "subgroups": [name for name, members in groups.items() if members[0].benchmark == run.benchmark],
    }


def _overview_group(groups: Groups, taken: Sequence[str]) -> Json:
    return {
        "name": "all-benchmarks" if "safety" in taken else "safety",  # A user's benchmark may be called so.
        "display_name": "All benchmarks",
        "description": "Every benchmark in this suite.",
        "category": "Overview",
        "subgroups": list(groups),
    }
