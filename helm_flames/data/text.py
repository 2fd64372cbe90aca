"""Bytes of a user's file to text, in the encodings that people really save."""

from pathlib import Path

import chardetng_py
import webencodings

from helm_flames.errors import HelmFlamesError

BYTES_PER_MB = 1 << 20
MAX_UNPACKED_MB = 1024

_BYTE_ORDER_MARK = "\ufeff"
_END_OF_FILE_PADDING = "\x1a\x00"


def read_bytes(path: Path, limit_mb: int) -> bytes:
    """The content of a file or a pipe, unless it is larger than the limit."""
    limit = limit_mb * BYTES_PER_MB
    too_large = HelmFlamesError(f"{path} is larger than the limit of {limit_mb} MB. Split it.")
    try:
        if path.is_dir():
            raise HelmFlamesError(f"{path} is a folder; name a file.")
        if path.stat().st_size > limit:
            raise too_large
        with path.open("rb") as file:  # A pipe has no size until it is read.
            data = file.read() if path.is_file() else file.read(limit + 1)
    except OSError as error:
        raise HelmFlamesError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise too_large
    return data


def refuse_if_unpacked_is_too_large(size: int, path: Path) -> None:
    if size > MAX_UNPACKED_MB * BYTES_PER_MB:
        raise HelmFlamesError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_MB} MB. Split it.")


def decode(data: bytes, path: Path) -> str:
    """The text, with every line ending as a newline."""
    unreadable = HelmFlamesError(f"{path}: the text is damaged or in an unknown encoding. Save it as UTF-8.")
    try:
        decoded, _ = webencodings.decode(data, chardetng_py.detect(data, allow_utf8=True), errors="strict")
    except (UnicodeError, LookupError) as error:
        raise unreadable from error
    text = str(decoded).replace("\r\n", "\n").replace("\r", "\n").lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE_PADDING)
    if "\x00" in text:  # No text holds it.
        raise unreadable
    return text


def read_text(path: Path, limit_mb: int) -> str:
    return decode(read_bytes(path, limit_mb), path)
