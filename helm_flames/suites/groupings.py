"""A model's grouping of failures by cause, kept in their suite so that it is paid for once."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from helm_flames.files import digest, json_bytes, read_versioned, reading, short, typed, write_file

FORMAT = 1


@dataclass(frozen=True)
class Grouping:
    """Its file stores these fields by name."""

    model: str
    causes: Mapping[str, str | None]
    """By a hash of each failure. None where no cause fits."""


def grouping_path(suite_folder: Path, model: str, version: str, failures: Collection[str]) -> Path:
    return suite_folder / f"patterns-{short(digest([model, version, sorted(failures)]))}.json"


def read_grouping(path: Path) -> Grouping | None:
    if not path.exists():
        return None
    with reading(path, "Delete it, and the failures are grouped again."):
        return typed(Grouping, read_versioned(path, FORMAT))


def write_grouping(path: Path, grouping: Grouping) -> None:
    write_file(path, json_bytes({"format": FORMAT, **asdict(grouping)}))
