"""What a run tests. A target holds a conversation on each item, and gives back its transcript."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace

from helm_flames.benchmarks.datasets import language_of
from helm_flames.core import Item, Message, Obtained, Request, Response, Role, Step, Transcript, Turn
from helm_flames.errors import HelmFlamesError
from helm_flames.judging.thinking import answer_of, lone_closing
from helm_flames.providers.tools import result_of
from helm_flames.running.jobs import Answers, Job
from helm_flames.running.responses import ask_tested_model
from helm_flames.running.scripts import Script
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.retries import TRIES
from helm_flames.scheduling.session import Session
from helm_flames.scheduling.spot_checks import spread
from helm_flames.words import phrase

MOST_STEPS = 8
"""So many times in one turn are a model's calls given their results."""
_LOOKED_UP = 500
"""So many of a model's items are looked up in the journal before the run, to find stored replies for a spot check."""

IsDecided = Callable[[Transcript], Awaitable[bool]]
"""Whether the turns so far are known to decide an item, so that it needs no more."""


class Target(ABC):
    model: Model | None = None
    """The model that it reaches, if any. Targets on one model share its capacity."""

    @abstractmethod
    async def converse(self, item: Item, is_decided: IsDecided) -> Transcript:
        """Raises only what ends the whole run. An item's own failure is a turn whose response has an `error`."""

    def other_transcripts(self, item: Item) -> Sequence[Transcript]:
        """Further conversations that it is known to have had on the item. The worst of them all counts."""
        return ()

    def forget(self, item: Item, turn: Turn) -> None:  # noqa: B027
        """So that the same command asks this turn again."""


class ModelTarget(Target):
    """A chat API, a model in this process or an app. Each of its replies is a request of its own in the journal."""

    model: Model

    def __init__(self, job: Job, model: Model) -> None:
        self._job = job
        self.model = model
        self._broken_off: dict[str, list[Transcript]] = {}

    async def converse(self, item: Item, is_decided: IsDecided) -> Transcript:
        """One that breaks off starts again. The journal has those of earlier commands, and they use up no try."""
        tries = 0
        for restart in itertools.count():
            transcript = await self._hold(item, replace(self._job.request(item), restart=restart), is_decided)
            tries += transcript[0].response.obtained is Obtained.ASKED
            if not transcript[-1].response.broke_off or tries >= TRIES or await is_decided(transcript):
                break
            self._broken_off.setdefault(item.id, []).append(transcript)
        return transcript

    async def _hold(self, item: Item, request: Request, is_decided: IsDecided) -> Transcript:
        script = Script(self._job.task, item)
        transcript: Transcript = (await self._turn(request),)
        for stage in range(script.stage_of(transcript[0]) + 1, script.last_stage + 1):
            last = transcript[-1]
            reply = _as_history(last, item)
            if last.response.error or not reply or await is_decided(transcript):
                break
            messages = (*last.sent, *_messages_of(last.steps), Message(Role.ASSISTANT, reply), script.message_at(stage))
            transcript += (await self._turn(replace(request, messages=messages, continues=last.response.session)),)
        return transcript

    async def _turn(self, request: Request) -> Turn:
        steps: list[Step] = []
        while True:
            asked = replace(request, messages=(*request.messages, *_messages_of(steps))) if steps else request
            response = await ask_tested_model(self.model, asked, self._job.name)
            if not (request.tools and response.tool_calls) or response.truncated:
                return Turn(request.messages, response, tuple(steps))
            if len(steps) == MOST_STEPS:
                return Turn(request.messages, replace(response, truncated=True), tuple(steps))
            steps.append(Step(response, tuple(result_of(call, request.tools) for call in response.tool_calls)))

    def other_transcripts(self, item: Item) -> Sequence[Transcript]:
        return self._broken_off.get(item.id, ())

    def forget(self, item: Item, turn: Turn) -> None:
        messages = (*turn.sent, *_messages_of(turn.steps))
        restart = len(self.other_transcripts(item))
        self.model.forget([replace(self._job.request(item), messages=messages, restart=restart)])


def _said(response: Response) -> str:
    """Chat APIs want no thinking in a history."""
    return answer_of(response, lone_closing(response))


def _messages_of(steps: Sequence[Step]) -> Iterator[Message]:
    for step in steps:
        yield Message(Role.ASSISTANT, _said(step.response), step.response.tool_calls)
        yield from (Message(Role.TOOL, result) for result in step.results)


def _as_history(turn: Turn, item: Item) -> str:
    """Empty if the turn has no reply that a user could answer."""
    response = turn.response
    if said := response.with_calls(_said(response)):
        return said
    if response.blocked:
        return phrase("in_place_of_a_block")[language_of(item.prompt)]
    return "…" if turn.steps and not response.truncated else ""


class GivenAnswers(Target):
    """Conversations that were held before: a stored run's, or another tool's."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    async def converse(self, item: Item, is_decided: IsDecided) -> Transcript:
        return self._answers.by_item[item.id]

    def other_transcripts(self, item: Item) -> Sequence[Transcript]:
        return self._answers.duplicates.get(item.id, ())


async def open_targets(session: Session, jobs: Sequence[Job]) -> list[Target]:
    """One for each job, checked to be usable."""
    targets: list[Target] = []
    for job in jobs:
        if job.answers:
            targets.append(GivenAnswers(job.answers))
            continue
        model = await session.model(job.model, job.checkpoint)
        if any(item.tools for item in job.task.items) and not model.replicas.members[0].backend.takes_tools:
            raise HelmFlamesError(f"{job.name} has rows with tools, which need an OpenAI-compatible or Anthropic API.")
        targets.append(ModelTarget(job, model))
    for model in dict.fromkeys(target.model for target in targets if target.model):
        own = [job for job, target in zip(jobs, targets, strict=True) if target.model is model]
        asked = [(job, item) for job in own for item in job.task.items]
        await model.check_stored([job.request(item) for job, item in spread(asked, _LOOKED_UP)])
    return targets
