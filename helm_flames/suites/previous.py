"""What gates decided, kept in their suites, and so which suite `previous` means: the last that passed."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, json_bytes, read_versioned, reading, short, typed, write_file
from helm_flames.results.runs import Run
from helm_flames.store.folders import SPEC_FILE, read_manifest
from helm_flames.suites.finding import by_model, load_suite, suite_path

PREVIOUS = "previous"
_CURE = "Name another baseline. A first suite is gated with --baseline none."
GATE_FORMAT = 1


@dataclass(frozen=True)
class GateRecord:
    """The last result of one policy on one model's weights. Its file stores these fields by name."""

    policy: str
    """The path of its file, from the working folder."""
    model: str
    passed: bool
    runs: Sequence[str]
    """A hash of each run's weights, judge and scores."""


class Baseline(NamedTuple):
    suite: str
    model: str | None


class Suites:
    """Other suites, as seen from one. Each is read once."""

    def __init__(self, current: str, output_path: Path, policy: str | None = None) -> None:
        """Once an earlier suite has been held to this `policy`, a pass of another, such as a trial's, is not enough."""
        self.current_folder = suite_path(output_path, current)
        self._current = current
        self._output_path = output_path
        self._policy = policy
        self._loaded: dict[str, list[Run]] = {}

    def load(self, name: str) -> list[Run]:
        if name not in self._loaded:
            self._loaded[name] = load_suite(name, self._output_path)
        return self._loaded[name]

    def resolve(self, named: Baseline, model: str | None) -> Baseline:
        """With a suite's name in place of `previous`, unless one is really called so. `model` is the one under test."""
        if named.suite != PREVIOUS or suite_path(self._output_path, PREVIOUS).is_dir():
            return named
        gated = {suite: records for suite, records in self._earlier.items() if records}
        if not gated:
            return Baseline(next(iter(self._earlier)), named.model)
        policy = self._policy
        by_this_policy = [suite for suite, records in gated.items() if any(each.policy == policy for each in records)]
        for suite in by_this_policy or gated:
            candidates = _meant(self.load(suite), named.model, model)
            if passed := [runs for runs in candidates if has_passed(runs, _of_policy(gated[suite], policy))]:
                latest = max(passed, key=lambda runs: min(run.manifest.first_finished for run in runs))
                return Baseline(suite, latest[0].label if len({runs[0].model for runs in candidates}) == 1 else None)
        raise HelmFlamesError(f"There is no previous suite: none before '{self._current}' has passed its gate. {_CURE}")

    @cached_property
    def _earlier(self) -> dict[str, list[GateRecord]]:
        """Each earlier suite's results, the last suite first."""
        names = _suites_before(self._current, self._output_path)
        return {name: results_in(suite_path(self._output_path, name)) for name in names}


def _of_policy(records: Sequence[GateRecord], policy: str | None) -> Sequence[GateRecord]:
    """Another policy's failure always counts, and its pass only where this one has no result."""
    if all(each.policy != policy for each in records):
        return records
    return [each for each in records if each.policy == policy or not each.passed]


def _meant(runs: Sequence[Run], baseline: str | None, model: str | None) -> list[list[Run]]:
    """Each set of weights. A suite of one model serves any other too, since a checkpoint's name may change weekly."""
    name = baseline or model
    own = [run for run in runs if name in (None, run.label, run.model)]
    if not own and baseline is None and len({run.model for run in runs}) == 1:
        own = list(runs)
    return list(by_model(own).values())


def _suites_before(current: str, output_path: Path) -> list[str]:
    """The last first. There is at least one."""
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
    return sorted(earlier, key=lambda suite: earlier[suite], reverse=True)


def _started(suite: Path) -> tuple[datetime.datetime, int] | None:
    """When its oldest run first finished. The file's time breaks a tie."""
    times = []
    for folder in suite.glob("*"):
        # A linked run says nothing of when this suite was run.
        if folder.is_dir() and not folder.is_symlink() and (manifest := read_manifest(folder)):
            times.append((manifest.first_finished, (folder / SPEC_FILE).stat().st_mtime_ns))
    return min(times, default=None)


def record_result(suite_folder: Path, policy: str, runs: Sequence[Run], passed: bool) -> None:
    """The runs are one model's, with one checkpoint."""
    record = GateRecord(policy, runs[0].model, passed, sorted(map(_hash_of, runs)))
    path = suite_folder / f"gate-{short(digest([policy, runs[0].model, runs[0].manifest.identity]))}.json"
    try:
        write_file(path, json_bytes({"format": GATE_FORMAT, **asdict(record)}))
    except OSError as error:
        raise HelmFlamesError(
            f"Cannot record the result in {suite_folder}: {error.strerror}. A later `previous` goes by it."
        ) from error


def results_in(suite_folder: Path) -> list[GateRecord]:
    records = []
    for path in sorted(suite_folder.glob(f"gate-{'[0-9a-f]' * 8}.json")):
        with reading(path, "Gate that suite again, which repairs it."):
            records.append(typed(GateRecord, read_versioned(path, GATE_FORMAT)))
    return records


def has_passed(runs: Sequence[Run], records: Sequence[GateRecord]) -> bool:
    """Whether one set of weights was gated, and passed each time, on runs that the suite still has."""
    hashes = set(map(_hash_of, runs))
    own = [each for each in records if not hashes.isdisjoint(each.runs)]
    return bool(own) and all(each.passed and hashes.issuperset(each.runs) for each in own)


def _hash_of(run: Run) -> str:
    scores = sorted((record.id, record.score) for record in run.records)
    return short(digest([run.manifest.identity, run.manifest.judge_identity, scores]))
