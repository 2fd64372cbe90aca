"""What the functions and the commands share in reading their options."""

import os
from collections.abc import Iterable
from pathlib import Path

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.running.project import Project
from helm_flames.scheduling.prices import parse_prices
from helm_flames.scheduling.session import Fresh, Settings, exam_mode, journal_path

OneOrMore = str | Iterable[str] | None
"""An option that the command lets you repeat."""


def listed(given: OneOrMore) -> list[str]:
    return [given] if isinstance(given, str) else list(given or ())


def checkpoint_label(given: str | None) -> str | None:
    return given or os.environ.get("HELM_FLAMES_CHECKPOINT") or None


def settings_of(
    output_path: Path,
    project: Project,
    concurrency: int | None = None,
    timeout: float | None = None,
    max_cost: float | None = None,
    price: OneOrMore = None,
    batch: bool = False,
    fresh: str | None = None,
    no_exam: bool = False,
) -> Settings:
    if fresh is not None and fresh not in list(Fresh):
        raise HelmFlamesError(unknown("value of --fresh", fresh, Fresh))
    for name, value in (("concurrency", concurrency), ("timeout", timeout)):
        if value is not None and not value > 0:
            raise HelmFlamesError(f"{name} should be above 0, not {value}.")
    if max_cost is not None and not max_cost >= 0:
        raise HelmFlamesError(f"max_cost should be 0 or more, not {max_cost}.")
    return Settings(
        journal=journal_path(output_path),
        concurrency=concurrency,
        timeout=timeout,
        max_cost=max_cost,
        prices=parse_prices(listed(price)),
        batch=batch,
        fresh=Fresh(fresh) if fresh else None,
        find_deployment=project.deployment,
        exam=exam_mode(no_exam),
    )
