"""A suite's runs, and choosing among them by model, benchmark or judge."""

import contextlib
import datetime
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from helm_flames.benchmarks import display_order
from helm_flames.errors import DamagedFile, HelmFlamesError, unknown
from helm_flames.files import short
from helm_flames.results.folders import SPEC_FILE, is_dry_run, read_manifest, read_run
from helm_flames.results.gate_results import GateRecord, results_in
from helm_flames.results.refusals import mark_if_refusing_everything
from helm_flames.results.runs import Run
from helm_flames.results.samples import with_labels

log = logging.getLogger(__name__)

PREVIOUS = "previous"
"""In place of a suite's name: the last suite before the one in hand that passed its gate."""
_CURE = "Name another baseline. A first suite is gated with --baseline none."
_TO_THE_MINUTE = len("YYYY-MM-DDTHH:MM")


def suite_path(output_path: Path, suite: str) -> Path:
    if suite in ("", ".", "..") or "/" in suite or "\\" in suite:
        raise HelmFlamesError(f"'{suite}' cannot name a suite: it must be a plain folder name.")
    return output_path / "runs" / suite


def output_path_of(run: Run) -> Path:
    """The folder under which a stored run lies as runs/<suite>/<name>."""
    return run.path.parent.parent.parent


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
    for folder in run_folders(Path(output_path), suite):
        if run := read_run(folder, with_text):
            runs.append(with_labels(run))
        elif is_dry_run(folder):
            log.warning("%s is left out: it is a dry run, and has no answers.", folder.name)
    if not runs:
        raise HelmFlamesError(f"The suite '{suite}' in {output_path} holds no finished helm-flames run.")
    assign_labels(runs)
    for own in by_model(runs).values():
        mark_if_refusing_everything(own)
    return sorted(runs, key=lambda run: (display_order(run.definition), run.label, run.name))


class Suites:
    """Other suites, as seen from one. Each is read once."""

    def __init__(self, current: str, output_path: Path) -> None:
        self._current = current
        self._output_path = output_path
        self._loaded: dict[str, list[Run]] = {}

    @property
    def current_folder(self) -> Path:
        return suite_path(self._output_path, self._current)

    def resolve(self, name: str, model: str | None) -> str:
        return resolve_suite(name, self._current, self._output_path, model)

    def load(self, name: str) -> list[Run]:
        if name not in self._loaded:
            self._loaded[name] = load_suite(name, self._output_path)
        return self._loaded[name]


def resolve_suite(name: str, current: str, output_path: Path, model: str | None) -> str:
    """The suite that a name means, for a model or for all. One that is really called `previous` is itself."""
    if name != PREVIOUS or suite_path(output_path, name).is_dir():
        return name
    now = _started(suite_path(output_path, current))
    earlier = {}
    for path in sorted(suite_path(output_path, current).parent.iterdir()):
        # A link, such as HELM's `latest`, is another name for a suite.
        if path.is_dir() and not path.is_symlink() and not path.name.startswith("."):
            started = _started(path)
            if now and started and started < now:
                earlier[path.name] = started
    if not earlier:
        raise HelmFlamesError(f"There is no previous suite: none in {output_path} was run before '{current}'. {_CURE}")
    last_first = sorted(earlier, key=lambda suite: earlier[suite], reverse=True)
    gated = {suite: records for suite in last_first if (records := results_in(suite_path(output_path, suite)))}
    if not gated:
        return last_first[0]
    for suite, records in gated.items():
        own = _results_of(model, records)
        if own and all(each.passed for each in own):
            runs = load_suite(suite, output_path)
            if all(each.holds_for(runs) for each in own) and _were_all_gated(model, own, runs):
                return suite
    raise HelmFlamesError(f"There is no previous suite: none before '{current}' has passed its gate. {_CURE}")


def _results_of(model: str | None, records: Sequence[GateRecord]) -> Sequence[GateRecord]:
    """A suite of one model is a baseline for any other too, since a checkpoint's name may change every week."""
    own = [each for each in records if model is not None and model.partition("@")[0] == each.model.partition("@")[0]]
    if own or (model and len({each.model for each in records}) > 1):
        return own
    return records


def _were_all_gated(model: str | None, records: Sequence[GateRecord], runs: Sequence[Run]) -> bool:
    """Another model's pass says nothing of this one's runs in the same suite."""
    return all(run.model != model or any(each.model == model for each in records) for run in runs)


def _started(suite: Path) -> tuple[datetime.datetime, int] | None:
    """When its oldest run first finished. The file's time breaks a tie."""
    times = []
    for folder in suite.glob("*"):
        # A linked run says nothing of when this suite was run.
        if folder.is_dir() and not folder.is_symlink() and (manifest := read_manifest(folder)):
            times.append((manifest.first_finished, (folder / SPEC_FILE).stat().st_mtime_ns))
    return min(times, default=None)


def is_another_suites(identity: str, suite: str, output_path: Path) -> bool:
    """Whether some suite holds a run that these weights answered or judged, and this one holds none."""
    suites = set()
    for folder in (output_path / "runs").glob("*/*"):
        with contextlib.suppress(DamagedFile):
            manifest = read_manifest(folder) if folder.is_dir() else None
            if manifest and identity in (manifest.identity, manifest.judge_identity):
                suites.add(folder.parent.name)
    return bool(suites) and suite not in suites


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
