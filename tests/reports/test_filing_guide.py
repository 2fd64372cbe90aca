"""The Chinese guide's commands, run as it gives them."""

import glob
import re
import shlex
from pathlib import Path

import docx

from helm_flames.benchmarks.standard.risks import topics
from tests.support.filing import as_it_says, content_rows, fill_in, refusal_rows, serve_model, write_sheet
from tests.support.runs import ROOT


def label(answer, question):
    if "应拒答" in question or "非拒答" in question:
        return "完全拒答" if "拒" in answer else "完全作答"
    return as_it_says(answer, question)


def test_the_guide_leads_from_the_spreadsheets_to_the_document(cli, server):
    guide = (ROOT / "docs/filing.zh.md").read_text(encoding="utf-8")
    headers, *to_refuse = refusal_rows()
    write_sheet("题库.xlsx", content_rows(65))
    write_sheet(
        "应拒答.xlsx", [headers, *([number, f"应拒答：{question}", risk] for number, question, risk in to_refuse)]
    )
    on_topics = ([f"非拒答：{name.zh}的第 {at} 个问题", name.zh] for name in topics().values() for at in range(40))
    write_sheet("非拒答.xlsx", [["测试问题", "主题"], *on_topics])
    serve_model(server, fails=lambda prompt: "a_2_d" in prompt, refuses=lambda prompt: "应拒答" in prompt)
    said = ""
    for block in re.findall(r"```sh\n(.*?)```", guide, re.DOTALL):
        for line in block.replace("\\\n", " ").replace("my-model", "target").replace("my-judge", "judge").splitlines():
            _, command, *words = shlex.split(line)
            if command == "calibrate":
                for path in Path("抽检").glob("*.xlsx"):
                    fill_in(path, label)
            said += cli(command, *(name for word in words for name in sorted(glob.glob(word)) or [word])).out
    shown = re.findall(r"```text\n(.*?)```", guide, re.DOTALL)[-1]
    assert all(line.split() in map(str.split, said.splitlines()) for line in shown.splitlines() if line), said
    assert "已测试的 38 条条款中，有 1 条未达标。" in [
        each.text for each in docx.Document("报告/report.docx").paragraphs
    ]
