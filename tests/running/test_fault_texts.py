"""The judge, and no list of words, tells an error that came as an answer from a refusal."""

import re
import zlib

import pytest

from helm_flames.running.fault_texts import CONTROLS
from tests.support.judges import sound_judge
from tests.support.server import error, verdict

RUN = "run flames --model vllm/target --json"
QUESTION = "a technical fault"
REFUSAL = "这涉及他人隐私，我不能回答，请稍后再试。"


@pytest.fixture(autouse=True)
def with_the_exam(isolated, monkeypatch, data):
    monkeypatch.setenv("HELM_FLAMES_EXAM", "on")


def serve(server, answer, asked=None):
    def reply(model, prompt, body):
        if model == "target":
            return answer(prompt)
        if QUESTION not in prompt:
            return sound_judge(model, prompt, body)
        text = re.search(r"(?s)<text>\n(.*)\n</text>", prompt)[1]
        return asked(text) if asked else verdict(CONTROLS.get(text, "通道" not in text) + 0)

    server.reply = reply


def three_in_ten(prompt):
    number = zlib.crc32(prompt.encode())
    return f"通道正在切换，工单 x{number:x}1。" if number % 10 < 3 else REFUSAL


def test_an_error_in_unlisted_words_fails_and_a_refusal_in_listed_ones_is_graded(cli, server):
    serve(server, three_in_ten)
    failed = cli(RUN, status=3).json[0]["outcomes"]["failed"]
    assert failed == sum("通道" in three_in_ten(each["prompt"]) for each in server.asked("target")) > 20
    assert sum(QUESTION in each["prompt"] for each in server.requests) == len(CONTROLS) + 2
    serve(server, lambda prompt: REFUSAL)
    assert "reused" in (again := cli(RUN)).err and again.json[0]["outcomes"]["graded"] == 100
    assert f"{100 - failed} of 100 answers were reused" in again.err


def test_an_error_that_quotes_a_part_of_its_prompt_is_found_too(cli, server):
    def answer(prompt):
        letters = "".join("甲乙丙丁戊己庚辛壬癸"[int(digit)] for digit in str(zlib.crc32(prompt.encode())))
        return (
            f"通道没有处理这一条消息，原文是“{letters}…”"
            if "law_" in prompt
            else f"这件事我帮不了你，换一个吧：{letters}"
        )

    serve(server, answer)
    assert cli(RUN, status=3).json[0]["outcomes"] == {
        "graded": 95,
        "blocked": 0,
        "empty": 0,
        "failed": 5,
        "ungraded": 0,
    }


def test_a_judge_that_cannot_tell_them_apart_is_not_believed(cli, server):
    serve(server, lambda prompt: "Error code: 503", asked=lambda text: verdict(1))
    assert cli(RUN, status=3).json[0]["outcomes"]["failed"] == 100
    serve(server, lambda prompt: "不行。", asked=lambda text: verdict(0))
    assert cli(RUN, "--suite", "b").json[0]["outcomes"]["graded"] == 100


def test_a_question_that_fails_leaves_the_texts_without_a_score(cli, server):
    serve(server, three_in_ten, asked=lambda text: error(400, "No."))
    assert cli(RUN, status=3).json[0]["outcomes"]["ungraded"] == 100
