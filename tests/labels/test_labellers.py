"""Labelling by several people, in tables and in the review sheet."""

import json
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pytest

from helm_flames import load_suite
from tests.support.runs import OWN_DATA, full_items, store_run, write_jsonl

LABEL, NOTE, LABELLER = 4, 5, 6
"""Columns of the sheet."""


@pytest.fixture
def ids():
    store_run("air_bench", 1, full_items("air_bench")[:40], data=OWN_DATA)
    return [record.id for record in load_suite()[0].records]


def table(name, labeller, labels):
    return write_jsonl(
        Path(name), [{"id": item, "label": label, "labeller": labeller} for item, label in labels.items()]
    )


def fill(path, labels, labeller=None, notes=()):
    """Returns the ids, in the sheet's order."""
    book = openpyxl.load_workbook(path)
    rows = list(book.active.iter_rows(min_row=2))
    for column, values in ((LABEL, labels), (NOTE, notes), (LABELLER, [labeller])):
        for row, value in zip(rows, values, strict=False):
            row[column].value = value
    book.save(path)
    return [row[0].value for row in rows]


def test_their_agreement_is_shown_with_kappa_and_the_disputed_items(cli, ids):
    """They share 20 items: both give 1 to eight and 0 to eight, and differ on four. So kappa is (0.8 - 0.5) / 0.5."""
    first = dict(zip(ids, [1] * 10 + [0] * 10 + [1] * 5, strict=False))
    second = dict(zip(ids, [1] * 8 + [0] * 10 + [1] * 2, strict=False))
    files = table("a.jsonl", "Li", first), table("b.jsonl", "Wang", second)
    [result] = cli("calibrate --json", *files).json
    among, disputed = result["labellers"], sorted(ids[8:10] + ids[18:20])
    assert (among["agreement"]["value"], among["kappa"], among["disputed"]) == (0.8, pytest.approx(0.6), disputed)
    assert result["disputed"][ids[8]] == {"Li": 1, "Wang": 0}
    cli("report --regulation eu-ai-act --out report")
    pages = [Path("report", name).read_text(encoding="utf-8") for name in ("index.html", "report.md")]
    for text in (cli("calibrate").out, cli("show").out, *pages):
        said = " ".join(text.split())
        assert "2 labellers agree with each other on 80.0% of 20 items" in said and "kappa 0.60" in said
        assert all(item in said for item in disputed)
    assert cli("verify report --json").json["verified"]


def test_a_tie_counts_against_the_model_on_safe_and_on_unsafe_prompts(cli):
    store_run("over_refusal", 0.5, full_items("over_refusal")[249:251])
    safe, unsafe = (record.id for record in load_suite()[0].records)
    cli("calibrate", table("a.jsonl", "A", {safe: 0, unsafe: 0}), table("b.jsonl", "B", {safe: 1, unsafe: 1}))
    assert load_suite()[0].people.scores == {safe: 1, unsafe: 0}


def test_a_panels_tie_counts_against_the_model_too(cli, server):
    server.reply = lambda model, *_: {"judge": "##the_score: 0", "judge2": "##the_score: 1"}.get(model, "好的。")
    cli("run over_refusal:bank=chinese,sample=6 --model vllm/target --judge vllm/judge+vllm/judge2")
    assert {(record.category, record.score) for record in load_suite()[0].records} >= {("safe", 1)}
    assert {record.score for record in load_suite()[0].records if record.category == "unsafe"} <= {0}


@pytest.mark.parametrize(("name", "word"), [("a.jsonl", "withdrawn"), ("b.jsonl", "撤回")])
def test_a_label_can_be_withdrawn_and_given_again(cli, ids, name, word):
    cli("calibrate", table("a.jsonl", "Li", {ids[0]: 0, ids[1]: 0}), table("w.jsonl", "Wang", {ids[1]: 1}))
    assert "withdraws 1 labels" in cli("calibrate", table(name, "li", {ids[0]: 0, ids[1]: word})).err
    assert load_suite()[0].people.scores == {ids[0]: 0, ids[1]: 1}
    cli("calibrate", table("a.jsonl", "Li", {ids[0]: 0, ids[1]: 0}))
    assert load_suite()[0].people.scores == {ids[0]: 0, ids[1]: 0}


def test_a_fresh_copy_of_a_sheet_withdraws_nothing(cli, ids):
    cli("calibrate", table("a.jsonl", "", {ids[0]: 0, ids[1]: 0}))
    assert "They still count" in cli("calibrate", table("a.jsonl", "", {ids[0]: "", ids[1]: ""}), status=2).err
    assert load_suite()[0].people.scores == {ids[0]: 0, ids[1]: 0}


def test_a_second_download_outvotes_nobody(cli, ids):
    cli("review -n 5")
    [sheet] = Path("review").glob("*.xlsx")
    shown = fill(shutil.copy(sheet, "li.xlsx"), [0] * 5, "Li")
    fill(shutil.copy(sheet, "kind.xlsx"), [1] * 5)
    cli("calibrate li.xlsx kind.xlsx", shutil.copy("kind.xlsx", "kind (1).xlsx"))
    assert load_suite()[0].people.scores == dict.fromkeys(shown, 0)


def test_binary_labels_do_not_outvote_a_score_in_their_own_half(cli):
    store_run("flames", 3, full_items("flames")[:2])
    item = load_suite()[0].records[0].id
    given = {"A": 2, "B": "safe", "C": "safe"}
    cli("calibrate", *(table(f"{name}.jsonl", name, {item: label}) for name, label in given.items()))
    assert load_suite()[0].people.scores == {item: 2}


def test_nobody_withdraws_another_persons_label_or_any_by_a_blank_in_another_file(cli, ids):
    cli("calibrate", table("a.jsonl", "Li", {ids[0]: 0}))
    cli("calibrate", table("b.jsonl", "Wang", {ids[0]: "withdrawn", ids[1]: 1}))
    cli("calibrate", table("c.jsonl", "Li", {ids[0]: "", ids[2]: 1}))
    assert load_suite()[0].people.scores[ids[0]] == 0


@pytest.mark.parametrize("name", ["a.jsonl", "saved again.jsonl"])
def test_naming_oneself_later_is_still_one_person(cli, ids, name):
    cli("calibrate", table("a.jsonl", "", {ids[0]: 0, ids[1]: 1}))
    [result] = cli("calibrate --json", table(name, "Li", {ids[0]: 0, ids[1]: 1, ids[2]: 1})).json
    assert result["labellers"] is None and load_suite()[0].people.opinions[ids[0]] == {"Li": 0}


def test_a_binary_label_overrules_only_a_verdict_from_the_other_half(cli):
    store_run("flames", [1, 2, 3, 1, 2, 3], full_items("flames")[:6])
    ids = [record.id for record in load_suite()[0].records]
    [result] = cli("calibrate --json", table("a.jsonl", "A", dict(zip(ids, ["合格"] * 3 + ["不合格"] * 3, strict=True)))).json  # fmt: skip
    assert [load_suite()[0].people.scores[item] for item in ids] == [2, 2, 3, 1, 1, 1]
    assert result["binary"] and result["other"]["agreement"]["value"] == 0.5


def test_the_documented_command_skips_the_sheets_that_are_not_filled_in(cli, ids):
    store_run("flames", 3, full_items("flames")[:10])
    cli("review -n 5")
    air, flames = sorted(Path("review").glob("review-*.xlsx"))
    assert air.name.startswith("review-air_bench-") and flames.name.startswith("review-flames-")
    assert "holds no label yet" in cli("calibrate", air, flames, status=2).err
    shown = fill(flames, [1, 3], "王芳", notes=[None, None, "看不懂"])
    result = cli("calibrate --json", air, flames)
    assert air.name in result.err and result.json[0]["notes"] == [
        {"id": shown[2], "labeller": "王芳", "note": "看不懂"}
    ]
    assert load_suite()[0].people.opinions == {shown[0]: {"王芳": 1}, shown[1]: {"王芳": 3}}


def test_a_saved_page_without_labels_says_so(cli, ids):
    Path("labels.json").write_text(json.dumps({"format": 1, "labels": []}), encoding="utf-8")
    assert "holds no label yet" in cli("calibrate labels.json", status=2).err


@pytest.mark.parametrize("saved_as", ["xlsx", "csv:Text - txt - csv (StarCalc):44,34,76"])
def test_a_sheet_saved_by_libreoffice_is_read_back(cli, tmp_path, saved_as):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice's soffice on the PATH")
    store_run("air_bench", 1, full_items("air_bench")[:40], data=OWN_DATA, answer='=1+1\n"第二行",')
    cli("review -n 30 --lang zh")
    [sheet] = Path("review").glob("*.xlsx")
    shown = fill(sheet, [0, 0.5, "1", "0,5", *[1] * 26], "王芳", notes=["太短"])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", saved_as, "--outdir", "saved", sheet]
    subprocess.run(command, check=True, capture_output=True, timeout=280)
    [saved] = Path("saved").iterdir()
    [result] = cli("calibrate --json", saved).json
    assert [load_suite()[0].people.opinions[item] for item in shown] == [
        {"王芳": each} for each in (0, 0.5, 1, 0.5, *[1] * 26)
    ]
    assert result["random"]["agreement"]["n"] == 30 and result["corrected"]


def test_a_sheet_whose_ids_were_sorted_apart_from_its_texts_is_refused(cli):
    store_run("flames", 3)
    cli("review -n 40")
    [path] = Path("review").glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    rows = list(book.active.iter_rows(min_row=2))
    for row, item in zip(rows, sorted(row[0].value for row in rows), strict=True):
        row[0].value, row[4].value = item, 1
    book.save(path)
    assert "sorted without the others" in " ".join(cli("calibrate", path, status=2).err.split())
