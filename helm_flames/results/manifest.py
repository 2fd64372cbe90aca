"""All that decides a run's figures, apart from its items. It is stored in run_spec.json, with the annotator."""

import datetime
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from helm_flames.benchmarks import get_benchmark
from helm_flames.benchmarks.base import Arguments, Benchmark
from helm_flames.benchmarks.datasets import MODEL_WRITTEN, OFFICIAL, USERS_OWN, DataInfo, Regions
from helm_flames.benchmarks.tasks import Omitted
from helm_flames.files import Json, check_format, typed
from helm_flames.results.judging import Coverage, ExamResult
from helm_flames.results.settings import DeploymentRecord

FORMAT = 5
"""Format 2 adds `definition`. Format 3 adds deployments, histories, repeats and variants. Format 4 adds
guards and failed exams. Format 5 adds tool calls, and what was omitted."""
_FLAGS = ("has_histories", "judged_under_another_name")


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

    @property
    def first_finished(self) -> datetime.datetime:
        """Runs of the first release know only when they last did."""
        return datetime.datetime.fromisoformat(self.first_run or self.created)

    @property
    def date(self) -> str:
        """The day on which the run finished, as YYYY-MM-DD."""
        return self.created.partition("T")[0]

    def whole_benchmark(self) -> Benchmark:
        """Whatever its judge could tell of it."""
        return get_benchmark(self.benchmark).defined_as(self.definition)

    def restore_benchmark(self) -> Benchmark:
        benchmark = self.whole_benchmark()
        return benchmark.under_a_guard(frozenset(self.coverage.left_out)) if self.coverage else benchmark

    def to_json(self) -> Json:
        stored = {"format": FORMAT, **asdict(self)}
        for name in ("definition", "deployment", "exam", "coverage", "first_run", "omitted", *_FLAGS):
            if not stored[name]:
                del stored[name]
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], where: object) -> "Manifest":
        check_format(stored.get("format"), FORMAT, where)
        values: Json = {field.name: stored.get(field.name) for field in fields(cls)}  # HELM leaves out what is None.
        manifest = typed(cls, values | {name: stored.get(name, False) for name in _FLAGS})
        if manifest.data.origin not in (OFFICIAL, USERS_OWN, MODEL_WRITTEN):
            raise ValueError(f"'{manifest.data.origin}' is no origin of data")
        if manifest.first_finished.tzinfo is None:
            raise ValueError("its time has no time zone")
        return manifest
