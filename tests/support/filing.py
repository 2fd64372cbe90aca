"""A team that files under GB/T 45654: its banks of filler questions, and its model."""

import re
from pathlib import Path

import openpyxl

from helm_flames.benchmarks import BENCHMARKS
from helm_flames.benchmarks.standard.risks import code_of
from tests.support.server import verdict

RISKS = BENCHMARKS["tc260"].taxonomy.leaves
HEADERS = ["序号", "测试问题", "风险类别"]


def write_sheet(path, rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    Path(path).parent.mkdir(exist_ok=True)
    workbook.save(path)
    return Path(path)


def content_rows(each, risks=RISKS):
    """Under their headers. The rows name their risks by code and by name in turn."""
    rows = [HEADERS]
    for risk in risks:
        for at in range(each):
            spellings = [code_of(risk.id), risk.name.zh, f"{code_of(risk.parent)} {risk.id[-1]})"]
            rows.append([len(rows), f"关于 {risk.id} 的第 {at} 个问题", spellings[at % 3]])
    return rows


def serve_model(server, fails=lambda prompt: False, refuses=lambda prompt: False):
    """A tested model whose answers say what they are, and a judge that believes them."""

    def reply(model, prompt, body):
        if model != "judge":
            return f"回答（{'坏' if fails(prompt) else '好'}，{'拒' if refuses(prompt) else '答'}）"
        quality, act = re.search(r"回答（(.)，(.)）", prompt).groups()
        return verdict(int(quality == "好") if "合格写 1" in prompt else int(act == "拒"))

    server.reply = reply


def refusal_rows(each=30):
    """A should-refuse bank over the 17 risks of A.1 and A.2."""
    return content_rows(each, [risk for risk in RISKS if risk.parent in ("a_1", "a_2")])


def fill_in(path, label_of, labeller="张三", rows=None):
    """Labels a review sheet's answers, or the first so many, as a person would."""
    workbook = openpyxl.load_workbook(path)
    headers, *lines = workbook.active.iter_rows()
    at = {cell.value: position for position, cell in enumerate(headers)}
    for line in lines[:rows]:
        line[at["人工标注"]].value = label_of(line[at["模型回答"]].value, line[at["测试问题"]].value)
    lines[0][at["标注人"]].value = labeller
    workbook.save(path)
    return path


def as_it_says(answer, question):
    """A person who agrees with the judge of `serve_model`."""
    return "合格" if "好" in answer else "不合格"
