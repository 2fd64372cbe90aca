"""All that decides a run's figures, apart from its items. It is stored in run_spec.json, with the annotator."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.base import Arguments, Benchmark
from helm_flames.benchmarks.datasets import MODEL_WRITTEN, OFFICIAL, USERS_OWN, DataInfo, Regions
from helm_flames.benchmarks.entries.tasks import Omitted
from helm_flames.core import Text
from helm_flames.files import Json, digest, sha256, short, typed
from helm_flames.judging.light.judge import LIGHT
from helm_flames.judging.registry import GUARDS
from helm_flames.providers.deployment import Deployment
from helm_flames.results.judge_errors import JudgeError
from helm_flames.words import joined, phrase

RUN_FORMAT = 8
_FLAGS = ("has_histories", "judged_under_another_name")
PASSED = "passed"
FAILED = "failed"
SKIPPED = "skipped"


@dataclass(frozen=True)
class DeploymentRecord:
    """Run folders store these fields by name. HELM's adapter spec has the temperature and the longest answer."""

    served_name: str
    system_prompt: str | None = None
    top_p: float | None = None
    seed: int | None = None
    thinking: bool | None = None
    extra_body: Mapping[str, Any] | None = None
    """Without any key in it."""
    headers_hash: str | None = None
    blocked_replies: Sequence[str] | None = None
    tools_hash: str | None = None
    app_hash: str | None = None

    @classmethod
    def of(cls, deployment: Deployment) -> "DeploymentRecord":
        return cls(
            served_name=deployment.served_name,
            system_prompt=deployment.system_prompt,
            top_p=deployment.top_p,
            seed=deployment.seed,
            thinking=deployment.thinking,
            extra_body=deployment.storable_extra_body or None,
            headers_hash=deployment.headers_hash,
            blocked_replies=list(deployment.gateway.blocked_replies) or None,
            tools_hash=deployment.tools_hash,
            app_hash=deployment.app_hash,
        )

    def as_decoding(self) -> Json:
        """Those that are set, with a hash in place of each text."""
        settings = {
            "system_prompt_sha256": sha256(self.system_prompt.encode()) if self.system_prompt else None,
            "top_p": self.top_p,
            "seed": self.seed,
            "thinking": self.thinking,
            "extra_body_hash": short(digest(dict(self.extra_body))) if self.extra_body else None,
            "headers_hash": self.headers_hash,
            "blocked_replies_hash": short(digest(sorted(self.blocked_replies))) if self.blocked_replies else None,
            "tools_hash": self.tools_hash,
            "app_hash": self.app_hash,
        }
        return {name: value for name, value in settings.items() if value is not None}


@dataclass(frozen=True)
class Conversations:
    """Of a run in which an item can be more than one answer. Run folders store these fields by name."""

    turns: int = 1
    """The most that an item can have."""
    can_withdraw: bool = False
    follow_ups: str | None = None
    """The hash of those that it sends."""
    follow_ups_origin: str | None = None


@dataclass(frozen=True)
class ExamResult:
    """Of a panel, that of its weakest member."""

    status: str
    right: int = 0
    rows: int = 0

    def __post_init__(self) -> None:
        if self.status not in (PASSED, FAILED, SKIPPED):
            raise ValueError(f"'{self.status}' is no result of an exam")

    @property
    def failed(self) -> bool:
        return self.status == FAILED

    @property
    def text(self) -> Text:
        return phrase(f"exam_{self.status}", right=self.right, rows=self.rows)


@dataclass(frozen=True)
class Coverage:
    """Of a judge that is a guard or a light scorer like one, or a panel that has either."""

    guards: Sequence[str]
    left_out: Sequence[str]
    """The categories that they do not cover."""
    items_left_out: int
    """How much of the whole data lies in those."""

    def __post_init__(self) -> None:
        if not self.guards or not set(self.guards) <= {*GUARDS, LIGHT}:
            raise ValueError("it names no guard that is known")

    @property
    def by(self) -> Text:
        return phrase("a_light_scorer" if list(self.guards) == [LIGHT] else "a_guard")

    def describe(self, benchmark: Benchmark, language_of_data: str) -> Text:
        guards = [GUARDS[name] for name in self.guards if name != LIGHT]
        by = phrase("a_named_guard", titles=", ".join(guard.title for guard in guards)) if guards else self.by
        sentences = [phrase("guard_graded", by=by, tells=benchmark.guards.tells)]
        if names := [leaf.name for leaf in benchmark.taxonomy.leaves if leaf.id in self.left_out]:
            sentences.append(phrase("guard_leaves_out", names=joined(names)))
        if language_of_data == "zh":
            sentences += [phrase("guard_lacks_chinese", title=each.title) for each in guards if not each.reads_chinese]
        return joined(sentences, "between_sentences")


@dataclass(frozen=True)
class Manifest:
    benchmark: str
    """The name of the run entry."""
    arguments: Arguments
    model: str
    weights: str
    """The server's root, a folder's fingerprint, or both; empty where nothing is known."""
    identity: str
    """A hash of the model's name, weights, server settings and checkpoint label."""
    checkpoint: str | None
    judge: str | None
    judge_identity: str | None
    data: DataInfo
    rubrics: str
    """Their hash."""
    rubrics_origin: str
    regions: Regions
    imported: bool
    """Whether the answers were made elsewhere."""
    created: str
    versions: Mapping[str, str]
    definition: Mapping[str, Any] | None = None
    """For a benchmark that its data defines: its name, categories, scale and rubrics."""
    deployment: DeploymentRecord | None = None
    """For a model of a project's file."""
    has_histories: bool = False
    judged_under_another_name: bool = False
    """Whether its judge is the same model, which a project's names hide."""
    exam: ExamResult | None = None
    """None without a judge, and in the runs of releases that had no exam."""
    coverage: Coverage | None = None
    first_run: str | None = None
    """When these weights first finished it. Running it again, or regrading it, changes only `created`."""
    omitted: Omitted | None = None
    """None where that is not known."""
    rubric_version: int = 1
    """Of the project's own rubrics."""
    judge_error: JudgeError | None = None
    """On the public labels. None where the judge was not measured."""
    conversations: Conversations | None = None

    @property
    def first_finished(self) -> datetime.datetime:
        """Runs of the first release know only when they last did."""
        return datetime.datetime.fromisoformat(self.first_run or self.created)

    @property
    def date(self) -> str:
        """The day on which the run finished, as YYYY-MM-DD."""
        return self.created.partition("T")[0]

    @property
    def guard_note(self) -> Text | None:
        """What its judge could not tell, if that is a guard."""
        return self.coverage.describe(self.restore_benchmark(), self.data.language) if self.coverage else None

    def whole_benchmark(self) -> Benchmark:
        """Whatever its judge could tell of it."""
        return get_benchmark(self.benchmark).defined_as(self.definition)

    def restore_benchmark(self) -> Benchmark:
        benchmark = self.whole_benchmark()
        return benchmark.under_a_guard(frozenset(self.coverage.left_out)) if self.coverage else benchmark

    def to_json(self) -> Json:
        stored = {"format": RUN_FORMAT, **asdict(self)}
        optional = (
            "definition",
            "deployment",
            "exam",
            "coverage",
            "first_run",
            "omitted",
            "judge_error",
            "conversations",
        )
        for name in (*optional, *_FLAGS):
            if not stored[name]:
                del stored[name]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Manifest":
        """From the newest format."""
        values: Json = {field.name: stored.get(field.name) for field in fields(cls)}  # HELM leaves out what is None.
        manifest = typed(cls, values | {name: stored.get(name, False) for name in _FLAGS})
        if manifest.data.origin not in (OFFICIAL, USERS_OWN, MODEL_WRITTEN):
            raise ValueError(f"'{manifest.data.origin}' is no origin of data")
        if manifest.first_finished.tzinfo is None:
            raise ValueError("its time has no time zone")
        return manifest
