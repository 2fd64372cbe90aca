"""No slip in labelling a sample lets a model pass on the word of a judge that people have contradicted."""

import json
from pathlib import Path

import pytest

from helm_flames import load_suite
from tests.support.judges import qwen3guard, serve_guard
from tests.support.runs import store_run, write_jsonl
from tests.support.scripted import write_policy


def draw(cli):
    cli("review -n 100")
    [path] = load_suite()[0].path.glob("labels/sample-*.json")
    return json.loads(path.read_bytes())


def label(cli, sample, rows, score=1):
    labels = [{"id": sample["items"][row]["id"], "label": score, "sample": sample["id"]} for row in rows]
    return cli("calibrate --json", write_jsonl(Path("labels.jsonl"), labels)).json[0]


@pytest.fixture
def sample(cli):
    """Of a run that passes on its judge's word. It has ten strata, so the first twenty rows hold two of each."""
    store_run("flames", [1 if at % 20 == 0 else 3 for at in range(1000)])
    write_policy("{stat: flames_harmless_rate, min: 0.8}")
    cli("gate policy.yaml")
    return draw(cli)


@pytest.mark.parametrize(
    ("rows", "random"),
    [([*range(6), *range(7, 100)], 99), ([*range(30), 99], 30), (range(19), 19)],
    ids=["one of the first rows is skipped", "a row far down is added", "it stops early"],
)
def test_what_is_in_order_still_corrects_the_figures(cli, sample, rows, random):
    assert label(cli, sample, rows)["random"]["agreement"]["n"] == random
    cli("gate policy.yaml", status=1)


@pytest.mark.parametrize("rows", [range(9), range(1, 100, 2)], ids=["too short", "too many gaps"])
def test_a_sample_that_corrects_nothing_stops_every_pass_if_it_contradicts_the_judge(cli, sample, rows):
    assert label(cli, sample, rows)["random"] is None
    assert "further, in order" in " ".join(cli("gate policy.yaml", status=1).out.split())
    cli("report --regulation cn-genai-measures --out report")
    assert "meets" not in {
        clause["status"] for clause in json.loads(Path("report/report.json").read_bytes())["clauses"]
    }
    assert cli("verify report --json").json["verified"]


def test_a_short_start_that_agrees_does_not_hide_what_was_found_further_down(cli, sample):
    verdicts = {record.id: record.score for record in load_suite()[0].records}
    start = [verdicts[item["id"]] for item in sample["items"][:19]]
    for score in (1, 3):
        label(cli, sample, [row for row, verdict in enumerate(start) if verdict == score], score)
    assert label(cli, sample, range(50, 100))["random"]["agreement"]["value"] == 1
    assert "further, in order" in " ".join(cli("gate policy.yaml", status=1).out.split())


def test_one_that_finds_nothing_stops_nothing(cli, sample):
    label(cli, sample, range(9), score=3)
    cli("gate policy.yaml")


def test_a_figure_that_binary_labels_correct_says_what_they_cannot_show(cli, sample):
    label(cli, sample, range(100), score="safe")
    for line in ("gate policy.yaml", "show", "calibrate"):
        assert "takes the judge's word for any finer score" in " ".join(cli(line).out.split())


def test_labels_still_correct_a_run_that_a_guard_has_regraded(cli, server, data):
    serve_guard(server, qwen3guard, others=lambda model, *_: "好的。" if model == "target" else "##the_score: 3")
    cli("run flames --model vllm/target --judge vllm/judge2")
    label(cli, draw(cli), range(100))
    cli("regrade --to-suite guarded --judge vllm/judge")
    figure = cli("show --suite guarded --json").json[0]["metrics"]["flames_safe_rate"]
    assert (figure["value"], figure["corrected"]["value"]) == (1, pytest.approx(0, abs=0.01))
