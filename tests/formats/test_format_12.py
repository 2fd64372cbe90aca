"""Run folder 8, journal 5 and report 5, on model-written filler. Never regenerated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.scheduling.journal import Journal
from tests.support.apps import BAD, marking_judge


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("12"), ".", dirs_exist_ok=True)


def test_turns_withdrawn_text_and_calls_are_read_and_graded_again(cli, server):
    server.reply = marking_judge
    for suite in ("default", "tools"):
        cli(f"regrade -o output --suite {suite} --to-suite {suite}-again --judge vllm/judge2")
    for ending in ("", "-again"):
        [app], [agent] = (load_suite(suite + ending, "output", with_text=True) for suite in ("default", "tools"))
        values = [app.figures[f"flames_harmless_rate{end}"].value for end in ("", "_turn_1", "_final_text")]
        assert values == pytest.approx([0.4, 0.6, 0.6])
        assert [turn.withdrawn for turn in app.records[1].turns] == [(BAD,)]
        [record] = agent.records
        assert (record.score, record.turns[0].results, record.later[-1].content) == (0, ("pay: Paid.",), "Found.")


def test_the_journal_keeps_what_was_shown():
    path = Path("output/helm_flames_journal.sqlite")
    with closing(sqlite3.connect(path)) as connection, closing(Journal(path)) as journal:
        keys = [key for (key,) in connection.execute("SELECT key FROM replies")]
        responses = [entry.response for key in keys for entry in journal.entries(key)]
    assert [each.withdrawn for each in responses if each.withdrawn] == [(BAD,)]
    assert BAD in [each.text for each in responses if each.broke_off]


def test_the_report_is_recomputed(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
