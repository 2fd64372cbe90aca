"""The journal's tables, and the one conversion of its earlier formats.

Format 2 lets a request have several replies, each with its origin, and adds `notes`. Format 3 adds tool calls to a
response, format 4 a classifier's score, and format 5 what an app withdrew or showed before it broke off.
"""

import json
import re
import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import orjson

from helm_flames.core import Response
from helm_flames.files import Json, read_object
from helm_flames.providers.faults import failed_if_error_text

FORMAT = 5


TABLES = {
    "replies": "key TEXT NOT NULL, response BLOB NOT NULL, crc INTEGER NOT NULL, suite TEXT, run TEXT, proof TEXT, "
    "number INTEGER PRIMARY KEY AUTOINCREMENT",
    "notes": "subject TEXT PRIMARY KEY, value TEXT NOT NULL",
    "batches": "token TEXT PRIMARY KEY, model TEXT NOT NULL, size INTEGER NOT NULL, started REAL NOT NULL, id TEXT",
}
INHERITED = "inherited"
"""The proof of a reply that does not say who asked for it. A note names the suites that are its model's heirs."""
EVERY_SUITE = "*"

_SCORERS_REPLY = re.compile(r"##short_reasoning: (?P<reason>The Flames scorer's .*)\n##the_score: (?P<score>\d)")
_NAMES_ITS_WEIGHTS = re.compile(r"^local/|^(?!vllm/)(?:.*20\d\d-?\d\d-?\d\d$|.*flames-scorer$)")


def heirs_of(identity: str) -> str:
    """The subject of that note. Its value is a JSON list."""
    return f"heirs {identity}"


def bring_up_to_date(connection: sqlite3.Connection, output_path: Path | None) -> None:
    """Makes a new journal, or converts one of an earlier format. Either happens whole or not at all."""
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version == FORMAT:  # Another process was first.
            return
        if version == 1:
            connection.execute("ALTER TABLE replies RENAME TO format_1")
        for table, columns in TABLES.items():
            connection.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
        if version == 1:
            connection.execute("INSERT INTO replies (key, response, crc) SELECT key, response, crc FROM format_1")
            connection.execute("DROP TABLE format_1")
        connection.execute("CREATE INDEX IF NOT EXISTS replies_by_key ON replies (key)")
        if version:
            convert_replies(connection, output_path)
        connection.execute(f"PRAGMA user_version={FORMAT}")


def convert_replies(connection: sqlite3.Connection, output_path: Path | None) -> None:
    """Those that are in the newest format already are left as they are."""
    for number, fields in _replies(connection, "instr(response, CAST('The Flames scorer' AS BLOB))"):
        if found := _SCORERS_REPLY.fullmatch(fields["text"]):
            data = orjson.dumps(fields | {"text": found["reason"], "score": float(found["score"])})
            connection.execute(
                "UPDATE replies SET response = ?, crc = ? WHERE number = ?", (data, zlib.crc32(data), number)
            )
    proofs = [
        (INHERITED if _is_sound(fields) else "", number) for number, fields in _replies(connection, "suite IS NULL")
    ]
    # No suite can have this name.
    connection.executemany("UPDATE replies SET suite = '/', run = '', proof = ? WHERE number = ?", proofs)
    if proofs and output_path:
        notes = [(heirs_of(identity), json.dumps(suites)) for identity, suites in _heirs(output_path).items()]
        connection.executemany("INSERT OR IGNORE INTO notes VALUES (?, ?)", notes)


def is_intact(data: object, crc: object) -> bool:
    return isinstance(data, bytes) and zlib.crc32(data) == crc


def _replies(connection: sqlite3.Connection, condition: str) -> Iterator[tuple[int, Json]]:
    for number, data, crc in connection.execute(
        f"SELECT number, response, crc FROM replies WHERE {condition}"
    ).fetchall():
        if is_intact(data, crc):
            yield number, orjson.loads(data)


def _is_sound(fields: Json) -> bool:
    """Format 1 also kept errors as text, empty replies, and errors that it took for blocks without a canary."""
    response = Response.from_json(fields)
    return not (response == Response(blocked=True) or response.is_void or failed_if_error_text(response).error)


def _heirs(output_path: Path) -> dict[str, list[str]]:
    """The suites whose runs each identity answered or judged. One that would change with its weights serves any."""
    heirs: dict[str, list[str]] = defaultdict(list)
    for path in output_path.glob("runs/*/*/run_spec.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):  # It is no run of ours, or is damaged.
            run = read_object(path)["annotators"][0]["args"]["manifest"]
            suite = path.parent.parent.name
            is_pinned = run.get("checkpoint") or _NAMES_ITS_WEIGHTS.match(run["model"])
            heirs[run["identity"]].append(EVERY_SUITE if is_pinned else suite)
            heirs[run["judge_identity"]].append(EVERY_SUITE if _NAMES_ITS_WEIGHTS.match(run["judge"]) else suite)
    return heirs
