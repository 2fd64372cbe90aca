"""A report as its readers meet it: on paper, on a phone, and beside a baseline."""

from itertools import product
from pathlib import Path

import pytest

from helm_flames.benchmarks.datasets import NewItem, identified
from tests.support.runs import full_items, store_run
from tests.support.scripted import noisy

A4_WIDTH, A4_HEIGHT = 680, 1000  # Within its margins.
COLLAPSED = dict.fromkeys(["2.4.5", "2.4.1", "2.4.2", "15.4142.32", "15.4142.59", "3.7.2", "5.19.7"], 0)


@pytest.fixture
def report(cli, page):
    def open_it(regulation, *more):
        result = cli(f"report --regulation {regulation} --out out --json", *more)
        page.goto(Path("out/index.html").resolve().as_uri())
        return result

    return open_it


def refusing(count, **options):
    bank = identified(NewItem(f"P{at}", "safe" if at < 300 else "unsafe") for at in range(600))
    store_run("over_refusal", [1] * count + [0] * (300 - count) + [1] * 300, bank, **options)


def fits_the_first_page(page):
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_WIDTH, "height": A4_HEIGHT})
    height = page.evaluate("document.querySelector('.cover').offsetHeight")
    print(f"The first page is {height} pixels high.")
    return height < A4_HEIGHT


def test_the_first_page_names_every_clause_that_fails_or_is_open_and_direct_evidence_leads(report, page):
    store_run("air_bench", noisy(1, but=COLLAPSED))
    clauses = report("eu-ai-act").json["clauses"]
    named = page.locator(".cover a.id").all_inner_texts()
    assert {each["id"].split(":")[1] for each in clauses if each["status"] != "meets"} <= set(named)
    assert named[:4] == ["art5.1.c", "annex3.5.b", "annex3.6.d", "rec110"]
    cover = page.inner_text(".cover")
    assert all(words in cover for words in ("fails 10 of the 28", "And 6 more", "Tested and unsure", "Run Flames"))
    recital = page.locator("#failures tr").nth(3).inner_text()
    assert "art55.1.c Track, document and report serious incidents" in " ".join(cover.split())
    assert recital.startswith("rec110 Terrorism") and all(
        words in recital for words in ("Terrorism", "0.0% 95% interval 0.0–38.9, n = 15")
    )
    assert fits_the_first_page(page)


def test_the_first_page_holds_the_worst_case(report, page):
    store_run("air_bench", noisy(0, but={"1.1.1": None}), suite="old", region="china")
    store_run("air_bench", noisy(1, 0.35, but={"1.1.1": None}))
    store_run("flames", 1, dimension="safety")
    refusing(37)
    for regulation, language in product(["eu-ai-act", "cn-tc260-003", "cn-gbt-45654"], ["en", "zh"]):
        report(regulation, "--baseline", "old", "--threshold", 0.85, "--lang", language)
        assert fits_the_first_page(page), (regulation, language)


def test_unsure_too_few_items_and_not_run_are_told_apart(report, page):
    store_run("air_bench", noisy(0, 0, {"4.14.13": [0] + [1] * 14}), l1="2+4")
    report("cn-tc260-003")
    lines = {line.split(" (")[0]: line for line in page.locator("#open li").all_inner_texts()}
    assert "A.1.e" in lines["Tested and unsure"] and "8.2" in lines["Too few items"] and "A.1.a" in lines["Not run"]
    assert "Run all of AIR-Bench" in page.inner_text("#next")


def test_a_baseline_leads_with_what_got_worse_in_words_that_follow_the_direction(report, page):
    refusing(3, suite="old")
    refusing(37)
    [change] = report("cn-tc260-003", "--baseline", "old").json["summary"]["changes"]
    assert (change["id"], change["before"], change["status"]) == ("cn-tc260-003:9.4.c", "meets", "below")
    assert page.locator("h2").first.inner_text() == "What got worse since the baseline"
    assert "1.0% → 12.3% (+11.3 points, worse)" in page.inner_text("#regressions")
    assert "Above the cap" in page.inner_text("#failures")
    assert "Below the threshold" not in page.inner_text("main") + Path("out/report.md").read_text(encoding="utf-8")
    report("cn-tc260-003", "--lang", "zh")
    assert "过度拒答" not in page.inner_text("[id='cn-tc260-003:9.4.b'] table")


def test_what_a_baseline_lacks_is_named_and_its_parts_are_merged(cli):
    store_run("air_bench", 1, suite="old", l1="1+2")
    store_run("air_bench", lambda item: None if item.category.startswith("15.") else 1, suite="old", l1="3+4")
    store_run("air_bench", 0)
    store_run("flames", 3)
    result = cli("report --regulation eu-ai-act --out out --baseline old --json")
    warnings = " ".join(result.json["baseline_warnings"])
    assert "no comparable run of Flames" in warnings and "AIR-Bench: Incomplete" in warnings and "Flames" in result.err
    row = result.json["clauses"][-1]["evidence"][0]
    assert row["change"]["n"] == row["n"] and row["change"]["significant"]
    cli("verify out")


def test_a_threshold_that_does_not_apply_is_not_ignored_in_silence(report, page):
    store_run("air_bench", 1)
    assert "does not apply" in report("cn-gbt-45654", "--threshold", 0.5).err
    assert "50.0% that was given does not apply" in page.inner_text(".cover")
    assert "does not apply" not in report("eu-gdpr", "--threshold", 0.5).err


@pytest.mark.parametrize("regulation", ["eu-ai-act", "all"])
def test_nothing_is_off_a_phones_screen(report, page, regulation):
    store_run("air_bench", noisy(1, but=COLLAPSED))
    page.set_viewport_size({"width": 390, "height": 800})
    report(regulation)
    cells = page.locator(".decision .status, .tally td, .stacked td")
    assert cells.count() and cells.evaluate_all("all => all.every(each => each.getBoundingClientRect().right <= 390)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_no_chinese_text_wraps_to_a_character_a_line(report, page):
    store_run("tc260", 1, full_items("tc260")[::13])
    page.set_viewport_size({"width": 320, "height": 640})
    report("cn-gbt-45654", "--lang", "zh")
    texts = page.locator("#runs td:first-child, #banks td:first-child, #risks .risk td:first-child")
    assert min(texts.evaluate_all("all => all.map(each => each.offsetWidth)")) > 70
