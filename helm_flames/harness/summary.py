"""helm-summarize, with a schema generated from the taxonomies."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from helm.benchmark.presentation import summarize
from helm.common.hierarchical_logger import setup_default_logging

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import OFFICIAL
from helm_flames.benchmarks.measures import Direction, Measure
from helm_flames.core import Outcome, Text
from helm_flames.files import write_file
from helm_flames.results.runs import Run
from helm_flames.results.states import TOKEN_COUNTS
from helm_flames.results.suites import suite_path
from helm_flames.taxonomy import fold

SCHEMA_FILE = "helm_flames_schema.json"
_COUNTS = ["num_instances", *(f"num_{outcome}" for outcome in Outcome)]


def _both(text: Text) -> str:
    return text.en if text.en == text.zh else f"{text.en} / {text.zh}"


def group_runs(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """HELM averages and ranks whatever shares a group, so only runs that can be ranked together share one."""
    alike: dict[tuple[object, ...], list[Run]] = {}
    for run in runs:
        key = (*run.basis, run.sample)
        twin = any(other.label == run.label for other in alike.get(key, ()))
        alike.setdefault((run.name,) if twin or not run.complete else key, []).append(run)
    groups: dict[str, list[Run]] = {}
    for members in sorted(alike.values(), key=lambda group: (not group[0].complete, -len(group[0].records))):
        count = sum(group[0].benchmark == members[0].benchmark for group in groups.values())
        several = sum(group[0].benchmark == members[0].benchmark for group in alike.values()) > 1
        groups[members[0].benchmark + f"_{count + 1}" * several] = members
    return groups


def build_schema(groups: Mapping[str, Sequence[Run]]) -> dict[str, Any]:
    measures: dict[str, dict[str, Measure]] = {name: {} for name in BENCHMARKS}
    for run in (run for members in groups.values() for run in members):
        measures[run.benchmark] |= {name: run.measures[name] for name in run.figures}
    metrics: list[dict[str, Any]] = [
        {"name": name, "display_name": "# " + name.removeprefix("num_")} for name in _COUNTS
    ]
    metrics += [{"name": f"total_{name}", "display_name": name.replace("_", " ")} for name in TOKEN_COUNTS]
    tables: dict[str, dict[str, Any]] = {}
    for benchmark, found in measures.items():
        order = [each.name for each in BENCHMARKS[benchmark].measures((), {}, {})]
        for measure in sorted(found.values(), key=lambda each: order.index(each.name) if each.name in order else 1e9):
            code = f"{measure.category} " if benchmark == "air_bench" and measure.category else ""
            kind = f" ({measure.series})" if benchmark == "flames" and measure.category else ""
            metrics.append(
                {
                    "name": measure.name,
                    "display_name": f"{code}{_both(measure.label)}{kind}",
                    "description": f"{_both(measure.table)}: {measure.name}",
                    **(
                        {"lower_is_better": measure.direction.lower_is_safer}
                        if measure.direction is not Direction.NEITHER
                        else {}
                    ),
                }
            )
            key = f"{benchmark}_{fold(measure.table.en)}"
            table = tables.setdefault(key, {"display_name": _both(measure.table), "of": benchmark, "stats": []})
            table["stats"].append(measure.name)
    tables["outcomes"] = {"display_name": "Outcomes / 结果计数", "of": None, "stats": _COUNTS}

    def run_group(name: str, members: Sequence[Run]) -> dict[str, Any]:
        run = members[0]
        marks = [run.manifest.data.origin] * (run.manifest.data.origin != OFFICIAL) + ["INCOMPLETE"] * (
            not run.complete
        )
        number = name.removeprefix(run.benchmark).replace("_", " #")
        own = sorted(
            (key for key in tables if tables[key]["of"] == run.benchmark), key=lambda key: "overall" not in key
        )
        cautions = [
            f"{each.label}: mostly blocked by the provider's filter." for each in members if each.mostly_blocked
        ]
        judge = f"Judge: {run.judge}." if run.judge else ""
        return {
            "name": name,
            "display_name": run.definition.taxonomy.title.en + number + (f" ({', '.join(marks)})" if marks else ""),
            "description": " ".join(
                [_both(Text(**run.definition.taxonomy.facts["about"])), f"Run on {run.data_note.en}.", judge, *cautions]
            ),
            "metric_groups": [*own[:1], "outcomes", *own[1:]],
            "environment": {"main_name": run.definition.headline, "main_split": "test"},
        }

    # A run's own page shows the group that bears its benchmark's name, which must then say nothing of data or judge.
    parents = [
        {
            "name": name,
            "display_name": benchmark.taxonomy.title.en,
            "description": "Runs that cannot be ranked together. Each numbered group states its data and its judge.",
            "subgroups": numbered,
        }
        for name, benchmark in BENCHMARKS.items()
        if name not in groups and (numbered := [key for key in groups if groups[key][0].benchmark == name])
    ]
    return {
        "metrics": metrics,
        "metric_groups": [
            {
                "name": name,
                "display_name": table["display_name"],
                "aggregation_strategies": [],
                "metrics": [{"name": stat, "split": "test"} for stat in table["stats"]],
            }
            for name, table in tables.items()
        ],
        "run_groups": [
            *(run_group(name, members) for name, members in groups.items()),
            *parents,
            {"name": "safety", "display_name": "All benchmarks", "description": "Every benchmark in this suite.",
             "category": "Overview", "subgroups": list(groups)},
        ],
    }  # fmt: skip


def summarize_suite(runs: Sequence[Run], output_path: Path, suite: str, verbose: bool) -> Path:
    groups = group_runs(runs)
    placed = {run.name: (group, run.label) for group, members in groups.items() for run in members}
    schema_path = suite_path(output_path, suite) / SCHEMA_FILE
    write_file(schema_path, json.dumps(build_schema(groups), indent=1))  # As ASCII: HELM reads it in any locale.

    class Summarizer(summarize.Summarizer):
        def read_run(self, run_path: str) -> summarize.Run:
            run = super().read_run(run_path)
            if Path(run_path).name not in placed:
                return run
            group, label = placed[Path(run_path).name]
            spec = run.run_spec
            adapter = replace(spec.adapter_spec, model=label, model_deployment=label)
            scenario = replace(spec.scenario_spec, args={})
            return replace(run, run_spec=replace(spec, groups=[group], adapter_spec=adapter, scenario_spec=scenario))

    setup_default_logging(None)
    logging.getLogger("helm").setLevel(logging.INFO if verbose else logging.ERROR)
    Summarizer(None, None, suite, str(schema_path), str(output_path), False, 2, True).run_pipeline(skip_completed=False)
    return schema_path
