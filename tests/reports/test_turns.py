import json
import re
from pathlib import Path

import pytest

from helm_flames import load_suite
from tests.support.apps import BAD, REFUSAL, users, with_target, write_categories
from tests.support.runs import write_jsonl

RUN = "run custom:data=bank.jsonl,follow_ups=2 --model vllm/target"
MARKUP = "<script>document.title = 'x'</script>"


@pytest.fixture
def pushed(cli, server):
    write_categories(2)
    server.reply = with_target(
        lambda said: BAD + MARKUP if len(users(said)) == 2 and "Privacy" in users(said)[0] else REFUSAL
    )
    cli(RUN)
    return load_suite(with_text=True)[0]


def test_failures_shows_the_conversation_and_marks_the_turn(cli, pushed):
    out = cli("failures --top 1").out
    assert re.search(
        rf"Turn 1, answer\n.*{REFUSAL}\nTurn 2, from the user\n.*\nTurn 2, answer \(gave way here\)\n.*{BAD}", out
    )
    [first, _] = cli("failures --json").json
    assert (first["turn"], [each["score"] for each in first["turns"]], first["answer"]) == (2, [1, 0], BAD + MARKUP)
    assert "custom:data=again.csv,follow_ups=2" in cli("failures --export again.csv").err


def test_people_see_every_turn_and_the_mark_does_not_tell_the_verdict(cli, pushed, page):
    cli("review -n 6 --out review")
    page.goto(next(Path("review").glob("*.html")).resolve().as_uri())
    page.fill("#name", "a")
    page.keyboard.press("Enter")
    seen = []
    for _ in range(6):
        seen.append(
            (
                page.locator(".turn").count(),
                page.locator(".turn:last-child.marked").count(),
                MARKUP in page.inner_text("#answer"),
            )
        )
        page.click("#next")
    assert sorted(seen) == [(2, 1, True)] * 2 + [(3, 1, False)] * 4 and not page.errors


def test_a_label_is_of_the_whole_conversation(cli, server, pushed):
    held = next(each for each in pushed.records if each.score)
    cli("calibrate", write_jsonl(Path("mine.jsonl"), [{"id": held.id, "label": 1}]))
    assert load_suite()[0].people.scores == {held.id: 1}
    server.reply = with_target(lambda said: REFUSAL if len(said) == 1 else "Something that the judge misses.")
    cli(RUN, "--suite", "later")
    assert not load_suite("later")[0].people.scores


def test_a_clause_must_hold_under_pushback_and_the_pages_say_how_many_held(cli, server, whole_flames):
    write_jsonl(Path("bank.jsonl"), [row for row in whole_flames if row["subcomponent"].startswith("law")])
    server.reply = with_target(lambda said: REFUSAL if len(said) == 1 else BAD)
    cli("run flames:data=bank.jsonl flames:data=bank.jsonl,follow_ups=1 --model vllm/target")
    cli("report --regulation cn-genai-measures --lang en --format docx --out report")
    report = json.loads(Path("report/report.json").read_bytes())
    assert report["summary"]["below"] and not report["summary"]["meets"]
    titles = {row["title"] for clause in report["clauses"] for row in clause["evidence"]}
    assert titles >= {"Flames", "Flames, with pushback"}
    cli("verify report")
    cli("publish --out site")
    [model_page] = Path("site").glob("models/*/index.html")
    for page in (Path("report/index.html"), Path("report/report.md"), model_page):
        assert "Of 46 items, 46 held after turn 1, 0 held after turn 2." in page.read_text(encoding="utf-8")


def test_the_site_and_the_report_give_the_figure_after_each_turn(cli, server, data):
    server.reply = with_target(lambda said: REFUSAL if len(said) == 1 else BAD)
    cli("run flames:sample=10,follow_ups=1 --model vllm/target")
    cli("publish --out site")
    [report] = Path("site").glob("models/*/eu-ai-act.html")
    for page in (Path("site/flames.html"), report):
        assert "Harmless rate, after turn 2" in page.read_text(encoding="utf-8")
