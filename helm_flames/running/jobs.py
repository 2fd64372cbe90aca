"""A job: one task for one model."""

import datetime
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata

from helm_flames.benchmarks.entries import Entry
from helm_flames.benchmarks.tasks import Task
from helm_flames.core import Generation, Item, Messages, Request, Response, Verdict
from helm_flames.files import digest, safe_name
from helm_flames.judging.base import Judge
from helm_flames.judging.judges import check_can_grade, members_of
from helm_flames.results.manifest import Manifest
from helm_flames.scheduling.model import Model

log = logging.getLogger(__name__)

_LONGEST_NAME = 220


@dataclass(frozen=True)
class Answers:
    """Responses that exist already, and what is known of the model that gave them."""

    by_item: Mapping[str, Response]
    identity: str
    weights: str = ""
    imported: bool = True
    sent: Mapping[str, Messages] = field(default_factory=dict)
    """The messages that drew each response, where a run stored them."""


@dataclass(frozen=True, eq=False)
class Job:
    task: Task
    model: str
    generation: Generation
    checkpoint: str | None = None
    answers: Answers | None = None
    given_name: str | None = None
    framing: Mapping[str, str] = field(default_factory=dict)
    """For stored answers, any text that HELM's run expanders had put around the prompts."""

    @property
    def name(self) -> str:
        """As HELM would name the run."""
        if self.given_name:
            return self.given_name
        parts = [f"temperature={self.generation.temperature:g}"] if self.generation.temperature else []
        parts.append("model=" + re.sub(r"[/\\\x00-\x1f]", "_", "/".join(self.model.split("/")[-2:])))
        stem = entry_name(self.task.entry, self.checkpoint)
        name = f"{stem}{',' if ':' in stem else ':'}{','.join(parts)}"
        if len(name.encode()) > _LONGEST_NAME:
            return f"{name.encode()[: _LONGEST_NAME - 9].decode(errors='ignore')}-{digest(name)[:8]}"
        return name

    def request(self, item: Item) -> Request:
        """What the tested model is asked for an item, or was asked if its answers are stored ones."""
        if self.answers and item.id in self.answers.sent:
            return Request(self.answers.sent[item.id], self.generation)
        return Request(item.messages, self.generation)


@dataclass(frozen=True)
class Finished:
    job: Job
    manifest: Manifest
    responses: Sequence[Response]
    verdicts: Sequence[Verdict]


def entry_name(entry: Entry, checkpoint: str | None) -> str:
    if not checkpoint:
        return entry.name
    return f"{entry.name}{',' if ':' in entry.name else ':'}checkpoint={safe_name(checkpoint, 40)}"


def check_judge_fits(entry: Entry) -> None:
    check_can_grade(entry.judge, entry.benchmark.name, entry.benchmark.graded_by)


def warn_of_self_judging(model: str, judge: str | None) -> None:
    if judge and model in members_of(judge):
        log.warning("%s judges itself, which tends to flatter it.", model)


@cache
def _versions() -> dict[str, str]:
    return {
        name: metadata.version(name) for name in ("helm-flames", "crfm-helm", "openai", "anthropic", "transformers")
    }


def manifest_of(job: Job, model: Model | None, judge: Judge | None) -> Manifest:
    task = job.task
    if model:
        known = Answers({}, model.identity, model.replicas.weights, imported=False)
    else:
        known = job.answers or Answers({}, digest([job.model, job.checkpoint])[:16], imported=False)
    return Manifest(
        benchmark=task.entry.benchmark.name,
        arguments=dict(task.entry.arguments),
        model=job.model,
        weights=known.weights,
        identity=known.identity,
        checkpoint=job.checkpoint,
        judge=task.entry.judge,
        judge_identity=judge.identity if judge else None,
        data=task.dataset.info,
        rubrics=task.rubrics.digest,
        rubrics_origin=task.rubrics.origin,
        regions=task.dataset.regions,
        imported=known.imported,
        created=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        versions=_versions(),
    )
