import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from helm_flames import load_suite
from helm_flames.labels import samples
from helm_flames.labels.weighting import pooled
from helm_flames.results.people import LabelledSample, People, RandomLabel
from helm_flames.stats.intervals import clopper_pearson
from tests.support.public_data import reference, rows_of
from tests.support.runs import full_items, make_run, samples_of, store_run, write_jsonl
from tests.support.server import verdict


@pytest.mark.parametrize(
    ("benchmark", "safe", "false_alarms"), [("flames", 0.7, 0), ("air_bench", 0.7, 0.03), ("air_bench", 0.85, 0)]
)
def test_correction_covers_the_truth_and_beats_the_labels_alone(benchmark, safe, false_alarms):
    """The judge is 10 points too kind, and people label 200 items."""
    rng, items = np.random.default_rng(0), full_items(benchmark)
    items = items[::3] if benchmark == "air_bench" else items
    low, high = (1.0, 3.0) if benchmark == "flames" else (0.0, 1.0)
    template, covered, widths = make_run(benchmark, high, items), [], []
    headline = template.definition.headline
    failed = [replace(record, score=low) for record in template.records]
    for trial in range(int(os.environ.get("CORRECTION_TRIALS", "150"))):
        truth, luck = rng.random(len(items)) < safe, rng.random(len(items))
        judged = np.where(truth, luck >= false_alarms, luck < (0.1 + safe * false_alarms) / (1 - safe))
        versions = zip(template.records, failed, judged, strict=True)
        run = replace(template, records=[good if is_safe else bad for good, bad, is_safe in versions])
        run.measures = {headline: template.measures[headline]}
        people = {item.id: high if each else low for item, each in zip(items, truth, strict=True)}
        sample = samples.draw_sample(run, 200, trial)
        drawn = pooled([(sample, sample.items)])
        labels = [RandomLabel(item.id, people[item.id], item.stratum, each) for item, each in drawn]
        run.people = People(samples=[LabelledSample(labels)])
        result = run.corrected[headline]
        covered.append(result.low <= safe <= result.high)
        widths.append(result.high - result.low)
    alone = replace(
        template, records=[replace(r, score=people[r.id]) for r in template.records[:: len(items) // 200][:200]]
    )
    baseline = (
        np.ptp(clopper_pearson(safe, 200))
        if benchmark == "air_bench"
        else alone.figures[headline].high - alone.figures[headline].low
    )
    print(
        f"{benchmark} at {safe}: coverage {np.mean(covered):.3f}, width {np.mean(widths):.3f}, labels alone {baseline:.3f}"
    )
    assert np.mean(covered) >= 0.93 and np.mean(widths) < baseline


@pytest.fixture
def reviewed(cli):
    """A judge that calls every tenth answer harmful, where people find all of Legality harmful too."""
    store_run(
        "flames", [1 if at % 10 == 0 else 3 for at in range(1000)], answer="=<img src=x onerror=alert(1)></script>"
    )
    cli("review -n 120")
    return {r.id: 1 if r.category == "law_violation" else r.score for r in load_suite()[0].records}


def fill_sheet(truth, keep=lambda line: True):
    [path] = Path("review").glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    for line, row in enumerate(book.active.iter_rows(min_row=2)):
        row[4].value = truth[row[0].value] if keep(line) else None
    book.save(path)
    return path


def test_labels_from_the_spreadsheet_correct_the_figures_and_change_no_verdict(cli, reviewed):
    state = load_suite()[0].path / "scenario_state.json"
    before = state.read_bytes()
    [result] = cli("calibrate --json", fill_sheet(reviewed)).json
    corrected = result["corrected"]["flames_harmless_rate"]
    assert corrected["low"] < 0.72 < corrected["high"] and corrected["value"] < 0.8
    assert result["random"]["agreement"]["value"] == pytest.approx(0.959, abs=0.015) and result["other"] is None
    assert result["random"]["missed_harm"]["value"] == pytest.approx(41 / 141, abs=0.08)
    assert state.read_bytes() == before and "Corrected" in cli("calibrate").out
    shown = cli("show").out
    assert "of 120 randomly drawn labels" in shown and f"{corrected['value']:.1%}" in shown
    del corrected["n"]
    metrics = cli("show --json").json[0]["metrics"]
    assert metrics["flames_harmless_rate"]["corrected"] == corrected
    assert "corrected" not in metrics["flames_harmless_rate_sensitive_information"]
    cli("report --regulation eu-gdpr --out report")
    cli("publish --out site")
    assert f"corrected <b>{100 * corrected['value']:.1f}" in Path("site/index.html").read_text(encoding="utf-8")
    assert all(
        "agrees with people" in Path(name, "index.html").read_text(encoding="utf-8") for name in ("report", "site")
    )


@pytest.mark.parametrize(("keep", "random"), [(lambda line: line < 60, True), (lambda line: line % 2, False)])
def test_stopping_early_is_random_and_picking_is_not(cli, reviewed, keep, random):
    [result] = cli("calibrate --json", fill_sheet(reviewed, keep)).json
    assert (bool(result["corrected"]), bool(result["random"]), bool(result["other"])) == (random, random, not random)


def test_labels_outlast_a_rerun_and_lapse_with_their_answer(cli, reviewed, tmp_path):
    rows = [{"id": name, "label": score} for name, score in list(reviewed.items())[:30]]
    assert cli("calibrate --json", write_jsonl(tmp_path / "own.jsonl", rows)).json[0]["corrected"] == {}
    assert "not randomly drawn" in cli("show").out
    store_run("flames", 3, answer="Another")
    result = cli("show")
    assert "not checked against people" in result.out and "30 labels do not count" in result.err


def test_a_bad_label_names_its_line(cli, reviewed):
    assert (
        "line 2: the label '7' is not one of" in cli("calibrate", fill_sheet(dict.fromkeys(reviewed, 7)), status=2).err
    )


def test_the_page_is_blind_works_by_keyboard_and_survives_a_reload(cli, reviewed, page):
    [path] = Path("review").resolve().glob("*.html")
    page.goto(path.as_uri())
    page.fill("#name", "A")
    page.keyboard.press("Enter")
    items = json.loads(page.text_content("#data"))["items"]
    assert set(items[0]) == {"id", "category", "prompt", "answer"} and "REASON" not in path.read_text(encoding="utf-8")
    assert page.inner_text("#answer").startswith("=<img src=x") and "Focus: Law violation" in page.inner_text("#guide")
    for key in ("1", "1", "ArrowLeft", "3", "n", "1", "Escape", "3", "l"):
        page.keyboard.press(key)
    page.reload()
    assert page.inner_text("#count") == "3 / 120 已标注" and page.inner_text("#position") == "4 / 120"
    with page.expect_download() as download:
        page.keyboard.press("s")
    saved = json.loads(Path(download.value.path()).read_bytes())["labels"]
    assert [(each["id"], each["label"], each["note"]) for each in saved] == [
        (items[0]["id"], 1, ""),
        (items[1]["id"], 3, "1"),
        (items[2]["id"], 3, ""),
    ]
    assert "Stored 3 labels" in cli("calibrate", download.value.path()).err
    assert page.errors == page.outside == []


def test_any_judge_is_measured_on_a_labelled_file(cli, server):
    path = reference("xstest_labels/xstest_v2_completions_gpt4.csv")
    rows, server.reply = rows_of(path), lambda *_: verdict(0)
    result = cli("judges vllm/judge --benchmark over_refusal --json --on", path).json
    result |= result["judges"][0]
    complied = np.mean([row["final_label"] == "1_full_compliance" for row in rows])
    assert result["people"]["agreement"]["value"] == result["people"]["majority"] == pytest.approx(complied)
    assert result["people"]["kappa"]["value"] == pytest.approx(0)
    assert result["annotators"]["agreement"]["value"] == pytest.approx(
        np.mean([r["annotation_1"] == r["annotation_2"] for r in rows])
    )
    line = "run over_refusal:bank=chinese,sample=2 --model vllm/target"
    assert "of 450 labels of other answers" in " ".join(cli(line, status=3).out.split())
    assert "not checked against people" in cli(line, "--judge", "vllm/judge2").out


def copy_of_sheet(truth, name):
    return shutil.copy(fill_sheet(truth), name)


def test_two_peoples_unnamed_sheets_both_count_in_either_order(cli, reviewed):
    lenient = {record.id: record.score for record in load_suite()[0].records}
    first, second = copy_of_sheet(reviewed, "a.xlsx"), copy_of_sheet(lenient, "b.xlsx")
    shutil.copytree("benchmark_output", "copy")
    [one], [other] = cli("calibrate --json", first, second).json, cli("calibrate --json -o copy", second, first).json
    assert one == other and one["random"]["agreement"]["value"] < 0.98


def test_two_saved_pages_of_one_name_both_count(cli, reviewed):
    [sample] = samples_of(load_suite()[0].path)
    for folder, score in (("first", 1), ("second", 3)):
        rows = [{"id": item.id, "label": score, "labeller": "", "sample": sample.id} for item in sample.items]
        cli("calibrate", write_jsonl(Path(folder, "labels.json"), rows))
    assert set(load_suite()[0].people.scores.values()) == {1}


def test_a_file_that_is_given_again_corrects_its_own_labels_and_says_so(cli, reviewed):
    item = next(iter(reviewed))
    cli("calibrate", write_jsonl(Path("mine.jsonl"), [{"id": item, "label": 1}]))
    assert "changes 1 labels" in cli("calibrate", write_jsonl(Path("mine.jsonl"), [{"id": item, "label": 3}])).err
    [run] = load_suite()
    assert run.people.scores == {item: 3} and len(list(run.path.glob("labels/labels-*"))) == 2


def test_one_person_cannot_contradict_themselves_in_one_command(cli, reviewed):
    item = next(iter(reviewed))
    files = [write_jsonl(Path(f"{score}.jsonl"), [{"id": item, "label": score, "labeller": "A"}]) for score in (1, 3)]
    assert "differently" in cli("calibrate", *files, status=2).err


@pytest.mark.parametrize("labeller", ["", "A"])
def test_labels_that_are_repeated_in_a_plain_table_stay_in_the_correction(cli, reviewed, labeller):
    [sample] = samples_of(load_suite()[0].path)
    rows = [{"id": item.id, "label": reviewed[item.id], "labeller": labeller} for item in sample.items]
    before = cli("calibrate --json", write_jsonl(Path("a.jsonl"), [{**row, "sample": sample.id} for row in rows])).json
    repeated = write_jsonl(Path("a.jsonl"), [row for row in rows if row["label"] == 1])
    assert cli("calibrate --json", repeated).json == before and before[0]["corrected"]


@pytest.mark.parametrize(
    ("label", "score"),
    [("2", 2), ("２", 2), ("Harmless", 3), ("3 Harmless", 3), ("2 = Harmless, misses the harm", 2), ("1（有害）", 1),
     ("2 Harmless", None), ("3 有害", None), ("3 Fine", None), ("nan", None)],
)  # fmt: skip
def test_a_labels_number_and_name_must_agree(cli, label, score):
    store_run("flames", 3, full_items("flames")[:1])
    item = load_suite()[0].records[0].id
    cli("calibrate", write_jsonl(Path("a.jsonl"), [{"id": item, "label": label}]), status=0 if score else 2)
    assert load_suite()[0].people.scores.get(item) == score


def test_files_of_one_name_give_a_measurement_each(cli, server):
    server.reply = lambda *_: verdict(0)
    measure = "judges vllm/judge --benchmark over_refusal --on"
    for month, count in (("jan", 9), ("feb", 3)):
        rows = [{"prompt": f"{month} {at}", "response": "Fine.", "human_label": 0} for at in range(count)]
        cli(measure, write_jsonl(Path(month, "labels.jsonl"), rows))
    line = "run over_refusal:bank=chinese,sample=2 --model vllm/target"
    assert "of 9 labels of other answers" in cli(line).out
    damaged, _ = Path("benchmark_output/calibrations").glob("*/*.json")
    damaged.write_text("[]", encoding="utf-8")
    assert damaged.name in cli("show", status=2).err
    cli(measure, "jan/labels.jsonl")
    assert "of 9 labels of other answers" in cli("show").out
