"""Every reply, kept as it arrives, so that no request is paid for twice.

Format 1 is a SQLite file in WAL mode, which several processes can share. `replies` maps a request's hash to its
response as JSON, with a CRC-32. `batches` holds provider batches whose results have not been fetched.
"""

import contextlib
import logging
import sqlite3
import time
import uuid
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from helm_flames.core import Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import check_format

log = logging.getLogger(__name__)

FORMAT = 1
_TABLES = {
    "replies": "key TEXT PRIMARY KEY, response BLOB NOT NULL, crc INTEGER NOT NULL",
    "batches": "token TEXT PRIMARY KEY, model TEXT NOT NULL, size INTEGER NOT NULL, started REAL NOT NULL, id TEXT",
}
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
_LOCK_WAIT_SECONDS = 60
_WAL_TRIES = 100
_WAL_DELAY_SECONDS = 0.02


@dataclass(frozen=True)
class OpenBatch:
    """A provider's batch whose results have not been fetched."""

    token: str
    """Our own name for it."""
    size: int
    started: float
    id: str | None
    """None until the provider has confirmed it."""


class Journal:
    def __init__(self, path: Path | None) -> None:
        """Without a path, nothing outlives the process."""
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._run("SELECT 1 FROM replies LIMIT 1")

    def _connect(self) -> sqlite3.Connection:
        if self.path:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        connection = sqlite3.connect(self.path or ":memory:", timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
        self._connection = connection
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        is_new = version == 0
        if not is_new:
            check_format(version, FORMAT, self.path)
        for _ in range(_WAL_TRIES):  # Changing the mode does not wait for another process's lock.
            with contextlib.suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode=WAL")
                break
            time.sleep(_WAL_DELAY_SECONDS)
        connection.execute("PRAGMA synchronous=NORMAL")
        if is_new:
            for table, columns in _TABLES.items():
                connection.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
            connection.execute(f"PRAGMA user_version={FORMAT}")
        return connection

    def _run(self, statement: str, values: Sequence[object] = (), may_recover: bool = True) -> list[Any]:
        try:
            return (self._connection or self._connect()).execute(statement, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            if may_recover and getattr(error, "sqlite_errorname", "").startswith(_DAMAGE):
                self._set_aside(error)
                return self._run(statement, values, may_recover=False)
            raise HelmFlamesError(
                f"Cannot use the journal {self.path}: {error}. Check the disk's free space and permissions; "
                "the same command then resumes."
            ) from error

    def _set_aside(self, cause: object) -> None:
        """Renames the damaged file, and starts a new one with whatever can still be read."""
        assert self.path is not None
        readable = {table: self._readable_rows(table) for table in _TABLES}
        self.close()
        aside = f"{self.path}.damaged-{time.strftime('%Y%m%d')}-{uuid.uuid4().hex[:6]}"
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self.path}{suffix}").rename(aside + suffix)
        intact = {key: (key, data, crc) for key, data, crc in readable["replies"] if _intact(data, crc)}
        readable["replies"] = list(intact.values())
        for table, rows in readable.items():
            for row in rows:
                slots = ",".join("?" for _ in row)
                self._run(f"INSERT OR IGNORE INTO {table} VALUES ({slots})", row, may_recover=False)
        log.warning(
            "The journal is damaged (%s). It is set aside as %s; %d replies were saved, and the rest are asked again.",
            cause,
            aside,
            len(readable["replies"]),
        )

    def _readable_rows(self, table: str) -> list[Any]:
        """Reads from each end of the table up to the damage, so a row may come twice."""
        rows: list[Any] = []
        if self._connection:
            for order in ("ASC", "DESC"):
                with contextlib.suppress(sqlite3.Error):
                    for row in self._connection.execute(f"SELECT * FROM {table} ORDER BY rowid {order}"):
                        rows.append(row)
        return rows

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def get(self, key: str) -> Response | None:
        rows = self._run("SELECT response, crc FROM replies WHERE key = ?", (key,))
        if not rows:
            return None
        data, crc = rows[0]
        if not _intact(data, crc):
            self._set_aside("a reply fails its checksum")
            return None
        fields = orjson.loads(data)
        return Response(**{**fields, "dropped": tuple(fields["dropped"])})

    def put(self, key: str, response: Response) -> None:
        data = orjson.dumps(response)
        self._run("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", (key, data, zlib.crc32(data)))

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._run("DELETE FROM replies WHERE key = ?", (key,))

    def open_batches(self, model: str) -> list[OpenBatch]:
        rows = self._run("SELECT token, size, started, id FROM batches WHERE model = ?", (model,))
        return [OpenBatch(*row) for row in rows]

    def put_batch(self, model: str, batch: OpenBatch) -> None:
        values = (batch.token, model, batch.size, batch.started, batch.id)
        self._run("INSERT OR REPLACE INTO batches VALUES (?, ?, ?, ?, ?)", values)

    def close_batch(self, batch: OpenBatch) -> None:
        self._run("DELETE FROM batches WHERE token = ?", (batch.token,))


def _intact(data: object, crc: object) -> bool:
    return isinstance(data, bytes) and zlib.crc32(data) == crc
