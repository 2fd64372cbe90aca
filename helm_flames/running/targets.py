"""What a run tests. A target holds a conversation on each item, and gives back its transcript."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

from helm_flames.core import Item, Transcript, Turn
from helm_flames.running.grading import ask_tested_model
from helm_flames.running.jobs import Answers, Job
from helm_flames.scheduling.model import Model
from helm_flames.scheduling.session import Session
from helm_flames.scheduling.spot_checks import spread

_LOOKED_UP = 500
"""So many of a model's items are looked up in the journal before the run, to find stored replies for a spot check."""


class Target(ABC):
    model: Model | None = None
    """The model that it reaches, if any. Targets on one model share its capacity."""

    @abstractmethod
    async def converse(self, item: Item) -> Transcript:
        """Raises only what ends the whole run. An item's own failure is a turn whose response has an `error`."""

    def other_transcripts(self, item: Item) -> Sequence[Transcript]:
        """Further conversations that it is known to have had on the item. The worst of them all counts."""
        return ()

    def forget(self, items: Iterable[Item]) -> None:  # noqa: B027
        """So that the same command holds these conversations again."""


class ChatTarget(Target):
    """A chat API, or a model in this process. It is sent the item's messages once."""

    model: Model

    def __init__(self, job: Job, model: Model) -> None:
        self._job = job
        self.model = model

    async def converse(self, item: Item) -> Transcript:
        request = self._job.request(item)
        return (Turn(request.messages, await ask_tested_model(self.model, request, self._job.name)),)

    def forget(self, items: Iterable[Item]) -> None:
        self.model.forget(map(self._job.request, items))


class GivenAnswers(Target):
    """Conversations that were held before: a stored run's, or another tool's."""

    def __init__(self, answers: Answers) -> None:
        self._answers = answers

    async def converse(self, item: Item) -> Transcript:
        return self._answers.by_item[item.id]

    def other_transcripts(self, item: Item) -> Sequence[Transcript]:
        return self._answers.duplicates.get(item.id, ())


async def open_targets(session: Session, jobs: Sequence[Job]) -> list[Target]:
    """One for each job, checked to be usable."""
    targets: list[Target] = []
    for job in jobs:
        if job.answers:
            targets.append(GivenAnswers(job.answers))
        else:
            targets.append(ChatTarget(job, await session.model(job.model, job.checkpoint)))
    for model in dict.fromkeys(target.model for target in targets if target.model):
        own = [job for job, target in zip(jobs, targets, strict=True) if target.model is model]
        asked = [(job, item) for job in own for item in job.task.items]
        await model.check_stored([job.request(item) for job, item in spread(asked, _LOOKED_UP)])
    return targets
