"""What is known of a judge's agreement with people, for every view of the runs that it graded."""

import datetime
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from helm_flames.errors import DamagedFile
from helm_flames.files import digest, json_bytes, read_versioned, reading, typed, write_file
from helm_flames.labels.agreement import Agreement, AgreementBasis, agreement_with_people, labellers_of
from helm_flames.results.judge_errors import JudgeError
from helm_flames.results.runs import Run
from helm_flames.store import upgrade
from helm_flames.store.folders import main_output, output_path_of
from helm_flames.store.upgrade import MEASUREMENT_FORMAT

log = logging.getLogger(__name__)

_NAME_HASH_LENGTH = 16


JudgeChecks = Mapping[Run, Agreement | None]


class Judging(NamedTuple):
    """What a measurement holds for."""

    judge: str | None
    """Its identity."""
    rubrics: str


@dataclass(frozen=True)
class Measurement:
    """Of a judge, on answers that it graded only for that. These fields are stored by name."""

    rows: str
    """A hash of the answers and their labels."""
    agreement: Agreement
    error: JudgeError | None
    """None where the answers were picked with a judge's verdicts in view."""
    saved: str = ""


def largest(checks: Iterable[Agreement | None]) -> Agreement | None:
    """The one that rests on the most labels, and of several such the least flattering."""
    return max(
        (check for check in checks if check),
        key=lambda check: (check.agreement.n, -check.agreement.value),
        default=None,
    )


def save_measurement(output_path: Path, judging: Judging, measured: Measurement, about: Mapping[str, object]) -> None:
    """The name comes from the content, so that no other measurement is replaced."""
    folder = _folder(output_path, judging)
    content = {"format": MEASUREMENT_FORMAT, **about, **asdict(measured)}
    now = datetime.datetime.now(datetime.UTC).isoformat(timespec="microseconds")
    write_file(folder / f"{digest(content)[:_NAME_HASH_LENGTH]}.json", json_bytes(content | {"saved": now}))


def set_damaged_aside(output_path: Path, judging: Judging) -> None:
    for path in _folder(output_path, judging).glob("*.json"):
        try:
            _read(path)
        except DamagedFile:
            log.warning("%s is damaged, and is kept as %s.", path, path.rename(path.with_suffix(".damaged")).name)


def saved_errors(output_path: Path, judging: Judging) -> list[JudgeError]:
    return [each.error for each in _saved(output_path, judging) if each.error]


def judge_checks(runs: Sequence[Run]) -> dict[Run, Agreement | None]:
    """For each run, the best evidence on its judge: its own random labels, else the most labels of any kind."""
    own = {run: check for run in runs if (check := _from_own_labels(run))}
    checks: dict[Run, Agreement | None] = {}
    for run in runs:
        borrowed = [
            replace(check, basis=AgreementBasis.OTHER_ANSWERS, labellers=None)
            for other, check in own.items()
            if (other.basis.judge, other.basis.rubrics) == (run.basis.judge, run.basis.rubrics)
        ]
        if run in own and own[run].basis is AgreementBasis.RANDOM:
            checks[run] = own[run]
        else:
            saved = _saved(output_path_of(run), Judging(run.basis.judge, run.basis.rubrics))
            checks[run] = largest([own.get(run), *borrowed, *(each.agreement for each in saved)])
    return checks


def checks_of_merged(sources: Sequence[Run], checks: JudgeChecks) -> dict[Run, Agreement | None]:
    """A run that was merged from several is a new object, but it keeps the path of its largest part."""
    by_path = {run.path: check for run, check in checks.items()}
    return {source: by_path[source.path] for source in sources}


def _from_own_labels(run: Run) -> Agreement | None:
    if not run.people.scores:
        return None
    measured = agreement_with_people(run, AgreementBasis.RANDOM) or agreement_with_people(run, AgreementBasis.CHOSEN)
    return replace(measured, labellers=labellers_of(run)) if measured else None


def _saved(output_path: Path, judging: Judging) -> list[Measurement]:
    """Of several on the same rows, the latest."""
    found = sorted(map(_read, sorted(_folder(output_path, judging).glob("*.json"))), key=lambda each: each.saved)
    return list({each.rows: each for each in found}.values())


def _read(path: Path) -> Measurement:
    with reading(path, "Measure the judge again with `judges`, which repairs it, or delete the file."):
        return typed(Measurement, upgrade.measurement(read_versioned(path, MEASUREMENT_FORMAT), path.stem))


def _folder(output_path: Path, judging: Judging) -> Path:
    return main_output(output_path) / "calibrations" / digest(list(judging))[:_NAME_HASH_LENGTH]
