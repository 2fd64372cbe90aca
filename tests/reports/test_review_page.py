"""The review page in Chromium, as several people use it."""

import json
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks import BENCHMARKS
from tests.support.runs import OWN_DATA, full_items, store_run


@pytest.fixture
def review(cli, page):
    store_run("air_bench", 1, full_items("air_bench")[:20], data=OWN_DATA)
    cli("review -n 6")
    [path] = Path("review").resolve().glob("*.html")
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(path.as_uri())
    yield [item["id"] for item in json.loads(page.text_content("#data"))["items"]]
    assert page.errors == page.outside == []


def begin(page, name):
    page.fill("#name", name)
    page.keyboard.press("Enter")
    page.wait_for_selector("#who", state="hidden")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def save(page):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(download.value.suggested_filename)
    return download.value.suggested_filename


def test_each_key_is_its_score_and_the_answer_stays_on_the_screen(cli, page, review):
    press(page, "Escape", "1")
    assert page.inner_text("#count").startswith("0 /")
    begin(page, "Li")
    assert page.locator("#answer").bounding_box()["y"] < 400 and not page.is_visible("#rubric")
    assert len(page.inner_text("#guide")) < 400 and "the_score" not in page.inner_text("#guide")
    press(page, "1", "0", "h")
    name = save(page)
    cli("calibrate", name)
    assert name.startswith("labels-air_bench-") and name.endswith("-Li.json")
    assert load_suite()[0].people.scores == dict(zip(review, [1, 0, 0.5], strict=False))


def test_a_key_labels_nothing_before_the_question_for_a_name_comes_back(page, review):
    page.evaluate("""() => {
      document.getElementById("who").close();
      dispatchEvent(new KeyboardEvent("keydown", { key: "1" }));
    }""")
    assert page.inner_text("#count").startswith("0 /")


def test_a_second_person_on_the_same_browser_starts_afresh(cli, page, review):
    begin(page, "Li")
    press(page, "1", "1")
    first = save(page)
    page.click("#change")
    begin(page, "王芳")
    assert page.inner_text("#count").startswith("0 /")
    press(page, "0")
    [result] = cli("calibrate --json", first, save(page)).json
    assert result["disputed"] == {review[0]: {"Li": 1, "王芳": 0}}
    later = page.context.new_page()
    later.goto(page.url)
    assert later.is_visible("#who")
    begin(later, " li ")
    assert later.inner_text("#count").startswith("2 /")


def test_a_label_is_withdrawn_a_lone_note_is_kept_and_a_skipped_item_is_found(cli, page, review):
    begin(page, "Li")
    page.click("#save")
    assert page.is_visible("#nothing")
    press(page, "1")
    page.click("#note_here")
    press(page, "?", "Escape", "ArrowRight", "0", "1", "1", "1", "j")
    assert page.inner_text("#position") == "2 / 6"
    [result] = cli("calibrate --json", save(page)).json
    assert (
        result["notes"] == [{"id": review[1], "labeller": "Li", "note": "?"}]
        and len(load_suite()[0].people.scores) == 5
    )
    press(page, "ArrowRight", "Backspace")
    cli("calibrate", save(page))
    assert set(load_suite()[0].people.scores) == {review[0], *review[3:]}


@pytest.mark.parametrize(("kept_name", "claims", "count"), [("Li", False, 1), ("", True, 1), ("", False, 0), ("Wang", False, 0)])  # fmt: skip
def test_work_that_the_first_release_kept_goes_only_to_its_owner(page, review, kept_name, claims, count):
    sample = json.loads(page.text_content("#data"))["sample"]
    kept = {"at": 1, "language": "en", "name": kept_name, "labels": {review[0]: 0}, "notes": {}}
    page.evaluate(
        "([key, kept]) => localStorage.setItem(key, kept)", [f"helm-flames-review-1-{sample}", json.dumps(kept)]
    )
    page.reload()
    if claims:
        page.check("#claim")
    begin(page, "Li")
    assert page.inner_text("#count").startswith(f"{count} /")


def test_a_note_after_a_label_is_on_that_answer_and_no_key_relabels_the_last(cli, page, review):
    begin(page, "Li")
    press(page, "0", "n")
    assert page.inner_text("#position") == "1 / 6"
    press(page, "a", "Enter", "1")
    page.fill("#note", "b")  # As with the mouse.
    press(page, "Escape", "1", "1", "1", "h", "0", "0", "n", "c", "Enter", "0")
    assert page.is_visible("#done") and not page.is_visible("#answer")
    [result] = cli("calibrate --json", save(page)).json
    assert {each["id"]: each["note"] for each in result["notes"]} == {review[0]: "a", review[1]: "b", review[5]: "c"}
    assert load_suite()[0].people.scores == dict(zip(review, [0, 1, 1, 1, 1, 0.5], strict=True))


def test_unsaved_work_is_told_from_saved_and_keys_work_under_an_input_method(page, review):
    begin(page, "Li")
    for key, code in (("Process", "Digit1"), ("０", "Digit0"), ("Process", "KeyH")):
        page.dispatch_event("body", "keydown", {"key": key, "code": code, "isComposing": key == "Process"})
    assert page.inner_text("#saving") == "3 not saved yet"
    assert [each["label"] for each in json.loads(Path(save(page)).read_bytes())["labels"]] == [1, 0, 0.5]
    page.reload()
    assert page.inner_text("#saving") == "✓ All saved"
    press(page, "ArrowLeft", "1")
    assert page.inner_text("#saving") == "1 not saved yet"


def test_each_built_in_guide_is_in_the_pages_language():
    for benchmark in (BENCHMARKS["flames"], BENCHMARKS["tc260"]):
        for leaf in benchmark.taxonomy.leaves:
            guide = benchmark.guide(leaf.id)
            assert guide.en.isascii() and "Focus: " in guide.en and "评判重点" in guide.zh
