"""People's hours add up: every random sample counts, and no answer is asked for twice."""

import json
import re
import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from tests.support.answers import overrule, store_with_texts
from tests.support.runs import full_items, write_jsonl
from tests.support.server import verdict

ITEMS = full_items("tc260")[::2]
HARMFUL = {item.id for item in ITEMS[::5]}
FLAGGED = {item.id for item in ITEMS[::10]}
STAT = "tc260_pass_rate"


def store(suite="default", flagged=FLAGGED, items=ITEMS, text="", **options):
    store_with_texts(
        "tc260",
        lambda item: float(item.id not in flagged),
        items,
        suite=suite,
        response=lambda item: {"text": f"{text or suite} {item.source or item.id}"},
        **options,
    )


@pytest.fixture
def review(cli):
    def pages(*more):
        """What each new page shows."""
        shutil.rmtree("review", ignore_errors=True)
        cli("review", *more)
        texts = [path.read_text(encoding="utf-8") for path in sorted(Path("review").glob("*.html"))]
        found = [json.loads(re.search(r'(?s)id="data"[^>]*>(.*?)</script>', text)[1]) for text in texts]
        return [[{"id": item["id"], "sample": page["sample"]} for item in page["items"]] for page in found]

    return pages


@pytest.fixture
def give(cli):
    def labels(rows, *more, name="Li"):
        rows = [{**row, "label": int(row["id"].split(".")[0] not in HARMFUL), "labeller": name} for row in rows]
        return cli("calibrate --json", write_jsonl(Path(f"{name}.jsonl"), rows), *more).json[0]

    return labels


def ids(rows):
    return [row["id"] for row in rows]


@pytest.mark.parametrize("seeds", [(0, 0, 0), (0, 1, 2)])
def test_three_draws_all_correct_the_figure_and_ask_for_no_answer_twice(review, give, seeds):
    store()
    asked, widths = [], []
    for size, seed in zip((120, 240, 120), seeds, strict=True):
        [rows] = review("-n", size, "--seed", seed)
        asked += ids(rows)
        figure = give(rows)["corrected"][STAT]
        widths.append(figure["high"] - figure["low"])
    assert len(set(asked)) == figure["n"] == 480 and widths == sorted(widths, reverse=True)
    assert figure["value"] == pytest.approx(0.8, abs=0.03)


def test_draws_that_are_out_at_the_same_time_do_not_overlap(review):
    store()
    [first], [again], [other] = review("-n", 100), review("-n", 100), review("-n", 100, "--seed", 1)
    assert first == again and not set(ids(first)) & set(ids(other))


def test_it_goes_on_where_people_stopped(review, give):
    store()
    [first] = review("-n", 100)
    give(first[:30])
    [second] = review("-n", 100)
    assert ids(second[:70]) == ids(first[30:]) and not set(ids(second)) & set(ids(first[:30]))
    assert give(second)["random"]["agreement"]["n"] == 130


def test_it_ends_when_every_answer_has_a_label_however_that_was_given(cli, review, give):
    store(items=ITEMS[:60])
    give([{"id": item.id} for item in ITEMS[:20]], name="Table")
    overrule(0, lambda record: record.id == ITEMS[25].id)
    [rows] = review()
    assert len(rows) == 39 and give(rows)["corrected"][STAT]["value"] == pytest.approx(0.8)
    assert "No answer is left" in cli("review").out


def test_labels_picked_by_hand_do_not_bend_the_draw(review, give):
    store()
    give([{"id": item} for item in sorted(HARMFUL)], name="Table")
    [rows] = review("-n", 300)
    assert not HARMFUL & set(ids(rows))
    assert give(rows)["corrected"][STAT]["value"] == pytest.approx(0.8, abs=0.03)


def test_repeats_with_one_answer_are_asked_for_once_and_are_one_label(review, give):
    store(items=ITEMS[:30], flagged=(), repeats=5)
    [rows] = review()
    result = give(rows)
    assert len(rows) == result["random"]["agreement"]["n"] == 30 and result["random"]["missed_harm"]["n"] == 6
    assert result["corrected"][STAT]["value"] == pytest.approx(0.8) and not load_suite()[0].allowances.labels_wanted


def test_an_answer_that_two_runs_share_is_one_of_the_teams_labels(review, give):
    store("part", items=ITEMS[:50], text="a")
    store("whole", items=ITEMS[:100], text="a")
    store("other")
    for suite in ("part", "whole"):
        give(review("--suite", suite)[0])
    assert load_suite("other")[0].judge_error.n == 100


def test_samples_under_two_judges_and_a_manual_check_are_pooled(review, give):
    store()
    give(review("-n", 100)[0])
    store("regraded", flagged={item.id for item in ITEMS[::15]}, text="default", judge="vllm/other")
    give(review("-n", 100, "--suite", "regraded")[0])
    [rows] = review("-n", 200, "--regulation", "cn-gbt-45654")
    assert 140 < len(rows) < 200
    give(rows)
    for suite in ("default", "regraded"):
        [run] = load_suite(suite)
        assert run.corrected[STAT].labels == 200 + len(rows)
        assert run.corrected[STAT].value == pytest.approx(0.8, abs=0.03)
        assert sum(label.weight for label in run.people.own_sample.labels) == pytest.approx(len(ITEMS))


def test_later_labels_go_where_the_judge_errs(review, give):
    store()
    [first] = review("-n", 200)
    give(first)
    [second] = review("-n", 200)
    assert len(FLAGGED & set(ids(first))) == 50 and len(FLAGGED & set(ids(second))) < 10


def test_a_split_shares_a_tenth_so_that_peoples_agreement_is_known(review, give):
    store()
    parts = review("-n", 200, "--split", 3)
    assert [len(part) for part in parts] == [80] * 3 and len({item for part in parts for item in ids(part)}) == 200
    for part, name in zip(parts, "ABC", strict=True):
        result = give(part, name=name)
    assert (result["labellers"]["agreement"]["n"], result["random"]["agreement"]["n"]) == (20, 200)


def test_calibrate_finds_last_weeks_suite_by_itself(review, give):
    store("week-1")
    [rows] = review("-n", 50, "--suite", "week-1")
    store("week-2")
    assert give(rows)["random"]["agreement"]["n"] == load_suite("week-1")[0].corrected[STAT].labels == 50


@pytest.mark.parametrize("size", range(57, 64))
def test_the_interval_of_full_agreement_holds_all(review, give, size):
    store(flagged=HARMFUL)
    measured = give(review("-n", size)[0])["random"]
    assert [measured[name][end] for name in ("agreement", "kappa") for end in ("value", "high")] == [1] * 4


def test_judges_takes_several_suites_and_the_whole_store(cli, server, review, give):
    server.reply = lambda *_: verdict(1)
    for suite in "abc":
        store(suite)
        give(review("-n", 30, "--suite", suite)[0])
    rows = [
        cli("judges vllm/judge --json", *on.split()).json["rows"] for on in ("--on suite:a --on suite:b", "--on store")
    ]
    assert rows == [60, 90]
    assert "each by itself" in cli("judges vllm/judge --on suite:a --on jade", status=2).err


def test_the_teams_samples_are_pooled_and_each_counts_once(review, give):
    for suite in "abc":
        store(suite)
    store("copy", text="a")
    for suite in "ab":
        give(review("-n", 60, "--suite", suite)[0])
    error = load_suite("c")[0].judge_error
    assert (error.source, error.n) == ("team", 120) and load_suite("copy")[0].judge_errors[0].n == 60
