"""Writes the files and folders that a user names. It replaces only what it wrote itself, and nobody has changed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from helm_flames.errors import HelmFlamesError
from helm_flames.files import json_bytes, read_object, reading, replace_folder, scratch_folder, sha256, write_file

FORMAT = 1
RECORDS = ".helm-flames"
"""A folder beside the files, which holds each one's kind and hash under its own name."""
_LITTER = ".DS_Store"
_CURE = "Name another, or move it away."


def write_output(path: Path, data: bytes | str, kind: str) -> None:
    """`kind` says what the file is, so that one command's export does not replace another's."""
    content = data.encode() if isinstance(data, str) else data
    old, new = _hash_of(path), sha256(content)
    if old != new:
        require_replaceable(path, kind)
    # The old hash stays on record until the new file is in place, in case the process is killed between the two.
    _record(path, kind, [old, new])
    write_file(path, content)
    _record(path, kind, [new])


def require_replaceable(path: Path, kind: str) -> None:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    record = {}
    with suppress(OSError, ValueError):
        record = read_object(_record_of(path))
    if record.get("kind") != kind:
        raise HelmFlamesError(f"{path} exists, and helm-flames did not write it as its {kind}. {_CURE}")
    if _hash_of(path) not in record.get("sha256", ()):
        raise HelmFlamesError(f"{path} has been changed since helm-flames wrote it. {_CURE}")


def _hash_of(path: Path) -> str:
    return sha256(path.read_bytes()) if path.is_file() else ""


def _record_of(path: Path) -> Path:
    return path.parent / RECORDS / path.name


def _record(path: Path, kind: str, hashes: list[str]) -> None:
    try:
        write_file(_record_of(path), json_bytes({"format": FORMAT, "kind": kind, "sha256": list(filter(None, hashes))}))
    except OSError as error:
        error.filename = str(path)  # The user knows nothing of the record.
        raise


def files_in(folder: Path) -> set[str]:
    """At any depth, with any link."""
    found = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {
        path.relative_to(folder).as_posix() for path in found if path.name != _LITTER and path.parent.name != RECORDS
    }


def hashes_in(folder: Path) -> dict[str, str]:
    return {name: _hash_of(folder / name) for name in sorted(files_in(folder))}


def _require_replaceable_folder(path: Path, marker: str, kind: str, kept: Collection[str]) -> None:
    """Its file `marker` has its kind, and each other file's hash. Those that are `kept` are the user's to add."""
    if not path.exists() or (path.is_dir() and not files_in(path)):
        return
    with reading(path / marker, _CURE):
        stored = read_object(path / marker) if (path / marker).is_file() else {}
    if stored.get("kind") != f"helm-flames {kind}":
        raise HelmFlamesError(f"{path} exists and is not a {kind} that helm-flames made. {_CURE}")
    if Path.cwd().is_relative_to(path.resolve()):
        raise HelmFlamesError(f"{path} cannot be replaced from inside it. Change to another folder first.")
    written = stored.get("files")
    if not isinstance(written, dict):
        raise HelmFlamesError(f"{path} does not record its files' hashes, so an edit to them would be lost. {_CURE}")
    for name, hashed in hashes_in(path).items():
        if name not in (marker, *kept) and name not in written:
            raise HelmFlamesError(f"{path} holds {name}, which helm-flames did not put there. Move it away first.")
        if written.get(name, hashed) != hashed:
            raise HelmFlamesError(f"{path / name} was edited, and a new {kind} would replace it. Move it away first.")


@contextmanager
def replacing_folder(path: Path, marker: str, kind: str, kept: Collection[str] = ()) -> Iterator[Path]:
    """Yields an empty folder that takes the place of `path` if the block succeeds. The block writes the marker."""
    _require_replaceable_folder(path, marker, kind, kept)
    with scratch_folder(beside=path) as scratch:
        yield scratch
        for name in kept:
            if (path / name).is_file():
                write_file(scratch / name, (path / name).read_bytes())
        replace_folder(scratch, path.resolve())
