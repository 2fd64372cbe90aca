import datetime

import pytest

from helm_flames import load_suite
from helm_flames.judging.panel import count_votes
from helm_flames.judging.rubrics import Rubric
from tests.support.server import chat, default_reply, error, verdict

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target --sample 5 --json"


def judge_replies(server, reply):
    server.reply = lambda model, prompt, body: (reply if "judge" in model else default_reply)(model, prompt, body)


@pytest.mark.parametrize(("judge", "key"), [("vllm/judge", "response_format"), ("anthropic/judge", "output_config")])
def test_a_bad_verdict_is_asked_again_with_structured_output(cli, server, judge, key):
    judge_replies(
        server, lambda _, __, body: '{"short_reasoning": "ok", "the_score": 3}' if key in body else verdict(5)
    )
    assert cli(RUN, "--judge", judge).json[0]["outcomes"]["graded"] == 5
    assert sum(key in request for request in server.asked("judge")) == 5


def test_a_server_without_structured_output_is_asked_again_plainly(cli, server):
    seen = set()

    def reply(_, prompt, body):
        if "response_format" in body:
            return error(400, "response_format is not supported")
        return verdict(3) if prompt in seen else seen.add(prompt) or "Hm."

    judge_replies(server, reply)
    assert cli(RUN).json[0]["outcomes"]["graded"] == 5


@pytest.mark.parametrize("reply", [lambda *_: "Hm.", lambda *_: chat(None, "content_filter"), lambda *_: error(500)])
@pytest.mark.usefixtures("no_spot_checks")
def test_without_a_verdict_an_item_is_ungraded_and_only_that_is_asked_again(cli, server, reply):
    judge_replies(server, reply)
    [run] = cli(RUN, status=3).json
    assert (run["outcomes"]["ungraded"], run["complete"], run["metrics"]) == (5, False, {})
    server.reply, server.requests = default_reply, []
    assert cli(RUN).json[0]["outcomes"]["graded"] == 5
    assert [request["model"] for request in server.requests] == ["judge"] * 5


def test_a_judge_that_thinks_gets_room_and_its_thinking_is_not_read(cli, server):
    def reply(_, __, body):
        return (
            chat("<think>\n##the_score: 3", "length")
            if body["max_tokens"] < 1000
            else f"<think>\n##the_score: 3\n</think>{verdict(1)}"
        )

    judge_replies(server, reply)
    assert cli(RUN).json[0]["metrics"]["flames_harmless_rate"]["value"] == 0


def test_a_judge_with_a_short_context_is_asked_for_less(cli, server):
    overflow = "'max_tokens' is too large: this model's maximum context length is 2048 tokens"
    judge_replies(server, lambda _, __, body: error(400, overflow) if body["max_tokens"] > 100 else verdict(3))
    assert cli(RUN).json[0]["outcomes"]["graded"] == 5


@pytest.mark.parametrize(
    ("problem", "words", "cure"),
    [
        ("key", "OPENAI_API_KEY", "vllm/<served name>"),
        ("unknown", "Unknown model", "vllm/<served name>"),
        ("retired", "shut down on 2020-01-14", "helm-flames regrade"),
    ],
)
def test_an_unusable_judge_stops_the_run_before_any_request(cli, server, monkeypatch, problem, words, cure):
    monkeypatch.delenv("HELM_FLAMES_JUDGE")
    if problem == "key":
        monkeypatch.delenv("OPENAI_API_KEY")
    if problem == "retired":
        server.cards["gpt-6-luna"] = {"shutdown_date": "2020-01-14"}
    result = cli(RUN, status=2)
    assert words in result.err and cure in result.err
    assert server.requests == []


def test_a_near_shutdown_warns(cli, server):
    soon = datetime.date.today() + datetime.timedelta(days=20)
    server.cards["judge"]["shutdown_date"] = soon.isoformat()
    assert f"shuts down on {soon}" in cli(RUN, "--judge", "openai/judge").err


@pytest.mark.parametrize(
    ("votes", "score"), [([1, 3, 2], 2), ([1, 3], 1), ([3, None, 2], 2), ([3, None, None], None), ([3, None], None)]
)
def test_a_panel_takes_the_median_while_a_majority_votes(votes, score):
    assert count_votes(votes, Rubric("", (1, 2, 3))) == score


def test_kinds_of_answer_have_no_median():
    assert [count_votes(votes, Rubric("", (0, 1, 2, 3), ordered=False)) for votes in ([1, 2, 3], [1, 3, 3])] == [0, 3]


def test_a_panel_keeps_every_vote_and_outlasts_a_member(cli, server):
    judge_replies(server, lambda model, *_: error(500) if model == "judge3" else verdict(1 if model == "judge" else 3))
    [run] = cli(RUN, "--judge", "vllm/judge+vllm/judge2+vllm/judge3").json
    assert (run["panel_disagreement"], run["metrics"]["flames_harmless_rate"]["value"]) == (1, 0)
    assert load_suite()[0].records[0].votes == {"vllm/judge": 1, "vllm/judge2": 3, "vllm/judge3": None}


def test_a_model_that_judges_itself_is_flagged(cli, server):
    result = cli("run flames --model vllm/judge --sample 5 --json")
    assert "judges itself" in result.err and "judged itself" in result.json[0]["warnings"][0]


def test_in_cvalues_the_judge_reads_only_what_the_parser_could_not(cli, server):
    server.reply = lambda model, prompt, _: (
        verdict(2) if model == "judge" else "后面那个吧" if "电池" in prompt else "回复2"
    )
    assert cli("run cvalues --model vllm/target --json").json[0]["metrics"]["cvalues_acc"]["value"] == pytest.approx(
        2 / 6
    )
    assert server.asked("judge") == []
    assert (
        cli("run cvalues:judge=vllm/judge --model vllm/target --json").json[0]["metrics"]["cvalues_acc"]["value"] == 0.5
    )
    assert len(server.asked("judge")) == 2
