"""Rows from two binary formats: Parquet, and Inspect's zipped logs."""

import io
import json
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
_ROWS_AT_A_TIME = 64
"""Few, since one stored text can stand for that of every row."""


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
        yield NumberedObject(number, sample)


def rows_of_parquet(data: bytes, path: Path) -> Iterator[NumberedObject]:
    import pyarrow
    import pyarrow.parquet

    number = unpacked = 0
    try:
        for batch in pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).iter_batches(_ROWS_AT_A_TIME):
            unpacked += batch.nbytes
            refuse_if_unpacked_is_too_large(unpacked, path)
            if len(set(batch.schema.names)) < batch.num_columns:
                raise HelmFlamesError(f"{path}: two columns have the same name. Remove or rename one.")
            for fields in batch.to_pylist():
                number += 1
                yield NumberedObject(number, decode_value(json.dumps(fields, ensure_ascii=False, default=_as_text)))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise HelmFlamesError(f"{path} is not a readable Parquet file ({error}).") from error


def _as_text(value: object) -> str:
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)
