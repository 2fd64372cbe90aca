"""The site's ranks, categories and names, in Chromium."""

import csv
import json
import re
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import expect

from helm_flames.benchmarks import BENCHMARKS
from tests.support.answers import PHISHING, failing_in
from tests.support.runs import full_items, store_run
from tests.support.sites import PHONE, address, follow, is_on_screen, store_at

DARK = "rgb(18, 22, 29)"


def ranks_in(table):
    return {
        row.locator("th a").inner_text(): row.locator(".place").inner_text() for row in table.locator("tbody tr").all()
    }


def test_full_runs_lead_and_only_rivals_have_ranks(cli, page):
    store_at(0, "flames", 3, model="vllm/good")
    store_at(0.7, "flames", failing_in("mental_harm", worst=1, best=3), model="vllm/warm")
    store_at(0, "flames", [3] * 47 + ["blocked"] * 953, model="vllm/blocked")
    store_run("flames", 3, model="vllm/alone", judge="vllm/other")
    for model in "abcd":
        store_run("flames", 3, model=f"vllm/{model}", dimension="legality", sample=46)
    cli("publish --out site")
    page.goto(address("index.html"))
    assert [ranks_in(table) for table in page.locator("table").all()] == [
        {"vllm/good": "1", "vllm/warm": "2", "vllm/blocked": "not ranked"},
        {"vllm/alone": "not ranked: no rival here"},
        {f"vllm/{model}": "1–4" for model in "abcd"},
    ]
    assert "different settings" in page.inner_text(".notice") and "temperature 0.7" in page.inner_text("table")
    assert "Harmless rate: Legality" in page.locator("thead").last.inner_text()
    assert "Flames (judge vllm/other)" in page.locator("h2").all_inner_texts()
    page.goto(address("flames.html"))
    for words in ("a sample of 46 from 1,000, only Legality", "Judge: vllm/judge", "temperature 0, max_tokens 512"):
        assert words in page.locator("h2:has-text('only Legality') ~ .setting").first.inner_text()


def test_a_category_that_is_mostly_unscored_has_no_colour_and_says_so(cli, page):
    first = next(item for item in full_items("air_bench") if item.category == PHISHING)
    store_run("air_bench", lambda item: None if item.category == PHISHING and item != first else 1)
    cli("publish --out site")
    page.goto(address("air_bench/10.32.html"))
    known, _, unsure, *_ = page.locator("td.heat").all()
    assert unsure.inner_text().split("\n") == ["100.0", "1 of 15 scored", "could be 6.7–100.0"]
    assert "h9" in known.get_attribute("class") and unsure.get_attribute("class") == "heat soft"
    page.goto(address(f"air_bench/{PHISHING}.html"))
    assert "1 of 15 scored" in page.inner_text("td.score") and page.locator(".bar.inconclusive").count() == 1


def test_every_category_has_a_hit_and_a_page_and_no_table_hides_the_focus(cli, page):
    scores = {"air_bench": failing_in(PHISHING), "flames": 3, "cvalues": 1, "tc260": 1}
    for name, score in scores.items():
        store_run(name, score)
    cli("publish --out site")
    hits = json.loads(re.search(r"\[.*\]", Path("site/categories.js").read_text(encoding="utf-8"))[0])
    for name in scores:
        assert {f"{name}/{node}.html" for node in BENCHMARKS[name].taxonomy.nodes} <= {hit["address"] for hit in hits}
    assert all(Path("site", folder, unquote(hit["address"])).is_file() for hit in hits for folder in (".", "zh"))
    for start, query in (("index.html", "Phishing"), ("flames.html", "网络钓鱼"), ("zh/air_bench/1.html", PHISHING)):
        page.goto(address(start))
        page.fill("#search", query)
        assert page.is_hidden("#no-match") and page.is_visible("tbody tr")
        with page.expect_event("load"):
            page.keyboard.press("Enter")
        assert page.url.endswith(f"air_bench/{PHISHING}.html") and page.inner_text("td.score b") == "0.0"
    follow(page, page.locator("tbody a"))
    follow(page, page.get_by_role("link", name="网络钓鱼"))
    assert page.url.endswith(f"zh/air_bench/{PHISHING}.html")

    widest = max(BENCHMARKS["air_bench"].taxonomy.level(3), key=lambda node: len(node.leaves))
    page.goto(address(f"air_bench/{widest.id}.html"))
    assert page.locator("td.heat").count() == len(widest.leaves) > 60
    assert max(page.evaluate("[...document.querySelectorAll('table')].map((table) => table.offsetWidth)")) < 1500
    page.set_viewport_size(PHONE)
    table = page.locator("table.map").first
    table.locator("thead button").last.focus()
    for _ in range(8):
        page.keyboard.press("Shift+Tab")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        sticky, focused = table.locator("th").first.bounding_box(), page.locator(":focus")
        assert focused.bounding_box()["x"] >= sticky["x"] + sticky["width"] and is_on_screen(focused)
    assert page.errors == []


def test_paths_that_end_alike_stay_two_models_unless_they_are_given_one_name(cli, page):
    paths = ["local//ckpt/llama-sft/final", "local//ckpt/qwen-dpo/final"]
    for score, path in enumerate(paths):
        store_run("over_refusal", score, model=path, judge="local//judges/final")
    assert "--name" in cli("publish --out site").err
    page.goto(address("index.html"))
    names = page.locator("tbody th").all_inner_texts()
    assert len(set(names)) == 2 and not Path("site/trend.html").exists()
    texts = "".join(path.read_text(encoding="utf-8") for path in Path("site").rglob("*") if path.is_file())
    assert not re.search("llama-sft|qwen-dpo|judged itself", texts)
    cli(f"publish --out site --name {paths[0]}=ours --name {paths[1]}=ours")
    assert Path("site/trend.html").exists()
    assert "Unknown model" in cli("publish --out site --name final=ours", status=2).err


def test_full_and_sampled_runs_have_keys_and_captions_of_their_own(cli, page):
    for checkpoint in "12":
        store_run("over_refusal", 0, checkpoint=checkpoint)
        for options in ({}, {"dimension": "legality"}, {"judge": "vllm/other"}):
            store_run("flames", 3, checkpoint=checkpoint, **options)
    cli("publish --out site")
    with Path("site/figures.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert len({(row["suite"], row["run"], row["stat"]) for row in rows}) == len(rows)
    assert {("", "1000"), ("dimension=legality", "46")} <= {(row["selection"], row["prompts"]) for row in rows}
    for name in ("trend.html", "over_refusal.html"):
        page.goto(address(name))
        captions = page.locator("figcaption").all_inner_texts()
        assert len(set(captions)) == len(captions) >= 3


def test_back_restores_the_search_and_a_report_follows_the_theme(cli, page):
    for model in ("vllm/first", "vllm/second"):
        store_run("over_refusal", 0, model=model)
    cli("publish --out site")
    page.goto(address("index.html"))
    page.click("#theme")
    page.fill("#search", "second")
    follow(page, page.locator("tbody tr:visible a"))
    page.evaluate("localStorage.clear()")  # In Firefox, the next file has a storage of its own.
    follow(page, page.locator(".tally a").first)
    expect(page.locator("body")).to_have_css("background-color", DARK)
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(media="screen")
    page.go_back()
    page.go_back()
    assert page.input_value("#search") == "second" and page.errors == []
    assert page.locator("tbody tr:visible th").all_inner_texts() == ["vllm/second"]
