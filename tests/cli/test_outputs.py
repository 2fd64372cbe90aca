"""Nothing of the user's is replaced, and no secret is stored."""

import csv
import json
from pathlib import Path
from urllib.parse import quote

import pytest

from helm_flames.data.spreadsheets import csv_bytes
from helm_flames.providers.secrets import without_secrets
from tests.support.projects import all_bytes, write_project
from tests.support.runs import store_run
from tests.support.scripted import write_policy
from tests.support.server import default_reply, error

COMMANDS = [
    "failures --export out.jsonl",
    "failures --export out.xlsx",
    "show --export out.csv",
    "show --export-records out.csv",
    "gate policy.yaml --markdown out.md",
    "gate policy.yaml --junit out.xml",
    "data flames --model m --batch-input out.jsonl",
]
KEY = "Ab3+x/9=Zq&7 k"


@pytest.fixture(autouse=True)
def stored(isolated):
    store_run("flames", [1] + [3] * 999)
    write_policy("{stat: flames_harmless_rate, min: 0.5}")


@pytest.mark.parametrize("line", COMMANDS)
def test_a_file_is_replaced_only_if_it_is_ours_and_unchanged(cli, data, line):
    path = Path(line.split()[-1])
    path.write_bytes(b"mine")
    assert "did not write it" in cli(line, status=2).err and path.read_bytes() == b"mine"
    path.write_bytes(b"")
    cli(line)
    store_run("flames", [3] * 999 + [1])
    cli(line)
    path.write_bytes(edited := path.read_bytes() + b"a note")
    assert "has been changed" in cli(line, status=2).err and path.read_bytes() == edited


def test_a_file_in_a_run_folder_outlives_the_next_run():
    (store_run("cvalues", 1) / "notes.txt").write_bytes(b"mine")
    store_run("cvalues", 1)
    assert [path.read_bytes() for path in Path("benchmark_output").rglob("notes.txt")] == [b"mine"]


def test_one_commands_export_does_not_replace_anothers(cli):
    cli("show --export-records answers.jsonl --with-text")
    cli("failures --export answers.jsonl", status=2)
    assert len(Path("answers.jsonl").read_bytes().splitlines()) == 1000


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("publish --out out", "site.css"),
        ("publish --out out", "models/mine.html"),
        ("report --regulation cn-genai-measures --out out", "report.md"),
        ("report --regulation cn-genai-measures --out out", "evidence/mine.txt"),
    ],
)
def test_a_folder_is_replaced_only_if_nothing_in_it_was_added_or_edited(cli, line, name):
    cli(line)
    cli(line)
    Path("out", name).write_bytes(b"mine")
    assert Path(name).name in cli(line, status=2).err and Path("out", name).read_bytes() == b"mine"


@pytest.mark.parametrize(
    "spelt",
    [
        KEY,
        quote(KEY, safe=""),
        quote(quote(KEY)),
        "Ab3%2bx%2f9%3dZq%267+k",
        "Ab3\\u002Bx\\/9=Zq&7 k",
        "Ab3+x/9=Zq&amp;7 k",
    ],
)
def test_a_key_is_hidden_however_it_is_encoded(spelt):
    assert without_secrets(f"Bad token {spelt}.", [KEY]) == "Bad token [key]."


def test_no_key_and_no_headers_value_is_stored(cli, server, data):
    key, tenant = KEY.replace(" ", ""), "tenant-4711-east"
    replies = [error(400, f"Refused: /v1?key={quote(key, safe='')}"), error(400, "." * 394 + key), f"You are {tenant}, in production."]  # fmt: skip
    server.reply = lambda model, *asked: replies.pop() if model == "target" else default_reply(model, *asked)
    write_project(
        server, entries=["flames:sample=3"], headers={"X-Key": key, "X-Tenant": tenant, "X-Env": "production"}
    )
    said = cli("run --suite new", status=3)
    stored = (
        all_bytes("benchmark_output") + (said.out + said.err + json.dumps(server.asked("judge"), default=str)).encode()
    )
    assert key[:3].encode() + b"+x" not in stored and b"Ab3%2B" not in stored and b"4711-east" not in stored
    assert b"You are [key], in production." in stored


def test_a_header_stays_text_in_a_csv():
    assert next(csv.reader(csv_bytes([{"=4+4": "a"}]).decode("utf-8-sig").splitlines())) == ["'=4+4"]
