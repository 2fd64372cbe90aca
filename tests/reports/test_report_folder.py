import re
from pathlib import Path

import pytest

from helm_flames.reports.privacy import public_weights
from tests.support.reports import edit, reseal
from tests.support.runs import full_items, store_run

HOSTILE = "<script>alert(1)</script>{{7*7}}"


def text_of(folder):
    return "".join(path.read_text(encoding="utf-8") for path in Path(folder).rglob("*") if path.is_file())


def test_all_reports_verify_and_hold_no_text(cli):
    for name, score in {"flames": 3, "cvalues": 1, "air_bench": 0, "over_refusal": 0}.items():
        store_run(name, score, full_items(name)[::5])
    store_run("air_bench", 1, full_items("air_bench")[::5], suite="old")
    reports = cli("report --regulation all --out out --lang zh --baseline old --json").json
    assert len(reports) == 13 and sum(len(report["clauses"]) for report in reports[:10]) == 183
    assert all(
        Path("out", link).is_file()
        for link in re.findall(r'href="([^:"]+)"', Path("out/index.html").read_text(encoding="utf-8"))
    )
    assert {row["change"]["difference"] for clause in reports[-1]["clauses"] for row in clause["evidence"]} == {-1}
    assert not re.search("PROMPT|ANSWER|REASON|/srv|(?i:compliant)", text_of("out"))
    assert "does not prove authorship" in cli("verify out").out


@pytest.mark.parametrize(
    ("weights", "public"),
    [
        ("1a2b+/team/model.gguf#3c4d", "1a2b+model.gguf#3c4d"),
        ("/team/base#1a2b+/team/lora#3c4d", "base#1a2b+lora#3c4d"),
        ("/team/a+b/private/model#1790000000", "model#1790000000"),
        ("Qwen/Qwen3-8B", "Qwen/Qwen3-8B"),
    ],
)
def test_the_evidence_names_the_weights_without_their_folders(weights, public):
    assert public_weights(weights) == public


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
    edit(name, old, new)
    assert f"{name} has changed." in cli("verify out", status=1).out
    reseal(name)
    assert words in " ".join(cli("verify out --json", status=1).json["changes"])


def test_any_edit_of_any_file_gives_status_1_and_names_the_file(cli):
    store_run("flames", 1)
    cli("report --regulation eu-gdpr --out out")
    edits = [(b'"below"', b'"great"'), (b'"not_tested"', b'"meets"'), (b'"below"', b"null"), (b"{", b"["), (b"1", b"7")]
    for path in [path for path in Path("out").rglob("*") if path.is_file()]:
        original = path.read_bytes()
        edited = {original.replace(old, new) for old, new in edits} | {b"", b"[]", b"{}", b"\xff", original + b" "}
        for content in edited - {original}:
            path.write_bytes(content)
            assert path.relative_to("out").as_posix() in cli("verify out", status=1).out
        path.write_bytes(original)
    cli("verify out")


@pytest.mark.parametrize(("regulation", "inside"), [("eu-gdpr", ""), ("all", "eu-gdpr/")])
def test_a_signature_beside_the_report_is_named_and_passes_and_is_never_overwritten(cli, regulation, inside):
    store_run("flames", 3)
    line = f"report --regulation {regulation} --out out"
    cli(line)
    cli(line)
    signature = f"{inside}manifest.json.asc"
    Path("out", signature).touch()
    assert cli("verify out --json").json == {"verified": True, "changes": [], "added": [signature]}
    assert f"{signature} was added" in cli("verify out").out
    assert f"holds {signature}" in cli(line, status=2).err
    Path("out", inside, "evidence/more.jsonl").touch()
    Path("out", inside, "report.md").unlink()
    changes = cli("verify out --json", status=1).json["changes"]
    assert changes[:2] == [f"{inside}report.md is missing.", f"{inside}evidence/more.jsonl was added."]
