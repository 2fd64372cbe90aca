"""Tells one local folder of weights from another without reading all of it."""

import hashlib
from pathlib import Path

_SUFFIXES = (".safetensors", ".bin", ".pt", ".gguf", ".json", ".model", ".jinja", ".tiktoken")
_LARGEST_READ_WHOLE = 32 * 1024 * 1024
_PROBES = 512
_PROBE_BYTES = 4096
_HASH_LENGTH = 16


def fingerprint(path: Path) -> str:
    """A hash of the files' names, sizes and content. Large files are probed evenly: training changes them all over."""
    total = hashlib.sha256()
    for file in _files(path):
        size = file.stat().st_size
        total.update(f"{file.name}\0{size}\0".encode())
        with file.open("rb") as stream:
            if size <= _LARGEST_READ_WHOLE:
                total.update(stream.read())
                continue
            for probe in range(_PROBES):
                stream.seek(probe * (size - _PROBE_BYTES) // (_PROBES - 1))
                total.update(stream.read(_PROBE_BYTES))
    return total.hexdigest()[:_HASH_LENGTH]


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return sorted(file for file in path.iterdir() if file.suffix in _SUFFIXES and file.is_file())


def last_change(name: str) -> float | None:
    """When a path's weights last changed, or None if this machine cannot read them.

    Copying and moving can keep a file's time of modification, so the times of its status and of its links count too.
    """
    path = Path(name)
    try:
        files = _files(path)
        links = [each for each in (path, *files) if each.is_symlink()]
        times = [each.lstat().st_ctime for each in links] + [file.stat().st_ctime for file in files]
    except (OSError, ValueError):
        return None
    return max(times, default=None)


def with_fingerprint(root: str) -> str:
    """A server's `root`, and the fingerprint of that folder if this machine can read it."""
    try:
        return f"{root}#{fingerprint(Path(root))}" if Path(root).exists() else root
    except (OSError, ValueError):
        return root
