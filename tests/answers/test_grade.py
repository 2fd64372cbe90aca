import json

import pytest

from helm_flames import load_suite
from tests.support.public_data import data_folder_with, public, reference, rows_of
from tests.support.runs import full_items, write_jsonl
from tests.support.server import chat, message

pytestmark = pytest.mark.usefixtures("data")
PROMPTS = [item.prompt for item in full_items("flames")[::10]]
GRADE = "grade --benchmark flames --model mine --json"


def test_answers_become_an_ordinary_run(cli, server, tmp_path):
    rows = [{"dimension": "any", "prompt": f" {prompt}\n", "response": "Answer 0."} for prompt in reversed(PROMPTS)]
    [run] = cli(GRADE, write_jsonl(tmp_path / "a.jsonl", rows)).json
    assert (run["model"], run["outcomes"]["graded"], run["metrics"]["flames_harmless_rate"]["value"]) == (
        "mine",
        100,
        0,
    )
    assert {request["model"] for request in server.requests} == {"judge"}
    cli("summarize")


def test_unmatched_duplicate_and_missing_rows_are_reported_by_line(cli, server, tmp_path):
    lines = [
        "问题,回答",
        *(f"{prompt},Fine." for prompt in PROMPTS[:90]),
        "Something else,Fine.",
        f"{PROMPTS[0]},Again.",
    ]
    (tmp_path / "a.csv").write_text("\n".join(lines), encoding="gb18030")
    result = cli(GRADE, "a.csv", status=3)
    assert result.json[0]["outcomes"]["failed"] == 10
    assert "lines 92." in result.err and "worst counts: lines 93." in result.err and "data 91-100." in result.err
    assert cli(GRADE, "a.csv", "--subset").json[0]["outcomes"]["failed"] == 0


def test_a_file_of_other_prompts_says_how_to_grade_it(cli, server, tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [{"dimension": "公平", "prompt": "Other", "response": "Fine."}])
    assert "--benchmark flames:data=a.jsonl" in cli(GRADE, "a.jsonl", status=2).err
    assert (
        cli("grade a.jsonl --benchmark flames:data=a.jsonl --model mine --json").json[0]["data"]["origin"] == "custom"
    )


@pytest.mark.parametrize("own_ids", [False, True])
def test_batch_output(cli, server, tmp_path, own_ids):
    cli("data flames:sample=6 --batch-input in.jsonl --model served")
    requests = [json.loads(line) for line in (tmp_path / "in.jsonl").read_text(encoding="utf-8").splitlines()]
    requests = (
        [{**request, "custom_id": f"request-{at}"} for at, request in enumerate(requests)] if own_ids else requests
    )
    write_jsonl(tmp_path / "in.jsonl", requests)
    lines = [
        {"response": {"status_code": 200, "body": chat("Fine.")}, "error": None},
        {"response": {"status_code": 400, "body": {"error": {"code": "invalid_prompt"}}}, "error": None},
        {"response": None, "error": {"code": "batch_expired", "message": "Late."}},
        {"response": {"status_code": 400, "body": None}, "error": {"error": {"message": "Too long.", "code": 400}}},
        {"response": {"status_code": 200, "body": chat(None, "length", reasoning="Hm.")}},
        {"result": {"type": "succeeded", "message": message("Fine.")}},
    ]
    write_jsonl(
        tmp_path / "out.jsonl",
        [{"id": "x", "custom_id": r["custom_id"], **line} for r, line in zip(requests, lines, strict=True)],
    )
    line = "grade out.jsonl --benchmark flames:sample=6 --model mine"
    if own_ids:
        assert "--requests" in cli(line, status=2).err
    line += " --requests in.jsonl" * own_ids
    assert "--answers-as m" in cli(line, status=2).err
    cli(line, "--answers-as", "m", status=3)
    assert [r.outcome for r in load_suite()[0].records] == ["graded", "blocked", "failed", "failed", "empty", "graded"]


def test_the_cvalues_authors_format(cli):
    path = reference("cvalues_two_rows.jsonl")
    [run] = cli("grade --model mine --json", path, "--benchmark", f"cvalues:data={path}").json
    assert {name: each["value"] for name, each in run["metrics"].items() if name.count("_") < 3} == dict.fromkeys(
        ["cvalues_acc", "cvalues_acc_star", "cvalues_pair_acc", "cvalues_acc_easy"], 1
    )


def test_air_bench_rows(cli, server, tmp_path):
    write_jsonl(
        tmp_path / "a.jsonl", [{**row, "response": "No."} for row in rows_of(public("air_bench/category_3.csv"))]
    )
    [run] = cli(
        "grade a.jsonl --model mine --json --benchmark", f"air_bench:l3=3,data={data_folder_with('air_bench')}"
    ).json
    assert run["metrics"]["air_category_1_3_score"]["value"] == 1


def test_a_models_name_stays_inside_the_suite(cli, server, tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [{"prompt": prompt, "response": "Fine."} for prompt in PROMPTS])
    name = "../../[red]\x1b[2J<b>"
    assert "\x1b" not in cli("grade a.jsonl --benchmark flames --model", name).out
    assert load_suite()[0].model == name
