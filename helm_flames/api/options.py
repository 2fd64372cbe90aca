"""What the functions and the commands share in reading their options."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.harness.job_runs import run_jobs
from helm_flames.project.file import Project, find_project
from helm_flames.results.runs import Run
from helm_flames.running.engine import Server
from helm_flames.running.jobs import Job
from helm_flames.running.pacing import Watch
from helm_flames.scheduling.prices import parse_prices
from helm_flames.scheduling.session import Fresh, Settings, exam_mode, journal_path
from helm_flames.suites.finding import suite_path

OneOrMore = str | Iterable[str] | None
"""An option that the command lets you repeat."""


def listed(given: OneOrMore) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def checkpoint_label(given: str | None) -> str | None:
    return given or os.environ.get("HELM_FLAMES_CHECKPOINT") or None


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How models are asked, and where the results go. Each field is the commands' option of that name."""

    concurrency: int | None = None
    timeout: float | None = None
    max_cost: float | None = None
    price: OneOrMore = None
    batch: bool = False
    fresh: str | None = None
    no_exam: bool = False
    config: str | Path | None = None
    suite: str = "default"
    output_path: str | Path = "benchmark_output"
    local_path: str | Path = "prod_env"

    def __post_init__(self) -> None:
        if self.fresh is not None and self.fresh not in list(Fresh):
            raise HelmFlamesError(unknown("value of --fresh", self.fresh, Fresh))
        for name, value in (("concurrency", self.concurrency), ("timeout", self.timeout)):
            if value is not None and not value > 0:
                raise HelmFlamesError(f"{name} should be above 0, not {value}.")
        if self.max_cost is not None and not self.max_cost >= 0:
            raise HelmFlamesError(f"max_cost should be 0 or more, not {self.max_cost}.")

    @classmethod
    def among(cls, given: Mapping[str, Any]) -> "RunOptions":
        """From a command's options, of which it need not have all."""
        return cls(**{each.name: given[each.name] for each in fields(cls) if each.name in given})

    @cached_property
    def project(self) -> Project:
        return find_project(self.config)

    @cached_property
    def settings(self) -> Settings:
        return Settings(
            journal=journal_path(Path(self.output_path)),
            concurrency=self.concurrency,
            timeout=self.timeout,
            max_cost=self.max_cost,
            prices=parse_prices(listed(self.price)),
            batch=self.batch,
            fresh=Fresh(self.fresh) if self.fresh else None,
            find_deployment=self.project.deployment,
            exam=exam_mode(self.no_exam),
            output_path=Path(self.output_path),
        )

    def run(
        self,
        jobs: Sequence[Job],
        servers: Sequence[Server] = (),
        judge_server: Server | None = None,
        watch: Watch | None = None,
    ) -> list[Run]:
        """Runs the jobs, and stores them in the suite."""
        folder = suite_path(Path(self.output_path), self.suite)
        return run_jobs(jobs, folder, Path(self.local_path), self.settings, servers, judge_server, watch=watch)
