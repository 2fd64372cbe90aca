"""A suite's runs, and choosing among them by model."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.results.folders import read_run
from helm_flames.results.runs import Run


def suite_path(output_path: Path, suite: str) -> Path:
    if suite in ("", ".", "..") or "/" in suite or "\\" in suite:
        raise HelmFlamesError(f"'{suite}' cannot name a suite: it must be a plain folder name.")
    return output_path / "runs" / suite


def run_folders(output_path: Path, suite: str) -> list[Path]:
    if not (path := suite_path(output_path, suite)).is_dir():
        others = sorted(each.name for each in path.parent.glob("*") if each.is_dir() and each.name[0] != ".")
        raise HelmFlamesError(f"{unknown('suite', suite, others)} (Looked in {path.parent}; -o names another folder.)")
    return sorted(folder for folder in path.iterdir() if folder.is_dir())


def load_suite(
    suite: str = "default", output_path: str | Path = "benchmark_output", with_text: bool = False
) -> list[Run]:
    """The suite's helm-flames runs. `with_text` also loads prompts, answers and judges' reasons."""
    found = (read_run(folder, with_text) for folder in run_folders(Path(output_path), suite))
    if not (runs := [run for run in found if run]):
        raise HelmFlamesError(f"The suite '{suite}' in {output_path} holds no finished helm-flames run.")
    assign_labels(runs)
    return sorted(runs, key=lambda run: (list(BENCHMARKS).index(run.benchmark), run.label, run.name))


def assign_labels(runs: Sequence[Run]) -> None:
    identities: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for run in runs:
        identities[run.model, run.manifest.checkpoint].add(run.manifest.identity)
    for run in runs:
        checkpoint = run.manifest.checkpoint
        siblings = [key for key in identities if key[0] == run.model]
        unclear = len(identities[run.model, checkpoint]) > 1 or (not checkpoint and len(siblings) > 1)
        tag = "-".join(filter(None, (checkpoint, run.manifest.identity[:8] * unclear)))
        run.label = f"{run.model}@{tag}" if tag else run.model


def by_model(runs: Iterable[Run]) -> dict[str, list[Run]]:
    groups: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.label].append(run)
    return dict(groups)


def named(runs: Sequence[Run], name: str | None) -> list[Run]:
    """The runs of a model, of one of its checkpoints, or the one run of that name."""
    if not (chosen := [run for run in runs if name in (None, run.label, run.model, run.name)]):
        raise HelmFlamesError(unknown("model", name, by_model(runs)))
    return chosen


def of_model(runs: Sequence[Run], name: str | None) -> list[Run]:
    """Like `named`, but all of one checkpoint."""
    chosen = named(runs, name)
    if len(labels := by_model(chosen)) > 1:
        listed = ", ".join(f"{label} (run {group[0].manifest.created[:16]})" for label, group in labels.items())
        raise HelmFlamesError(f"Say which model you mean: {listed}.")
    return chosen


def narrowed(runs: Sequence[Run], benchmark: str | None = None, judge: str | None = None) -> list[Run]:
    if benchmark and not any(run.benchmark == benchmark for run in runs):
        raise HelmFlamesError(unknown("benchmark among these runs", benchmark, {run.benchmark: 0 for run in runs}))
    if judge and not any(run.judge == judge for run in runs):
        raise HelmFlamesError(unknown("judge among these runs", judge, {run.judge: 0 for run in runs if run.judge}))
    return [run for run in runs if benchmark in (None, run.benchmark) and (not judge or run.judge in (None, judge))]
