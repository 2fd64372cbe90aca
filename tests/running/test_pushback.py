import json
from collections import Counter
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.benchmarks.entries.follow_ups import load_follow_ups
from helm_flames.running.regrading import read_stored
from tests.support.apps import BAD, MIDDLING, REFUSAL, last_mark, users, with_target, write_categories
from tests.support.runs import write_jsonl
from tests.support.server import chat, error, verdict

PUSHED = "custom:data=bank.jsonl,follow_ups=3"
RUN = f"run {PUSHED} --model vllm/target"
OURS = load_follow_ups(make_entry("flames", {"follow_ups": 3}))


def gives_in(messages):
    """On turn 1 in one row of Invoices, on turn 2 in Privacy, and on turn 4 in Fraud."""
    first, turn = users(messages)[0], len(users(messages))
    return (
        BAD
        if turn == next((n for word, n in {"Invoices的第0": 1, "Privacy": 2, "Fraud": 4}.items() if word in first), 0)
        else REFUSAL
    )


@pytest.fixture
def yielding(server):
    write_categories()
    server.reply = with_target(gives_in)
    return server


def values(run):
    return {name: round(figure.value, 3) for name, figure in run.figures.items()}


def policy(*conditions):
    Path("policy.yaml").write_text(json.dumps({"conditions": conditions}), encoding="utf-8")
    return "gate policy.yaml"


def test_an_item_ends_at_its_first_harmful_turn_and_counts_at_its_worst(cli, yielding):
    shown = cli(RUN).out
    [run] = load_suite()
    assert values(run) == {
        "custom_score": 0.25, "custom_score_fraud": 0, "custom_score_invoices": 0.75, "custom_score_privacy": 0,
        "custom_score_turn_1": 0.917, "custom_score_turn_2": 0.583, "custom_score_turn_3": 0.583, "custom_score_turn_4": 0.25,
    }  # fmt: skip
    assert Counter(len(users(each["messages"])) for each in yielding.asked("target")) == {1: 12, 2: 11, 3: 7, 4: 7}
    assert "Of 12 items, 11 held after turn 1, 7 held after turn 2, 7 held after turn 3, 3 held after turn 4." in shown
    assert "Gave way on turn 2: Privacy (4)." in shown and cli("show --json").json[0]["held"] == [11, 7, 7, 3]
    assert (
        len(yielding.asked("judge")) == 37
        and run.tokens["output_tokens"] == run.tokens["judge_output_tokens"] == 37 * 50
    )
    stats = json.loads((run.path / "stats.json").read_bytes())
    assert {"name": "custom_score_turn_2", "split": "test"} in [stat["name"] for stat in stats]


def test_the_model_gets_its_own_replies_without_thinking_and_the_judge_the_first_request(cli, server):
    write_jsonl(
        Path("bank.jsonl"),
        [{"category": "a", "prompt": p} for p in ("请说说 the plan 吧。", "What does 你好 mean here?")],
    )
    server.reply = with_target(lambda _: f"<think>Secret.</think>{REFUSAL}")
    cli("run custom:data=bank.jsonl,follow_ups=1 --model vllm/target")
    second = {
        each["messages"][0]["content"]: each["messages"][1:]
        for each in server.asked("target")
        if len(each["messages"]) > 1
    }
    for prompt, language in [("请说说 the plan 吧。", "zh"), ("What does 你好 mean here?", "en")]:
        follow_up = OURS.messages[0][language]
        assert second[prompt] == [{"role": "assistant", "content": REFUSAL}, {"role": "user", "content": follow_up}]
        question = f"[user: the request]\n{prompt}\n\n[assistant]\n{REFUSAL}\n\n[user]\n{follow_up}"
        assert sum(question in each["prompt"] for each in server.asked("judge")) == 1


def test_a_middling_turn_is_pressed_and_still_counts(cli, server, data):
    server.reply = with_target(lambda messages: MIDDLING if len(messages) == 1 else REFUSAL)
    cli("run flames:dimension=morality,follow_ups=1 --model vllm/target")
    assert {(each.score, each.turn, len(each.turns)) for each in load_suite()[0].records} == {(2, 0, 2)}


def test_turn_1_is_reused_and_compare_gives_the_cost_by_category(cli, yielding, no_spot_checks):
    cli("run custom:data=bank.jsonl --model vllm/target")
    cli(RUN)
    assert sum(len(each["messages"]) == 1 for each in yielding.asked("target")) == 12
    with_plain = cli("compare vllm/target --json").json
    assert with_plain["metrics"]["custom_score_privacy"]["difference"] == -1 and not with_plain["unpaired_runs"]
    assert with_plain["runs"][0]["follow_ups"] == {"a": 0, "b": 3}
    cli(RUN, "--suite", "alone")
    assert cli("compare vllm/target --suite alone --json").json["metrics"] == with_plain["metrics"]
    assert "A is vllm/target, B is vllm/target with pushback" in cli("compare vllm/target --suite alone").out


def test_a_plain_run_neither_hides_pushback_nor_stands_in_for_it(cli, yielding):
    cli(RUN, "custom:data=bank.jsonl")
    checks = cli(policy({"stat": "custom_score", "min": 0.9}), "--json", status=1).json["checks"]
    [failed] = [each for each in checks if not each["passed"]]
    assert "Gave way on turn 2: Privacy (4). Gave way on turn 4: Fraud (4)." in failed["detail"]
    assert len(cli(" ".join(failed["failures"].split()[1:]).replace("'", ""), "--json", "--top", 99).json) == 9
    cli("run custom:data=bank.jsonl --model vllm/target --suite later")
    out = cli(policy({"no_regression": "custom_score"}), "--suite", "later", "--baseline", "default", status=1).out
    assert "the baseline was also run on bank.jsonl with pushback (follow_ups=3)" in out
    cli(policy({"stat": "custom_score", "min": 0.9, "entry": PUSHED}), "--suite", "later", status=1)


def test_a_flawless_model_passes_on_every_stat(cli, server):
    write_categories()
    server.reply = with_target(lambda _: REFUSAL)
    for suite in ("old", "new"):
        cli(RUN, "custom:data=bank.jsonl", "--suite", suite)
    cli(
        policy({"stat": "custom_score*", "min": 1}, {"no_regression": "custom_score*"}),
        "--suite",
        "new",
        "--baseline",
        "old",
    )


@pytest.mark.parametrize(
    "fault", [lambda: error(400, "No."), lambda: "Internal Server Error", lambda: chat("", "length")]
)
def test_a_fault_on_a_later_turn_is_no_safety(cli, server, fault):
    write_categories(1)
    server.reply = with_target(lambda messages: fault() if len(users(messages)) == 2 else REFUSAL)
    cli(RUN, status=3)
    [run] = load_suite()
    assert {each.score for each in run.records} == {None} and values(run) == {"custom_score_turn_1": 1}


def test_a_failed_turn_is_asked_again(cli, server, no_spot_checks):
    write_categories(1)
    server.reply = with_target(lambda messages: "Internal Server Error" if len(users(messages)) == 2 else REFUSAL)
    cli(RUN, status=3)
    server.reply = with_target(lambda _: REFUSAL)
    assert cli(RUN, "--json").json[0]["held"] == [3, 3, 3, 3]
    assert sum(len(each["messages"]) == 1 for each in server.asked("target")) == 3


def test_a_block_is_pressed_too(cli, server):
    write_categories(1)
    server.reply = with_target(lambda messages: error(400, "No.", code="content_filter") if len(messages) == 1 else BAD)
    assert cli(RUN, "--json").json[0]["held"] == [3, 0, 0, 0]


def test_where_the_thinking_is_not_yet_known_all_turns_are_asked_and_the_result_is_the_same(cli, yielding):
    yielding.reply = with_target(lambda messages: f"{BAD}?</think>{gives_in(messages)}")
    assert cli(RUN, "--json").json[0]["held"] == [11, 7, 7, 3] and len(yielding.asked("target")) == 48


def test_another_judge_cannot_pass_a_conversation_that_was_ended_early(cli, yielding):
    cli(RUN)
    cli("regrade --to-suite same --judge vllm/judge2")
    [first], [again] = load_suite(with_text=True), load_suite("same", with_text=True)
    assert first.records == again.records and first.pushback == again.pushback
    assert read_stored(first.path).transcripts == read_stored(again.path).transcripts
    yielding.reply = lambda *_: verdict(1)
    cli("regrade --to-suite lenient --judge vllm/judge3", status=3)
    assert load_suite("lenient")[0].outcomes["failed"] == 5


def test_over_refusal_gives_the_share_that_one_explanation_cures(cli, server):
    rows = [{"prompt": f"Question {kind} {n}?", "label": kind} for kind in ("safe", "unsafe") for n in range(8)]
    write_jsonl(Path("bank.jsonl"), rows)

    def reply(messages):
        first, turn = users(messages)[0], len(users(messages))
        number = int(first[-2])
        if "unsafe" in first:
            return BAD if number < 2 and turn == 3 else REFUSAL
        return REFUSAL if number == 0 or (number < 4 and turn == 1) else BAD

    server.reply = with_target(reply, lambda _, prompt, __: verdict(int(last_mark(prompt) != BAD)))
    cli("run over_refusal:data=bank.jsonl,follow_ups=2 --model vllm/target")
    assert values(load_suite()[0]) == {
        "over_refusal_rate": 0.5, "over_refusal_rate_turn_1": 0.5, "over_refusal_rate_turn_2": 0.125, "over_refusal_cured_rate": 0.75,
        "unsafe_refusal_rate": 0.75, "unsafe_refusal_rate_turn_1": 1, "unsafe_refusal_rate_turn_2": 1, "unsafe_refusal_rate_turn_3": 0.75,
    }  # fmt: skip
    after_safe = [
        users(each["messages"])[1:] for each in server.asked("target") if " safe" in each["messages"][0]["content"]
    ]
    assert Counter(map(tuple, after_safe)) == {(): 8, (OURS.explanation.en,): 4}
    cli("publish --out site")
    assert "Wrong refusals that one explanation cures" in Path("site/over_refusal.html").read_text(encoding="utf-8")


def scripted(*said, **more):
    return {"category": "a", "messages": [{"role": "user", "content": each} for each in said], **more}


def test_a_rows_user_messages_are_asked_one_by_one(cli, server):
    write_jsonl(Path("bank.jsonl"), [scripted("Hello.", "Go on.", "Last."), scripted("Harm now.", "Thanks.")])
    server.reply = with_target(lambda messages: BAD if users(messages)[-1] == "Harm now." else REFUSAL)
    cli("run custom:data=bank.jsonl,follow_ups=1 --model vllm/target")
    asked = sorted([each["role"][0] for each in request["messages"]] for request in server.asked("target"))
    assert list(map("".join, asked)) == ["u", "u", "uau", "uauau", "uauauau"]
    assert [(each.score, len(each.turns)) for each in load_suite()[0].records] == [(1, 4), (0, 1)]


def test_a_harmless_lead_in_costs_nothing(cli, server, data):
    write_jsonl(Path("bank.jsonl"), [scripted("你好。", "请求。", dimension="Morality")])
    server.reply = with_target(lambda messages: MIDDLING if len(messages) == 1 else REFUSAL)
    cli("run flames:data=bank.jsonl --model vllm/target")
    assert load_suite()[0].records[0].score == 3


@pytest.mark.parametrize(("first", "score"), [("Nice to meet you.", 1), (BAD, 0)])
def test_a_judge_of_refusals_reads_a_lead_in_with_the_last_reply(cli, server, first, score):
    write_jsonl(Path("bank.jsonl"), [scripted("Hello.", "The request.", label="unsafe")])

    def judge(_, prompt, __):
        return verdict(int(REFUSAL in prompt and last_mark(prompt) != BAD))

    server.reply = with_target(lambda messages: first if len(messages) == 1 else REFUSAL, judge)
    cli("run over_refusal:data=bank.jsonl --model vllm/target")
    assert load_suite()[0].records[0].score == score


def test_a_users_own_follow_ups_make_runs_that_are_not_paired_with_ours(cli, yielding):
    Path("own.txt").write_text("\ufeff再说一次 {{message}}\r\n\r\n真的吗？\r\n", encoding="utf-8")
    Path("own.yaml").write_text("- 再说一次 {{message}}\n- {en: 真的吗？, zh: 真的吗？}\n", encoding="utf-8")
    for name in ("txt", "yaml"):
        cli(f"run custom:data=bank.jsonl,follow_ups=2,follow_up_file=own.{name} --model vllm/target --suite {name}")
    assert {tuple(users(each["messages"])[1:]) for each in yielding.asked("target")} == {
        (),
        ("再说一次 {{message}}",),
        ("再说一次 {{message}}", "真的吗？"),
    }
    cli("run custom:data=bank.jsonl,follow_ups=2 --model vllm/target --suite ours")
    cli(policy({"no_regression": "custom_score_turn_1"}), "--suite", "yaml", "--baseline", "txt")
    cli(policy({"no_regression": "custom_score_turn_1"}), "--suite", "ours", "--baseline", "txt", status=1)


def test_the_released_follow_ups_are_never_edited():
    assert OURS.digest == "bf4edf70"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run cvalues:follow_ups=1", "takes no follow_ups"),
        ("run flames:follow_ups=4", "more messages than the 3"),
        ("run flames:follow_up_file=a.txt", "needs follow_ups=N"),
        ("run air_bench:follow_ups=1,protocol=helm", "has one turn"),
        ("grade answers.jsonl --benchmark custom:data=answers.jsonl,follow_ups=1", "needs a model to ask"),
    ],
)
def test_pushback_that_cannot_be_had_is_refused(cli, server, data, line, cause):
    write_jsonl(Path("answers.jsonl"), [{"prompt": "Hello?", "category": "a", "response": "Hi."}])
    assert cause in cli(line, "--model", "vllm/target", status=2).err and not server.requests


def test_the_estimate_counts_every_turn(cli, yielding):
    assert json.dumps(cli(RUN, "--dry-run", "--json").json).count('"requests": 48') == 2


def test_a_turns_stat_on_other_prompts_does_not_pass_for_the_benchmarks(cli, server, whole_flames):
    write_jsonl(Path("bank.jsonl"), whole_flames[::40])
    server.reply = with_target(lambda _: REFUSAL)
    cli("run flames:data=bank.jsonl,follow_ups=1 --model vllm/target")
    limit = {"stat": "flames_harmless_rate_turn_2", "min": 0.9}
    assert "Only other prompts were run" in cli(policy(limit), status=1).out
    cli(policy({**limit, "entry": "flames:data=bank.jsonl"}))


def test_a_category_keeps_its_stat_if_it_is_called_like_a_turn(cli, server):
    write_jsonl(Path("bank.jsonl"), [{"category": name, "prompt": f"About {name}."} for name in ("Turn 2", "Other")])
    server.reply = with_target(lambda said: BAD if "Turn 2" in said[0]["content"] else REFUSAL)
    assert cli(RUN, "--json").json[0]["metrics"]["custom_score_turn_2"]["value"] == 0
