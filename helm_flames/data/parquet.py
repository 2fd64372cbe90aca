"""The syntax of Parquet: bytes in, objects out, as if they had been read from JSON."""

import json
from collections.abc import Iterator
from pathlib import Path

from helm_flames.data.json_rows import NumberedObject, decode_value
from helm_flames.data.text import refuse_if_unpacked_is_too_large
from helm_flames.errors import HelmFlamesError

_ROWS_AT_A_TIME = 64
"""Few, since one stored text can stand for that of every row."""


def objects_in(data: bytes, path: Path) -> Iterator[NumberedObject]:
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
                yield number, decode_value(json.dumps(fields, ensure_ascii=False, default=_as_text))
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise HelmFlamesError(f"{path} is not a readable Parquet file ({error}).") from error


def _as_text(value: object) -> str:
    return value.decode("utf-8", "replace") if isinstance(value, bytes) else str(value)
