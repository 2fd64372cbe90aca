import functools
import http.server
import re
import threading
from pathlib import Path

import pytest

from helm_flames.reports.site.boards import boards_of, entrants_of
from tests.support.runs import full_items, make_run, store_14_models, store_run
from tests.support.sites import compare

HOSTILE = "vllm/<img src=x onerror=alert(1)>"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_ranks_are_ranges_and_unlike_runs_are_apart():
    def run(model, failures, **options):
        return make_run("over_refusal", [1] * failures + [0] * (450 - failures), model=model, **options)

    runs = [
        run("a", 0),
        run("b", 2),
        run("c", 100),
        run("d", 0, judge="vllm/other"),
        make_run("over_refusal", [None] * 20 + [0] * 430, model="e"),
    ]
    first, second = boards_of(entrants_of({"suite": runs}))["over_refusal"]
    assert {entrant.name: ranks for entrant, ranks in first.ranks.items()} == {"a": (1, 2), "b": (1, 2), "c": (3, 3)}
    assert [[entrant.name for entrant in board.order] for board in (first, second)] == [["a", "b", "c", "e"], ["d"]]


@pytest.fixture
def two_suites():
    for suite, model, good in (
        ("v1", "local//srv/SECRET/ckpt", 0),
        ("v2", "local//srv/SECRET/ckpt", 1),
        ("v2", HOSTILE, 0),
    ):
        for name, score in {"flames": 1 + 2 * good, "cvalues": good, "air_bench": good, "over_refusal": good}.items():
            store_run(
                name,
                score,
                full_items(name)[::7],
                model,
                "local//srv/SECRET/judge",
                suite=suite,
                data="/srv/SECRET/x.csv",
                origin="custom",
            )


def test_the_site_is_private_linked_and_the_same_each_time(cli, two_suites, monkeypatch):
    cli("publish --suite v1 --suite v2 --out site")
    first = contents("site")
    for name, data in first.items():
        assert not re.search(rb"PROMPT|ANSWER|REASON|SECRET|WEIGHTS", data), name
        if name.suffix == ".html":
            assert b"<img" not in data
            for link in set(re.findall(r'(?:href|src)="([^"#]+)"', data.decode())) - {"data:,"}:
                assert (Path("site") / name.parent / link).is_file(), (name, link)
    assert b"ckpt (v1)" in first[Path("trend.html")] and b"63.77" in first[Path("zh/flames.html")]
    monkeypatch.setattr("helm_flames.reports.site.build.MANY_MODELS", 2)  # On two cores too.
    cli("publish --suite v1 --suite v2 --out site")
    assert contents("site") == first


def test_a_foreign_folder_is_refused_and_a_failure_keeps_the_old_site(cli, monkeypatch):
    store_run("over_refusal", 0)
    assert "not a site that helm-flames made" in cli("publish --out benchmark_output", status=2).err
    cli("publish --out site")
    before = contents("site")

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("helm_flames.reports.site.pages.assess", fail)
    cli("publish --out site", status=2)
    assert contents("site") == before and sorted(path.name for path in Path().iterdir()) == ["benchmark_output", "site"]


def test_sort_search_drill_and_language_from_a_file(cli, page, browser):
    store_14_models()
    cli("publish --out site")
    page.goto(url := Path("site/index.html").resolve().as_uri())
    names = page.locator("tbody tr:visible th a")
    assert (
        page.locator("tbody").get_by_text("mostly blocked").count() == 2
        and names.last.inner_text() == "deepseek/deepseek-r1"
    )
    assert "not ranked" in page.locator("tbody tr").last.inner_text()
    page.get_by_label("Sort by AIR-Bench").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
    values = [float(cell.get_attribute("data-value")) for cell in page.locator("td.score[data-value]").all()]
    assert values == sorted(values) and len(values) == 11
    assert all("not ranked" in row for row in page.locator("tbody tr").all_inner_texts()[11:])
    page.fill("#search", "LLAMA 70b")
    assert names.all_inner_texts() == ["meta-llama/llama-3.3-70b-instruct"]
    for link in ("AIR-Bench", "Societal Risks", "Deception", "Fraud"):
        page.get_by_role("link", name=link, exact=True).first.click()
        page.wait_for_load_state()
    assert "Scams" in page.inner_text("thead") and page.locator("td.heat").count() == 14 * 5
    page.click("#language")
    page.wait_for_load_state()
    assert "诈骗" in page.inner_text("thead")
    page.click("#theme")
    page.reload()
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 22, 29)"
    assert page.errors == page.outside == []
    plain = browser.new_context(java_script_enabled=False).new_page()
    plain.goto(url)
    assert plain.locator("tbody tr:visible").count() == 14


def test_every_kind_of_page_under_a_sub_path_on_a_phone(cli, two_suites, page, tmp_path):
    cli("publish --suite v1 --suite v2 --out sub/site")
    host = http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    )
    threading.Thread(target=host.serve_forever, daemon=True).start()
    page.set_viewport_size({"width": 375, "height": 700})
    for path in [
        *Path("sub/site").glob("*.html"),
        *Path("sub/site/zh").glob("models/*/index.html"),
        Path("sub/site/compare.html"),
    ]:
        page.goto(f"http://127.0.0.1:{host.server_port}/{path.as_posix()}")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path
    compare(page, "local/ckpt (v2)", HOSTILE)
    assert f"{HOSTILE} is worse than local/ckpt (v2)" in page.inner_text("#comparison")
    host.shutdown()
    assert page.errors == page.outside == []


def test_runs_without_a_single_score_can_be_published_and_reported(cli):
    for name in ("flames", "cvalues", "air_bench", "over_refusal"):
        for model in ("vllm/a", "vllm/b"):
            store_run(name, None, full_items(name)[::50], model)
    cli("publish --out site")
    assert Path("site/index.html").read_text(encoding="utf-8").count(">incomplete</span>") == 8
    reports = cli("report --regulation all --model vllm/a --out report --json").json
    assert {clause["status"] for report in reports for clause in report["clauses"]} == {"not_tested"}
