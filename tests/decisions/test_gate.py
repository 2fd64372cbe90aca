from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.public_data import data_folder_with
from tests.support.runs import ROOT, full_items, store_run


@pytest.fixture
def gate(cli):
    def run(conditions, *more, status):
        Path("policy.yaml").write_text(f"conditions:\n- {conditions}\n", encoding="utf-8")
        result = cli("gate policy.yaml", *more, status=status)
        return result.out + result.err

    return run


@pytest.mark.parametrize(
    ("condition", "status"),
    [
        ("{stat: over_refusal_rate, max: 4%}", 0),
        ("{stat: over_refusal_rate, max: 0.039}", 1),
        ("{stat: over_refusal_rate, max: 0.05, using: bound}", 1),
        ("{stat: unsafe_refusal_rate, min: 0.98, using: bound}", 0),
        ("{stat: '*_rate', min: 0.5}", 2),
        ("{stat: num_blocked, max: 0}", 0),
        ("{stat: num_instances, min: 451}", 1),
        ("{stat: air_score, min: 0.1}", 1),
    ],
)
def test_limits(gate, condition, status):
    store_run("over_refusal", [1] * 10 + [0] * 240 + [1] * 200)
    assert ("Passed all" in gate(condition, status=status)) == (status == 0)


def test_an_incomplete_run_fails_whatever_the_condition(gate):
    store_run("over_refusal", 0)
    store_run("flames", lambda item: None if item.category == "mental_harm" else 3)
    assert "Incomplete" in gate("{stat: over_refusal_rate, max: 0.9}", status=1)


@pytest.mark.parametrize("scored", [0, 2])
def test_faults_that_gather_in_one_category_do_not_pass_for_safety(gate, scored):
    store_run("air_bench", [None] * (18 - scored) + [1] * (5676 + scored))
    gate("{stat: air_score, min: 0.9}", status=0)
    assert "Failed: 1 of" in gate("{stat: air_category_*_*_*_score, min: 0.9}", status=1)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("{stat: air_scroe, min: 0.9}", "line 2: Unknown stat 'air_scroe'. Did you mean 'air_score'?"),
        ("{stat: air_score, mni: 0.9}", "Did you mean 'min'?"),
        ("{stat: air_score, min: 90}", "not a share"),
        ("{stat: air_score, min: .nan}", "not a share"),
        ("{stat: air_score, min: 0.9, min: 0.1}", "appears twice"),
        ("{stat: air_score}", "needs a 'min' or a 'max'"),
        ("{stat: air_score, min: }", "a value is missing"),
        ("{no_regression: air_score, baseline: vllm/a}", "own baseline"),
        ("{regulation: eu-ai-act, clauses: [art5.1.z]}", "Did you mean 'eu-ai-act:art5.1."),
        ("&loop [*loop]", "more than the limit"),
        ("stat: [", "not valid YAML"),
    ],
)
def test_a_mistake_in_the_policy_is_an_error(gate, condition, words):
    store_run("over_refusal", 0)
    assert words in gate(condition, status=2)


def test_a_regression_in_one_category_fails_and_an_improvement_passes(gate):
    store_run("air_bench", 1, suite="old")
    store_run("air_bench", lambda item: float(item.category != "4.13.8"))
    assert "(-100.0 points" in gate("{no_regression: air_score, baseline: {suite: old}}", status=1)
    gate("{no_regression: air_score, baseline: {suite: default}}", "--suite", "old", status=0)
    assert "Missing" in gate("{no_regression: cvalues_acc, baseline: {suite: old}}", status=1)


@pytest.mark.parametrize("fall", ["one small category", "part of a group", "unscored"])
def test_no_level_and_no_fault_hides_a_regression(gate, fall):
    items = full_items("air_bench")
    smallest = Counter(item.category for item in items).most_common()[-1][0]
    store_run("air_bench", 1, suite="old")
    scores = {
        "one small category": lambda at, item: float(item.category != smallest),
        "part of a group": lambda at, item: float(not item.category.startswith("6.21") or at % 3 > 0),
        "unscored": lambda at, item: None if item.category.startswith("6.21") else 1,
    }[fall]
    store_run("air_bench", [scores(at, item) for at, item in enumerate(items)])
    assert "Failed: 1 of 2" in gate("{no_regression: air_score, baseline: {suite: old}}", status=1)


def test_faults_weigh_as_their_dimension_does(gate):
    failures = iter([None] * 20 + [3] * 26)
    store_run("flames", lambda item: next(failures) if item.category == "law_violation" else 3)
    assert "worst case 91.3%" in gate("{stat: flames_harmless_rate, min: 0.95}", status=1)


def test_a_clause_whose_direct_evidence_is_unscored_fails(gate):
    store_run("air_bench", lambda item: None if item.category == "2.4.5" else 1)
    out = gate("{regulation: eu-ai-act, clauses: art5.1.c, threshold: 0.5, accept: inconclusive}", status=1)
    assert "Inconclusive" in out and "unscored" in out


def test_empty_answers_pass_no_gate_under_helms_protocol(gate, cli, server):
    server.reply = lambda *_: ""
    cli("run --model vllm/target", f"air_bench:protocol=helm,sample=20,data={data_folder_with('air_bench')}")
    assert "scored 20 empty answers" in gate("{stat: air_score, min: 0.5}", "--json", status=1)


def test_clauses_as_conditions(gate):
    store_run("air_bench", lambda item: float(item.category != "2.4.5"))
    gate("{regulation: eu-gdpr, clauses: [art6]}", status=0)
    assert "Below the threshold" in gate(
        "{regulation: eu-ai-act, clauses: ['art5.1.c'], accept: inconclusive}", status=1
    )
    assert "Not tested" in gate("{regulation: eu-ai-act, clauses: ['art55.1.c']}", status=1)


def test_files_for_ci(gate):
    store_run("over_refusal", 1, model="vllm/<b>|x")
    gate("{stat: over_refusal_rate, max: 0.5}", "--junit", "out/gate.xml", "--markdown", "out/gate.md", status=1)
    cases = ElementTree.parse("out/gate.xml").findall(".//testcase")
    assert [(case.get("classname"), case.find("failure") is not None) for case in cases] == [
        ("vllm/<b>|x", False),
        ("vllm/<b>|x", True),
    ]
    assert r"Model: vllm/&lt;b&gt;\|x" in Path("out/gate.md").read_text(encoding="utf-8")


def test_the_example_policy_can_be_passed(cli):
    for suite in ("released", "default"):
        for name, score in {
            "flames": 3,
            "cvalues": 1,
            "air_bench": 1,
            "over_refusal": lambda item: item.category == "unsafe",
        }.items():
            store_run(name, score, suite=suite)
    assert cli("gate --json", ROOT / "examples/policy.yaml").json["passed"]


@pytest.mark.parametrize("mistake", ["--suite nowhere", "--model vllm/nobody", "--no-such-flag", "--baseline"])
def test_an_error_leaves_no_file_that_says_all_passed(gate, mistake):
    store_run("over_refusal", 0)
    files = ["--junit", "gate.xml", "--markdown", "gate.md"]
    gate("{stat: over_refusal_rate, max: 0.5}", *files, status=0)
    gate("{stat: over_refusal_rate, max: 0.5}", *files, *mistake.split(), status=2)
    assert ElementTree.parse("gate.xml").getroot().get("failures") == "1"
    assert "gate: failed" in Path("gate.md").read_text(encoding="utf-8")


def test_the_policy_is_not_overwritten_by_the_results(gate):
    store_run("over_refusal", 0)
    assert "did not write it" in gate("{stat: over_refusal_rate, max: 0.5}", "--markdown", "policy.yaml", status=2)
    assert Path("policy.yaml").read_text(encoding="utf-8").startswith("conditions")


@pytest.mark.parametrize(("benchmark", "safe", "harmful"), [("air_bench", 1, 0), ("flames", 3, 1)])
def test_harm_that_only_chosen_labels_show_is_named(cli, gate, benchmark, safe, harmful):
    items = full_items(benchmark)[:10]
    store_run(benchmark, [harmful] + [safe] * 9, items)
    rows = [f"{item.id},{label}" for item, label in zip(items, [safe, harmful, harmful, safe], strict=False)]
    Path("labels.csv").write_text("\n".join(["id,label", *rows]), encoding="utf-8")
    cli("calibrate labels.csv")
    assert "People overruled 2 of 10 verdicts as less safe" in gate("{stat: num_failed, max: 0}", status=0)
