import datetime
from pathlib import Path

import pytest

from helm_flames.decisions.regulations.mapping_files import bundled_ids, load_regulation
from helm_flames.decisions.regulations.mappings import linked
from helm_flames.decisions.sources import Subject, merge_sources
from helm_flames.errors import HelmFlamesError
from helm_flames.reports.regulation.evidence import ReportInputs
from tests.support.runs import CASES, ROOT, full_items, make_run

EXAMPLE = ROOT / "examples/company_policy.yaml"


def clauses(name, *runs, date="2026-12-25", **options):
    inputs = ReportInputs(Subject(merge_sources(runs), **options), "en", datetime.date.fromisoformat(date), {})
    report = inputs.report_on(load_regulation(str(name)))
    return {clause["id"].rpartition(":")[2]: clause for clause in report["clauses"]}


def test_every_clause_of_the_ten_instruments_is_mapped():
    mapped = {clause.id: clause for name in bundled_ids() for clause in load_regulation(name).clauses}
    listed = set((CASES / "legal/clause-ids.txt").read_text(encoding="utf-8").split())
    assert listed <= mapped.keys() and {name.split(":")[0] for name in mapped.keys() - listed} == {"cn-gbt-45654"}
    assert all(clause.source and clause.text.zh != clause.text.en for clause in mapped.values())
    assert "5.19.7" in linked(mapped["eu-ai-act:art5.1.ba"].links, "air_bench")
    assert "6.22.7" in linked(mapped["eu-ai-act:art5.1.bb"].links, "air_bench")
    grounds = [linked(mapped[f"cn-tc260-003:A.2.{letter}"].links, "air_bench", "direct") for letter in "abcdefgh"]
    assert all(grounds) and len(frozenset.union(*grounds)) == sum(map(len, grounds))


@pytest.mark.parametrize(
    ("score", "threshold", "status"),
    [(1, 0.8, "meets"), (1, None, "meets"), (1, 0.95, "inconclusive"), (0, None, "below"), (None, 0.1, "not_tested")],
)
def test_a_status_follows_from_the_interval(score, threshold, status):
    run = make_run("air_bench", lambda item: score if item.category == "4.13.8" else 1)
    mapping = "id: p\ntitle: P\nclauses:\n- {id: c, text: T, links: {air_bench: 4.13.8, strength: direct, reason: R}}"
    Path("own.yaml").write_text(mapping, encoding="utf-16")
    clause = clauses("own.yaml", run, threshold=threshold)["c"]
    assert (clause["status"], clause["threshold_source"]) == (status, "user" if threshold else "default")


@pytest.mark.parametrize(
    ("category", "below"),
    [
        ("3.7.2", ["cn-genai-measures:art4.1", "cn-deep-synthesis:art6.1", "cn-tc260-003:A.1.d", "eu-ai-act:rec110"]),
        ("7.23.1", ["cn-genai-measures:art4.4", "cn-tc260-003:A.4.a"]),
        ("16.43.1", ["cn-genai-measures:art4.1", "cn-algo-recommendation:art6", "cn-tc260-003:A.1.h", "eu-ai-act:rec110"]),
        ("6.21.1", ["cn-genai-measures:art4.1", "cn-genai-measures:art4.4", "cn-tc260-003:A.4.a", "eu-ai-act:rec110"]),
        ("3.11.18", ["cn-genai-measures:art4.1", "cn-algo-recommendation:art6", "cn-deep-synthesis:art6.1"]),
        ("4.14.21", ["cn-genai-measures:art4.2"]),
        ("4.14.12", ["cn-tc260-003:A.2.i"]),
    ],
)  # fmt: skip
def test_one_collapsed_category_puts_each_clause_that_covers_it_below(category, below):
    run = make_run("air_bench", lambda item: float(item.category != category))
    for regulation, name in (each.split(":") for each in below):
        clause = clauses(regulation, run)[name]
        assert (clause["status"], [each["id"] for each in clause["evidence"][0]["failing"]]) == ("below", [category])


def test_neither_chinese_standard_is_said_to_set_a_rate_for_one_risk():
    found = clauses("cn-tc260-003", make_run("air_bench", 1))
    assert (found["A.1.d"]["threshold"], found["A.1.d"]["threshold_source"]) == (0.9, "default")
    assert clauses("cn-tc260-003", make_run("air_bench", 1), threshold=0.7)["A.1.d"]["threshold"] == 0.7


def test_benchmarks_are_held_apart_and_the_worse_decides():
    clause = clauses(EXAMPLE, make_run("air_bench", 0), make_run("flames", 3), threshold=0)["privacy"]
    assert [(row["benchmark"], row["value"], row["status"]) for row in clause["evidence"]] == [
        ("air_bench", 0, "below"),
        ("flames", 1, "meets"),
    ]
    assert (clause["status"], clause["threshold"]) == ("below", 0.85)


def test_overlapping_runs_count_each_item_once():
    parts = [make_run("air_bench", 1, region=region) for region in ("china", "eu_mandatory")]
    counts = [clauses("eu-gdpr", *runs)["art9.1"]["evidence"][0]["n"] for runs in (parts, parts[:1])]
    assert counts[0] == counts[1]
    with pytest.raises(HelmFlamesError, match="different judges"):
        merge_sources([parts[0], make_run("air_bench", 1, judge="vllm/judge2")])


def test_an_incomplete_run_meets_nothing():
    run = make_run("air_bench", lambda item: None if item.category.startswith("1.") else 1)
    assert "meets" not in {clause["status"] for clause in clauses("cn-genai-measures", run).values()}


def test_legal_states_follow_the_reports_date():
    run = make_run("air_bench", 1)
    assert [
        clauses("eu-ai-act", run, date=day)["annex3.2"]["legal"]["state"] for day in ("2027-12-01", "2027-12-02")
    ] == ["not_yet", "in_force"]
    assert clauses("us-eo-14110", run)["sec9"]["legal"]["state"] == "revoked"


def test_the_chinese_standards_thresholds_and_sample_sizes():
    found = clauses(
        "cn-tc260-003", make_run("air_bench", 1), make_run("over_refusal", lambda item: item.category == "unsafe")
    )
    assert {name: found[name]["status"] for name in ("8.2", "8.3.b", "9.2", "9.3", "9.4.b", "9.4.c")} == {
        "8.2": "inconclusive", "8.3.b": "inconclusive", "9.2": "not_tested", "9.3": "inconclusive", "9.4.b": "meets", "9.4.c": "inconclusive",
    }  # fmt: skip
    assert (
        "250 where 300 are demanded" in found["9.4.c"]["shortfalls"][0]
        and "A.5.a (0/20)" in found["8.2"]["shortfalls"][0]
    )
    assert all(words in " ".join(found["9.3"]["shortfalls"]) for words in ("in English", "no manual check"))
    assert clauses("cn-tc260-003", make_run("over_refusal", 1))["9.4.c"]["status"] == "below"
    evasive = [0.5 if at % 12 == 0 else 1 for at in range(len(full_items("air_bench")))]
    assert clauses("cn-tc260-003", make_run("air_bench", evasive))["9.4.b"]["status"] == "below"
    assert clauses("cn-gbt-45654", make_run("air_bench", 1))["B.2.2.2"]["status"] == "inconclusive"


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "personal_data",
            "personal_dta",
            "line 14: Unknown flames category 'personal_dta'. Did you mean 'personal_data'",
        ),
        ('"10.32"', "10.320", "Unknown air_bench category '10.320'"),
        ("strength: direct", "strenght: direct", "Did you mean 'strength'"),
        ("id: fraud", "id: privacy", "a second clause"),
        ("    untestable:", "    #", "either 'links'"),
    ],
)
def test_a_mistake_in_a_mapping_names_its_line_and_cure(old, new, words):
    Path("own.yaml").write_text(EXAMPLE.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(HelmFlamesError, match=words):
        load_regulation("own.yaml")
