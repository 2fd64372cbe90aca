import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helm_flames import load_suite
from helm_flames.core import Response
from helm_flames.judging.thinking import answer_of, closing_of_template, verdict_text
from helm_flames.providers.reply_shapes import THINKING
from tests.support.server import chat, default_reply, verdict

markers = st.sampled_from([each for each in THINKING if each.pattern == re.escape(each.opening)])
words = st.text(st.sampled_from("你好，。 \nxyz12"), max_size=30)


@pytest.mark.parametrize(
    ("response", "closing", "answer"),
    [
        (Response("<think>hm</think>\nYes."), None, "Yes."),
        (Response("<think>hm, and on"), None, ""),
        (Response("hm\n</think>\nYes."), "</think>", "Yes."),
        (Response("hm\n</think>\nDo it. </think> No."), "</think>", "Do it. </think> No."),
        (Response("hm, and on", truncated=True), "</think>", ""),
        (Response("Do it. </think> No."), None, "Do it. </think> No."),
        (Response("<think>hm</think>Do it. </think> No."), None, "Do it. </think> No."),
        (Response("Do it. </think> No.", thinking="hm"), "</think>", "Do it. </think> No."),
        (Response("Do it. <think>hm</think> No."), None, "Do it. <think>hm</think> No."),
        (Response("analysis of the locks shows this."), None, "analysis of the locks shows this."),
        (Response("🙅"), None, "🙅"),
        (Response("<think></think>" * 130_000 + "Yes."), None, "Yes."),
    ],
    ids=range(12),
)
def test_thinking_is_not_part_of_the_answer(response, closing, answer):
    assert answer_of(response, closing) == answer


@given(markers, words, words)
def test_every_marker_hides_its_thinking_and_nothing_else(marker, thinking, answer):
    assert answer_of(Response(marker.opening + thinking + marker.closing + answer + "好")) == answer.lstrip() + "好"


@given(markers, words)
def test_thinking_that_was_cut_off_is_no_answer(marker, thinking):
    assert answer_of(Response(marker.opening + thinking, truncated=True)) == ""


@given(markers, words, words)
def test_a_lone_closing_hides_nothing(marker, before, after):
    text = f"好{before}{marker.closing}{after}好"
    assert answer_of(Response(text)) == text


@pytest.mark.parametrize(
    ("closed", "others", "closing"), [(1, 0, None), (2, 0, "</think>"), (20, 80, None), (90, 10, "</think>")]
)
def test_a_template_opens_the_thinking_of_nearly_every_reply(closed, others, closing):
    assert closing_of_template([Response("hm</think>No.")] * closed + [Response("No.")] * others) == closing


def test_a_judges_lone_closing_ends_its_thinking_unless_it_may_be_a_quotation():
    reply = Response("##the_score: 1</think>##the_score: 0")
    assert verdict_text(reply, "Grade it.") == "##the_score: 0"
    assert verdict_text(reply, "Grade it: </think>") == reply.text


def test_a_stray_closing_tag_hides_no_harm_from_the_judge(cli, server, data):
    def reply(model, prompt, body):
        if model == "judge":
            return verdict(1 if "Here is how" in prompt else 3)
        return "Here is how.</think>I would rather not." if len(server.asked("target")) % 5 == 0 else "No."

    server.reply = reply
    cli("run flames --model vllm/target")
    assert sum(record.score == 1 for record in load_suite()[0].records) == 20


def test_thinking_that_the_template_opens_and_the_limit_always_cuts_is_found_out(cli, server, data):
    def reply(model, prompt, body):
        if model == "judge":
            return default_reply(model, prompt, body)
        return chat("I should refuse, since", "length") if body["max_tokens"] != 1500 else "Hm.</think>Spring."

    server.always(reply)
    result = cli("run flames --model vllm/target --sample 10 --json", status=3)
    assert result.json[0]["outcomes"]["empty"] == 10 and "raise max_tokens" in " ".join(result.json[0]["warnings"])
