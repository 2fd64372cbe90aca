"""The runs of a suite that were started and have not been stored. Each has a small file there until it is."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from helm_flames.files import digest, json_bytes, read_versioned, reading, short, typed, write_file

FORMAT = 1


@dataclass(frozen=True)
class Start:
    """The file stores these fields by name."""

    run: str
    model: str
    purpose: str
    """A hash of what is tested. A later start with the same one takes this one's place."""
    checkpoint: str | None = None

    @property
    def label(self) -> str:
        return f"{self.model}@{self.checkpoint}" if self.checkpoint else self.model

    def may_be_of(self, model: str, checkpoint: str | None) -> bool:
        """Only two labels tell two checkpoints apart."""
        return self.model == model and (None in (self.checkpoint, checkpoint) or self.checkpoint == checkpoint)


def note_starts(suite_folder: Path, starts: Sequence[Start]) -> None:
    files = {suite_folder / f"unfinished-{short(each.purpose)}-{_hash_of(each.run)}.json": each for each in starts}
    for path, start in files.items():
        write_file(path, json_bytes({"format": FORMAT, **asdict(start)}))
    for start in starts:
        for earlier in set(suite_folder.glob(f"unfinished-{short(start.purpose)}-*.json")) - files.keys():
            earlier.unlink(missing_ok=True)


def note_finished(run_folder: Path) -> None:
    for path in run_folder.parent.glob(f"unfinished-*-{_hash_of(run_folder.name)}.json"):
        path.unlink(missing_ok=True)


def unfinished_in(suite_folder: Path) -> dict[Path, Start]:
    found = {}
    for path in sorted(suite_folder.glob("unfinished-*.json")):
        with reading(path, "It stands for a run that did not finish. Run that again, or delete the file."):
            found[path] = typed(Start, read_versioned(path, FORMAT))
    return found


def _hash_of(name: str) -> str:
    return short(digest(name))
