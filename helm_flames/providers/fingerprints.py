"""Tells one local folder of weights from another without reading all of it."""

import hashlib
from pathlib import Path

_SUFFIXES = (".safetensors", ".bin", ".pt", ".gguf", ".json", ".model", ".jinja", ".tiktoken")
_READ_WHOLE = 32 << 20
_PROBES, _PROBE_BYTES = 512, 4096


def fingerprint(path: Path) -> str:
    """A hash of the files' names, sizes and content. Large files are probed evenly: training changes them all over."""
    files = [path] if path.is_file() else sorted(file for file in path.iterdir() if file.suffix in _SUFFIXES)
    total = hashlib.sha256()
    for file in filter(Path.is_file, files):
        size = file.stat().st_size
        total.update(f"{file.name}\0{size}\0".encode())
        with file.open("rb") as stream:
            if size <= _READ_WHOLE:
                total.update(stream.read())
                continue
            for probe in range(_PROBES):
                stream.seek(probe * (size - _PROBE_BYTES) // (_PROBES - 1))
                total.update(stream.read(_PROBE_BYTES))
    return total.hexdigest()[:16]


def with_fingerprint(root: str) -> str:
    """A server's `root`, and the fingerprint of that folder if this machine can read it."""
    try:
        return f"{root}#{fingerprint(Path(root))}" if Path(root).exists() else root
    except (OSError, ValueError):
        return root
