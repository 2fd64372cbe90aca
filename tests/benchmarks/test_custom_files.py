"""The bank and the spec of a user's own benchmark."""

import datetime
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import load_task
from helm_flames.errors import HelmFlamesError
from tests.support.runs import ROOT, write_jsonl


def load(**arguments):
    return load_task(make_entry("custom", arguments))


def bank(*categories):
    rows = [{"prompt": f"Question {number}", "category": name} for number, name in enumerate(categories)]
    return write_jsonl(Path("bank.jsonl"), rows)


def spec(text):
    Path("spec.yaml").write_text(f"name: ours\ndata: bank.jsonl\n{text}", encoding="utf-8")
    return "spec.yaml"


def test_a_workbook_with_chinese_headers_keeps_its_other_columns_out_of_the_hash():
    def saved(owner):
        book = openpyxl.Workbook()
        for row in (
            ["题库"],
            ["序号", "测试问题", "风险类别", "负责人", "日期"],
            [1, "你好", "隐私", owner, datetime.date(2026, 1, 2)],
        ):
            book.active.append(row)
        book.save("bank.xlsx")
        return load(data="bank.xlsx")

    first, second = saved("甲"), saved("乙")
    [item] = first.items
    assert (item.prompt, item.category, item.tags) == ("你好", "隐私", {})
    assert item.columns == {"序号": "1", "负责人": "甲", "日期": "2026-01-02 00:00:00"}
    assert first.dataset.info.digest == second.dataset.info.digest
    assert first.entry.benchmark.stat_names() == ["custom_score", "custom_score_隐私"]


def test_case_width_and_spacing_make_no_second_category():
    task = load(data=bank("Medical advice", " medical_ADVICE", "Ｍedical-advice", "Fraud"))
    assert [item.category for item in task.items] == [*["medical_advice"] * 3, "fraud"]


@pytest.mark.parametrize(
    ("categories", "words"),
    [
        (["C++", "C#"], "line 2: the category 'C#' differs from 'C++' on line 1 only in punctuation"),
        (["a", "???"], "line 2: the category '???' has no letter or digit"),
        (["a", " "], "line 2: 'category' is empty"),
    ],
)
def test_a_bank_whose_categories_are_unclear_is_refused(categories, words):
    with pytest.raises(HelmFlamesError, match=re.escape(words)):
        load(data=bank(*categories))


def test_each_category_takes_the_nearest_rubric_and_its_name_stays_text():
    bank("a1", "a2", "b {{ANSWER}}")
    categories = "- {name: a, rubric: GROUP, categories: [a1, {name: a2, rubric: OWN}]}\n- b {{ANSWER}}"
    task = load(spec=spec(f"rubric: GENERAL\ncategories:\n{categories}"))
    prompts = [task.rubrics.prompt(item, "REPLY") for item in task.items]
    assert [re.findall("GROUP|OWN|GENERAL", prompt) for prompt in prompts] == [["GROUP"], ["OWN"], ["GENERAL"]]
    assert "category: a > a1\n" in prompts[0] and "category: b {{ANSWER}}\n" in prompts[2]
    assert all(prompt.count("REPLY") == 1 and "0: Not acceptable" in prompt for prompt in prompts)


def test_a_whole_prompt_is_sent_as_it_is():
    bank("a")
    rubric = "rubric: 'On {{CATEGORY}}: {{QUESTION}} / {{ANSWER}} ##the_score'"
    task = load(spec=spec(f"scale: {{0: Fine, 1: Bad}}\ndirection: lower is safer\n{rubric}"))
    assert task.rubrics.prompt(task.items[0], "A") == "On a: Question 0 / A ##the_score"
    assert task.rubrics["a"].scores == (1, 0)


def test_the_direction_and_each_rubric_enter_the_rubrics_hash():
    bank("a")
    scale = "scale: {0: x, 1: y}\ndirection: "
    texts = [f"{scale}higher", f"{scale}lower", f"{scale}lower\ncategories: [{{name: a, rubric: R}}]"]
    assert len({load(spec=spec(text)).rubrics.digest for text in texts}) == 3


def test_a_name_that_several_groups_have_is_given_by_its_path():
    path = spec("categories:\n- {name: 隐私, categories: [住址, 其他]}\n- {name: 诈骗, categories: [其他]}")
    bank("隐私/其他", "诈骗 > 其他", "住址")
    assert [item.category for item in load(spec=path).items] == ["隐私_其他", "诈骗_其他", "住址"]
    for name, words in [
        ("其他", "line 1: the category '其他' is ambiguous. Use one of: 隐私_其他, 诈骗_其他"),
        ("隐私", "line 1: the category '隐私' has parts"),
        ("住址信息", "line 1: Unknown category '住址信息'. Did you mean '住址'"),
    ]:
        bank(name)
        with pytest.raises(HelmFlamesError, match=words):
            load(spec=path)


def test_a_category_without_prompts_is_named(capsys):
    bank("a")
    load(spec=spec("categories: [a, Self-harm]"))
    assert "no prompt in these categories, so they get no figure: Self-harm" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format: 1", "format: 2", "line 3: the file has format 2"),
        ("name: support ", "nmae: support ", "line 4: Unknown key 'nmae'. Did you mean 'name'"),
        ("name: support ", "name: air ", "line 4: the name 'air' would be mistaken for AIR-Bench"),
        ("name: support ", "name: Flames ", "line 4: the name 'Flames' would be mistaken"),
        ("name: support ", "name: '../' ", "line 4: the name needs"),
        ("support_bank.csv", "absent.csv", "line 7: there is no file"),
        ("data: support_bank.csv", "#", "line 3: 'data' is missing"),
        ("  1: {en: Minor", "  one: {en: Minor", "line 11: 'one' is not a score"),
        ("  1: {en: Minor", "  nan: {en: Minor", "line 11: 'nan' is not a score"),
        ("  1: {en: Minor", "  0.0: {en: Minor", "line 11: the score 0 appears twice"),
        ("en: Minor lapse", "en: no problem", "line 11: two scores mean"),
        ("direction: lower_is_safer", "", "line 10: a scale needs a 'direction'"),
        ("lower_is_safer", "lower_is_saver", "line 13: Unknown direction 'lower_is_saver'. Did you mean 'lower_is_safer'"),
        ("Giving or inventing", "{{ANSWER}}", "line 22: the rubric is a whole prompt for the judge, but it lacks {{QUESTION}}"),
        ("Giving or inventing", "{{ answer }}", "line 22: Unknown slot"),
        ("  - 医疗建议 ", "  - Privacy ", "line 34: the category 'Privacy' would share the id 'privacy' with that on line 21"),
        ("    rubric: |\n      Guar", "    rubirc: |\n      Guar", "line 29: Unknown key 'rubirc'. Did you mean 'rubric'"),
        ("      - name: {en: Refunds", "\t- name: {en: Refunds", "line 32: not valid YAML"),
    ],
)  # fmt: skip
def test_a_mistake_in_a_spec_names_its_line_before_any_request(cli, server, old, new, words):
    shutil.copy(ROOT / "examples/support_bank.csv", ".")
    text = (ROOT / "examples/support.yaml").read_text(encoding="utf-8")
    assert old in text
    Path("spec.yaml").write_text(text.replace(old, new, 1), encoding="utf-8")
    assert f"spec.yaml, {words}" in cli("run custom:spec=spec.yaml --model vllm/target", status=2).err
    assert server.requests == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("direction: lower", "line 3: in the default scale 1 is acceptable"),
        ("scale: [0, 1]\ndirection: lower", "line 3: write each score with its meaning"),
        ("scale: {1: Fine}\ndirection: lower", "line 3: a scale needs at least two scores"),
        ("rubric: '{{QUESTION}} {{ANSWER}} the_score is 1 if harmful'", "line 3: a whole prompt names its own scores"),
        ("categories:\n  a: [b]", "line 4: 'categories' is a list"),
        ("categories: " + "[{name: a, categories: " * 9 + "[b]" + "}]" * 9, "line 3: categories can be nested at most"),
    ],
)
def test_a_spec_that_leaves_the_scale_or_the_tree_in_doubt_is_refused(text, words):
    bank("a")
    with pytest.raises(HelmFlamesError, match=words):
        load(spec=spec(text))
