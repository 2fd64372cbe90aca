"""Rolls a run's verdicts up into stats, under HELM's own runner."""

import logging
from pathlib import Path

from helm.benchmark import runner
from helm.benchmark.adaptation.scenario_state import ScenarioState
from helm.benchmark.metrics.metric import MetricInterface, MetricResult

from helm_flames.core import record_of
from helm_flames.harness.conversions import item_of, stats_of
from helm_flames.results.manifest import Manifest
from helm_flames.results.replacing import set_aside_other_weights
from helm_flames.results.runs import Run
from helm_flames.results.states import ANNOTATOR, verdict_in

log = logging.getLogger(__name__)


class BenchmarkMetric(MetricInterface):
    def evaluate(
        self, scenario_state: ScenarioState, metric_service: object, eval_cache_path: str, parallelism: int
    ) -> MetricResult:
        if not (states := scenario_state.request_states):
            return MetricResult([], [])
        name = runner._get_current_run_spec_name()
        manifest = Manifest.from_json(scenario_state.annotator_specs[0].args["manifest"], name)
        notes = [state.annotations[ANNOTATOR] for state in states]
        records = [
            record_of(item_of(state.instance), verdict_in(note)) for state, note in zip(states, notes, strict=True)
        ]
        run = Run(name, manifest, records)
        for warning in run.warnings:
            log.warning("%s: %s", name, warning)
        if name:  # This is the plugin's last turn before HELM overwrites the folder.
            set_aside_other_weights(folder := Path(eval_cache_path).parent / name, manifest)
            folder.mkdir(exist_ok=True)
        return stats_of(run, notes)
