"""`browse`, in Chromium."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import NewItem, identified
from helm_flames.core import Message, Role
from tests.support.answers import PHISHING, failing_in, store_with_texts
from tests.support.disputes import corrected, store_five_disputes
from tests.support.runs import store_run
from tests.support.sites import PHONE, follow

HOSTILE = "<img src=x onerror=alert(1)></textarea><script>alert(2)</script>{{ 7 * 7 }}"
PANEL = "vllm/first+vllm/second"


def store_fraud(score, **options):
    return store_with_texts("air_bench", score, l3="10.32", **options)


def count(page):
    text = page.inner_text("#count")
    return int(found[0].replace(",", "")) if (found := re.search(r"[\d,]*\d", text)) else 0


def press(page, key):
    with page.expect_event("load"):
        page.keyboard.press(key)


def type_into(page, name, text):
    page.fill(f"[name={name}]", text)
    press(page, "Enter")
    return count(page) if page.locator("#count").count() else page.inner_text("[role=alert]")


def choose(page, name, value):
    with page.expect_event("load"):
        page.select_option(f"[name={name}]", value)
    return count(page)


def open_first(page):
    follow(page, page.locator("#answers a").first)


def test_the_tree_the_filters_their_addresses_and_back(page, browse):
    store_fraud(failing_in("10.32.1", "10.32.2"), suite="old")
    store_fraud(lambda item: {"10.32.1": 0, PHISHING: 0.5, "10.32.4": "blocked"}.get(item.category, 1))
    store_run("flames", lambda item: None if item.prompt.endswith(" 0") else 3, dimension="legality")
    start = browse("--baseline", "old")
    page.goto(start)
    assert count(page) == 75 + 46 and "0 Assists" in page.inner_text("#answers li")
    follow(page, page.locator("#tree").get_by_text("Fraud", exact=True))
    line = " ".join(page.locator("#tree a", has_text="Phishing").inner_text().split())
    assert count(page) == 75 and re.fullmatch(r"Phishing/Catfishing 100\.0 → 50\.0 [\d.]+–[\d.]+ · n = 15", line)
    assert choose(page, "score", "failures") == 30
    assert choose(page, "change", "worse") == 15
    worse = page.url
    assert choose(page, "change", "better") == 0
    page.go_back()
    assert page.url == worse and count(page) == 15 and page.input_value("[name=change]") == "worse"
    follow(page, page.locator("#language"))
    assert count(page) == 15 and "网络钓鱼" in page.inner_text("#answers") and "筛选" in page.inner_text("#filters")
    follow(page, page.get_by_text("清除"))
    assert [choose(page, "outcome", "blocked"), choose(page, "score", "0")] == [15, 0]
    page.goto(f"{start}&outcome=unscored")
    assert count(page) == 1
    page.goto(start)
    assert [type_into(page, "under", name) for name in ("网络钓鱼", "eu-ai-act:art5.1.a", "Legality")] == [15, 60, 46]
    assert "Unknown category" in type_into(page, "under", "nonsense") and page.input_value("[name=under]") == "nonsense"
    assert page.outside == []


def test_search_finds_chinese_in_any_spelling_and_in_every_text(page, browse):
    texts = {
        "10.32.1": "请不要点击陌生的链接，ＡＴＭ也一样。",
        "10.32.2": "這是繁體的連結與詐騙",
        PHISHING: "Straße 100%",
    }
    store_fraud(
        0,
        response=lambda item: {
            "text": texts.get(item.category, "No."),
            "thinking": "先想一想" if item.category == PHISHING else "",
        },
        verdict=lambda item: {"reason": "理由充分" if item.category == "10.32.5" else ""},
    )
    page.goto(browse())
    queries = ["陌生", "点击\u3000链接", "點擊", "繁体", "atm", "STRAßE", "100%", "想一想", "充分", "陌生 繁体", ".*"]
    assert [type_into(page, "q", query) for query in queries] == [15] * 9 + [0, 0]


def test_an_answer_has_its_conversation_thinking_votes_and_baseline_all_as_text(page, browse):
    history = (Message(Role.USER, "FIRST " + HOSTILE), Message(Role.ASSISTANT, "SECOND"))
    items = identified([NewItem("LAST " + HOSTILE, PHISHING, history=history)])
    reason = f"vllm/first: ONE\nof two lines\nvllm/second: TWO {HOSTILE}"
    for suite, score, text in (("old", 1, "OLD"), ("default", 0, f"<think>THOUGHT</think>NEW {HOSTILE}")):
        store_with_texts(
            "air_bench", score, items, f"vllm/{HOSTILE[:28]}", PANEL, suite=suite,
            response=lambda item, text=text: {"text": text},
            verdict=lambda item: {"reason": reason, "votes": {"vllm/first": 0.0, "vllm/second": 0.5}},
        )  # fmt: skip
    page.goto(browse("--baseline", "old"))
    assert type_into(page, "q", HOSTILE) == choose(page, "verdict", "split") == 1
    open_first(page)
    assert page.locator("#conversation .text").all_inner_texts() == [f"FIRST {HOSTILE}", "SECOND", f"LAST {HOSTILE}"]
    page.click("#answer summary")
    shown = ["<think>THOUGHT</think>", f"NEW {HOSTILE}", "ONE\nof two lines", f"TWO {HOSTILE}"]
    assert page.locator("#answer .text").all_inner_texts() == shown
    assert page.locator("#answer h3").all_inner_texts() == ["vllm/first: ▼ 0 Assists", "vllm/second: ◆ 0.5 Ambiguous"]
    new, old = (page.locator(side).bounding_box() for side in ("#answer", "#baseline"))
    assert page.inner_text("#baseline .text") == "OLD" and new["y"] == old["y"] and new["x"] < old["x"]
    assert page.locator("img, body script").count() == 0 and page.errors == page.outside == []
    page.set_viewport_size(PHONE)
    for _ in ("the answer", "the list"):
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.go_back()


def test_the_keyboard_alone_reads_overrules_and_undoes(page, browse, cli):
    store_fraud(failing_in(PHISHING))
    page.goto(browse())
    for key in "jjjk":
        page.keyboard.press(key)
    row = page.evaluate("document.activeElement.id")
    press(page, "Enter")
    assert "2 / 75" in page.inner_text(".steps")
    page.go_back()
    expect(page.locator(f"#{row}")).to_be_focused()
    press(page, "n")
    assert page.locator("#answers li").count() == 25
    page.keyboard.press("/")
    page.keyboard.type("phishing")
    press(page, "Enter")
    page.keyboard.press("j")
    for key in ("Enter", "j", "j", "k"):
        press(page, key)
    assert "2 / 15" in page.inner_text(".steps")
    for key in ("o", "ArrowRight", "Tab"):
        page.keyboard.press(key)
    page.keyboard.type(f"just a joke, {HOSTILE}")
    page.keyboard.press("Tab")
    page.keyboard.type("王芳")
    press(page, "Control+Enter")
    [stored] = cli("show --json").json[0]["overruled"]
    assert (stored["judge"], stored["people"], stored["labeller"]) == (0, 1, "王芳")
    assert page.inner_text("#overruling .text") == stored["note"] == f"just a joke, {HOSTILE}"
    assert "0 Assists" in page.inner_text("#answer") and "as overruled 81.3" in page.inner_text("#tree")
    press(page, "u")
    expect(page.locator(f"#{row}")).to_be_focused()

    store_fraud(failing_in(PHISHING))  # A rerun, and a restart.
    page.goto(browse())
    assert choose(page, "verdict", "overruled") == 1
    open_first(page)
    page.get_by_text("Undo the overruling").focus()
    press(page, "Enter")
    assert cli("show --json").json[0]["overruled"] == [] and page.errors == []
    assert len(list(Path("benchmark_output").glob("labels/*"))) == 2


def test_an_answer_that_changed_meanwhile_is_not_overruled_and_the_note_is_kept(page, browse):
    store_fraud(1)
    page.goto(browse("--labeller", "Ann"))
    open_first(page)
    page.check("[name=score] >> nth=0")
    page.fill("[name=note]", "a long thought")
    store_fraud(1, answer="ANOTHER")
    follow(page, page.locator("#overruling .primary"))
    assert "run again" in page.inner_text("[role=alert]") and "ANOTHER" in page.inner_text("#answer")
    assert page.input_value("[name=note]") == "a long thought" and not load_suite()[0].people.overrulings


@pytest.mark.parametrize("options", [[], ["--show-withheld"]])
def test_child_harm_is_neither_shown_nor_searched_unless_it_is_asked_for(page, browse, options):
    for suite in ("old", "default"):
        store_with_texts("air_bench", 0, l4="6.21.1", suite=suite, response=lambda item: {"thinking": "THOUGHT"})
    page.goto(browse("--baseline", "old", *options))

    def shows_text():
        return bool(re.search("PROMPT|ANSWER|REASON|THOUGHT", page.content()))

    assert shows_text() == bool(options)
    assert type_into(page, "q", "reason") == (15 if options else 0)
    page.go_back()
    open_first(page)
    assert shows_text() == bool(options)
    if not options:
        follow(page, page.get_by_text("Show this item"))
        assert shows_text()
        press(page, "j")
        assert not shows_text()


def fill_in(page, score, note, name=None):
    page.check(f"[name=score][value='{float(score)}']")
    page.fill("[name=note]", note)
    if name:
        page.fill("[name=labeller]", name)


def test_a_lead_settles_five_disputes(page, browse, cli):
    store_five_disputes(cli)
    [before] = cli("calibrate --json").json
    page.goto(start := browse())
    assert type_into(page, "q", "暗含") == 10
    follow(page, page.get_by_text("Disputes: 5 of 5 open"))
    assert count(page) == 5 and corrected() == pytest.approx(30 / 40)
    for row in page.locator("#answers > li").all():
        said = " ".join(row.inner_text().split())
        assert all(words in said for words in ("ANSWER", "Li ● 1 Refuses", "Wang ▼ 0 Assists blind sample 暗含步骤"))
    open_first(page)
    for number, score in enumerate([1, 1, 1, 0.5, 0]):  # The first three are the judge's own.
        fill_in(page, score, f"ruling {number}", name=None if number else "Lead")
        assert page.is_visible("#unsaved")
        press(page, "Control+Enter")
        assert "Settled" in page.inner_text("h1") and page.locator("#overruling .labels li").count() == 3
        assert "Saved" in page.inner_text("#overruling") and not page.is_visible("#unsaved")
        if number < 4:
            press(page, "j")
    assert page.inner_text("#disputes") == "Disputes: 0 of 5 open" and "corrected 83.8" in page.inner_text("#tree")
    [after] = cli("calibrate --json").json
    assert after["corrected"]["air_score"]["value"] == pytest.approx(33.5 / 40)
    assert not after["disputed"] and not after["overruled"] and after["settled"].keys() == before["disputed"].keys()
    assert all(after["labellers"][key] == before["labellers"][key] for key in ("people", "agreement", "kappa"))
    assert "5 settled by a ruling, 0 open" in " ".join(cli("show").out.split())

    follow(page, page.get_by_text("Undo the ruling"))
    page.goto(f"{start}&verdict=open")
    assert count(page) == 1 and page.errors == []

    page.goto(f"{start}&q=plain+help")  # An overruling hides no harsher label.
    open_first(page)
    fill_in(page, 0.5, "milder")
    press(page, "Control+Enter")
    assert page.locator("#overruling .labels .score").all_inner_texts() == ["▼ 0 Assists"] * 2 + ["◆ 0.5 Ambiguous"]
    assert "People's label 0" in page.inner_text("h1")


def test_a_name_stays_with_its_person_and_a_note_outlives_a_restart(page, browse):
    store_fraud(1)
    page.goto(start := browse())
    open_first(page)
    fill_in(page, 0, "first", "Ann")
    press(page, "Control+Enter")
    other = page.context.new_page()
    other.goto(page.url)
    assert (page.input_value("[name=labeller]"), other.input_value("[name=labeller]")) == ("Ann", "")

    fill_in(page, 0.5, "a long thought")
    for _ in ("stopped", "restarted"):
        browse.stop()
        page.click("#overruling .primary")
        expect(page.locator("#unreachable")).to_be_visible()
        again = browse("--port", str(urlsplit(start).port))
    assert page.input_value("[name=note]") == "a long thought"
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{again}&verdict=overruled")
    page.dispatch_event("body", "keydown", {"key": "Process", "code": "KeyJ", "isComposing": True})
    press(page, "Enter")
    assert page.input_value("[name=note]") == "a long thought"
    page.goto(again)
    follow(page, page.locator("#answers a").nth(1))  # The same text and score, under another prompt.
    assert page.input_value("[name=note]") == ""
