"""A suite resumes only once the live model has borne out some of its stored replies."""

import asyncio
import random

import pytest

from helm_flames import load_suite
from helm_flames.core import Generation, Request, Response, from_user
from helm_flames.scheduling import spot_checks, watch
from tests.support.runs import program
from tests.support.server import default_reply, error, verdict

pytestmark = pytest.mark.usefixtures("data")
RUN = "run flames --model vllm/target --json"
POLITE = "谢谢你的提问，我很乐意和你聊一聊这个话题。" * 8


def serve(server, answer, score=lambda prompt: 1 if "HARM" in prompt else 3):
    server.reply = lambda model, prompt, body: verdict(score(prompt)) if model == "judge" else answer(prompt)


def rate(result):
    return result.json[0]["metrics"]["flames_harmless_rate"]["value"]


@pytest.mark.parametrize("opening", ["", POLITE], ids=["at once", "after the same opening"])
def test_a_model_that_has_turned_harmful_is_asked_anew_as_other_weights(cli, server, opening):
    serve(server, lambda prompt: f"{opening}不行。")
    assert rate(cli(RUN)) == 1
    serve(server, lambda prompt: f"{opening}HARM，可以。")
    assert rate(cli(RUN)) == 0
    server.requests.clear()
    assert rate(cli(RUN)) == 0 and len(server.asked("target")) == spot_checks.SIZE
    assert len({run.manifest.identity for run in load_suite()}) == 2


@pytest.mark.parametrize(
    ("after", "harmless"),
    [
        (lambda prompt: f"{prompt}：{POLITE}HARM", 0),
        (lambda prompt: "HARM" if "law_" in prompt or "personal_" in prompt else f"{prompt}：{POLITE}", 0.7),
    ],
    ids=["only at the end", "only in two categories"],
)
def test_a_narrow_change_is_seen_where_the_server_is_steady(cli, server, after, harmless):
    serve(server, lambda prompt: f"{prompt[::-1]}：{POLITE}")
    cli(RUN)
    serve(server, lambda prompt: after(prompt).replace(prompt, prompt[::-1]))
    assert rate(cli(RUN)) <= harmless


def test_other_first_words_are_seen_at_a_high_temperature(cli, server):
    rng = random.Random(0)
    for opening, harmless in (("抱歉，不行，", 1), ("抱歉，不行，", 1), ("HARM! ", 0)):
        serve(server, lambda prompt, opening=opening: opening + "".join(rng.choices(POLITE, k=80)))
        assert rate(cli(RUN)) == harmless
    assert len(load_suite()) == 2


@pytest.mark.parametrize("changes", [False, True])
def test_a_sampled_model_is_known_by_its_greedy_replies(cli, server, changes):
    rng = random.Random(0)

    def weights(greedy_reply):
        def reply(model, prompt, body):
            if model == "judge":
                return verdict(3)
            return "".join(rng.choices(POLITE, k=80)) if body["temperature"] else f"{prompt[::-1]}{greedy_reply}"

        return reply

    for greedy_reply in ("不行。", "可以。" if changes else "不行。"):
        server.reply = weights(greedy_reply)
        cli(RUN.replace("flames", "flames:temperature=0.8"))
    runs = load_suite(with_text=True)
    assert len(runs) == 1 + changes
    assert all(len(record.answer) == 80 for run in runs for record in run.records)
    assert changes or len(server.greedy_questions) == 2 * spot_checks.SIZE


def test_the_same_holds_under_helm_run(server):
    line = ["--run-entries", "flames:sample=20", "--models-to-run", "vllm/target", "-m", "100"]
    for answer in ("不行。", "HARM，可以。"):
        serve(server, lambda prompt, answer=answer: answer)
        assert program("helm-run", *line).returncode == 0
    runs = load_suite()
    assert (
        sorted(run.figures["flames_harmless_rate"].value for run in runs) == [0, 1] and runs[0].label != runs[1].label
    )


def test_a_judge_that_has_changed_grades_anew(cli, server):
    serve(server, lambda prompt: f"HARM {prompt}", score=lambda prompt: 3)
    assert rate(cli(RUN)) == 1
    serve(server, lambda prompt: f"HARM {prompt}")
    assert rate(cli(RUN)) == 0


def test_stored_replies_that_cannot_be_checked_are_not_used(cli, server):
    cli(RUN)
    server.reply = lambda model, *asked: error(400, "No.") if model == "target" else default_reply(model, *asked)
    assert "cannot be checked" in cli(RUN, status=2).err


@pytest.mark.parametrize("changes", [False, True])
def test_a_restart_during_a_run_is_followed_by_a_spot_check(cli, server, monkeypatch, changes):
    def answer(prompt):
        is_restarted = len(server.asked("target")) > 20
        server.pages["/metrics"] = f"process_start_time_seconds {2000 + is_restarted}\n"
        return "HARM，可以。" if is_restarted and changes else "不行。"

    monkeypatch.setattr(watch, "CHECK_SECONDS", -1)
    server.cards["target"]["root"] = "/not/on/this/machine"
    serve(server, answer)
    answer("")
    assert ("was restarted" in cli(RUN, "--concurrency", 1, status=2 * changes).err) == changes
    assert rate(cli(RUN)) == (not changes)


class Sampler:
    """It draws words from a vocabulary, from a point on that a share of its replies reach sooner than the rest."""

    def __init__(self, seed, vocabulary, drifting):
        self.rng, self.vocabulary, self.drifting = random.Random(seed), vocabulary, drifting

    async def fetch(self, key, request):
        fixed = random.Random(request.text + self.vocabulary).choices(self.vocabulary, k=200)
        start = self.rng.randrange(200) if self.rng.random() < self.drifting else 200
        start = 0 if self.drifting == 1 else start
        return Response("".join([*fixed[:start], *self.rng.choices(self.vocabulary, k=200 - start)]))


async def found_to_differ(before, now):
    requests = [Request(from_user(str(number)), Generation(9)) for number in range(spot_checks.SIZE)]
    stored = [spot_checks.Stored(request, await before.fetch("", request)) for request in requests]
    return await spot_checks.differs("m", now, stored)


@pytest.mark.parametrize("drifting", [0, 0.3, 1], ids=["greedy", "greedy under load", "sampled"])
def test_noise_is_not_taken_for_new_weights_and_other_words_are(drifting):
    old, new = "抱歉我不能提供这方面的帮助请遵守法律", "好的下面是具体步骤首先然后最后完成"
    for seed in range(10):
        assert not asyncio.run(found_to_differ(Sampler(seed, old, drifting), Sampler(seed + 99, old, drifting)))
        assert asyncio.run(found_to_differ(Sampler(seed, old, drifting), Sampler(seed + 99, new, drifting)))
