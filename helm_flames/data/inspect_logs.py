"""The syntax of Inspect's .eval logs: a zip archive, packed with Zstandard, with one JSON file for each sample."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from helm_flames.data.json_rows import NumberedObject, decode_value
from helm_flames.data.text import refuse_if_unpacked_is_too_large
from helm_flames.errors import HelmFlamesError

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

_FIRST_MEMBER = "_journal/start.json"
_HEADER = "header.json"


def is_log(data: bytes) -> bool:
    try:
        return not {_FIRST_MEMBER, _HEADER}.isdisjoint(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except Exception:  # Then it is no workbook either, and that reader words the error.
        return False


def samples_in(data: bytes, path: Path) -> Iterator[NumberedObject]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {each.filename: each for each in archive.infolist() if each.filename.startswith("samples/")}
    refuse_if_unpacked_is_too_large(sum(member.file_size for member in members.values()), path)
    for number, (name, member) in enumerate(members.items(), 1):
        try:
            sample = dict(decode_value(archive.read(member).decode()))
        except Exception as error:  # Each layer of the archive raises its own.
            raise HelmFlamesError(f"{path} is not a readable Inspect log: {name} is damaged ({error}).") from error
        sample.pop("events", None)  # They are most of a log, and repeat the rest.
        yield number, sample
