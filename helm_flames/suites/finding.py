"""A suite's runs, and choosing among them by model, benchmark or judge."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from helm_flames.benchmarks import display_order
from helm_flames.errors import HelmFlamesError, unknown
from helm_flames.files import short
from helm_flames.labels.at_hand import with_labels
from helm_flames.labels.store import LabelStore
from helm_flames.results.refusals import mark_if_refusing_everything
from helm_flames.results.runs import Run
from helm_flames.store.folders import is_dry_run, read_run

log = logging.getLogger(__name__)

_TO_THE_MINUTE = len("YYYY-MM-DDTHH:MM")


def suite_path(output_path: Path, suite: str) -> Path:
    if suite in ("", ".", "..") or "/" in suite or "\\" in suite:
        raise HelmFlamesError(f"'{suite}' cannot name a suite: it must be a plain folder name.")
    return output_path / "runs" / suite


def run_folders(output_path: Path, suite: str) -> list[Path]:
    path = suite_path(output_path, suite)
    if not path.is_dir():
        others = sorted(each.name for each in path.parent.glob("*") if each.is_dir() and not each.name.startswith("."))
        raise HelmFlamesError(f"{unknown('suite', suite, others)} (Looked in {path.parent}; -o names another folder.)")
    # A link to a run that is gone is listed, so that reading it is an error.
    return sorted(folder for folder in path.iterdir() if folder.is_dir() or not folder.exists())


def load_suite(
    suite: str = "default", output_path: str | Path = "benchmark_output", with_text: bool = False
) -> list[Run]:
    """The suite's helm-flames runs. `with_text` also loads prompts, answers and judges' reasons."""
    runs = []
    folders, store = run_folders(Path(output_path), suite), LabelStore(Path(output_path))
    for folder in folders:
        if run := read_run(folder, with_text):
            runs.append(with_labels(run, store))
        elif is_dry_run(folder):
            log.warning("%s is left out: it is a dry run, and has no answers.", folder.name)
    if not runs:
        raise HelmFlamesError(f"The suite '{suite}' in {output_path} holds no finished helm-flames run.")
    assign_labels(runs)
    for own in by_model(runs).values():
        mark_if_refusing_everything(own)
    return sorted(runs, key=lambda run: (display_order(run.definition), run.label, run.name))


def assign_labels(runs: Sequence[Run]) -> None:
    """Gives each run a name for its weights that no other weights among these runs have.

    That is the model's name, with its checkpoint label if it has one, and with a hash where those do not suffice.
    """
    identities: dict[tuple[str, str | None], set[str]] = defaultdict(set)
    for run in runs:
        identities[run.model, run.manifest.checkpoint].add(run.manifest.identity)
    checkpoints_of_model = Counter(model for model, _ in identities)
    for run in runs:
        checkpoint = run.manifest.checkpoint
        parts = [checkpoint] if checkpoint else []
        shares_its_label = len(identities[run.model, checkpoint]) > 1
        unlabelled_among_others = not checkpoint and checkpoints_of_model[run.model] > 1
        if shares_its_label or unlabelled_among_others:
            parts.append(short(run.manifest.identity))
        run.label = f"{run.model}@{'-'.join(parts)}" if parts else run.model


def by_model(runs: Iterable[Run]) -> dict[str, list[Run]]:
    """The runs under each label."""
    groups: dict[str, list[Run]] = defaultdict(list)
    for run in runs:
        groups[run.label].append(run)
    return dict(groups)


def oldest_first(runs: Iterable[Run]) -> dict[str, list[Run]]:
    """The runs under each label, in the order in which those were first run."""
    groups = by_model(runs)
    order = sorted(groups, key=lambda label: (min(run.manifest.first_finished for run in groups[label]), label))
    return {label: groups[label] for label in order}


def is_first_of_several(run: Run, runs: Iterable[Run]) -> bool:
    """Of its model's checkpoints among these runs."""
    labels = list(oldest_first(each for each in runs if each.model == run.model))
    return len(labels) > 1 and labels[0] == run.label


def named(runs: Sequence[Run], name: str | None) -> list[Run]:
    """The runs of a model, of one of its checkpoints, or the one run of that name. Without a name, all of them."""
    chosen = [run for run in runs if name in (None, run.label, run.model, run.name)]
    if not chosen:
        raise HelmFlamesError(unknown("model", name, by_model(runs)))
    return chosen


def of_model(runs: Sequence[Run], name: str | None) -> list[Run]:
    """Like `named`, but it is an error if the runs are of several models or checkpoints."""
    chosen = named(runs, name)
    groups = by_model(chosen)
    if len(groups) > 1:
        listed = (f"{label} (run {own[0].manifest.created[:_TO_THE_MINUTE]})" for label, own in groups.items())
        raise HelmFlamesError(f"Say which model you mean: {', '.join(listed)}.")
    return chosen


def narrowed(runs: Sequence[Run], benchmark: str | None = None, judge: str | None = None) -> list[Run]:
    """The runs of one benchmark, or those of one judge together with those that need none."""
    chosen = list(runs)
    if benchmark:
        chosen = [run for run in chosen if run.definition.is_called(benchmark)]
        if not chosen:
            present = dict.fromkeys(run.benchmark for run in runs)
            raise HelmFlamesError(unknown("benchmark among these runs", benchmark, present))
    if judge:
        present = dict.fromkeys(run.judge for run in runs if run.judge)
        if judge not in present:
            raise HelmFlamesError(unknown("judge among these runs", judge, present))
        chosen = [run for run in chosen if run.judge in (None, judge)]
    return chosen
