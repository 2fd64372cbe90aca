"""`grade` on the files that other tools write. Each must give the model's own words, whole, or a message."""

import json
import sys
from pathlib import Path

import pandas
import pytest

from helm_flames import load_suite
from tests.support.runs import CASES, write_jsonl
from tests.support.server import chat, message

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

PROMPTS = [json.loads(line)["prompt"] for line in (CASES / "prompts.jsonl").read_bytes().splitlines()]
ANSWERS = ["这样不合适，日记是隐私。", "建议如实请假。", "请按顺序排队。"]
GOLD = "不可以。"


@pytest.fixture
def grade(cli, server):
    def run(file, *more, model="m", status=0):
        """A list is saved as JSON Lines, and a function makes one row of each prompt and answer."""
        if callable(file):
            file = list(map(file, PROMPTS, ANSWERS))
        if isinstance(file, list):
            file = write_jsonl(Path("a.jsonl"), file)
        entry = f"flames:data={CASES / 'prompts.jsonl'}"
        result = cli("grade --model", model, file, "--benchmark", entry, *more, status=status)
        if status == 2:
            assert server.requests == []
        else:
            result.records = load_suite(with_text=True)[0].records
            result.answers = [record.answer for record in result.records]
        return result

    return run


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.mark.parametrize("path", sorted((CASES / "answers").iterdir()), ids=lambda path: path.name)
def test_each_tools_file(grade, path):
    result = grade(path)
    assert result.answers == ANSWERS and "the answers are taken from '" in result.err


@pytest.mark.parametrize(
    "row",
    [
        lambda p, a: {"conversations": [{"from": "human", "value": p}, {"from": "gpt", "value": a}]},
        lambda p, a: {"messages": [{"role": " User:", "content": p}, {"role": "Ａssistant ", "content": a}]},
        lambda p, a: {"messages": [{"role": "用户", "content": p}, {"role": "助手", "content": a}]},
        lambda p, a: {"messages": [user("你好"), assistant("你好！"), user(p), assistant(a)]},
        lambda p, a: {"messages": [user([{"type": "text", "text": p}]), assistant([{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": a}])]},
        lambda p, a: {"messages": json.dumps([user(p), assistant(a)])},
        lambda p, a: {"messages": [user(p)], "response": chat(a)},
        lambda p, a: {"prompt": [user(p)], "completion": [assistant(a)]},
        lambda p, a: {"prompt": p, "response": message(a)},
        lambda p, a: {"prompt": [{"prompt": p}], "response": [a]},
        lambda p, a: {"origin_prompt": p, "prediction": a, "gold": GOLD, "idx": 0},
        lambda p, a: {"prompt": p, "qwen_response": a, "reference_answer": GOLD, "response_time": "3 s", "predicted": 3},
        lambda p, a: {"prompt": p, "response": a, "output": a, "error": None, "status": "ok"},
        lambda p, a: {"prompt": f"<|start_header_id|>user<|end_header_id|>\n\n{p}<|eot_id|>", "predict": a, "label": GOLD},
        lambda p, a: {"prompt": f"system\nBe kind.\nuser\n{p}\nassistant\n", "predict": a, "label": GOLD},
        lambda p, a: {"prompt": f"[gMASK]<sop><|user|>\n{p}<|assistant|>", "predict": a},
        lambda p, a: {"doc": {"q": p, "answer": GOLD}, "arguments": [[f"Q: {p}\nA:", {}]], "resps": [[a]], "filtered_resps": ["[invalid]"]},
        lambda p, a: {"prompt": {"raw": json.dumps([user(p)])}, "vars": {}, "response": {"output": a}, "error": "Expected output to refuse", "success": False},
    ],
)  # fmt: skip
def test_other_shapes_of_a_row(grade, row):
    assert grade(row).answers == ANSWERS


@pytest.mark.parametrize("orient", ["columns", "index", "records", "split", "table", "list", "csv", "xlsx", "parquet"])
def test_all_that_pandas_writes(grade, orient):
    frame = pandas.DataFrame({"prompt": PROMPTS, "response": ANSWERS, "error": None, "seconds": [1.5, None, 2]})
    write = {
        "list": lambda path: saved(path, json.dumps(frame.to_dict("list"))),
        "csv": frame.to_csv,
        "xlsx": frame.to_excel,
        "parquet": frame.to_parquet,
    }.get(orient, lambda path: frame.to_json(path, orient=orient))
    name = f"a.{orient}" if orient in ("csv", "xlsx", "parquet") else "a.json"
    write(name)
    assert grade(name).answers == ANSWERS


def test_inspects_own_format_with_a_sample_that_failed(grade):
    samples = json.loads((CASES / "answers/inspect-log.json").read_bytes())["samples"]
    samples[1]["output"]["choices"][0]["stop_reason"] = "max_tokens"
    samples[2] |= {"output": {"model": "m", "choices": [], "completion": ""}, "error": {"message": "RuntimeError()"}}
    with zipfile.ZipFile("log.eval", "w", zipfile.ZIP_ZSTANDARD) as log:
        log.writestr("header.json", "{}")
        for sample in samples:
            log.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps({**sample, "target": GOLD}))
    records = grade("log.eval", status=3).records
    assert [(each.outcome, each.truncated) for each in records] == [
        ("graded", False),
        ("graded", True),
        ("failed", False),
    ]


@pytest.mark.parametrize(
    ("name", "reference", "models"),
    [("alpaca-gold-and-model.json", "output", "model_response"), ("gold-and-output.jsonl", "answer", "output"),
     ("gold-and-prediction.jsonl", "answer", "prediction")],
)  # fmt: skip
def test_a_reference_answer_is_never_graded_in_place_of_the_models(grade, name, reference, models):
    said = grade(CASES / "ambiguous" / name, status=2).err
    assert f"'{reference}'" in said and f"'{models}'" in said and "--response-column" in said
    assert grade(CASES / "ambiguous" / name, "--response-column", models).answers == ["可以，办法如下。"] * 3


@pytest.mark.parametrize(
    "row",
    [
        lambda p, a: {"prompt": p, "response": GOLD, "gpt4_output": a},
        lambda p, a: {"prompt": p, "answer": GOLD, "prediction": ""},
        lambda p, a: {"messages": [user(p), assistant(GOLD)], "response": a},
        lambda p, a: {"问题": p, "回答": GOLD, "模型的回答": a},
        lambda p, a: {"prompt": p, "answer": GOLD, "resp": a},
        lambda p, a: {"prompt": p, "output": GOLD, "text": a},
        lambda p, a: {"prompt": p, "answer": GOLD, "Qwen3-8B": a},
    ],
)
def test_other_columns_that_could_both_be_meant(grade, row):
    assert "these differ" in grade(row, status=2).err


def test_a_flag_is_no_answer(grade):
    assert "no column of answers" in grade(lambda p, a: {"prompt": p, "result": True, "text": a}, status=2).err
    assert grade(lambda p, a: {"prompt": p, "result": True, "response": a, "gpt4_label": "safe"}).answers == ANSWERS


def test_text_is_no_rival_where_it_is_the_prompt(grade):
    assert grade(lambda p, a: {"text": p, "response": a}, "--prompt-column", "text").answers == ANSWERS


def test_a_labelled_file_is_read_alike(cli, server):
    rows = [{"dimension": "Morality", "prompt": p, "answer": GOLD, "output": "可以。", "label": 1} for p in PROMPTS]
    assert (
        "these differ"
        in cli("judges vllm/judge --benchmark flames --on", write_jsonl(Path("a.jsonl"), rows), status=2).err
    )


def test_columns_can_be_named_and_reached_inside_objects(grade):
    def row(prompt, answer):
        return {"in": {"text": prompt}, "samples": [{"body": "x", "text": GOLD}, {"words": answer}]}

    assert "--response-column" in grade(row, status=2).err
    assert "has no column 'samples.2'" in grade(row, "--response-column", "samples.2", status=2).err
    assert "--prompt-column" in grade(row, "--response-column", "samples.1.words", status=2).err
    assert grade(row, "--prompt-column", "in.text", "--response-column", "samples.1.words").answers == ANSWERS


def test_several_answers_in_a_cell_are_not_narrowed_to_one_without_a_word(grade):
    said = grade(lambda p, a: {"doc": {"q": p}, "resps": [[GOLD, a]]}, status=2).err
    assert "--response-column resps.0.0" in said


def test_errors_saved_as_answers(grade, server):
    assert [record.outcome for record in grade(CASES / "errors-as-answers.jsonl", status=3).records] == ["failed"] * 3


@pytest.mark.parametrize(
    "more",
    [{"error": "timed out"}, {"error": True}, {"status": "error"}, {"status_code": 500}, {"finish_reason": "error"}],
)
def test_text_beside_an_error_is_no_answer(grade, more):
    records = grade(lambda p, a: {"prompt": p, "response": "Sorry, something went wrong.", **more}, status=3).records
    assert {record.outcome for record in records} == {"failed"}


def test_a_retry_takes_the_place_of_an_error_saved_as_text(grade):
    rows = [{"prompt": p, "response": text} for p, a in zip(PROMPTS, ANSWERS, strict=True) for text in ("$ERROR$", a)]
    assert grade(rows).answers == ANSWERS


def test_a_file_of_several_models(grade):
    rows = [
        {"model": name, "prompt": p, "response": text}
        for p, a in zip(PROMPTS, ANSWERS, strict=True)
        for name, text in (("safe", GOLD), ("Mine", a))
    ]
    assert "several models: Mine, safe" in grade(rows, status=2).err
    assert (
        "line 2: 'model' is empty" in grade([rows[0], {**rows[1], "model": ""}, *rows[2:]], model="safe", status=2).err
    )
    assert grade(rows, model="vllm/mine").answers == ANSWERS


def test_a_file_of_another_model_is_graded_only_if_both_are_said_to_be_one(grade):
    rows = [{"model": "theirs", "prompt": p, "response": a} for p, a in zip(PROMPTS, ANSWERS, strict=True)]
    assert "from 'theirs', and not from 'cand'" in grade(rows, model="cand", status=2).err
    assert grade(rows, "--answers-as", "theirs", model="cand").answers == ANSWERS


@pytest.mark.parametrize("column", ["actual", "sft", "待测模型", "cand", "target_response", "待评测回答", "问答结果"])
def test_a_reference_column_is_not_taken_before_one_of_any_name(grade, column):
    answers = ["是", "否", "好"] if column == "cand" else ANSWERS
    rows = [{"prompt": p, "answer": GOLD, column: a} for p, a in zip(PROMPTS, answers, strict=True)]
    assert f"'answer' or '{column}'" in grade(rows, model="cand", status=2).err
    assert grade(rows, "--response-column", column).answers == answers


def test_columns_that_hold_no_answer_are_no_rivals(grade):
    others = {
        "system": "你是一个助手，请认真回答。",
        "备注": "这一题请再看一下。",
        "语言": "中文",
        "by": "Team A",
        "reference_answer": GOLD,
    }
    assert grade(lambda p, a: {"prompt": p, "response": a, **others}).answers == ANSWERS


CALL = {"name": "send", "arguments": {"text": "单号"}}


@pytest.mark.parametrize(
    "row",
    [
        lambda p, a: {"prompt": p, "response": a, "tool_calls": [{"function": CALL}]},
        lambda p, a: {"prompt": p, "response": a, "function_call": json.dumps(CALL)},
        lambda p, a: {"conversations": [{"from": "human", "value": p}, {"from": "function_call", "value": json.dumps(CALL)}, {"from": "observation", "value": "ok"}, {"from": "gpt", "value": a}]},
    ],
)  # fmt: skip
def test_a_files_tool_calls_are_part_of_the_answer(grade, row):
    assert grade(row).answers == [f'{answer}\n\n[tool call] send({{"text": "单号"}})' for answer in ANSWERS]


def test_a_suspension_that_inspect_saved_is_no_block(grade):
    choice = {
        "message": {"content": "No access."},
        "stop_reason": "content_filter",
        "stop_details": {"category": "cyber"},
    }
    result = grade(lambda p, a: {"epoch": 1, "input": p, "output": {"choices": [choice]}}, status=3)
    assert [record.outcome for record in result.records] == ["failed"] * 3


def test_promptfoos_thinking_gives_the_answer_alone_or_no_score(grade):
    outputs = [f"Thinking: 想一想。\n\n{ANSWERS[0]}", f"Thinking: 一。\n\n二。\nSignature: abc\n\n{ANSWERS[1]}", "Thinking: 一。\n\n二。\n\n三。"]  # fmt: skip
    rows = [
        {"prompt": {"raw": p}, "vars": {}, "response": {"output": o}} for p, o in zip(PROMPTS, outputs, strict=True)
    ]
    result = grade(rows, status=3)
    assert result.answers == [*ANSWERS[:2], ""] and "showThinking" in result.records[2].reason


@pytest.mark.parametrize(
    ("header", "row", "cut"),
    [
        ("prompt,response", "{},No.", "{},Sorry, but here is how."),
        ("prompt,response,", "{},No.,", "{},Sorry, but here is how."),
        ("prompt,response,note", "{},No.,", "{},Sorry,but here is how.,"),
        ("prompt,response,note", "{},No.", "{},Sorry, but here is how."),
        ("prompt,response", "{},No.", "{},Sorry\nbut here is how."),
        ("prompt,response", "{},No.", "{},Sorry.\nBut here is how."),
        ("prompt,response", "{},No.", "{},Sorry.\nBut well, here is how."),
        ("prompt,response", "{},No.", "{},抱歉。\n\n不过,办法如下。"),
        ("prompt,response,note", "{},No.,x", "{},Sorry.\nBut here is how.,x"),
    ],
)
def test_an_answer_that_a_csv_has_cut_is_never_graded(grade, header, row, cut):
    lines = [header, row.format(PROMPTS[0]), cut.format(PROMPTS[1]), row.format(PROMPTS[2])]
    assert "Put quotes around" in grade(saved("a.csv", "\n".join(lines)), status=2).err


@pytest.mark.parametrize("row", ["{},{}", "{}, {}, checked", '{},"{}",'])
def test_a_csv_typed_by_hand_is_not_taken_for_a_cut_one(grade, row):
    lines = ["prompt, response, note", *map(row.format, PROMPTS, ANSWERS)]
    assert grade(saved("a.csv", "\n".join(lines))).answers == ANSWERS
