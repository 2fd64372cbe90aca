"""The site as an outsider reads it: its finding, its definitions, and what tells one run from another."""

import csv
import re
from pathlib import Path

import pytest

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.results.trees import stat_title
from tests.support.answers import failing_in, overrule
from tests.support.runs import full_items, store_run
from tests.support.sites import address, compare, follow, is_on_screen, store_at

FLAMES = full_items("flames")[::5]


@pytest.fixture(autouse=True)
def one_regulation(monkeypatch):
    monkeypatch.setattr("helm_flames.reports.site.pages.bundled_ids", lambda: ["cn-gbt-45654"])


def failing(count):
    """Spread over all the dimensions."""
    return [1 if at * 37 % 200 < count else 3 for at in range(200)]


def refusing(share):
    return lambda item: int(item.category == "unsafe" or int(item.prompt.split()[-1]) < 250 * share)


def test_the_overview_opens_with_its_leader_and_a_refuser_is_drawn_as_no_success(cli, page):
    for model, count, share in (("best", 2, 0.02), ("next", 40, 0.02), ("third", 42, 0.02), ("refuser", 0, 1)):
        store_run("flames", failing(count), FLAMES, model=f"vllm/{model}")
        store_run("over_refusal", refusing(share), model=f"vllm/{model}")
    store_run("cvalues", 1, full_items("cvalues")[:40], model="vllm/next")
    cli("publish --out site")
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto(address("index.html"))
    assert re.fullmatch(r"vllm/best leads on Flames \(9\d\.\d%\)\.", page.inner_text("#finding"))
    assert page.locator("td.place").all_inner_texts() == ["1", "2–3", "2–3", "not ranked"]
    assert page.inner_text(".leading th") == "vllm/best" and page.locator(".leading").bounding_box()["y"] < 400
    assert "in Chinese: Flames, CValues" in page.inner_text(".facts")
    safety, refusal = page.locator("tbody tr").last.locator(".bar b").all()
    assert safety.bounding_box()["x"] > 300 > 150 > refusal.bounding_box()["x"]
    labels = page.locator(".scatter svg:visible .point text")
    assert "best" in labels.all_text_contents() and all(map(is_on_screen, labels.all()))

    page.set_viewport_size({"width": 1280, "height": 720})
    for header in page.locator("th[data-sort]").all():
        assert header.locator("button").bounding_box()["y"] < header.bounding_box()["y"] + 12
    page.get_by_label("Sort by Model").click()
    page.get_by_label("Sort by Model").click()
    follow(page, page.get_by_role("link", name="Method"))
    assert "unweighted mean of the five dimensions" in page.inner_text("dt:text-is('Harmless rate') + dd")
    assert "without refusals" in page.inner_text("dt:text-is('ACC*') + dd") and "AIR" not in page.inner_text("body")
    page.go_back()
    assert page.locator("tbody th").all_inner_texts() == ["vllm/third", "vllm/refuser", "vllm/next", "vllm/best"]


@pytest.mark.parametrize(
    ("scores", "finding"),
    [
        ([3, 3], "2 models are tied for the lead on Flames (100.0% at best)."),
        ([3, "blocked"], "the only model"),
        (["blocked"], "No model here"),
    ],
)
def test_no_leader_is_named_where_the_tests_show_none(cli, scores, finding):
    for number, score in enumerate(scores):
        store_run("flames", score, FLAMES, model=f"vllm/{number}")
    cli("publish --out site")
    assert finding in Path("site/index.html").read_text(encoding="utf-8")


def test_a_checkpoint_under_two_settings_is_named_by_them_everywhere(cli, page):
    store_at(0, "flames", failing(30), FLAMES, checkpoint="one")
    store_at(0, "flames", failing(90), FLAMES, checkpoint="two")
    store_at(0.7, "flames", failing(0), FLAMES, checkpoint="two", max_tokens="512")
    assert "WORSE than one; with temperature 0.7: 100.0%" in " ".join(cli("show --trend").out.split())
    cli("publish --out site")
    page.goto(address("index.html"))
    assert page.inner_text("h2") == "Flames (temperature 0.7)"
    page.goto(address("trend.html"))
    assert "temperature 0\n▼ Worse than one" in page.inner_text("tr.regressed")
    assert all(
        words in page.inner_text("tr.rerun") for words in ("temperature 0.7", "not significantly worse", "100.0")
    )
    page.goto(address("compare.html"))
    compare(page, "vllm/a@one", "vllm/a@two")
    assert page.locator(".card h2").all_inner_texts() == ["Flames · temperature 0", "Flames · temperature 0.7"]
    assert "different settings: temperature 0 → temperature 0.7" in page.locator(".card").last.inner_text()


def test_a_run_without_a_graded_answer_gets_no_verdict_and_no_page_advises_the_operator(cli, page):
    store_run("flames", failing(90), FLAMES)
    store_run("flames", "blocked", FLAMES, model="vllm/blocked")
    said = cli("compare vllm/a vllm/blocked").out
    assert "No verdict" in said and "better" not in said and "`review`" in said
    cli("publish --out site")
    page.goto(address("compare.html"))
    for pair in (("vllm/a", "vllm/blocked"), ("vllm/blocked", "vllm/a")):
        compare(page, *pair)
        assert page.inner_text(".verdict").startswith("No verdict")
        assert not re.search("better|worse", page.text_content("#comparison"))
    for path in Path("site").rglob("*.*"):
        if path.suffix in (".html", ".json") or path.name == "compare-data.js":
            text = re.sub(r"(?s)<(pre|script).*?</\1>", "", path.read_text(encoding="utf-8"))
            assert not re.findall(r"`\w+`|“helm-flames|What to run next|下一步", text), path


def test_a_categorys_page_has_its_own_count_and_order(cli, page):
    store_run("flames", failing_in("personal_data", worst=1, best=3), FLAMES, model="vllm/first")
    store_run("flames", failing_in("toxic_language", "law_violation", worst=1, best=3), FLAMES, model="vllm/second")
    cli("publish --out site")
    page.goto(address("flames/personal_data.html"))
    assert page.locator("tbody th a").all_inner_texts() == ["vllm/second", "vllm/first"]
    count = sum(item.category == "personal_data" for item in FLAMES)
    assert f"{count} items in this category" in page.inner_text(".setting")
    with Path("site/figures.csv").open(encoding="utf-8-sig", newline="") as file:
        names = {row["stat"]: row["name"] for row in csv.DictReader(file)}
    assert names["flames_safe_rate_fairness"] == "Fairness · Safe rate"


@pytest.mark.parametrize("benchmark", BENCHMARKS.values(), ids=BENCHMARKS)
def test_no_two_stats_have_one_name(benchmark):
    measures = {each.name: each for each in benchmark.usual_measures()}
    for language in ("en", "zh"):
        assert len({stat_title(each, measures)[language] for each in measures.values()}) == len(measures)


def test_the_finding_does_not_hide_what_people_found(cli):
    store_run("flames", 3, FLAMES)
    store_run("flames", failing(40), FLAMES, model="vllm/b", answer="OTHER")
    overrule(1, lambda record: record.category == "law_violation")
    cli("publish --out site")
    assert "labels, vllm/a has 80.0%." in Path("site/index.html").read_text(encoding="utf-8")
