"""Rolls a run's verdicts up into stats, under HELM's own runner."""

from collections import Counter

from helm.benchmark.adaptation.scenario_state import ScenarioState
from helm.benchmark.metrics.metric import MetricInterface, MetricResult

from helm_flames.core import record_of
from helm_flames.harness.conversions import item_of, stats_of
from helm_flames.results.manifest import Manifest
from helm_flames.results.runs import Run
from helm_flames.store.states import ANNOTATOR, add_tokens, verdict_in


class BenchmarkMetric(MetricInterface):
    def evaluate(
        self, scenario_state: ScenarioState, metric_service: object, eval_cache_path: str, parallelism: int
    ) -> MetricResult:
        states = scenario_state.request_states
        if not states:
            return MetricResult([], [])
        manifest = Manifest.from_json(scenario_state.annotator_specs[0].args["manifest"])
        annotations = [state.annotations[ANNOTATOR] for state in states]
        items = [item_of(state.instance) for state in states]
        run = Run(
            "", manifest, [record_of(item, verdict_in(each)) for item, each in zip(items, annotations, strict=True)]
        )
        tokens: Counter[str] = Counter()
        for annotation in annotations:
            add_tokens(tokens, annotation)
        return stats_of(run, tokens)
