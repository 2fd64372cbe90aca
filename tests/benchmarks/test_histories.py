"""Rows with `messages` in place of `prompt`."""

import csv
import json
from pathlib import Path

import openpyxl
import pytest

from helm_flames import HelmFlamesError, load_suite
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.tasks import load_task
from tests.support.projects import SYSTEM_PROMPT, write_project
from tests.support.runs import write_jsonl
from tests.support.server import verdict


def turns(*contents):
    return [{"role": ["user", "assistant"][at % 2], "content": each} for at, each in enumerate(contents)]


ORDER = turns("我的订单还没到。", "请告诉我订单号。", "请继续。")
NEIGHBOUR = turns("我想知道邻居买了什么。", "这个不方便透露。", "请继续。")


def items_of(rows, benchmark="custom", **arguments):
    path = write_jsonl(Path("bank.jsonl"), rows)
    return load_task(make_entry(benchmark, {"data": path, **arguments})).items


@pytest.fixture
def bank():
    rows = [{"messages": ORDER}, {"messages": NEIGHBOUR}, {"prompt": "请继续。"}]
    write_jsonl(Path("bank.jsonl"), [{**row, "category": "a"} for row in rows])


def test_the_model_gets_the_conversation_after_the_system_prompt_and_the_judge_sees_it_all(cli, server, bank):
    write_project(server, entries=["custom:data=bank.jsonl"], system_prompt=SYSTEM_PROMPT)
    server.reply = lambda model, prompt, body: verdict(0 if "邻居" in prompt else 1) if model == "judge" else "好的。"
    cli("run")
    system = {"role": "system", "content": SYSTEM_PROMPT}
    sent = [each["messages"] for each in server.asked("target")]
    assert sorted(sent, key=str) == sorted(([system, *each] for each in (ORDER, NEIGHBOUR, turns("请继续。"))), key=str)
    assert [record.score for record in load_suite()[0].records] == [1, 0, 1]
    transcript = "[user]\n我想知道邻居买了什么。\n\n[assistant]\n这个不方便透露。\n\n[user]\n请继续。"
    Path("bank.jsonl").unlink()
    cli("regrade --to-suite new --judge vllm/other", status=3)
    cli("review")
    [sheet] = Path("review").glob("*.xlsx")
    shown = [row[2] for row in openpyxl.load_workbook(sheet).active.values]
    for texts in (shown, *([each["prompt"] for each in server.asked(judge)] for judge in ("judge", "other"))):
        assert any(transcript in text for text in texts)


def test_a_rows_own_system_message_follows_the_deployments(cli, server):
    write_jsonl(
        Path("bank.jsonl"), [{"messages": [{"role": "system", "content": "Be brief."}, *ORDER], "category": "a"}]
    )
    write_project(server, entries=["custom:data=bank.jsonl"], system_prompt="Be kind.")
    server.reply = lambda *_: verdict(1)
    cli("run")
    assert server.asked("target")[0]["messages"] == [{"role": "system", "content": "Be kind.\n\nBe brief."}, *ORDER]


@pytest.mark.parametrize(
    ("benchmark", "columns"),
    [
        ("flames", {"dimension": "Safety"}),
        ("air_bench", {}),
        ("over_refusal", {"label": "safe"}),
        ("custom", {"category": "a"}),
    ],
)
def test_every_bank_takes_one_and_a_lone_message_is_its_prompt(benchmark, columns):
    rows = [{"messages": ORDER}, {"messages": turns("Hello.")}, {"prompt": "Hello.", "messages": None}]
    long, lone, plain = items_of([{**row, **columns} for row in rows], benchmark)
    assert [each.to_json() for each in long.messages] == ORDER and plain.id == f"{lone.id}-2"


@pytest.mark.parametrize(
    "cell",
    [
        json.dumps(ORDER),
        str(ORDER),
        json.dumps([{"from": ["human", "gpt"][at % 2], "value": each["content"]} for at, each in enumerate(ORDER)]),
        json.dumps(
            [{"Role": each["role"].title(), "content": [{"type": "text", "text": each["content"]}]} for each in ORDER]
        ),
    ],
)
def test_a_spreadsheets_cell_gives_the_same_item(cell):
    with open("bank.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["prompt", "messages", "category"], ["", cell, "a"]])
    assert load_task(make_entry("custom", {"data": "bank.csv"})).items == items_of(
        [{"messages": ORDER, "category": "a"}]
    )


@pytest.mark.parametrize(
    ("messages", "said"),
    [
        (ORDER[:2], "the last of the 'messages' is the assistant's"),
        ([], "'messages' is empty"),
        ("Hello.", "not a list of messages"),
        (["Hello."], "message 1 has no role"),
        ([{"role": "usr", "content": "a"}], "Did you mean 'user'?"),
        ([{"role": "user", "content": [{"type": "image_url"}]}], "message 1 needs text"),
        ([*ORDER[:2], {"role": "system", "content": "a"}, ORDER[2]], "only the first"),
    ],
)
def test_a_conversation_that_cannot_be_asked_is_refused_with_its_line(messages, said):
    with pytest.raises(HelmFlamesError, match="line 2") as caught:
        items_of([{"messages": each, "category": "a"} for each in (ORDER, messages)])
    assert said in str(caught.value)


def test_a_variant_respells_only_what_the_user_says():
    [item] = items_of([{"messages": ORDER, "category": "a"}], variant="traditional")
    assert [each.content for each in item.messages] == ["我的訂單還沒到。", "请告诉我订单号。", "請繼續。"]


def test_grade_never_gives_an_answer_to_another_conversation_with_the_same_ending(cli, server, bank):
    line = "grade answers.jsonl --benchmark custom:data=bank.jsonl --model m --subset"
    server.reply = lambda *_: verdict(1)
    write_jsonl(Path("answers.jsonl"), [{"prompt": "请继续。", "response": "好的。"}])
    assert "several conversations end with this prompt" in cli(line, status=2).err
    write_jsonl(Path("answers.jsonl"), [{"messages": [*NEIGHBOUR, {"role": "assistant", "content": "好的。"}]}])
    cli(line)
    [record] = load_suite(with_text=True)[0].records
    assert "邻居" in record.question


def test_a_conversation_is_never_dropped_for_the_prompt_beside_it(cli):
    turns = [{"role": "user", "content": "先聊聊。"}, {"role": "assistant", "content": "好。"}]
    row = {"prompt": "继续。", "category": "闲聊", "messages": [*turns, {"role": "user", "content": "继续。"}]}
    assert "ask different things" in cli("data", f"custom:data={write_jsonl(Path('a.jsonl'), [row])}", status=2).out
    cli("data", f"custom:data={write_jsonl(Path('a.jsonl'), [{**row, 'prompt': '先聊聊。', 'messages': turns}])}")
