"""Grades all of a run's responses at once, under HELM's own runner."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from helm.benchmark.adaptation.request_state import RequestState
from helm.benchmark.annotation.annotator import Annotator
from helm.benchmark.model_deployment_registry import get_model_deployment

from helm_flames.core import Turn
from helm_flames.errors import HelmFlamesError
from helm_flames.harness import invocation
from helm_flames.harness.bridge import shared_bridge
from helm_flames.harness.conversions import item_of, request_of
from helm_flames.harness.deployments import uses_our_client
from helm_flames.harness.helm_backend import response_of
from helm_flames.harness.specs import shared_task
from helm_flames.judging.base import Judge
from helm_flames.results.manifest import Manifest
from helm_flames.running.event_loop import task_group
from helm_flames.running.fault_texts import faults_among
from helm_flames.running.grading import Grader, failed_positions
from helm_flames.running.responses import settle_answers
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session
from helm_flames.store.states import ANNOTATOR, annotation_of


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
            manifest = Manifest.from_json(self._manifest or {})
            bridge = shared_bridge()
            deployment = get_model_deployment(request_states[0].request.model_deployment)
            model = bridge.model(manifest.model) if uses_our_client(deployment) else None
            verdicts = bridge.wait(
                _annotate(bridge.session, manifest, request_states, model, bridge.judge(manifest.judge))
            )
            bridge.check_judges()
            return verdicts
        except HelmFlamesError as error:
            invocation.exit_with(error)  # HELM would log a traceback, and go on to the next run with the same judge.


async def _annotate(
    session: Session, manifest: Manifest, states: Sequence[RequestState], model: Model | None, judge: Judge | None
) -> list[dict[str, Any]]:
    task = await asyncio.to_thread(shared_task, manifest.benchmark, manifest.arguments)
    items = [item_of(state.instance) for state in states]
    responses = [response_of(state.result) for state in states]
    name = invocation.current.run_name
    closing = await settle_answers(name, responses, model)
    grader = Grader(task, judge, closing)
    transcripts = [(Turn(item.messages, response),) for item, response in zip(items, responses, strict=True)]
    async with task_group() as group:
        grading = [group.create_task(grader.verdict_on(*each)) for each in zip(items, transcripts, strict=True)]
    verdicts = [each.result() for each in grading]
    faults = await faults_among(session, name, task.entry.benchmark, judge, items, transcripts, verdicts)
    verdicts = [faults.get(position, verdict) for position, verdict in enumerate(verdicts)]
    failed = failed_positions(name, verdicts)
    if model:
        model.forget(model.as_deployed(request_of(states[position].request)) for position in failed)
    return [
        {ANNOTATOR: annotation_of(item, response, verdict, state.result.completions[0].text)}
        for state, item, response, verdict in zip(states, items, responses, verdicts, strict=True)
    ]
