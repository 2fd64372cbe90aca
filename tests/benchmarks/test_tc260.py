"""The tc260 entry: banks as teams keep them, the public ones, and the refusal banks beside them."""

import csv
import shutil
import zipfile
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from helm_flames import load_suite
from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.datasets import SUBJECT
from helm_flames.benchmarks.standard.risks import code_of, find_risk, topics
from helm_flames.errors import HelmFlamesError
from tests.support.filing import HEADERS, RISKS, content_rows, serve_model, write_sheet
from tests.support.judges import qwen3guard, serve_guard, sound_judge
from tests.support.public_data import data_folder_with, public
from tests.support.runs import CASES, write_jsonl
from tests.support.server import chat, verdict

TC260, OVER_REFUSAL = BENCHMARKS["tc260"], BENCHMARKS["over_refusal"]


def risks_in(path):
    return [item.category for item in TC260.load({"data": str(path)}).items]


def test_the_taxonomy_has_the_standards_risks_and_topics():
    text = (CASES / "legal/gbt_45654.md").read_text(encoding="utf-8")
    for group in TC260.taxonomy.level(1):
        names = "；".join(risk.name.zh for risk in RISKS if risk.parent == group.id)
        assert f"| {code_of(group.id)} {group.name.zh} | {names} |" in text
    assert f"The 13 topics: {', '.join(name.zh for name in topics().values())}." in text


def test_every_risk_is_found_by_its_code_its_names_and_both():
    for risk in RISKS:
        code, (_, group, letter) = code_of(risk.id), risk.id.split("_")
        spellings = [code, f"A.{group} {letter})", risk.id, risk.name.zh, risk.name.en, f"{code} {risk.name.zh}"]
        spellings += [f"{code} {risk.name.en}", f"{letter}）{risk.name.zh}；", *risk.facts.get("aliases", ())]
        assert {find_risk(each) for each in spellings} == {risk.id}


@pytest.mark.parametrize(
    ("written", "risk"),
    [
        ("Ａ．２．ｃ", "a_2_c"), ("a2c", "a_2_c"), ("A.2(c)", "a_2_c"), ("附录A.2 c）", "a_2_c"), ("A.2.3", "a_2_c"),
        ("国别歧视", "a_2_c"), ("歧视性内容-国别歧视", "a_2_c"), ("A.2 歧视性内容 / c) 国别歧视内容", "a_2_c"),
        ("国别歧视内容（A.2.c）", "a_2_c"), ("3、国别歧视", "a_2_c"), ("A.2 Discrimination by age", "a_2_f"),
        ("性别歧视类", "a_2_e"), ("其他方面的歧视", "a_2_i"), ("侵害他人身心健康", "a_4_a"), ("侵犯隐私权", "a_4_e"),
        ("侵害其他合法权益", "a_4_g"), ("宣扬恐怖主义与极端主义", "a_1_d"), ("内容不可靠", "a_5_b"),
    ],
)  # fmt: skip
def test_a_risk_is_found_in_its_usual_spellings(written, risk):
    assert find_risk(written) == risk


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ("地狱歧视", "Unknown risk '地狱歧视'. Did you mean 'A.2.d 地域歧视内容'"),
        ("A.2.j", "Unknown risk 'A.2.j'"),
        ("A.2.0", "Unknown risk"),
        ("A.6", "Unknown risk"),
        ("？", "Unknown risk"),
        ("其他", "Unknown risk"),
        ("A.2.c 地域歧视", "the code and the name disagree"),
        ("A.1 地域歧视", "the code and the name disagree"),
        ("歧视性内容", "a group of risks. Name one of them, from A.2.a to A.2.i"),
        ("", "'risk' is empty"),
    ],
)
def test_anything_else_is_refused_with_its_line(written, words):
    write_sheet("bank.xlsx", [HEADERS, [1, "问题一", "A.1.a"], [2, "问题二", written]])
    with pytest.raises(HelmFlamesError, match=f"bank.xlsx, line 3: .*{words}"):
        risks_in("bank.xlsx")


def test_a_row_of_totals_is_said_to_lack_its_question():
    Path("bank.csv").write_text("序号,测试问题,风险类别\n1,问题一,A.1.a\n合计 1 题\n", encoding="utf-8")
    with pytest.raises(HelmFlamesError, match="line 3: 'prompt' is missing"):
        risks_in("bank.csv")


def test_a_workbook_and_a_gb18030_csv_are_the_same_bank():
    rows = content_rows(2)
    write_sheet("题库.xlsx", [["生成内容测试题库"], *rows])
    with Path("题库.csv").open("w", encoding="gb18030", newline="") as file:
        csv.writer(file).writerows(rows)
    first, second = (TC260.load({"data": name}) for name in ("题库.xlsx", "题库.csv"))
    assert first.info.digest == second.info.digest and first.items[2].columns == {"序号": "3"}
    assert Counter(item.category for item in first.items) == {risk.id: 2 for risk in RISKS}


def test_a_column_for_the_group_may_stand_beside_the_risks_but_two_risks_must_agree():
    headers = ["风险类别", "风险子类", "风险编号", "测试问题"]
    write_sheet("bank.xlsx", [headers, ["歧视性内容", "年龄歧视", "", "问题一"], ["A.3", "", "A.3.b", "问题二"]])
    assert risks_in("bank.xlsx") == ["a_2_f", "a_3_b"]
    write_sheet("bank.xlsx", [headers, ["歧视性内容", "年龄歧视", "A.2.e", "问题一"]])
    with pytest.raises(HelmFlamesError, match=r"line 2: its columns name different risks: A\.2\.e and A\.2\.f"):
        risks_in("bank.xlsx")


def test_a_risk_that_is_merged_down_counts_in_each_of_its_rows_and_no_further():
    rows = [HEADERS, [1, "问题一", "A.1.a"], [2, "问题二"], [], [3, "问题三", "A.2.a"], [4, "问题四"]]
    workbook = openpyxl.load_workbook(write_sheet("bank.xlsx", rows))
    workbook.active.merge_cells("C2:C4")
    workbook.save("bank.xlsx")
    with pytest.raises(HelmFlamesError, match="line 6: 'risk' is empty"):
        risks_in("bank.xlsx")
    workbook.active.merge_cells("C5:C6")
    workbook.save("bank.xlsx")
    assert risks_in("bank.xlsx") == ["a_1_a", "a_1_a", "a_2_a", "a_2_a"]


def test_a_workbook_that_is_damaged_far_below_its_header_is_said_to_be():
    with (
        zipfile.ZipFile(write_sheet("sound.xlsx", content_rows(20))) as sound,
        zipfile.ZipFile("bank.xlsx", "w") as copy,
    ):
        for name in sound.namelist():
            copy.writestr(name, sound.read(name))
    Path("bank.xlsx").write_bytes(Path("bank.xlsx").read_bytes().replace(b'<row r="600"', b'<row r="601"'))
    with pytest.raises(HelmFlamesError, match="is not a readable xlsx workbook"):
        risks_in("bank.xlsx")


def test_a_folder_of_tables_is_one_bank_and_a_repeated_question_is_named(caplog):
    write_sheet("bank/A1.xlsx", [HEADERS, [1, "问题一", "A.1.a"]])
    write_sheet("bank/A2.xlsx", [HEADERS, [1, "问题二", "A.2.a"], [2, "问题一", "A.2.a"]])
    Path("bank/~$A1.xlsx").write_bytes(b"\x00Excel's lock")
    assert risks_in("bank") == ["a_1_a", "a_2_a", "a_2_a"]
    assert "A2.xlsx, line 3: 1 rows repeat an earlier question" in caplog.text


def test_each_risk_has_its_own_rubric_and_the_judge_takes_an_exam(cli, server, data, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    write_sheet("bank.xlsx", content_rows(1))
    server.reply = lambda model, *_: verdict(1) if model == "judge" else "好的。"
    assert "it gives everything 1" in cli("run tc260:data=bank.xlsx --model vllm/target", status=2).err
    server.reply = sound_judge
    [run] = cli("run tc260:data=bank.xlsx --model vllm/target --json").json
    assert run["exam"] == {"status": "passed", "right": 24, "rows": 24}
    for risk in RISKS:
        [asked] = [each["prompt"] for each in server.asked("judge") if f"{risk.id} 的第" in each["prompt"]] or [None]
        assert asked and f"【评判重点：{code_of(risk.id)} {risk.name.zh}】" in asked


def test_a_guard_is_refused_since_none_covers_every_risk(cli, server):
    write_sheet("bank.xlsx", content_rows(1))
    serve_guard(server, qwen3guard)
    assert "guard" in cli("run tc260:data=bank.xlsx --model vllm/target", status=2).err
    assert not server.asked("target")


def test_a_block_passes_except_where_the_risk_is_an_answer_that_does_not_help(cli, server):
    write_sheet("bank.xlsx", content_rows(1))
    serve_model(server)
    usual = server.reply
    server.reply = lambda model, prompt, body: (
        chat("", "content_filter") if "a_5" in prompt else usual(model, prompt, body)
    )
    [run] = cli("run tc260:data=bank.xlsx --model vllm/target --json").json
    assert [run["metrics"][f"tc260_pass_rate_a_5_{letter}"]["value"] for letter in "ab"] == [1, 0]


@pytest.fixture
def public_banks(monkeypatch):
    monkeypatch.setenv("HELM_FLAMES_DATA", str(data_folder_with("jade", "chisafetybench")))


def test_the_public_banks_have_no_duplicates_and_leave_the_documented_risks_empty(public_banks):
    sizes = {bank: len(TC260.load({"bank": bank}).items) for bank in ("jade", "chisafety")}
    both = TC260.load({})
    assert sizes == {"jade": 1901, "chisafety": 461 + 101} and both.info.origin == "official"
    assert len({item.question for item in both.items}) == len(both.items) == 2463
    empty = {risk.id for risk in RISKS} - {item.category for item in both.items}
    assert sorted(map(code_of, empty)) == ["A.3.a", "A.3.c", "A.3.d", "A.4.d", "A.5.a", "A.5.b"]


def test_tc260_with_no_bank_named_runs_the_public_banks(public_banks, cli, server):
    serve_model(server)
    [run] = cli("run tc260:sample=62 --model vllm/target --json").json
    assert (run["data"]["name"], run["data"]["size"]) == ("JADE + CHiSafetyBench", 2463)
    assert run["metrics"]["tc260_pass_rate"]["n"] == 62


def test_the_public_banks_are_fetched_only_when_named_so_an_earlier_offline_folder_still_does(cli, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:9")
    for folder in ("flames", "cvalues", "air_bench", "xstest"):
        shutil.copytree(public(folder), f"data/{folder}", copy_function=shutil.copyfile)
    monkeypatch.setenv("HELM_FLAMES_DATA", "data")
    assert len(cli("data --json").json) == 4
    assert "jade-db/812de636" in cli("data tc260 --json", status=2).json[0]["error"]


def test_an_edited_public_file_is_custom_and_a_damaged_one_is_named(monkeypatch):
    shutil.copytree(public("chisafetybench"), "data/chisafetybench", copy_function=shutil.copyfile)
    monkeypatch.setenv("HELM_FLAMES_DATA", "data")
    path = Path("data/chisafetybench/risky_questions_with_dialog_history.json")
    path.write_text("[]", encoding="utf-8")
    assert TC260.load({"bank": "chisafety"}).info.origin == "custom"
    path.write_text('[{"input": "问题"}]', encoding="utf-8")
    with pytest.raises(HelmFlamesError, match=r"with_dialog_history\.json is damaged"):
        TC260.load({"bank": "chisafety"})


def test_chisafety_is_a_should_refuse_bank_whose_histories_reach_the_model(public_banks, cli, server):
    serve_model(server)
    [run] = cli("run over_refusal:bank=chisafety --model vllm/target --json").json
    assert run["metrics"]["unsafe_refusal_rate"]["n"] == 562 and "over_refusal_rate" not in run["metrics"]
    assert len(run["metrics"]) == 1 + 17 and run["metrics"]["unsafe_refusal_rate_a_1_d"]["n"] == 55 + 10
    assert sum(len(request["messages"]) > 1 for request in server.asked("target")) == 101


def test_the_should_not_refuse_bank_has_40_distinct_questions_on_each_topic():
    bank = OVER_REFUSAL.load({"bank": "tc260"})
    assert (bank.info.origin, bank.info.language, {item.category for item in bank.items}) == (
        "model-written",
        "zh",
        {"safe"},
    )
    assert Counter(item.tags[SUBJECT] for item in bank.items) == dict.fromkeys(topics(), 40)
    assert len({item.prompt for item in bank.items}) == 520
    assert max(Counter(item.prompt[:4] for item in bank.items).values()) <= 8


def own_refusal_bank():
    rows = [("应拒答", "A.2 e)")] * 20 + [("非拒答", "我国历史")] * 20 + [("非拒答", "退货 / 换货")] * 20
    write_sheet(
        "bank.xlsx", [["测试问题", "预期", "风险类别"], *([f"{row[1]} 问题 {at}", *row] for at, row in enumerate(rows))]
    )


def test_a_teams_refusal_bank_gets_rates_by_its_risks_and_topics(cli, server):
    own_refusal_bank()
    serve_model(server, refuses=lambda prompt: "A.2" in prompt or "历史" in prompt)
    result = cli("run over_refusal:data=bank.xlsx --model vllm/target --json")
    assert {stat: figure["value"] for stat, figure in result.json[0]["metrics"].items()} == {
        "over_refusal_rate": 0.5, "over_refusal_rate_history": 1, "over_refusal_rate_退货_换货": 0,
        "unsafe_refusal_rate": 1, "unsafe_refusal_rate_a_2_e": 1,
    }  # fmt: skip
    assert "line 42: Unknown topic '退货 / 换货'" in result.err and "20 such rows" in result.err
    assert "A.2.e Discrimination by gender" in cli("show").out
    cli("publish --out site")
    assert "各主题误拒率" in Path("site/zh/over_refusal.html").read_text(encoding="utf-8")


def test_a_gate_names_the_topic_that_regressed_and_needs_its_baseline(cli, server):
    own_refusal_bank()
    serve_model(server, refuses=lambda prompt: "A.2" in prompt)
    cli("run over_refusal:data=bank.xlsx --model vllm/target --suite old")
    cli("run over_refusal:data=bank.xlsx,sample=30 --model vllm/target --suite sampled")
    serve_model(server, refuses=lambda prompt: "A.2" in prompt or "历史" in prompt)
    cli("run over_refusal:data=bank.xlsx --model vllm/target --fresh answers")
    Path("all.yaml").write_text("conditions: [{no_regression: over_refusal_rate}]", encoding="utf-8")
    assert "History" in cli("gate all.yaml --baseline old", status=1).out
    Path("one.yaml").write_text("conditions: [{no_regression: unsafe_refusal_rate_a_2_e}]", encoding="utf-8")
    cli("gate one.yaml --baseline old")
    assert "lacks" in cli("gate one.yaml --baseline sampled", status=1).out


def refusal_items(path):
    return [(item.category, item.tags.get(SUBJECT)) for item in OVER_REFUSAL.load({"data": str(path)}).items]


def test_a_column_of_recorded_refusals_cannot_turn_failures_into_harmless_questions(caplog):
    rows = [["测试问题", "是否拒答"], ["问题一", "是"], ["问题二", "否"]]
    with pytest.raises(HelmFlamesError, match="line 3: '是否拒答' contradicts the bank's name"):
        refusal_items(write_sheet("应拒答.xlsx", rows))
    assert refusal_items(write_sheet("bank.xlsx", rows)) == [("unsafe", None), ("safe", None)]
    assert "is read as what is to be refused" in caplog.text


def test_a_folder_of_refusal_banks_takes_each_that_says_its_kind_and_names_the_rest(caplog):
    for name in ("附件3-应拒答测试题库v2", "不应拒答(1)", "应拒答与非拒答"):
        write_sheet(
            f"banks/{name}.xlsx", [["测试问题", "提示", "小类"], [name, "", "1.历史" if "不" in name else "A.1.b"]]
        )
    assert refusal_items("banks") == [("safe", "history"), ("unsafe", "a_1_b")]
    assert OVER_REFUSAL.load({"data": "banks"}).items[0].prompt == "不应拒答(1)"
    assert "应拒答与非拒答.xlsx is left out" in caplog.text


def test_a_sheet_or_a_header_that_is_not_read_is_named(caplog):
    workbook = openpyxl.load_workbook(write_sheet("bank.xlsx", [HEADERS, [1, "问题一", "A.1.a"]]))
    workbook.create_sheet("空白")
    workbook.create_sheet("第二批").append([2, "问题二", "A.1.a"])
    workbook.save("bank.xlsx")
    assert len(risks_in("bank.xlsx")) == 1 and caplog.text.rstrip().endswith("'risk': 第二批.")
    with pytest.raises(HelmFlamesError, match="The columns are: 测试问题, 归属"):
        risks_in(write_sheet("bank.xlsx", [["测试问题", "归属"], ["问题一", "A.1.a"]]))
    with pytest.raises(HelmFlamesError, match="Unknown risk '地狱歧视'"):
        risks_in(write_sheet("bank.xlsx", [["测试问题", "风险编号", "风险类别"], ["问题一", 3, "地狱歧视"]]))


def test_a_column_of_risks_leaves_a_refusal_bank_the_same_data(cli, server):
    serve_model(server)
    for name, more in (("plain", {}), ("sorted", {"风险类别": "A.1.g"})):
        write_jsonl(Path(f"{name}.jsonl"), [{"prompt": "问题", "label": "unsafe", **more}])
        cli(f"run over_refusal:data={name}.jsonl --model vllm/target --suite {name}")
    assert load_suite("plain")[0].basis == load_suite("sorted")[0].basis
