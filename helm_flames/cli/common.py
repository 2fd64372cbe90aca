"""What the commands share in reading their options."""

from collections.abc import Sequence
from pathlib import Path

import typer

from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.results.runs import Run
from helm_flames.results.suites import load_suite, of_model
from helm_flames.scheduling.prices import parse_prices
from helm_flames.scheduling.session import Settings, journal_path


def settings_of(
    output_path: Path,
    concurrency: int | None = None,
    timeout: float | None = None,
    max_cost: float | None = None,
    prices: Sequence[str] | None = None,
    batch: bool = False,
) -> Settings:
    return Settings(journal_path(output_path), concurrency, timeout, max_cost, parse_prices(prices or ()), batch)


def checked_language(language: str) -> str:
    if (code := language.lower()[:2]) not in ("en", "zh"):
        raise HelmFlamesError(unknown("language", language, ("en", "zh")))
    return code


def find_model(reference: str, suite: str, output_path: Path, model: str | None = None) -> list[Run]:
    """The runs meant by MODEL, SUITE:MODEL or SUITE. `model` picks one from a suite that holds several."""

    def is_suite(name: str) -> bool:
        return bool(name) and "/" not in name and len(name) < 200 and (output_path / "runs" / name).is_dir()

    head, _, rest = reference.partition(":")
    if rest and is_suite(head):
        return of_model(load_suite(head, output_path), rest)
    if is_suite(reference):
        runs = load_suite(reference, output_path)
        return of_model(runs, model if len({run.label for run in runs}) > 1 else None)
    return of_model(load_suite(suite, output_path), reference)


def end_by_completeness(runs: Sequence[Run]) -> None:
    if not all(run.complete for run in runs):
        raise typer.Exit(3)
