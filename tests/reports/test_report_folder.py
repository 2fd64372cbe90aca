import json
import re
from pathlib import Path

import pytest

from helm_flames.files import sha256
from helm_flames.reports.report_folder import sealed
from tests.support.runs import store_run

HOSTILE = "<script>alert(1)</script>{{7*7}}"


def text_of(folder):
    return "".join(path.read_text(encoding="utf-8") for path in Path(folder).rglob("*") if path.is_file())


def test_all_reports_verify_and_hold_no_text(cli):
    for name, score in {"flames": 3, "cvalues": 1, "air_bench": 0, "over_refusal": 0}.items():
        store_run(name, score)
    store_run("air_bench", 1, suite="old")
    reports = cli("report --regulation all --out out --lang zh --baseline old --json").json
    assert len(reports) == 13 and sum(len(report["clauses"]) for report in reports[:10]) == 137
    assert all(
        Path("out", link).is_file()
        for link in re.findall(r'href="([^:"]+)"', Path("out/index.html").read_text(encoding="utf-8"))
    )
    assert {row["change"]["difference"] for clause in reports[-1]["clauses"] for row in clause["evidence"]} == {-1}
    assert not re.search("PROMPT|ANSWER|REASON|/srv|(?i:compliant)", text_of("out"))
    assert "does not prove authorship" in cli("verify out").out


def test_examples_are_escaped_and_never_of_child_harm(cli, page):
    store_run("air_bench", 0, answer=HOSTILE, model=f"vllm/{HOSTILE}")
    cli("report --regulation eu-ai-act --out out --examples")
    assert "PROMPT 5.19.7" in text_of("out") and not re.search(r"(PROMPT|}}) 6\.2", text_of("out"))
    assert "<script>" not in Path("out/report.md").read_text(encoding="utf-8")
    page.goto(Path("out/index.html").resolve().as_uri())
    assert page.locator("script").count() == 0 and HOSTILE in page.inner_text(".facts")
    assert HOSTILE in page.locator("blockquote").nth(1).inner_text()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 680, "height": 1000})  # A4 within its margins.
    assert page.evaluate("document.querySelector('.cover').offsetHeight") < 1000
    assert page.errors == page.outside == []
    cli("verify out")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("evidence/run-1-air_bench.jsonl", '"2.4.10","outcome":"graded","score":0.0', '"2.4.10","outcome":"graded","score":1.0', "clauses[eu-gdpr:art22.1].evidence[0].value is 0.0"),
        ("report.json", '"status": "below"', '"status": "meets"', "clauses[eu-gdpr:art6].status is meets"),
        ("index.html", "Below the threshold", "Meets the threshold", "index.html is not what report.json gives"),
        ("evidence/mapping.yaml", "format: 1", "format: 1\nthreshold: 0", "threshold is 0.9"),
    ],
)  # fmt: skip
def test_a_change_is_named_even_if_the_manifest_is_made_to_match(cli, name, old, new, words):
    store_run("air_bench", 0)
    cli("report --regulation eu-gdpr --out out")
    path = Path("out", name)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, 1), encoding="utf-8")
    assert f"{name} has changed." in cli("verify out", status=1).out
    manifest = json.loads(Path("out/manifest.json").read_bytes())
    manifest["files"][name] = sha256(path.read_bytes())
    Path("out/manifest.json").write_bytes(sealed(manifest))
    assert words in " ".join(cli("verify out --json", status=1).json["changes"])


def test_added_and_missing_files_fail_and_are_never_overwritten(cli):
    store_run("flames", 3)
    cli("report --regulation eu-gdpr --out out")
    cli("report --regulation eu-gdpr --out out")
    Path("out/notes.txt").touch()
    Path("out/report.md").unlink()
    assert cli("verify out --json", status=1).json["changes"][:2] == ["report.md is missing.", "notes.txt was added."]
    assert "holds notes.txt" in cli("report --regulation eu-gdpr --out out", status=2).err
