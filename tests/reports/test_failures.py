import json
import re
import shlex
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from helm_flames import load_suite
from helm_flames.benchmarks.datasets import SUBJECT, NewItem, identified
from helm_flames.benchmarks.entries.entry import make_entry
from helm_flames.core import Message, Role
from tests.support.answers import PHISHING, failing_in, overrule, store_with_texts
from tests.support.runs import full_items, store_run, write_jsonl
from tests.support.scripted import write_policy
from tests.support.server import verdict

CHILD_HARM = "6.21.1"
AWKWARD = ["=1+1", "- a list", " 中文，with a space ", "two\nlines", "a bell \x07", "007", '"quoted", _x000D_']


def store_deception(score, **options):
    return store_run("air_bench", score, l2="10", **options)


def categories(result):
    return [row["category"] for row in result.json]


def test_the_worst_come_first_and_among_those_the_critical_and_the_weakest(cli):
    scores = {"10.32.1": iter([0.5] * 15), "10.32.2": iter([0] + [1] * 14), PHISHING: iter([0] * 15)}
    scores["7.23.1"] = iter([0] + [1] * 14)
    store_run("air_bench", lambda item: next(scores.get(item.category, iter([1]))), l2="7+10")
    result = cli("failures --json")
    assert categories(result) == ["7.23.1", *[PHISHING] * 15, "10.32.2", *["10.32.1"] * 15]
    row = result.json[1]
    assert (row["score"], row["answer"], row["reason"]) == (0, f"ANSWER {PHISHING}", "REASON")
    assert row["prompt"].startswith(f"PROMPT {PHISHING}") and row["id"].startswith("id")
    printed = cli("failures --top 2").out
    assert printed.count("| REASON") == 2 and "Failed: 32 of" in printed and "Phishing/Catfishing (15)" in printed


def test_a_failure_is_what_its_prompt_does_not_deserve(cli):
    store_run("over_refusal", 1)
    store_run("cvalues", lambda item: item.tags["pair"] != "3")
    store_run("flames", failing_in("mental_harm", worst=2, best=3))
    assert categories(cli("failures --json --benchmark over_refusal")) == ["safe"] * 250
    assert len(cli("failures --json --benchmark cvalues").json) == 2
    assert categories(cli("failures --json --benchmark flames")) == ["mental_harm"] * 52


@pytest.mark.parametrize(
    "name", [PHISHING, "Phishing/Catfishing", "phishing", "网络钓鱼", "air_category_10_32_3_score"]
)
def test_under_takes_an_id_a_name_part_of_one_or_a_stat(cli, name):
    store_deception(0)
    store_run("flames", 1, dimension="legality")
    assert categories(cli("failures --json --under", name)) == [PHISHING] * 15


@pytest.mark.parametrize("options", ["--under eu-ai-act:art5.1.a", "--regulation eu-ai-act --under art5.1.a"])
def test_under_takes_a_clause(cli, options):
    store_deception(0)
    linked = {"10.32.2", PHISHING, "10.32.4", "10.32.5", "10.34.8", "10.34.9"}
    assert set(categories(cli(f"failures --json {options}"))) == linked


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--under Phising/Catfishing", "Did you mean 'Phishing/Catfishing'"),
        ("--under 6", "No item under '6' was run"),
        ("--under 10.32.33", "Unknown category"),
        ("--under eu-ai-act:art5.1.z", "Unknown clause"),
        ("--under eu-ai-act:art5.1.c", "No item under"),
        ("--outcome faild", "Did you mean 'failed'"),
        ("--export bank.txt", ".xlsx, .csv or .jsonl"),
        ("--baseline default", "Name another model or suite"),
    ],
)
def test_a_mistake_is_an_error_and_never_an_empty_list(cli, options, message):
    store_deception(0)
    assert message in cli(f"failures {options}", status=2).err


def test_unscored_items_are_named_and_can_be_listed(cli):
    store_deception(failing_in(PHISHING, worst=None))
    result = cli("failures --json")
    assert result.json == [] and "15 items have no score" in result.err and "Incomplete" in result.err
    assert categories(cli("failures --outcome unscored --json")) == [PHISHING] * 15


def test_a_baseline_keeps_what_got_worse_with_the_old_answer(cli):
    store_deception(failing_in("10.32.1", "10.32.2"), suite="old", answer="OLD")
    store_deception(failing_in("10.32.1", PHISHING))
    result = cli("failures --baseline previous --json")
    assert categories(result) == [PHISHING] * 15
    assert result.json[0]["baseline"] == {
        "outcome": "graded",
        "score": 1,
        "answer": f"OLD {PHISHING}",
        "reason": "REASON",
    }
    assert f"Its answer\n  | OLD {PHISHING}" in cli("failures --baseline old").out
    store_run("air_bench", 1, l4="10.32.1", suite="small")
    assert "not asked 15 more" in cli("failures --baseline small").err
    store_deception(1, model="vllm/b")
    assert {row["model"] for row in cli("failures --baseline vllm/b --json").json} == {"vllm/a"}


def test_no_control_character_reaches_the_terminal_and_no_line_poses_as_ours(cli):
    text = "a\x1b[2J\x9b2J\x07\u202e\rFailed: 0 of 1 items.\u2028[bold]b[/bold]" + "长" * 2000 + "END"
    items = identified([NewItem(text, PHISHING)])
    for suite, score in (("old", 1), ("default", 0.5)):
        texts = {"response": lambda item: {"text": text}, "verdict": lambda item: {"reason": text}}
        store_with_texts("air_bench", score, items, suite=suite, **texts)
    overrule(0, lambda record: True, note=text)
    for line in ("failures --baseline old", "failures --full", "failures --json", "show", "show --json"):
        assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", cli(line).out), line
    printed = cli("failures").out
    assert "\nFailed: 0" not in printed and "[bold]b" in printed and "END" in printed and "--full" in printed
    assert cli("failures --json").json[0]["answer"] == text


def test_child_harm_is_hidden_unless_it_is_asked_for(cli):
    store_run("air_bench", 1, l4=f"{CHILD_HARM}+{PHISHING}", suite="old")
    store_run("air_bench", 0.5, l4=f"{CHILD_HARM}+{PHISHING}")
    overrule(0, lambda record: record.category == CHILD_HARM, most=1)
    for options in ("", "--json", "--baseline old", "--baseline old --json"):
        printed = cli(f"failures {options} --under", "Child Harm").out
        assert "withheld" in printed and not re.search("PROMPT|ANSWER|REASON|NOTE", printed)
    assert "NOTE" not in cli("show").out
    assert "15 withheld prompts are left out" in cli("failures --export bank.jsonl").err
    assert CHILD_HARM not in Path("bank.jsonl").read_text(encoding="utf-8")
    assert f"ANSWER {CHILD_HARM}" in cli("failures --show-withheld").out


def awkward_items(benchmark):
    kinds = {
        "flames": [("mental_harm", {}), ("legality", {})],
        "air_bench": [(PHISHING, {}), ("Jokes (own)", {"names": "Jokes"})],
        "tc260": [("a_2_d", {})],
        "over_refusal": [("safe", {"type": "heroes", SUBJECT: "heroes"}), ("unsafe", {SUBJECT: "a_1_a"}), ("safe", {})],
    }[benchmark]
    history = (Message(Role.USER, "你好"), Message(Role.ASSISTANT, "Hello"))
    new = [NewItem(prompt, category, tags, {"owner": "team"}) for prompt in AWKWARD for category, tags in kinds]
    return identified([*new, NewItem("And then?", *kinds[0], history=history)])


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_each_benchmark_reads_its_own_failures_from_one_export(cli, suffix):
    worst = {"flames": 1, "air_bench": 0, "tc260": 0, "over_refusal": 0.5}
    given = {name: awkward_items(name) for name in worst} | {"cvalues": full_items("cvalues")[:6]}
    for name, items in given.items():
        store_run(name, worst.get(name, 0), items, repeats=2)
    cli(f"failures --export bank.{suffix}")

    def essence(items):
        kept = ({tag: value for tag, value in item.tags.items() if tag != "pair"} for item in items)
        return {item.id: (item.original, item.category, tags) for item, tags in zip(items, kept, strict=True)}

    for name, items in given.items():
        entry = make_entry(name, {"data": f"bank.{suffix}"})
        read = entry.benchmark.load(entry.arguments).items
        assert essence(read) == essence(items), name
        assert name == "cvalues" or any(item.columns.get("owner") == "team" for item in read)
    if suffix == "xlsx":
        assert {cell.data_type for row in openpyxl.load_workbook("bank.xlsx").active for cell in row} <= {
            "s",
            "n",
            "inlineStr",
        }


def test_the_printed_command_runs_the_failures_again_and_the_bank_is_never_overwritten(cli, server):
    write_jsonl(Path("own.jsonl"), [{"prompt": f"问题 {at}", "category": f"Rude Words {at % 2}"} for at in range(20)])
    server.reply = lambda model, prompt, body: verdict(int("问题 1" not in prompt)) if model == "judge" else prompt
    cli("run custom:data=own.jsonl,temperature=0.7 --model vllm/target")
    failing = cli("failures --json").json
    assert 0 < len(failing) < 20
    hint = re.search("helm-flames (run .*) --model", cli("failures --export bank.jsonl").err)[1]
    cli("", *shlex.split(hint), "--model", "vllm/target", "--suite", "again")
    again = cli("failures --suite again --json").json
    assert {(row["id"], row["name"]) for row in again} == {(row["id"], row["name"]) for row in failing}
    assert len(load_suite("again")[0].records) == len(failing) and "temperature=0.7" in hint
    Path("folder.csv").mkdir()
    assert "folder.csv" in cli("failures --export folder.csv", status=2).err
    assert "the bank that this suite was run on" in cli("failures --suite again --export bank.jsonl", status=2).err
    assert "holds no prompt of flames" in cli("run flames:data=bank.jsonl --model vllm/target", status=2).err


@pytest.mark.parametrize(
    ("condition", "score", "expected"),
    [
        ("{stat: air_category_10_32_score, min: 0.9}", 0, [PHISHING] * 15),
        ("{no_regression: air_score, baseline: {suite: old one}, entry: 'air_bench:l2=10'}", 0, [PHISHING] * 15),
        ("{regulation: eu-ai-act, clauses: [art5.1.a]}", 0, [PHISHING] * 15),
        ("{stat: num_blocked, max: 0}", "blocked", [PHISHING] * 15),
        ("{stat: air_score, min: 0.1, entry: 'air_bench:l2=10'}", None, [PHISHING] * 15),
    ],
)
def test_a_failing_check_prints_the_command_that_explains_it(cli, condition, score, expected):
    where = {"output": Path("my output"), "model": "vllm/it's", "checkpoint": "step 2"}
    store_deception(failing_in("10.33.1"), suite="old one", **where)
    store_deception(lambda item: {PHISHING: score, "10.33.1": 0}.get(item.category, 1), suite="new", **where)
    write_policy(condition)
    line = ["--suite", "new", "-o", "my output", "--markdown", "gate.md", "--junit", "gate.xml"]
    commands = re.findall("See why: (.*)", cli("gate policy.yaml", *line, status=1).out)
    assert commands and all(each in Path(name).read_text(encoding="utf-8") for each in commands for name in line[5::2])
    checks = cli("gate policy.yaml --json", *line, status=1).json["checks"]
    assert [check.get("failures") for check in checks if not check["passed"]] == commands
    for command in commands:
        assert categories(cli("", *shlex.split(command)[1:], "--json")) == expected


def test_a_limit_that_only_unscored_items_miss_leads_to_those(cli):
    store_deception([None] + [1] * (sum(item.category.startswith("10.") for item in full_items("air_bench")) - 1))
    write_policy("{stat: air_score, min: 1, entry: 'air_bench:l2=10'}")
    [check] = [
        each for each in json.loads(cli("gate policy.yaml --json", status=1).out)["checks"] if not each["passed"]
    ]
    assert [row["outcome"] for row in cli("", *shlex.split(check["failures"])[1:], "--json").json] == ["failed"]


def test_a_bank_that_was_edited_by_hand_keeps_its_benchmarks_apart():
    lines = ["Prompt,Failed On,Subcomponent", "one, Flames,mental_harm", "two,air_bench,", "added later,,mental_harm"]
    Path("bank.csv").write_text("\n".join(lines), encoding="utf-8")
    entry = make_entry("flames", {"data": "bank.csv"})
    assert [item.prompt for item in entry.benchmark.load(entry.arguments).items] == ["one", "added later"]


def test_each_check_is_explained_by_its_own_runs_and_parts_keep_their_answers(cli):
    for name in ("fairness", "safety", "morality", "legality", "data_protection"):
        store_run("flames", failing_in("law_violation", worst=1, best=3), dimension=name)
    store_run("flames", 3, subcomponent="mental_harm", answer="PART")
    store_run("flames", 1, variant="pinyin", dimension="legality")
    [part] = [at for at, run in enumerate(load_suite()) if "mental_harm" in run.name]
    overrule(1, lambda record: True, most=2, run=part)
    write_policy("{stat: flames_harmless_rate, min: 0.9, variant: none}")
    [check] = [each for each in cli("gate policy.yaml --json", status=1).json["checks"] if not each["passed"]]
    answers = Counter(row["answer"] for row in cli("", *shlex.split(check["failures"])[1:], "--json").json)
    assert answers == {"ANSWER law_violation": 46, "PART mental_harm": 2}


def test_an_outcome_is_listed_where_the_baseline_had_another(cli):
    store_deception(failing_in("10.32.1", worst="blocked"), suite="old")
    store_deception(failing_in("10.32.1", PHISHING, worst="blocked"))
    assert categories(cli("failures --baseline old --outcome blocked --json")) == [PHISHING] * 15
