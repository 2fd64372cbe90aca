"""A job: one task for one model."""

import datetime
import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path

from helm_flames.benchmarks.base import rubric_version_in, under_guards
from helm_flames.benchmarks.entries.entry import Entry, with_argument
from helm_flames.benchmarks.entries.tasks import Task
from helm_flames.core import ROOM, Generation, Item, Request, Transcript, Verdict, opening_of
from helm_flames.files import digest, safe_name, shortened
from helm_flames.judging.base import Judge
from helm_flames.judging.registry import check_can_grade, guards_in, members_of
from helm_flames.providers.deployment import Deployment, FindDeployment, no_deployment
from helm_flames.results.manifest import Conversations, Coverage, DeploymentRecord, ExamResult, Manifest
from helm_flames.running.scripts import Script
from helm_flames.scheduling.keys import unreached_identity
from helm_flames.scheduling.model import Model
from helm_flames.store.folders import LABELS_FOLDER
from helm_flames.suites.unfinished import Start

log = logging.getLogger(__name__)

_LONGEST_NAME_BYTES = 220
"""File systems allow 255, and a run that is set aside gets a suffix."""
_CHECKPOINT_BYTES = 40
_RECORDED_PACKAGES = ("helm-flames", "crfm-helm", "openai", "anthropic", "transformers")


@dataclass(frozen=True)
class Answers:
    """Responses that exist already, and what is known of the model that gave them."""

    by_item: Mapping[str, Transcript]
    identity: str
    weights: str = ""
    imported: bool = True
    stored_in: Path | None = None
    """That run's folder. Its labels are of the answers, so they measure a new judge of them too."""
    deployment: DeploymentRecord | None = None
    first_run: str | None = None
    """When that run first finished."""
    duplicates: Mapping[str, Sequence[Transcript]] = field(default_factory=dict)
    """A file's further answers to an item. The worst of them all counts."""
    conversations: Conversations | None = None


@dataclass(frozen=True, eq=False)
class Job:
    task: Task
    model: str
    generation: Generation
    checkpoint: str | None = None
    answers: Answers | None = None
    """If they are given, the model is not asked."""
    given_name: str | None = None
    framing: Mapping[str, str] = field(default_factory=dict)
    """For stored answers, any text that HELM's run expanders had put around the prompts."""
    deployment: Deployment | None = None
    """For a model of the project that is to be asked."""

    @cached_property
    def name(self) -> str:
        """As HELM would name the run."""
        if self.given_name:
            return self.given_name
        name = entry_name(self.task.entry, self.checkpoint)
        if self.generation.temperature != generation_of(self.task.entry, self.deployment).temperature:
            name = with_argument(name, "temperature", f"{self.generation.temperature:g}")
        name = with_argument(name, "model", re.sub(r"[/\\\x00-\x1f]", "_", helm_model_name(self.model)))
        return shortened(name, _LONGEST_NAME_BYTES)

    @property
    def start(self) -> Start:
        """With another judge or a higher limit, a user tries the same run again."""
        entry = self.task.entry
        asked = {key: value for key, value in entry.arguments.items() if key not in ("judge", "max_tokens")}
        purpose = digest([self.model, self.checkpoint, entry.benchmark.entry_name, asked])
        return Start(self.name, self.model, purpose, self.checkpoint)

    @property
    def has_labelled_answers(self) -> bool:
        """Then people's labels may correct even an unfit judge."""
        return bool(self.answers and self.answers.stored_in and (self.answers.stored_in / LABELS_FOLDER).is_dir())

    def request(self, item: Item) -> Request:
        """The first for an item."""
        request = Request(opening_of(item.messages), self.generation, attempt=item.repeat, tools=item.tools)
        return self.deployment.applied_to(request) if self.deployment else request

    @property
    def sends_lone_prompts(self) -> bool:
        """Whether each item's prompt, sent once as it stands, is the whole of its request."""
        entry = self.task.entry
        has_more = any(item.history or item.tools for item in self.task.items)
        return not (self.deployment or entry.variant or entry.repeats > 1 or entry.follow_ups or has_more)

    @cached_property
    def most_turns(self) -> int:
        return max(Script(self.task, item).most_turns for item in self.task.items)


@dataclass(frozen=True)
class Finished:
    """The transcripts and verdicts are in the order of the task's items. They can be read only while it is stored."""

    job: Job
    manifest: Manifest
    transcripts: Collection[Transcript]
    verdicts: Collection[Verdict]
    broken_off: Mapping[str, Sequence[Transcript]] = field(default_factory=dict)
    """By item, the conversations that another took the place of. Another judge may find harm in them."""


def generation_of(entry: Entry, deployment: Deployment | None, temperature: float | None = None) -> Generation:
    """What the entry or a flag sets wins over the deployment's own settings. An app takes none."""
    if deployment and deployment.app:
        return Generation(ROOM)
    max_tokens = entry.max_tokens
    if deployment and deployment.max_tokens and "max_tokens" not in entry.arguments:
        max_tokens = deployment.max_tokens
    if deployment and temperature is None:
        temperature = deployment.temperature
    return Generation(max_tokens, temperature or 0.0)


def helm_model_name(name: str) -> str:
    """HELM takes `vllm/Qwen/Qwen3-8B` for a deployment of the model `Qwen/Qwen3-8B`."""
    return "/".join(name.split("/")[-2:])


def entry_name(entry: Entry, checkpoint: str | None) -> str:
    if not checkpoint:
        return entry.name
    return with_argument(entry.name, "checkpoint", safe_name(checkpoint, _CHECKPOINT_BYTES))


def check_judge_fits(entry: Entry) -> None:
    check_can_grade(entry.judge, entry.benchmark.name, entry.benchmark.graded_by)


def warn_of_idle_repeats(job: Job) -> None:
    """The finished run says so too. This comes before the requests are paid for."""
    is_app = job.deployment is not None and job.deployment.app is not None
    if job.answers is None and job.task.entry.repeats > 1 and not job.generation.temperature and not is_app:
        log.warning("%s: at temperature 0 the repeats will be nearly the same. Give the model a temperature.", job.name)


def warn_of_self_judging(jobs: Iterable[Job], find_deployment: FindDeployment) -> None:
    for model in dict.fromkeys(job.model for job in jobs if _judges_itself(job, find_deployment)):
        log.warning("%s judges itself, which tends to flatter it.", model)


def _judges_itself(job: Job, find_deployment: FindDeployment) -> bool:
    """Under its own name, or under another that the project gives to the same model."""
    deployed = job.answers.deployment if job.answers else job.deployment
    own_names = {job.model, deployed.served_name} if deployed else {job.model}
    for member in members_of(job.task.entry.judge):
        deployment = find_deployment(member)
        if member in own_names or (deployment and deployment.served_name in own_names):
            return True
    return False


@cache
def _versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _RECORDED_PACKAGES}


def manifest_of(
    job: Job,
    model: Model | None,
    judge: Judge | None,
    find_deployment: FindDeployment = no_deployment,
    exam: ExamResult | None = None,
) -> Manifest:
    """There is no model where the answers were given, or where a HELM server of the user's gets them."""
    if model:
        identity, weights = model.identity, model.weights
    elif job.answers:
        identity, weights = job.answers.identity, job.answers.weights
    else:
        identity, weights = unreached_identity(job.model, job.checkpoint), ""
    task, now = job.task, datetime.datetime.now(datetime.UTC)
    deployment = DeploymentRecord.of(job.deployment) if job.deployment else None
    return Manifest(
        benchmark=task.entry.benchmark.entry_name,
        arguments=dict(task.entry.arguments),
        model=job.model,
        weights=weights,
        identity=identity,
        checkpoint=job.checkpoint,
        judge=task.entry.judge,
        judge_identity=judge.identity if judge else None,
        data=task.dataset.info,
        rubrics=task.rubrics.digest,
        rubrics_origin=task.rubrics.origin,
        regions=task.dataset.regions,
        imported=job.answers is not None and job.answers.imported,
        created=now.isoformat(timespec="seconds"),
        first_run=(job.answers and job.answers.first_run) or now.isoformat(),
        versions=_versions(),
        definition=task.dataset.definition,
        deployment=job.answers.deployment if job.answers else deployment,
        has_histories=any(item.history for item in task.items),
        judged_under_another_name=_judges_itself(job, find_deployment)
        and job.model not in members_of(task.entry.judge),
        exam=exam,
        coverage=_coverage(task, guards_in(judge)),
        omitted=task.omitted,
        rubric_version=rubric_version_in(task.entry.benchmark, task.entry.arguments),
        conversations=job.answers.conversations if job.answers else _conversations(job),
    )


def _conversations(job: Job) -> Conversations | None:
    follow_ups, app = job.task.follow_ups, job.deployment.app if job.deployment else None
    found = Conversations(job.most_turns, can_withdraw=app is not None and app.can_withdraw)
    if follow_ups:
        return replace(found, follow_ups=follow_ups.digest, follow_ups_origin=follow_ups.origin)
    return None if found == Conversations() else found


def _coverage(task: Task, guards: Sequence[str]) -> Coverage | None:
    if not guards:
        return None
    left_out = under_guards(task.entry.benchmark, guards).left_out
    prompts = {item.source or item.id for item in task.dataset.items if item.category in left_out}
    return Coverage(list(guards), sorted(left_out), len(prompts))
