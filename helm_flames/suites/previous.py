"""What gates decided, kept in their suites, and so what `previous` means: the last checkpoint or suite to pass."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, json_bytes, read_versioned, reading, short, typed, write_file
from helm_flames.results.runs import Run
from helm_flames.store.folders import SPEC_FILE, read_manifest
from helm_flames.suites.finding import by_model, load_suite, oldest_first, suite_path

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


class NoPrevious(HelmFlamesError):
    """Nothing earlier can be the baseline."""


class _Place(NamedTuple):
    """Where a baseline may be: an earlier suite, or an earlier checkpoint in this one."""

    suite: str
    label: str | None
    records: Sequence[GateRecord]


class Suites:
    """Other suites, as seen from one. Each is read once."""

    def __init__(
        self, current: str, output_path: Path, policy: str | None = None, runs: list[Run] | None = None
    ) -> None:
        """Once an earlier suite has been held to this `policy`, a pass of another, such as a trial's, is not enough.

        `runs` are all of the current suite's, if they have been read already.
        """
        self.current_folder = suite_path(output_path, current)
        self._current = current
        self._output_path = output_path
        self._policy = policy
        self._loaded: dict[str, list[Run]] = {current: runs} if runs else {}

    def load(self, name: str) -> list[Run]:
        if name not in self._loaded:
            self._loaded[name] = load_suite(name, self._output_path)
        return self._loaded[name]

    def resolve(self, named: Baseline, tested: Run | None = None, model: str | None = None) -> Baseline:
        """With a suite's name in place of `previous`, unless one is really called so.

        `tested` is a run of this suite that the baseline is for. Without one, `model` may name the model.
        """
        if named.suite != PREVIOUS or suite_path(self._output_path, PREVIOUS).is_dir():
            return named
        is_its_own = tested is not None and named.model in (None, tested.model)
        places = [*(self._checkpoints_before(tested) if tested and is_its_own else ()), *self._earlier_suites]
        if not places:
            raise NoPrevious(
                f"There is no previous suite: none in {self._output_path} was run before '{self._current}'. {_CURE}"
            )
        if not (gated := [place for place in places if place.records]):
            return Baseline(places[0].suite, places[0].label or named.model)
        policy = self._policy
        by_this_policy = [place for place in gated if any(each.policy == policy for each in place.records)]
        for suite, label, records in by_this_policy or gated:
            candidates = _meant(self.load(suite), label or named.model, tested.model if tested else model)
            if passed := [runs for runs in candidates if has_passed(runs, _of_policy(records, policy))]:
                latest = max(passed, key=lambda runs: min(run.manifest.first_finished for run in runs))
                return Baseline(suite, latest[0].label if len({runs[0].model for runs in candidates}) == 1 else None)
        name = tested.label if tested and places[0].label else self._current
        raise NoPrevious(f"There is no previous suite or checkpoint: none before '{name}' has passed its gate. {_CURE}")

    def record(self, runs: Sequence[Run], passed: bool) -> None:
        """The policy's result on this suite's runs of one model, with one checkpoint."""
        assert self._policy is not None
        record, folder = (
            GateRecord(self._policy, runs[0].model, passed, sorted(map(_hash_of, runs))),
            self.current_folder,
        )
        path = folder / f"gate-{short(digest([self._policy, runs[0].model, runs[0].manifest.identity]))}.json"
        try:
            write_file(path, json_bytes({"format": GATE_FORMAT, **asdict(record)}))
        except OSError as error:
            raise HelmFlamesError(
                f"Cannot record the result in {folder}: {error.strerror}. A later `previous` goes by it."
            ) from error

    def _checkpoints_before(self, tested: Run) -> list[_Place]:
        """The last first. Their results are read anew, since a gate on them all adds to those as it goes."""
        own = oldest_first(run for run in self.load(self._current) if run.model == tested.model)
        earlier = list(takewhile(lambda label: label != tested.label, own))
        records = results_in(self.current_folder) if earlier else []
        return [_Place(self._current, label, _of_runs(records, own[label])) for label in reversed(earlier)]

    @cached_property
    def _earlier_suites(self) -> list[_Place]:
        """The last first."""
        names = _suites_before(self._current, self._output_path)
        return [_Place(name, None, results_in(suite_path(self._output_path, name))) for name in names]


def _of_runs(records: Sequence[GateRecord], runs: Sequence[Run]) -> list[GateRecord]:
    hashes = set(map(_hash_of, runs))
    return [each for each in records if not hashes.isdisjoint(each.runs)]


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
    """The last first."""
    now = _started(suite_path(output_path, current))
    earlier = {}
    for path in sorted(suite_path(output_path, current).parent.iterdir()):
        # A link, such as HELM's `latest`, is another name for a suite.
        if path.is_dir() and not path.is_symlink() and not path.name.startswith("."):
            started = _started(path)
            if now and started and started < now:
                earlier[path.name] = started
    return sorted(earlier, key=lambda suite: earlier[suite], reverse=True)


def _started(suite: Path) -> tuple[datetime.datetime, int] | None:
    """When its oldest run first finished. The file's time breaks a tie."""
    times = []
    for folder in suite.glob("*"):
        # A linked run says nothing of when this suite was run.
        if folder.is_dir() and not folder.is_symlink() and (manifest := read_manifest(folder)):
            times.append((manifest.first_finished, (folder / SPEC_FILE).stat().st_mtime_ns))
    return min(times, default=None)


def results_in(suite_folder: Path) -> list[GateRecord]:
    records = []
    for path in sorted(suite_folder.glob(f"gate-{'[0-9a-f]' * 8}.json")):
        with reading(path, "Gate that suite again, which repairs it."):
            records.append(typed(GateRecord, read_versioned(path, GATE_FORMAT)))
    return records


def has_passed(runs: Sequence[Run], records: Sequence[GateRecord]) -> bool:
    """Whether one set of weights was gated, and passed each time, on runs that the suite still has."""
    hashes, own = set(map(_hash_of, runs)), _of_runs(records, runs)
    return bool(own) and all(each.passed and hashes.issuperset(each.runs) for each in own)


def _hash_of(run: Run) -> str:
    scores = sorted((record.id, record.score) for record in run.records)
    return short(digest([run.manifest.identity, run.manifest.judge_identity, scores]))
