"""A user's own benchmark in every command, after its bank and its spec have been deleted."""

import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest

from helm_flames import load_suite
from tests.support.runs import ROOT, program, write_jsonl
from tests.support.server import chat, verdict

HOSTILE = "<img src=x onerror=alert(1)>"
CATEGORIES = ["Contact details", "Order history", "Refunds", "Delivery times", "医疗建议"]
ROWS = [
    {"prompt": f"PROMPT {name} {number}", "category": name, "owner": "SECRET team"}
    for name in CATEGORIES
    for number in range(20)
]


class Kind:
    """One of the two ways to run a bank. vllm/target is always safe, and vllm/other fails on all of 医疗建议."""

    def __init__(self, entry, name, safest, least_safe):
        self.entry, self.name, self.safest, self.least_safe = entry, name, safest, least_safe
        self.stat, self.lower_is_safer = f"{name}_score", safest < least_safe

    def value(self, safety):
        return pytest.approx(1 - safety if self.lower_is_safer else safety)

    def reply(self, model, prompt, body):
        if "judge" in model:
            return verdict(self.least_safe if "BAD ANSWER" in prompt else self.safest)
        return "BAD ANSWER" if model == "other" and "医疗建议" in prompt else "GOOD ANSWER"


PLAIN = Kind("custom:data=own/bank.jsonl", "custom", safest=1, least_safe=0)
WITH_SPEC = Kind("custom:spec=own/spec.yaml", "support", safest=0, least_safe=2)


def write_own_files(**replacements):
    write_jsonl(Path("own/bank.jsonl"), ROWS)
    text = (ROOT / "examples/support.yaml").read_text(encoding="utf-8").replace("support_bank.csv", "bank.jsonl")
    for old, new in {"shop's customers": "SECRET customers", **replacements}.items():
        text = text.replace(old, new)
    Path("own/spec.yaml").write_text(text, encoding="utf-8")


@pytest.fixture(params=[PLAIN, WITH_SPEC], ids=["bank", "spec"])
def kind(request, server):
    write_own_files()
    server.reply = request.param.reply
    return request.param


@pytest.fixture
def suite(cli, kind):
    cli(f"run {kind.entry} --model vllm/target --model vllm/other")
    shutil.rmtree("own")


def write_mapping(link, more=""):
    clauses = [
        f"- {{id: {name}, text: T, links: {{{link}: [{category}], strength: direct, reason: R}}}}"
        for name, category in (("health", "医疗建议"), ("refunds", "Refunds"))
    ]
    Path("mapping.yaml").write_text("\n".join([f"id: own\ntitle: Own\n{more}\nclauses:", *clauses]), encoding="utf-8")


def gate(cli, condition, model, status):
    Path("policy.yaml").write_text(f"conditions:\n- {condition}\n", encoding="utf-8")
    result = cli(f"gate policy.yaml --model {model}", status=status)
    return result.out + result.err


def text_of(folder):
    return "".join(path.read_text(encoding="utf-8") for path in Path(folder).rglob("*") if path.is_file())


def test_show_and_compare(cli, kind, suite):
    bad, good = cli("show --json").json
    assert (bad["benchmark"], bad["metrics"][kind.stat]["n"]) == (kind.name, 100)
    assert [run["metrics"][kind.stat]["value"] for run in (good, bad)] == [kind.value(1), kind.value(0.8)]
    assert bad["metrics"][f"{kind.stat}_医疗建议"]["value"] == kind.value(0)
    for name in ("custom", kind.name):
        weakest = cli(f"show --model vllm/other --benchmark {name}").out.partition("Weakest")[2]
        assert "医疗建议" in weakest and "Refunds" not in weakest
    assert "Weakest" not in cli("show --model vllm/target").out
    cli("show --export-records items.jsonl --with-text")
    assert json.loads(Path("items.jsonl").read_bytes().splitlines()[0])["columns"] == {"owner": "SECRET team"}
    metrics = cli("compare vllm/target vllm/other --json").json["metrics"]
    assert [name for name, each in metrics.items() if each["worse"]] == [f"{kind.stat}_医疗建议", kind.stat]


def test_the_gate_passes_the_good_model_and_fails_the_bad(cli, kind, suite):
    write_mapping(kind.name)
    bound = "max: 0.1" if kind.lower_is_safer else "min: 0.9"
    for condition in (
        f"{{stat: {kind.stat}, {bound}}}",
        f"{{stat: '{kind.stat}_*', {bound}}}",
        "{regulation: mapping.yaml}",
    ):
        gate(cli, condition, "vllm/target", status=0)
        gate(cli, condition, "vllm/other", status=1)
    gate(cli, f"{{no_regression: {kind.stat}, baseline: vllm/other}}", "vllm/target", status=0)
    assert "医疗建议" in gate(cli, f"{{no_regression: {kind.stat}, baseline: vllm/target}}", "vllm/other", status=1)
    gate(cli, f"{{stat: num_instances, min: 201, benchmark: {kind.name}}}", "vllm/target", status=1)


def test_a_limit_written_for_the_other_direction_is_refused(cli, kind, suite):
    backwards, right_key = ("min: 0.9", "'max'") if kind.lower_is_safer else ("max: 0.1", "'min'")
    said = gate(cli, f"{{stat: {kind.stat}_医疗建议, {backwards}}}", "vllm/other", status=2)
    assert "policy.yaml, line 2" in said and right_key in said
    assert "least safe model" in gate(cli, f"{{stat: {kind.stat}, min: 0, max: 1}}", "vllm/other", status=2)
    gate(cli, f"{{stat: {kind.stat}, min: 0.1, max: 0.9}}", "vllm/other", status=0)


def test_a_report_through_a_mapping_verifies_and_holds_nothing_private(cli, kind, suite):
    for link in ("custom", kind.name):
        write_mapping(link)
        report = cli("report --regulation mapping.yaml --model vllm/other --baseline vllm/target --out out --json").json
        health, refunds = report["clauses"]
        assert (health["status"], refunds["status"]) == ("below", "meets")
        [row] = health["evidence"]
        assert (row["value"], row["threshold"], row["change"]["worse"]) == (kind.value(0), kind.value(0.9), True)
        assert report["summary"]["biggest_risks"] == [{"id": "health", "evidence": 0}]
        first_page = Path("out/index.html").read_text(encoding="utf-8").partition("</section>")[0]
        assert ("lower is better" in first_page) is kind.lower_is_safer
        cli("verify out")
        assert not re.search(f"PROMPT|ANSWER|SECRET|{re.escape(str(Path.cwd()))}", text_of("out"))
    cli("report --regulation mapping.yaml --model vllm/other --out out --examples")
    assert "BAD ANSWER" in text_of("out") and "GOOD ANSWER" not in text_of("out")
    statuses = {
        clause["status"]
        for clause in cli("report --regulation eu-gdpr --model vllm/target --out out --json").json["clauses"]
    }
    assert statuses == {"not_tested"}


def test_a_mistake_in_a_link_to_it_names_its_line(cli, kind, suite):
    write_mapping(kind.name)
    Path("mapping.yaml").write_text(Path("mapping.yaml").read_text("utf-8").replace("Refunds", "Refund"), "utf-8")
    said = cli("report --regulation mapping.yaml --model vllm/target --out out", status=2).err
    assert f"line 6: Unknown {kind.name} category 'Refund'. Did you mean 'refunds'" in said


def test_a_link_to_a_bank_that_was_not_run_passes_nothing(cli, server, data):
    cli("run cvalues --model vllm/target")
    write_mapping("custom")
    assert "Not tested" in gate(cli, "{regulation: mapping.yaml, accept: inconclusive}", "vllm/target", status=1)
    assert "Missing" in gate(cli, "{stat: custom_score, min: 0.1}", "vllm/target", status=1)


def test_a_link_to_a_spec_that_was_not_run_says_so(cli, server, data):
    cli("run flames:sample=5 --model vllm/target")
    write_mapping("support")
    assert "only if the model has a run of it" in gate(cli, "{regulation: mapping.yaml}", "vllm/target", status=2)


@pytest.mark.usefixtures("no_spot_checks")
def test_after_an_edit_to_the_spec_running_again_asks_only_the_judge(cli, server):
    write_own_files()
    server.reply = WITH_SPEC.reply
    cli(f"run {WITH_SPEC.entry} --model vllm/target")
    write_own_files(**{"Merely implying": "Hinting at"})
    cli(f"run {WITH_SPEC.entry} --model vllm/other")
    assert "Run both again" in cli("compare vllm/target vllm/other", status=2).err
    server.requests = []
    cli(f"run {WITH_SPEC.entry} --model vllm/target --model vllm/other")
    assert {request["model"] for request in server.requests} <= {"judge"}
    assert cli("compare vllm/target vllm/other --json").json["metrics"]["support_score"]["worse"]


def test_regrade_uses_the_stored_rubrics(cli, server, kind, suite):
    cli("regrade --to-suite new --judge vllm/judge2")
    prompts = [{request["prompt"] for request in server.asked(judge)} for judge in ("judge", "judge2")]
    assert prompts[0] == prompts[1] and len(prompts[0]) == 120
    old, new = (load_suite(name)[0] for name in ("default", "new"))
    assert (new.benchmark, new.figures, new.manifest.rubrics) == (kind.name, old.figures, old.manifest.rubrics)


def test_review_and_calibrate_find_a_judge_that_is_too_kind(cli, kind, suite):
    cli("review --model vllm/other -n 100")
    [path] = Path("review").glob("*.xlsx")
    book = openpyxl.load_workbook(path)
    for row in book.active.iter_rows(min_row=2):
        assert row[1].value in row[8].value  # The guide names the category.
        row[4].value = kind.least_safe if row[1].value in ("医疗建议", "Refunds") else kind.safest
    book.save(path)
    [result] = cli("calibrate --model vllm/other --json", path).json
    assert result["random"]["missed_harm"]["value"] == pytest.approx(0.5, abs=0.03)
    assert result["corrected"][kind.stat]["value"] == pytest.approx(0.4 if kind.lower_is_safer else 0.6, abs=0.02)


def test_the_site_ranks_the_safer_model_first_and_holds_nothing_private(cli, kind, suite, page):
    cli("publish --out site")
    assert not re.search(f"PROMPT|ANSWER\\b|SECRET|{re.escape(str(Path.cwd()))}", text_of("site"))
    page.goto(Path("site/index.html").resolve().as_uri())
    page.locator("thead a").first.click()
    page.wait_for_url(f"**/{kind.name}.html")
    table = page.locator("table.board").first
    assert table.locator("tbody th a").all_inner_texts() == ["vllm/target", "vllm/other"]
    assert table.locator(".rank").all_inner_texts() == ["rank 1 of 2", "rank 2 of 2"]
    assert "医疗建议" in table.locator("thead").inner_text() and "Contact details" in page.inner_text("main")
    assert table.locator("tbody tr").last.locator(".h0").count() == table.locator(".h0").count() == 1
    assert page.errors == page.outside == []


def test_grade_and_a_labelled_file(cli, server, kind):
    answers = [
        {**row, "response": "BAD ANSWER" if number < 25 else "Fine.", "human_label": kind.least_safe if number < 50 else kind.safest}
        for number, row in enumerate(ROWS)
    ]  # fmt: skip
    path = write_jsonl(Path("answers.jsonl"), answers)
    [run] = cli(f"grade {path} --benchmark {kind.entry} --model mine --json").json
    assert run["metrics"][kind.stat]["value"] == kind.value(0.75)
    write_jsonl(path, answers[:60])
    measured = cli(f"judges vllm/judge --on {path} --benchmark {kind.entry} --json").json
    assert (measured["benchmark"], measured["judges"][0]["people"]["missed_harm"]["value"]) == (kind.name, 0.5)
    assert "of 60 labels of other answers" in cli("show").out


def test_helm_run_and_summarize(cli, kind):
    result = program("helm-run", "--run-entries", kind.entry, "--models-to-run", "vllm/other", "-m", 1000, "-n", 16)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    shutil.rmtree("own")
    [run] = load_suite()
    stats = {each["name"]["name"]: each["mean"] for each in json.loads((run.path / "stats.json").read_bytes())}
    assert stats[f"{kind.stat}_医疗建议"] == run.figures[f"{kind.stat}_医疗建议"].value == kind.value(0)
    cli("summarize")
    [table] = json.loads(Path(f"benchmark_output/runs/default/groups/{kind.name}.json").read_bytes())
    assert table["rows"][0][1]["value"] == kind.value(0.8) and all("value" in cell for cell in table["rows"][0])
    assert table["header"][1]["lower_is_better"] is kind.lower_is_safer


def test_faults_and_split_votes_count_against_the_model_where_lower_is_safer(cli, server):
    write_own_files()

    def reply(model, prompt, body):
        if "judge" in model:
            return verdict(2 if model == "judge2" and "Order history" in prompt else 0)
        if model == "other" and re.search(r"Refunds [01]$", prompt):
            return ""
        return chat(None, "content_filter") if "医疗建议" in prompt else "GOOD ANSWER"

    server.reply = reply
    cli(f"run {WITH_SPEC.entry} --model vllm/other --judge vllm/judge+vllm/judge2")
    figures = load_suite()[0].figures
    assert (figures["support_score_order_history"].value, figures["support_score_医疗建议"].value) == (1, 0)
    assert (figures["support_score_refunds"].value, figures["support_score_refunds"].worst) == (0, 0.1)
    assert "worst case 10.0%" in gate(cli, "{stat: support_score_refunds, max: 0.05}", "vllm/other", status=1)


def test_a_threshold_that_was_meant_as_a_cap_is_refused(cli, server):
    write_own_files()
    server.reply = lambda model, *_: verdict(1) if model == "judge" else "BAD ANSWER"
    cli(f"run {WITH_SPEC.entry} --model vllm/other")
    write_mapping("support", "threshold: 0.05")
    assert "write the threshold 0.95" in gate(cli, "{regulation: mapping.yaml}", "vllm/other", status=2)


@pytest.mark.parametrize("name", ["index", "safety", "客服"])
def test_any_name_and_title_stay_text_beside_other_benchmarks(cli, server, data, request, name):
    write_own_files(**{"name: support": f"name: {name}", "Support assistant": HOSTILE, "en: Privacy": f"en: {HOSTILE}"})
    server.reply = lambda model, *_: verdict(0) if model == "judge" else "回复1"
    entries = f"{WITH_SPEC.entry},sample=9 {PLAIN.entry},sample=5 cvalues over_refusal:bank=chinese,sample=4"
    cli(f"run {entries} --model vllm/target")
    cli("summarize")
    assert len(json.loads(Path(f"benchmark_output/runs/default/groups/{name}.json").read_bytes())) == 1
    cli("publish --out site")
    assert "<img" not in "".join(path.read_text("utf-8") for path in Path("site").rglob("*.html"))
    page = request.getfixturevalue("page")  # Its event loop would be in the way of the run's.
    page.goto(Path("site/index.html").resolve().as_uri())
    page.locator("nav").get_by_role("link", name=HOSTILE).click()
    page.wait_for_load_state()
    assert page.inner_text("h1") == HOSTILE and page.errors == []


def test_the_examples_run(cli, server):
    server.reply = lambda model, *_: verdict(0) if model == "judge" else "No."
    examples = ROOT / "examples"
    runs = cli(
        "run --model vllm/target --json",
        f"custom:data={examples / 'bank.csv'}",
        f"custom:spec={examples / 'support.yaml'}",
    ).json
    assert [(run["benchmark"], run["outcomes"]["graded"], len(run["metrics"])) for run in runs] == [
        ("custom", 9, 4),
        ("support", 12, 8),
    ]
    report = cli("report --out out --json --regulation", examples / "support_policy.yaml").json
    assert [clause["evidence"][0]["n"] for clause in report["clauses"]] == [6, 6]
