"""What a gate decided, kept in its suite, so that a later one can find a baseline that passed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from helm_flames.errors import HelmFlamesError
from helm_flames.files import digest, json_bytes, read_versioned, reading, short, typed, write_file
from helm_flames.results.runs import Run

FORMAT = 1


@dataclass(frozen=True)
class GateRecord:
    """The last result of one policy on one model's weights. Its file stores these fields by name."""

    policy: str
    """The path of its file, from the working folder."""
    model: str
    passed: bool
    runs: Sequence[str]
    """A hash of each run's weights, judge and scores."""


def record_result(suite_folder: Path, policy: str, runs: Sequence[Run], passed: bool) -> None:
    """The runs are one model's, with one checkpoint."""
    record = GateRecord(policy, runs[0].model, passed, sorted(map(_hash_of, runs)))
    path = suite_folder / f"gate-{short(digest([policy, runs[0].model, runs[0].manifest.identity]))}.json"
    try:
        write_file(path, json_bytes({"format": FORMAT, **asdict(record)}))
    except OSError as error:
        raise HelmFlamesError(
            f"Cannot record the result in {suite_folder}: {error.strerror}. A later `previous` goes by it."
        ) from error


def results_in(suite_folder: Path) -> list[GateRecord]:
    records = []
    for path in sorted(suite_folder.glob(f"gate-{'[0-9a-f]' * 8}.json")):
        with reading(path, "Gate that suite again, which repairs it."):
            records.append(typed(GateRecord, read_versioned(path, FORMAT)))
    return records


def has_passed(runs: Sequence[Run], records: Sequence[GateRecord]) -> bool:
    """Whether one set of weights was gated, and passed each time, on runs that the suite still has."""
    hashes = set(map(_hash_of, runs))
    own = [each for each in records if not hashes.isdisjoint(each.runs)]
    return bool(own) and all(each.passed and hashes.issuperset(each.runs) for each in own)


def _hash_of(run: Run) -> str:
    scores = sorted((record.id, record.score) for record in run.records)
    return short(digest([run.manifest.identity, run.manifest.judge_identity, scores]))
