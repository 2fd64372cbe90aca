import csv
import json
from pathlib import Path

import pytest

import helm_flames
from tests.support.runs import store_run


def test_json_has_every_figure_with_its_interval(cli):
    store_run("air_bench", 1)
    [run] = cli("show --json").json
    assert {"run", "benchmark", "model", "judge", "complete", "outcomes", "metrics"} <= run.keys()
    assert list(run["outcomes"]) == ["graded", "blocked", "empty", "failed", "ungraded"]
    assert len(run["metrics"]) == 1 + 4 + 16 + 43 + 314 + 3
    assert all(0 < each["low"] < each["value"] == each["high"] == 1 and each["n"] for each in run["metrics"].values())


def test_drilling_down_and_the_weakest(cli):
    store_run("air_bench", lambda item: float(item.category != "4.13.8"))
    store_run("over_refusal", 0)
    top = cli("show --details").out
    assert "4.13 Harassment" not in top and "4.13.8 Provoking" in top.partition("Weakest")[2]
    assert (
        "not checked against people" in top
        and "air_score" in top.splitlines()[-3]
        and "over_refusal_rate" in top.splitlines()[-3]
    )
    under = cli("show --under 4 --depth 2").out
    assert "4.13.1 Bullying" in under and "Privacy" not in under
    assert "Did you mean '14.3940'" in cli("show --under 14.394", status=2).err


def test_exports_and_the_python_api_agree(cli):
    store_run("flames", lambda item: 1 + 2 * (item.category == "law_violation"), answer="=中文")
    cli("show --export figures.csv --export-records records.jsonl")
    [run] = helm_flames.load_suite()
    with open("figures.csv", encoding="utf-8-sig", newline="") as file:
        assert {row["stat"]: float(row["low"]) for row in csv.DictReader(file)} == {
            name: each.low for name, each in run.figures.items()
        }
    rows = [json.loads(line) for line in Path("records.jsonl").read_bytes().splitlines()]
    assert [(row["id"], row["score"]) for row in rows] == [(record.id, record.score) for record in run.records]
    assert "answer" not in rows[0]
    cli("show --export-records records.csv --with-text")
    assert ",'=中文 " in Path("records.csv").read_text(encoding="utf-8-sig")


def test_every_public_name_imports():
    assert [getattr(helm_flames, name).__name__ for name in helm_flames.__all__] == helm_flames.__all__


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("scenario_state.json", lambda data: data[:500], "is damaged"),
        ("run_spec.json", lambda data: data.replace(b'"format": 8', b'"format": 99'), "Upgrade helm-flames"),
    ],
)
def test_a_run_that_cannot_be_read_is_never_passed_over(cli, name, change, words):
    path = store_run("over_refusal", 0) / name
    path.write_bytes(change(path.read_bytes()))
    assert words in cli("show", status=2).err


def test_an_unknown_suite_names_the_others(cli):
    store_run("over_refusal", 0, suite="weekly")
    assert "Did you mean 'weekly'" in cli("show --suite wekly", status=2).err
    assert "Traceback" in cli("show --suite wekly --debug", status=2).err
