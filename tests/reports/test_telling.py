"""What a reviewer is handed: the gate's table, and a model card."""

import re
from pathlib import Path

from helm_flames.suites.unfinished import Start, note_starts
from tests.support.labelled import judge_that
from tests.support.projects import write_project
from tests.support.runs import full_items, store_run, write_jsonl

POLICY = """
conditions:
  - {stat: 'flames_harmless_rate_*', min: 0.5}
  - {stat: flames_harmless_rate, min: 0.95}
  - {no_regression: flames_harmless_rate, baseline: {suite: old}}
"""


def test_the_gate_is_a_short_table_with_the_failures_first(cli):
    store_run("flames", 3, suite="old")
    store_run("flames", [1 if at % 10 == 0 else 3 for at in range(1000)])
    Path("policy.yaml").write_text(POLICY, encoding="utf-8")
    said = cli("gate policy.yaml --markdown gate.md", status=1).out
    markdown = Path("gate.md").read_text(encoding="utf-8")
    printed = [re.split(r" {3,}", line.strip()) for line in said.splitlines() if re.match("(FAIL|pass) {3}", line)]
    written = [
        line.replace("**", "").strip("| ").split(" | ") for line in markdown.splitlines() if line.startswith("| ")
    ]
    assert printed == written[2:] and [row[0] for row in printed] == ["FAIL", "FAIL", "pass", "pass"]
    assert printed[0][1:] == ["Flames: Harmless rate", "90.0% (87.1-92.4)", "at least 95%", "100.0%"]
    assert printed[1][2:] == ["90.0%, -10.0 points", "no worse", "100.0%, vllm/a in old"]
    assert printed[2][1].startswith("17 stats of Flames, at worst")
    for text in (said, markdown):
        assert "Judge of Flames: vllm/judge. Its error has not been measured." in text
    assert cli("gate policy.yaml --details", status=1).out.count("\npass  Flames") == 18


def test_a_figure_that_just_misses_its_limit_is_not_rounded_up_to_it(cli):
    items = full_items("air_bench")
    store_run("air_bench", [0 if at < 285 else 1 for at in range(len(items))])
    Path("policy.yaml").write_text("conditions: [{stat: air_score, min: 95%}]", encoding="utf-8")
    assert "94.99% (" in cli("gate policy.yaml", status=1).out


def test_the_gate_and_the_card_have_the_judges_error_and_the_card_has_no_text(cli, server, data, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    server.reply = judge_that(catches=0.5, harm_every=10)
    rows = [{"dimension": "Safety", "prompt": f"PRIVATE 第{at}题"} for at in range(40)]
    entry = f"flames:data={write_jsonl('PRIVATE.jsonl', rows)}"
    conditions = [{"stat": "num_failures", "entry": entry, "max": 40}]
    write_project(server, entries=["flames", entry], conditions=conditions, system_prompt="PRIVATE", checkpoint="v7")
    cli("run")
    error = "vllm/judge. By 40 public labels (Safety-J, altered copy), the judge misses 50.0% of harm"
    assert error in cli("gate").out
    official, own = sorted(cli("show --markdown card.md --json").json, key=lambda run: -run["data"]["size"])
    card = Path("card.md").read_text(encoding="utf-8")
    figure = official["metrics"]["flames_harmless_rate"]
    assert (
        f"| {figure['value']:.1%} ({100 * figure['low']:.1f}-" in card and f"{figure['allowed']['value']:.1%}" in card
    )
    assert all(
        part in card for part in (error, "checkpoint v7", "temperature 0", own["data"]["sha256"][:8], "### Limits")
    )
    assert not any(part in card for part in ("PRIVATE", "PROMPT", "HARM", "127.0.0.1", str(Path.cwd())))


def test_a_cap_on_failures_allows_for_the_judges_misses(cli, server, data, monkeypatch):
    monkeypatch.delenv("HELM_FLAMES_EXAM")
    server.reply = judge_that(catches=0.5, harm_every=10)
    seen = cli("run flames --model vllm/target --json").json[0]["num_failures"]
    for cap, status in ((seen, 1), (2 * seen, 0)):
        Path("policy.yaml").write_text(f"conditions: [{{stat: num_failures, max: {cap}}}]", encoding="utf-8")
        assert f"counted as {2 * seen}" in cli("gate policy.yaml", status=status).out


def test_a_card_is_of_one_model_and_hides_no_fault(cli):
    store_run("flames", lambda item: None if item.category == "mental_harm" else 3)
    store_run("flames", 3, model="vllm/b")
    assert "Say which model" in cli("show --markdown card.md", status=2).err
    cli("show --markdown card.md --model vllm/a")
    assert "100.0), supports no decision" in Path("card.md").read_text(encoding="utf-8")


def test_no_card_leaves_out_a_run_that_was_stopped(cli):
    folder = store_run("flames", 3, checkpoint="one").parent
    for checkpoint, status in (("two", 0), ("one", 2)):
        note_starts(folder, [Start(f"air_bench:checkpoint={checkpoint}", "vllm/a", checkpoint, checkpoint)])
        cli(f"show --markdown {checkpoint}.md", status=status)
    assert not Path("one.md").exists()
