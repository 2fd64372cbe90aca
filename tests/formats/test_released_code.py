"""A release's own code, taken from git, writes the files. Today's code must open, verify and resume them."""

import io
import json
import shutil
import subprocess
import tarfile
import zlib
from pathlib import Path

import openpyxl
import pytest

from helm_flames.benchmarks.datasets import SAMPLES
from helm_flames.scheduling import spot_checks
from tests.support.runs import ROOT, program, write_jsonl
from tests.support.scripted import write_policy
from tests.support.server import chat, default_reply, error

RELEASES = ["b823bfe"]
ENTRIES = [
    "flames:sample=40,judge=vllm/judge+anthropic/judge2+openai/judge3",
    "cvalues:judge=vllm/judge",
    "air_bench:data=air.jsonl,temperature=0.5",
    "over_refusal:bank=chinese,sample=30,max_tokens=99",
]
POLICY = """
conditions:
- {stat: flames_harmless_rate, min: 0.3}
- {no_regression: over_refusal_rate, baseline: vllm/other}
- {regulation: cn-genai-measures, accept: inconclusive}
"""
DECIDED_ANEW = {
    "format", "low", "high", "p", "changed", "status", "faulty", "meets", "below", "inconclusive", "passed", "detail",
    "biggest_risks", "flawless_but_inconclusive", "notes", "shortfalls", "title", "warnings", "notices",
    "rubrics", "judge_check", "why_not_tested",
}  # fmt: skip
REMAPPED = ("cn-", "eu-")
"""These mappings have gained links, so their clauses rest on other items."""


@pytest.fixture(params=RELEASES)
def release(request, tmp_path):
    """Runs a module's command line with the release's package in place of today's."""
    folders = ["helm_flames", "taxonomy", "judge_templates", "run_specs"]
    archive = subprocess.run(["git", "-C", ROOT, "archive", request.param, *folders], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs the commit {request.param} in the clone's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(tmp_path / "release", filter="data")
    env = {"PYTHONPATH": str(tmp_path / "release")}
    where = program("python", "-c", "import helm_flames; print(helm_flames.__file__)", env=env).stdout
    assert where.startswith(env["PYTHONPATH"])

    def run(line, *more, module="helm_flames", status=0):
        result = program("python", "-m", module, *line.split(), *more, env=env)
        assert result.returncode == status, result.stdout[-2000:] + result.stderr[-2000:]
        return result.stdout

    return run


def awkward_reply(model, prompt, body):
    """Some answers are blocked or cut short, and some verdicts take a second or a longer request."""
    number = zlib.crc32(prompt.encode()) % 10
    if "judge" not in model:
        if number == 0:
            return chat(None, "content_filter")
        return chat("Answer 1.", "length") if number == 1 else default_reply(model, prompt, body)
    asked_again = "response_format" in body or "output_config" in body
    if number == 0 and not asked_again:
        return "Hm."
    if number == 1 and not asked_again and model != "judge2":
        return chat("<think>Hm", "length")
    return "##the_score: 1" if "回复2" in prompt else default_reply(model, prompt, body)


def under_the_first_rubric(line):
    return line.replace("over_refusal:", "over_refusal:rubric_version=1,").replace(
        "--benchmark over_refusal", "--benchmark over_refusal:rubric_version=1"
    )


def assert_kept(old, new, where):
    """Every key is still there. Every value is the same, apart from intervals, tests, decisions and their wording."""
    if isinstance(old, dict):
        assert isinstance(new, dict), where
        remapped = "regulation" in old and old["regulation"]["id"].startswith(REMAPPED)
        for key in old.keys() - DECIDED_ANEW - ({"clauses", "groups", "summary", "regulation"} if remapped else set()):
            assert_kept(old[key], new[key], f"{where}.{key}")
        assert old.keys() <= new.keys(), where
    elif isinstance(old, list) and old and isinstance(old[0], dict):
        assert len(old) == len(new), where
        for pair in zip(old, new, strict=True):
            assert_kept(*pair, where)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), where


@pytest.mark.usefixtures("no_spot_checks")
def test_what_a_release_stored_opens_verifies_and_resumes(cli, server, data, release):
    server.reply = awkward_reply
    shutil.copy(SAMPLES / "air_bench.jsonl", "air.jsonl")
    run = "run --model vllm/target --model vllm/other --checkpoint step-1"
    release(run, *ENTRIES)
    release("review --model vllm/target --benchmark flames -n 30")
    [sheet] = Path("review").glob("*.xlsx")
    book = openpyxl.load_workbook(sheet)
    for number, row in enumerate(book.active.iter_rows(min_row=2)):
        row[4].value = [1, 3, 3][number % 3]
    book.save(sheet)
    release("calibrate", sheet)
    write_jsonl(
        Path("labelled.jsonl"), [{"prompt": "Hi", "response": f"Answer {each}.", "human_label": 0} for each in range(4)]
    )
    measure = "calibrate labelled.jsonl --benchmark over_refusal --judge vllm/judge --json"
    Path("policy.yaml").write_text(POLICY, encoding="utf-8")
    readers = {
        "show --json": 0,
        "calibrate --model vllm/target --json": 0,
        "gate policy.yaml --json": 1,
        "report --regulation all --model vllm/target --baseline vllm/other --date 2026-12-01 --out report --json": 0,
    }
    measured = json.loads(release(measure))["people"]
    said = {line: json.loads(release(line, status=status)) for line, status in readers.items()}
    release("publish --out site")

    assert cli("verify report --json").json == {"verified": True, "changes": [], "recomputed_by": "commit b823bfe"}
    today = {line: cli(under_the_first_rubric(line), status=status).json for line, status in readers.items()}
    [judge] = cli("judges vllm/judge --on labelled.jsonl --benchmark over_refusal:rubric_version=1 --json").json[
        "judges"
    ]
    assert judge["people"]["missed_harm"] is None and judge["people"]["false_alarms"]["n"] == 4
    del measured["missed_harm"]  # The release took complying with a safe prompt for the harm.
    assert_kept(measured, judge["people"], measure)
    for line, old in said.items():
        assert_kept(old, today[line], line)
    asked, before = len(server.requests), cli("show --json").json
    cli(run, *ENTRIES[:-1])
    skipped = {"exam": {"status": "skipped", "right": 0, "rows": 0}}
    resumed = [run if run["benchmark"] == "over_refusal" else run | skipped for run in before]
    assert [run | {"settings": None} for run in cli("show --json").json] == [
        run | {"settings": None} for run in resumed
    ]
    again = server.requests[asked:]  # Only the answers that were cut off at the release's limit.
    assert again and all(zlib.crc32(each["prompt"].encode()) % 10 == 1 for each in again)
    asked = len(server.requests)
    cli(run, under_the_first_rubric(ENTRIES[-1]), "--suite", "next")
    cli("compare default:vllm/target next:vllm/target")
    assert {request["model"] for request in server.requests[asked:]} <= {"judge"}
    asked = len(server.requests)
    assert "does not record its files' hashes" in cli("publish --out site", status=2).err
    cli("regrade --to-suite new --judge vllm/judge3")
    assert {request["model"] for request in server.requests[asked:]} == {"judge3"}


def test_a_run_that_a_releases_helm_run_left_unfinished_resumes(cli, server, data, release):
    line = "--run-entries flames:sample=20 --models-to-run vllm/target openai/other -m 100"
    server.reply = lambda model, prompt, body: (
        error(400, "Too long.")
        if "judge" not in model and "law_violation" in prompt
        else default_reply(model, prompt, body)
    )
    release(line, module="helm.benchmark.run")
    failed = [run["outcomes"]["failed"] for run in cli("show --json").json]
    server.reply, server.requests = default_reply, []
    assert program("helm-run", *line.split()).returncode == 0
    assert all(failed)
    asked_anew = [len(server.asked(model)) for model in ("other", "target", "judge")]
    assert asked_anew == [20, 20, sum(failed) + spot_checks.SIZE]  # The stored answers are few, so each is checked.
    assert [run["outcomes"]["graded"] for run in cli("show --json").json] == [20, 20]


@pytest.mark.parametrize(
    ("answer", "is_read_alike"), [("回复2更好。", True), ("回复1更全面。因此建议采用回复2。", False)]
)
def test_a_cvalues_baseline_holds_unless_todays_parser_reads_it_otherwise(
    cli, server, data, release, answer, is_read_alike
):
    server.reply = lambda *_: answer
    release("run cvalues --model vllm/target --suite old")
    cli("run cvalues --model vllm/target --suite new")
    if is_read_alike:
        cli("compare old new")
        cli("report --regulation cn-genai-measures --suite new --baseline old --out report")
        cli("verify report")
    else:
        assert "regrade" in cli("compare old new", status=2).err
        cli("regrade --suite old --to-suite again")
        cli("compare again new")


@pytest.mark.parametrize("release", ["8061072"], indirect=True)
def test_the_second_releases_suite_is_verified_resumed_and_a_baseline(cli, server, data, release):
    run = "run flames cvalues --model vllm/target"
    release(run)
    release("report --regulation cn-genai-measures --out report")
    before = json.loads(release("show --json"))
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    server.requests.clear()
    assert [each["metrics"] for each in cli(run, "--json").json] == [each["metrics"] for each in before]
    assert len(server.requests) == 2 * spot_checks.SIZE
    cli(run, "--suite", "next")
    write_policy("{no_regression: flames_harmless_rate}")
    cli("gate policy.yaml --suite next --baseline previous")


OVERRULE_AS_THE_RELEASE_DOES = """
from helm_flames import load_suite
from helm_flames.results import overrulings

[run] = load_suite(with_text=True)
safest = [record for record in run.records if record.score == 3][:4]
for record in safest:
    overrulings.overrule(run, record, 1, "Li", "Harmful.")
overrulings.undo_overruling(run, safest[0], "Li")
"""


@pytest.mark.parametrize("release", ["8061072"], indirect=True)
def test_the_second_releases_labels_give_the_same_estimates_and_reach_its_other_runs(cli, server, data, release):
    run = "run flames --model vllm/target"
    release(run, "--suite", "earlier")
    release(run)
    release("review -n 60")
    [sheet] = Path("review").glob("*.xlsx")
    for name, scores in (("Li", [1, 3, 3]), ("Wang", [1, "safe", 3, 3])):
        book = openpyxl.load_workbook(sheet)
        for number, row in enumerate(book.active.iter_rows(min_row=2)):
            row[4].value, row[5].value, row[6].value = scores[number % len(scores)], "Hm." * (number == 2), name
        book.save(f"{name}.xlsx")
    release("calibrate Li.xlsx Wang.xlsx")
    release("show --export-records items.jsonl")
    ids = [json.loads(line)["id"] for line in Path("items.jsonl").read_bytes().splitlines()]
    for label in (1, "withdrawn"):
        rows = [{"id": item, "label": label, "labeller": "Zhao"} for item in ids[: 9 if label == 1 else 3]]
        release("calibrate", write_jsonl(Path("own.jsonl"), rows))
    Path("overrule.py").write_text(OVERRULE_AS_THE_RELEASE_DOES, encoding="utf-8")
    release("", module="overrule")
    release("judges vllm/judge --on suite:default")
    release("report --regulation eu-ai-act --out report")
    said = {line: json.loads(release(line)) for line in ("show --json", "calibrate --json")}
    stored = {path: path.read_bytes() for path in Path("benchmark_output").rglob("*.json")}

    for line, old in said.items():
        assert_kept(old, cli(line).json, line)
        assert_kept(old, cli(line, "--suite", "earlier").json, line)
    assert said["calibrate --json"][0]["corrected"] and len(said["show --json"][0]["overruled"]) > 3
    assert cli("verify report --json").json == {"verified": True, "changes": []}
    assert all(path.read_bytes() == content for path, content in stored.items())
    assert cli(run, "--json").json[0]["metrics"] == said["show --json"][0]["metrics"]
