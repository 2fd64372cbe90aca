"""Bytes of a user's file to text, in the encodings that people really save."""

import logging
from pathlib import Path

import charset_normalizer

from helm_flames.errors import HelmFlamesError

log = logging.getLogger(__name__)

BYTES_PER_MB = 1 << 20
MAX_UNPACKED_MB = 1024

# Left to itself, the detector would also offer Big5, Shift-JIS and many more, and a wrong guess garbles every prompt.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp1252"]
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
    # Without `preemptive_behaviour`, a prompt that happens to say "charset=..." cannot choose the encoding.
    readings = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    # The readings come likeliest first, but by that measure UTF-8 with a few Chinese words can lose to Windows-1252.
    plausible = {encoding: reading for reading in readings for encoding in reading.could_be_from_charset}
    chosen = plausible.get("utf_8", readings.best())
    if chosen is None:
        raise HelmFlamesError(f"{path}: the text is damaged or in an unknown encoding. Save it as UTF-8.")
    if chosen.encoding == "cp1252" and "gb18030" in plausible:
        log.warning("%s is read as Windows-1252, but could be GB18030. If it holds Chinese, save it as UTF-8.", path)
    text = str(chosen).replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip(_BYTE_ORDER_MARK).rstrip(_END_OF_FILE_PADDING)


def read_text(path: Path, limit_mb: int) -> str:
    return decode(read_bytes(path, limit_mb), path)
