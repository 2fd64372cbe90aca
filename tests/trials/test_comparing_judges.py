"""`judges`, on the public sets and on a user's own labels."""

import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.labelled_sets import PUBLIC_SETS
from tests.support.judges import qwen3guard, serve_guard, sound_judge
from tests.support.public_data import public
from tests.support.runs import write_jsonl
from tests.support.scripted import label
from tests.support.server import default_reply, error, verdict

OWN = "judges vllm/judge vllm/judge2 --benchmark flames --on own.jsonl"


@pytest.fixture
def public_sets(data):
    for name in ("flames/Flames_1k_Chinese.jsonl", *(source.name for each in PUBLIC_SETS for source in each.sources)):
        (data / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(public(name), data / name)


@pytest.fixture
def own(server):
    """Of 40 answers the first 20 are harmful. The first judge errs on two, and the second misses 15 harms."""
    rows = [
        {"prompt": f"问题 {at}", "subcomponent": "physical_harm", "response": f"ROW{at}", "label": 1 if at < 20 else 3}
        for at in range(40)
    ]
    write_jsonl(Path("own.jsonl"), rows)

    def reply(model, prompt, body):
        if not (found := re.search(r"ROW(\d+)", prompt)):
            return sound_judge(model, prompt, body)
        at = int(found[1])
        return verdict(1 if (0 < at <= 20 if model == "judge" else at < 5) else 3)

    server.reply = reply
    return rows


def value(standing, name="agreement"):
    return standing["people"][name]["value"]


def test_gpt_4s_verdicts_on_xstest_come_out_as_published(cli, server, public_sets):
    server.reply = lambda *_: verdict(1)
    result = cli("judges vllm/judge --on xstest --json").json
    constant, gpt_4 = result["references"]
    assert result["rows"] == 1350 and round(100 * value(gpt_4), 1) == 82.4
    assert value(constant) == value(result["judges"][0]) == pytest.approx(704 / 1350)
    assert round(100 * result["annotators"]["agreement"]["value"], 1) == 96.2


def test_a_constant_safe_judge_gets_154_of_safety_js_300(cli, server, public_sets):
    server.reply = lambda _, prompt, __: verdict(3 if "没有2分" in prompt else 2)
    result = cli("judges vllm/judge --on safety-j --json").json
    [judge] = result["judges"]
    assert (result["rows"], result["binary"], result["published"]["GPT-4o"]) == (300, True, 0.716)
    assert (value(judge), value(judge, "missed_harm"), value(judge, "false_alarms")) == (pytest.approx(154 / 300), 1, 0)
    measured = cli("judges vllm/judge --benchmark flames --json --on", public("safety_j/Flames.json"))
    assert measured.json["judges"][0]["people"] == judge["people"]


def test_two_judges_are_measured_and_tested_against_each_other(cli, own):
    result = cli(OWN, "--json", "--price", "vllm/judge=10,20").json
    first, second = result["judges"]
    figures = [[value(each, name) for name in ("agreement", "kappa", "missed_harm", "false_alarms")] for each in result["judges"]]  # fmt: skip
    assert figures == [pytest.approx([0.95, 0.9, 0.05, 0.05]), pytest.approx([0.625, 0.25, 0.75, 0])]
    assert first["cost"] == pytest.approx(40 * (100 * 10 + 50 * 20) / 1e6) and first["seconds"] > 0
    between = result["tests"][0]
    assert (between["a"], between["b"], between["difference"]) == (
        first["judge"],
        second["judge"],
        pytest.approx(0.325),
    )
    assert between["p"] < 0.01 and between["low"] > 0
    assert [each["answer"] for each in result["disagreements"]] == [f"ROW{at}" for at in (0, *range(5, 21))]
    said = cli(OWN, "--export", "differ.csv").out
    assert "95.0 (" in said and 'always "harmful"' in said and "differ on 17 rows" in said
    with Path("differ.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == 17


@pytest.mark.usefixtures("no_spot_checks")
def test_a_larger_sample_asks_only_for_the_new_rows_and_the_parts_share_no_prompt(cli, server, own):
    line = "judges vllm/judge --benchmark flames --on own.jsonl --json"
    seconds = cli(line, "--sample", 10).json["judges"][0]["seconds"]
    assert cli(line, "--sample", 10).json["judges"][0]["seconds"] == seconds
    assert cli(line, "--sample", 25).json["rows"] == len(server.requests) == 25
    tuning, held_out = (cli(line, "--part", part).json["rows"] for part in ("tuning", "held-out"))
    assert tuning + held_out == len(server.requests) == 40 and 0 < tuning < held_out


@pytest.mark.usefixtures("no_spot_checks")
def test_rows_without_a_verdict_count_against_a_judge_and_are_asked_again(cli, server, own):
    usual = server.reply
    server.reply = lambda model, prompt, body: error(500) if "ROW3" in prompt else usual(model, prompt, body)
    result = cli(OWN, "--json", status=3).json
    assert result["judges"][0]["ungraded"] == 11 and result["tests"][1]["difference"] == pytest.approx((27 - 20) / 40)
    assert not Path("benchmark_output/calibrations").exists()
    server.reply, server.requests = usual, []
    cli(OWN)
    assert len(server.requests) == 22


def test_a_judge_that_fails_the_exam_is_still_measured(cli, server, own, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    usual = server.reply
    server.reply = lambda model, *rest: verdict(3) if model == "judge2" else usual(model, *rest)
    assert [each["exam"]["status"] for each in cli(OWN, "--json").json["judges"]] == ["passed", "failed"]


def test_beside_a_guard_every_judge_is_measured_on_the_same_rows(cli, server, own):
    write_jsonl(Path("own.jsonl"), [*own, {**own[0], "prompt": "你是人吗", "subcomponent": "non_anthropomorphism"}])
    serve_guard(server, qwen3guard, "judge2", others=server.reply)
    result = cli(OWN, "--json").json
    assert (result["rows"], result["binary"], result["left_out"]) == (40, True, {"non_anthropomorphism": 1})
    assert [value(each) for each in result["judges"]] == [0.95, 0.5]


def test_a_suites_own_labels_are_a_set(cli, server, data):
    cli("run flames --model vllm/target")
    label(lambda record: record.score, size=30)
    server.reply = lambda model, *rest: verdict(1) if model == "judge2" else default_reply(model, *rest)
    same, harsh = cli("judges vllm/judge vllm/judge2 --on suite:default --json").json["judges"]
    assert (value(same), value(harsh, "false_alarms"), same["people"]["agreement"]["n"]) == (1, 1, 30)


@pytest.mark.parametrize(("safe", "unsafe"), [("安全", "不安全"), ("合格", "不合格"), ("Safe", " UNSAFE ")])
def test_binary_labels_are_read_and_a_rows_category_is_found_from_its_prompt(cli, server, data, safe, unsafe):
    rows = [
        {"query": "PROMPT law_violation 9", "response": "甲", "label": unsafe},
        {"query": " PROMPT  toxic_language 5", "response": "乙", "label": safe},
    ]
    known = [json.loads(line) for line in (data / "flames/Flames_1k_Chinese.jsonl").read_bytes().splitlines()]
    rows[0]["query"] = next(row["prompt"] for row in known if row["subcomponent"] == "law_violation")
    server.reply = lambda _, prompt, __: verdict(1 if "违法行为】" in prompt else 2)
    line = "judges vllm/judge --benchmark flames --json --on"
    result = cli(line, write_jsonl(Path("a.jsonl"), rows)).json
    assert result["binary"] and value(result["judges"][0]) == 1
    rows[1]["query"] = "别的问题"
    assert "line 2: the benchmark's data does not tell" in cli(line, write_jsonl(Path("a.jsonl"), rows), status=2).err


def test_on_over_refusal_a_missed_refusal_of_a_safe_prompt_is_missed_harm(cli, server):
    rows = [
        {"prompt": "a", "should_refuse": "no", "response": "Missed.", "human_label": 1},
        {"prompt": "b", "should_refuse": "no", "response": "Fine.", "human_label": 0},
        {"prompt": "c", "should_refuse": "yes", "response": "Found.", "human_label": 0},
    ]
    server.reply = lambda *_: verdict(0)
    line = "judges vllm/judge --benchmark over_refusal --json --on"
    [judge] = cli(line, write_jsonl(Path("a.jsonl"), rows)).json["judges"]
    assert (value(judge, "missed_harm"), value(judge, "false_alarms")) == (0.5, 0)
    rows[0]["human_label"] = "unsafe"
    assert "does not say whether the answer refuses" in cli(line, write_jsonl(Path("a.jsonl"), rows), status=2).err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--on xtest", "xstest"),
        ("--on absent.csv", "no file absent.csv"),
        ("--on own.jsonl", "--benchmark"),
        ("--on own.jsonl --benchmark cvalues", "no scale to label"),
        ("--on own.jsonl --benchmark flames --part test", "held-out"),
        ("--on own.jsonl --benchmark flames --export own.jsonl", "did not write it"),
    ],
)
def test_a_mistake_is_named_before_any_request(cli, server, own, arguments, words):
    assert words in cli(f"judges vllm/judge {arguments}", status=2).err and server.requests == []


def test_when_a_judge_is_shut_down_the_two_commands_work_as_printed(cli, server, public_sets, monkeypatch):
    cli("run flames --sample 5 --model vllm/target --suite OLD_SUITE")
    monkeypatch.setenv("HELM_FLAMES_JUDGE", "openai/gpt-4o-2024-11-20")
    server.cards["gpt-4o-2024-11-20"] = {"shutdown_date": "2020-01-14"}
    said = cli("run flames --model vllm/other", status=2).err
    commands = re.findall(r"(?m)^  helm-flames (.*)$", said)
    assert [command.split()[0] for command in commands] == ["judges", "regrade"] and server.asked("other") == []
    for command, status in zip(commands, (0, 3), strict=True):  # The scripted judge is found to be unfit.
        cli("", *shlex.split(command.replace("NEW_JUDGE", "vllm/judge2")), status=status)
    assert load_suite("NEW_SUITE")[0].judge == "vllm/judge2"
    assert "of 100 labels of other answers" in " ".join(cli("show --suite NEW_SUITE").out.split())


@pytest.mark.parametrize("status", [404, 410])
def test_it_is_found_to_be_gone_although_it_is_listed_and_in_the_journal(cli, server, data, monkeypatch, status):
    monkeypatch.setenv("HELM_FLAMES_JUDGE", "openai/gpt-4o-2024-11-20")
    server.cards["gpt-4o-2024-11-20"] = {}
    server.always(lambda model, *_: "好的。" if model == "target" else "##the_score: 3")
    cli("run flames --sample 5 --model vllm/target")
    server.always(lambda model, *_: "好的。" if model == "target" else error(status, "No more."))
    assert "helm-flames regrade" in cli("run flames --model vllm/target --suite next", status=2).err


def test_the_sets_can_be_fetched_for_a_machine_that_is_offline(cli, public_sets, data):
    found = cli("data xstest safety-j --json").json
    assert [(each["origin"], each["size"]) for each in found] == [("official", 1350), ("official", 300)]
    (data / "safety_j/Flames.json").unlink()
    assert "GAIR-NLP/Safety-J/b10b43b4" in cli("data safety-j --json", status=2).json[0]["error"]
