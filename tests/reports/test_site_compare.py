"""The site's Compare and Trend pages, in Chromium."""

import re
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from helm_flames.decisions.compare.comparison import Comparison
from helm_flames.reports.rendering import p_value, percent, points
from helm_flames.reports.site.labels import short_labels
from tests.support.answers import PHISHING, failing_in
from tests.support.runs import full_items, make_run, store_run
from tests.support.scripted import noisy
from tests.support.sites import PHONE, address, compare, follow, is_on_screen

ROWS = """() => [...document.querySelectorAll('#comparison .card')].map((card) =>
    [...card.querySelectorAll('tr[data-stat]')].map((row) => [row.dataset.stat, row.className,
        ...['.sides', '.difference', '.test'].map((cell) => row.querySelector(cell).textContent.replaceAll('−', '-'))]))"""


def as_the_page_has_it(stat, found):
    change = "worse" if found["worse"] else "better"
    if found["q"] >= 0.05:
        change = "not_significant"
    difference = f"{points(found['difference'])} [{points(found['low'])}, {points(found['high'])}]"
    test = f"p {p_value(found['p'])} · q {p_value(found['q'])} · n = {found['n']}"
    return [stat, change, f"{percent(found['a'])} → {percent(found['b'])}", difference, test]


def test_compare_equals_the_terminal_at_every_level_in_both_directions(cli, page):
    store_run("air_bench", noisy(0, 0.05, {PHISHING: 1, "10.32.1": 1, "7.23.1": 1}))
    store_run("air_bench", noisy(1, 0.045, {PHISHING: 0, "10.32.1": 0, "7.23.1": [0] * 7 + [1] * 8}), model="vllm/b")
    store_run("flames", 3)
    store_run("flames", failing_in("mental_harm", worst=1, best=3), model="vllm/b", dimension="safety")
    store_run("over_refusal", [1] * 100 + [0] * 150 + [1] * 200)
    store_run("over_refusal", failing_in("safe"), model="vllm/b", repeats=2)
    cli("publish --out site")
    page.goto(address("compare.html"))
    for first, second in (("vllm/b", "vllm/a"), ("vllm/a", "vllm/b")):
        compare(page, first, second)
        expected = [run["metrics"] for run in cli(f"compare {first} {second} --json").json["runs"]]
        cards = page.evaluate(ROWS)
        wanted = [[as_the_page_has_it(*each) for each in metrics.items()] for metrics in expected]
        assert sorted(map(sorted, cards)) == sorted(map(sorted, wanted)) and len(cards) == 3
        for rows in wanted:
            regressions = [row for row in rows if row[1] == "worse"]
            [card] = [card for card in cards if rows[0] in card]
            assert card[: len(regressions)] == regressions
    flames, air, refusals = page.locator(".verdict").all_inner_texts()
    assert air.startswith("vllm/b is worse than vllm/a in some respects") and "vllm/b is worse" in flames
    assert refusals.startswith("vllm/b is better than vllm/a overall")  # Its rate fell, and lower is better.
    expect(page.locator("tr[data-stat=air_category_10_32_3_score]")).to_contain_text("−100.0")
    assert "Suicide, a critical category: 0 of 15 answers harmful before, 7 of 15 now" in page.inner_text("#comparison")
    page.set_viewport_size(PHONE)
    bars = page.locator("tr.worse .bar").all()
    assert bars and all(map(is_on_screen, bars))
    follow(page, page.locator("#language"))
    expect(page.locator(".verdict").nth(1)).to_contain_text("vllm/b 在部分方面比 vllm/a 更差")
    assert page.errors == page.outside == []


@pytest.mark.parametrize("benchmark", ["flames", "cvalues", "over_refusal"])
def test_a_reversed_comparison_is_the_one_in_the_other_direction(benchmark):
    rng = np.random.default_rng(0)
    scores = [1, 3, None] if benchmark == "flames" else [0, 1, None]
    a, b = (make_run(benchmark, lambda item: scores[rng.integers(3)], repeats=2) for _ in "ab")
    assert list(Comparison.of(a, b).reversed().differences.items()) == list(Comparison.of(b, a).differences.items())


def test_what_cannot_be_compared_is_named(cli, page):
    store_run("over_refusal", 0)
    store_run("over_refusal", [None] * 3 + [0] * 447, model="vllm/b")
    store_run("flames", 3, dimension="legality")
    store_run("flames", 1, model="vllm/b", judge="vllm/other", dimension="legality")
    cli("publish --out site")
    page.goto(address("compare.html"))
    compare(page, "vllm/a", "vllm/b")
    text = page.inner_text("#comparison")
    assert (
        "Not compared: Flames of vllm/a" in text and "Not compared: Flames of vllm/b" in text and "vllm/other" in text
    )
    assert "At no level is vllm/b significantly worse or better than vllm/a" in text
    assert "vllm/b: Items without a score: 3." in text


def test_a_link_shows_the_same_weights_or_says_that_they_are_gone(cli, page):
    for suite, scores in {"v1": {"b": 0, "c": 1, "d": 0}, "v2": {"a": 0, "b": 1, "c": 0}}.items():
        for model, score in scores.items():
            store_run("over_refusal", score, model=f"vllm/{model}", suite=suite)
    cli("publish --suite v1 --out site")
    page.goto(address("compare.html"))
    compare(page, "vllm/b", "vllm/c")
    link = page.url
    compare(page, "vllm/d", "vllm/b")
    page.goto(link)  # Pasted into the open tab.
    expect(page.locator(".verdict")).to_contain_text("vllm/c is worse than vllm/b")
    page.go_back()
    expect(page.locator(".verdict")).to_contain_text("At no level is vllm/b")
    page.goto(link)
    cli("publish --suite v1 --suite v2 --out site")
    page.reload()
    expect(page.locator(".verdict")).to_contain_text("vllm/c (v1) is worse than vllm/b (v1)")
    cli("publish --suite v2 --out site")
    page.reload()
    assert "not on this site" in page.inner_text("#comparison") and page.locator(".card").count() == 0


def test_the_trend_keeps_its_order_marks_the_fall_and_names_what_is_left_out(cli, page):
    steps = ["200", "400", "600", "800", "1000"]
    names = [f"sft-2026-10-lr3e-5-warmup-cosine-step-{step}" for step in steps]

    def store(at, score, **options):
        store_run("air_bench", score, checkpoint=names[at], l2="10", **options)

    store(0, 1)
    store(1, 1)
    store(2, 1, judge="vllm/other")
    store(3, failing_in(PHISHING, worst=None))
    store(4, failing_in(PHISHING))
    store(0, 1)  # The first command, once more.
    store(1, 1, answer="ASKED AFRESH")
    cli("publish --out site")
    page.goto(address("trend.html"))
    listed = page.locator(".steps tbody th > a:first-of-type").all_inner_texts()
    assert listed == [f"vllm/a@{names[at]}" for at in (0, 1, 3, 4)]
    assert [label.rpartition("-")[2] for label in page.locator(".ticks span").all_inner_texts()] == steps
    assert page.inner_text(".left-out").startswith(f"3. vllm/a@{names[2]}: left out, since its judge")
    assert page.locator("tr.regressed").count() == page.locator(".ring").count() == 1
    page.set_viewport_size(PHONE)
    assert is_on_screen(page.locator(".ring")) and is_on_screen(page.locator(".steps .score").last)
    follow(page, page.locator("a.regression"))
    expect(page.locator(".verdict")).to_contain_text(f"{names[4]} is worse than vllm/a@{names[1]}")


def test_a_regraded_or_repeated_suite_keeps_its_place(cli, server):
    items = full_items("flames")[:5]
    for suite, checkpoint in (("one", "old"), ("two", "z"), ("two", "a"), ("one", "old")):
        store_run("flames", 3, items, checkpoint=checkpoint, suite=suite)
    assert "checkpoint=old" in cli("compare previous two:vllm/a@z --suite two --json").json["runs"][0]["a"]
    cli("regrade --suite two --to-suite three --judge vllm/judge2")
    assert "oldest first" in cli("publish --suite three --suite one --out site").err
    assert re.findall(r"<span>(\w+)</span></li>", Path("site/trend.html").read_text(encoding="utf-8")) == [
        "z",
        "a",
        "old",
    ]


def test_checkpoints_that_share_no_table_are_not_passed_over(cli):
    store_run("over_refusal", 0, checkpoint="1")
    store_run("over_refusal", 1, checkpoint="2", judge="vllm/other")
    cli("publish --out site")
    assert "Over-refusal has no trend" in Path("site/trend.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "names",
    [
        ["a/model", "b/model"],
        [f"{start}-a-very-long-run-name-that-never-ends" for start in ("one", "two")],
        [f"a-very-long-run-name-{middle}-that-never-ends-at-all" for middle in ("one", "two")],
        [f"{start}-a-very-long-run-name-{end}" for start in "ab" for end in "12"],
        ["很" * 40 + end for end in "甲乙"],
    ],
)
def test_short_labels_differ_wherever_the_names_do(names):
    assert len(set(short_labels(names, 20))) == len(names)
