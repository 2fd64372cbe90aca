"""What `--baseline` names, for the commands that show its answers or its figures beside a model's."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from helm_flames.cli.common import find_model
from helm_flames.decisions.failures.answers import baselines_for
from helm_flames.errors import HelmFlamesError
from helm_flames.results.runs import Run
from helm_flames.suites.finding import is_first_of_several, load_suite, oldest_first
from helm_flames.suites.previous import NoPrevious


def find_baselines(
    runs: Sequence[Run], reference: str | None, suite: str, output_path: Path
) -> tuple[list[Run], dict[Run, Run]]:
    """The runs apart from the baseline's own, and each one's counterpart there, with its texts."""
    if reference is None:
        return list(runs), {}
    candidates: list[Run] = []
    baselines: dict[Run, Run] = {}
    load = cache(partial(load_suite, with_text=True))
    for own in oldest_first(runs).values():
        try:
            earlier = find_model(reference, suite, output_path, own[0].model, load, tested=own[0])
        except NoPrevious:
            if not is_first_of_several(own[0], runs):
                raise
            continue
        if {old.path.resolve() for old in earlier}.isdisjoint(run.path.resolve() for run in own):
            candidates += own
            baselines |= baselines_for(own, earlier)
    if not candidates:
        raise HelmFlamesError(
            f"{reference} is the model that is chosen here. Name another model or suite as its baseline."
        )
    if not baselines:
        raise HelmFlamesError(f"The baseline {reference} has no benchmark in common with {candidates[0].label}.")
    for run, old in baselines.items():
        tell_apart_from(run.label, old)
    return candidates, baselines


def tell_apart_from(label: str, baseline: Run) -> None:
    """A baseline that has the same name as the model is named with its suite."""
    if baseline.label == label:
        baseline.label += f" ({baseline.path.parent.name})"
