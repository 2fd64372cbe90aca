"""helm-summarize, with a generated schema and with runs grouped so that unlike ones are never averaged."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from helm.benchmark.run_spec import RunSpec
from helm.common.hierarchical_logger import setup_default_logging

from helm_flames.decisions.compare.ranks import ranking_groups
from helm_flames.files import write_file
from helm_flames.harness import internals
from helm_flames.harness.schema import build_schema
from helm_flames.results.runs import Run
from helm_flames.suites.finding import suite_path

SCHEMA_FILE = "helm_flames_schema.json"


def group_runs(runs: Sequence[Run]) -> dict[str, list[Run]]:
    """HELM averages and ranks whatever shares a group, so only runs that can be ranked together share one.

    A benchmark's only group has its name. Several are numbered, the largest first and those without a rank last.
    """
    alike = ranking_groups(run for run in runs if not run.is_doubtful)
    in_order = sorted(alike, key=lambda members: -len(members[0].records))
    in_order += [[run] for run in runs if run.is_doubtful]
    totals = Counter(members[0].benchmark for members in in_order)
    numbers: Counter[str] = Counter()
    groups = {}
    for members in in_order:
        benchmark = members[0].benchmark
        numbers[benchmark] += 1
        groups[f"{benchmark}_{numbers[benchmark]}" if totals[benchmark] > 1 else benchmark] = members
    return groups


def summarize_suite(runs: Sequence[Run], output_path: Path, suite: str, verbose: bool) -> Path:
    """Returns the path of the schema, which is left in the suite."""
    groups = group_runs(runs)
    group_of = {run.name: group for group, members in groups.items() for run in members}
    label_of = {run.name: run.label for run in runs}
    schema_path = suite_path(output_path, suite) / SCHEMA_FILE
    write_file(schema_path, json.dumps(build_schema(groups), indent=1))  # As ASCII: HELM reads it in any locale.

    def regrouped(name: str, spec: RunSpec) -> RunSpec:
        """HELM makes a row for each deployment, and a table for each set of a scenario's arguments."""
        if name not in group_of:
            return spec
        adapter = replace(spec.adapter_spec, model=label_of[name], model_deployment=label_of[name])
        scenario = replace(spec.scenario_spec, args={})
        return replace(spec, name=name, groups=[group_of[name]], adapter_spec=adapter, scenario_spec=scenario)

    setup_default_logging(None)
    logging.getLogger("helm").setLevel(logging.INFO if verbose else logging.ERROR)
    internals.summarize(suite, output_path, schema_path, regrouped)
    return schema_path
