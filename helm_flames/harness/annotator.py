"""Grades all of a run's responses at once, under HELM's own runner."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from helm.benchmark.adaptation.request_state import RequestState
from helm.benchmark.annotation.annotator import Annotator

from helm_flames.errors import HelmFlamesError
from helm_flames.harness import invocation
from helm_flames.harness.bridge import shared_bridge
from helm_flames.harness.conversions import item_of
from helm_flames.harness.helm_backend import response_of
from helm_flames.harness.specs import shared_task
from helm_flames.judging.base import Judge
from helm_flames.results.manifest import Manifest
from helm_flames.results.states import ANNOTATOR, annotation_of
from helm_flames.running.engine import task_group
from helm_flames.running.grading import grade, mark_cut_off_thinking


class VerdictAnnotator(Annotator):
    name = ANNOTATOR
    use_global_metric = True  # HELM then hands every response to `annotate_all` at once.

    def __init__(self, manifest: Mapping[str, Any] | None = None) -> None:
        self._manifest = manifest

    def annotate(self, request_state: RequestState) -> Any:
        return self.annotate_all([request_state])[0][self.name]

    def annotate_all(self, request_states: list[RequestState]) -> list[dict[str, Any]]:
        if not request_states:
            return []
        try:
            manifest = Manifest.from_json(self._manifest or {}, "The run spec")
            bridge = shared_bridge()
            return bridge.wait(self._annotate(manifest, request_states, bridge.judge(manifest.judge)))
        except HelmFlamesError as error:
            invocation.exit_with(error)  # HELM would log a traceback, and go on to the next run with the same judge.

    async def _annotate(
        self, manifest: Manifest, states: Sequence[RequestState], judge: Judge | None
    ) -> list[dict[str, Any]]:
        task = await asyncio.to_thread(shared_task, manifest.benchmark, manifest.arguments)
        responses = [response_of(state.result) for state in states]
        async with task_group() as group:
            grading = [
                group.create_task(grade(task, item_of(state.instance), response, judge))
                for state, response in zip(states, responses, strict=True)
            ]
        verdicts = mark_cut_off_thinking(task, responses, [each.result() for each in grading])
        return [
            {self.name: annotation_of(response, verdict, state.result.completions[0].text)}
            for state, response, verdict in zip(states, responses, verdicts, strict=True)
        ]
