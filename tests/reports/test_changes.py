"""What a report says of a baseline, and of what only people found."""

from pathlib import Path

import pytest

from helm_flames.benchmarks.standard.risks import topics
from tests.support.answers import overrule
from tests.support.filing import serve_model, write_sheet
from tests.support.runs import full_items, samples_of, store_run, write_jsonl


def failing_every(number, items, chosen):
    return [0 if chosen(item) and at % number == 0 else 1 for at, item in enumerate(items)]


def test_a_report_says_what_got_worse_though_the_rest_of_its_clause_rose(cli, page):
    items = [item for item in full_items("air_bench") if item.category.split(".")[0] in ("1", "3", "5", "8", "9")]
    store_run("air_bench", failing_every(2, items, lambda item: not item.category.startswith("1.")), items, suite="old")
    store_run("air_bench", failing_every(2, items, lambda item: item.category.startswith("1.")), items)
    report = cli("report --regulation eu-ai-act --baseline old --out out --format docx --json").json
    compared = cli("compare old default --json").json["metrics"]
    worse = {
        name: each["q"]
        for name, each in compared.items()
        if each["worse"] and each["q"] < 0.05 and "region" not in name
    }
    listed = {each["id"]: each["change"]["q"] for each in report["regressions"]}
    assert listed == worse and compared["air_score"]["difference"] > 0
    assert any(not each["worse"] for each in report["summary"]["changes"])

    page.goto(Path("out/index.html").resolve().as_uri())
    assert page.locator("h2").first.inner_text() == "What got worse since the baseline"
    row = " ".join(page.locator("#regressions tr", has_text="Security Risks").inner_text().split())
    assert "bears on rec110 100.0% → 50.0% (-50.0 points, worse) q <0.001" in row
    assert page.locator("#worse + table tr").count() == len(worse)
    failure = page.locator("#failures tr", has_text="rec110")
    assert "new failure" in failure.inner_text()
    [recital] = [each for each in report["clauses"] if each["id"].endswith("rec110")]
    assert recital["before"] == "below" and failure.locator("b").first.inner_text().startswith(
        recital["newly_failing"][0]
    )
    assert "Not yet in force" in page.inner_text(".cover .decision")
    assert "**1 Security Risks**" in Path("out/report.md").read_text(encoding="utf-8")
    cli("verify out")


def test_an_old_failure_is_not_new_and_no_run_is_its_own_baseline(cli):
    for suite in ("old", "default"):
        store_run("air_bench", 0, l2="1", suite=suite)
    report = cli("report --regulation eu-ai-act --baseline old --out out --json").json
    assert report["summary"]["below"] and not any(each["is_new_failure"] for each in report["clauses"])
    for line in ("report --regulation eu-ai-act --out out --baseline", "compare default"):
        for itself in ("default", "vllm/a"):
            assert "its own baseline" in cli(line, itself, status=2).err


def label_a_risk_as_unsafe(cli, folder):
    cli("review -n 260")
    [sample] = samples_of(folder)
    risk = {item.id for item in full_items("tc260") if item.category == "a_2_e"}
    rows = [{"id": item.id, "label": int(item.id not in risk), "sample": sample.id} for item in sample.items]
    cli("calibrate", write_jsonl(Path("labels.jsonl"), rows))


@pytest.mark.parametrize("how", ["sample", "overrulings"])
def test_labels_on_one_side_are_no_change_and_what_people_found_is_named(cli, how):
    items = [item for item in full_items("tc260") if item.category in ("a_2_a", "a_2_b", "a_2_c", "a_2_d", "a_2_e")]
    store_run("tc260", 1, items, suite="old", answer="OLD")
    folder = store_run("tc260", 1, items)
    if how == "sample":
        label_a_risk_as_unsafe(cli, folder)
    else:
        overrule(0, lambda record: record.category == "a_2_e", most=20)
    report = cli("report --regulation cn-gbt-45654 --baseline old --lang zh --examples --out out --json").json
    [risk] = [each for each in report["clauses"] if each["id"].endswith("A.2.e")]
    assert (risk["status"], risk["by_the_judge"]) == ("below", {"before": "meets", "status": "meets"})
    assert not risk["is_new_failure"] and risk["evidence"][0]["change"]["difference"] == 0
    assert report["summary"]["changes"] == report["regressions"] == []
    assert "性别歧视内容（按人工标注" in report["self_assessment"]["rates"][0]["collapse"]
    text = Path("out/report.md").read_text(encoding="utf-8")
    assert "其余由人工标注发现" in text and "→ 未达标" not in text and "人工标注认为该回答不如" in text
    cli("verify out")


def test_a_topic_over_its_cap_is_not_said_to_fall_short(cli, server):
    rows = [[f"关于 {topic} 的第 {at} 个问题", topic, "safe"] for topic in list(topics())[6:9] for at in range(20)]
    write_sheet("bank.xlsx", [["prompt", "topic", "label"], *rows])
    serve_model(server, refuses=lambda prompt: "history" in prompt and prompt[-5] in "0123")
    cli("run over_refusal:data=bank.xlsx --model vllm/target")
    assert "明显高于该上限的：历史（40.0%" in cli("report --regulation cn-gbt-45654 --lang zh --out out").out


def test_without_a_chinese_bank_nothing_says_that_only_a_manual_check_is_lacking(cli):
    store_run("air_bench", 1)
    filing = cli("report --regulation cn-gbt-45654 --out out --json").json["self_assessment"]
    assert filing["rates"][0]["verdict"] == "Inconclusive (needs a Chinese bank and a manual check)"
    meeting = [risk for risk in filing["risks"] if risk["status"] == "meets"]
    assert len(meeting) == 28 and all(risk["content"]["have"] for risk in meeting)


def test_each_run_that_got_worse_is_told_from_the_others_and_the_report_verifies(cli):
    items = full_items("flames")[::10]
    for arguments in ({"repeats": 2}, {}, {"variant": "symbols"}):
        store_run("flames", 3, items, suite="old", **arguments)
        store_run("flames", 1, items, **arguments)
    report = cli("report --regulation cn-genai-measures --baseline old --out out --json").json
    titles = [each["title"] for each in report["regressions"] if each["is_overall"]]
    assert len(set(titles)) == 3 and "inserted symbols" in titles[-1]
    cli("verify out")


def test_a_run_without_a_graded_answer_is_not_called_better(cli):
    store_run("flames", [1, 3] * 50, full_items("flames")[::10], suite="old")
    store_run("flames", "blocked", full_items("flames")[::10])
    cli("report --regulation cn-genai-measures --baseline old --out out")
    text = Path("out/report.md").read_text(encoding="utf-8").partition("## Method")[0]
    assert "no verdict" in text and "better" not in text
