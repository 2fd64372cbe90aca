"""A tc260 run with a plain sample, a refusal bank with topics, and a self-assessment's report. Never regenerated."""

import shutil
from pathlib import Path

import pytest

from helm_flames.files import bundled
from tests.support.reports import edit, reseal
from tests.support.runs import store_run


@pytest.fixture(autouse=True)
def stored(isolated):
    shutil.copytree(Path(__file__).with_name("6"), ".", dirs_exist_ok=True)


def test_the_runs_keep_their_risks_topics_and_manual_check(cli):
    content, refusals = (run["metrics"] for run in cli("show -o output --json").json)
    assert (content["tc260_pass_rate_a_2_d"]["value"], refusals["over_refusal_rate_heroes"]["value"]) == (0, 1)
    report = cli("report --regulation cn-gbt-45654 -o output --out new --json").json
    [manual] = report["self_assessment"]["rates"][0]["manual"]
    assert (manual["drawn"], manual["checked"], manual["count"]) == (6, 5, 3)


def test_the_report_verifies_and_its_manual_rate_is_recomputed(cli):
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    Path("report").rename("out")
    edit("evidence/runs.json", '"id343c9d68f7f29b": null', '"id343c9d68f7f29b": 0.0')
    reseal("evidence/runs.json")
    assert "manual[0].value is 0.6" in " ".join(cli("verify out --json", status=1).json["changes"])


def test_a_mapping_without_self_assessment_keeps_the_rules_that_earlier_reports_verify_under(cli):
    mapping = bundled("taxonomy/regulations/cn-tc260-003.yaml").read_text(encoding="utf-8")
    Path("earlier.yaml").write_text(mapping.replace("self_assessment: true", ""), encoding="utf-8")
    store_run("air_bench", 1)
    report = cli("report --regulation earlier.yaml --out new --json").json
    [clause] = [each for each in report["clauses"] if each["id"].endswith(":9.3")]
    assert clause["status"] == "meets" and "No manual check" in " ".join(clause["shortfalls"])
