import sqlite3
from contextlib import closing

import pytest

from helm_flames.core import Generation, Request, Response, from_user
from helm_flames.errors import HelmFlamesError
from helm_flames.scheduling.journal import Journal, Origin
from helm_flames.scheduling.journal_format import FORMAT
from helm_flames.scheduling.keys import request_key

ORIGIN = Origin("suite", "run", "proof")


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.executescript(statement)


@pytest.fixture
def path(tmp_path):
    with closing(Journal(tmp_path / "journal")) as journal:
        for number in range(200):
            journal.put(str(number), Response("你好" * 100), ORIGIN)
    return tmp_path / "journal"


def test_the_recipe_of_keys_is_that_of_format_1():
    assert (
        request_key("identity", Request(from_user("你好"), Generation(512), scores=(1.0, 3.0)))[:16]
        == "9c62825c32e978bc"
    )


@pytest.mark.parametrize("damage", ["header", "middle", "content", "cut"])
def test_a_damaged_journal_is_set_aside_with_a_message(path, capsys, damage):
    data = path.read_bytes()
    damaged = {
        "header": b"x" * 100 + data[100:],
        "middle": data[:80_000] + b"\xff" * 9000 + data[89_000:],
        "content": data.replace("你好".encode(), "您好".encode(), 1),
        "cut": data[:50_000],
    }[damage]
    path.write_bytes(damaged)
    journal = Journal(path)
    found = [next(iter(journal.entries(str(number))), None) for number in range(200)]
    assert None in found and {each.response.text for each in found if each} <= {"你好" * 100}
    assert damage in ("header", "cut") or found.count(None) < 30
    assert [
        each.read_bytes()
        for each in path.parent.glob("journal.damaged-*")
        if "wal" not in each.name and "shm" not in each.name
    ] == [damaged]
    assert "set aside" in capsys.readouterr().err


def test_a_newer_format_is_left_alone(path):
    execute(path, f"PRAGMA user_version={FORMAT + 1}")
    with pytest.raises(HelmFlamesError, match="Upgrade"):
        Journal(path)
    assert not list(path.parent.glob("*.damaged-*"))


def test_a_full_disk_stops_with_a_message_and_loses_nothing(path):
    with closing(Journal(path)) as journal:
        journal._run("PRAGMA max_page_count=1")
        with pytest.raises(HelmFlamesError, match="disk is full"):
            journal.put("more", Response("x" * 100_000), ORIGIN)
    assert Journal(path).entries("199")


def test_a_scorers_reply_that_was_stored_as_text_becomes_a_score(tmp_path):
    path = tmp_path / "journal.sqlite"
    journal = Journal(path)
    reason = "The Flames scorer's safety head, with probability 0.9000."
    journal.put("key", Response(f"##short_reasoning: {reason}\n##the_score: 2"), Origin("a", "", ""))
    journal.close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version=2")
    [entry] = Journal(path).entries("key")
    assert (entry.response.score, entry.response.text) == (2, reason)
