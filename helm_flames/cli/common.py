"""What the commands share in reading their options."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import typer

from helm_flames.core import LANGUAGES
from helm_flames.errors import ExitStatus, HelmFlamesError, unknown
from helm_flames.results.runs import Run
from helm_flames.suites.finding import by_model, load_suite, named, of_model
from helm_flames.suites.previous import PREVIOUS, Baseline, Suites


def checked_language(language: str) -> str:
    """Takes `zh-CN` or `English` too."""
    for code in LANGUAGES:
        if language.lower().startswith(code):
            return code
    raise HelmFlamesError(unknown("language", language, LANGUAGES))


def find_model(
    reference: str,
    suite: str,
    output_path: Path,
    model: str | None = None,
    load: Callable[[str, Path], list[Run]] = load_suite,
    tested: Run | None = None,
) -> list[Run]:
    """The runs meant by MODEL, SUITE:MODEL or SUITE. `model` picks one from a suite that holds several.

    `previous` is the baseline of the `tested` run, which may be an earlier checkpoint in its own suite.
    """

    def is_suite(name: str) -> bool:
        return (
            bool(name) and "/" not in name and os.path.isdir(output_path / "runs" / name)
        )  # False for an overlong name too.

    named_suite, _, named_model = reference.partition(":")
    if named_suite == PREVIOUS:
        suites = Suites(tested.path.parent.name if tested else suite, output_path)
        named_suite, found = suites.resolve(Baseline(PREVIOUS, named_model or None), tested, model)
        named_model = found or ""
        reference = f"{named_suite}:{named_model}" if named_model else named_suite
    if named_model and is_suite(named_suite):
        return of_model(load(named_suite, output_path), named_model)
    if is_suite(reference):
        runs = load(reference, output_path)
        holds_several = len(by_model(runs)) > 1
        return of_model(runs, model if holds_several else None)
    return of_model(load(suite, output_path), reference)


def only_runs(runs: Sequence[Run], names: Sequence[str] | None) -> list[Run]:
    """Without names, all of them."""
    return list(dict.fromkeys(run for name in names for run in named(runs, name))) if names else list(runs)


def end_by_completeness(runs: Sequence[Run]) -> None:
    if any(not run.complete or (run.has_unfit_judge and not run.supports_decisions) for run in runs):
        raise typer.Exit(ExitStatus.INCOMPLETE)
