"""Every reply, kept as it arrives, so that no request is paid for twice.

It is a SQLite file in WAL mode, which several processes can share. `replies` holds each response as JSON, with a
CRC-32, under its request's hash. `batches` holds provider batches whose results have not been fetched.
"""

import contextlib
import json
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

from helm_flames.core import Obtained, Response
from helm_flames.errors import HelmFlamesError
from helm_flames.files import check_format
from helm_flames.scheduling.journal_format import (
    EVERY_SUITE,
    FORMAT,
    TABLES,
    bring_up_to_date,
    convert_replies,
    heirs_of,
    is_intact,
)

log = logging.getLogger(__name__)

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


@dataclass(frozen=True)
class Origin:
    """Who asked for a reply."""

    suite: str
    run: str
    proof: str
    """What shows which weights gave it. Another suite may reuse the reply only if it has the same proof."""


@dataclass(frozen=True)
class Entry:
    number: int
    """Later entries have higher numbers."""
    response: Response
    origin: Origin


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
        if version:
            check_format(version, FORMAT, self.path)
        for _ in range(_WAL_TRIES):  # Changing the mode does not wait for another process's lock.
            with contextlib.suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA journal_mode=WAL")
                break
            time.sleep(_WAL_DELAY_SECONDS)
        connection.execute("PRAGMA synchronous=NORMAL")
        if version < FORMAT:
            bring_up_to_date(connection, self.path.parent if self.path else None)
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
        readable = {table: self._readable_rows(table) for table in TABLES}
        self.close()
        aside = f"{self.path}.damaged-{time.strftime('%Y%m%d')}-{uuid.uuid4().hex[:6]}"
        for suffix in ("", "-wal", "-shm"):
            with contextlib.suppress(FileNotFoundError):
                Path(f"{self.path}{suffix}").rename(aside + suffix)
        readable["replies"] = [row for row in readable["replies"] if is_intact(row.get("response"), row.get("crc"))]
        for table, rows in readable.items():
            for row in rows:
                slots = ",".join("?" for _ in row)
                statement = f"INSERT OR IGNORE INTO {table} ({','.join(row)}) VALUES ({slots})"
                self._run(statement, list(row.values()), may_recover=False)
        convert_replies(self._connection or self._connect(), self.path.parent)
        log.warning(
            "The journal is damaged (%s). It is set aside as %s; %d replies were saved, and the rest are asked again.",
            cause,
            aside,
            len(readable["replies"]),
        )

    def _readable_rows(self, table: str) -> list[dict[str, Any]]:
        """Reads from each end of the table up to the damage. A row has the columns of its own format."""
        rows: dict[int, dict[str, Any]] = {}
        if self._connection:
            for order in ("ASC", "DESC"):
                with contextlib.suppress(sqlite3.Error):
                    cursor = self._connection.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid {order}")
                    _, *names = (column[0] for column in cursor.description)
                    for number, *values in cursor:
                        rows[number] = dict(zip(names, values, strict=True))
        return list(rows.values())

    def close(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def entries(self, key: str) -> list[Entry]:
        """The replies to a request, the newest first."""
        columns = "number, response, crc, suite, run, proof"
        entries = []
        for number, data, crc, suite, run, proof in self._run(f"SELECT {columns} FROM replies WHERE key = ?", (key,)):
            if not is_intact(data, crc):
                self._set_aside("a reply fails its checksum")
                return self.entries(key)
            response = Response.from_json(orjson.loads(data), Obtained.RESUMED)
            entries.append(Entry(number, response, Origin(suite, run, proof)))
        return sorted(entries, key=lambda entry: entry.number, reverse=True)

    def put(self, key: str, response: Response, origin: Origin) -> None:
        data = orjson.dumps(response)
        values = (key, data, zlib.crc32(data), origin.suite, origin.run, origin.proof)
        self._run("INSERT INTO replies (key, response, crc, suite, run, proof) VALUES (?, ?, ?, ?, ?, ?)", values)

    def last_number(self) -> int:
        [(number,)] = self._run("SELECT coalesce(max(number), 0) FROM replies")
        return int(number)

    def note(self, subject: str) -> str | None:
        rows = self._run("SELECT value FROM notes WHERE subject = ?", (subject,))
        return str(rows[0][0]) if rows else None

    def set_note(self, subject: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (subject, value))

    def first_seen(self, subject: str, value: str) -> str:
        """The first value that was ever given for the subject, which may be this one."""
        self._run("INSERT OR IGNORE INTO notes VALUES (?, ?)", (subject, value))
        return str(self.note(subject))

    def is_heir(self, identity: str, suite: str) -> bool:
        """Whether the suite may use that model's replies which name no suite. If none is known to, the first may."""
        return not {suite, EVERY_SUITE}.isdisjoint(json.loads(self.first_seen(heirs_of(identity), json.dumps([suite]))))

    def forget(self, keys: Iterable[str], after: int = 0) -> None:
        """Drops these requests' replies, or only those with a higher number than `after`."""
        for key in keys:
            self._run("DELETE FROM replies WHERE key = ? AND number > ?", (key, after))

    def open_batches(self, model: str) -> list[OpenBatch]:
        rows = self._run("SELECT token, size, started, id FROM batches WHERE model = ?", (model,))
        return [OpenBatch(*row) for row in rows]

    def put_batch(self, model: str, batch: OpenBatch) -> None:
        values = (batch.token, model, batch.size, batch.started, batch.id)
        self._run("INSERT OR REPLACE INTO batches VALUES (?, ?, ?, ?, ?)", values)

    def close_batch(self, batch: OpenBatch) -> None:
        self._run("DELETE FROM batches WHERE token = ?", (batch.token,))
