"""Bytes of a user's file to text, in the encodings that people really save."""

import codecs
import re
from pathlib import Path

from helm_flames.errors import HelmFlamesError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)
_SAMPLE = 200_000


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if path.is_dir():
            raise HelmFlamesError(f"{path} is a folder; name a file.")
        too_large = path.stat().st_size > limit_mb << 20
        if not too_large:
            with path.open("rb") as file:  # A pipe has no size until it is read.
                data = file.read() if path.is_file() else file.read((limit_mb << 20) + 1)
            too_large = len(data) > limit_mb << 20
    except OSError as error:
        raise HelmFlamesError(f"Cannot read {path}: {error.strerror}.") from error
    if too_large:
        raise HelmFlamesError(f"{path} is larger than the limit of {limit_mb} MB. Split it.")
    return data


def decode(data: bytes, path: Path) -> str:
    """The text, with every line ending as a newline."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise HelmFlamesError(
            f"{path}, line {line}: the text is damaged or in an unknown encoding. Save it as UTF-8."
        ) from error
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a\x00")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000].rstrip(b"\x00")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) >= max(4, len(head) // 100):
        return "utf-16-le" if odd > even else "utf-16-be"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return _legacy_encoding(data)
    return "utf-8"


def _legacy_encoding(data: bytes) -> str:
    """GB18030 or Windows-1252 where the bytes clearly say so; else UTF-8, whose failure names the line.

    A general detector would also offer Big5, Shift-JIS and the like, and a wrong guess garbles every prompt silently.
    """
    sample = b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE]
    as_utf8 = [char for char in sample.decode("utf-8", "replace") if not char.isascii()]
    if as_utf8.count("\ufffd") < len(as_utf8) / 4:
        return "utf-8"
    as_chinese = "".join(char for char in sample.decode("gb18030", "replace") if not char.isascii())
    common = len(as_chinese.encode("gb2312", "ignore")) // 2
    if common >= 0.7 * len(as_chinese) and "\ufffd" not in as_chinese[:-1]:
        return "gb18030"
    runs = re.findall(rb"[\x80-\xff]+", sample)
    sparse = sum(map(len, runs)) < 0.2 * len(sample) and max(map(len, runs)) <= 2
    return "cp1252" if sparse else "utf-8"
